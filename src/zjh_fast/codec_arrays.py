"""The NumPy side of a codec: whole arrays to and from card ids."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from zjh_fast.columns.integers import fill_masked, in_pieces
from zjh_fast.columns.lists import array_of, numbers_in
from zjh_fast.errors import CardError, check_errors_option
from zjh_fast.id_arrays import CardIdArray

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_MARK = 255
# Past this an array indexed by number costs more to build than it saves.
_LARGEST_INDEX = 1 << 16

_MASKED = "the card is masked or NA"
_NOT_THREE = 'a hand is missing, or is not three numbers; errors="mark" keeps such rows'

_Refusal = Callable[[int], CardError]


def decode(
    numbers: ArrayLike,
    known: tuple[int, ...],
    errors: str,
    refusal: _Refusal,
    on_ids: Callable[[], None],
) -> NDArray[np.uint8]:
    """`known` holds the codec's numbers, by card id."""
    check_errors_option(errors)
    mark = errors == "mark"
    if isinstance(numbers, (list, tuple, CardIdArray)):
        numbers = _filled(numbers, mark, on_ids=on_ids)
    lists = numbers_in(numbers)
    filled = _filled(numbers, mark) if lists is None else _filled(lists, mark, _NOT_THREE)
    values = _integer_array(filled)
    cards = in_pieces(_kept_decoder(known), np.uint8, values)
    if not mark and cards.max(initial=0) == _MARK:
        raise _refusal_at(int(cards.argmax()), values, refusal)
    return cards.view(CardIdArray)


def encode(
    cards: ArrayLike, known: tuple[int, ...], refusal: _Refusal
) -> NDArray[np.unsignedinteger[Any]]:
    ids = _integer_array(_filled(cards, mark=False))
    numbers = np.array(known, dtype=np.min_scalar_type(max(known)))

    def is_unknown(ids: NDArray[Any]) -> NDArray[np.bool_]:
        return (ids < 0) | (ids >= len(known))

    def encode_piece(piece: NDArray[Any]) -> NDArray[Any]:
        if piece.min(initial=0) < 0 or piece.max(initial=0) >= len(known):
            raise _refusal_at(int(in_pieces(is_unknown, bool, ids).argmax()), ids, refusal)
        return numbers.take(piece.astype(np.intp, copy=False))

    return in_pieces(encode_piece, numbers.dtype, ids)


def _decoder(numbers: tuple[int, ...]) -> Callable[[NDArray[Any]], NDArray[np.uint8]]:
    """A uint64 too large for int64 turns negative, which is no card's number either."""
    known = np.array(numbers, np.int64)
    by_number = known.argsort().astype(np.uint8)

    def search(values: NDArray[Any]) -> NDArray[np.uint8]:
        wide = values.astype(np.int64, copy=False)
        cards = by_number.take(known[by_number].searchsorted(wide), mode="clip")
        cards[known[cards] != wide] = _MARK
        return cards

    if known.max() >= _LARGEST_INDEX:
        return search
    card_by_number = np.full(known.max() + 2, _MARK, dtype=np.uint8)
    card_by_number[known] = range(len(known))

    def look_up(values: NDArray[Any]) -> NDArray[np.uint8]:
        wide = values.astype(np.int64, copy=False)
        cards = card_by_number.take(wide, mode="clip")
        cards[wide < 0] = _MARK
        return cards

    return look_up


_kept_decoder = lru_cache(maxsize=16)(_decoder)


def _filled(
    values: object, mark: bool, cause: str = _MASKED, on_ids: Callable[[], None] | None = None
) -> Any:
    filled, masked_at = fill_masked(values, on_ids=on_ids)
    if masked_at is not None and not mark:
        raise CardError(f"at {masked_at}: {cause}")
    return filled


def _integer_array(values: ArrayLike) -> NDArray[np.integer[Any]]:
    array = np.frombuffer(values, np.uint8) if isinstance(values, bytes) else array_of(values)
    if array.size == 0:
        return array.astype(np.uint8)
    if array.dtype.kind not in "iu":
        raise TypeError(f"card numbers must be integers, not {array.dtype}")
    return array


def _refusal_at(flat_index: int, values: NDArray[Any], refusal: _Refusal) -> CardError:
    index = [int(at) for at in np.unravel_index(flat_index, values.shape)]
    return CardError(f"{f'at {index}: ' if index else ''}{refusal(int(values.flat[flat_index]))}")
