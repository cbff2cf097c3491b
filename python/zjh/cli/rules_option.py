"""`--rules`: a preset's name, or a room's file."""

import argparse

from zjh.cli.options import names_a_file, noting_files, read_config
from zjh.errors import RulesError
from zjh.table.rules import PRESET_NAMES, Rules


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        type=noting_files(parser, _rules),
        default="classic",
        metavar="NAME|FILE",
        help=f"{', '.join(PRESET_NAMES)}, or a TOML or JSON file (default: classic)",
    )


def add_other_rules(parser: argparse.ArgumentParser, flag: str, purpose: str) -> None:
    parser.add_argument(flag, type=noting_files(parser, _rules), metavar="NAME|FILE", help=purpose)


def _rules(text: str) -> Rules:
    try:
        return _rules_in(text) if names_a_file(text) else Rules.preset(text)
    except RulesError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _rules_in(path: str) -> Rules:
    config = read_config(path)
    try:
        return Rules.from_dict(config)
    except (RulesError, TypeError) as error:
        raise RulesError(f"{path}: {error}") from None
