"""The kernels as Clang builds them, with every warning an error as in the GCC builds."""

import checker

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
