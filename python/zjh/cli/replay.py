"""`zjh replay`: a saved game, step by step."""

import argparse
import sys
from typing import BinaryIO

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
    parser.add_argument(
        "--max-size",
        type=int,
        default=saved.MAX_SIZE,
        metavar="BYTES",
        help=f"refuse a larger file (default: {saved.MAX_SIZE})",
    )
    add_lang(parser)


def run(args: argparse.Namespace) -> int:
    if args.max_size < 1:
        raise UsageError(f"--max-size {args.max_size}: allow at least 1 byte")
    try:
        game = _load(_read(args.file, args.max_size))
    except FileFormatError as error:
        name = "standard input" if args.file == "-" else args.file
        raise FileFormatError(f"{name}: {error}") from error
    if args.seat is not None and not 0 <= args.seat < len(game.stacks):
        raise UsageError(f"--seat {args.seat}: this game has seats 0 to {len(game.stacks) - 1}")

    narrator = Narrator(args.lang, "chinese" if args.lang == "zh" else "ascii", game.rules.ranking)
    lines = [narrator.stacks(game.starting_stacks)]
    if args.seat is None and not args.spectator:
        if game.players not in (None, tuple(range(len(game.stacks)))):
            lines.append(narrator.players(game.players or ()))
        lines += narrator.holdings(game.all_hands())
    for event in game.events(args.seat):
        lines += narrator.tell(event)
    print(*lines, narrator.outcome(game.view(args.seat)), sep="\n")
    return 0


def _read(path: str, max_size: int) -> bytes:
    if path == "-":
        require_stdin()
        return _read_at_most(sys.stdin.buffer, max_size)
    with open(path, "rb") as file:
        return _read_at_most(file, max_size)


def _read_at_most(file: BinaryIO, max_size: int) -> bytes:
    """By blocks: one read of `max_size` would ask for that much memory, whatever the file's."""
    text = bytearray()
    while block := file.read(2**20):
        text += block
        if len(text) > max_size:
            raise FileFormatError(
                f"the input is larger than the limit of {max_size:,} bytes; --max-size raises it"
            )
    return bytes(text)


def _load(text: bytes) -> Game:
    document = saved.decode(text, len(text))
    if not isinstance(document, dict) or document.get("format") != saved.TABLE_FORMAT:
        return Game.from_json(text, max_size=len(text))
    game = Table.from_json(text, max_size=len(text)).game
    if game is None:
        raise FileFormatError("this table has not dealt a game yet")
    return game
