"""Some deals as the audit needs them: their hands, their showdowns and the texts beside them."""

from __future__ import annotations

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from zjh.errors import FileFormatError, quote
from zjh.fairness.names import in_order_of
from zjh.fairness.tallies import Booleans, Groups, Hashes, Integers
from zjh_fast.audit.labels import Labels
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand
from zjh_fast.logs.copies import card_hashes
from zjh_fast.options import option
from zjh_fast.ranking import Ranking
from zjh_fast.text.nulls import is_null

Texts = NDArray[np.object_]

_SEPARATORS = re.compile(r"[,;|/&、，；｜]|(?<=\w)\+|\+ ")  # but not the sign of +20


class Cells(NamedTuple):
    """A column by hand, as places in a list of its different texts."""

    places: Groups
    texts: Sequence[str]

    def map(self, read: Callable[[str], Any], dtype: DTypeLike = object) -> NDArray[Any]:
        return np.array([read(text) for text in self.texts], dtype=dtype)[self.places]


class Deals(ABC):
    """Whole deals of one file and one ranking. Arrays are by hand, unless they say otherwise.

    Attributes:
        starts: By deal, its first hand.
        sizes: By deal, its hands, with those that were not shown.
        is_copy: By deal, whether the log has held it before. The auditor sets it.
        follows: By deal, whether it is a copy of the deal just before it. The auditor sets it.
    """

    file: str
    place: str = "line"  # what messages call a position in the file
    hand_columns: tuple[str, ...] = ()
    player_column: str | None = None
    row_per_hand: bool = True
    payoffs: Sequence[int] | None = None  # if the deals were replayed

    def __init__(
        self, ranking: Ranking, cards: NDArray[np.uint8], deal: Integers, seat: NDArray[np.uint8]
    ) -> None:
        self.ranking, self.evaluator = ranking, Evaluator(ranking)
        self.cards, self.deal, self.seat = cards, deal, seat
        self.bounds = np.flatnonzero(np.concatenate([[True], deal[1:] != deal[:-1], [True]]))
        self.starts, self.sizes = self.bounds[:-1], np.diff(self.bounds)
        self.shown = np.ones(len(deal), dtype=np.bool_)
        self.face_down = np.zeros_like(self.shown)  # any other that is not shown is an empty row
        self.is_copy = self.follows = np.zeros(len(self.starts), dtype=np.bool_)

    @abstractmethod
    def line(self, hand: int) -> int: ...

    @abstractmethod
    def has_column(self, name: str) -> bool: ...

    @abstractmethod
    def cells(self, name: str, argument: str, *, whole: bool = False) -> Cells:
        """A column that the option `argument` names. With `whole`, no list is split."""

    @abstractmethod
    def record_hashes(self) -> Hashes:
        """By deal, a hash of all that its records hold beside the cards."""

    @cached_property
    def opens_row(self) -> Booleans:
        """Whether each hand is the first of its record."""
        return np.asarray(np.diff(self.deal, prepend=0) != 0)

    @cached_property
    def categories(self) -> NDArray[np.uint8]:
        return self.evaluator.category_batch(self.cards)

    @cached_property
    def best(self) -> Booleans:
        """Whether each hand would win or share a showdown of all those shown with it."""
        return self._showdown(self.shown)

    @cached_property
    def players(self) -> Texts | None:
        column = self.player_column
        return None if column is None else self.by_hand(column, "player_column")

    def winners(self, folded: Booleans) -> Booleans:
        """Whether each hand should have won or shared its deal."""
        return self._showdown(self.shown & ~folded) if folded.any() else self.best

    def hands_of(self, deal: int) -> slice:
        return slice(self.starts[deal], self.starts[deal] + self.sizes[deal])

    def hand_texts(self, deal: int) -> list[str]:
        hands = self.hands_of(deal)
        return [
            str(Hand(cards, jokers=True)) if is_shown else "?? ?? ??"
            for cards, is_shown in zip(self.cards[hands].tolist(), self.shown[hands], strict=True)
        ]

    def where(self, hand: int) -> str:
        return f"{self.file}: {self.place} {self.line(hand)}"

    def count(self, hands: Booleans) -> Integers:
        """For each deal, how many of its hands are true."""
        return np.add.reduceat(hands, self.starts, dtype=np.int64)

    def alike(self, texts: Texts) -> Booleans:
        """For each deal, whether all its hands have the same text."""
        return np.asarray(self.count(texts != texts[self.starts].repeat(self.sizes)) == 0)

    def says_more(self, values: NDArray[Any]) -> Booleans:
        """For each deal, whether it is no copy, or else follows a record that differs."""
        if not self.follows.any():
            return ~self.is_copy
        hashes = np.fromiter(map(hash, values.tolist()), dtype=np.int64, count=len(values))
        _, written = card_hashes(self.cards, self.bounds)
        sums = np.add.reduceat(hashes, self.starts) + written.view(np.int64)
        return np.asarray(~self.is_copy | (self.follows & (np.diff(sums, prepend=sums[0]) != 0)))

    def column(self, name: str, argument: str) -> Texts:
        return self.cells(name, argument).map(str)

    def columns_in(self, names: str) -> list[str]:
        return [names] if self.has_column(names) else re.split("[,，]", names)

    def has_own_cells(self, names: str) -> bool:
        """Whether each hand has its own value in these columns, and not a list for the deal."""
        return self.row_per_hand or len(self.columns_in(names)) > 1

    def groups(self, labels: Labels, names: str, argument: str, one_for_all: bool) -> Groups:
        """Each hand's number among `labels`, for the text that `by_hand` gives it."""
        texts = self.by_hand(names, argument, one_for_all=one_for_all)
        return np.fromiter(map(labels.number, texts), dtype=np.int32, count=len(texts))

    def by_hand(self, names: str, argument: str, *, one_for_all: bool = False) -> Texts:
        """A text for each hand, such as its player: from one column, or a column for each seat.

        With `one_for_all`, a deal's cell may hold a single value, such as its room.
        """
        if len(self.columns_in(names)) == 1:
            texts = self.column(names, argument)
            if self.has_own_cells(names):
                return texts
            return self._share_out(texts, argument, one_for_all)
        texts = np.full(len(self.seat), "", dtype=object)
        for seat, column in enumerate(self._by_seat(names, argument)):
            if column.strip():
                np.copyto(texts, self.column(column, argument), where=self.seat == seat)
        return texts

    def _by_seat(self, names: str, argument: str) -> Sequence[str]:
        columns, seats = self.columns_in(names), self.seat
        if seats.max() >= len(columns):
            raise FileFormatError(
                f"{self.where(int(seats.argmax()))}: {option(argument)} names {len(columns)} "
                f"seats, but this deal has {seats.max() + 1}"
            )
        return in_order_of(self.hand_columns, columns)

    def _share_out(self, names: Texts, argument: str, one_for_all: bool) -> Texts:
        """Where one cell serves all the hands of a deal, it has an item for each."""
        starts, seats = self.starts.tolist(), self.seat.tolist()
        one_seat = len(self.hand_columns) <= 1
        players = None if argument == "player_column" else self.players
        for start, size in zip(starts, self.sizes.tolist(), strict=True):
            hands, text = slice(start, start + size), names[start]
            if players is not None and (by_player := json_object(text)) is not None:
                names[hands] = [by_player.get(player, "") for player in players[hands]]
                continue
            if one_seat and size == 1 and _from_json(text, "[") is None:
                continue
            listed = [""] * size if is_null(text) else split_list(text)
            if (items := items_for(listed, seats[hands])) is not None:
                names[hands] = items
            elif not (one_for_all and len(listed) == 1):
                raise FileFormatError(
                    f"{self.where(hands.start)}: {quote(text)} does not list one item for each of "
                    f"{size} hands; give {option(argument)} a column for each seat, as in "
                    f"{option(argument, 'a,b')}"
                )
        return names

    def _showdown(self, is_in: Booleans) -> Booleans:
        wins, live, sizes = np.zeros_like(is_in), np.flatnonzero(is_in), self.count(is_in)
        starts = sizes.cumsum() - sizes
        for size in (np.flatnonzero(np.bincount(sizes)[1:]) + 1).tolist():
            hands = live[starts[sizes == size, np.newaxis] + np.arange(size)]
            cards = self.cards[hands]
            winners = self.evaluator.showdown_batch(cards, shared_cards=True)  # checked when read
            wins[hands] = winners[:, np.newaxis] >> np.arange(size, dtype=np.uint32) & 1
        return wins


def items_for(listed: list[str], seats: list[int]) -> list[str] | None:
    """Each hand's item of a list that has one for each hand or for each seat; or else None."""
    if len(listed) == len(seats):
        return listed
    return [listed[seat] for seat in seats] if len(listed) > max(seats) else None


def split_list(text: str) -> list[str]:
    """The items of a JSON list, or of a list as people and databases write one."""
    if (items := _from_json(text, "[")) is not None:
        return list(map(_as_text, items))
    if text[:1] + text[-1:] in ("[]", "{}", "()"):
        text = text[1:-1]
    return [item.strip().strip("'\"") for item in _SEPARATORS.split(text)]


def json_object(text: str) -> dict[str, str] | None:
    found = _from_json(text, "{")
    return None if found is None else {key.strip(): _as_text(item) for key, item in found.items()}


def _from_json(text: str, opening: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str) if text[:1] == opening else None
    except (ValueError, RecursionError):
        return None


def _as_text(item: object) -> str:
    return "" if item is None else str(item).strip()
