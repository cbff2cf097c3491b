"""The test that `timings.py` has pytest run. Its plan comes in the environment."""

import json
import os
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from check.worker import started
from hot_paths import HOT_PATHS
from turns import in_turns, median_ratio

PLAN = json.loads(os.environ["ZJH_BENCH_PLAN"])
TRIALS = [
    (trial, kernel, name)
    for trial in range(PLAN["trials"])
    for kernel, names in PLAN["paths"].items()
    for name in names
]


@pytest.fixture(scope="module", autouse=True)
def one_cpu():
    """The workers inherit it, so all sides meet the same core and its caches."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


@pytest.fixture(scope="module")
def workers_for():
    """A process keeps its luck with addresses and pages for life, so each trial has new ones."""
    workers = {}
    with ExitStack() as stack:

        def for_trial(trial, kernel):
            if (trial, kernel) not in workers:
                stack.close()
                workers[trial, kernel] = {
                    side: stack.enter_context(started(Path(build), kernel))
                    for side, build in PLAN["builds"].items()
                }
            return workers[trial, kernel]

        yield for_trial


@pytest.mark.parametrize(("trial", "kernel", "name"), TRIALS)
def test_in_turns(benchmark, workers_for, trial, kernel, name):
    sides = {}
    for side, worker in workers_for(trial, kernel).items():
        worker.ask(f"prepare {name}")
        sides[side] = partial(worker.ask, "run")
    # A log takes tens of milliseconds, and the other paths one or two.
    rounds = 3 if HOT_PATHS[name].group == "logs" else 9
    seconds, _ = in_turns(benchmark, sides, rounds)
    benchmark.extra_info.update(
        kernel=kernel,
        name=name,
        change=median_ratio(seconds["new"], seconds["old"]) - 1,
        control=median_ratio(seconds["old again"], seconds["old"]) - 1,
    )
