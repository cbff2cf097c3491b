"""A chunk of a log as the audit needs it: by deal, with its seats, players and showdowns."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.fairness.names import in_order_of
from zjh.logs.layout.labels import fold
from zjh.logs.sinks.chunks import DealChunk
from zjh_fast.evaluator import Evaluator
from zjh_fast.options import option
from zjh_fast.text.nulls import is_null

Texts = NDArray[np.object_]

_SEPARATORS = re.compile(r"[,;|/&+、，；｜]")


class Deals:
    """The hands of a chunk. Arrays are by hand, but for `starts` and `sizes`, which are by deal."""

    def __init__(
        self,
        chunk: DealChunk,
        *,
        row_per_hand: bool,
        split: Collection[str] = (),
        player_column: str | None = None,
    ) -> None:
        """The columns in `split` have each hand's own item of a list."""
        self.chunk, self._split, self.player_column = chunk, split, player_column
        self.file = chunk.source
        self.ranking = chunk.ranking
        self.evaluator = Evaluator(chunk.ranking)
        self.row_per_hand = row_per_hand
        self.starts = np.flatnonzero(np.diff(chunk.deal, prepend=0))
        self.sizes = np.diff(self.starts, append=len(chunk.deal))

    @cached_property
    def categories(self) -> NDArray[np.uint8]:
        return self.evaluator.category_batch(self.chunk.cards)

    @cached_property
    def best(self) -> NDArray[np.bool_]:
        """Whether each hand would win or share a showdown of all those dealt with it."""
        return self._showdown(np.arange(len(self.chunk.deal)), self.sizes)

    def winners(self, folded: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Whether each hand should have won or shared its deal."""
        if folded is None or not folded.any():
            return self.best
        return self._showdown(np.flatnonzero(~folded), self.count(~folded))

    def hands_of(self, deal: int) -> slice:
        return slice(self.starts[deal], self.starts[deal] + self.sizes[deal])

    def place(self, hand: int) -> str:
        return f"{self.file}: {self.chunk.place} {self.chunk.line[hand]}"

    def count(self, hands: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each deal, how many of its hands are true."""
        return np.add.reduceat(hands, self.starts, dtype=np.int64)

    def alike(self, texts: Texts) -> NDArray[np.bool_]:
        """For each deal, whether all its hands have the same text."""
        return np.asarray(self.count(texts != texts[self.starts].repeat(self.sizes)) == 0)

    def column(self, name: str, argument: str, hands: list[int] | None = None) -> Texts:
        """A carried column's texts, for some hands or all, without spaces round them."""
        found = self._find(name)
        if found is None:
            others = ", ".join(map(quote, list(self.chunk.column_numbers)[:20])) or "none"
            raise FileFormatError(
                f"{self.file}: {option(argument)}: there is no column {quote(name)}; "
                f"the columns beside the hands are: {others}"
            )
        column = self.chunk.columns[found]
        texts = column if hands is None else map(column.__getitem__, hands)
        return np.fromiter(map(str.strip, texts), dtype=object)

    def _find(self, name: str) -> str | None:
        """The column with this name, or else with this number."""
        numbers = self.chunk.column_numbers
        if name in numbers:
            return name
        matches = [column for column in numbers if fold(column) == fold(name)]
        matches = matches or [column for column in numbers if str(numbers[column]) == fold(name)]
        return matches[0] if len(matches) == 1 else None

    def columns_in(self, names: str) -> list[str]:
        return [names] if self._find(names) else re.split("[,，]", names)

    def by_hand(self, names: str, argument: str, *, one_for_all: bool = False) -> Texts:
        """A text for each hand, such as its player: from one column, or a column for each seat.

        With `one_for_all`, a deal's cell may hold a single value, such as its room.
        """
        columns = self.columns_in(names)
        if len(columns) == 1:
            texts = self.column(names, argument)
            if self.row_per_hand or self._find(names) in self._split:
                return texts
            return self._share_out(texts, argument, one_for_all)
        seats = self.chunk.seat
        if seats.max() >= len(columns):
            raise FileFormatError(
                f"{self.place(int(seats.argmax()))}: {option(argument)} names {len(columns)} "
                f"seats, but this deal has {seats.max() + 1}"
            )
        texts = np.full(len(seats), "", dtype=object)
        for seat, column in enumerate(in_order_of(self.chunk.hand_columns, columns)):
            if column.strip():
                hands = np.flatnonzero(seats == seat)
                texts[hands] = self.column(column, argument, hands.tolist())
        return texts

    def _share_out(self, names: Texts, argument: str, one_for_all: bool) -> Texts:
        """Where one cell serves all the hands of a deal, it lists an item for each."""
        starts, seats = self.starts.tolist(), self.chunk.seat.tolist()
        one_seat = len(self.chunk.hand_columns) <= 1
        for start, size in zip(starts, self.sizes.tolist(), strict=True):
            hands, text = slice(start, start + size), names[start]
            if one_seat and size == 1 and _json_list(text) is None:
                continue
            listed = [""] * size if is_null(text) else split_list(text)
            if len(listed) == size:
                names[hands] = listed
            elif len(listed) > seats[hands.stop - 1]:
                names[hands] = [listed[seat] for seat in seats[hands]]
            elif not (one_for_all and len(listed) == 1):
                raise FileFormatError(
                    f"{self.place(hands.start)}: {quote(text)} does not list one item for each of "
                    f"{size} hands; give {option(argument)} a column for each seat, as in "
                    f"{option(argument, 'a,b')}"
                )
        return names

    def _showdown(self, live: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.bool_]:
        """The winners among the `live` hands, of which the deals have `sizes`."""
        wins = np.zeros(len(self.chunk.deal), dtype=np.bool_)
        starts = sizes.cumsum() - sizes
        for size in (np.flatnonzero(np.bincount(sizes)[1:]) + 1).tolist():
            hands = live[starts[sizes == size, np.newaxis] + np.arange(size)]
            cards = self.chunk.cards.take(hands, axis=0)
            winners = self.evaluator.showdown_batch(cards, shared_cards=True)  # checked when read
            wins[hands] = winners[:, np.newaxis] >> np.arange(size, dtype=np.uint32) & 1
        return wins


def split_list(text: str) -> list[str]:
    """The items of a JSON list, or of a list as people and databases write one."""
    if (items := _json_list(text)) is not None:
        return items
    if text[:1] + text[-1:] in ("[]", "{}", "()"):
        text = text[1:-1]
    return [item.strip().strip("'\"") for item in _SEPARATORS.split(text)]


def _json_list(text: str) -> list[str] | None:
    if not text.startswith("["):
        return None
    try:
        items = json.loads(text, parse_int=str, parse_float=str)
        return ["" if item is None else str(item).strip() for item in items]
    except (ValueError, RecursionError):
        return None
