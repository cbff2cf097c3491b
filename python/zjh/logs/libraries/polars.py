"""polars' frames. A column of the result is an expression, so that all are made side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from zjh_fast.columns.arrow import ArrowColumn
from zjh_fast.columns.values import Column, ObjectColumn

_SEARCHED = (pl.String, pl.Categorical, pl.Enum, pl.Binary, pl.Object)
# Each part is made while the next is read, from arrays that are still in the processor's cache.
ROWS_AT_ONCE = 1 << 17


def columns(frame: pl.DataFrame) -> list[tuple[Any, Any]]:
    return [(column.name, column) for column in frame.get_columns()]


def read(column: pl.Series, exact: bool) -> Column | None:
    if not (exact or column.dtype.is_nested() or column.dtype in _SEARCHED):
        return None
    if _is_read(column.dtype) or (not exact and column.dtype != pl.Object):
        return ArrowColumn(column)
    # Either may be an id, and would lose its last digits below.
    if column.dtype == pl.Time:
        return ArrowColumn(column.dt.to_string("%H:%M:%S%.f"))
    if column.dtype == pl.Duration("ns"):
        return ArrowColumn(column.to_physical().cast(pl.String) + "ns")
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Duration):
        return ObjectColumn(column.to_list())
    return ArrowColumn(column.cast(pl.String))


def _is_read(kind: Any) -> bool:
    """Say whether the core reads every value of this type."""
    if isinstance(kind, (pl.List, pl.Array)):
        return _is_read(kind.inner)
    if isinstance(kind, pl.Struct):
        return all(_is_read(inner.dtype) for inner in kind.fields)
    is_printed = kind.is_temporal() or kind.is_decimal() or str(kind) in ("Int128", "UInt128")
    return kind != pl.Object and not is_printed


def field(column: pl.Series, path: Sequence[str]) -> pl.Series:
    inner = pl.select(_field_of(pl.lit(column), column.dtype, path)).to_series() if path else column
    return inner.rechunk()


def _field_of(whole: pl.Expr, kind: Any, path: Sequence[str]) -> pl.Expr:
    if not path:
        return whole
    if isinstance(kind, (pl.List, pl.Array)):
        lists = whole.arr.to_list() if isinstance(kind, pl.Array) else whole
        return lists.list.eval(_field_of(pl.element(), kind.inner, path))
    return _field_of(whole.struct.field(path[0]), kind.to_schema()[path[0]], path[1:])


def take(column: pl.Series, rows: NDArray[Any], items: NDArray[np.uint8] | None) -> pl.Expr:
    taken = pl.lit(column).gather(pl.Series(rows))
    if items is None or not isinstance(column.dtype, (pl.List, pl.Array)):
        return taken
    lists = taken.arr.to_list() if isinstance(column.dtype, pl.Array) else taken
    return lists.list.get(pl.lit(pl.Series(items)), null_on_oob=True)


def objects(values: list[Any]) -> pl.Expr:
    return pl.lit(pl.Series(values, strict=False))


def numbers(values: NDArray[Any], nullable: bool) -> pl.Expr:
    column = pl.lit(pl.Series(values))
    return pl.when(column >= 0).then(column) if nullable else column


def texts(words: Sequence[str]) -> pl.Series:
    return pl.Series(words, dtype=pl.String)


def pick(texts: pl.Series, codes: NDArray[Any]) -> pl.Expr:
    if codes.min(initial=0) < 0:
        return pl.lit(texts).gather(pl.lit(pl.Series(codes)).cast(pl.UInt32, strict=False))
    return pl.lit(texts).gather(pl.Series(codes.astype(np.uint32)))


def frame(names: Sequence[Any], columns: Sequence[Any], like: Any) -> pl.DataFrame:
    return pl.select(column.alias(name) for name, column in zip(names, columns, strict=True))


def joined(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, how="vertical_relaxed", rechunk=False)
