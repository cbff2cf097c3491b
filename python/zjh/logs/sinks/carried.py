"""The columns that files carry, as Arrow arrays: for Parquet output, and for `zjh.evaluate`."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from zjh.errors import FileFormatError, quote
from zjh.logs.layout.fields import texts_of
from zjh.logs.libraries import arrow
from zjh.logs.libraries.arrow import pa
from zjh.logs.pipeline import Log
from zjh.logs.reader import Origin
from zjh.logs.sinks.results import places_of
from zjh_fast.logs.arrays import carried_integers, carried_values, kinds_in, packed_texts
from zjh_fast.logs.hands import RECORD, Hands
from zjh_fast.logs.notation import Notation
from zjh_fast.options import option

_UNCONVERTED = (pa.ArrowException, OverflowError, UnicodeError)


class CarriedColumns:
    """Takes each hand's values from the row that it names. Parquet's keep their own types."""

    def __init__(self, log: Log) -> None:
        is_typed = any(origin.kind in ("records", "games") for origin in log.origins)
        self._keeps_types = log.options.keep_types and is_typed
        self.natives = self._keeps_types and any(origin.library for origin in log.origins)
        self._width = len(log.columns)
        self._pieces: list[list[Any]] = []

        @cache
        def sources(origin: Origin) -> list[tuple[Any, bool]]:
            layout, leaves = origin.layout, origin.layout.leaves
            places = log.places_in(layout)
            return [(leaves[at] if at >= 0 else None, at in layout.split) for at in places]

        self._sources = sources

    def add(self, hands: Hands) -> int:
        """Take the hands' values, and return their size in bytes."""
        self._pieces.append(self._of(hands))
        return sum(piece.nbytes for piece in self._pieces[-1])

    def take(self) -> list[Any]:
        """Return a column of the values that have been added since the last call."""
        pieces, self._pieces = self._pieces or [[arrow.texts([])] * self._width], []
        return [joined(list(column)) for column in zip(*pieces, strict=True)]

    def _of(self, hands: Hands) -> list[Any]:
        if not self.natives:
            return [self._from_values(hands, column) for column in range(self._width)]
        parts = [self._of_one_batch(part) for part in hands.by_batch()]
        if len(parts) == 1:
            return parts[0]
        columns = [joined(list(pieces)) for pieces in zip(*parts, strict=True)]
        order = np.frombuffer(hands.records(), RECORD)["batch"].argsort(kind="stable").argsort()
        return [arrow.take(column, order, None) for column in columns]

    def _of_one_batch(self, hands: Hands) -> list[Any]:
        (batch,) = hands.batches
        if batch.origin.library is None:
            return [self._from_values(hands, column) for column in range(self._width)]
        (first, natives), (lines, items) = batch.native, places_of(hands)
        start, rows = batch.first_line - first, lines - batch.first_line
        return [
            self._from_values(hands, column)
            if leaf is None or leaf.path is None
            else arrow.take(
                arrow.field(natives[leaf.root].slice(start, len(batch)), leaf.path),
                rows,
                items if is_split else None,
            )
            for column, (leaf, is_split) in enumerate(self._sources(batch.origin))
        ]

    def _from_values(self, hands: Hands, column: int) -> Any:
        kinds = kinds_in(hands, column) if self._keeps_types else {"text"}
        if not kinds:
            return pa.nulls(len(hands))
        if kinds == {"integer"}:
            return arrow.with_nulls(*carried_integers(hands, column))
        if "other" in kinds and "text" not in kinds:
            values = carried_values(hands, column)
            try:
                array = pa.array(values)
                # The keys of an object may differ in every row, which no Parquet type allows.
                if not _has_struct(array.type):
                    return array
            except _UNCONVERTED:
                pass
        return arrow.packed_texts(*packed_texts(hands, column, self._keeps_types))


def joined(pieces: list[Any]) -> Any:
    """Return one column of the type that fits every piece, or of texts if there is none."""
    if len({piece.type for piece in pieces}) == 1:
        return pa.chunked_array(
            [c for p in pieces for c in getattr(p, "chunks", [p])], pieces[0].type
        )
    try:
        tables = [pa.Table.from_arrays([piece], [""]) for piece in pieces]
        return pa.concat_tables(tables, promote_options="permissive").column(0)
    except _UNCONVERTED:
        return pa.chunked_array(list(map(_as_texts, pieces)), pa.string())


def fitted(column: Any, field: Any) -> Any:
    """Return a later column in the type that the first rows gave it."""
    if column.type == field.type:
        return column
    if field.type == pa.string():
        return _as_texts(column)
    try:
        # A text stays one, even if it reads as a number, and a number is never a truth value.
        if not {pa.string(), pa.bool_()} & {column.type, field.type} or column.type == pa.null():
            return column.cast(field.type)
    except pa.ArrowException:
        pass
    raise FileFormatError(
        f"column {quote(field.name)} holds {field.type} in the first rows and {column.type} later, "
        f"and Parquet has one type to a column; give {option('keep_types', False)} to write text"
    )


def _has_struct(kind: Any) -> bool:
    return bool(pa.types.is_struct(kind) or (arrow.is_list(kind) and _has_struct(kind.value_type)))


def _as_texts(column: Any) -> Any:
    """As a column that is carried as text has them, but with its nulls."""
    values = column.to_pylist()
    shown = zip(values, texts_of(values, Notation()), strict=True)
    return pa.array([None if value is None else text for value, text in shown], pa.string())
