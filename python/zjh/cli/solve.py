"""`zjh solve`: the value of a two-player game, and how it opens."""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from zjh.cli.options import UsageError
from zjh.cli.rules_option import add_rules
from zjh.cli.terminal import note
from zjh.errors import RulesError
from zjh.strategy.solved import Turn, opening
from zjh.strategy.solver import solve
from zjh.table.moves import LegalAction
from zjh_fast.category import Category
from zjh_fast.hand import format_card
from zjh_fast.solve.classes import HandClasses, classes_of

_BAR_WIDTH = 20
# Less than this is more likely what is left of the first iterations than a part of the strategy.
_LEAST_SHOWN = 0.005


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add = parser.add_argument
    add("--stakes", type=_ladder, metavar="1,2,...", help="the ladder of stakes, in antes")
    add("--max-rounds", type=int, metavar="N", help="force a showdown after so many rounds")
    add("--chips", type=int, default=1000, metavar="N", help="each player's stack (default: 1000)")
    add(
        "--tolerance",
        type=float,
        default=1e-3,
        metavar="ANTES",
        help="stop once a best response gains no more in a game (default: 0.001)",
    )
    parser.epilog = "For example: zjh solve --rules yimu --stakes 1,2 --max-rounds 3"


def run(args: argparse.Namespace) -> int:
    given = {"stakes": args.stakes, "max_rounds": args.max_rounds}
    try:
        rules = replace(args.rules, **{k: value for k, value in given.items() if value is not None})
    except RulesError as error:
        raise UsageError(str(error)) from None
    strategy = solve(rules, [args.chips] * 2, tolerance=args.tolerance)
    if strategy.exploitability > args.tolerance:
        note(f"the tolerance was not reached in {strategy.iterations:,} iterations")
    print(f"Value to the first actor: {strategy.value:+.4f} antes a game")
    print(
        f"Exploitable by {strategy.exploitability:.2g} antes a game "
        f"({strategy.nodes:,} nodes, {strategy.iterations:,} iterations)"
    )
    classes = classes_of(rules.ranking)
    first = opening(strategy)
    _print_turn("The first actor", first, classes)
    for action, chance in first.blind.items():
        if action.kind != "look" and chance >= _LEAST_SHOWN:
            title = f"The dealer, facing a blind {_name(action)}"
            _print_turn(title, opening(strategy, action), classes)
    return 0


def _ladder(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, re.sub("[,，、]", " ", text.strip("()[]")).split()))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list such as 1,2,5") from None


def _print_turn(title: str, turn: Turn, classes: HandClasses) -> None:
    if turn.blind:
        print(f"\n{title}")
        _print_chances("blind", turn.blind)
    # What follows a look that is never taken is not pinned down by the equilibrium.
    if turn.blind.get(LegalAction("look"), 0) >= _LEAST_SHOWN:
        for name, held in _groups(classes):
            sizes = classes.sizes[held]
            chances = {a: sizes @ by_class[held] / sizes.sum() for a, by_class in turn.seen.items()}
            _print_chances(name, chances)


def _print_chances(holding: str, chances: dict[LegalAction, float]) -> None:
    for action, chance in chances.items():
        if chance >= _LEAST_SHOWN:
            bar = ("█" * round(chance * _BAR_WIDTH)).ljust(_BAR_WIDTH, "░")
            print(f"  {holding:<15} {_name(action):<14} {chance:>6.1%} {bar}")
            holding = ""


def _groups(classes: HandClasses) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """The categories, best first. High cards are most of the deck, so they go by their top card."""
    top_ranks = classes.cards.max(axis=1) >> 2
    for category in map(Category, dict.fromkeys(classes.categories[::-1].tolist())):
        held = classes.categories == category
        if category != Category.HIGH_CARD:
            yield category.name.lower().replace("_", " "), held
            continue
        for rank in np.unique(top_ranks[held])[::-1]:
            yield f"{format_card(rank << 2)[0]} high", held & (top_ranks == rank)


def _name(action: LegalAction) -> str:
    return f"{action.kind.replace('_', ' ')} {action.min_stake or ''}".strip()
