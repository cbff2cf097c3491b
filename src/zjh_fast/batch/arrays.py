"""The NumPy side of the batch calls: checks the arguments, and names the first bad row."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from zjh_fast.batch.runner import RESULT_TYPES, Batch, kernel
from zjh_fast.errors import CardError, DuplicateCardError, ZjhError, check_errors_option, quote
from zjh_fast.hand import card_name
from zjh_fast.threads import run_tasks, thread_limit

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from zjh_fast.codec import Codec
    from zjh_fast.lookup import Lookup

_MAX_SEATS = 32
_SHOWDOWN = 3  # as in kernels/kernel.h
# A thread takes about 0.1 ms to start and join, in which a kernel ranks some 400,000 hands.
_HANDS_WORTH_A_THREAD = 1 << 20


class Reading(NamedTuple):
    """How an evaluator reads cards."""

    lookup: Lookup
    codec: Codec | None
    ids_of: Callable[[list[int]], tuple[int, ...]]  # raises what a single call would


def evaluate(
    reading: Reading,
    operation: int,
    inputs: tuple[object, ...],
    out: NDArray[Any] | None,
    threads: int | None,
    errors: str,
    shared_cards: bool,
) -> NDArray[Any]:
    """One batch call. `inputs` is one array of cards, or a comparison's two."""
    check_errors_option(errors)
    lookup, codec, _ = reading
    result_type = np.dtype(RESULT_TYPES[operation])
    arrays = [as_ids(cards, errors == "mark", codec) for cards in inputs]
    shape, seats = _layout(arrays, row_axes=2 if operation == _SHOWDOWN else 1)
    rows = prod(shape)
    deals = [array.reshape(rows, seats, 3) for array in arrays]
    rivals = deals[1] if len(deals) == 2 else None
    shares = max(min(thread_limit(threads), rows * seats * len(deals) // _HANDS_WORTH_A_THREAD), 1)

    def batch(results: NDArray[Any] | None) -> Batch:
        return Batch(lookup, kernel(), operation, deals[0], rivals, results, shared_cards, codec)

    def run(results: NDArray[Any] | None) -> None:
        if _count_bad_rows(batch(results), rows, shares) and errors == "raise":
            raise _bad_row_error(reading, deals, _first_bad_row(batch(None), rows), shape)

    if out is not None:
        _check_out(out, shape, result_type, inputs)
        if out.flags.c_contiguous and out.flags.aligned:
            if errors == "raise":
                run(None)  # a call that fails must leave `out` as it was
            run(out)
            return out
    results = np.empty(shape, result_type)
    run(results)
    if out is None:
        return results
    out[...] = results
    return out


def _count_bad_rows(batch: Batch, rows: int, shares: int) -> int:
    """Runs the batch in equal shares, each on a thread."""
    bad = [0] * shares

    def run_share(share: int) -> None:
        bad[share] = batch.run(rows * share // shares, rows * (share + 1) // shares)

    run_tasks(run_share, shares, threads=shares)
    return sum(bad)


def as_ids(cards: object, mark: bool, codec: Codec | None = None) -> NDArray[Any]:
    """An array of native integers, whose values are yet to be checked."""
    if codec is not None:
        if isinstance(cards, bytes | bytearray | memoryview) and np.ndim(cards) <= 1:
            return _packet_of_hands(cards)
        cards = _unpacked(cards)
    try:
        array = np.asarray(cards)
    except ValueError:
        raise CardError(f"the hands of {quote(cards)} are not all of one length") from None
    if array.dtype.kind not in "iu":
        if array.size:
            raise _not_integers_error(array, codec)
        array = array.astype(np.uint8)
    if isinstance(cards, list | tuple):
        _refuse_booleans(cards, array)
    elif type(cards) is not np.ndarray and isinstance(cards, np.ma.MaskedArray):
        array = _without_masked(array, np.ma.getmaskarray(cards), mark)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _packet_of_hands(packet: bytes | bytearray | memoryview) -> NDArray[Any]:
    numbers = as_ids(np.asarray(memoryview(packet)), mark=False)
    if len(numbers) % 3:
        raise CardError(f"a hand has 3 cards, but {quote(packet)} has {len(numbers)}")
    return numbers.reshape(-1, 3)


def _unpacked(cards: object, depth: int = 0) -> object:
    """Hands given as bytes, which NumPy would take for text, as lists of numbers."""
    if isinstance(cards, bytes):
        return list(cards)
    if isinstance(cards, list | tuple) and cards and type(cards[0]) is not int and depth < 32:
        return [_unpacked(item, depth + 1) for item in cards]
    return cards


def _refuse_booleans(cards: object, array: NDArray[Any]) -> None:
    """NumPy reads True among integers as 1."""
    values = np.asarray(cards, dtype=object)
    for place in np.argwhere(array <= 1).tolist():
        if isinstance(value := values[tuple(place)], bool | np.bool_):
            raise TypeError(f"card ids must be integers, not {value} at {place}")


def _without_masked(array: NDArray[Any], mask: NDArray[np.bool_], mark: bool) -> NDArray[Any]:
    """What lies under a mask is no card, whatever it looks like."""
    if not mask.any():
        return array
    if not mark:
        raise CardError(f"the card at {np.argwhere(mask)[0].tolist()} is masked")
    return np.where(mask, -1, array.astype(np.int64))


def _not_integers_error(array: NDArray[Any], codec: Codec | None) -> Exception:
    if array.dtype.kind == "O":  # NumPy's type for integers of over 64 bits, too
        for place, value in np.ndenumerate(array):
            if type(value) is not int:
                return TypeError(f"card ids must be integers, not {quote(value)} at {list(place)}")
            if not 0 <= value < 1 << 32:
                cause = f"a card in the {codec.name} codec" if codec else "from 0 to 51"
                noun = "number" if codec else "card id"
                return CardError(f"{noun} {quote(value)} at {list(place)} is not {cause}")
    # One NaN or fraction is often what made the rest floats.
    position = int((array != np.floor(array)).argmax()) if array.dtype.kind == "f" else 0
    value = array.item(position)
    where = list(map(int, np.unravel_index(position, array.shape)))
    hint = "; zjh.parse_hands reads text" if isinstance(value, str | bytes) else ""
    return TypeError(
        f"card ids must be integers, not {array.dtype} such as {quote(value)} at {where}{hint}"
    )


def _layout(arrays: list[NDArray[Any]], row_axes: int) -> tuple[tuple[int, ...], int]:
    """The shape of the results, and the hands in a row."""
    shape = arrays[0].shape
    if arrays[-1].shape != shape:
        raise CardError(f"a and b must have one shape, not {shape} and {arrays[-1].shape}")
    if len(shape) < row_axes or shape[-1] != 3:
        expected = "(N, 3)" if row_axes == 1 else "(N, players, 3)"
        raise CardError(f"a hand has 3 cards, so the shape must be like {expected}, not {shape}")
    seats = prod(shape[-row_axes:-1])
    if not 1 <= seats <= _MAX_SEATS:
        raise CardError(
            f"a batch showdown has 1 to {_MAX_SEATS} hands, but the shape {shape} has {seats}"
        )
    return shape[:-row_axes], seats


def _check_out(
    out: object, shape: tuple[int, ...], dtype: np.dtype[Any], inputs: tuple[object, ...]
) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        found = f"one of {out.dtype}" if isinstance(out, np.ndarray) else quote(out)
        raise TypeError(f"out must be a NumPy array of {dtype}, not {found}")
    if out.shape != shape:
        raise ZjhError(f"out must have the shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ZjhError("out is read-only")
    if any(np.shares_memory(out, cards) for cards in inputs if not isinstance(cards, list | tuple)):
        raise ZjhError("out overlaps the cards, which it would overwrite")


def _first_bad_row(checker: Batch, rows: int) -> int:
    start, stop = 0, rows
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (start, middle) if checker.run(start, middle) else (middle, stop)
    return start


def _bad_row_error(
    reading: Reading, deals: list[NDArray[Any]], row: int, shape: tuple[int, ...]
) -> CardError:
    place = f"row {tuple(map(int, np.unravel_index(row, shape))) if len(shape) > 1 else row}"
    hands = [hand for deal in deals for hand in deal[row].tolist()]
    names = "ab" if len(deals) == 2 else range(len(hands))
    held: list[tuple[int, object]] = []
    for name, hand in zip(names, hands, strict=True):
        try:
            held += [(card, name) for card in reading.ids_of(hand)]
        except CardError as error:
            return type(error)(f"{place}{f', hand {name}' if len(hands) > 1 else ''}: {error}")
    owners: dict[int, object] = {}
    for card, name in held:
        if owners.setdefault(card, name) != name:
            codec = reading.codec
            subject = codec._describe(card) if codec else f"{card_name(card)} (id {card})"
            both = f"both hand {owners[card]} and hand {name}"
            return DuplicateCardError(f"{place}: {subject} is in {both}")
    return CardError("the cards were changed by another thread during the call")
