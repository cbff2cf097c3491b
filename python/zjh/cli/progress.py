"""A progress bar on standard error, for runs long enough to want one."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from zjh.saving import Source

_DELAY_SECONDS = 0.5


@contextmanager
def progress(sources: Sequence[Source], wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number of bytes read so far."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda _: None
        return
    due = time.monotonic() + _DELAY_SECONDS
    show: Callable[[int], None] | None = None

    def advance(bytes_read: int) -> None:
        nonlocal show
        if show is None and time.monotonic() >= due:
            show = stack.enter_context(_bar(_total_size(sources)))
        if show is not None:
            show(bytes_read)

    with ExitStack() as stack:
        yield advance


@contextmanager
def _bar(total: int | None) -> Iterator[Callable[[int], None]]:
    from rich import console, progress

    with progress.Progress(
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda bytes_read: bar.update(task, completed=bytes_read)


def _total_size(sources: Sequence[Source]) -> int | None:
    paths = [path for path in sources if isinstance(path, str) and os.path.isfile(path)]
    return sum(map(os.path.getsize, paths)) if len(paths) == len(sources) else None
