"""The arguments of the commands that read files of deals."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from zjh.cli.options import UsageError, require_stdin
from zjh.cli.terminal import note
from zjh.errors import FileFormatError, ZjhError
from zjh.files.options import MAX_GATHERED_BYTES, make_options
from zjh.files.streams import Source

__all__ = ["add_input_arguments", "input_sources", "note", "reading_options"]


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds `files`, and the options that `reading_options` collects."""
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="text, CSV, JSON, xlsx or Parquet, compressed or not, or a folder of Parquet parts; "
        "- or none for standard input",
    )
    group = parser.add_argument_group("reading (each is worked out from the file unless given)")
    add = group.add_argument
    add("--encoding", metavar="NAME", help="needed unless it is UTF-8, UTF-16 or GB18030/GBK")
    add("--delimiter", metavar="CHAR", help="what separates cells: one character, or 'tab'")
    add("--quotes", action=argparse.BooleanOptionalAction, help='whether " marks enclose cells')
    add("--header", type=int, metavar="LINE", help="the header's line; those above are skipped")
    add("--no-header", dest="header", action="store_const", const=0, help="every row is a deal")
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
        help="consecutive rows that agree here are one deal; room+game for several columns",
    )
    add(
        "--gather",
        action="store_true",
        help="a deal's rows need not be consecutive; holds the whole log, in at most "
        f"{MAX_GATHERED_BYTES >> 30} GiB",
    )
    add(
        "--codec",
        metavar="NAME",
        help="cards are a server's numbers: id, wanghu, hex14, hundreds, phevaluator, or a "
        "JSON file that maps all 52",
    )
    add("--hex", action="store_true", help="those numbers are hexadecimal, even without 0x")


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `read_deals`, checked."""
    options = {
        "encoding": args.encoding,
        "delimiter": args.delimiter,
        "quotes": args.quotes,
        "header": args.header,
        "sheet": args.sheet,
        "hands": ",".join(args.hands) if args.hands else None,
        "deal_column": args.deal_column,
        "gather": args.gather,
        "codec": args.codec,
        "hexadecimal": args.hex,
        "notify": note,
    }
    if args.gather and args.deal_column is None:
        raise UsageError("--gather needs --deal-column, to tell which rows are one deal")
    try:
        if args.codec is not None:
            from zjh.codecs import load_codec

            options["codec"] = load_codec(args.codec)
        make_options(**options)
    except FileFormatError:
        raise
    except ZjhError as error:
        raise UsageError(str(error)) from None
    return options


def input_sources(args: argparse.Namespace) -> list[Source]:
    """The files named, with standard input for `-` or for none."""
    names: list[str] = args.files or ["-"]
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
