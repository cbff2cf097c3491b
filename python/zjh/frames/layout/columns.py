"""Which columns of a grid hold hands, and which are carried through."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Protocol

from zjh.errors import FileFormatError
from zjh.frames.layout.cells import HAND_KINDS, Classifier, Kind, Row, fold, listed
from zjh.frames.layout.lists import lists_by_player
from zjh.frames.layout.seats import Seat, found_seats, in_threes
from zjh_fast.options import option
from zjh_fast.scan.cells import MAX_COLUMNS
from zjh_fast.scan.lines import describe_undecodable
from zjh_fast.scan.notation import Notation

_HAND_NAME = re.compile(r"(?<![a-z])(hand|cards)[\W\d_]*$|[手底的家]牌\d*$")


class Choices(Protocol):
    """What the user has said about the columns."""

    @property
    def notation(self) -> Notation: ...
    @property
    def notify(self) -> Callable[[str], None]: ...
    @property
    def hands(self) -> tuple[str, ...]: ...
    @property
    def deal_column(self) -> str | tuple[str, ...] | None: ...
    @property
    def seat_column(self) -> str | None: ...


@dataclass(frozen=True)
class Layout:
    """The part that each column of a grid plays. Columns are numbered from 0."""

    names: tuple[str, ...]  # of every column, each different
    seats: tuple[Seat, ...]
    carried: tuple[int, ...]
    deal_columns: tuple[int, ...]  # rows that agree in all of these are one deal
    seat_column: int | None
    header: tuple[str, ...]  # as written; empty if there is none
    by_content: bool
    never_filled: frozenset[int]  # carried only because they were empty in the sample
    not_hands: frozenset[int]  # carried lists of numbers that could pass for hands, and are none

    @property
    def hand_columns(self) -> tuple[str, ...]:
        return tuple(self.names[seat[0]] for seat in self.seats) if self.header else ()


def column_kinds(rows: Sequence[Row], classify: Classifier) -> list[Kind]:
    """For each column, HAND, CARD, TEXT or BLANK."""
    check_width(max((len(row.cells) for row in rows), default=0))
    columns = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
    counts = [Counter(map(classify, filter(None, column))) for column in columns]
    card_columns = sum(2 * count[Kind.CARD] > count.total() - count[Kind.BLANK] for count in counts)
    has_hands = any(count[Kind.HAND] for count in counts)
    kinds = [_column_kind(count, card_columns < 3 and not has_hands) for count in counts]
    if not has_hands:
        kinds = _with_high_ranks(kinds, columns, classify)
    # A few hands among much text are strays, which the scanner reports row by row.
    strays = [c for c, count in enumerate(counts) if 0 < 4 * count[Kind.HAND] < count[Kind.TEXT]]
    if any(kind in HAND_KINDS and c not in strays for c, kind in enumerate(kinds)):
        return [Kind.TEXT if column in strays else kind for column, kind in enumerate(kinds)]
    return kinds


def _with_high_ranks(
    kinds: list[Kind], columns: Sequence[Sequence[str]], classify: Classifier
) -> list[Kind]:
    """Columns of such as "S13" are cards where they make the cards come in threes."""
    tried = list(kinds)
    for column, cells in enumerate(columns):
        filled = [cell for cell in cells if classify(cell) is not Kind.BLANK]
        if kinds[column] is Kind.TEXT and all(map(classify.may_be_card, filled)):
            tried[column] = Kind.CARD
    return tried if tried.count(Kind.CARD) % 3 == 0 else kinds


def _column_kind(count: Counter[Kind], vague_counts: bool) -> Kind:
    filled = count.total() - count[Kind.BLANK]
    if not filled:
        return Kind.BLANK
    if 2 * count[Kind.CARD] >= filled:
        return Kind.CARD
    likely = count[Kind.DAMAGED] + (count[Kind.VAGUE] if vague_counts else 0)
    return Kind.HAND if count[Kind.HAND] or 2 * likely > filled else Kind.TEXT


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise FileFormatError(f"there are {columns:,} columns, and the limit is {MAX_COLUMNS:,}")


def check_decoded(cells: Sequence[str], place: str) -> None:
    for cell in cells:
        if re.search("[\ud800-\udfff]", cell):
            raise FileFormatError(f"{place}: {describe_undecodable(cell)}")


def lay_out(header: Sequence[str], rows: Sequence[Row], options: Choices) -> Layout:
    """Give each column its part, from the header (if there is one) and the first rows."""
    check_width(len(header))
    classify = Classifier(options.notation)
    kinds = column_kinds(rows, classify)
    width = max(len(header), len(kinds) if _outgrows(header, rows, classify) else 0)
    kinds = (kinds + [Kind.BLANK] * width)[:width]
    labels = [" ".join(cell.split()) for cell in header[:width]] + [""] * (width - len(header))
    deal_columns = _find_key(options.deal_column, labels)
    seat_name = options.seat_column
    seat_column = None if seat_name is None else _find(seat_name, labels, "seat_column")
    keys = [*deal_columns] if seat_column is None else [*deal_columns, seat_column]
    not_hands = set() if seat_column is None else {seat_column}
    if options.notation.numbered:
        not_hands |= lists_by_player(labels, rows, classify)
    for column in (*keys, *not_hands):
        kinds[column] = Kind.TEXT
    if options.hands:
        seats = _named_seats(options.hands, labels, kinds)
    else:
        seats = found_seats(labels, kinds, options.notation.numbered, options.notify)
    if not seats:
        raise FileFormatError(no_hands_message(labels, options))
    in_seats = [column for seat in seats for column in seat]
    _check_seats(seats, in_seats + keys, labels, options.notation.max_seats)
    used = [c for c in range(width) if labels[c] or kinds[c] is not Kind.BLANK]
    carried = tuple(column for column in used if column not in in_seats)
    for column in () if options.hands else carried:
        if column in keys or column in not_hands:
            continue
        if _reads_as_hands(rows, column, classify):
            options.notify(f"column {listed(labels, [column])} was taken for ids, not for hands")
        elif _HAND_NAME.search(fold(labels[column])):
            options.notify(
                f"column {listed(labels, [column])} is named like a hand, but holds none that "
                "can be read: carried as text"
            )
    if not (header or options.hands or keys) and seats[-1][-1] == used[-1]:
        seats = _with_further_seats(seats, options.notation.max_seats)
    labels += [""] * (max(map(max, seats)) + 1 - width)
    return Layout(
        names=_distinct_names(labels),
        seats=tuple(seats),
        carried=carried,
        deal_columns=deal_columns,
        seat_column=seat_column,
        header=tuple(header),
        by_content=not options.hands,
        never_filled=frozenset(c for c in carried if kinds[c] is Kind.BLANK and not options.hands),
        not_hands=frozenset(not_hands),
    )


def _reads_as_hands(rows: Sequence[Row], column: int, classify: Classifier) -> bool:
    counts = {classify.count_cards(row.cell(column)) for row in rows[:50]}
    return counts - {0} == {3}


def _outgrows(header: Sequence[str], rows: Sequence[Row], classify: Classifier) -> bool:
    """Whether the grid is wider than its header, rather than having a few stray delimiters."""
    wider = [row for row in rows if any(cell.strip() for cell in row.cells[len(header) :])]
    if not header or 2 * len(wider) > len(rows):
        return True
    beyond = {classify(cell) for row in wider for cell in row.cells[len(header) - 1 :]}
    return bool(wider) and Kind.TEXT not in beyond


def _named_seats(hands: Sequence[str], labels: list[str], kinds: list[Kind]) -> list[Seat]:
    named = [_find_seat(name, labels) for name in hands]
    singles = [seat[0] for seat in named if len(seat) == 1]
    seen = {kinds[column] for column in singles}
    if len(singles) < len(named) or Kind.CARD not in seen or Kind.HAND in seen:
        return named
    if len(singles) % 3:
        raise FileFormatError(
            f"{option('hands')} names {len(singles)} columns of single cards, "
            "and a hand takes three"
        )
    return in_threes(singles)


def _find_seat(name: str, labels: list[str]) -> Seat:
    parts = name.split("+")
    if len(parts) not in (3, 6) or name in labels:
        parts = [name]
    return tuple(_find(part, labels, "hands") for part in parts)


def _find_key(key: str | tuple[str, ...] | None, labels: list[str]) -> tuple[int, ...]:
    if isinstance(key, str):
        key = (key,) if fold(key) in map(fold, labels) else tuple(key.split("+"))
    return tuple(_find(name, labels, "deal_column") for name in key or ())


def _find(name: str, labels: list[str], argument: str) -> int:
    """The column with this name, or else with this number."""
    matches = [column for column, label in enumerate(labels) if label == name]
    matches = matches or [c for c, label in enumerate(labels) if fold(label) == fold(name)]
    if len(matches) == 1:
        return matches[0]
    place = option(argument).rstrip("=")
    if matches:
        numbers = " and ".join(str(column + 1) for column in matches)
        raise FileFormatError(f"{place}: columns {numbers} are named {name!r}; give a number")
    if name.strip().isdecimal() and 1 <= int(name) <= len(labels):
        return int(name) - 1
    known = f"the columns are {listed(labels, range(len(labels)))}"
    if not any(labels):
        known = f"with no header, columns go by their numbers, 1 to {len(labels)}"
    raise FileFormatError(f"{place}: there is no column {name!r}; {known}")


def no_hands_message(labels: Sequence[str], options: Choices) -> str:
    among = f" among {listed(labels, range(len(labels)))}" if any(labels) else ""
    numbers = f", and use {option('codec')} if cards are numbers"
    message = f"found no column of hands{among}; name the hand columns with {option('hands')}"
    return message if options.notation.numbered else message + numbers


def _check_seats(seats: list[Seat], columns: list[int], labels: list[str], most: int) -> None:
    if len(seats) > most:
        raise FileFormatError(
            f"{len(seats)} columns hold hands, and a deal has at most {most}; "
            f"name the right ones with {option('hands')}"
        )
    repeated = [c for c, times in Counter(columns).items() if times > 1]
    if repeated:
        raise FileFormatError(f"column {listed(labels, repeated[:1])} is named twice")


def _with_further_seats(seats: list[Seat], most: int) -> list[Seat]:
    """Rows with no header may go on for as many hands as their deals have."""
    seats = list(seats)
    while 1 < len(seats) < most and seats[-1][0] == seats[-2][-1] + 1:
        if seats[-1][-1] + len(seats[-1]) >= MAX_COLUMNS:
            break
        seats.append(tuple(column + len(seats[-1]) for column in seats[-1]))
    return seats


def _distinct_names(labels: list[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    written = set(labels)
    for column, label in enumerate(labels):
        name = base = label or f"column_{column + 1}"
        copy = 1
        while name in names or (name != label and name in written):
            copy += 1
            name = f"{base}_{copy}"
        names[name] = None
    return tuple(names)
