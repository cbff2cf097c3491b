"""The tree of a two-player game, found by stepping the betting rules.

Player 0 acts first, and player 1 deals.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.errors import RulesError
from zjh.table.betting import Betting
from zjh.table.checks import listed
from zjh.table.forms import RulesForm, checked_stacks, form_for
from zjh.table.moves import CODES, LegalAction
from zjh.table.rules import Rules, checked_rules
from zjh_fast.category import Category
from zjh_fast.options import option
from zjh_fast.solve.cfr import bytes_per_action
from zjh_fast.solve.classes import classes_of

MOST_NODES = 250_000
MOST_BYTES = 2 * 2**30
MOST_DECISIONS = 200  # in one game

_WIN, _TIE, _LOSE = (0,), (0, 1), (1,)  # who has the best hand


class Public(NamedTuple):
    """What a view shows of a position. A stored pickle has a `Betting` with these fields."""

    turn: int
    stake: int
    actor: int
    paid: list[int]
    looked: list[bool]


@dataclass(frozen=True, eq=False, slots=True)
class Position:
    """A state of the betting. The nodes that reach it by different histories share it.

    A player who may look first decides between that and `None`, which is to stay blind.
    """

    betting: Public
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
        stacks = checked_stacks(rules, stacks)
        form = form_for(rules, stacks)
        explorer = _Explorer(form, len(self.classes))
        self.root = explorer.position(form.start(stacks, dealer=1))

        categories = self.classes.categories
        bonuses = np.array([rules.bonus.get(category, 0) for category in Category], object)
        self.tiers = [0, *map(int, np.flatnonzero(np.diff(bonuses[categories])) + 1)]
        self.nodes, endings = _flattened(self.root)
        paid_as = [Category(categories[first]) for first in self.tiers]
        payoffs = [_payoffs(form, explorer.endings[ending], paid_as) for ending in endings]
        self.payoffs = np.array(payoffs).reshape(len(endings), len(paid_as), len(paid_as), 3)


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

    def __init__(self, form: RulesForm, classes: int) -> None:
        self.endings: dict[Position, Betting] = {}
        self._form = form
        self._action_bytes = bytes_per_action(1), bytes_per_action(classes)
        self._known: dict[tuple[object, ...], Position] = {}
        self._nodes = self._memory = 0

    def position(self, betting: Betting, depth: int = 0) -> Position:
        numbers = betting.turn, betting.round, betting.actor, betting.stake, betting.shove_price
        ending = betting.target, betting.is_all_in, betting.reason, *betting.is_in[:2]
        state = *numbers, *ending, *betting.paid[:2], *betting.bets[:2], *betting.looked[:2]
        state = *state, *betting.shoved[:2]
        if known := self._known.get(state):
            self._count(known.nodes, known.memory, depth)
            return known
        playing = betting.actor >= 0 and betting.target < 0
        listing = self._form.betting.legal_actions
        actions = listing(betting, betting.actor, LegalAction) if playing else ()
        known = self._known[state] = self._decision(betting, actions, depth)
        if not playing:
            self.endings[known] = betting
        return known

    def _decision(self, betting: Betting, legal: tuple[LegalAction, ...], depth: int) -> Position:
        nodes_before, memory_before = self._nodes, self._memory
        others = tuple(action for action in legal if action.kind != "look")
        looks = [action for action in legal if action.kind == "look"]
        actions = (*looks, None) if looks else others
        actor, looked = betting.actor, betting.looked[:2]
        self._count(1, len(actions) * self._action_bytes[looked[actor]], depth)
        children = []
        for action in actions:
            if action is None:
                children.append(self._decision(betting, others, depth + 1))
            else:
                after = self._form.copy(betting)
                number = action.min_stake or action.target or 0
                self._form.betting.play(after, actor, CODES[action.kind], number, action.cost)
                children.append(self.position(after, depth + 1))
        nodes, memory = self._nodes - nodes_before, self._memory - memory_before
        public = Public(betting.turn, betting.stake, actor, betting.paid[:2], looked)
        return Position(public, actions, tuple(children), nodes, memory)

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


def _flattened(root: Position) -> tuple[NDArray[np.int32], list[Position]]:
    """The rows of the nodes, and the endings that they name."""
    endings: list[Position] = []

    @cache
    def rows(position: Position) -> NDArray[np.int32]:
        betting = position.betting
        looked = betting.looked[0] | betting.looked[1] << 1
        if not position.actions:
            endings.append(position)
            return np.array([[-1, 1, looked, len(endings) - 1]], np.int32)
        own = np.array([[betting.actor, position.nodes, looked, -1]], np.int32)
        return np.concatenate([own, *map(rows, position.children)])

    return rows(root), endings


def _payoffs(form: RulesForm, ending: Betting, categories: list[Category]) -> list[float]:
    """What player 0 gets for each pair of categories, with a better, equal or worse hand."""
    payoffs = []
    for held, best in product(product(categories, repeat=2), (_WIN, _TIE, _LOSE)):
        betting = form.copy(ending)
        if betting.target >= 0:
            form.betting.decide(betting, betting.target not in best)
        winners = best if betting.players_in == 2 else [betting.is_in.index(True)]
        form.settlement.pay_pot(betting, sum(1 << seat for seat in winners))
        for seat, category in enumerate(held):
            form.settlement.collect_bonus(betting, seat, category)
        payoffs.append((betting.stacks[0] - betting.starting_stacks[0]) / betting.ante)
    return payoffs
