"""`zjh solve`: the value of a two-player game, and how it opens."""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, set_cell_size

from zjh.cli.options import UsageError, add_lang
from zjh.cli.rules_option import add_rules
from zjh.cli.terminal import bar, note
from zjh.errors import RulesError
from zjh.strategy.solved import Turn, opening
from zjh.strategy.solver import solve
from zjh.table.moves import LegalAction
from zjh_fast.category import Category
from zjh_fast.hand import format_card
from zjh_fast.language import Language, phrase
from zjh_fast.solve.classes import HandClasses, classes_of

_BAR_WIDTH = 20
# Less than this is more likely what is left of the first iterations than a part of the strategy.
_LEAST_SHOWN = 0.005
_ACTIONS = {
    "look": phrase("look"),
    "call": phrase("call"),
    "raise_to": phrase("raise to"),
    "compare": phrase("compare"),
    "all_in": phrase("all in"),
    "shove": phrase("shove"),
    "fold": phrase("fold"),
}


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
    add_lang(parser)
    parser.epilog = "For example: zjh solve --rules yimu --stakes 1,2 --max-rounds 3"


def run(args: argparse.Namespace) -> int:
    given = {"stakes": args.stakes, "max_rounds": args.max_rounds}
    try:
        rules = replace(args.rules, **{k: value for k, value in given.items() if value is not None})
    except RulesError as error:
        raise UsageError(str(error)) from None
    strategy = solve(rules, [args.chips] * 2, tolerance=args.tolerance)
    if strategy.exploitability > args.tolerance:
        note(
            f"the tolerance was not reached in {strategy.iterations:,} iterations", args.notes_lang
        )
    say = Language(args.lang)
    print(say("Value to the first actor: {:+.4f} antes a game", strategy.value))
    figures = strategy.exploitability, strategy.nodes, strategy.iterations
    print(say("Exploitable by {:.2g} antes a game ({:,} nodes, {:,} iterations)", *figures))
    classes = classes_of(rules.ranking)
    first = opening(strategy)
    _print_turn(say("The first actor"), first, classes, say)
    for action, chance in first.blind.items():
        if action.kind != "look" and chance >= _LEAST_SHOWN:
            title = say("The dealer, facing a blind {}", _name(action, say))
            _print_turn(title, opening(strategy, action), classes, say)
    return 0


def _ladder(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, re.sub("[,，、]", " ", text.strip("()[]")).split()))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list such as 1,2,5") from None


def _print_turn(title: str, turn: Turn, classes: HandClasses, say: Language) -> None:
    if turn.blind:
        print(f"\n{title}")
        _print_chances(say("blind"), turn.blind, say)
    # What follows a look that is never taken is not pinned down by the equilibrium.
    if turn.blind.get(LegalAction("look"), 0) >= _LEAST_SHOWN:
        for name, held in _groups(classes, say):
            sizes = classes.sizes[held]
            chances = {a: sizes @ by_class[held] / sizes.sum() for a, by_class in turn.seen.items()}
            _print_chances(name, chances, say)


def _print_chances(holding: str, chances: dict[LegalAction, float], say: Language) -> None:
    for action, chance in chances.items():
        if chance >= _LEAST_SHOWN:
            name = _name(action, say)
            cells = set_cell_size(holding, 15), set_cell_size(name, max(14, cell_len(name)))
            print(" ", *cells, f"{chance:>6.1%}", bar(chance, _BAR_WIDTH))
            holding = ""


def _groups(classes: HandClasses, say: Language) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """The categories, best first. High cards are most of the deck, so they go by their top card."""
    top_ranks = classes.cards.max(axis=1) >> 2
    for category in map(Category, dict.fromkeys(classes.categories[::-1].tolist())):
        held = classes.categories == category
        if category != Category.HIGH_CARD:
            yield say.category(category), held
            continue
        for rank in np.unique(top_ranks[held])[::-1]:
            yield say("{} high", format_card(rank << 2)[0]), held & (top_ranks == rank)


def _name(action: LegalAction, say: Language) -> str:
    return f"{say(_ACTIONS[action.kind])} {action.min_stake or ''}".strip()
