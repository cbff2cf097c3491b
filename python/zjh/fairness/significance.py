"""How unlikely counts of categories and cards are, if every deal came from a fair shuffle.

The functions work on many groups of hands at once, a row for each. Hands of different deals are
independent. Those of one deal are not, since they come out of one deck without replacement.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

from zjh.fairness.counts import Counts
from zjh.fairness.exact import category_chances, category_correlations

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

# With less variance in a card's count, the far tail of the chi-square distribution is too thin.
_LEAST_CHI_SQUARE_VARIANCE = 50
_DEGREES_OF_FREEDOM = 51


@dataclass(frozen=True)
class Tests:
    """Two-sided tests, as arrays of one shape: a row for each group, a column for each count."""

    observed: Integers | Floats
    expected: Floats
    p: Floats  # not yet corrected for the number of tests; NaN where the test can't be run

    @property
    def sigma(self) -> Floats:
        """`p` as a signed number of standard deviations, which is honest for small counts too."""
        size = -special.ndtri(np.maximum(self.p, np.finfo(np.float64).tiny) / 2)
        return np.asarray(np.sign(self.observed - self.expected) * size + 0.0)


def categories(counts: Counts) -> Tests:
    """Binomial tests of the six category counts: exact where hands are independent.

    Hands of one deal vary together a little, so they count as that many fewer independent hands.
    """
    observed, hands = counts.categories, counts.hands
    inflation = 1 + counts.neighbours / hands * np.maximum(category_correlations(), 0)
    chances = category_chances()
    p = _binomial_p(observed / inflation, hands / inflation, chances)
    return Tests(observed, hands * chances, p)


def card_sets(observed: Integers, counts: Counts, cards_in_set: Literal[1, 4]) -> Tests:
    """Binomial tests of how often sets of cards were dealt: one card, or the four of a rank.

    The number of a set's cards in a deal is hypergeometric: a sum of independent trials, as many
    as the set or the deal has cards. Trials of unequal chances have thinner tails than the binomial
    of the same mean (Hoeffding's theorem), so p is never too small for a count that is 1 or more
    from the mean; a nearer count is never flagged. For one card, in deals of one size, it is exact.
    """
    expected = 3 * counts.hands * cards_in_set / 52
    trials = counts.deals if cards_in_set == 1 else 3 * counts.deals + counts.shared_deals
    p = _binomial_p(observed, trials, expected / trials)
    return Tests(observed, np.broadcast_to(expected, p.shape), p)


def spread(counts: Counts) -> Tests:
    """A chi-square test of the 52 card counts together: too uneven, or too even.

    It finds a bias that is spread too thinly for any one card to show it. A card comes at most once
    in a deal, so the scale is the variance of its count and not, as in Pearson's test, the mean.
    """
    # A deal of k hands holds a card with chance 3k/52; this is the sum of its variances.
    variance = 3 / 52 * counts.hands - (3 / 52) ** 2 * (counts.hands + counts.neighbours)
    statistic = counts.cards.var(axis=1, keepdims=True) * _DEGREES_OF_FREEDOM / variance
    tail = np.minimum(
        special.chdtr(_DEGREES_OF_FREEDOM, statistic),
        special.chdtrc(_DEGREES_OF_FREEDOM, statistic),
    )
    p = np.where(variance >= _LEAST_CHI_SQUARE_VARIANCE, 2 * tail, np.nan)
    return Tests(statistic, np.full(p.shape, float(_DEGREES_OF_FREEDOM)), p)


def _binomial_p(successes: Integers | Floats, trials: Integers | Floats, chance: Floats) -> Floats:
    """Twice the smaller tail. The beta function gives it for fractional counts too."""
    failures = trials - successes
    at_least = np.where(successes > 0, special.betainc(successes, failures + 1, chance), 1)
    at_most = np.where(failures > 0, special.betainc(failures, successes + 1, 1 - chance), 1)
    return np.asarray(np.minimum(2 * np.minimum(at_least, at_most), 1))
