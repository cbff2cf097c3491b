"""Counts the instructions of hot paths, which a busy host does not change."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from check.worker import started

UNKNOWN_TO_VALGRIND = {"avx512"}


def count_instructions(build: Path, kernel: str, names: Iterable[str]) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        cachegrind = [
            "valgrind",
            "--tool=cachegrind",
            "--cache-sim=no",
            f"--log-file={folder}/log",
            f"--cachegrind-out-file={folder}/count.%p",
        ]
        counts = {}
        with started(build, kernel, under=cachegrind) as worker:
            for name in names:
                worker.ask(f"prepare {name}")
                worker.ask("count")
                counts[name] = _take_count(Path(folder))
        return counts


def _take_count(folder: Path) -> int:
    """The difference between a child that did nothing and one that ran the path."""
    totals = []
    for dump in folder.glob("count.*"):
        totals += map(int, re.findall(rb"^summary: (\d+)", dump.read_bytes(), re.MULTILINE))
        dump.unlink()
    idle, working = sorted(totals)
    return working - idle
