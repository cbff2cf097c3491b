"""pandas' frames. Columns that Arrow holds go to the core as they are, and others as objects."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from zjh.logs.libraries import library_named
from zjh_fast.columns.arrow import ArrowColumn
from zjh_fast.columns.values import Column, ObjectColumn

ROWS_AT_ONCE = sys.maxsize
_LISTS = (list, tuple, np.ndarray)  # `read_parquet` gives NumPy's arrays for lists


def columns(frame: pd.DataFrame) -> list[tuple[Any, Any]]:
    """An index with a name is a column too."""
    index = [name for name in frame.index.names if name is not None and name not in frame]
    named = [(name, frame.index.get_level_values(name).array) for name in index]
    return named + [(name, column.array) for name, column in frame.items()]


def read(column: Any, exact: bool) -> Column | None:
    if isinstance(column.dtype, pd.ArrowDtype):
        return library_named("arrow").read(column.__arrow_array__(), exact)
    if isinstance(column, pd.arrays.ArrowExtensionArray):  # of texts
        return ArrowColumn(column.__arrow_array__())
    return ObjectColumn(column.tolist()) if exact or column.dtype.kind == "O" else None


def field(column: Any, path: Sequence[str]) -> Any:
    if not path:
        return column
    if isinstance(column.dtype, pd.ArrowDtype):
        inner = library_named("arrow").field(column.__arrow_array__(), path)
        return pd.arrays.ArrowExtensionArray(inner)
    return _as_objects([_field_of(value, path) for value in np.asarray(column)])


def take(column: Any, rows: NDArray[Any], items: NDArray[np.uint8] | None) -> Any:
    if items is not None and isinstance(column.dtype, pd.ArrowDtype):
        taken = library_named("arrow").take(column.__arrow_array__(), rows, items)
        return pd.arrays.ArrowExtensionArray(taken)
    if items is None or not _holds_objects(column):
        return column.take(rows)
    pairs = zip(np.asarray(column)[rows], items.tolist(), strict=True)
    return objects(
        [(v[at] if at < len(v) else None) if isinstance(v, _LISTS) else v for v, at in pairs]
    )


def objects(values: list[Any]) -> Any:
    # A long id would not survive the floats that pandas puts beside a null.
    has_nulls = any(value is None for value in values)
    return (
        _as_objects(values) if has_nulls else pd.Series(_as_objects(values)).infer_objects().array
    )


def numbers(values: NDArray[Any], nullable: bool) -> Any:
    return pd.arrays.IntegerArray(values, values < 0) if nullable else values


def texts(words: Sequence[str]) -> Any:
    """They have the type that this version of pandas gives to texts."""
    return pd.Series([*words, ""]).array


def pick(texts: Any, codes: NDArray[Any]) -> Any:
    return texts.take(codes, allow_fill=True)


def frame(names: Sequence[Any], columns: Sequence[Any], like: Any) -> pd.DataFrame:
    series = [
        pd.Series(c, dtype=object if _holds_objects(c) else None, copy=False) for c in columns
    ]
    return pd.DataFrame(dict(enumerate(series)), copy=False).set_axis(list(names), axis=1)


def joined(frames: Sequence[Any]) -> Any:
    return frames[0]


def _field_of(value: Any, path: Sequence[str]) -> Any:
    if not path:
        return value
    if isinstance(value, _LISTS):
        return [_field_of(item, path) for item in value]
    return _field_of(value.get(path[0]), path[1:]) if isinstance(value, dict) else None


def _holds_objects(column: Any) -> bool:
    return bool(column.dtype.name == "object")


def _as_objects(values: list[Any]) -> Any:
    return pd.Series(np.fromiter(values, object, len(values)), dtype=object).array
