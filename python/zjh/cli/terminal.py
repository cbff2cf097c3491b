"""Standard output and error, which may be closed, full, or a terminal that obeys control codes."""

import io
import os
import sys
from typing import TextIO

from zjh.cli.flags import with_flags
from zjh.escaping import printable


def prepare_streams() -> None:
    """A terminal keeps its own encoding. A file or a pipe gets UTF-8, whatever the locale."""
    if sys.stdout is None:  # It was closed. Results must fail to be written, and notes needn't.
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
        raise


def note(text: str, lang: str = "en") -> None:
    """Every note and error is printed here. One that nobody can read doesn't stop the work."""
    try:
        print(f"zjh: {shown_message(text, lang)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def shown_message(text: str, lang: str) -> str:
    """Return a message of the library as the command line shows it."""
    if lang == "zh":
        from zjh.cli.messages import in_chinese

        return printable(in_chinese(with_flags(text)))
    return printable(with_flags(text))


def can_show(text: str) -> bool:
    """Say whether standard output's encoding has all these characters."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding) == text


def bar(share: float, width: int) -> str:
    full, empty = "█░" if can_show("█░") else "#."
    return (full * round(share * width)).ljust(width, empty)


def _discard(stream: TextIO) -> None:
    """Python would try the failed write again as it exits, and change the exit status."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
