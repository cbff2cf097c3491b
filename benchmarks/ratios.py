"""Runs the benchmarks, and prints each path's speed beside its fastest baseline's.

Times differ between machines and between minutes; ratios taken in turns differ far less.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import zjh

HERE = Path(__file__).parent
FLOORS = HERE / "floors.json"
# Half-way, by ratio, between no change and the slowdown of 1.5 that a check must catch.
SLACK = 1.5**0.5
TRIES = 3  # noise comes in spells, so a ratio has fallen only if it falls every time


@dataclass(frozen=True)
class Race:
    """What the `race` fixture recorded for one test."""

    test: str
    work: str
    baseline: str
    seconds: float
    baseline_seconds: float
    ratio: float
    goal: float | None


Floors = dict[str, dict[str, float]]  # by test, then by kernel


def measure(pytest_arguments: list[str]) -> list[Race]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "benchmarks.json")
        command = [sys.executable, "-m", "pytest", f"--benchmark-json={report}"]
        if subprocess.run([*command, "--benchmark-quiet", *pytest_arguments], cwd=HERE).returncode:
            sys.exit("the benchmarks did not run; see above")
        results = json.loads(report.read_text("utf-8"))["benchmarks"]
    return [
        Race(result["fullname"].removeprefix("benchmarks/"), **result["extra_info"])
        for result in results
    ]


def median_races(passes: list[list[Race]]) -> list[Race]:
    return [
        sorted(runs, key=lambda race: race.ratio)[len(runs) // 2]
        for runs in zip(*passes, strict=True)
    ]


def under_floor(races: list[Race], floors: Floors, kernel: str) -> list[Race]:
    if missing := [race.test for race in races if kernel not in floors.get(race.test, {})]:
        sys.exit(f"{missing[0]} has no floor for the {kernel} kernel; record it with --set-floors")
    return [race for race in races if race.ratio < floors[race.test][kernel]]


def check(races: list[Race], floors: Floors, options: list[str]) -> int:
    kernel = zjh.kernel()
    fallen = under_floor(races, floors, kernel)
    for _ in range(TRIES - 1):
        if fallen:
            again = measure([*options, *(race.test for race in fallen)])
            fallen = under_floor(again, floors, kernel)
    for race in fallen:
        ratio, floor = times_as_fast(race.ratio), times_as_fast(floors[race.test][kernel])
        print(f"FELL: {race.work} is {ratio}, under its floor of {floor}", file=sys.stderr)
    return 1 if fallen else 0


def set_floors(races: list[Race], floors: Floors) -> None:
    for race in races:
        floors.setdefault(race.test, {})[zjh.kernel()] = float(f"{race.ratio / SLACK:.3g}")
    lines = [f"  {json.dumps(test)}: {json.dumps(floors[test])}" for test in sorted(floors)]
    FLOORS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def duration(seconds: float) -> str:
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((unit for unit in units if seconds >= unit[0]), (1e-9, "ns"))
    return f"{seconds / size:.3g} {unit}"


def times_as_fast(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×" if ratio >= 2 else f"{ratio:.2f}×"


def print_races(races: list[Race]) -> None:
    print(f"\nkernel: {zjh.kernel()}; times are per item\n")
    print("| Work | zjh | Fastest baseline | Its time | Ratio | Goal |")
    print("|---|--:|---|--:|--:|--:|")
    for race in races:
        missed = " (missed)" if race.goal and race.ratio < race.goal else ""
        cells = (
            race.work,
            duration(race.seconds),
            race.baseline,
            duration(race.baseline_seconds),
            times_as_fast(race.ratio),
            times_as_fast(race.goal) + missed,
        )
        print(f"| {' | '.join(cells)} |")


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--check", action="store_true", help="fail if a ratio is under its floor")
    action.add_argument("--set-floors", action="store_true", help="record this kernel's floors")
    action.add_argument("--details", action="store_true", help="time the variants instead")
    parser.add_argument("--only", default="", metavar="TEXT", help="as pytest's -k")
    parser.add_argument("--passes", type=int, default=1, metavar="N", help="keep the median of N")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the headline ratios")
    parser.add_argument(
        "--slow-down", default="1", metavar="X", help="delay zjh's side, to try out the check"
    )
    args = parser.parse_args(argv)

    chosen = "detail" if args.details else "not detail"
    if args.check or args.set_floors:
        chosen += " and not long"
    options = [f"--slow-down={args.slow_down}", "-m", chosen]
    races = median_races([measure([*options, "-k", args.only, "."]) for _ in range(args.passes)])
    print_races(races)
    if args.chart:
        from chart import draw

        draw([(race.test, race.work, race.baseline, race.ratio) for race in races], args.chart)
    floors = json.loads(FLOORS.read_text("utf-8"))
    if args.set_floors:
        set_floors(races, floors)
    return check(races, floors, options) if args.check else 0


if __name__ == "__main__":
    sys.exit(main())
