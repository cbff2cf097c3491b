"""pandas' frames. Columns that Arrow holds go to the core as they are, and others as objects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from zjh.frames.libraries import WHOLE
from zjh.frames.typed import SAMPLE_ROWS
from zjh_fast.columns import records
from zjh_fast.columns.values import Column, ObjectColumn

_LISTS = (list, tuple, np.ndarray)


def columns(frame: pd.DataFrame) -> list[tuple[Any, Any]]:
    """An index with a name is a column too."""
    index = [name for name in frame.index.names if name is not None and name not in frame]
    named = [(name, frame.index.get_level_values(name).array) for name in index]
    return named + [(name, column.array) for name, column in frame.items()]


def flatten(name: str, column: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(column.dtype, pd.ArrowDtype):
        from zjh.frames.libraries import arrow

        for inner, values in arrow.flatten(name, column.__arrow_array__()):
            yield inner, pd.arrays.ArrowExtensionArray(values)
        return
    values = np.asarray(column) if _holds_objects(column) else np.empty(0)
    sample = _as_records(name, values[pd.notna(values)][:SAMPLE_ROWS])
    if all(list(records.flatten(record)) == [name] for record in sample):
        yield name, column
        return
    rows = [records.flatten(record) for record in _as_records(name, values)]
    names = dict.fromkeys(inner for row in rows for inner in row if inner != name)
    for inner in names:
        yield inner, _objects([row.get(inner) for row in rows])


def read(column: Any, exact: bool) -> Column | None:
    if isinstance(column, pd.arrays.ArrowExtensionArray):
        from zjh.frames.libraries import arrow

        return arrow.read(column.__arrow_array__(), exact)
    return ObjectColumn(column.tolist()) if exact or column.dtype.kind == "O" else None


def take(column: Any, rows: NDArray[np.int64], entries: NDArray[np.uint8] | None) -> Any:
    if entries is not None and isinstance(column.dtype, pd.ArrowDtype):
        from zjh.frames.libraries import arrow

        return pd.arrays.ArrowExtensionArray(arrow.take(column.__arrow_array__(), rows, entries))
    if entries is None or not _holds_objects(column):
        return column.take(rows)
    pairs = zip(np.asarray(column)[rows], entries.tolist(), strict=True)
    items = [v if at == WHOLE else v[at] if at < WHOLE - 1 else None for v, at in pairs]
    # A long id would not survive the floats that pandas puts beside a null.
    has_nulls = any(item is None for item in items)
    return _objects(items) if has_nulls else pd.Series(_objects(items)).infer_objects().array


def numbers(values: NDArray[Any], nullable: bool) -> Any:
    return pd.arrays.IntegerArray(values, values < 0) if nullable else values


def texts(words: Sequence[str]) -> Any:
    """In the type that this version of pandas gives to texts."""
    return pd.Series([*words, ""]).array


def pick(texts: Any, codes: NDArray[Any]) -> Any:
    return texts.take(codes, allow_fill=True)


def frame(names: Sequence[Any], columns: Sequence[Any], like: Any) -> pd.DataFrame:
    series = [
        pd.Series(c, dtype=object if _holds_objects(c) else None, copy=False) for c in columns
    ]
    return pd.DataFrame(dict(enumerate(series)), copy=False).set_axis(list(names), axis=1)


def _holds_objects(column: Any) -> bool:
    return bool(column.dtype.name == "object")


def _objects(items: list[Any]) -> Any:
    return pd.Series(np.fromiter(items, object, len(items)), dtype=object).array


def _as_records(name: str, values: NDArray[Any]) -> Iterator[dict[str, Any]]:
    """`read_parquet` gives NumPy's arrays for lists."""
    return ({name: list(value) if isinstance(value, _LISTS) else value} for value in values)
