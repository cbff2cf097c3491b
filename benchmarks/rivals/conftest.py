"""The `race` fixture: one piece of our work and its baselines, timed in turns."""

from statistics import median

import pytest

from turns import in_turns, median_ratio


def pytest_configure(config):
    config.addinivalue_line("markers", "detail: a race that the manual's table leaves out")
    config.addinivalue_line("markers", "kernel: a row of the manual's table of kernels")


@pytest.fixture
def race(benchmark, size):
    def run(work, ours, against, *, items=1, rounds=15):
        """Returns our last result, and a list of the baselines' last results.

        A side's `tidy` method, if it has one, runs off the clock before each of its turns.
        """
        sides = {"zjh": ours, **against}

        def tidy(name):
            getattr(sides[name], "tidy", lambda: None)()

        seconds, results = in_turns(benchmark, sides, size(rounds), tidy)
        fastest = min(against, key=lambda name: median(seconds[name]))
        benchmark.extra_info.update(
            work=work,
            seconds=median(seconds["zjh"]) / items,
            baseline=fastest,
            baseline_seconds=median(seconds[fastest]) / items,
            ratio=median_ratio(seconds[fastest], seconds["zjh"]),
        )
        return results["zjh"], [results[name] for name in against]

    return run
