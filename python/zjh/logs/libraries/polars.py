"""polars' frames. A column of the result is an expression, so that all are made side by side."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from zjh_fast.columns.arrow import ArrowColumn
from zjh_fast.columns.values import Column, ObjectColumn

_SEARCHED = (pl.String, pl.Categorical, pl.Enum, pl.Binary, pl.Object)
_ROWS_AT_ONCE = 1 << 22  # Ctrl-C has to wait for polars, which takes about half a second for these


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
    return pl.select(_field_of(pl.lit(column), column.dtype, path)).to_series() if path else column


def _field_of(whole: pl.Expr, kind: Any, path: Sequence[str]) -> pl.Expr:
    if not path:
        return whole
    if isinstance(kind, (pl.List, pl.Array)):
        lists = whole.arr.to_list() if isinstance(kind, pl.Array) else whole
        return lists.list.eval(_field_of(pl.element(), kind.inner, path))
    return _field_of(whole.struct.field(path[0]), kind.to_schema()[path[0]], path[1:])


class _Expression(NamedTuple):
    """A column of the result, which can be made for any slice of its rows."""

    rows: int
    of: Callable[[slice], pl.Expr]


def take(column: pl.Series, rows: NDArray[np.int64], items: NDArray[np.uint8] | None) -> Any:
    if isinstance(column.dtype, pl.Array) and items is not None:
        column = column.arr.to_list()
    whole = pl.lit(column.rechunk())

    def of(part: slice) -> pl.Expr:
        taken = whole.gather(pl.Series(rows[part]))
        if items is None or not isinstance(column.dtype, pl.List):
            return taken
        return taken.list.get(pl.lit(pl.Series(items[part])), null_on_oob=True)

    return _Expression(len(rows), of)


def objects(values: list[Any]) -> Any:
    return take(pl.Series(values, strict=False), np.arange(len(values)), None)


def numbers(values: NDArray[Any], nullable: bool) -> Any:
    def of(part: slice) -> pl.Expr:
        column = pl.lit(pl.Series(values[part]))
        return pl.when(column >= 0).then(column) if nullable else column

    return _Expression(len(values), of)


def texts(words: Sequence[str]) -> pl.Series:
    return pl.Series(words, dtype=pl.String)


def pick(texts: pl.Series, codes: NDArray[Any]) -> Any:
    def of(part: slice) -> pl.Expr:
        places = pl.lit(pl.Series(codes[part]))
        if codes[part].min(initial=0) < 0:
            places = places.cast(pl.UInt32, strict=False)
        return pl.lit(texts).gather(places)

    return _Expression(len(codes), of)


def frame(names: Sequence[Any], columns: Sequence[Any], like: Any) -> pl.DataFrame:
    named = list(zip(names, columns, strict=True))
    starts = range(0, max(columns[0].rows, 1), _ROWS_AT_ONCE)
    parts = [slice(start, start + _ROWS_AT_ONCE) for start in starts]
    frames = [pl.select(column.of(part).alias(name) for name, column in named) for part in parts]
    return pl.concat(frames, rechunk=False)
