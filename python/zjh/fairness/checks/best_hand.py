"""Is someone dealt the best hand of the deal too often?

Whatever hands a deal holds, a fair dealer gives each of them to each seat with the same chance.
So the test needs no odds, and it sees hands that were swapped after a fair shuffle.
"""

from __future__ import annotations

from collections.abc import Mapping

from zjh.fairness.checks.rates import Budget, Rates, judge_rates, ratio
from zjh.fairness.counts import Counts
from zjh.fairness.results import Check, Rate, Scope
from zjh.fairness.significance import at_least

# The names flagged, in each scope that has any.
Favoured = Mapping[Scope, set[str]]


def judge_best_hand(scopes: Mapping[Scope, Counts], budget: Budget) -> Check[Rate] | None:
    rates = {}
    for scope, counts in scopes.items():
        trials, observed, expected = map(counts.column, ("best_trials", "best", "best_fair"))
        p = at_least(observed, trials, ratio(expected, trials))
        rates[scope] = Rates(counts.names, trials, observed, expected, p)
    return judge_rates(rates, ["best_hand"], budget)


def favoured_in(check: Check[Rate] | None) -> Favoured:
    listings = check.scopes.items() if check else ()
    return {
        scope: {rate.name for rate in listing.listed if rate.flagged}
        for scope, listing in listings
        if listing.flagged
    }
