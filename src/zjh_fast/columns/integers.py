"""Arrays of integers from lists, masked arrays and frames, with no missing value lost."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from zjh_fast.columns.lists import map_nested
from zjh_fast.id_arrays import CardIdArray

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

_NO_CARD = -1  # under every codec too
_VALUES_AT_ONCE = 1 << 16
_INTEGER_TYPE = re.compile(r"\bu?int\d")


def in_pieces(
    convert: Callable[..., NDArray[Any]], dtype: DTypeLike, *arrays: NDArray[Any]
) -> NDArray[Any]:
    """Convert arrays of one shape a piece at a time, so that Ctrl-C can get between the pieces."""
    if arrays[0].size <= _VALUES_AT_ONCE:
        flat = convert(*(array.reshape(-1) for array in arrays))
        return flat.astype(dtype, copy=False).reshape(arrays[0].shape)
    converted = np.empty(arrays[0].shape, dtype)
    flat, done = converted.reshape(-1), 0
    for pieces in np.nditer(
        arrays, ["external_loop", "buffered"], order="C", buffersize=_VALUES_AT_ONCE
    ):
        piece = convert(*pieces) if len(arrays) > 1 else convert(pieces)
        flat[done : done + len(piece)] = piece
        done += len(piece)
    return converted


def fill_masked(
    cards: object, unpack_bytes: bool = False, on_ids: Callable[[], None] | None = None
) -> tuple[Any, list[int] | None]:
    """Return the cards with -1 for each that is masked or NA, and the place of the first such.

    NumPy itself would drop a mask inside a list, and would read True among integers as 1. `on_ids`
    is called if the cards hold ids that zjh made.
    """
    if type(cards) is np.ndarray and cards.dtype.kind != "O":
        return cards, None
    if type(cards) is CardIdArray and cards.dtype == np.uint8 and on_ids is None:
        return np.asarray(cards), None
    first: list[list[int]] = []

    def fill(value: Any, place: list[int]) -> Any:
        if isinstance(value, bytes):
            return list(value) if unpack_bytes and place else value
        if place and (type(value) is bool or getattr(value, "dtype", None) == np.bool_):
            raise TypeError(f"card ids must be integers, not {value} at {place}")
        value, mask = _values_and_mask(value)
        if type(value) is np.ndarray and value.dtype.kind == "O" and value.size:
            return map_nested(value.tolist(), fill, place, on_ids)
        if mask is None or not mask.any():
            return value
        if not first:
            first.append(place + [int(at) for at in np.unravel_index(mask.argmax(), mask.shape)])
        return in_pieces(_filled, np.int64, value, mask)

    return map_nested(cards, fill, [], on_ids), first[0] if first else None


def _filled(values: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    return np.where(mask, _NO_CARD, values.astype(np.int64))


def _values_and_mask(value: Any) -> tuple[Any, NDArray[np.bool_] | None]:
    """The mask is None where there is none, or where the values will be refused for their type."""
    if type(value) is np.ndarray or isinstance(value, np.generic):
        return value, None
    if value is np.ma.masked or type(value).__name__ == "NAType":
        return np.array(0), np.array(True)
    if isinstance(value, np.ma.MaskedArray):
        if value.dtype.kind == "O":
            return np.where(value.mask, np.array(None), value.data), None
        has_mask = value.dtype.kind in "iu" and value.mask is not np.ma.nomask
        return value.data, np.ma.getmaskarray(value) if has_mask else None
    return _read_columns(value) if hasattr(value, "__array__") else (value, None)


def _read_columns(frame: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """NumPy makes floats or objects of nullable and mixed integers, and integers of booleans."""
    types = _column_types(frame)
    if any("bool" in kind for kind in types):
        raise TypeError(f"card ids must be integers, but the columns are {', '.join(types)}")
    values = np.asarray(frame)
    if values.dtype.kind in "iu" or not all(_INTEGER_TYPE.search(kind) for kind in types):
        return values, None
    if values.dtype.kind == "f":
        mask = np.isnan(values)
        return np.where(mask, _NO_CARD, values.clip(max=2.0**62)).astype(np.int64), mask
    if hasattr(frame, "isna") and not any("list" in kind for kind in types):
        return frame.to_numpy(np.int64, na_value=_NO_CARD), np.asarray(frame.isna())
    return values, None


def _column_types(frame: Any) -> list[str]:
    """The names of the types in a pandas, polars or Arrow frame, or in one of its columns."""
    if hasattr(frame, "column_names"):
        types = frame.schema.types
    elif hasattr(frame, "columns"):
        types = frame.dtypes
    else:
        types = [frame.dtype if hasattr(frame, "dtype") else getattr(frame, "type", None)]
    return [str(kind).lower() for kind in types]
