"""Runs the benchmarks named in floors.toml, and prints each path's speed beside its baseline's.

Times differ between machines and between minutes; ratios taken in one run hardly do.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import zjh

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

HERE = Path(__file__).parent
PAUSE_SECONDS = 4  # between passes, or one spell of noise could cover them all

Times = dict[str, float]  # seconds an item, by test


@dataclass(frozen=True)
class Race:
    """One entry of floors.toml, for one ranking."""

    name: str
    ours: str
    against: tuple[str, ...]
    baseline: str
    floor: float | None = None
    goal: float | None = None
    chart: bool = False

    def baseline_time(self, times: Times) -> float:
        return min(times[test] for test in self.against)

    def ratio(self, times: Times) -> float:
        return self.baseline_time(times) / times[self.ours]

    def fell(self, times: Times) -> bool:
        return self.floor is not None and self.ratio(times) < self.floor


def load_races(path: Path = HERE / "floors.toml") -> list[Race]:
    """An entry whose tests have `{ranking}` in their names is run under both presets."""
    races = []
    for entry in tomllib.loads(path.read_text("utf-8"))["ratio"]:
        name, ours, against = entry.pop("name"), entry.pop("ours"), entry.pop("against")
        entry["goal"] = entry.pop("goal_with", {}).get(zjh.kernel(), entry.get("goal"))
        for ranking in ("classic", "yimu") if "{ranking}" in ours else ("",):
            tests = tuple(test.format(ranking=ranking) for test in against)
            title = f"{name}, {ranking}" if ranking else name
            races.append(Race(title, ours.format(ranking=ranking), tests, **entry))
    return races


def measure(races: list[Race]) -> Times:
    """The best round of each test that the races need, all from one run of pytest."""
    tests = dict.fromkeys(test for race in races for test in (race.ours, *race.against))
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "benchmarks.json")
        command = [sys.executable, "-m", "pytest", f"--benchmark-json={report}"]
        command += ["--benchmark-quiet", "--benchmark-max-time=0.4", *tests]
        if subprocess.run(command, cwd=HERE).returncode:
            sys.exit("the benchmarks did not run; see above")
        results = json.loads(report.read_text("utf-8"))["benchmarks"]
    return {
        result["fullname"].removeprefix("benchmarks/"): (
            result["extra_info"].get("seconds", result["stats"]["min"])
            / result["extra_info"]["items"]
        )
        for result in results
    }


def best_times(races: list[Race], passes: int, only_repeat_fallen: bool) -> Times:
    """Noise comes in spells and only ever adds time, so each side keeps its best of some passes."""
    times = measure(races)
    for _ in range(passes - 1):
        if again := [race for race in races if race.fell(times) or not only_repeat_fallen]:
            time.sleep(PAUSE_SECONDS)
            times |= {test: min(times[test], took) for test, took in measure(again).items()}
    return times


def duration(seconds: float) -> str:
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((unit for unit in units if seconds >= unit[0]), (1e-9, "ns"))
    return f"{seconds / size:.3g} {unit}"


def times_as_fast(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def print_table(races: list[Race], times: Times) -> None:
    print("| Work | zjh | Baseline | Its time | Ratio | Goal | Floor |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for race in races:
        ratio = race.ratio(times)
        missed = " (missed)" if race.goal and ratio < race.goal else ""
        cells = (
            race.name,
            duration(times[race.ours]),
            race.baseline,
            duration(race.baseline_time(times)),
            times_as_fast(ratio),
            times_as_fast(race.goal) + missed,
            times_as_fast(race.floor),
        )
        print(f"| {' | '.join(cells)} |")


def is_wanted(race: Race, only: str, check: bool) -> bool:
    """The scaling runs are long and need gigabytes, so they are made only on request."""
    if check and race.floor is None:
        return False
    return only in race.name if only else not race.name.startswith("scaling")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a ratio is under its floor")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the ratios with this in their name"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the headline ratios")
    parser.add_argument("--passes", type=int, metavar="N", help="3, or at most 6 in a check")
    args = parser.parse_args()

    races = [race for race in load_races() if is_wanted(race, args.only, args.check)]
    if not races:
        parser.error(f"no ratio has {args.only!r} in its name")
    passes = args.passes or (6 if args.check else 3)
    times = best_times(races, passes, only_repeat_fallen=args.check)
    print(f"\nkernel: {zjh.kernel()}; times are per item\n")
    print_table(races, times)
    if args.chart:
        from chart import draw

        shown = [race for race in races if race.chart and not race.name.endswith("yimu")]
        draw(
            [(r.name.removesuffix(", classic"), r.baseline, r.ratio(times)) for r in shown],
            args.chart,
        )

    fallen = [race for race in races if args.check and race.fell(times)]
    for race in fallen:
        ratio, floor = times_as_fast(race.ratio(times)), times_as_fast(race.floor)
        print(f"FELL: {race.name} is {ratio}, under its floor of {floor}", file=sys.stderr)
    return 1 if fallen else 0


if __name__ == "__main__":
    sys.exit(main())
