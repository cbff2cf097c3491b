"""One x86 binary on CPUs that lack instructions, which qemu-x86_64 then refuses to run."""

import os
import sys

import checker
import pytest

import zjh

BATCHES_EQUAL_SINGLE_CALLS = """
import numpy as np
import zjh

ev = zjh.Evaluator()
decks = np.random.default_rng(1).permuted(np.tile(np.arange(52), (5000, 1)), axis=1)
deals = decks[:, :15].reshape(-1, 5, 3)
rows = deals.tolist()
assert ev.strength_batch(deals[:, 0]).tolist() == [ev.strength(row[0]) for row in rows]
assert ev.category_batch(deals[:, 0]).tolist() == [zjh.Hand(row[0]).category for row in rows]
outcomes = [ev.compare(*row[:2]) for row in rows]
assert ev.compare_batch(deals[:, 0], deals[:, 1]).tolist() == outcomes
winners = [sum(1 << seat for seat in ev.showdown(row)) for row in rows]
assert ev.showdown_batch(deals).tolist() == winners
estimate = zjh.odds("9c 9d 5h", 2, samples=20_000, seed=1)
assert abs(estimate.share - zjh.odds("9c 9d 5h", 2).share) < 5 * estimate.stderr
print(zjh.kernel())
"""


def python_on(cpu, code, kernel=""):
    environment = {**os.environ, "ZJH_KERNEL": kernel}
    environment.pop("OPENBLAS_CORETYPE", None)  # it would have NumPy run the host's instructions
    return checker.run("qemu-x86_64", "-cpu", cpu, sys.executable, "-c", code, env=environment)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return checker.build("gcc", tmp_path_factory.mktemp("x86") / "checker")


@pytest.mark.parametrize(
    ("cpu", "kernels"),
    [
        pytest.param("qemu64", "scalar", id="baseline"),
        pytest.param("Haswell,-xsave", "scalar", id="avx2-disabled-by-the-system"),
        pytest.param("Haswell", "avx2 scalar", id="avx2"),
    ],
)
def test_the_usable_kernels_equal_the_table(program, cpu, kernels):
    tables = checker.saved_tables([zjh.Ranking()])
    output = checker.run("qemu-x86_64", "-cpu", cpu, program, input=tables)
    assert output == f"equal to the table: {kernels}\n"


@pytest.mark.parametrize(
    ("cpu", "kernel"), [("Nehalem", "scalar"), ("SandyBridge", "scalar"), ("Haswell", "avx2")]
)
def test_the_installed_extension_picks_a_kernel_that_runs(cpu, kernel):
    assert python_on(cpu, BATCHES_EQUAL_SINGLE_CALLS).strip() == kernel


@pytest.mark.parametrize(("cpu", "kernel"), [("Nehalem", "avx2"), ("Haswell", "avx512")])
def test_forcing_a_missing_kernel_is_an_error_not_a_crash(cpu, kernel):
    with pytest.raises(AssertionError, match=f"ZjhError: ZJH_KERNEL is '{kernel}', but this CPU"):
        python_on(cpu, BATCHES_EQUAL_SINGLE_CALLS, kernel)
