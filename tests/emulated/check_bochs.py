"""The AVX-512 kernel's machine code, booted on Bochs's Skylake-X. QEMU has no AVX-512."""

import os
import subprocess

import checker
import pytest

import zjh

BARE_METAL = checker.HERE / "bare_metal"
DISK_SIZE = 2 * 16 * 63 * 512  # as in bochsrc
# Few, because Bochs is slow: suits equal, and suits in an order that the kernel must renumber.
RANKINGS = [zjh.Ranking.preset("teen_patti"), zjh.Ranking.preset("classic")]
FLAGS = ["-static", "-nostdlib", "-fno-pie", "-no-pie", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    directory = tmp_path_factory.mktemp("bochs")
    sources = [*checker.KERNEL_SOURCES, *checker.CHECKER_SOURCES, BARE_METAL / "main.c"]
    checker.run("gcc", "-c", *checker.FLAGS, *FLAGS, *sources, cwd=directory)
    return sorted(directory.glob("*.o"))


def boot(objects, tables, directory):
    """All that Bochs prints. It exits with a failure even after an orderly shutdown."""
    (directory / "tables.bin").write_bytes(tables)
    link = [BARE_METAL / "boot.S", *objects, "-T", BARE_METAL / "image.ld", "-lgcc"]
    checker.run("gcc", *FLAGS, "-Wl,--build-id=none", *link, "-o", "image", cwd=directory)
    checker.run("objcopy", "-Obinary", "-j.boot", "-j.program", "image", "disk.bin", cwd=directory)
    os.truncate(directory / "disk.bin", DISK_SIZE)
    done = subprocess.run(
        ["bochs", "-q", "-f", BARE_METAL / "bochsrc"],
        input=b"continue\nquit\n",  # Debian's build starts in its debugger
        capture_output=True,
        cwd=directory,
        env={**os.environ, "TERM": "vt100"},
        timeout=900,
    )
    return (done.stdout + done.stderr).decode(errors="replace")


def test_avx512_is_chosen_and_equals_the_table(objects, tmp_path):
    output = boot(objects, checker.saved_tables(RANKINGS), tmp_path)
    assert "equal to the table: avx512\n" in output, output


def test_one_wrong_strength_is_noticed(objects, tmp_path):
    output = boot(objects, checker.table_with_one_wrong_strength(), tmp_path)
    assert "wrong: avx512 on every card order" in output, output
