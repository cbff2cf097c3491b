"""Do strong hands meet too often (冤家牌)?

Each hand beside a group's strong hand is a trial, whose exact chance of being strong too comes
from the deck. A dealer can raise that rate and leave the frequency of every hand as it should be.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from zjh.fairness.checks.rates import Budget, Rates, judge_rates, ratio
from zjh.fairness.deals import Deals
from zjh.fairness.exact import correlation, strong_hands
from zjh.fairness.results import Check, Rate, Scope
from zjh.fairness.significance import at_least
from zjh.fairness.tallies import Floats, Holdings, Tally
from zjh_fast.category import Category
from zjh_fast.ranking import Ranking

# "Strong" is tried four ways: each of these, with everything better.
_WEAKEST = (Category.PAIR, Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH)
# Where the sums stand in a group's row. All but the last have a column for each of those.
_KINDS = len(_WEAKEST)
_TRIALS, _MET, _FAIR, _SQUARES, _SURPLUS, _PAIRINGS = range(0, 6 * _KINDS, _KINDS)


class MeetingsCheck:
    def __init__(self) -> None:
        self._tallies: dict[Scope, Tally] = defaultdict(lambda: Tally(_PAIRINGS + 1))

    def add(self, deals: Deals, scopes: Mapping[Scope, Holdings]) -> None:
        marks, chance, chance_beside, together = _kinds(deals.ranking)
        strong = marks.take(deals.categories)
        in_deals = np.add.reduceat(strong, deals.starts, dtype=strong.dtype)
        for scope, held in scopes.items():
            tally, seats = self._tallies[scope], deals.sizes.take(held.deal)
            in_holdings = held.sum(strong)
            own, others = _by_kind(in_holdings), _by_kind(in_deals.take(held.deal) - in_holdings)
            # Two hands of one holding are one pairing, and each has half of it.
            halves = (held.hands - 1) / 2
            beside = seats - held.hands + halves
            surplus = held.hands * (others - beside * chance[:, np.newaxis]) + own * halves
            tally.add(held.group, _SURPLUS, *surplus, held.hands * beside)

            some = np.flatnonzero(own > 0)
            kind, at = np.divmod(some, len(seats))
            mine, theirs = own.take(some).astype(np.float64), others.take(some)
            trials, among_mine = mine * beside.take(at), mine * (mine - 1) / 2
            # A hand that meets k strong hands counts k times at a stroke, and adds k² here.
            squares = mine**2 * theirs + among_mine * (2 * mine - 1) / 3
            squares *= 1 + together.take(kind) * (seats.take(at) - 2)
            sums = trials, mine * theirs + among_mine, trials * chance_beside.take(kind), squares
            tally.add_across(held.group.take(at), kind, range(_TRIALS, _SURPLUS, _KINDS), *sums)

    def judge(self, names: Mapping[Scope, Sequence[str]], budget: Budget) -> Check[Rate] | None:
        subjects = [category.name.lower() for category in _WEAKEST]
        scopes = {scope: self._rates(scope, names[scope]) for scope in names}
        check = judge_rates(scopes, subjects, budget)
        if check and check.overall and check.overall.flagged:
            # What befalls everyone singles out nobody, so the others must now beat the log's rate.
            usual = np.maximum(ratio(scopes["all"].observed, scopes["all"].expected), 1)
            scopes |= {of: self._rates(of, names[of], usual) for of in names if of != "all"}
            check = judge_rates(scopes, subjects, budget)
        return check

    def _rates(self, scope: Scope, names: Sequence[str], usual: Floats | float = 1) -> Rates:
        rows = self._tallies[scope].rows(len(names))
        trials, met, fair, squares, surplus = np.hsplit(rows[:, :_PAIRINGS], 5)
        # Opponents who are too strong beside weak hands too are a matter for the other checks.
        beside_weak = ratio(surplus - (met - fair), rows[:, [_PAIRINGS]] - trials)
        chance = usual * ratio(fair, trials) + np.maximum(beside_weak, 0)
        # Trials that succeed several at a time count as that many fewer independent ones.
        inflation = ratio(squares, met, otherwise=1)
        p = at_least(met / inflation, trials / inflation, chance)
        return Rates(names, trials, met, fair, p)


@lru_cache(maxsize=256)
def _kinds(ranking: Ranking) -> tuple[NDArray[np.uint32], Floats, Floats, Floats]:
    """By category, a byte for each kind of strong hand, so that one sum counts all the kinds.

    Then by kind: its chance, its chance beside another, and their correlation if that is positive.
    """
    kinds = [strong_hands(ranking, weakest) for weakest in _WEAKEST]
    marks = np.column_stack([kind.categories for kind in kinds]).view(np.uint32).ravel()
    chances = [(kind.chance, kind.chance_beside) for kind in kinds]
    chance, beside = np.array(chances).T
    return marks, chance, beside, np.array([max(correlation(*pair), 0.0) for pair in chances])


def _by_kind(sums: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return sums.view(np.uint8).reshape(-1, _KINDS).T.copy()
