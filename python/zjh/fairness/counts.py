"""Counts of categories and cards, for the whole log, or by seat, player or group."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError
from zjh.fairness.exact import category_chances
from zjh.fairness.tallies import NOBODY, Floats, Holdings, Integers, Tally
from zjh_fast.category import Category
from zjh_fast.options import option
from zjh_fast.ranking import Ranking

MAX_NAMES = 1_000_000

_CARD_IDS = max(Ranking(jokers=2).deck) + 1
# Where each count stands in a group's row, after those of the categories.
_CARDS = len(Category)
_DEALS, _SHARED_DEALS, _NEIGHBOURS, _WIDTH = range(_CARDS + _CARD_IDS, _CARDS + _CARD_IDS + 4)


class Counter:
    """Counts hands as they come. A log may mix decks, so it notes how many each ranking dealt."""

    def __init__(self) -> None:
        self._tally = Tally(_WIDTH, np.int64)
        self._hands: dict[Ranking, Tally] = defaultdict(lambda: Tally(1, np.int64))

    def add(
        self,
        holdings: Holdings,
        categories: NDArray[np.uint8],
        cards: NDArray[np.uint8],
        ranking: Ranking,
    ) -> None:
        self._tally.count(holdings.group_by_hand, 0, categories[holdings.held])
        self._tally.count(holdings.group_by_hand, _CARDS, *(of[holdings.held] for of in cards.T))
        hands = holdings.hands
        self._tally.add(holdings.group, _DEALS, hands > 0, hands > 1, hands * (hands - 1))
        self._hands[ranking].add(holdings.group, 0, hands)

    def counts(self, groups: int) -> Counts:
        hands = {ranking: tally.rows(groups) for ranking, tally in self._hands.items()}
        return Counts(self._tally.rows(groups), hands)


@dataclass(frozen=True)
class Counts:
    """What has been dealt to groups of hands. Every array has a row for each group."""

    _rows: Integers
    hands_under: dict[Ranking, Integers]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, groups: slice | Integers) -> Counts:
        hands = {ranking: hands[groups] for ranking, hands in self.hands_under.items()}
        return Counts(self._rows[groups], hands)

    @cached_property
    def deck(self) -> list[int]:
        """The cards of every deck in the log."""
        return sorted({card for ranking in self.hands_under for card in ranking.deck})

    @property
    def has_one_deck(self) -> bool:
        return all(len(ranking.deck) == len(self.deck) for ranking in self.hands_under)

    @property
    def categories(self) -> Integers:
        return self._rows[:, :_CARDS]

    @property
    def fair_categories(self) -> Floats:
        return self._expected(category_chances)

    @property
    def cards(self) -> Integers:
        """A column for each card of `deck`."""
        return self._rows[:, _CARDS:_DEALS].take(self.deck, axis=1)

    @property
    def fair_cards(self) -> Floats:
        return self._expected(lambda r: np.isin(self.deck, r.deck) * 3 / len(r.deck))

    @property
    def hands(self) -> Integers:
        return np.asarray(self.categories.sum(axis=1, keepdims=True))

    @property
    def deals(self) -> Integers:
        return self._rows[:, [_DEALS]]

    @property
    def shared_deals(self) -> Integers:
        """Deals that gave the group several hands: all of them, or those of every "bot"."""
        return self._rows[:, [_SHARED_DEALS]]

    @property
    def neighbours(self) -> Integers:
        """Ordered pairs of the group's hands that came from one deal."""
        return self._rows[:, [_NEIGHBOURS]]

    def _expected(self, chances: Callable[[Ranking], NDArray[Any]]) -> Floats:
        return np.asarray(sum(n * chances(ranking) for ranking, n in self.hands_under.items()))


class Names(dict[str, int]):
    """Group numbers for names, in order of first sight. The empty name is NOBODY."""

    def __init__(self, kind: str) -> None:
        super().__init__({"": NOBODY})
        self._kind = kind

    def __missing__(self, name: str) -> int:
        if name in ("NULL", "\\N"):  # a database's marks for no name; "None" may be a nickname
            return NOBODY
        if len(self) > MAX_NAMES:
            raise FileFormatError(
                f"more than {MAX_NAMES:,} different {self._kind}s, which is the most that an audit "
                f"counts: is {option(f'{self._kind}_column')} the right column?"
            )
        self[name] = group = len(self) - 1
        return group

    def groups(self, names: NDArray[np.object_]) -> Integers:
        return np.fromiter(map(self.__getitem__, names), dtype=np.int64, count=len(names))

    def in_order(self) -> list[str]:
        return list(self)[1:]
