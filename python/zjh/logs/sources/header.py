"""Where a grid's deals begin: its title rows, its header, and the first row of data.

A row is left out of the data only on evidence. Whatever might be a damaged deal is handed to the
row kernel, which reports it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from zjh.errors import FileFormatError
from zjh.logs.layout.cells import DATE, Classifier, Kind, Row, is_remark
from zjh.logs.layout.kinds import column_kinds, thinned
from zjh.logs.layout.labels import fold
from zjh.logs.layout.seats import seats_by_rank_and_suit
from zjh.logs.options import MAX_TITLE_ROWS, Options
from zjh_fast.options import option

_HEADING_WORD = re.compile(
    r"(?<![a-z])(hands?|cards?|seats?|players?|deals?|games?|rounds?|tables?|id|name|winner|time"
    r"|suit|north|east|south|west|[phc]\d)(?![a-z])"
    r"|(?<![弃棄看无無没沒暗闷])牌|座|家|局|桌|号|號|序|名|时间|時間|花色"
)
# "c1" and "H2" head columns, and are cards too.
_LABEL = re.compile(r"[cdhs]([01]?\d|[2-6][1-3])", re.I)
_LETTERED = re.compile(r"[cdhs][_-]?a", re.I)
_SUIT_FIRST = re.compile(r"[cdhs](10|[1-9ajqkt])", re.I)
_LIKE_CARDS = re.compile(
    r"^([2-9ajqkt][shdc]){2}.|^[shdc]\d\d$|\bof (spades|hearts|diamonds|clubs)"
    r"|(黑桃|[红紅][桃心]|[梅草]花|方[块塊片])[一二三四五六七八九十尖勾圈凯]",
    re.I,
)
# What stands in a row for a hand that was not seen, though it has a heading's word in it.
_NO_HAND = re.compile(r"(no|not|without) [a-z]|[未无無没沒不]|[弃棄]牌", re.I)


class Parts(NamedTuple):
    titles: Sequence[Row]
    header: Row | None
    body: Sequence[Row]

    @property
    def first_line(self) -> int:
        """The line after the last row that is left out."""
        last = self.header or (self.titles[-1] if self.titles else None)
        return last.line + 1 + sum(cell.count("\n") for cell in last.cells) if last else 1


def divide(rows: Sequence[Row], options: Options, classify: Classifier, place: str) -> Parts:
    """Divide a grid's first rows, and say which were left out."""
    rows = [row for row in rows if row.line == options.header or not is_remark(row.cells, classify)]
    if options.header is not None:
        return _divide_at(options.header, rows)
    parts = _divide_by_content(rows, options, classify)
    for row in parts.titles:
        options.note(f"{place} {row.line}: skipped as a title: {_quoted(row)}")
    if parts.header and not has_heading_word(parts.header) and not options.names_columns:
        options.note(f"{place} {parts.header.line}: taken as the header: {_quoted(parts.header)}")
    return parts


def _divide_by_content(rows: Sequence[Row], options: Options, classify: Classifier) -> Parts:
    first = next((at for at in range(len(rows)) if _is_deal(rows, at, classify)), None)
    if first is None:
        _check_titles(rows, classify)
        return _divide_by_words(rows, options)
    above, body = rows[: min(first, MAX_TITLE_ROWS + 1)], rows[first:]
    kinds = column_kinds(thinned(body, classify), classify)
    headers = [at for at, row in enumerate(above) if _can_head(row, body, kinds, classify)]
    if first > len(above) and all(rows[at].cells != rows[first - 1].cells for at in headers):
        if _can_head(rows[first - 1], body, kinds, classify):
            raise _too_many_titles(rows[first - 1])
        if not any(has_heading_word(rows[at]) for at in headers):
            _check_titles(rows[:first], classify)
    if headers:
        best = max(headers, key=lambda at: (has_heading_word(rows[at]), at))
        return Parts(rows[:best], rows[best], rows[best + 1 :])
    titles = list(takewhile(lambda row: _is_title(row, classify), above))
    return Parts(titles, None, rows[len(titles) :])


def has_heading_word(row: Row) -> bool:
    return any(_HEADING_WORD.search(fold(cell)) for cell in row.cells if len(cell) < 40)


def _divide_at(line: int, rows: Sequence[Row]) -> Parts:
    if line == 0:
        return Parts((), None, rows)
    for at, row in enumerate(rows):
        if row.line == line:
            return Parts(rows[:at], row, rows[at + 1 :])
    raise FileFormatError(f"{option('header', line)}: no row begins on that line")


def _check_titles(rows: Sequence[Row], classify: Classifier) -> None:
    titles = rows[: MAX_TITLE_ROWS + 1]
    if len(titles) > MAX_TITLE_ROWS and all(_is_title(row, classify) for row in titles):
        raise _too_many_titles(titles[-1])


def _too_many_titles(row: Row) -> FileFormatError:
    return FileFormatError(
        f"line {row.line}: no deal has come by {_quoted(row)}, and the limit is {MAX_TITLE_ROWS} "
        f"title rows; if there is a header, give its line with {option('header')}"
    )


def _divide_by_words(rows: Sequence[Row], options: Options) -> Parts:
    """With no hand to go by, a header is a row that holds the names given, or familiar words."""
    names = {fold(name) for name in options.named if not name.isdecimal()}
    for at, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if names & set(map(fold, row.cells)) or seats_by_rank_and_suit(row.cells):
            return Parts(rows[:at], row, rows[at + 1 :])
    if rows and has_heading_word(rows[0]):
        return Parts((), rows[0], rows[1:])
    return Parts((), None, rows)


