"""Compares the working tree with a commit, and fails if a hot path has become slower."""

import argparse
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from check.builds import build_commit, copy_working_tree
from check.counts import UNKNOWN_TO_VALGRIND, count_instructions
from check.timings import time_afresh
from check.verdict import TRIALS, Comparison
from check.worker import PathError, started
from hot_paths import HOT_PATHS
from zjh_fast.batch.runner import usable_kernels


def plan(only: str) -> list[Comparison]:
    """A path runs on each kernel if it uses one, and else on one that valgrind can run too."""
    kernels = usable_kernels()
    usual = next(kernel for kernel in kernels if kernel not in UNKNOWN_TO_VALGRIND)
    return [
        Comparison(path.name, kernel)
        for path in HOT_PATHS.values()
        for kernel in (kernels if path.uses_kernel else [usual])
        if re.search(only, path.name)
    ]


def by_kernel(comparisons: list[Comparison]) -> dict[str, list[Comparison]]:
    groups: dict[str, list[Comparison]] = {}
    for comparison in comparisons:
        groups.setdefault(comparison.kernel, []).append(comparison)
    return groups


def mark_new_paths(comparisons: list[Comparison], old: Path, new: Path) -> None:
    for kernel, group in by_kernel(comparisons).items():
        with started(old, kernel) as old_worker, started(new, kernel) as new_worker:
            for comparison in group:
                new_worker.ask(f"prepare {comparison.name}")
                try:
                    old_worker.ask(f"prepare {comparison.name}")
                except PathError as error:
                    comparison.why_new = str(error).splitlines()[-1]


def add_counts(comparisons: list[Comparison], old: Path, new: Path) -> None:
    for kernel, group in by_kernel(comparisons).items():
        if kernel in UNKNOWN_TO_VALGRIND:
            continue
        names = [comparison.name for comparison in group]
        with ThreadPoolExecutor() as pool:
            before, after = pool.map(count_instructions, (old, new), [kernel] * 2, [names] * 2)
        for comparison in group:
            comparison.instructions = after[comparison.name] / before[comparison.name] - 1


def label(comparison: Comparison) -> str:
    uses_kernel = HOT_PATHS[comparison.name].uses_kernel
    return f"{comparison.name} ({comparison.kernel})" if uses_kernel else comparison.name


def print_table(comparisons: list[Comparison]) -> None:
    print(f"\n{'Path':38}{'Instructions':>14}{'Time':>9}{'Old against old':>18}{'Shows':>8}")
    for each in comparisons:
        if each.why_new:
            print(f"{label(each):38}  new: the base gives {each.why_new}")
            continue
        count = "not counted" if each.instructions is None else f"{each.instructions:+.2%}"
        control = max(each.controls, key=abs)
        times = f"{each.time:+9.1%}{control:+18.1%}{each.smallest_visible:8.0%}"
        print(f"{label(each):38}{count:>14}{times}")
    print("\n'Old against old' is the worst trial of the control.")
    print("'Shows' is the smallest change in time that this run could tell from noise.\n")


def main() -> int:
    parser = argparse.ArgumentParser("make bench-check", description=__doc__)
    parser.add_argument("base", help="the commit to compare with")
    parser.add_argument("--only", default="", metavar="REGEX", help="the paths to compare")
    args = parser.parse_args()
    if not (comparisons := plan(args.only)):
        parser.error(f"no path matches {args.only!r}; the paths are {', '.join(HOT_PATHS)}")

    old, new = build_commit(args.base), copy_working_tree()
    mark_new_paths(comparisons, old, new)
    shared = [each for each in comparisons if not each.why_new]
    if not shared:
        print_table(comparisons)
        print(f"Nothing was compared, since {args.base} can run none of these paths.")
        return 0 if args.only else 1

    has_valgrind = shutil.which("valgrind") is not None
    if has_valgrind:
        print("Counting instructions", flush=True)
        add_counts(shared, old, new)
    doubtful = shared
    for trials in TRIALS:
        if doubtful:
            print(f"Timing {len(doubtful)} paths in turns, {trials} times", flush=True)
            time_afresh(doubtful, old, new, trials)
            doubtful = [each for each in doubtful if each.is_doubtful]

    print_table(comparisons)
    if not has_valgrind:
        print("valgrind is not installed, so only times were compared, and no instructions.")
    slower = [each for each in shared if each.faults()]
    for each in slower:
        print(f"SLOWER: {label(each)} {' and '.join(each.faults())}.")
    print(f"{len(slower)} of {len(shared)} paths are slower than in {args.base}.")
    return 1 if slower else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except PathError as error:
        sys.exit(f"{error}\nA hot path failed.")
