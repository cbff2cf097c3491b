"""pyarrow's tables, and the columns of Parquet files."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.extras import require
from zjh_fast.columns.arrow import ArrowColumn
from zjh_fast.columns.values import Column

pa: Any = require("pyarrow", "parquet")
types = pa.types

ROWS_AT_ONCE = sys.maxsize
_TEXTS = (pa.string(), pa.large_string(), pa.string_view())
_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view())


def columns(frame: Any) -> list[tuple[Any, Any]]:
    if not isinstance(frame, (pa.Table, pa.RecordBatch)):
        if not types.is_struct((whole := pa.chunked_array(frame)).type):
            raise TypeError("expected a frame, not one column; `parse_hands` takes those")
        return list(zip([field.name for field in whole.type], whole.flatten(), strict=True))
    return list(zip(frame.schema.names, frame.columns, strict=True))


def read(column: Any, exact: bool = True) -> Column | None:
    """What the core can't read, such as a time, reaches it as Python would print it."""
    if exact and not _is_read(column.type):
        column = _each_chunk(_printed, column)
    loaded = ArrowColumn(column)
    return loaded if exact or loaded.model is not None else None


def field(column: Any, path: Sequence[str]) -> Any:
    if not path:
        return column
    if isinstance(column, pa.ChunkedArray):
        return _each_chunk(lambda chunk: field(chunk, path), column)
    if is_list(column.type):
        return _with_items(column, field(column.values, path))
    return field(column.flatten()[column.type.get_all_field_indices(path[0])[0]], path[1:])


def take(column: Any, rows: NDArray[Any], items: NDArray[np.uint8] | None) -> Any:
    if items is not None and is_list(column.type):
        lengths = _each_chunk(lambda lists: lists.value_lengths(), column)
        sizes = np.append(lengths.fill_null(0), np.int64(0))  # the last serves row -1
        starts = sizes.cumsum() - sizes
        rows = np.where(items < sizes[rows], starts[rows] + items, -1)
        column = _each_chunk(lambda lists: lists.flatten(), column)
    indices = numbers(rows, nullable=True)
    try:
        return column.take(indices)
    except pa.ArrowNotImplementedError:  # of views, which polars exports
        return column.cast(_without_views(column.type)).take(indices).cast(column.type)


def objects(values: list[Any]) -> Any:
    return pa.array(values)


def numbers(values: NDArray[Any], nullable: bool) -> Any:
    has_nulls = nullable and len(values) and values.min() < 0
    return with_nulls(values, values >= 0 if has_nulls else None)


def with_nulls(values: NDArray[Any], is_there: NDArray[Any] | None) -> Any:
    # pa.array would import pandas, which takes as long as a million deals.
    kind = pa.type_for_alias(values.dtype.name)
    return pa.Array.from_buffers(kind, len(values), [_validity(is_there), pa.py_buffer(values)])


def texts(words: Sequence[str]) -> Any:
    encoded = [word.encode(errors="replace") for word in words]
    return packed_texts(np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded))


def packed_texts(offsets: NDArray[np.int32], utf8: bytes, is_there: Any = None) -> Any:
    buffers = pa.py_buffer(offsets), pa.py_buffer(utf8), _validity(is_there)
    return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)


def _validity(is_there: NDArray[Any] | None) -> Any:
    if is_there is None or is_there.all():
        return None
    return pa.py_buffer(np.packbits(is_there, bitorder="little"))


def pick(texts: Any, codes: NDArray[Any]) -> Any:
    return texts.take(numbers(codes, nullable=True))


def coded(texts: Any, codes: NDArray[Any]) -> Any:
    """As `pick`, but as a dictionary array, which copies no text."""
    return pa.DictionaryArray.from_arrays(numbers(codes, nullable=True), texts, safe=False)


def frame(names: Sequence[Any], columns: Sequence[Any], like: Any = None) -> Any:
    kind = pa.RecordBatch if isinstance(like, pa.RecordBatch) else pa.Table
    return kind.from_arrays(list(columns), list(names))


def joined(frames: Sequence[Any]) -> Any:
    return frames[0]


def _plain(kind: Any) -> Any:
    return kind.value_type if types.is_dictionary(kind) else kind


def is_list(kind: Any) -> bool:
    return bool(types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind))


def _list_like(kind: Any, items: Any) -> Any:
    return (
        pa.large_list(items)
        if types.is_large_list(kind)
        else pa.list_(items, getattr(kind, "list_size", -1))
    )


def _with_items(lists: Any, items: Any) -> Any:
    kind = _list_like(lists.type, items.type)
    buffers = lists.buffers()[: kind.num_buffers]
    return pa.Array.from_buffers(kind, len(lists), buffers, offset=lists.offset, children=[items])


def _without_views(kind: Any) -> Any:
    if is_list(kind):
        return _list_like(kind, _without_views(kind.value_type))
    if types.is_struct(kind):
        return pa.struct([field.with_type(_without_views(field.type)) for field in kind])
    return {_TEXTS[2]: _TEXTS[1], _BYTES[2]: _BYTES[1]}.get(kind, kind)


def _each_chunk(change: Callable[[Any], Any], column: Any) -> Any:
    if not isinstance(column, pa.ChunkedArray):
        return change(column)
    return pa.chunked_array(map(change, column.chunks or [pa.nulls(0, column.type)]))


def _is_read(kind: Any) -> bool:
    """Whether the core reads this type."""
    kind = _plain(kind)
    if is_list(kind) or types.is_struct(kind) or types.is_map(kind):
        return all(_is_read(kind.field(at).type) for at in range(kind.num_fields))
    others = (pa.null(), pa.bool_(), pa.float32(), pa.float64(), *_TEXTS, *_BYTES)
    return kind in others or types.is_integer(kind) or types.is_fixed_size_binary(kind)


def _printed(array: Any) -> Any:
    kind = array.type
    if _is_read(kind):
        return array
    if types.is_dictionary(kind):
        return _printed(array.dictionary_decode())
    if is_list(kind):
        return _with_items(array, _printed(array.values))
    if types.is_map(kind):
        return pa.MapArray.from_arrays(
            array.offsets, _printed(array.keys), _printed(array.items), mask=array.is_null()
        )
    if types.is_struct(kind):
        fields = list(map(_printed, array.flatten()))
        return pa.StructArray.from_arrays(fields, [f.name for f in kind], mask=array.is_null())
    if types.is_timestamp(kind) or types.is_time(kind):
        return _printed_times(array.cast("string"), kind)
    if types.is_date(kind) or types.is_decimal(kind):
        return array.cast("string")  # Python has no year 0
    return pa.array([None if value is None else str(value) for value in array.to_pylist()], "str")


def _printed_times(times: Any, kind: Any) -> Any:
    """From Arrow's 20:15:00.000+0800 to Python's 20:15:00+08:00."""
    import pyarrow.compute as pc

    edits = {
        "s": [],
        "ms": [(r"(\.\d+)", r"\1~"), ("~", "000"), (".000000", "")],
        "us": [(".000000", "")],
        "ns": [(r"(\.\d{6})000", r"\1"), (r"\.000000($|[^\d])", r"\1")],
    }[kind.unit]
    if getattr(kind, "tz", None):
        edits += [("Z", "+00:00")] if kind.tz == "UTC" else [(r"(\d\d)$", r":\1")]
    for old, new in edits:
        replace = pc.replace_substring_regex if "\\" in old else pc.replace_substring
        times = replace(times, old, new)
    return times
