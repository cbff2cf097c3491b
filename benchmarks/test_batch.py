"""The batch calls, on one thread with every check on, against NumPy."""

from functools import cache

import numpy as np
import pytest
from numpy_baselines import NumpyEvaluator

import zjh

HANDS = 10_000_000
DEALS = 2_000_000

rankings = pytest.mark.parametrize("ranking", ["classic", "yimu"])
widths = pytest.mark.parametrize("dtype", ["uint8", "int64"])
baseline = cache(NumpyEvaluator)


@cache
def shuffled_decks():
    decks = np.tile(np.arange(52, dtype=np.uint8), (500_000, 1))
    return np.random.default_rng(1).permuted(decks, axis=1)


def dealt(rows, seats):
    """Half a million different deals, far more than a CPU can learn, repeated to fill the rows."""
    return np.resize(shuffled_decks()[:, : 3 * seats], (rows, seats, 3))


def hands(dtype="uint8", rows=HANDS):
    return dealt(rows, 1).reshape(rows, 3).astype(dtype, copy=False)


def pairs():
    return tuple(np.ascontiguousarray(dealt(DEALS, 2).swapaxes(0, 1)))


def measure(benchmark, group, call, *arrays, rounds=25, **options):
    benchmark.group = group
    benchmark.extra_info["items"] = len(arrays[0])
    return benchmark.pedantic(call, arrays, options, rounds=rounds, warmup_rounds=1)


@rankings
@widths
def test_strength_batch(benchmark, dtype, ranking):
    call = zjh.Evaluator(ranking).strength_batch
    measure(benchmark, f"strength_batch {dtype}", call, hands(dtype), threads=1)


@rankings
@widths
@pytest.mark.parametrize("method", ["indexing", "take", "words"])
def test_numpy_strength(benchmark, method, dtype, ranking):
    call = getattr(baseline(ranking), f"strength_by_{method}")
    cards = hands(dtype)
    strengths = measure(benchmark, f"strength_batch {dtype}", call, cards, rounds=7)
    assert np.array_equal(strengths, zjh.Evaluator(ranking).strength_batch(cards))


def test_limit_read_int64(benchmark):
    measure(benchmark, "strength_batch int64", np.max, hands("int64"))


@rankings
@pytest.mark.parametrize("errors", ["raise", "mark"])
def test_strength_batch_into(benchmark, errors, ranking):
    call = zjh.Evaluator(ranking).strength_batch
    out = np.zeros(HANDS, np.uint16)
    measure(benchmark, "strength_batch out=", call, hands(), out=out, threads=1, errors=errors)


def test_limit_copy(benchmark):
    """Reads and writes five bytes a hand in all, as the call does."""
    source = np.ones(HANDS * 5 // 2, np.uint8)
    measure(benchmark, "strength_batch out=", np.copyto, source.copy(), source)
    benchmark.extra_info["items"] = HANDS


@rankings
def test_compare_batch(benchmark, ranking):
    measure(benchmark, "compare_batch", zjh.Evaluator(ranking).compare_batch, *pairs(), threads=1)


@rankings
def test_numpy_compare(benchmark, ranking):
    outcomes = measure(benchmark, "compare_batch", baseline(ranking).compare, *pairs(), rounds=9)
    assert np.array_equal(outcomes, zjh.Evaluator(ranking).compare_batch(*pairs()))


@rankings
def test_showdown_batch(benchmark, ranking):
    call = zjh.Evaluator(ranking).showdown_batch
    measure(benchmark, "showdown_batch", call, dealt(DEALS, 6), threads=1)


def test_showdown_batch_shared_cards(benchmark):
    """Without the search for a card in two hands, which the baseline does not make."""
    call, deals = zjh.Evaluator().showdown_batch, dealt(DEALS, 6)
    measure(benchmark, "showdown_batch", call, deals, threads=1, shared_cards=True)


@rankings
def test_numpy_showdown(benchmark, ranking):
    deals = dealt(DEALS, 6)
    winners = measure(benchmark, "showdown_batch", baseline(ranking).showdown, deals, rounds=9)
    assert np.array_equal(winners, zjh.Evaluator(ranking).showdown_batch(deals))


SCALING_INPUTS = {
    "strength": lambda times: [hands(rows=times * HANDS)],
    "strength_int64": lambda times: [hands("int64", times * HANDS)],
    "compare": lambda times: [np.tile(side, (times, 1)) for side in pairs()],
    "showdown": lambda times: [dealt(times * DEALS, 6)],
}


@pytest.mark.parametrize(("times", "threads"), [(1, 1), (10, 1), (10, 2)])
@pytest.mark.parametrize("work", SCALING_INPUTS)
def test_scaling_batch(benchmark, work, times, threads):
    call = getattr(zjh.Evaluator(), f"{work.partition('_')[0]}_batch")
    arrays = SCALING_INPUTS[work](times)
    measure(benchmark, f"scaling {work}", call, *arrays, rounds=7, threads=threads)
