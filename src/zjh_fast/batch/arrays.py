"""The NumPy side of the batch calls: checks the arguments, and names the first bad row."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from zjh_fast.batch.runner import RESULT_TYPES, Batch, kernel
from zjh_fast.columns.integers import fill_masked, in_pieces
from zjh_fast.columns.lists import array_of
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
_MOST_HANDS_IN_A_TASK = 1 << 23  # about a tenth of a second, at the slowest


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
    row_axes = 2 if operation == _SHOWDOWN else 1
    no_rows = (0, 1, 3) if operation == _SHOWDOWN else (0, 3)
    arrays = [array.reshape(no_rows) if array.shape == (0,) else array for array in arrays]
    shape, seats = _layout(arrays, row_axes)
    rows, most_threads = range(prod(shape)), thread_limit(threads)
    deals = [_as_rows(array, shape, seats) for array in arrays]
    rivals = deals[1] if len(deals) == 2 else None

    def count_bad(rows: range, results: NDArray[Any] | None = None) -> int:
        batch = Batch(lookup, kernel(), operation, deals[0], rivals, results, shared_cards, codec)
        return _count_bad_rows(batch, rows, seats * len(deals), most_threads)

    def run(results: NDArray[Any] | None) -> None:
        if count_bad(rows, results) and errors == "raise":
            raise _bad_row_error(reading, deals, _first_bad_row(count_bad, rows), shape)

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


def _count_bad_rows(batch: Batch, rows: range, hands_in_row: int, threads: int) -> int:
    """Runs the batch in equal tasks, each short enough for a prompt Ctrl-C."""
    hands = len(rows) * hands_in_row
    threads = max(min(threads, hands // _HANDS_WORTH_A_THREAD), 1)
    tasks = threads * (hands // (threads * _MOST_HANDS_IN_A_TASK) + 1)
    bad = []

    def run_task(task: int) -> None:
        share = rows[len(rows) * task // tasks : len(rows) * (task + 1) // tasks]
        bad.append(batch.run(share.start, share.stop))

    run_tasks(run_task, tasks, threads)
    return sum(bad)


def as_ids(cards: object, mark: bool, codec: Codec | None = None) -> NDArray[Any]:
    """An array of native integers, whose values are yet to be checked."""
    if codec and isinstance(cards, bytes | bytearray | memoryview) and np.ndim(cards) <= 1:
        return _packet_of_hands(cards)
    filled, masked_at = fill_masked(cards, True, codec._refuse_ids) if codec else fill_masked(cards)
    if masked_at is not None and not mark:
        raise CardError(f'the card at {masked_at} is masked or NA; errors="mark" keeps its row')
    try:
        array = array_of(filled)
    except ValueError:
        raise CardError(f"the hands of {quote(cards)} are not all of one length") from None
    if array.dtype.kind not in "iu":
        if array.size:
            raise _not_integers_error(array, codec)
        array = array.astype(np.uint8)
    return array if array.dtype.isnative else _copy_of(array)


def _copy_of(array: NDArray[Any]) -> NDArray[Any]:
    return in_pieces(np.asarray, array.dtype.newbyteorder("="), array)


def _as_rows(array: NDArray[Any], row_shape: tuple[int, ...], seats: int) -> NDArray[Any]:
    """Where `reshape` would have to copy, Ctrl-C could not stop it."""
    if len(row_shape) > 1:
        axes = zip(row_shape, array.strides, strict=False)
        steps = pairwise((size, stride) for size, stride in axes if size > 1)
        if any(outer != size * inner for (_, outer), (size, inner) in steps):
            array = _copy_of(array)
    return array.reshape(prod(row_shape), seats, 3)


def _packet_of_hands(packet: bytes | bytearray | memoryview) -> NDArray[Any]:
    numbers = as_ids(np.asarray(memoryview(packet)), mark=False)
    if len(numbers) % 3:
        raise CardError(f"a hand has 3 cards, but {quote(packet)} has {len(numbers)}")
    return numbers.reshape(-1, 3)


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


def _first_bad_row(count_bad: Callable[[range], int], rows: range) -> int:
    while len(rows) > 1:
        first, second = rows[: len(rows) // 2], rows[len(rows) // 2 :]
        rows = first if count_bad(first) else second
    return rows.start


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
