"""The NumPy side of a codec: whole arrays to and from card ids."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from zjh_fast.columns.lists import numbers_in
from zjh_fast.errors import CardError, check_errors_option

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_MARK = 255
# Past this an array indexed by number costs more to build than it saves.
_LARGEST_INDEX = 1 << 16

_MASKED = "the card is masked"
_NOT_THREE = 'a hand is missing, or is not three numbers; errors="mark" keeps such rows'

_Refusal = Callable[[int], CardError]


def decode(
    numbers: ArrayLike, known: tuple[int, ...], errors: str, refusal: _Refusal
) -> NDArray[np.uint8]:
    """`known` holds the codec's numbers, by card id."""
    check_errors_option(errors)
    lists = numbers_in(numbers)
    numbers = numbers if lists is None else lists
    values = _integer_array(numbers)
    cards = _look_up(values.reshape(-1), np.array(known, np.int64)).reshape(values.shape)
    if np.ma.is_masked(numbers):
        cards[np.ma.getmaskarray(np.asanyarray(numbers))] = _MARK
    if errors == "raise" and cards.max(initial=0) == _MARK:
        index = int(cards.argmax())
        _refuse_masked(numbers, _MASKED if lists is None else _NOT_THREE)
        raise CardError(f"{_place(index, values.shape)}{refusal(int(values.flat[index]))}")
    return cards


def encode(
    cards: ArrayLike, known: tuple[int, ...], refusal: _Refusal
) -> NDArray[np.unsignedinteger[Any]]:
    _refuse_masked(cards)
    ids = _integer_array(cards)
    if ids.min(initial=0) < 0 or ids.max(initial=0) >= len(known):
        index = int(((ids < 0) | (ids >= len(known))).argmax())
        raise CardError(f"{_place(index, ids.shape)}{refusal(int(ids.flat[index]))}")
    return np.asarray(np.array(known, dtype=np.min_scalar_type(max(known)))[ids])


def _look_up(values: NDArray[np.integer[Any]], known: NDArray[np.int64]) -> NDArray[np.uint8]:
    # A uint64 too large for int64 turns negative, which is no card's number either.
    wide = values.astype(np.int64, copy=False)
    if known.max() < _LARGEST_INDEX:
        card_by_number = np.full(known.max() + 2, _MARK, dtype=np.uint8)
        card_by_number[known] = range(len(known))
        cards = card_by_number.take(wide, mode="clip")
        cards[wide < 0] = _MARK
    else:
        by_number = known.argsort().astype(np.uint8)
        cards = by_number.take(known[by_number].searchsorted(wide), mode="clip")
        cards[known[cards] != wide] = _MARK
    return cards


def _integer_array(values: ArrayLike) -> NDArray[np.integer[Any]]:
    array = np.frombuffer(values, np.uint8) if isinstance(values, bytes) else np.asarray(values)
    if array.size == 0:
        return array.astype(np.uint8)
    if array.dtype.kind not in "iu":
        raise TypeError(f"card numbers must be integers, not {array.dtype}")
    return array


def _refuse_masked(values: ArrayLike, cause: str = _MASKED) -> None:
    if np.ma.is_masked(values):
        mask = np.ma.getmaskarray(np.asanyarray(values))
        raise CardError(_place(int(mask.argmax()), mask.shape) + cause)


def _place(flat_index: int, shape: tuple[int, ...]) -> str:
    index = ", ".join(str(axis) for axis in np.unravel_index(flat_index, shape))
    return f"at [{index}]: " if index else ""
