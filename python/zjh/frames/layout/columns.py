"""Which columns of a table hold hands, and which are carried through."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest
from typing import Protocol

from zjh.errors import FileFormatError
from zjh.frames.layout.cells import Classifier, Kind, Row, fold
from zjh_fast.scan.cells import MAX_COLUMNS
from zjh_fast.scan.lines import MAX_SEATS, describe_undecodable
from zjh_fast.scan.notation import Notation

Seat = tuple[int, ...]  # the column of a hand, or the three columns of its cards

_HAND_KINDS = (Kind.HAND, Kind.CARD)
_HAND_WORD = re.compile(r"hand|card|seat|player|牌|座|玩家")
_CARD_WORD = re.compile(r"card|hand|牌|张|張|(?<![a-z])c_?\d")
_HAND_NAME = re.compile(r"(?<![a-z])(hand|cards)[\W\d_]*$|[手底的家]牌\d*$")
_CARD_NUMBER = re.compile(r"(?:card|(?<![a-z])c|牌|第)[ _]?([0-3一二三])")
_NAME_THEM = "name the columns of each hand with --hands, as in --hands a+b+c,d+e+f"
_COMPASS = re.compile(r"north|east|south|west|[nesw]|[东東南西北][家位]?")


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


@dataclass(frozen=True)
class Layout:
    """The part that each column of a table plays. Columns are numbered from 0."""

    names: tuple[str, ...]  # of every column, each different
    seats: tuple[Seat, ...]
    carried: tuple[int, ...]
    deal_columns: tuple[int, ...]  # rows that agree in all of these are one deal
    seat_column: int | None
    header: tuple[str, ...]  # as written; empty if there is none
    by_content: bool
    never_filled: frozenset[int]  # carried columns that were empty in the sample

    @property
    def hand_columns(self) -> tuple[str, ...]:
        return tuple(self.names[seat[0]] for seat in self.seats) if self.header else ()


def column_kinds(rows: Sequence[Row], classify: Classifier) -> list[Kind]:
    """For each column, HAND, CARD, TEXT or BLANK."""
    check_width(max((len(row.cells) for row in rows), default=0))
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    counts = [Counter(map(classify, filter(None, column))) for column in columns]
    card_columns = sum(2 * count[Kind.CARD] > count.total() - count[Kind.BLANK] for count in counts)
    vague_counts = card_columns < 3 and not any(count[Kind.HAND] for count in counts)
    kinds = [_column_kind(count, vague_counts) for count in counts]
    # A few hands among much text are strays, which the scanner reports row by row.
    strays = [c for c, count in enumerate(counts) if 0 < 4 * count[Kind.HAND] < count[Kind.TEXT]]
    if any(kind in _HAND_KINDS and c not in strays for c, kind in enumerate(kinds)):
        return [Kind.TEXT if column in strays else kind for column, kind in enumerate(kinds)]
    return kinds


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
    seat_name = getattr(options, "seat_column", None)
    seat_column = None if seat_name is None else _find(seat_name, labels, "--seat-column")
    keys = [*deal_columns] if seat_column is None else [*deal_columns, seat_column]
    for column in keys:
        kinds[column] = Kind.TEXT
    if options.hands:
        seats = _named_seats(options.hands, labels, kinds)
    else:
        seats = _found_seats(labels, kinds, options)
    in_seats = [column for seat in seats for column in seat]
    _check_seats(seats, in_seats + keys, labels)
    used = [c for c in range(width) if labels[c] or kinds[c] is not Kind.BLANK]
    carried = tuple(column for column in used if column not in in_seats)
    for column in () if options.hands else carried:
        if column not in keys and _reads_as_hands(rows, column, classify):
            options.notify(f"column {_listed(labels, [column])} was taken for ids, not for hands")
        elif column not in keys and _HAND_NAME.search(fold(labels[column])):
            options.notify(
                f"column {_listed(labels, [column])} is named like a hand, but holds none that "
                "can be read: carried as text"
            )
    if not (header or options.hands or options.deal_column) and seats[-1][-1] == used[-1]:
        seats = _with_further_seats(seats)
    labels += [""] * (max(map(max, seats)) + 1 - width)
    return Layout(
        names=_distinct_names(labels),
        seats=tuple(seats),
        carried=carried,
        deal_columns=deal_columns,
        seat_column=seat_column,
        header=tuple(header),
        by_content=not options.hands,
        never_filled=frozenset(column for column in carried if kinds[column] is Kind.BLANK),
    )


def _reads_as_hands(rows: Sequence[Row], column: int, classify: Classifier) -> bool:
    counts = {classify.count_cards(row.cell(column)) for row in rows[:50]}
    return counts - {0} == {3}


def _outgrows(header: Sequence[str], rows: Sequence[Row], classify: Classifier) -> bool:
    """Whether the table is wider than its header, rather than having a few stray delimiters."""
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
            f"--hands names {len(singles)} columns of single cards, and a hand takes three"
        )
    return _in_threes(singles)


def _find_seat(name: str, labels: list[str]) -> Seat:
    parts = name.split("+")
    if len(parts) != 3 or name in labels:
        parts = [name]
    return tuple(_find(part, labels, "--hands") for part in parts)


def _find_key(key: str | tuple[str, ...] | None, labels: list[str]) -> tuple[int, ...]:
    if isinstance(key, str):
        key = (key,) if fold(key) in map(fold, labels) else tuple(key.split("+"))
    return tuple(_find(name, labels, "--deal-column") for name in key or ())


def _find(name: str, labels: list[str], option: str) -> int:
    """The column with this name, or else with this number."""
    matches = [column for column, label in enumerate(labels) if label == name]
    matches = matches or [c for c, label in enumerate(labels) if fold(label) == fold(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        numbers = " and ".join(str(column + 1) for column in matches)
        raise FileFormatError(f"{option}: columns {numbers} are named {name!r}; give a number")
    if name.strip().isdecimal() and 1 <= int(name) <= len(labels):
        return int(name) - 1
    known = f"the columns are {_listed(labels, range(len(labels)))}"
    if not any(labels):
        known = f"with no header, columns go by their numbers, 1 to {len(labels)}"
    raise FileFormatError(f"{option}: there is no column {name!r}; {known}")


def _found_seats(labels: list[str], kinds: list[Kind], options: Choices) -> list[Seat]:
    if options.notation.numbered:
        kinds = _without_other_numbers(labels, kinds)
    kinds = _with_unfilled_seats(labels, kinds)
    seats: list[Seat] = []
    for kind, group in groupby(range(len(kinds)), kinds.__getitem__):
        run = list(group)
        if kind is Kind.HAND:
            seats += [(column,) for column in run]
        elif kind is Kind.CARD and len(run) % 3 == 0:
            if Kind.HAND in kinds and not _CARD_WORD.search(fold(labels[run[0]])):
                raise FileFormatError(
                    f"columns {_listed(labels, run)} may or may not be a hand's cards; {_NAME_THEM}"
                )
            _check_not_interleaved(labels, run)
            seats += _in_threes(run)
        elif (
            kind is Kind.CARD
            and len(run) == 1
            and _family(labels[run[0]]) not in _families(labels, kinds, but=run[0])
        ):
            options.notify(f"column {_listed(labels, run)} has single cards: carried, not a hand")
        elif kind is Kind.CARD:
            raise FileFormatError(
                f"columns {_listed(labels, run)} hold single cards that don't come in threes; "
                + _NAME_THEM
            )
    if not seats:
        raise FileFormatError(no_hands_message(labels, options))
    return seats


def _check_not_interleaved(labels: list[str], run: list[int]) -> None:
    """Columns in dealing order, everyone's first card and then their second, are not hands."""
    owners = [_CARD_NUMBER.sub("#", fold(labels[column])) for column in run]
    three_each = set(Counter(owners).values()) == {3}
    if three_each and any(len(set(owners[at : at + 3])) > 1 for at in range(0, len(run), 3)):
        raise FileFormatError(
            f"columns {_listed(labels, run)} don't seem to keep each hand's cards together; "
            + _NAME_THEM
        )


