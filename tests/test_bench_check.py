"""The verdict of `make bench-check`, on made-up ratios. Nothing here is timed."""

import importlib
from pathlib import Path

import pytest

import zjh

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs ratios.py with one race, which reads the given ratios in turn."""
    monkeypatch.syspath_prepend(BENCHMARKS)
    ratios = importlib.import_module("ratios")
    monkeypatch.setattr(ratios, "FLOORS", tmp_path / "floors.json")
    ratios.FLOORS.write_text("{}")

    def run(option, *readings):
        races = (
            [ratios.Race("test_x", "work", "NumPy", 1, ratio, ratio, None)] for ratio in readings
        )
        monkeypatch.setattr(ratios, "measure", lambda arguments: next(races))
        return ratios.main([option])

    return run


def test_a_slowdown_of_one_and_a_half_fails(run, capsys):
    run("--set-floors", 9)
    assert run("--check", 6, 6.6, 6) == 1
    assert "FELL: work is 6.0×, under its floor of 7.3×" in capsys.readouterr().err


def test_small_changes_and_a_spell_of_noise_pass(run):
    run("--set-floors", 9)
    assert run("--check", 8) == 0
    assert run("--check", 4, 5, 9) == 0


def test_a_ratio_without_a_floor_fails(run):
    with pytest.raises(SystemExit, match=f"no floor for the {zjh.kernel()} kernel"):
        run("--check", 9)
