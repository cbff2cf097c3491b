"""The one progress bar: on standard error, for long runs on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_DELAY_SECONDS = 0.5

# Takes the share of the work that is done, or None if unknown, and words to put beside the bar.
Report = Callable[[float | None, str], None]


@contextmanager
def progress_bar(wanted: bool) -> Iterator[Report]:
    if not (wanted and sys.stderr is not None and sys.stderr.isatty()):
        yield lambda share, words: None
        return
    due = time.monotonic() + _DELAY_SECONDS
    show: Report | None = None

    def report(share: float | None, words: str) -> None:
        nonlocal show
        if show is None and time.monotonic() >= due:
            show = stack.enter_context(_bar())
        if show is not None:
            show(share, words)

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar() -> Iterator[Report]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda share, words: bar.update(
            task, total=None if share is None else 1, completed=share, description=words
        )
