"""Times old against new in turns, and old against old to see how small a change shows."""

import json
import os
from pathlib import Path

from check.verdict import Comparison
from turns import run_benchmarks


def time_afresh(comparisons: list[Comparison], old: Path, new: Path, trials: int) -> None:
    """Earlier trials are dropped: the bad luck that made a path doubtful must not count twice."""
    for each in comparisons:
        each.changes, each.controls = [], []
    by_path = {(each.kernel, each.name): each for each in comparisons}
    paths: dict[str, list[str]] = {}
    for kernel, name in by_path:
        paths.setdefault(kernel, []).append(name)
    builds = {"old": str(old), "new": str(new), "old again": str(old)}
    plan = json.dumps({"builds": builds, "paths": paths, "trials": trials})
    environment = {**os.environ, "ZJH_BENCH_PLAN": plan}
    for trial in run_benchmarks("check/time_in_turns.py", env=environment):
        comparison = by_path[trial["kernel"], trial["name"]]
        comparison.changes.append(trial["change"])
        comparison.controls.append(trial["control"])
