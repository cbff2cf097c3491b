"""The NEON kernel, cross-compiled and run under qemu-aarch64."""

import checker
import pytest


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("arm") / "checker"
    return checker.build("aarch64-linux-gnu-gcc", path, flags=["-static"])


def run_on_plain_armv8(program, tables):
    return checker.run("qemu-aarch64", "-cpu", "cortex-a53", program, input=tables)


def test_neon_equals_the_table(program):
    output = run_on_plain_armv8(program, checker.saved_tables())
    assert output == "equal to the table: neon scalar\n"


def test_one_wrong_strength_is_noticed(program):
    with pytest.raises(AssertionError, match="wrong: neon on every card order"):
        run_on_plain_armv8(program, checker.table_with_one_wrong_strength())
