"""Input that changes during a call may give any answer, but never a read out of bounds.

The arrays end at an unreadable page, and the wild ids would index far outside any table, so a
stray read crashes. `make sanitize` also catches one that falls just outside.
"""

import contextlib
import ctypes
import mmap
import sys
import threading
import time
from collections import Counter

import numpy as np
import pytest

import zjh
from zjh_fast.batch.runner import Batch, usable_kernels
from zjh_fast.lookup import lookup_for

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")

ev = zjh.Evaluator()
ROWS = 1 << 15
DEAL = [[51, 46, 40], [0, 5, 14]]
# The operation's code, its result type, its answer for DEAL, and every answer it can ever give.
OPERATIONS = {
    "strength": (0, np.uint16, ev.strength(DEAL[0]), range(2770)),
    "category": (1, np.uint8, zjh.Category.STRAIGHT, [*range(6), 255]),
    "compare": (2, np.int8, 1, [-128, -1, 0, 1]),
    "showdown": (3, np.uint32, 0b01, range(4)),
}


def fenced(array):
    """A copy of the array whose last byte is followed by a page that can't be read."""
    size = -(-array.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, size + mmap.PAGESIZE), np.uint8)
    fence = ctypes.c_void_p(memory.ctypes.data + size)
    assert ctypes.CDLL(None).mprotect(fence, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    copy = memory[size - array.nbytes : size].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


@contextlib.contextmanager
def another_thread_repeats(spoil, restore):
    stop = threading.Event()

    def keep_changing():
        while not stop.is_set():
            for change in (spoil, restore):
                change()
                # On a single CPU, waking from this is what interrupts the call.
                time.sleep(1e-5)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    thread = threading.Thread(target=keep_changing)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        sys.setswitchinterval(interval)


def scribbling_on(array):
    """Another thread swaps the array's bytes with random ones and back, mostly without the GIL."""
    good = array.copy()
    wild = np.frombuffer(np.random.default_rng(1).bytes(array.nbytes), array.dtype)
    wild = wild.reshape(array.shape)
    return another_thread_repeats(lambda: np.copyto(array, wild), lambda: np.copyto(array, good))


def race(attempt, calls=30):
    """Repeats `attempt`, which says whether it met the changes, until enough calls have."""
    met = Counter()
    deadline = time.monotonic() + 120
    while met[True] < calls:
        assert time.monotonic() < deadline, f"the other thread hardly ran: {met}"
        met[bool(attempt())] += 1


def raises_card_error(function, *args):
    try:
        function(*args)
    except zjh.CardError:
        return True
    return False


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.int64])
@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("kernel", usable_kernels())
def test_a_kernel_whose_ids_change(kernel, name, dtype):
    code, result_type, right, possible = OPERATIONS[name]
    deals = np.tile(np.array(DEAL, dtype), (ROWS, 1, 1))
    cards = fenced(deals if name == "showdown" else deals[:, :1])
    rivals = fenced(deals[:, 1:]) if name == "compare" else None
    results = fenced(np.zeros(ROWS, result_type))
    batch = Batch(lookup_for("classic"), kernel, code, cards, rivals, results, False)

    def attempt():
        bad = batch.run(0, ROWS)
        assert np.isin(results, possible).all()
        return bad

    with scribbling_on(cards):
        race(attempt)
    assert batch.run(0, ROWS) == 0
    assert (results == right).all()


@pytest.mark.parametrize("step", [1, -2])
@pytest.mark.parametrize("dtype", [np.uint8, np.int32])
def test_the_search_for_a_bad_row_that_may_be_gone(dtype, step):
    deals = fenced(np.tile(np.array(DEAL, dtype), (ROWS, 1, 1)))
    with scribbling_on(deals):
        race(lambda: raises_card_error(ev.showdown_batch, deals[::step]))
        race(lambda: raises_card_error(ev.compare_batch, deals[::step, 0], deals[::step, 1]))


def test_a_batch_on_several_threads():
    hands = fenced(np.tile(np.array(DEAL[0], np.uint8), (1 << 21, 1)))
    with scribbling_on(hands):
        race(lambda: not ev.strength_batch(hands, threads=2, errors="mark").all(), calls=5)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_odds_of_ids_that_change(dtype):
    hands = fenced(np.tile(np.array(DEAL[0], dtype), (2000, 1)))
    with scribbling_on(hands):
        race(lambda: np.isnan(zjh.odds_batch(hands, errors="mark").win).any(), calls=10)
        race(lambda: raises_card_error(zjh.odds_batch, hands), calls=10)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_card_numbers_that_change(dtype):
    codec = zjh.Codec.preset("wanghu")
    numbers = fenced(np.tile(np.array(codec.numbers, dtype), 1000))
    with scribbling_on(numbers):
        race(lambda: raises_card_error(codec.decode_batch, numbers))


@pytest.mark.parametrize("text", [b"As Kh Qd", "黑桃A 红桃K 方块Q".encode(), "黑桃A 红桃K 方块Q"])
def test_a_column_whose_texts_change(text):
    column = fenced(np.array([text] * 5000))

    def attempt():
        ids = zjh.parse_hands(column, errors="mark")
        assert ((ids < 52) | (ids == 255)).all()
        return (ids == 255).any()

    with scribbling_on(column.view(np.uint8)):
        race(attempt)


@pytest.mark.parametrize(
    ("call", "items"),
    [
        (ev.strength, lambda: [51, 46, 40]),
        (ev.strength, lambda: "As Kh Qd".split()),  # noqa: SIM905
        (ev.showdown, lambda: [[seat, seat + 17, seat + 34] for seat in range(17)]),
        (zjh.parse_hands, lambda: [f"As Kh {rank}d" for rank in range(2, 10)] * 20),
    ],
    ids=["ids", "cards", "hands", "column"],
)
def test_a_list_that_another_thread_empties_and_refills(call, items):
    shared = items()

    def attempt():
        try:
            return np.size(call(shared)) == 0
        except (zjh.CardError, RuntimeError, IndexError):
            return True

    with another_thread_repeats(shared.clear, lambda: shared.extend(items())):
        race(attempt, calls=1000)


def test_a_card_that_empties_the_lists_it_is_in():
    class Card:
        def __index__(self):
            hands[0].clear()
            hands.clear()
            return 0

    hands = [[1, 2, Card()], [3, 4, 5], [6, 7, 8]]
    assert ev.showdown(hands) == (0,)
