"""Seeded random deals, the same for every benchmark."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

DECK = tuple(range(52))


@cache
def _shuffled_decks(deck: tuple[int, ...], count: int) -> NDArray[np.uint8]:
    return np.random.default_rng(1).permuted(np.tile(np.uint8(deck), (count, 1)), axis=1)


def random_deals(
    count: int, seats: int, deck: tuple[int, ...] = DECK, different: int = 20_000
) -> NDArray[np.uint8]:
    """Card ids by deal, seat and card. After so many different deals, they repeat."""
    decks = _shuffled_decks(deck, min(count, different))
    return np.resize(decks[:, : 3 * seats], (count, seats, 3))
