"""What a fair deal gives, counted from all 22,100 hands."""

from __future__ import annotations

from functools import cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from zjh_fast.evaluator import Evaluator

_HANDS = comb(52, 3)
_HANDS_LEFT = comb(49, 3)


@cache
def _hands_by_category() -> tuple[NDArray[np.uint8], ...]:
    # Rankings order the categories differently, but all put a hand in the same one.
    hands = np.array(list(combinations(range(52), 3)), dtype=np.uint8)
    categories = Evaluator().category_batch(hands)
    return tuple(hands[categories == category] for category in range(6))


def category_chances() -> NDArray[np.float64]:
    """The chance that a hand is in each category, by `Category` value."""
    return np.array([len(hands) / _HANDS for hands in _hands_by_category()])


@cache
def category_correlations() -> tuple[float, ...]:
    """For each category, the correlation of being in it between two hands of one deal.

    It is small and positive: a flush in one hand leaves the other three suits richer.
    """
    correlations = []
    for hands in _hands_by_category():
        chance = len(hands) / _HANDS
        both = _disjoint_pairs(hands) / (_HANDS * _HANDS_LEFT)
        correlations.append((both - chance**2) / (chance * (1 - chance)))
    return tuple(correlations)


def _disjoint_pairs(hands: NDArray[np.uint8]) -> int:
    """Ordered pairs of these hands with no card in common, by inclusion and exclusion."""
    low, middle, high = hands.astype(np.int64).T
    with_card = np.bincount(hands.ravel())
    with_two = np.bincount(np.concatenate([52 * low + middle, 52 * low + high, 52 * middle + high]))
    return int(len(hands) ** 2 - with_card @ with_card + with_two @ with_two - len(hands))
