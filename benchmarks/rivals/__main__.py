"""Races zjh against its baselines, and writes the tables and the chart of docs/speed.md."""

import argparse
import os
from pathlib import Path
from typing import Any

from rivals import tables
from rivals.chart import draw
from turns import run_benchmarks
from zjh_fast.batch.runner import usable_kernels

ROOT = Path(__file__).parents[2]
# In the order of the manual's table. Their files are named so that `pytest benchmarks` skips them.
SUBJECTS = (
    *("calls", "batch", "files", "frames", "audit", "saved_games"),
    *("odds", "solver", "table", "simulation", "bot"),
)


def races(marks: str, options: list[str], kernel: str | None = None) -> list[dict[str, Any]]:
    environment = {**os.environ, "ZJH_KERNEL": kernel} if kernel else None
    files = [f"rivals/race_{subject}.py" for subject in SUBJECTS]
    return run_benchmarks(*files, "-m", marks, *options, env=environment)


def main() -> None:
    parser = argparse.ArgumentParser("make bench", description=__doc__)
    add = parser.add_argument
    add("--only", metavar="WORDS", help="only print the races that pytest's -k picks")
    add("--details", action="store_true", help="only print the races that the manual leaves out")
    add("--small", action="store_true", help="use tiny inputs, and write to build/bench")
    args = parser.parse_args()
    options = ["--small"] * args.small

    if args.only or args.details:
        marks = "detail" if args.details else "not kernel"
        print(tables.against_rivals(races(marks, [*options, "-k", args.only or ""])))
        return

    print("Racing the baselines", flush=True)
    headlines = races("not detail and not kernel", options)
    print("Racing NumPy on each kernel", flush=True)
    by_kernel = [row for kernel in usable_kernels() for row in races("kernel", options, kernel)]
    parts = {
        "machine": tables.machine(),
        "rivals": tables.against_rivals(headlines),
        "kernels": tables.of_kernels(by_kernel),
    }
    print(*parts.values(), sep="\n\n")

    folder = ROOT / ("build/bench" if args.small else "docs")
    folder.mkdir(parents=True, exist_ok=True)
    page = (ROOT / "docs" / "speed.md").read_text("utf-8")
    (folder / "speed.md").write_text(tables.filled_in(page, parts), "utf-8")
    draw(headlines, folder / "ratios.png")
    print(f"\nWrote speed.md and ratios.png in {folder.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
