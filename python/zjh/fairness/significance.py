"""How unlikely counts are, if every deal came from a fair shuffle.

The functions work on many groups of hands at once, a row for each. Hands of different deals are
independent. Those of one deal are not, since they come out of one deck without replacement.

Several tests rest on Hoeffding's theorem: trials of unequal chances have thinner tails than the
binomial of the same mean. So a binomial p is never too small for a count that is 1 or more from the
mean, and a nearer count is never flagged.
"""

from __future__ import annotations

from dataclasses import dataclass
from types import ModuleType
from typing import Literal

import numpy as np

from zjh.extras import require
from zjh.fairness.counts import Counts
from zjh.fairness.exact import category_correlations
from zjh.fairness.tallies import Floats, Integers

# With less variance in a card's count, the far tail of the chi-square distribution is too thin.
_LEAST_CHI_SQUARE_VARIANCE = 50


def special_functions() -> ModuleType:
    """Import them on first use, so that `zjh.audit` and `zjh audit --help` load without SciPy."""
    return require("scipy.special", "audit")


@dataclass(frozen=True)
class Tests:
    """Two-sided tests, as arrays of one shape: a row for each group, a column for each count."""

    observed: Integers | Floats
    expected: Floats
    p: Floats  # not yet corrected for the number of tests; NaN where the test can't be run

    @property
    def sigma(self) -> Floats:
        """`p` as a signed number of standard deviations, which is honest for small counts too."""
        size = -special_functions().ndtri(np.maximum(self.p, np.finfo(np.float64).tiny) / 2)
        return np.asarray(np.sign(self.observed - self.expected) * size + 0.0)


def categories(counts: Counts) -> Tests:
    """Binomial tests of the six category counts: exact where hands are independent.

    Hands of one deal vary together a little, so they count as that many fewer independent hands.
    """
    observed, expected, hands = counts.categories, counts.fair_categories, counts.hands
    correlations = np.max([*map(category_correlations, counts.hands_under)], axis=0, initial=0)
    inflation = 1 + counts.neighbours / hands * correlations
    p = _two_sided(observed / inflation, hands / inflation, expected / hands)
    return Tests(observed, expected, p)


def card_sets(observed: Integers, expected: Floats, counts: Counts, size: Literal[1, 4]) -> Tests:
    """Binomial tests of how often sets of cards were dealt: one card, or the four of a rank.

    The number of a set's cards in a deal is hypergeometric: a sum of independent trials, as many
    as the set or the deal has cards. For one card, in deals of one size, the test is exact.
    """
    trials = counts.deals if size == 1 else 3 * counts.deals + counts.shared_deals
    p = _two_sided(observed, trials, expected / trials)
    return Tests(observed, np.broadcast_to(expected, p.shape), p)


def spread(counts: Counts) -> Tests:
    """A chi-square test of all the card counts together: too uneven, or too even.

    It finds a bias that is spread too thinly for any one card to show it. A card comes at most once
    in a deal, so the scale is the variance of its count and not, as in Pearson's test, the mean.
    """
    freedom, chance = len(counts.deck) - 1, 3 / len(counts.deck)
    # A deal of k hands holds a card with k times that chance; this is the sum of its variances.
    variance = chance * counts.hands - chance**2 * (counts.hands + counts.neighbours)
    usable = (variance >= _LEAST_CHI_SQUARE_VARIANCE) & counts.has_one_deck
    statistic = (
        counts.cards.var(axis=1, keepdims=True) * freedom / np.where(usable, variance, np.nan)
    )
    special = special_functions()
    tail = np.minimum(special.chdtr(freedom, statistic), special.chdtrc(freedom, statistic))
    return Tests(statistic, np.full(tail.shape, float(freedom)), 2 * tail)


def at_least(successes: Integers | Floats, trials: Integers | Floats, chance: Floats) -> Floats:
    """A binomial's upper tail. The beta function gives it for fractional counts too."""
    failures = np.maximum(trials - successes, 0)
    tail = special_functions().betainc(successes, failures + 1, np.clip(chance, 0, 1))
    return np.asarray(np.where(successes > 0, tail, 1))


def excess_at_least(excess: Floats, variance: Floats) -> Floats:
    """The chance that trials of known variance succeed so many times more than expected.

    It is the tail of the Poisson count of that variance, which is as skewed as such a sum can be.
    """
    return np.asarray(
        np.where(excess > 0, special_functions().gammainc(variance + excess, variance), 1)
    )


def poisson_at_least(observed: Integers, expected: Floats) -> Floats:
    return np.asarray(np.where(observed > 0, special_functions().gammainc(observed, expected), 1))


def _two_sided(successes: Integers | Floats, trials: Integers | Floats, chance: Floats) -> Floats:
    """Twice the smaller tail; NaN for what the deck can't give."""
    tails = at_least(successes, trials, chance), at_least(trials - successes, trials, 1 - chance)
    return np.asarray(np.where(chance > 0, np.minimum(2 * np.minimum(*tails), 1), np.nan))
