"""`--rules`: a preset's name, or a room's file."""

import argparse

from zjh.cli.options import preset_or_file
from zjh.table.rules import PRESET_NAMES, Rules


def add_rules(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--rules",
        type=preset_or_file(parser, Rules.preset, Rules.from_dict),
        default="classic",
        metavar="NAME|FILE",
        help=f"{', '.join(PRESET_NAMES)}, or a TOML or JSON file (default: classic)",
    )


def add_other_rules(parser: argparse.ArgumentParser, flag: str, purpose: str) -> None:
    read = preset_or_file(parser, Rules.preset, Rules.from_dict)
    parser.add_argument(flag, type=read, metavar="NAME|FILE", help=purpose)
