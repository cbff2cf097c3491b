"""Sums by group of hands, such as by player."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Booleans = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
Groups = NDArray[np.int32]  # each hand's group, or NOBODY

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

    def add(self, groups: Integers | Groups, *values: NDArray[Any] | int) -> None:
        """Add values to their groups' sums, in one column after another."""
        rows = self.rows(int(groups.max(initial=NOBODY)) + 1)
        for column, added in enumerate(values):
            np.add.at(rows[:, column], groups, np.asarray(added, dtype=rows.dtype))
