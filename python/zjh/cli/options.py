"""Options that several commands share."""

import argparse
import sys

from zjh.errors import RulesError
from zjh_fast.ranking import PRESETS, Ranking


class UsageError(Exception):
    """The command line itself is wrong: exit status 2."""


def require_stdin() -> None:
    if sys.stdin is None:
        raise UsageError("standard input is closed")


def add_ranking(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ranking",
        type=_preset,
        default="classic",
        metavar="NAME",
        help=f"how hands are ordered: {', '.join(PRESETS)} (default: classic)",
    )


def add_lang(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang", choices=("en", "zh"), default="en", help="English or Chinese (default: en)"
    )


def _preset(name: str) -> Ranking:
    try:
        return Ranking.preset(name)
    except RulesError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
