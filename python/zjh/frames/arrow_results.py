"""The results of files as Arrow tables: for Parquet output, and for `zjh.evaluate` on paths."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.frames.libraries import WHOLE, Library, arrow
from zjh.frames.results import Arrays
from zjh_fast.columns.values import Number, ObjectColumn
from zjh_fast.options import option
from zjh_fast.scan.notation import Notation
from zjh_fast.scan.results import CarriedTexts, Origins
from zjh_fast.scan.shown import sample_texts

ARROW = cast(Library, arrow)
_UNCONVERTED = (pa.ArrowException, OverflowError, UnicodeError)

# The rows that a batch of a source begins and ends at, and its columns by name.
Shelved = tuple[int, int, dict[str, Any]]


def carried_columns(
    arrays: Arrays,
    names: Sequence[str],
    split: set[str],
    shelf: Sequence[Shelved],
    pick: Callable[[Any, NDArray[Any]], Any] = arrow.pick,
) -> list[Any]:
    """Texts from the core, and typed values from the batches that they were read in."""
    columns = []
    for name, carried in zip(names, arrays.results.carried, strict=True):
        if isinstance(carried, CarriedTexts):
            texts = arrow.packed_texts(*carried.texts())
            columns.append(pick(texts, arrays.of(carried.codes)))
        else:
            columns.append(_taken(arrays, carried, name, name in split, shelf))
    return columns


def _taken(
    arrays: Arrays, origins: Origins, name: str, is_split: bool, shelf: Sequence[Shelved]
) -> Any:
    rows, entries = arrays.origins(origins)
    order = np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else None
    if order is not None:
        rows, entries = rows[order], entries[order]
    pieces: list[Any] = [pa.nulls(origins.rows.nulls)]  # which sort first
    for first, end, columns in shelf:
        share = slice(*np.searchsorted(rows, [first, end]))
        here, column = rows[share] - first, columns.get(name)
        if isinstance(column, list):
            pairs = zip(
                map(column.__getitem__, here.tolist()), entries[share].tolist(), strict=True
            )
            pieces.append([v if at == WHOLE else v[at] if at < len(v) else None for v, at in pairs])
        elif column is None:
            pieces.append(pa.nulls(len(here)))
        else:
            pieces.append(arrow.take(column, here, entries[share] if is_split else None))
    column = _joined(pieces)
    return column if order is None else arrow.take(column, order.argsort(), None)


def _joined(pieces: list[Any]) -> Any:
    """One column of the type that fits every piece, or of texts if there is none."""
    try:
        arrays = [pa.array(_numbered(p)) if isinstance(p, list) else p for p in pieces]
        tables = [pa.Table.from_arrays([array], [""]) for array in arrays]
        return pa.concat_tables(tables, promote_options="permissive").column(0)
    except _UNCONVERTED:
        return pa.chunked_array([_as_texts(piece) for piece in pieces], pa.string())


def fitted(column: Any, field: Any) -> Any:
    """A later column, in the type that the first rows gave it."""
    if column.type == field.type:
        return column
    if field.type == pa.string():
        return _as_texts(column)
    try:
        if column.type != pa.string():  # a text stays one, even if it reads as a number
            return column.cast(field.type)
    except pa.ArrowException:
        pass
    raise FileFormatError(
        f"column {quote(field.name)} holds {field.type} in the first rows and {column.type} later, "
        f"and Parquet has one type to a column; do without {option('keep_types', True)}"
    )


def _as_texts(column: Any) -> Any:
    """As a column that is carried as text has them, but with its nulls."""
    items = column if isinstance(column, list) else column.to_pylist()
    shown = sample_texts(ObjectColumn(items), len(items), Notation())
    texts = [text.encode(errors="replace") for text in shown]  # a marked row's may be undecodable
    return pa.array([None if i is None else t for i, t in zip(items, texts, strict=True)], "str")


def _numbered(value: Any) -> Any:
    """JSON's numbers are held as they were written, until a type is wanted."""
    if isinstance(value, list):
        return value if {*map(type, value)} <= {int, str} else list(map(_numbered, value))
    if isinstance(value, dict):
        return {key: _numbered(item) for key, item in value.items()}
    if isinstance(value, Number):
        return int(value) if value.lstrip("-").isdigit() and len(value) < 99 else float(value)
    return value