def no_hands_message(labels: Sequence[str], options: Choices) -> str:
    among = f" among {_listed(labels, range(len(labels)))}" if any(labels) else ""
    numbers = "" if options.notation.numbered else ", and use --codec if cards are numbers"
    return f"found no column of hands{among}; name the hand columns with --hands{numbers}"


def _without_other_numbers(labels: list[str], kinds: list[Kind]) -> list[Kind]:
    """An id or a bet can pass for a card's number, so a lone number needs a card's heading."""
    headed = [bool(_CARD_WORD.search(fold(label))) for label in labels]
    unsure = [c for c, kind in enumerate(kinds) if kind is Kind.CARD and not headed[c]]
    if unsure and Kind.HAND not in kinds and not any(headed):
        raise FileFormatError(
            f"columns {_listed(labels, unsure)} hold numbers that may or may not be cards; "
            + _NAME_THEM
        )
    _check_lists_of_numbers(labels, kinds)
    return [Kind.TEXT if column in unsure else kind for column, kind in enumerate(kinds)]


def _check_lists_of_numbers(labels: list[str], kinds: list[Kind]) -> None:
    """Three bets or a date can pass for a hand, and are suspect beside columns named as hands."""
    lists = [column for column, kind in enumerate(kinds) if kind is Kind.HAND]
    names = {column: fold(labels[column]) for column in lists}
    unsure = [c for c in lists if not (_HAND_WORD.search(names[c]) or _COMPASS.fullmatch(names[c]))]
    headed = any(_CARD_WORD.search(fold(label)) for label in labels)
    if unsure and (headed or len(unsure) < len(lists)):
        raise FileFormatError(
            f"columns {_listed(labels, unsure)} hold numbers that may or may not be hands; "
            "name the hand columns with --hands"
        )


