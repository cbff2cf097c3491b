"""The six columns of results, as arrays and then as the columns of a library."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.logs.libraries import Library
from zjh.logs.sinks.words import words_in
from zjh_fast.logs.arrays import RESULT_TYPES, fill_places, fill_results, hand_texts
from zjh_fast.logs.hands import Hands


class Results:
    """A row for each hand that is added. With `places`, each hand's row and item are kept too."""

    def __init__(self, expected: int = 0, *, places: bool = False) -> None:
        kinds = (*RESULT_TYPES, np.uint32, np.uint8) if places else RESULT_TYPES
        self._room: list[NDArray[Any]] = [np.empty(expected, kind) for kind in kinds]
        self.count = 0

    def add(self, hands: Hands) -> None:
        start, self.count = self.count, self.count + len(hands)
        if self.count > len(self._room[0]):
            filled = [column[:start] for column in self._room]
            self._room = [np.empty(2 * self.count, column.dtype) for column in filled]
            for larger, column in zip(self._room, filled, strict=True):
                larger[:start] = column
        free = [column[start:] for column in self._room]
        fill_results(hands, *free[:6])
        if free[6:]:
            fill_places(hands, *free[6:])

    @property
    def places(self) -> list[NDArray[Any]]:
        return [column[: self.count] for column in self._room[6:]]

    def columns(
        self,
        library: Library,
        lang: str,
        *,
        nullable: bool = False,
        pick: Callable[[Any, NDArray[Any]], Any] | None = None,
    ) -> list[Any]:
        deal, seat, hand, category, strength, result = (c[: self.count] for c in self._room[:6])
        hands, categories, outcomes = _texts(library.texts, lang)
        pick = pick or library.pick
        return [
            library.numbers(deal, False),
            library.numbers(seat, nullable),
            pick(hands, hand),
            pick(categories, category),
            library.numbers(strength, nullable),
            pick(outcomes, result),
        ]

    def error_column(self, library: Library, causes: dict[int, str]) -> Any:
        """Return each row's cause, from those of the bad deals."""
        deals = self._room[0][: self.count]
        bad, codes = np.unique(
            np.where(self._room[4][: self.count] < 0, deals, 0), return_inverse=True
        )
        texts = [causes[deal] for deal in bad.tolist() if deal]
        return library.pick(library.texts(texts), codes - (len(bad) - len(texts)))


def places_of(hands: Hands) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """Return each hand's line, and its item of the lists that are split."""
    lines, items = np.empty(len(hands), np.int64), np.empty(len(hands), np.uint8)
    fill_places(hands, lines, items)
    return lines, items


@cache
def _texts(column_of: Callable[[Sequence[str]], Any], lang: str) -> list[Any]:
    words = words_in(lang)
    hands = hand_texts(words.cards)
    return [column_of(texts) for texts in (hands, words.categories, words.results)]
