"""Do strong hands meet too often (冤家牌)?

Each hand beside a group's strong hand is a trial, whose exact chance of being strong too comes
from the deck. A dealer can raise that rate and leave the frequency of every hand as it should be.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from zjh.fairness.checks.rates import Budget, Rates, judge_rates, ratio
from zjh.fairness.counts import Counts
from zjh.fairness.exact import STRONG
from zjh.fairness.results import Check, Rate, Scope
from zjh.fairness.significance import at_least
from zjh.fairness.tallies import Floats


def judge_meetings(scopes: Mapping[Scope, Counts], budget: Budget) -> Check[Rate] | None:
    subjects = [category.name.lower() for category in STRONG]
    rates = {scope: _rates(counts) for scope, counts in scopes.items()}
    check = judge_rates(rates, subjects, budget)
    if check and check.overall and check.overall.flagged:
        # What befalls everyone singles out nobody, so the others must now beat the log's rate.
        usual = np.maximum(ratio(rates["all"].observed, rates["all"].expected), 1)
        rates |= {scope: _rates(scopes[scope], usual) for scope in scopes if scope != "all"}
        check = judge_rates(rates, subjects, budget)
    return check


def _rates(counts: Counts, usual: Floats | float = 1) -> Rates:
    trials, met, fair = map(counts.column, ("trials", "met", "fair"))
    # Opponents who are too strong beside weak hands too are a matter for the other checks.
    beside_weak = ratio(counts.column("surplus") - (met - fair), counts.column("pairings") - trials)
    chance = usual * ratio(fair, trials) + np.maximum(beside_weak, 0)
    # Trials that succeed several at a time count as that many fewer independent ones.
    inflation = ratio(counts.column("squares"), met, otherwise=1)
    p = at_least(met / inflation, trials / inflation, chance)
    return Rates(counts.names, trials, met, fair, p)
