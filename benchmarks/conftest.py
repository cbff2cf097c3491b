"""The `race` fixture: one path of ours and its baselines, timed in turns."""

import statistics
import time

import pytest
from timing import Seconds

SMALL_DIVISOR = 200


def pytest_addoption(parser):
    parser.addoption("--small", action="store_true", help="small inputs, to see that all runs")
    parser.addoption(
        "--slow-down", type=float, default=1, help="make our side take this many times as long"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "long: takes too long to be checked against a floor")
    config.addinivalue_line("markers", "detail: a variant of another race, with no floor")


@pytest.fixture(scope="session")
def size(pytestconfig):
    """`size(n)` is n, or much less under --small."""
    divisor = SMALL_DIVISOR if pytestconfig.getoption("small") else 1
    return lambda count: max(count // divisor, 1)


class Runner:
    """Times one side of a race, round after round."""

    def __init__(self, call, slow_down=1):
        self.call, self.slow_down = call, slow_down
        self.times = []
        self.result = None

    def __call__(self):
        self.result = None  # freed off the clock
        start = time.perf_counter()
        self.result = self.call()
        end = time.perf_counter()
        took = self.result if isinstance(self.result, Seconds) else end - start
        if self.slow_down > 1:
            while (now := time.perf_counter()) < end + took * (self.slow_down - 1):
                pass
            took += now - end
        self.times.append(took)


@pytest.fixture
def race(benchmark, pytestconfig):
    def run(work, ours, against, *, items=1, rounds=15, goal=None):
        """Times `ours` and each baseline of `against`, by name, once in every round.

        Returns our last result, and a list of the baselines' last results.
        """
        ours = Runner(ours, pytestconfig.getoption("slow_down"))
        baselines = {name: Runner(call) for name, call in against.items()}

        def run_baselines():
            for baseline in baselines.values():
                baseline()

        benchmark.pedantic(ours, setup=run_baselines, rounds=rounds)
        name = min(baselines, key=lambda name: statistics.median(baselines[name].times))
        # Neighbours in time share the machine's mood, so each round gives a ratio of its own.
        pairs = zip(baselines[name].times, ours.times, strict=True)
        benchmark.extra_info.update(
            work=work,
            goal=goal,
            baseline=name,
            seconds=statistics.median(ours.times) / items,
            baseline_seconds=statistics.median(baselines[name].times) / items,
            ratio=statistics.median(theirs / mine for theirs, mine in pairs),
        )
        return ours.result, [baseline.result for baseline in baselines.values()]

    return run
