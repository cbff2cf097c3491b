"""Do a player's decisions follow cards that nobody has seen?

A hand that nobody has looked at or compared can't have shaped anyone's bets, so no skill can read
it. At each decision those hands are dealt again many times, which gives the fair chance that the
player was ahead. An honest player is ahead that often whatever they decide.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from zjh.fairness.checks.best_hand import Favoured
from zjh.fairness.checks.rates import Budget, Rates, judge_rates, ratio
from zjh.fairness.deals import Deals, Texts
from zjh.fairness.results import Check, Listing, Peeking, Rate, Scope
from zjh.fairness.significance import excess_at_least
from zjh.fairness.tallies import NOBODY, Floats, Groups, Tally
from zjh_fast.audit.decisions import ACTIONS, redeal
from zjh_fast.lookup import lookup_for

_SUMS = 4  # trials, times ahead, and the mean and variance of that
_DIRECT_SHARE = 0.75


class PeekingCheck:
    """Tests each decision in two ways.

    An honest player who answers the bets of a cheat follows the unseen cards too, at second hand.
    The direct test leaves that out: it keeps only the redeals in which every earlier bettor is
    ahead or behind as they really were. The other test keeps them all, and so sees later rounds.
    """

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)  # a log always gets the same report
        self._tallies: dict[tuple[Scope, bool], Tally] = defaultdict(lambda: Tally(_SUMS))

    def add(
        self, deals: Deals, decisions: NDArray[np.void], groups: Mapping[Scope, Groups]
    ) -> None:
        """`groups` has each hand's group in each scope."""
        lookup, seed = lookup_for(deals.ranking), int(self._rng.integers(2**63))
        found = redeal(decisions, deals.cards, deals.bounds, lookup, seed)
        tested = np.flatnonzero(~np.isnan(found[0]))
        ahead, overall, alike = found[:, tested]
        deal, seat, action = (decisions[name][tested] for name in ("deal", "seat", "action"))
        for scope, group_by_hand in groups.items() if len(tested) else ():
            group = group_by_hand[deals.starts[deal] + seat]
            row = group.astype(np.int64) * len(ACTIONS) + action
            # Where a group holds several hands of a game, only its first decision of a kind counts.
            first = np.unique(deal.astype(np.int64) << 32 | row + len(ACTIONS), return_index=True)[
                1
            ]
            first = first[group[first] != NOBODY]
            for direct, chance in {True: alike, False: overall}.items():
                tried = first[(chance[first] > 0) & (chance[first] < 1)]
                fair = chance[tried]
                sums = np.ones(len(tried)), ahead[tried], fair, fair * (1 - fair)
                self._tallies[scope, direct].add(row[tried], *sums)

    @property
    def has_trials(self) -> bool:
        return bool(self._tallies)

    def judge(
        self, names: Mapping[Scope, Texts], budget: Budget, favoured: Favoured
    ) -> Peeking | None:
        """The direct test, unless only the other one finds anybody.

        Whoever is dealt the best hand is ahead without peeking. They are left out, and so is every
        scope that mixes their hands with those of others.
        """
        names = {scope: names[scope] for scope in favoured or names}
        direct = self._judge(names, budget, favoured, direct=True)
        other = self._judge(names, budget, favoured, direct=False)
        if other is None:
            return None
        tests = other.tests + (direct.tests if direct else 0)
        if direct and _reach(direct) >= _reach(other):
            return Peeking(tests, direct.scopes, direct=True)
        scopes = {scope: _only_the_first(listing) for scope, listing in other.scopes.items()}
        return Peeking(tests, scopes, direct=False)

    def _judge(
        self,
        names: Mapping[Scope, Texts],
        budget: Budget,
        favoured: Favoured,
        *,
        direct: bool,
    ) -> Check[Rate] | None:
        scopes = {}
        for scope in names:
            sums: Floats = self._tallies[scope, direct].rows(len(names[scope]) * len(ACTIONS))
            trials, ahead, fair, variance = sums.T.reshape(_SUMS, -1, len(ACTIONS))
            if favoured:
                trials = trials * np.array([[name not in favoured[scope]] for name in names[scope]])
            p = excess_at_least(_suspect_excess(ahead - fair, variance), variance)
            scopes[scope] = Rates(names[scope], trials, ahead, fair, p)
        share = budget.share * (_DIRECT_SHARE if direct else 1 - _DIRECT_SHARE)
        return judge_rates(scopes, ACTIONS, budget._replace(share=share))


def _suspect_excess(excess: Floats, variance: Floats) -> Floats:
    """How much too often folds were behind, and the other decisions ahead.

    The victim of a crooked deal is behind whatever they decide, and its favourite ahead. So each
    side is let off as much as the other side leans the same way.
    """
    (folds, stays), (of_folds, of_stays) = np.hsplit(excess, [1]), np.hsplit(variance, [1])
    unlucky = np.minimum(ratio(stays.sum(axis=1), of_stays.sum(axis=1)), 0)[:, np.newaxis]
    lucky = np.maximum(ratio(folds, of_folds), 0)
    return np.hstack([unlucky * of_folds - folds, stays - lucky * of_stays])


def _reach(check: Check[Rate]) -> tuple[bool, bool]:
    """Whether a test names anybody, and whether it flags anything."""
    named = any(listing.flagged for scope, listing in check.scopes.items() if scope != "all")
    return named, check.flagged


def _only_the_first(listing: Listing[Rate]) -> Listing[Rate]:
    """One cheat would explain the figures of all who played against them."""
    return Listing(listing.count, min(listing.flagged, 1), listing.listed[:1])
