"""The `zjh` command: picks a subcommand, runs it, and turns its errors into exit statuses."""

import argparse
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn

from zjh import __version__
from zjh.cli.flags import as_flag
from zjh.cli.options import UsageError
from zjh.cli.terminal import note, printable, standard_streams
from zjh.errors import ZjhError
from zjh_fast.options import naming_options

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
}

_BAD_DATA = 1
# A shell reports a program that a signal ended as this, plus the signal's number.
_SIGNALLED = 128
_INTERRUPTED = _SIGNALLED + 2
_PIPE_CLOSED = _SIGNALLED + 13


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    with standard_streams():
        try:
            with _exiting_cleanly_when_stopped(), naming_options(as_flag):
                status = _run(list(sys.argv[1:] if argv is None else argv))
            sys.stdout.flush()
        except KeyboardInterrupt:
            return _INTERRUPTED
        except BrokenPipeError:
            return _PIPE_CLOSED
        except (ZjhError, OSError) as error:
            note(_describe(error))
            return _BAD_DATA
        except SystemExit as ending:
            # rich answers a closed pipe with status 1, which would call a clear audit flagged.
            if isinstance(ending.__context__, BrokenPipeError):
                return _PIPE_CLOSED
            raise
    return status


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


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
    parser = _Parser(prog="zjh", description="Zha Jin Hua (炸金花) tools.")
    parser.add_argument("--version", action="version", version=f"zjh {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        subparsers.add_parser(name, help=summary)
    if not argv or argv[0] not in _COMMANDS:
        parser.parse_args(argv)  # prints the help, the version or the mistake, and exits
        parser.error("the command comes first")

    # Only the chosen command is imported, which keeps start-up short.
    name, *arguments = argv
    command = import_module(f"zjh.cli.{name}")
    # A flag that could be abbreviated today might not be once another joins it.
    parser = _Parser(f"zjh {name}", description=_COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    try:
        return int(command.run(parser.parse_intermixed_args(arguments)))
    except UsageError as error:
        parser.error(str(error))


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error)
