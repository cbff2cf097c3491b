"""Times several sides in turns through pytest-benchmark, so that they share the host's mood."""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def in_turns(
    benchmark: Any,
    sides: Mapping[str, Callable[[], Any]],
    rounds: int,
    before: Callable[[str], object] = lambda side: None,
) -> tuple[dict[str, list[float]], dict[str, Any]]:
    """Each side's seconds in every round, and its last result. `before` is not timed."""
    names = list(sides)
    # Each round starts with the next side, since a side finds the caches as the last one left them.
    order = [names[(n + turn) % len(names)] for n in range(rounds) for turn in range(len(names))]
    waiting, results = iter(order), {}

    def next_turn() -> tuple[tuple[str], dict[str, Any]]:
        name = next(waiting)
        results.pop(name, None)  # freed off the clock
        before(name)
        return (name,), {}

    def run(name: str) -> None:
        results[name] = sides[name]()

    benchmark.pedantic(run, setup=next_turn, rounds=len(order))
    seconds: dict[str, list[float]] = {name: [] for name in names}
    for name, took in zip(order, benchmark.stats.stats.data, strict=True):
        seconds[name].append(took)
    return seconds, results


def median_ratio(these: list[float], those: list[float]) -> float:
    """Each round gives a ratio of its own, in which a slow spell of the host cancels."""
    return statistics.median(this / that for this, that in zip(these, those, strict=True))


def run_benchmarks(*arguments: str, env: Mapping[str, str] | None = None) -> list[dict[str, Any]]:
    """Run pytest in this folder, and return the `extra_info` of each benchmark."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "benchmarks.json")
        options = [f"--benchmark-json={report}", "--benchmark-quiet", "-p", "no:cacheprovider"]
        command = [sys.executable, "-m", "pytest", *options, *arguments]
        done = subprocess.run(command, cwd=HERE, env=env, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{done.stdout}{done.stderr}\nThe benchmarks did not run.")
        return [test["extra_info"] for test in json.loads(report.read_bytes())["benchmarks"]]
