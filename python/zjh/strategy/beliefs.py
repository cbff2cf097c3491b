"""What a player's actions say of their hand.

A hand is reduced to its *level*: its share of the pot against one random hand, from 0 to 1. A range
is then a distribution of levels, and every chance has a closed form. A *price* here is a payment as
a part of the pot that it joins, and a *field* is the rivals' strength, counted in random hands.

The constants here and in `bot` were fitted against simple strategies. After a change to any of
them, run benchmarks/bot_matches.py.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from zjh.table.events import Event


class _Temper(NamedTuple):
    """One kind of honest player that an opponent may be. All are equally likely."""

    width: float  # of the range that pays a price, next to the range that breaks even at it
    wariness: float  # how fast the range narrows with each further bet at a raised stake


_TEMPERS = (_Temper(1.8, 0.9), _Temper(1, 1.8), _Temper(0.55, 3.6))
_WIDTH_BY_KIND = {"call": 1.15, "compare": 1.8, "all_in": 1.8}  # until the stake is raised
_WIDTH_WHEN_RAISED = 0.78
_STEEPEST_PRICE = 0.48  # more is paid to make others fold, and not for the odds
_HIGHEST_FLOOR = 0.999
_BLUFFING = 0.2
_MORE_BLUFFING = 0.08  # few honest hands keep betting, while a reckless player always does
_STAYING_BLIND = 0.05
_BETS = ("call", "raise_to", "shove")


class Belief:
    """One seat's range, as anyone at the table may work it out."""

    def __init__(self) -> None:
        self.bluffing = _BLUFFING  # the chance that the player bets whatever they hold
        self.floors = (0.0,) * len(_TEMPERS)  # otherwise, the lowest level still played
        self.best_of = 1.0  # comparisons won make a hand as good as the best of so many
        self.has_looked = self.has_paid = False
        self.stays_blind = _STAYING_BLIND  # the chance of meeting the next bet without looking

    def below(self, level: float) -> float:
        """The chance that the hand is weaker than `level`."""
        return self._split(level, math.inf)[1]

    def response(self, level: float, price: float, field: float) -> tuple[float, float]:
        """The chances that the player folds to a price, and pays it with a hand below `level`."""
        return self._split(level, _break_even_width(price, field))

    def _split(self, level: float, width: float) -> tuple[float, float]:
        power, odds = self.best_of, (1 - self.bluffing) / len(_TEMPERS)
        weaker = level**power
        folds, pays = 0.0, self.bluffing * weaker
        for temper, floor in zip(_TEMPERS, self.floors, strict=True):
            gone, leaving = floor**power, max(floor, 1 - temper.width * width) ** power
            folds += odds * (leaving - gone) / (1 - gone)
            pays += odds * max(0, weaker - leaving) / (1 - gone)
        return folds, pays

    @property
    def worth(self) -> float:
        """The number of random hands whose best is, on average, as strong as this range."""
        gap = 1 / (self.best_of + 1)  # from the mean level up to 1
        honest_gap = sum([min(gap, (1 - floor) / 2) for floor in self.floors]) / len(_TEMPERS)
        return 1 / (self.bluffing * gap + (1 - self.bluffing) * honest_gap) - 1

    def after(self, kind: str, price: float, field: float, was_raised: bool) -> Belief:
        """The range once the player, knowing their hand, has paid for an action."""
        width = _WIDTH_WHEN_RAISED if was_raised else _WIDTH_BY_KIND.get(kind, _WIDTH_WHEN_RAISED)
        width *= _break_even_width(price, field)
        persists = was_raised and self.has_paid and kind in _BETS
        floors = []
        for temper, floor in zip(_TEMPERS, self.floors, strict=True):
            kept = (1 - floor) * ((1 - price) ** temper.wariness if persists else 1)
            floors.append(min(1 - min(kept, temper.width * width), _HIGHEST_FLOOR))
        narrowed = Belief()
        vars(narrowed).update(vars(self), floors=tuple(floors), has_paid=True)
        if persists or kind in ("raise_to", "shove"):
            narrowed.bluffing += (1 - self.bluffing) * _MORE_BLUFFING
        return narrowed


def read_beliefs(events: Iterable[Event], ante: int) -> defaultdict[int, Belief]:
    """By seat, what everyone may believe after these events of a game."""
    beliefs: defaultdict[int, Belief] = defaultdict(Belief)
    worths: dict[int, float] = {}  # of the seats that are in
    pot, was_raised = 0, False
    for event in events:
        if (seat := event.seat) is None:
            continue
        belief = beliefs[seat]
        pot += event.amount
        if event.kind == "ante":
            worths[seat] = 1
        elif event.kind == "look":
            belief.has_looked = True
        elif event.kind in ("fold", "forfeit"):
            del worths[seat]
        elif belief.has_looked and event.amount:
            field = sum(worths.values()) - worths[seat]
            beliefs[seat] = belief.after(event.kind, event.amount / pot, field, was_raised)
            worths[seat] = beliefs[seat].worth
        elif event.kind in _BETS:
            belief.stays_blind += (1 - belief.stays_blind) * (0.8 if event.stake > ante else 0.2)
        was_raised = event.stake > ante
        if event.loser is not None and event.target is not None:
            winner = seat if event.loser == event.target else event.target
            beliefs[winner].best_of += worths.pop(event.loser)
            worths[winner] = beliefs[winner].worth
    return beliefs


def _break_even_width(price: float, field: float) -> float:
    """The top share of hands that beat a field often enough to pay a price."""
    needed: float = min(price, _STEEPEST_PRICE) ** (1 / max(field, 1))
    return 1 - needed
