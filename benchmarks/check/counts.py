"""Counts the instructions of hot paths, which a busy host does not change."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from check.worker import started

UNKNOWN_TO_VALGRIND = {"avx512"}


def count_instructions(build: Path, kernel: str, names: Iterable[str]) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as folder:
        callgrind = [
            "valgrind",
            "--quiet",
            "--tool=callgrind",
            "--dump-before=getppid",
            "--dump-line=no",
            f"--callgrind-out-file={folder}/count",
        ]
        counts = {}
        with started(build, kernel, under=callgrind) as worker:
            for name in names:
                worker.ask(f"prepare {name}")
                worker.ask("count")
                counts[name] = _take_last_count(Path(folder))
        return counts


def _take_last_count(folder: Path) -> int:
    """The dumps are numbered, and the one before the last holds the preparations."""
    dumps = sorted(folder.glob("count.*"), key=lambda dump: int(dump.suffix[1:]))
    if len(dumps) != 2:
        raise RuntimeError(f"callgrind wrote {len(dumps)} counts for one path, not 2")
    (total,) = re.findall(rb"^totals: (\d+)", dumps[-1].read_bytes(), re.MULTILINE)
    for dump in dumps:
        dump.unlink()
    return int(total)
