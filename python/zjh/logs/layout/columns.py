"""The part that each column of a log plays, decided once from its first rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from zjh.errors import FileFormatError, quote
from zjh.logs.layout.cells import SHEET_ERROR, Classifier, Kind, Row, holds_a_save
from zjh.logs.layout.fields import Field, find_fields, flattener
from zjh.logs.layout.kinds import column_kinds, thinned
from zjh.logs.layout.labels import fold, listed, undecodable
from zjh.logs.layout.layout import Layout, Precedent, Role
from zjh.logs.layout.naming import distinct_names, find, find_key, matching, named_seats
from zjh.logs.layout.sample import grid_width, lists_of_players, rows_of
from zjh.logs.layout.seats import (
    PLAYERS_NAME,
    Seat,
    found_seats,
    is_named_as_a_hand,
    is_named_like,
    names_an_amount,
)
from zjh.logs.options import Options
from zjh_fast.logs.batch import MAX_COLUMNS, Batch
from zjh_fast.logs.strays import describe_save
from zjh_fast.options import option

_ID_NAME = re.compile(r"(?<![a-z])(id|no|room|table|game|round)(?![a-z])|[号號桌房局]")


def lay_out(
    header: Sequence[str],
    sample: Sequence[Batch],
    options: Options,
    precedent: Precedent,
    *,
    is_grid: bool,
    models: Sequence[Any] = (),
) -> Layout:
    """Give each column its part. A grid's columns hold text, and may have no `header`."""
    classify = Classifier(options.notation)
    if is_grid:
        widest = max((batch.width for batch in sample), default=0)
        rows = thinned(_without_saves(rows_of(sample, widest, options)), classify)
        width = max(len(header), grid_width(header, rows, classify))
        labels = [" ".join(cell.split()) for cell in header] + [""] * (width - len(header))
        fields = [Field(label, at) for at, label in enumerate(labels)]
        by_player: set[int] = set()
    else:
        fields = find_fields(header, sample, models, options)
        leaves = [leaf for root in fields for leaf in root.leaves()]
        labels = [leaf.name for leaf in leaves]
        if flat := flattener(fields, options.notation, watches=False):
            sample = list(map(flat.flatten, sample))
        by_player = lists_of_players(leaves, sample, options, classify)
        rows = thinned(_without_saves(rows_of(sample, len(labels), options, by_player)), classify)
    if damaged := next(filter(None, map(undecodable, labels)), None):
        raise FileFormatError(f"the column name {damaged}")
    return _Decision(labels, rows, options, precedent, classify).layout(fields, by_player, is_grid)


def _without_saves(rows: Sequence[Row]) -> Sequence[Row]:
    """Refuse a save in any cell, before a message can quote it or an option can carry it."""
    if any(holds_a_save("".join(row.cells)) for row in rows):
        raise FileFormatError(describe_save())
    return rows


