"""The `zjh` command: picks a subcommand, runs it, and turns its errors into exit statuses."""

import errno
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn

from zjh import __version__
from zjh.cli.options import UsageError, add_lang
from zjh.cli.parser import Parser, language_of, locale_language
from zjh.cli.terminal import flush_output, note, prepare_streams
from zjh.errors import ZjhError

# Each is a module of this package with `add_arguments(parser)` and `run(args)`.
_COMMANDS = {
    "eval": "evaluate files of hands",
    "compare": "say which hand wins, and why",
    "odds": "show a hand's chances against a table",
    "audit": "check that a log was dealt and judged fairly",
    "play": "play against bots in the terminal",
    "replay": "tell a saved game step by step",
    "verify": "check the receipt of a sealed deal",
    "simulate": "measure a room's rake, length of game and seats",
    "solve": "find the equilibrium of a two-player game",
    "train": "train a bot for a room",
}
# The catalogue lacks the log reader's messages, and half a translation reads worse than none.
_ERRORS_IN_ENGLISH = ("eval", "audit")

_BAD_DATA = 1
# A shell reports a program that a signal ended as this, plus the signal's number.
_SIGNALLED = 128
_INTERRUPTED = _SIGNALLED + 2
_PIPE_CLOSED = _SIGNALLED + 13
_FAILED_WRITES = (errno.EBADF, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    prepare_streams()
    try:
        try:
            with _exiting_cleanly_when_stopped():
                return _run(arguments)
        finally:
            flush_output()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (ZjhError, OSError) as error:
        if _is_closed_pipe(error):
            return _PIPE_CLOSED
        in_english = arguments and arguments[0] in _ERRORS_IN_ENGLISH
        note(_describe(error), "en" if in_english else language_of(arguments))
        return _BAD_DATA
    except SystemExit as ending:
        # rich answers a closed pipe with status 1, which would call a clear audit flagged.
        if _is_closed_pipe(ending.__context__):
            return _PIPE_CLOSED
        raise


@contextmanager
def _exiting_cleanly_when_stopped() -> Iterator[None]:
    """`kill`, `timeout` or a closed terminal would otherwise leave a draft of the output behind."""
    taken = []
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:
            with suppress(ValueError):  # only the main thread may set a handler
                signal.signal(number, lambda number, _: sys.exit(_SIGNALLED + number))
                taken.append(number)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _run(argv: list[str]) -> int:
    if not argv or argv[0] not in _COMMANDS:
        _run_without_a_command(argv)
    # Only the chosen command is imported, which keeps start-up short.
    name, *arguments = argv
    command = import_module(f"zjh.cli.{name}")
    parser = Parser(f"zjh {name}", _COMMANDS[name], arguments)
    command.add_arguments(parser)
    args = parser.parse_intermixed_args(arguments)
    args.lang = getattr(args, "lang", None)
    args.notes_lang = args.lang or locale_language()
    if args.lang is None:
        # What goes to a file or a program is data, which never follows the locale.
        is_for_a_person = sys.stdout.isatty() and not getattr(args, "json", False)
        args.lang = args.notes_lang if is_for_a_person else "en"
    try:
        return int(command.run(args))
    except UsageError as error:
        parser.error(str(error))


def _run_without_a_command(argv: list[str]) -> NoReturn:
    """Print the help, the version or the mistake, and exit."""
    parser = Parser("zjh", "Zha Jin Hua (炸金花) tools.", argv)
    parser.add_argument("--version", action="version", version=f"zjh {__version__}")
    add_lang(parser)
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        subparsers.add_parser(name, help=summary, add_help=False)
    parser.parse_known_args(argv)
    parser.error("the command comes first")


def _is_closed_pipe(error: BaseException | None) -> bool:
    """Windows reports it as EINVAL. A bad file name is EINVAL too, but comes with the name."""
    is_invalid = isinstance(error, OSError) and (error.errno, error.filename) == (
        errno.EINVAL,
        None,
    )
    return is_invalid or isinstance(error, BrokenPipeError)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    # Every other file that zjh writes puts its name on its errors.
    if isinstance(error, OSError) and error.errno in _FAILED_WRITES:
        return f"standard output: {'it is closed' if sys.__stdout__ is None else error.strerror}"
    return str(error)
