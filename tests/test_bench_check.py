"""The verdict of `make bench-check`, on made-up figures. Nothing here is timed."""

import runpy
from pathlib import Path

import pytest

VERDICT = Path(__file__).parent.parent / "benchmarks" / "check" / "verdict.py"
Comparison = runpy.run_path(str(VERDICT))["Comparison"]
QUIET, NOISY = [0.004, -0.01, 0.002], [0.05, -0.06, 0.04]


@pytest.mark.parametrize(
    ("instructions", "changes", "controls", "faults"),
    [
        (0.019, [0.01, -0.01, 0], QUIET, []),
        (0.021, [0.01, -0.01, 0], QUIET, ["runs 2.1% more instructions"]),
        (-0.5, [-0.4, -0.4, -0.4], QUIET, []),
        (None, [0.09, 0.1, 0.11], QUIET, ["takes 10.0% longer"]),
        (0, [0.6, 0.01, 0], QUIET, []),
        (0, [0.09, 0.1, 0.11], NOISY, []),
        (0.3, [0.2, 0.3, 0.4], NOISY, ["runs 30.0% more instructions", "takes 30.0% longer"]),
    ],
)
def test_a_path_is_slower_only_beyond_the_limits(instructions, changes, controls, faults):
    assert Comparison("path", "scalar", None, instructions, changes, controls).faults() == faults


def test_the_control_says_how_small_a_change_shows():
    assert Comparison("path", "scalar", controls=QUIET).smallest_visible == 0.05
    assert Comparison("path", "scalar", controls=NOISY).smallest_visible == pytest.approx(0.2, 0.02)
    many = Comparison("path", "scalar", controls=NOISY * 4)
    assert many.smallest_visible == pytest.approx(0.1, 0.02)


@pytest.mark.parametrize(
    ("instructions", "change", "trials", "is_doubtful"),
    [
        (0, 0.01, 3, False),
        (0, 0.3, 3, True),
        (0, 0.06, 8, True),
        (0, 0.3, 8, False),
        (0.1, 0.06, 3, False),
    ],
)
def test_a_path_is_timed_again_until_it_is_plain(instructions, change, trials, is_doubtful):
    comparison = Comparison("path", "scalar", None, instructions, [change] * trials, QUIET)
    assert comparison.is_doubtful == is_doubtful
