"""Standard output and error, which may be closed, full, or a terminal that obeys control codes."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

# Control codes, line breaks, and the marks that turn text round.
_UNPRINTABLE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def printable(text: str) -> str:
    """`text` with an escape for each character that a terminal would obey rather than show."""
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def note(text: str) -> None:
    """Every note and error is printed here. One that nobody can read doesn't stop the work."""
    try:
        print(f"zjh: {printable(text)}", file=sys.stderr, flush=True)
    except OSError:
        _to_nowhere(sys.stderr.fileno(), os.O_WRONLY)


class _StandardOutput(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            cause = "it is closed" if sys.__stdout__ is None else error.strerror
            raise OSError(error.errno, cause, "standard output") from None


@contextmanager
def standard_streams() -> Iterator[None]:
    """Both are UTF-8 whatever the locale, and a failed write to standard output names it."""
    before = sys.stdout, sys.stderr
    # A closed descriptor is filled, or the next file to be opened would get what is meant for it.
    if sys.stdout is None:
        _to_nowhere(1, os.O_RDONLY)
    if sys.stderr is None:
        _to_nowhere(2, os.O_WRONLY)
        sys.stderr = open(2, "w", closefd=False)  # noqa: SIM115
    if sys.stdout is sys.__stdout__ and not os.isatty(1):
        unbuffered = getattr(sys.stdout, "write_through", False)
        raw = _StandardOutput(1, "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), line_buffering=unbuffered)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        yield
    finally:
        if sys.stdout is not before[0]:
            with suppress(OSError):  # reported already, when it was flushed
                sys.stdout.close()
        sys.stdout, sys.stderr = before


def _to_nowhere(descriptor: int, mode: int) -> None:
    nowhere = os.open(os.devnull, mode)
    if nowhere != descriptor:
        os.dup2(nowhere, descriptor)
        os.close(nowhere)
