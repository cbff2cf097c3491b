"""The progress bar of the commands that read logs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from zjh.saving import Source
from zjh.strategy.progress import progress_bar


@contextmanager
def progress(sources: Sequence[Source], wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number of bytes read so far."""
    paths = [path for path in sources if isinstance(path, str) and os.path.isfile(path)]
    total = sum(map(os.path.getsize, paths)) if len(paths) == len(sources) else 0
    with progress_bar(wanted) as report:
        yield lambda done: report(done / total if total else None, f"{done / 1e6:,.1f} MB")
