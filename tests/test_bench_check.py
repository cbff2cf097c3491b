"""The verdict of `make bench-check`, on made-up times. Nothing here is timed."""

import importlib
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.fixture
def ratios(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    monkeypatch.setattr(sys, "argv", ["ratios.py", "--check", "--only", "compare_batch"])
    module = importlib.import_module("ratios")
    monkeypatch.setattr(module, "PAUSE_SECONDS", 0)
    return module


def measurer(*our_times):
    """Our time under yimu in each pass. The rest are always well above their floors."""
    passes = iter(our_times)

    def measure(races):
        times = {test: 1.0 for race in races for test in race.against}
        return times | {race.ours: next(passes) if "yimu" in race.ours else 0.01 for race in races}

    return measure


def test_a_lasting_slowdown_fails_and_is_named(ratios, monkeypatch, capsys):
    monkeypatch.setattr(ratios, "measure", measurer(*[0.5] * 6))
    assert ratios.main() == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("FELL: `compare_batch`, yimu is 2×, under its floor")


def test_a_passing_spell_of_noise_does_not(ratios, monkeypatch):
    monkeypatch.setattr(ratios, "measure", measurer(0.5, 0.01))
    assert ratios.main() == 0


def test_every_floor_names_benchmarks_that_exist(ratios):
    for race in ratios.load_races():
        for test in (race.ours, *race.against):
            file, _, name = test.partition("[")[0].partition("::")
            assert f"def {name}(" in (BENCHMARKS / file).read_text("utf-8"), test