def _with_unfilled_seats(labels: list[str], kinds: list[Kind]) -> list[Kind]:
    """Count as seats the columns that show no hand in the sample but stand where one should."""
    found = [column for column, kind in enumerate(kinds) if kind in _HAND_KINDS]
    families = {_family(labels[c]): kinds[c] for c in found if _family(labels[c])}
    result = list(kinds)
    for column, kind in enumerate(kinds):
        family = _family(labels[column])
        if kind in _HAND_KINDS:
            continue
        if family in families and (kind is Kind.BLANK or _HAND_WORD.search(family)):
            result[column] = families[family]
    for left, right in pairwise(found):
        gap = range(left + 1, right)
        whole_seats = kinds[left] is kinds[right] and (
            kinds[left] is Kind.HAND or len(gap) % 3 == 0
        )
        # Under a header, an unnamed column is a spacer; without one it is an empty seat.
        unexplained = not families and all(bool(labels[c]) == any(labels) for c in gap)
        if whole_seats and unexplained and all(kinds[c] is Kind.BLANK for c in gap):
            result[left:right] = [kinds[left]] * (right - left)
    return result


def _family(label: str) -> str:
    """What the names of a series share: "hand#" for hand1 and hand2. Empty if none."""
    name = fold(label)
    if _COMPASS.fullmatch(name):
        return "seat by compass"
    family = re.sub(r"\d+|[一二三四五六七八九十甲乙丙丁]|(?<![a-z])[a-q]$", "#", name)
    return family if family != name else ""


def _families(labels: list[str], kinds: list[Kind], *, but: int) -> set[str]:
    others = (c for c, kind in enumerate(kinds) if kind in _HAND_KINDS and c != but)
    return {_family(labels[column]) for column in others} - {""}


def _in_threes(columns: list[int]) -> list[Seat]:
    return [tuple(columns[start : start + 3]) for start in range(0, len(columns), 3)]


def _check_seats(seats: list[Seat], columns: list[int], labels: list[str]) -> None:
    if len(seats) > MAX_SEATS:
        raise FileFormatError(
            f"{len(seats)} columns hold hands, and a deal has at most {MAX_SEATS}; "
            "name the right ones with --hands"
        )
    repeated = [c for c, times in Counter(columns).items() if times > 1]
    if repeated:
        raise FileFormatError(f"column {_listed(labels, repeated[:1])} is named twice")


def _with_further_seats(seats: list[Seat]) -> list[Seat]:
    """Rows with no header may go on for as many hands as their deals have."""
    seats = list(seats)
    while 1 < len(seats) < MAX_SEATS and seats[-1][0] == seats[-2][-1] + 1:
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


def _listed(labels: Sequence[str], columns: Sequence[int]) -> str:
    shown = [repr(labels[c][:40]) if labels[c] else str(c + 1) for c in columns[:20]]
    return ", ".join(shown) + (", ..." if len(columns) > 20 else "")
