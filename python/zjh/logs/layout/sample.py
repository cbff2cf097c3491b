"""The first rows of a log as text, which is what its layout is decided from."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from zjh.logs.layout.cells import Classifier, Kind, Row
from zjh.logs.layout.fields import Field
from zjh.logs.layout.kinds import column_kinds, thinned
from zjh.logs.layout.labels import fold
from zjh.logs.layout.seats import (
    CARD_NUMBER,
    PLAYERS_NAME,
    seats_by_rank_and_suit,
)
from zjh.logs.options import SAMPLE_ROWS, Options
from zjh_fast.logs.batch import Batch
from zjh_fast.logs.shown import cell_texts


def rows_of(
    sample: Sequence[Batch], width: int, options: Options, by_player: Collection[int] = ()
) -> list[Row]:
    """The sample as text. A list with an item for each player is shown by its first item."""
    rows: list[Row] = []
    for batch in sample:
        sound = [at for at in range(len(batch)) if at not in batch.complaints]
        del sound[SAMPLE_ROWS - len(rows) :]
        texts = [
            cell_texts(batch, c, sound, options.notation, c in by_player) for c in range(width)
        ]
        rows += map(Row, map(batch.line, sound), map(list, zip(*texts, strict=True)))
    return rows


def grid_width(header: Sequence[str], rows: Sequence[Row], classify: Classifier) -> int:
    """A grid may be wider than its header, but a few stray delimiters don't make it so."""
    wider = [row for row in rows if any(cell.strip() for cell in row.cells[len(header) :])]
    beyond = {classify(cell) for row in wider for cell in row.cells[len(header) - 1 :]}
    is_wider = not header or 2 * len(wider) > len(rows) or (wider and Kind.TEXT not in beyond)
    return len(rows[0].cells) if rows and is_wider else 0


def lists_of_players(
    leaves: Sequence[Field], sample: Sequence[Batch], options: Options, classify: Classifier
) -> set[int]:
    """The fields of those lists of objects in which an object has a hand, and is not a card."""
    in_lists = {column for column, leaf in enumerate(leaves) if leaf.listed_in is not None}
    if not in_lists:
        return set()
    items = thinned(rows_of(sample, len(leaves), options, in_lists), classify)
    found: set[int] = set()
    for parent in {leaves[column].listed_in for column in in_lists}:
        columns = sorted(column for column in in_lists if leaves[column].listed_in == parent)
        keys = [fold(leaves[column].key) for column in columns]
        kinds = column_kinds([Row(0, [row.cell(c) for c in columns]) for row in items], classify)
        numbered = [key for key in keys if CARD_NUMBER.search(key)]
        is_keyed = leaves[columns[0]].path is None
        cards = len(numbered) if classify.numbered else max(len(numbered), kinds.count(Kind.CARD))
        has_cards = cards >= 3 or seats_by_rank_and_suit(keys)
        if Kind.HAND in kinds or is_keyed or has_cards or PLAYERS_NAME.search(fold(parent or "")):
            found.update(columns)
    return found
