"""The arguments of the commands that read files of deals."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from zjh.cli.options import UsageError, add_codec, add_hex, as_usage, require_stdin
from zjh.cli.terminal import note
from zjh.logs.options import MAX_GATHERED_BYTES, Options, make_options
from zjh.saving import Source


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds `files`, and the options that `reading_options` collects."""
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="text, CSV, JSON, xlsx or Parquet, compressed or not, or a folder of parts; "
        "- or none for standard input",
    )
    group = parser.add_argument_group("reading (each is worked out from the file unless given)")
    add = group.add_argument
    add_encoding(group)
    add("--delimiter", metavar="CHAR", help="what separates cells: one character, or 'tab'")
    add("--quotes", action=argparse.BooleanOptionalAction, help='whether " marks enclose cells')
    add("--header", type=int, metavar="LINE", help="the header's line; those above are skipped")
    add("--no-header", dest="header", action="store_const", const=0, help="every row is a deal")
    add(
        "--pattern",
        metavar="REGEX",
        help="read each line by this regular expression, whose named groups are the columns",
    )
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    add(
        "--hands",
        action="append",
        metavar="COLUMNS",
        help="the hand columns by seat, as names or numbers from 1: north,south or c1+c2+c3",
    )
    add(
        "--deal-column",
        metavar="COLUMN",
        help="rows that agree here are one deal; room+game for several columns",
    )
    add(
        "--gather",
        action=argparse.BooleanOptionalAction,
        help=f"a deal's rows may lie anywhere, and up to {MAX_GATHERED_BYTES >> 30} GiB of the log "
        "is held (the default); or they are adjacent, and the log is streamed",
    )
    add(
        "--keep",
        action="append",
        metavar="COLUMNS",
        help="also carry these keys, wherever they first appear, and never take them for hands",
    )
    add(
        "--split-lists",
        nargs="?",
        const=True,
        metavar="COLUMNS",
        help="give each hand its own item of these lists (default: of those beside the hands in "
        "a list of players)",
    )
    add(
        "--no-split-lists",
        dest="split_lists",
        action="store_const",
        const=False,
        help="carry every list whole",
    )
    add_codec(group)
    add_hex(group)


def add_encoding(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--encoding", metavar="NAME", help="any that Python knows, such as shift_jis"
    )


def reading_options(args: argparse.Namespace, **more: Any) -> Options:
    """Turn the flags into the options of a log. Call it before `input_sources`."""
    if isinstance(lists := args.split_lists, str) and (lists == "-" or os.path.exists(lists)):
        args.files.insert(0, lists)  # as in `--split-lists day.jsonl`, where no list is named
        lists = True
    same = ("encoding", "delimiter", "quotes", "header", "pattern", "sheet", "deal_column")
    with as_usage():
        return make_options(
            **{name: getattr(args, name) for name in (*same, "gather", "codec", "ranking")},
            hands=args.hands and ",".join(args.hands),
            keep=args.keep and ",".join(args.keep),
            split_lists=lists,
            hexadecimal=args.hex,
            notify=note,
            **more,
        )


def input_sources(args: argparse.Namespace) -> list[Source]:
    """The files named, with standard input for `-` or for none."""
    return sources_named(args.files or ["-"])


def sources_named(names: list[str]) -> list[Source]:
    if names.count("-") > 1:
        raise UsageError("standard input (-) can be read only once")
    if "-" in names:
        require_stdin()
    stdin = getattr(sys.stdin, "buffer", sys.stdin)
    return [stdin if path == "-" else path for name in names for path in _expanded(name)]


def _expanded(name: str) -> list[str]:
    """Windows leaves *.csv for the program to expand."""
    if os.name != "nt" or os.path.exists(name):
        return [name]
    import glob

    return sorted(glob.glob(name)) or [name]
