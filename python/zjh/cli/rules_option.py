"""`--rules`, which is a preset's name or a room's file, and the table to play those rules at."""

import argparse

from zjh.cli.options import UsageError, preset_or_file
from zjh.errors import whole_number
from zjh.table.rules import PRESET_NAMES, Rules

_MOST_CHIPS = 10**15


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


def add_table(parser: argparse.ArgumentParser, players: str) -> None:
    add = parser.add_argument
    add("--players", type=int, metavar="N", help=players)
    add("--chips", type=int, metavar="N", help="everyone's stack (default: 1000, or 0 on credit)")


def table_of(args: argparse.Namespace) -> list[int]:
    """Return the stacks that `--players` and `--chips` ask for."""
    rules: Rules = args.rules
    players = min(4, rules.max_players) if args.players is None else args.players
    usual = 0 if rules.credit else min(1000, rules.max_buy_in or 1000)
    chips = usual if args.chips is None else args.chips
    least = -_MOST_CHIPS if rules.credit else rules._least_stack
    most = min(_MOST_CHIPS, rules.max_buy_in or _MOST_CHIPS)
    whole_number("--players", players, 2, rules.max_players, UsageError)
    return [whole_number("--chips", chips, least, most, UsageError)] * players
