"""What each column of a sample holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from zjh.errors import FileFormatError
from zjh.logs.layout.cells import HAND_KINDS, Classifier, Kind, Row
from zjh_fast.logs.batch import MAX_COLUMNS

_ROWS_TO_CLASSIFY = 50


def thinned(rows: Sequence[Row], classify: Classifier) -> Sequence[Row]:
    """Return evenly spaced rows, and one of each other shape. Classifying all would be slow."""
    if len(rows) < 2 * _ROWS_TO_CLASSIFY:
        return rows
    shapes = [tuple(map(classify.count_cards, row.cells)) for row in rows]
    spaced = range(0, len(rows), len(rows) // _ROWS_TO_CLASSIFY)
    others = dict(zip(shapes, range(len(rows)), strict=True))
    for at in spaced:
        others.pop(shapes[at], None)
    return [rows[at] for at in sorted([*spaced, *others.values()])]


def column_kinds(rows: Sequence[Row], classify: Classifier) -> list[Kind]:
    """Return HAND, CARD, LABELLED, TEXT or BLANK for each column."""
    check_width(max((len(row.cells) for row in rows), default=0))
    columns = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
    counts = [Counter(map(classify, filter(None, column))) for column in columns]
    card_columns = sum(2 * count[Kind.CARD] > count.total() - count[Kind.BLANK] for count in counts)
    has_hands = any(count[Kind.HAND] for count in counts)
    kinds = [_column_kind(count, card_columns < 3 and not has_hands) for count in counts]
    if not has_hands:
        kinds = _with_high_ranks(kinds, columns, classify)
    # A few hands among much text are strays, which the row kernel reports row by row.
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
    if count[Kind.HAND] or 2 * likely > filled:
        return Kind.HAND
    return Kind.LABELLED if 2 * count[Kind.LABELLED] > filled else Kind.TEXT


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise FileFormatError(f"there are {columns:,} columns, and the limit is {MAX_COLUMNS:,}")
