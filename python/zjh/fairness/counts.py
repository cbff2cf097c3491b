"""Running counts of categories and cards, for the whole log, by seat or by player."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError

MAX_NAMES = 1_000_000
NOBODY = -1

# Where each count stands in a group's row, after those of the six categories.
_CARDS = 6
_DEALS, _SHARED_DEALS, _NEIGHBOURS, _WIDTH = range(_CARDS + 52, _CARDS + 56)


class Counts:
    """What has been dealt to groups of hands. Every array has a row for each group."""

    def __init__(self, rows: NDArray[np.int64] | None = None) -> None:
        self._rows = np.zeros((0, _WIDTH), dtype=np.int64) if rows is None else rows
        self._room = self._rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, groups: slice | NDArray[np.int64]) -> Counts:
        return Counts(self._rows[groups])

    @property
    def categories(self) -> NDArray[np.int64]:
        return self._rows[:, :_CARDS]

    @property
    def cards(self) -> NDArray[np.int64]:
        return self._rows[:, _CARDS:_DEALS]

    @property
    def hands(self) -> NDArray[np.int64]:
        return np.asarray(self.categories.sum(axis=1, keepdims=True))

    @property
    def deals(self) -> NDArray[np.int64]:
        return self._rows[:, [_DEALS]]

    @property
    def shared_deals(self) -> NDArray[np.int64]:
        """Deals that gave the group several hands: all of them, or those of every "bot"."""
        return self._rows[:, [_SHARED_DEALS]]

    @property
    def neighbours(self) -> NDArray[np.int64]:
        """Ordered pairs of the group's hands that came from one deal."""
        return self._rows[:, [_NEIGHBOURS]]

    def add(
        self,
        groups: NDArray[np.int64],
        deals: NDArray[np.int64],
        categories: NDArray[np.uint8],
        cards: NDArray[np.uint8],
    ) -> None:
        """Count each hand of some whole deals for its group, unless that is NOBODY."""
        known = groups != NOBODY
        if not known.all():
            groups, deals = groups[known], deals[known]
            categories, cards = categories[known], cards[known]
        self._make_room(int(groups.max(initial=NOBODY)) + 1)
        cells, rows = self._rows.reshape(-1), groups * _WIDTH
        np.add.at(cells, rows + categories, 1)
        for card in cards.T:
            np.add.at(cells[_CARDS:], rows + card, 1)
        places, hands = np.unique(deals * cells.size + rows, return_counts=True)
        rows = places % cells.size
        np.add.at(cells[_DEALS:], rows, 1)
        np.add.at(cells[_SHARED_DEALS:], rows[hands > 1], 1)
        np.add.at(cells[_NEIGHBOURS:], rows, hands * (hands - 1))

    def _make_room(self, groups: int) -> None:
        if groups > len(self._room):
            self._room = np.zeros((2 * groups, _WIDTH), dtype=np.int64)
            self._room[: len(self)] = self._rows
        self._rows = self._room[: max(len(self), groups)]


class Names(dict[str, int]):
    """Group numbers for names, in order of first sight. The empty name is NOBODY."""

    def __init__(self, kind: str) -> None:
        super().__init__({"": NOBODY})
        self._kind = kind

    def __missing__(self, name: str) -> int:
        if name in ("NULL", "\\N"):  # a database's marks for no name
            return NOBODY
        if len(self) > MAX_NAMES:
            raise FileFormatError(
                f"more than {MAX_NAMES:,} different {self._kind}s, which is the most that an audit "
                f"counts: is --{self._kind}-column the right column?"
            )
        self[name] = group = len(self) - 1
        return group

    def groups(self, names: NDArray[np.object_]) -> NDArray[np.int64]:
        return np.fromiter(map(self.__getitem__, names), dtype=np.int64, count=len(names))

    def in_order(self) -> list[str]:
        return list(self)[1:]
