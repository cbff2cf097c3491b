"""Is someone dealt the best hand of the deal too often?

Whatever hands a deal holds, a fair dealer gives each of them to each seat with the same chance.
So the test needs no odds, and it sees hands that were swapped after a fair shuffle.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import comb

import numpy as np

from zjh.fairness.checks.rates import Budget, Rates, judge_rates, ratio
from zjh.fairness.deals import Deals
from zjh.fairness.results import Check, Rate, Scope
from zjh.fairness.significance import at_least
from zjh.fairness.tallies import Floats, Holdings, Tally

# The names flagged, in each scope that has any.
Favoured = Mapping[Scope, set[str]]


class BestHandCheck:
    def __init__(self) -> None:
        self._tallies: dict[Scope, Tally] = defaultdict(lambda: Tally(3))
        self.has_trials = False

    def add(self, deals: Deals, scopes: Mapping[Scope, Holdings]) -> None:
        chances = _chances(int(deals.sizes.max()))
        rows = np.ravel_multi_index((deals.sizes, deals.count(deals.best), 0), chances.shape)
        for scope, held in scopes.items():
            chance = chances.take(rows.take(held.deal) + held.hands)
            tried = chance < 1
            if tried.any():
                self.has_trials = True
                had_best = tried & held.sum(deals.best)
                self._tallies[scope].add(held.group, 0, tried, had_best, tried * chance)

    def judge(self, names: Mapping[Scope, Sequence[str]], budget: Budget) -> Check[Rate] | None:
        scopes = {}
        for scope in names:
            trials, observed, expected = np.hsplit(self._tallies[scope].rows(len(names[scope])), 3)
            p = at_least(observed, trials, ratio(expected, trials))
            scopes[scope] = Rates(names[scope], trials, observed, expected, p)
        return judge_rates(scopes, ["best_hand"], budget)


def favoured_in(check: Check[Rate] | None) -> Favoured:
    listings = check.scopes.items() if check else ()
    return {
        scope: {rate.name for rate in listing.listed if rate.flagged}
        for scope, listing in listings
        if listing.flagged
    }


@cache
def _chances(most_seats: int) -> Floats:
    """By seats, hands that tie for the best, and hands held: the chance of holding a best one."""
    chances = np.ones((most_seats + 1,) * 3)
    for seats, ties, held in np.ndindex(chances.shape):
        if ties + held <= seats:
            chances[seats, ties, held] -= comb(seats - ties, held) / comb(seats, held)
    return chances