def _is_deal(rows: Sequence[Row], index: int, classify: Classifier) -> bool:
    row, below = rows[index], rows[index + 1 :]
    if not {Kind.HAND, Kind.DAMAGED, Kind.VAGUE, Kind.LABELLED}.isdisjoint(
        map(classify, row.cells)
    ):
        return True
    cards = [cell.strip() for cell in row.cells if classify(cell) is Kind.CARD]
    if len(cards) < (3 if classify.numbered else 2):
        return _is_deal_of_high_ranks(row, below, classify)
    if _label_numbers(cards)[:2] != [1, 2]:
        return True
    # What is left is c1, c2, c3: headings, or else the clubs A-2-3.
    others = Row(row.line, [cell for cell in row.cells if cell.strip() not in cards])
    if has_heading_word(others) or len(cards) % 3:
        return False
    cells = (cell.strip() for other in below for cell in other.cells)
    if any(classify(cell) is Kind.CARD and _SUIT_FIRST.fullmatch(cell) for cell in cells):
        raise _header_or_deal(row)
    return not below


def _is_deal_of_high_ranks(row: Row, below: Sequence[Row], classify: Classifier) -> bool:
    """Say whether a row is a deal once 0 and 11 to 14 count as ranks, as in S13."""
    cards = [cell.strip() for cell in row.cells if classify.may_be_card(cell)]
    numbers = _label_numbers(cards)
    if numbers[-3:] != [11, 12, 13]:
        return len(cards) >= 3 and max(numbers, default=2) > 1
    columns = [column for column, cell in enumerate(row.cells) if cell.strip() in cards[-3:]]
    cells = (other.cell(column) for other in below for column in columns)
    if any(classify(cell) is Kind.TEXT and classify.may_be_card(cell) for cell in cells):
        raise _header_or_deal(row)
    return False


def _label_numbers(cards: list[str]) -> list[int]:
    """The numbers of cells such as c1, c2, c3, which may name columns or be the clubs A-2-3."""
    return [int(card[1:]) for card in cards] if all(map(_LABEL.fullmatch, cards)) else []


def _header_or_deal(row: Row) -> FileFormatError:
    return FileFormatError(
        f"line {row.line}: {_quoted(row)} may be a header or a deal; "
        f"say which with {option('header', row.line)} or {option('header', False)}"
    )


def _can_head(row: Row, body: Sequence[Row], kinds: list[Kind], classify: Classifier) -> bool:
    """Whether `row` names the columns of `body`, and is not one more row like them."""
    used = [column for column, kind in enumerate(kinds) if kind is not Kind.BLANK]
    hands = [column for column in used if kinds[column] is not Kind.TEXT] or used
    others = [column for column in used if column not in hands]
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    names = [name for column in hands if (name := row.cell(column).strip())]
    if _counts_from(0, filled):  # what pandas calls columns that have no names
        return len(names) == len(hands)
    is_seat_numbers = len(names) > 1 and (_counts_from(0, names) or _counts_from(1, names))
    if is_seat_numbers and Kind.CARD not in kinds:
        return not any(row.cell(column).strip().isdigit() for column in others)
    numbered = [column for column in others if _has_only_numbers(body, column)]
    has_index = 0 in numbered and not row.cell(0).strip()  # pandas gives its index no name
    if len(hands) == 1 and not names:  # then the hands are the index
        names, has_index = [row.cell(column).strip() for column in numbered], True
    # Over whole hands, a heading such as h_a may also spell a card.
    words = [name for name in names if Kind.CARD in kinds or not _LETTERED.fullmatch(name)]
    if not words or len(filled) + has_index < min(2, len(used)):
        return False
    if not all(_is_name(word, classify) and not _NO_HAND.match(word) for word in words):
        return False
    if all(_HEADING_WORD.search(fold(name)) for name in names) and others:
        return True  # even if another heading is also a value of its column, as "win" may be
    body = [other for other in body if other.cells != row.cells]  # exports joined end to end
    alike = [_is_like_its_column(row.cell(c), [r.cell(c) for r in body[:50]]) for c in used]
    if sum(alike) > (has_heading_word(row) and len(others) > 1):
        return False
    return has_heading_word(row) or len(set(names)) == len(names)


def _has_only_numbers(rows: Sequence[Row], column: int) -> bool:
    return not any(character.isalpha() for row in rows for character in row.cell(column))


def _counts_from(first: int, names: list[str]) -> bool:
    return names == [str(first + step) for step in range(len(names))]


def _is_name(cell: str, classify: Classifier) -> bool:
    if _LABEL.fullmatch(cell):
        return True
    if _LIKE_CARDS.search(cell):
        return False
    return classify(cell) is Kind.TEXT and any(map(str.isalpha, cell))


def _is_like_its_column(cell: str, column: list[str]) -> bool:
    cell = cell.strip()
    if not cell or _HEADING_WORD.fullmatch(fold(cell)):
        return False
    shapes = {_shape(value.strip()) for value in column}
    has_digit = any(map(str.isdigit, cell))
    return _shape(cell) in shapes and (has_digit or not _HEADING_WORD.search(fold(cell)))


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _is_title(row: Row, classify: Classifier) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    return len(filled) == 1 and (_is_name(filled[0], classify) or bool(DATE.fullmatch(filled[0])))


def _quoted(row: Row) -> str:
    text = ", ".join(cell.strip() for cell in row.cells if cell.strip())
    return repr(text if len(text) <= 60 else text[:57] + "...")
