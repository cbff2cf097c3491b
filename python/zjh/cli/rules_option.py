"""`--rules`: a preset's name, or a room's file."""

import argparse
from pathlib import Path

from zjh.cli.options import read_config
from zjh.errors import ZjhError, quote
from zjh.table.rules import PRESET_NAMES, Rules


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        type=_rules,
        default="classic",
        metavar="NAME|FILE",
        help=f"{', '.join(PRESET_NAMES)}, or a TOML or JSON file (default: classic)",
    )


def _rules(source: str) -> Rules:
    if source in PRESET_NAMES:
        return Rules.preset(source)
    if not Path(source).exists():
        raise argparse.ArgumentTypeError(
            f"{quote(source)} is neither a preset ({', '.join(PRESET_NAMES)}) nor a file"
        )
    try:
        return Rules.from_dict(read_config(source))
    except (ZjhError, TypeError, OSError) as error:
        raise argparse.ArgumentTypeError(f"{source}: {error}") from None
