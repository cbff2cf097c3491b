"""A chunk of a log as the audit needs it: by deal, with its seats, players and showdowns."""

from __future__ import annotations

import json
import re

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.files.chunks import DealChunk
from zjh.files.layout.columns import fold
from zjh_fast.evaluator import Evaluator

Texts = NDArray[np.object_]

BLANKS = ("", "-", "null", "none", "nan", "na", "n/a", "\\n", "[]", "{}")
_SEPARATORS = re.compile(r"[,;|/&+、，；｜]")


class Deals:
    """The hands of a chunk. Arrays are by hand, but for `starts` and `sizes`, which are by deal."""

    def __init__(self, chunk: DealChunk, file: str, *, row_per_hand: bool) -> None:
        self.chunk = chunk
        self.file = file
        self.row_per_hand = row_per_hand
        self.starts = np.flatnonzero(np.diff(chunk.deal, prepend=0))
        self.sizes = np.diff(self.starts, append=len(chunk.deal))

    def hands_of(self, deal: int) -> slice:
        return slice(self.starts[deal], self.starts[deal] + self.sizes[deal])

    def place(self, hand: int) -> str:
        return f"{self.file}: line {self.chunk.line[hand]}"

    def count(self, hands: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each deal, how many of its hands are true."""
        return np.add.reduceat(hands, self.starts, dtype=np.int64)

    def alike(self, texts: Texts) -> NDArray[np.bool_]:
        """For each deal, whether all its hands have the same text."""
        return np.asarray(self.count(texts != texts[self.starts].repeat(self.sizes)) == 0)

    def column(self, name: str, option: str) -> Texts:
        """A carried column's texts, without spaces round them."""
        found = self._find(name)
        if found is None:
            others = ", ".join(map(quote, list(self.chunk.columns)[:20])) or "none"
            raise FileFormatError(
                f"{self.file}: {option}: there is no column {quote(name)}; "
                f"the columns beside the hands are: {others}"
            )
        texts = map(str.strip, self.chunk.columns[found])
        return np.fromiter(texts, dtype=object, count=len(self.chunk.deal))

    def _find(self, name: str) -> str | None:
        """The column with this name, or else with this number."""
        if name in self.chunk.columns:
            return name
        numbers = self.chunk.column_numbers
        matches = [column for column in numbers if fold(column) == fold(name)]
        matches = matches or [column for column in numbers if str(numbers[column]) == fold(name)]
        return matches[0] if len(matches) == 1 else None

    def by_hand(self, names: str, option: str) -> Texts:
        """A text for each hand, such as its player: from one column, or a column for each seat."""
        columns = [names] if self._find(names) else re.split("[,，]", names)
        if len(columns) == 1:
            texts = self.column(names, option)
            return texts if self.row_per_hand else self._share_out(texts, option)
        seats = self.chunk.seat
        if seats.max() >= len(columns):
            raise FileFormatError(
                f"{self.place(int(seats.argmax()))}: {option} names {len(columns)} seats, "
                f"but this deal has {seats.max() + 1}"
            )
        texts = np.full(len(seats), "", dtype=object)
        for seat, column in enumerate(columns):
            if column.strip():
                np.copyto(texts, self.column(column, option), where=seats == seat)
        return texts

    def _share_out(self, names: Texts, option: str) -> Texts:
        """Where one cell serves all the hands of a deal, it lists an item for each."""
        starts, seats = self.starts.tolist(), self.chunk.seat.tolist()
        one_seat = len(self.chunk.hand_columns) <= 1
        for start, size in zip(starts, self.sizes.tolist(), strict=True):
            hands, text = slice(start, start + size), names[start]
            if one_seat and size == 1 and _json_list(text) is None:
                continue
            listed = [""] * size if text.lower() in BLANKS else split_list(text)
            if len(listed) == size:
                names[hands] = listed
            elif len(listed) > seats[hands.stop - 1]:
                names[hands] = [listed[seat] for seat in seats[hands]]
            else:
                raise FileFormatError(
                    f"{self.place(hands.start)}: {quote(text)} does not list one item for each of "
                    f"{size} hands; give {option} a column for each seat, as in {option} a,b"
                )
        return names

    def showdown(self, evaluator: Evaluator, folded: NDArray[np.bool_] | None) -> NDArray[np.bool_]:
        """Whether each hand wins or shares its deal, among those that have not folded."""
        wins = np.zeros(len(self.chunk.deal), dtype=np.bool_)
        live = np.arange(len(wins)) if folded is None else np.flatnonzero(~folded)
        sizes = self.sizes if folded is None else self.count(~folded)
        starts = sizes.cumsum() - sizes
        for size in np.unique(sizes[sizes > 0]).tolist():
            hands = live[starts[sizes == size, np.newaxis] + np.arange(size)]
            winners = evaluator.showdown_batch(self.chunk.cards.take(hands, axis=0))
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
