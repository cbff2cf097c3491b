"""A fair deal."""

import math
import random
from collections.abc import Sequence
from functools import cache

from zjh.errors import whole_number
from zjh_fast.deal import cards_at, hands_from
from zjh_fast.hand import Hand
from zjh_fast.ranking import Ranking

_HAND_SIZE = 3
_PLAIN_DECK = Ranking().deck
_orders = cache(math.perm)
_SYSTEM_RANDOM = random.SystemRandom()  # it has no state


def randomness(rng: random.Random | int | None) -> random.Random:
    """The caller's generator, one made from their seed, or else the operating system's."""
    if rng is None:
        return _SYSTEM_RANDOM
    if isinstance(rng, random.Random):
        return rng
    try:
        return random.Random(whole_number("rng", rng))
    except TypeError:
        raise TypeError(
            f"rng must be a random.Random or an integer seed, not {type(rng).__name__}"
        ) from None


def draw_cards(
    count: int, rng: random.Random | int | None = None, deck: Sequence[int] = _PLAIN_DECK
) -> list[int]:
    """The top `count` card ids of a shuffled deck.

    One uniform number picks among all the orders that those cards can come in. That is as fair as
    a Fisher-Yates shuffle, and asks the operating system for randomness about once instead of once
    for each card.
    """
    return cards_at(randomness(rng).randrange(_orders(len(deck), count)), count, deck)


def deal_hands(
    seats: Sequence[int], rng: random.Random | int | None, deck: Sequence[int]
) -> tuple[Hand, ...]:
    """Deal one card at a time to `seats` in the order given, and return the hands by seat."""
    return hands_from(draw_cards(_HAND_SIZE * len(seats), rng, deck), seats)
