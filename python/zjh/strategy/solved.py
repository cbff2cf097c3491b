"""A solved game, as a policy."""

from __future__ import annotations

import copy
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.errors import ZjhError
from zjh.strategy.tree import Position, Tree
from zjh.table.events import Event
from zjh.table.moves import LegalAction
from zjh.table.shuffle import randomness
from zjh.table.views import View
from zjh_fast.solve.cfr import Solver

_Place = tuple[int, Position]  # a node, and its position


class Strategy:
    """What `solve` found. It plays either seat.

    Attributes:
        value: What the first actor wins against it, in antes a game.
        exploitability: The mean of what the two best responses to it gain, in antes a game.
        iterations: How many it took.
        nodes: The size of the tree, with its endings, and with staying blind as a decision.
        memory: The bytes that the regrets and the strategy took while solving.
    """

    def __init__(
        self, tree: Tree, solver: Solver, exploitability: float, rng: random.Random | None
    ) -> None:
        self.value = solver.value()
        self.exploitability = exploitability
        self.iterations = solver.iterations
        self.nodes, self.memory = tree.root.nodes, tree.root.memory
        self._tree = tree
        self._weights = solver.averages()
        self._rng = rng

    def __repr__(self) -> str:
        return f"<Strategy worth {self.value:+.4f} antes, exploitable by {self.exploitability:.2g}>"

    def __call__(self, view: View, events: Iterable[Event] | None = None) -> LegalAction:
        """One of the viewer's legal actions, drawn by `probabilities`."""
        chances = self.probabilities(view, events)
        return randomness(self._rng).choices(list(chances), list(chances.values()))[0]

    def seeded(self, seed: int) -> Strategy:
        """The same strategy, with a generator of its own."""
        twin = copy.copy(self)
        twin._rng = randomness(seed)
        return twin

    def probabilities(
        self, view: View, events: Iterable[Event] | None = None
    ) -> dict[LegalAction, float]:
        """The chance of each legal action of the viewer, whose turn it must be.

        `events` are needed only where more than one history leads to the view.
        """
        if view.viewer is None or view.viewer != view.actor:
            raise ZjhError("a strategy needs the view of the player whose turn it is")
        root = 0, self._tree.root
        reached = _leading_to(view, *root) if events is None else _following(events, *root)
        places = [place for place in reached if _is_shown(place[1], view)]
        if not places:
            raise ZjhError(
                "this game is not the one that was solved: the rules, the stacks or the events "
                "lead to other actions or prices"
            )
        if len(places) > 1:
            raise ZjhError(f"{len(places)} histories lead to this view, so pass its events too")
        column = 0
        if (hand := view.hands[view.viewer]) is not None:
            if not set(hand.cards) <= set(self._tree.classes.deck):
                raise ZjhError(f"{hand} is no hand of the deck that was solved")
            column = self._tree.classes.index([hand.cards])[0]
        chances = self._chances(*places[0], column).values()
        return dict(zip(view.legal_actions, map(float, chances), strict=True))

    def _chances(
        self, node: int, position: Position, columns: int | slice
    ) -> dict[LegalAction, NDArray[np.float64]]:
        """The chance of each legal action at a node, for one class of hand or a slice of them."""
        weights = self._weights[node][:, columns].astype(np.float64)
        weights += weights.sum(axis=0) == 0  # a hand that never comes here plays evenly
        chances = {}
        for chance, (action, child_node, child) in zip(
            weights / weights.sum(axis=0), position.branches(node), strict=True
        ):
            if action is None:
                blind = self._chances(child_node, child, columns)
                chances.update({action: chance * then for action, then in blind.items()})
            else:
                chances[action] = chance
        return chances


class Turn(NamedTuple):
    """A player's first turn: the chance of each action, blind and by class of hand after a look."""

    blind: dict[LegalAction, float]
    seen: dict[LegalAction, NDArray[np.float64]]


def opening(strategy: Strategy, after: LegalAction | None = None) -> Turn:
    """The first actor's first turn, or the dealer's after that blind action."""
    place = 0, strategy._tree.root
    if after is not None:
        place = dict(_moves(*place))[after]
    if not place[1].actions:
        return Turn({}, {})
    blind = {action: float(chance) for action, chance in strategy._chances(*place, 0).items()}
    look = dict(_moves(*place)).get(LegalAction("look"))
    return Turn(blind, strategy._chances(*look, slice(None)) if look else {})


def _moves(node: int, position: Position) -> Iterator[tuple[LegalAction, _Place]]:
    """The legal actions at a node, and where they lead. Staying blind is none of them."""
    for action, child_node, child in position.branches(node):
        if action is None:
            yield from _moves(child_node, child)
        else:
            yield action, (child_node, child)


def _following(events: Iterable[Event], node: int, position: Position) -> Iterator[_Place]:
    """Where the events lead, unless they leave the tree."""
    for event in events:
        if event.kind not in ("deal", "ante"):
            for action, place in _moves(node, position):
                if action.kind == event.kind and action.min_stake in (None, event.stake):
                    node, position = place
                    break
            else:
                return
    yield node, position


def _leading_to(view: View, node: int, position: Position) -> Iterator[_Place]:
    """The nodes at which no more has happened than the view shows."""
    betting = position.betting
    if betting.turn <= view.turn and betting.stake <= view.stake and sum(betting.paid) <= view.pot:
        yield node, position
        for _, place in _moves(node, position):
            yield from _leading_to(view, *place)


def _is_shown(position: Position, view: View) -> bool:
    betting = position.betting
    seats = view.seats if view.dealer == 1 else view.seats[::-1]
    return (
        (betting.turn, betting.stake) == (view.turn, view.stake)
        and [seat.paid for seat in seats] == betting.paid
        and [seat.looked for seat in seats] == betting.looked
        and [_terms(action) for action, _ in _moves(0, position)]
        == [*map(_terms, view.legal_actions)]
    )


def _terms(action: LegalAction) -> tuple[object, ...]:
    """All but the target, whose number depends on who deals."""
    return action.kind, action.cost, action.min_stake, action.max_stake
