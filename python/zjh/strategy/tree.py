"""The tree of a two-player game, found by stepping the betting rules.

Player 0 acts first, and player 1 deals.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from zjh.errors import RulesError
from zjh.table.betting import Betting
from zjh.table.checks import listed
from zjh.table.legality import legal_actions
from zjh.table.moves import LegalAction
from zjh.table.rules import Rules, checked_rules
from zjh.table.settlement import settle
from zjh_fast.category import Category
from zjh_fast.options import option
from zjh_fast.solve.cfr import bytes_per_action
from zjh_fast.solve.classes import classes_of

MOST_NODES = 250_000
MOST_BYTES = 2 * 2**30
MOST_DECISIONS = 200  # in one game

_WIN, _TIE, _LOSE = (0,), (0, 1), (1,)  # who has the best hand


@dataclass(frozen=True, eq=False, slots=True)
class Position:
    """A state of the betting. The nodes that reach it by different histories share it.

    A player who may look first decides between that and `None`, which is to stay blind.
    """

    betting: Betting
    actions: tuple[LegalAction | None, ...]
    children: tuple[Position, ...]
    nodes: int  # from here on, as is `memory`
    memory: int

    def branches(self, node: int) -> Iterator[tuple[LegalAction | None, int, Position]]:
        """Each action, with the node and position that it leads to. Nodes count in preorder."""
        node += 1
        for action, child in zip(self.actions, self.children, strict=True):
            yield action, node, child
            node += child.nodes


class Tree:
    """A game in the form that the core's `Solver` takes. Payoffs are in antes."""

    def __init__(self, rules: Rules, stacks: Iterable[int]) -> None:
        stacks = listed("stacks", stacks)
        if len(stacks) != 2:
            raise RulesError(f"the solver is for two players, so give 2 stacks, not {len(stacks)}")
        if changes := list(_needed_changes(checked_rules(rules))):
            raise RulesError(f"these rules can't be solved: {'; '.join(changes)}")
        self.classes = classes_of(rules.ranking)
        self.root = _Explorer(len(self.classes)).position(Betting(rules, stacks, dealer=1))

        categories = self.classes.categories
        bonuses = np.array([rules.bonus.get(category, 0) for category in Category], object)
        self.tiers = [0, *map(int, np.flatnonzero(np.diff(bonuses[categories])) + 1)]
        self.nodes, endings = _flattened(self.root)
        paid_as = [Category(categories[first]) for first in self.tiers]
        self.payoffs = np.array([_payoffs(ending, paid_as) for ending in endings]).reshape(
            len(endings), len(paid_as), len(paid_as), 3
        )


def _needed_changes(rules: Rules) -> Iterator[str]:
    if rules.stakes is None:
        yield f"set stakes to a ladder, such as {option('stakes', (1, 2))}"
    if rules.max_rounds is None and rules.max_bets is None and rules.cap is None:
        yield f"set max_rounds, such as {option('max_rounds', 4)}, so that the rounds end"
    if rules.rake_percent:
        yield "set rake_percent to 0, so that one player wins what the other loses"
    if rules.look_out_of_turn:
        yield "turn look_out_of_turn off, so that the players act in a fixed order"


class _Explorer:
    """Finds every position, and gives up as soon as the tree is sure to be too large."""

    def __init__(self, classes: int) -> None:
        self._action_bytes = bytes_per_action(1), bytes_per_action(classes)
        self._known: dict[tuple[object, ...], Position] = {}
        self._nodes = self._memory = 0

    def position(self, betting: Betting, depth: int = 0) -> Position:
        state = tuple(
            [
                tuple(v) if type(v) is list else v
                for v in vars(betting).values()
                if v is not betting.rules
            ]
        )
        if known := self._known.get(state):
            self._count(known.nodes, known.memory, depth)
            return known
        playing = betting.actor is not None and not betting.duel
        actions = legal_actions(betting, betting.actor or 0) if playing else ()
        known = self._known[state] = self._decision(betting, actions, depth)
        return known

    def _decision(self, betting: Betting, legal: tuple[LegalAction, ...], depth: int) -> Position:
        nodes_before, memory_before = self._nodes, self._memory
        others = tuple(action for action in legal if action.kind != "look")
        looks = [action for action in legal if action.kind == "look"]
        actions = (*looks, None) if looks else others
        self._count(1, len(actions) * self._action_bytes[betting.looked[betting.actor or 0]], depth)
        children = []
        for action in actions:
            if action is None:
                children.append(self._decision(betting, others, depth + 1))
            else:
                after = betting.copy()
                after.take(action)
                children.append(self.position(after, depth + 1))
        nodes, memory = self._nodes - nodes_before, self._memory - memory_before
        return Position(betting, actions, tuple(children), nodes, memory)

    def _count(self, nodes: int, memory: int, depth: int) -> None:
        self._nodes += nodes
        self._memory += memory
        if self._nodes > MOST_NODES or self._memory > MOST_BYTES or depth > MOST_DECISIONS:
            raise RulesError(
                f"this game is past the solver's limits of {MOST_NODES:,} nodes, "
                f"{MOST_BYTES >> 30} GiB and {MOST_DECISIONS} decisions in a row: "
                "lower max_rounds, or give stakes fewer rungs"
                + ", or set the ranking's suit_order to None"
                * (self._action_bytes[1] > 2**15)
            )


def _flattened(root: Position) -> tuple[NDArray[np.int32], list[Betting]]:
    """The rows of the nodes, and the endings that they name."""
    endings: list[Betting] = []

    @cache
    def rows(position: Position) -> NDArray[np.int32]:
        betting = position.betting
        looked = betting.looked[0] | betting.looked[1] << 1
        if not position.actions:
            endings.append(betting)
            return np.array([[-1, 1, looked, len(endings) - 1]], np.int32)
        own = np.array([[betting.actor, position.nodes, looked, -1]], np.int32)
        return np.concatenate([own, *map(rows, position.children)])

    return rows(root), endings


def _payoffs(ending: Betting, categories: list[Category]) -> list[float]:
    """What player 0 gets for each pair of categories, with a better, equal or worse hand."""
    payoffs = []
    for held, best in product(product(categories, repeat=2), (_WIN, _TIE, _LOSE)):
        betting = ending
        if betting.duel:
            challenger, target = betting.duel
            betting = betting.copy()
            betting.decide(challenger if target in best else target)
        winners = betting.seats_in if len(betting.seats_in) == 1 else best
        payoffs.append(settle(betting, winners, held).payoffs[0] / betting.ante)
    return payoffs
