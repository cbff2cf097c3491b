"""The core's results as columns of a library."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.frames.libraries import Library
from zjh.frames.words import words_in
from zjh_fast.scan.results import Numbers, Origins, Results, hand_texts


class Arrays:
    """Reads `results`. With `in_input_order`, gathered hands go back to where they were."""

    def __init__(self, results: Results, *, in_input_order: bool = False) -> None:
        self.results = results
        self._order = None
        arrival = self.of(results.arrival)
        if in_input_order and (arrival[1:] < arrival[:-1]).any():
            self._order = arrival.argsort(kind="stable")

    def of(self, numbers: Numbers) -> NDArray[Any]:
        return numbers.values if self._order is None else numbers.values[self._order]

    def origins(self, origins: Origins) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        return self.of(origins.rows), self.of(origins.entries)

    def last_origin(self) -> int:
        """The last row from which any value is taken."""
        traced = [carried for carried in self.results.carried if isinstance(carried, Origins)]
        return max((int(self.of(o.rows).max(initial=0)) for o in traced), default=0)

    def result_columns(
        self,
        library: Library,
        lang: str,
        *,
        nullable: bool = False,
        pick: Callable[[Any, NDArray[Any]], Any] | None = None,
    ) -> list[Any]:
        results, pick = self.results, pick or library.pick
        hands, categories, outcomes = _texts(library.texts, lang)
        return [
            library.numbers(self.of(results.deal), False),
            library.numbers(self.of(results.seat), nullable),
            pick(hands, self.of(results.hand)),
            pick(categories, self.of(results.category)),
            library.numbers(self.of(results.strength), nullable),
            pick(outcomes, self.of(results.result)),
        ]

    def error_column(self, library: Library, causes: dict[int, str]) -> Any:
        """Each row's cause, from those of the bad deals."""
        deals = self.of(self.results.deal)
        codes = np.full(deals.max(initial=0) + 1, -1, np.int32)
        codes[list(causes)] = np.arange(len(causes))
        return library.pick(library.texts(list(causes.values())), codes[deals])


@cache
def _texts(column_of: Callable[[Sequence[str]], Any], lang: str) -> list[Any]:
    words = words_in(lang)
    hands = hand_texts(words.cards)
    return [column_of(texts) for texts in (hands, words.categories, words.results)]
