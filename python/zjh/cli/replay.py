"""`zjh replay`: a saved game, step by step."""

import argparse
import sys

from zjh.cli.narration import Narrator
from zjh.cli.options import UsageError, add_lang, require_stdin
from zjh.errors import FileFormatError
from zjh.table import saved
from zjh.table.game import Game
from zjh.table.table import Table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a saved game, or a saved table for its latest; - for stdin"
    )
    viewer = parser.add_mutually_exclusive_group()
    viewer.add_argument("--seat", type=int, metavar="N", help="only what this seat saw (from 0)")
    viewer.add_argument("--spectator", action="store_true", help="only what a spectator saw")
    add_lang(parser)


def run(args: argparse.Namespace) -> int:
    try:
        game = _load(_read(args.file))
    except FileFormatError as error:
        name = "standard input" if args.file == "-" else args.file
        raise FileFormatError(f"{name}: {error}") from error
    if args.seat is not None and not 0 <= args.seat < len(game.stacks):
        raise UsageError(f"--seat {args.seat}: this game has seats 0 to {len(game.stacks) - 1}")

    narrator = Narrator(args.lang, "chinese" if args.lang == "zh" else "ascii")
    lines = [narrator.stacks(game.starting_stacks)]
    if args.seat is None and not args.spectator:
        lines += narrator.holdings(game.all_hands())
    for event in game.events(args.seat):
        lines += narrator.tell(event)
    print(*lines, narrator.outcome(game.view(args.seat)), sep="\n")
    return 0


def _read(path: str) -> bytes:
    """One byte more than is allowed is enough to refuse a file of any size."""
    if path == "-":
        require_stdin()
        return sys.stdin.buffer.read(saved.MAX_SIZE + 1)
    with open(path, "rb") as file:
        return file.read(saved.MAX_SIZE + 1)


def _load(text: bytes) -> Game:
    document = saved.decode(text)
    if not isinstance(document, dict) or document.get("format") != saved.TABLE_FORMAT:
        return Game.from_json(text)
    game = Table.from_json(text).game
    if game is None:
        raise FileFormatError("this table has not dealt a game yet")
    return game
