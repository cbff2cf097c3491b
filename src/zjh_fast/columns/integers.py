"""Arrays of integers from lists, masked arrays and frames, with no missing value lost."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from zjh_fast.columns.lists import map_nested

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

_NO_CARD = -1  # under every codec too
_VALUES_AT_ONCE = 1 << 16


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


def fill_masked(cards: object, unpack_bytes: bool = False) -> tuple[Any, list[int] | None]:
    """Return the cards with -1 for each that is masked or NA, and the place of the first such.

    NumPy itself would drop a mask inside a list, and would read True among integers as 1.
    """
    if type(cards) is np.ndarray and cards.dtype.kind != "O":
        return cards, None
    first: list[list[int]] = []

    def fill(value: Any, place: list[int]) -> Any:
        if isinstance(value, bytes):
            return list(value) if unpack_bytes and place else value
        if place and (type(value) is bool or getattr(value, "dtype", None) == np.bool_):
            raise TypeError(f"card ids must be integers, not {value} at {place}")
        value, mask = _values_and_mask(value)
        if type(value) is np.ndarray and value.dtype.kind == "O" and value.size:
            return map_nested(value.tolist(), fill, place)
        if mask is None or not mask.any():
            return value
        if not first:
            first.append(place + [int(at) for at in np.unravel_index(mask.argmax(), mask.shape)])
        return in_pieces(_filled, np.int64, value, mask)

    return map_nested(cards, fill, []), first[0] if first else None


def _filled(values: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    return np.where(mask, _NO_CARD, values.astype(np.int64))


def _values_and_mask(value: Any) -> tuple[Any, NDArray[np.bool_] | None]:
    """The mask is None where there is none, or where the values will be refused for their type."""
    if type(value) is np.ndarray:
        return value, None
    if value is np.ma.masked or type(value).__name__ == "NAType":
        return np.array(0), np.array(True)
    if isinstance(value, np.ma.MaskedArray):
        if value.dtype.kind == "O":
            return np.where(value.mask, np.array(None), value.data), None
        has_mask = value.dtype.kind in "iu" and value.mask is not np.ma.nomask
        return value.data, np.ma.getmaskarray(value) if has_mask else None
    if hasattr(value, "isna"):  # pandas, whose nullable integers NumPy takes for objects or floats
        types = list(value.dtypes) if value.ndim == 2 else [value.dtype]
        if all(each.kind in "iu" for each in types) and not all(map(_is_numpy_type, types)):
            return value.to_numpy(np.int64, na_value=_NO_CARD), np.asarray(value.isna())
        return np.asarray(value), None
    return value, None


def _is_numpy_type(dtype: object) -> bool:
    return isinstance(dtype, np.dtype)
