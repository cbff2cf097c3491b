"""polars' frames. A column of the result is an expression, so that all are made side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from zjh.frames.libraries import is_whole_card
from zjh_fast.columns.arrow import ArrowColumn
from zjh_fast.columns.values import Column, ObjectColumn

_Getter = Callable[[Any], Any]  # from a series, or an expression, to one of its fields
_TEXTS = (pl.String, pl.Categorical, pl.Enum)
_ROWS_AT_ONCE = 1 << 22  # Ctrl-C has to wait for polars, which takes about half a second for these


def columns(frame: pl.DataFrame) -> list[tuple[Any, Any]]:
    return [(column.name, column) for column in frame.get_columns()]


def flatten(name: str, column: pl.Series) -> Iterator[tuple[str, Any]]:
    return ((inner, get(column)) for inner, get in _fields(name, column.dtype, lambda x: x))


def read(column: pl.Series, exact: bool) -> Column | None:
    kind: Any = column.dtype
    while isinstance(kind, (pl.List, pl.Array)):
        kind = kind.inner
    is_printed = kind.is_temporal() or kind.is_decimal() or str(kind) in ("Int128", "UInt128")
    if kind != pl.Object and not is_printed:
        return ArrowColumn(column)
    if not exact:
        return None
    # Either may be an id, and would lose its last digits below.
    if column.dtype == pl.Time:
        return ArrowColumn(column.dt.to_string("%H:%M:%S%.f"))
    if column.dtype == pl.Duration("ns"):
        return ArrowColumn(column.to_physical().cast(pl.String) + "ns")
    if column.dtype.is_nested() or kind in (pl.Object, pl.Duration):
        return ObjectColumn(column.to_list())
    return ArrowColumn(column.cast(pl.String))


class _Expression(NamedTuple):
    """A column of the result, which can be made for any slice of its rows."""

    rows: int
    of: Callable[[slice], pl.Expr]


def take(column: pl.Series, rows: NDArray[np.int64], entries: NDArray[np.uint8] | None) -> Any:
    if isinstance(column.dtype, pl.Array) and entries is not None:
        column = column.arr.to_list()
    whole = pl.lit(column.rechunk())

    def of(part: slice) -> pl.Expr:
        taken = whole.gather(pl.Series(rows[part]))
        if entries is None or not isinstance(column.dtype, pl.List):
            return taken
        return taken.list.get(pl.lit(pl.Series(entries[part])), null_on_oob=True)

    return _Expression(len(rows), of)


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


def _fields(name: str, kind: Any, get: _Getter) -> Iterator[tuple[str, _Getter]]:
    is_list = isinstance(kind, (pl.List, pl.Array))
    struct = kind.inner if is_list else kind
    fields = {f.name: f.dtype for f in struct.fields} if isinstance(struct, pl.Struct) else {}
    if not fields or is_whole_card(name, {n: t in _TEXTS for n, t in fields.items()}, is_list):
        yield name, get
    elif is_list:
        for inner, of_item in _fields(name, struct, lambda item: item):
            yield inner, _in_each(get, of_item, isinstance(kind, pl.Array))
    else:
        for field, inner_kind in fields.items():
            yield from _fields(f"{name}.{field}", inner_kind, _field_of(get, field))


def _field_of(get: _Getter, field: str) -> _Getter:
    return lambda column: get(column).struct.field(field)


def _in_each(get: _Getter, of_item: _Getter, is_array: bool) -> _Getter:
    def getter(column: Any) -> Any:
        lists = get(column).arr.to_list() if is_array else get(column)
        return lists.list.eval(of_item(pl.element()))

    return getter
