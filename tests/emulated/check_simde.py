"""The source of the AVX-512 kernel, built on SIMDe's portable versions of its intrinsics."""

import checker
import pytest


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    simde = checker.HERE / "simde"
    sources = [path for path in checker.KERNEL_SOURCES if path.stem not in ("avx2", "dispatch")]
    path = tmp_path_factory.mktemp("simde") / "checker"
    flags = [f"-I{simde}", "-O1", "-Wno-psabi"]
    return checker.build("gcc", path, [*sources, simde / "dispatch.c"], flags)


def test_avx512_equals_the_table(program):
    assert checker.run(program, input=checker.saved_tables()) == "equal to the table: avx512\n"


def test_one_wrong_strength_is_noticed(program):
    with pytest.raises(AssertionError, match="wrong: avx512 on every card order"):
        checker.run(program, input=checker.table_with_one_wrong_strength())
