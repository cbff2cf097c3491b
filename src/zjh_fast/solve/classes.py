"""Sorts the hands of a deck into the classes that a strategy has to tell apart."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from zjh_fast.evaluator import Evaluator
from zjh_fast.ranking import Ranking

_SUITED_CARDS = 52
_RANKS = 13


class HandClasses:
    """Hands that differ only by the names of their suits, where suits are equal; else each hand.

    Hands of one strength may block different cards, so no coarser classes would be exact.
    Every array has a row for each class, weakest first.

    Attributes:
        cards: One hand of the class.
        sizes: How many hands it has.
        strengths, categories: Those of its hands.
        specials, prey: The indexes of the special 2-3-5s, and of the leopards that they beat.
        parts: The kinds of the hand's three cards and then of its three pairs of cards, as
            indexes of one list. Parts are of a kind in the way that hands are of a class.
        shares: For each part, the size of the class over the size of the part's kind.
    """

    def __init__(self, ranking: Ranking, deck: tuple[int, ...]) -> None:
        self._suits_count = ranking.suit_order is not None
        self.deck = deck
        evaluator = Evaluator(ranking)
        hands = self._choose(3)
        self._keys, first, sizes = np.unique(self._key(hands), True, return_counts=True)
        strengths = evaluator.strength_batch(hands[first])
        order = np.argsort(strengths, kind="stable")
        self._class_by_key = np.argsort(order)
        self.cards, self.sizes, self.strengths = hands[first[order]], sizes[order], strengths[order]
        self.categories = evaluator.category_batch(self.cards)

        def versus(index: int) -> NDArray[np.int8]:
            rival = np.broadcast_to(self.cards[index], self.cards.shape)
            return evaluator.compare_batch(self.cards, rival, shared_cards=True)

        self.specials = self.prey = np.flatnonzero(versus(-1) > 0)
        if len(self.specials):
            special = int(self.specials[0])
            self.prey = np.flatnonzero(
                (versus(special) < 0) & (self.strengths > self.strengths[special])
            )

        every_part = np.concatenate([self._key(self._choose(1)), self._key(self._choose(2))])
        kinds, kind_sizes = np.unique(every_part, return_counts=True)
        places = ([0], [1], [2], [0, 1], [0, 2], [1, 2])
        own_parts = np.stack([self._key(self.cards[:, place]) for place in places], axis=1)
        self.parts = np.searchsorted(kinds, own_parts)
        self.shares = self.sizes[:, None] / kind_sizes[self.parts]

    def __len__(self) -> int:
        return len(self.cards)

    def index(self, hands: Iterable[Iterable[int]]) -> NDArray[np.intp]:
        """The class of each hand. They must be hands of this deck."""
        return self._class_by_key[np.searchsorted(self._keys, self._key(np.asarray(hands)))]

    def _choose(self, count: int) -> NDArray[np.uint8]:
        return np.array(list(combinations(self.deck, count)), np.uint8)

    def _key(self, cards: NDArray[np.integer]) -> NDArray[np.int64]:
        """A number for each row of cards, which is the same for rows that are alike."""
        cards = cards.astype(np.int64)
        key = (1 << cards).sum(axis=1)
        if not self._suits_count:
            ranks = np.where(cards < _SUITED_CARDS, 1 << (cards >> 2), 0)
            by_suit = np.einsum("hc,hcs->hs", ranks, (cards & 3)[:, :, None] == np.arange(4))
            jokers = key >> _SUITED_CARDS << _SUITED_CARDS
            key = jokers + (np.sort(by_suit, axis=1) << _RANKS * np.arange(4)).sum(axis=1)
        return np.asarray(key)


_cached = lru_cache(maxsize=8)(HandClasses)


def classes_of(ranking: Ranking) -> HandClasses:
    return _cached(ranking, ranking.deck)
