"""Sums by group of hands, such as by player: all that an audit keeps of a log."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Booleans = NDArray[np.bool_]

NOBODY = -1


class Tally:
    """A row of sums for each group, with more rows as more groups turn up."""

    def __init__(self, width: int, dtype: DTypeLike = np.float64) -> None:
        self._rows: NDArray[Any] = np.zeros((0, width), dtype=dtype)

    def rows(self, groups: int) -> NDArray[Any]:
        """The sums of the first so many groups."""
        if groups > len(self._rows):
            rows = self._rows
            self._rows = np.zeros((max(groups, 2 * len(rows)), rows.shape[1]), dtype=rows.dtype)
            self._rows[: len(rows)] = rows
        return self._rows[:groups]

    def add(self, groups: Integers, first_column: int, *values: NDArray[Any]) -> None:
        """Add values to their groups' sums, in one column after another."""
        self.add_across(groups, 0, range(first_column, first_column + len(values)), *values)

    def add_across(
        self, groups: Integers, offsets: Integers | int, columns: range, *values: NDArray[Any]
    ) -> None:
        """Add each array to its column, or rather each value so far past that as its offset."""
        cells, rows = self._cells(groups)
        rows += offsets
        for column, added in zip(columns, values, strict=True):
            # ufunc.at is slow if it has to convert the values.
            np.add.at(cells[column:], rows, added.astype(cells.dtype, copy=False))

    def count(self, groups: Integers, first_column: int, *offsets: NDArray[np.uint8]) -> None:
        """Add one to a column of each group: the one so far past the first."""
        cells, rows = self._cells(groups)
        for offset in offsets:
            np.add.at(cells[first_column:], rows + offset, 1)

    def _cells(self, groups: Integers) -> tuple[NDArray[Any], Integers]:
        rows = self.rows(int(groups.max(initial=NOBODY)) + 1)
        return rows.reshape(-1), groups * rows.shape[1]


class Holdings:
    """A chunk's hands, gathered by who holds them in which deal. Arrays are by holding.

    A player holds one hand in a deal, but the whole log holds them all, and "bot" may hold several.
    """

    def __init__(self, groups: Integers, deals: Integers) -> None:
        """Both are by hand. Hands that NOBODY holds are left out."""
        keys = deals * (int(groups.max()) + 2) + groups
        self.held: Integers | slice = slice(None)
        if groups.min() == NOBODY or (keys[1:] < keys[:-1]).any():
            order = np.argsort(keys, kind="stable")
            self.held = order[groups[order] != NOBODY]
        keys, self.group_by_hand = keys[self.held], groups[self.held]
        self.group, self.deal = self.group_by_hand, deals[self.held]
        self.hands = np.ones_like(keys)
        self._starts = None
        if not (is_first := keys[1:] != keys[:-1]).all():
            self._starts = starts = np.flatnonzero(np.concatenate([[True], is_first]))
            self.group, self.deal = self.group.take(starts), self.deal.take(starts)
            self.hands = np.diff(starts, append=len(keys))

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each holding's sum of values that are by hand. Of booleans, whether any is true."""
        if self._starts is None:
            return values[self.held]
        return np.add.reduceat(values[self.held], self._starts, dtype=values.dtype)
