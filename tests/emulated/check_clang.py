"""The kernels as Clang builds them, with every warning an error as in the GCC builds."""

import checker
import pytest

import zjh


def test_the_x86_kernels_equal_the_table(tmp_path):
    output = checker.run(checker.build("clang", tmp_path / "checker"), input=checker.saved_tables())
    assert output.startswith("equal to the table:")
    assert zjh.kernel() in output.split()


def test_the_arm_kernels_equal_the_table(tmp_path):
    flags = ["--target=aarch64-linux-gnu", "-static"]
    program = checker.build("clang", tmp_path / "checker", flags=flags)
    output = checker.run("qemu-aarch64", program, input=checker.saved_tables([zjh.Ranking()]))
    assert output == "equal to the table: neon scalar\n"


def check_as_msvc(folder, *sources):
    """Standard C for Windows, less what MSVC lacks by default: `restrict` and variable arrays."""
    (folder / "string.h").write_text(
        "#include <stddef.h>\n"
        "void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t);\n"
    )
    standard = ["-xc", "-std=c99", "-pedantic-errors", "-Wno-empty-translation-unit", "-Werror=vla"]
    lacking = ["-Drestrict=@", "-D__attribute__=@", "-DZJH_NO_VECTORS"]
    folders = [f"-I{folder}", f"-I{checker.KERNELS.parents[1]}"]
    windows = ["--target=x86_64-pc-windows-msvc", "-ffreestanding", "-fsyntax-only"]
    checker.run("clang", *windows, *standard, *lacking, *folders, *sources)


def test_the_c_stays_within_what_msvc_takes(tmp_path):
    core = checker.KERNELS.parents[1]
    check_as_msvc(tmp_path, *checker.KERNEL_SOURCES, core / "solve/rows.h", core / "include/bits.h")


@pytest.mark.parametrize(
    "body", ["int *restrict p;", "int a[n];", "__attribute__((unused)) int a;"]
)
def test_what_msvc_refuses_is_noticed(tmp_path, body):
    (source := tmp_path / "refused.c").write_text(f"void f(int n) {{ {body} }}\n")
    with pytest.raises(AssertionError, match=r"refused\.c:1:\d+: error"):
        check_as_msvc(tmp_path, source)
