"""Columns of hands, from lists, NumPy, pandas, polars or Arrow, as arrays of card ids."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from zjh.errors import CardError, check_errors_option, quote, refuse_columns
from zjh_fast.columns.arrow import ArrowColumn
from zjh_fast.columns.objects import (
    parse_column,
    parse_fixed_utf8,
    parse_fixed_utf32,
    parse_objects,
)
from zjh_fast.hand import Hand
from zjh_fast.id_arrays import CardIdArray

_MARK = 255
_ROWS_AT_ONCE = 1 << 20  # of a NumPy array, so that Ctrl-C gets between the pieces
_READ = ("n", "u", "U", "vu", "z", "Z", "vz", "+s")  # Arrow's nulls, texts, bytes and structs


class _Parsed(NamedTuple):
    rows: bytearray  # three card ids for each, or three marks
    first_bad: object  # the item of the first marked row


def parse_hands(
    column: object, *, errors: Literal["raise", "mark"] = "raise", jokers: bool = False
) -> NDArray[np.uint8]:
    """An `(N, 3)` array of card ids for a column of N hands, each in the order written.

    A hand is a text, or a list of three cards: texts, or a rank and a suit as a pair or an object.
    A null, or anything but three different cards, raises `CardError` with its row, counted from 0.
    With `errors="mark"` its row holds 255 instead, which the batch calls mark in turn.
    """
    check_errors_option(errors)
    rows, first_bad = _parse(column, jokers)
    if errors == "raise" and _MARK in rows:
        raise _error(rows.index(_MARK) // 3, first_bad, jokers)
    return CardIdArray((len(rows) // 3, 3), np.uint8, rows)


def _parse(column: Any, jokers: bool) -> _Parsed:
    if isinstance(column, np.ndarray):
        return _parse_numpy(column, jokers)
    # Nobody can hold a pandas object without having imported pandas.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(column, pandas.DataFrame):
        raise TypeError("expected one column of hand texts, not a table of columns")
    if pandas and isinstance(column, (pandas.Series, pandas.Index)):
        column = column.array
    if pandas and isinstance(column, pandas.api.extensions.ExtensionArray):
        return _parse_pandas(column, pandas, jokers)
    if hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__"):
        return _parse_arrow(column, jokers)
    if isinstance(column, (str, bytes, Mapping, Set)) or not isinstance(column, Iterable):
        raise TypeError(f"expected a column of hand texts, such as a list, not {quote(column)}")
    refuse_columns("the column", column)
    return _parse_list(column if type(column) is list else list(column), jokers)


def _parse_list(items: list[Any], jokers: bool) -> _Parsed:
    return _with_first_bad(parse_objects(items, jokers), items)


def _parse_arrow(source: Any, jokers: bool) -> _Parsed:
    column = ArrowColumn(source)
    *lists, innermost = column.formats
    if innermost == "+s" and not lists:
        raise TypeError("expected one column of hand texts, not a table of columns")
    # A reader that meets only empty cells guesses some type for them, so nulls of any pass.
    if innermost not in _READ and not column.is_all_null:
        raise TypeError(
            "expected a column of hand texts, but this one's type is not text; "
            "for card numbers use a Codec"
        )
    rows = parse_column(column, jokers)
    found = rows.find(_MARK)
    return _Parsed(rows, column.item(found // 3) if found >= 0 else None)


def _parse_numpy(column: NDArray[Any], jokers: bool) -> _Parsed:
    if column.ndim != 1:
        raise TypeError(f"expected one column of hand texts, not an array of shape {column.shape}")
    kind = column.dtype.kind
    # A reader that meets only empty cells calls them floats.
    if kind not in "OTSU" and len(column) and not (kind == "f" and np.isnan(column).all()):
        raise TypeError(
            f"expected a column of hand texts, not of {column.dtype}; for card numbers use a Codec"
        )
    rows = bytearray() if len(column) == 0 else _parse_piece(column[:_ROWS_AT_ONCE], jokers)
    for start in range(_ROWS_AT_ONCE, len(column), _ROWS_AT_ONCE):
        rows += _parse_piece(column[start : start + _ROWS_AT_ONCE], jokers)
    found = rows.find(_MARK) // 3
    return _Parsed(rows, column[found : found + 1].tolist()[0] if found >= 0 else None)


def _parse_piece(column: NDArray[Any], jokers: bool) -> bytearray:
    kind = column.dtype.kind
    if kind not in "SU" or np.ma.is_masked(column) or not column.itemsize:
        return parse_objects(column.tolist(), jokers)
    texts = np.require(column, column.dtype.newbyteorder("="), ["C", "ALIGNED", "ENSUREARRAY"])
    if kind == "S":
        return parse_fixed_utf8(texts[:, np.newaxis].view(np.uint8), jokers)
    return parse_fixed_utf32(texts[:, np.newaxis].view(np.uint32), jokers)


def _parse_pandas(array: Any, pandas: Any, jokers: bool) -> _Parsed:
    """pandas exports Arrow only through pyarrow, so that is used only where it holds the data."""
    if isinstance(array, pandas.arrays.ArrowExtensionArray):
        return _parse_arrow(array.__arrow_array__(), jokers)
    if not isinstance(array, pandas.Categorical):
        return _parse_numpy(np.asarray(array), jokers)
    # The code of a null is -1, which picks the marked row put at the end.
    entries = _parse(array.categories, jokers).rows + bytes([_MARK] * 3)
    rows = np.frombuffer(entries, dtype=np.uint8).reshape(-1, 3).take(array.codes, axis=0)
    return _with_first_bad(bytearray(rows), array)


def _with_first_bad(rows: bytearray, items: Any) -> _Parsed:
    found = rows.find(_MARK)
    return _Parsed(rows, items[found // 3] if found >= 0 else None)


def _error(row: int, item: object, jokers: bool) -> CardError:
    """The error that `Hand` gives for the item, with its row."""
    if isinstance(item, (np.generic, np.ndarray)):
        item = item.tolist()
    if isinstance(item, Hand):  # with a joker
        item = str(item)
    if isinstance(item, bytes):
        try:
            item = item.decode()
        except UnicodeDecodeError:
            return CardError(f"row {row}: {quote(item)} is not UTF-8; decode the column first")
    spelled = (str, dict, tuple)
    is_cards = isinstance(item, (list, tuple)) and all(isinstance(card, spelled) for card in item)
    if isinstance(item, str) or is_cards:
        try:
            Hand(cast(Any, item), jokers=jokers)
        except CardError as error:
            return type(error)(f"row {row}: {error}")
    # None, NaN and pandas' NA and NaT, without importing pandas.
    if quote(item) in ("None", "nan", "<NA>", "NaT"):
        return CardError(f'row {row}: the hand is missing; errors="mark" keeps such rows')
    return CardError(f"row {row}: {quote(item)} is not a hand's text")
