"""The `zjh` command: picks a subcommand, runs it, and turns its errors into exit statuses."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from zjh import __version__
from zjh.cli.options import UsageError
from zjh.errors import ZjhError

# Each is a module of this package with `add_arguments(parser)` and `run(args)`.
_COMMANDS = {
    "eval": "evaluate files of hands",
    "compare": "say which hand wins, and why",
    "odds": "show a hand's chances against a table",
    "audit": "check that a log was dealt and judged fairly",
    "play": "play against bots in the terminal",
    "replay": "tell a saved game step by step",
}

_BAD_DATA = 1
# The statuses that a shell reports for a program ended by SIGINT and by SIGPIPE.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes again at exit, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (ZjhError, OSError) as error:
        print(f"zjh: {_describe(error)}", file=sys.stderr)
        return _BAD_DATA
    return status


def _run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="zjh", description="Zha Jin Hua (炸金花) tools.")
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
    parser = argparse.ArgumentParser(f"zjh {name}", description=_COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    try:
        return int(command.run(parser.parse_intermixed_args(arguments)))
    except UsageError as error:
        parser.error(str(error))


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error)
