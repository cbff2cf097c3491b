"""What a fair deal gives under a ranking, counted from all the hands of its deck."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.ranking import Ranking

# "Strong" is tried four ways: each of these, with everything better.
STRONG = (Category.PAIR, Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH)

_CLASSIC = Ranking()
_remembered = lru_cache(maxsize=256)


class StrongHands(NamedTuple):
    """The hands of some category or a better one."""

    categories: NDArray[np.bool_]  # by `Category` value
    chance: float
    chance_beside: float  # once another hand of the deal is known to be one


def category_chances(ranking: Ranking = _CLASSIC) -> NDArray[np.float64]:
    """The chance that a hand is in each category, by `Category` value."""
    return np.array([_chances(ranking, (category,))[0] for category in sorted(Category)])


def category_correlations(ranking: Ranking = _CLASSIC) -> list[float]:
    """For each category, the correlation of being in it between two hands of one deal.

    It is small: a flush in one hand leaves the other three suits richer, and a wild card in one
    hand is not in the next.
    """
    return [correlation(*_chances(ranking, (category,))) for category in sorted(Category)]


def strong_hands(ranking: Ranking, weakest: Category) -> StrongHands:
    order = sorted(Category)
    if ranking.straight_beats_flush:
        order[Category.STRAIGHT], order[Category.FLUSH] = Category.FLUSH, Category.STRAIGHT
    strong = tuple(order[order.index(weakest) :])
    categories = np.array([category in strong for category in sorted(Category)])
    return StrongHands(categories, *_chances(ranking, strong))


@_remembered
def best_chances(most_seats: int) -> NDArray[np.float64]:
    """By seats, hands that tie for the best, and hands held: the chance of holding a best one."""
    chances = np.ones((most_seats + 1,) * 3)
    for seats, ties, held in np.ndindex(chances.shape):
        if ties + held <= seats:
            chances[seats, ties, held] -= comb(seats - ties, held) / comb(seats, held)
    return chances


def correlation(chance: float, chance_beside: float) -> float:
    return (chance_beside - chance) / (1 - chance) if chance < 1 else 0


@_remembered
def _chances(ranking: Ranking, categories: tuple[Category, ...]) -> tuple[float, float]:
    """The chance that a hand is in these categories: alone, and beside another that is."""
    every_hand, category_of = _every_hand(ranking)
    hands = every_hand[np.isin(category_of, categories)]
    if not len(hands):
        return 0, 0
    hands_left = comb(len(ranking.deck) - 3, 3)
    return len(hands) / len(every_hand), _disjoint_pairs(hands) / (len(hands) * hands_left)


@_remembered
def _every_hand(ranking: Ranking) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    hands = np.array(list(combinations(ranking.deck, 3)), dtype=np.uint8)
    return hands, Evaluator(ranking).category_batch(hands)


def _disjoint_pairs(hands: NDArray[np.uint8]) -> int:
    """Ordered pairs of these hands with no card in common, by inclusion and exclusion."""
    low, middle, high = hands.astype(np.int64).T
    with_card = np.bincount(hands.ravel())
    with_two = np.bincount(np.concatenate([low << 8 | middle, low << 8 | high, middle << 8 | high]))
    return int(len(hands) ** 2 - with_card @ with_card + with_two @ with_two - len(hands))
