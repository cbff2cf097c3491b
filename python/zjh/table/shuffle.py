"""A fair deal."""

import math
import random

from zjh_fast.hand import Hand

_DECK_SIZE = 52
_HAND_SIZE = 3


def randomness(rng: random.Random | None) -> random.Random:
    """The caller's generator, or else the operating system's."""
    if rng is None:
        return random.SystemRandom()
    if not isinstance(rng, random.Random):
        raise TypeError(f"rng must be a random.Random, not {type(rng).__name__}")
    return rng


def draw_cards(count: int, rng: random.Random | None = None) -> list[int]:
    """The top `count` card ids of a shuffled deck.

    One uniform number picks among all the orders that those cards can come in, and its digits in
    the mixed radix 52, 51, 50, ... each take a card. That is as fair as a Fisher-Yates shuffle,
    and asks the operating system for randomness about once instead of once for each card.
    """
    order = randomness(rng).randrange(math.perm(_DECK_SIZE, count))
    deck = list(range(_DECK_SIZE))
    cards = []
    for left in range(_DECK_SIZE, _DECK_SIZE - count, -1):
        order, position = divmod(order, left)
        cards.append(deck.pop(position))
    return cards


def deal_hands(seats: list[int], rng: random.Random | None = None) -> tuple[Hand, ...]:
    """Deal one card at a time to `seats` in the order given, and return the hands by seat."""
    players = len(seats)
    cards = draw_cards(_HAND_SIZE * players, rng)
    hands = [Hand(cards[first::players]) for first in range(players)]
    return tuple([hands[seats.index(seat)] for seat in range(players)])