class _Decision:
    """The steps from a sample to a layout."""

    def __init__(
        self,
        labels: list[str],
        rows: Sequence[Row],
        options: Options,
        precedent: Precedent,
        classify: Classifier,
    ) -> None:
        self._labels, self._rows, self._options = labels, rows, options
        self._precedent, self._classify = precedent, classify
        self._kinds = (column_kinds(rows, classify) + [Kind.BLANK] * len(labels))[: len(labels)]

    def layout(self, fields: Sequence[Field], by_player: set[int], is_grid: bool) -> Layout:
        options, labels = self._options, self._labels
        leaves = [leaf for root in fields for leaf in root.leaves()]
        keys = find_key(options.deal_column, labels)
        seat_column = None
        if options.seat_column is not None:
            seat_column = find(options.seat_column, labels, "seat_column")
        player = next((c for c, leaf in enumerate(leaves) if leaf.is_player), None)
        named_lists = () if isinstance(options.split_lists, bool) else options.split_lists
        split = {find(name, labels, "split_lists") for name in named_lists}
        split.update(column for column in [seat_column] if column is not None)
        spoken_for = {*keys, *split, *self._kept()} | ({player} if player is not None else set())

        if options.hands:
            seats = named_seats(options.hands, labels, self._kinds, bool(self._precedent.columns))
        else:
            spoken_for |= self._amounts()
            seats = self._seats_by_content(spoken_for, is_grid)
        seated = list(chain(*seats))
        roles = {
            column: self._role(column, column in spoken_for, column in by_player, () in seats)
            for column in range(len(labels))
            if column not in seated
        }
        if is_grid:
            roles |= {c: "unused" for c in roles if not labels[c] and self._is_blank(c)}
        self._check(seats, [*seated, *keys], roles)
        self._precedent.columns.update(map(fold, labels))

        if options.split_lists is True or player is not None:
            split |= _beside_hands(leaves, seats, by_player) - {*keys}
        ends_in_hands = all(role == "unused" or c < seated[-1] for c, role in roles.items())
        if is_grid and ends_in_hands and not (any(labels) or options.hands or keys):
            seats = _with_further_seats(seats, options.notation.max_seats)
            roles = {column: role for column, role in roles.items() if column < seated[-1]}
        return Layout(
            names=distinct_names(labels + [""] * (max(chain(*seats)) + 1 - len(labels))),
            seats=tuple(seats),
            roles=roles,
            listed=frozenset(by_player),
            split=frozenset(split & roles.keys()),
            deal_columns=keys,
            seat_column=seat_column,
            player_column=player,
            fields=fields,
            has_header=any(labels),
        )

    def _kept(self) -> set[int]:
        names = (*self._options.keep, *self._options.in_use)
        return {column for name in names for column in matching(name, self._labels)}

    def _amounts(self) -> set[int]:
        """Under a codec, three bets may read as a hand, but their column's name tells."""
        if not self._classify.numbered:
            return set()
        return {column for column, label in enumerate(self._labels) if names_an_amount(label)}

    def _cells(self, column: int) -> list[str]:
        cells = (row.cell(column).strip() for row in self._rows)
        return [cell for cell in cells if self._classify(cell) is not Kind.BLANK]

    def _is_blank(self, column: int) -> bool:
        return not any(row.cell(column).strip() for row in self._rows)

    def _seats_by_content(self, spoken_for: set[int], is_grid: bool) -> list[Seat]:
        labels, kinds, classify = self._labels, list(self._kinds), self._classify
        before = {name: len(seat) for seat in self._precedent.seats for name in seat if name}
        plainly = [] if is_grid else [c for c, name in enumerate(labels) if fold(name) == "hands"]
        for column, label in enumerate(labels):
            if column in spoken_for:
                kinds[column] = Kind.TEXT
            elif column in plainly or before.get(fold(label), 6) < 6:
                kinds[column] = Kind.CARD if before.get(fold(label)) == 3 else Kind.HAND
            elif plainly and kinds[column] is Kind.HAND:  # beside `hands`, damage is not enough
                has_hand = Kind.HAND in map(classify, self._cells(column))
                kinds[column] = Kind.HAND if has_hand else Kind.TEXT
        seats = found_seats(labels, kinds, classify.numbered)
        # A column that is named for a hand and holds none is seated, and so reported row by row.
        seated, names = set(chain(*seats)), [labels[seat[0]] for seat in seats]
        for column, label in enumerate(labels):
            if column in seated or column in spoken_for or not is_named_as_a_hand(label):
                continue
            cells = self._cells(column) if kinds[column] is Kind.TEXT else []
            is_lost = any(SHEET_ERROR.match(cell) or "?" in cell for cell in cells)
            if seats and cells and (is_lost or is_named_like(label, names)):
                seats = sorted([*seats, (column,)])
        return self._precedent.align(seats, labels) if any(labels) and seats else seats

    def _role(self, column: int, is_spoken_for: bool, is_listed: bool, is_short: bool) -> Role:
        """If a file lacks a hand column that was named, the hand may be under a new name."""
        label, has_hand = fold(self._labels[column]), self._classify.has_hand
        is_new = is_short and label not in self._precedent.columns
        if is_spoken_for or (self._options.hands and not is_new):
            return "carried"
        if is_listed:
            return "items"
        if not (cells := self._cells(column)):
            return "unseen"
        has_ids = any(re.search(r"\d", cell) and not has_hand(cell) for cell in cells)
        return "ids" if has_ids or _ID_NAME.search(label) else "watched"

    def _check(self, seats: list[Seat], named: list[int], roles: Mapping[int, Role]) -> None:
        labels, notation = self._labels, self._options.notation
        for column, role in roles.items():
            cells = self._cells(column) if role in ("watched", "ids", "items") else []
            strays = [cell for cell in cells if self._classify.has_hand(cell, role == "watched")]
            if 2 * len(strays) > len(cells):
                raise FileFormatError(
                    f"column {listed(labels, [column])} holds {quote(strays[0])}, which has a hand "
                    f"in it that would not be seated; if that is no hand of the deal, name the "
                    f"hands with {option('hands')}"
                )
        if not any(seats):
            raise FileFormatError(no_hands_message(labels, self._options))
        if len(seats) > notation.max_seats:
            raise FileFormatError(
                f"{len(seats)} columns hold hands, and a deal has at most {notation.max_seats}; "
                f"name the right ones with {option('hands')}"
            )
        if repeated := [column for column, times in Counter(named).items() if times > 1]:
            raise FileFormatError(f"column {listed(labels, repeated[:1])} is named twice")


def _beside_hands(leaves: Sequence[Field], seats: list[Seat], by_player: set[int]) -> set[int]:
    """The lists that share a parent with the hands, as players.uid does with players.cards."""
    parents = [
        leaf.listed_in if column in by_player else leaf.name.rpartition(".")[0]
        for column, leaf in enumerate(leaves)
    ]
    of_hands = [
        parents[column]
        for column, *_ in filter(None, seats)
        if column in by_player or PLAYERS_NAME.search(fold(parents[column] or ""))
    ]
    if len(of_hands) != 1:
        return set()
    return {column for column, parent in enumerate(parents) if parent == of_hands[0]}


def no_hands_message(labels: Sequence[str], options: Options) -> str:
    among = f" among {listed(labels, range(len(labels)))}" if any(labels) else ""
    numbers = f", and use {option('codec')} if cards are numbers"
    message = f"found no column of hands{among}; name the hand columns with {option('hands')}"
    return message if options.notation.numbered else message + numbers


def _with_further_seats(seats: list[Seat], most: int) -> list[Seat]:
    """Rows with no header may go on for as many hands as their deals have."""
    seats = list(seats)
    while 1 < len(seats) < most and seats[-1][0] == seats[-2][-1] + 1:
        if seats[-1][-1] + len(seats[-1]) >= MAX_COLUMNS:
            break
        seats.append(tuple(column + len(seats[-1]) for column in seats[-1]))
    return seats
