"""What has been dealt to the whole log, or to each seat, player or group."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.fairness.deals import Deals
from zjh.fairness.exact import STRONG, best_chances, category_chances, correlation, strong_hands
from zjh.fairness.tallies import NOBODY, Booleans, Floats, Groups, Integers, Tally
from zjh_fast.audit.counting import ODDS, SUMS, count_hands
from zjh_fast.ranking import Ranking

# Hands that were not shown are mostly weak ones. At this many for each square root of the hands
# that were, they can't move the share of strong hands by over a sixth of a standard deviation.
_MOST_FACE_DOWN = 0.25


class Counter:
    """Counts hands as they come. A log may mix decks, so it notes how many each ranking dealt."""

    def __init__(self) -> None:
        self._sums, self._face_down = Tally(SUMS.itemsize, np.uint8), Tally(1, np.int64)
        self._hands: dict[Ranking, Tally] = defaultdict(lambda: Tally(1, np.int64))

    def add(self, deals: Deals, groups: Groups, counted: Booleans, face_down: Booleans) -> None:
        if face_down.any():
            self._face_down.add(groups[face_down & (groups != NOBODY)], 1)
        if size := int(groups.max()) + 1:
            count_hands(
                self._sums.rows(size).ravel(),
                self._hands[deals.ranking].rows(size).ravel(),
                _odds(deals.ranking),
                groups,
                deals.bounds,
                counted.view(np.uint8),
                deals.cards,
                deals.categories,
                deals.best.view(np.uint8),
            )

    def counts(self, names: Sequence[str]) -> Counts:
        """A group with more than a few face-down hands is biased, so it is given none at all."""
        sums = self._sums.rows(len(names))
        hands = {ranking: tally.rows(len(names)) for ranking, tally in self._hands.items()}
        shown = sum(hands.values())
        is_biased = (self._face_down.rows(len(names)) > _MOST_FACE_DOWN * np.sqrt(shown)).ravel()
        for rows in (sums, *hands.values()):
            rows[is_biased] = 0
        return Counts(np.array(names, dtype=object), sums.ravel().view(SUMS), hands)


@dataclass(frozen=True)
class Counts:
    """What has been dealt to groups of hands. Every array has a row for each group."""

    names: NDArray[np.object_]
    _sums: NDArray[np.void]
    hands_under: dict[Ranking, Integers]

    def __len__(self) -> int:
        return len(self._sums)

    def __getitem__(self, groups: slice | Integers) -> Counts:
        hands = {ranking: hands[groups] for ranking, hands in self.hands_under.items()}
        return Counts(self.names[groups], self._sums[groups], hands)

    def column(self, name: str) -> NDArray[Any]:
        """One field of `SUMS`, with a column for each of its values."""
        values = self._sums[name]
        return values[:, np.newaxis] if values.ndim == 1 else values

    @cached_property
    def deck(self) -> list[int]:
        """The cards of every deck in the log."""
        return sorted({card for ranking in self.hands_under for card in ranking.deck})

    @property
    def has_one_deck(self) -> bool:
        return all(len(ranking.deck) == len(self.deck) for ranking in self.hands_under)

    @property
    def categories(self) -> Integers:
        return self.column("categories")

    @property
    def fair_categories(self) -> Floats:
        return self._expected(category_chances)

    @property
    def cards(self) -> Integers:
        """A column for each card of `deck`."""
        return self.column("cards").take(self.deck, axis=1)

    @property
    def fair_cards(self) -> Floats:
        return self._expected(lambda r: np.isin(self.deck, r.deck) * 3 / len(r.deck))

    @property
    def hands(self) -> Integers:
        return np.asarray(self.categories.sum(axis=1, keepdims=True))

    @property
    def deals(self) -> Integers:
        return self.column("deals")

    @property
    def shared_deals(self) -> Integers:
        """Deals that gave the group several hands: all of them, or those of every "bot"."""
        return self.column("shared_deals")

    @property
    def neighbours(self) -> Integers:
        """Ordered pairs of the group's hands that came from one deal."""
        return self.column("neighbours")

    def _expected(self, chances: Callable[[Ranking], NDArray[Any]]) -> Floats:
        return np.asarray(sum(n * chances(ranking) for ranking, n in self.hands_under.items()))


@lru_cache(maxsize=32)
def _odds(ranking: Ranking) -> NDArray[np.uint8]:
    """What a fair deal gives, as the bytes of `ODDS`."""
    kinds, odds = [strong_hands(ranking, weakest) for weakest in STRONG], np.zeros(1, ODDS)
    odds["is_strong"] = np.column_stack([kind.categories for kind in kinds])
    odds["chance"] = [kind.chance for kind in kinds]
    odds["chance_beside"] = [kind.chance_beside for kind in kinds]
    odds["together"] = [max(correlation(kind.chance, kind.chance_beside), 0) for kind in kinds]
    odds["best"] = best_chances(odds["best"].shape[1] - 1)
    return odds.view(np.uint8)
