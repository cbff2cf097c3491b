"""The batch calls, on one thread with every check on, against NumPy with none."""

from functools import cache, partial

import numpy as np
import pytest
from numpy_baselines import NumpyEvaluator

import zjh

HANDS = 10_000_000
DEALS = 2_000_000

ev = zjh.Evaluator()
wanghu = zjh.Evaluator(codec="wanghu")
wild = zjh.Evaluator(zjh.Ranking(jokers=2))
numpy_evaluator = cache(NumpyEvaluator)


@cache
def shuffled_decks(deck, count):
    return np.random.default_rng(1).permuted(np.tile(np.uint8(deck), (count, 1)), axis=1)


@pytest.fixture
def dealt(size):
    def deal(rows, seats, ranking=ev.ranking):
        """Far more different deals than a CPU can learn, repeated to fill the rows."""
        decks = shuffled_decks(ranking.deck, size(500_000))
        return np.resize(decks[:, : 3 * seats], (size(rows), seats, 3))

    return deal


@pytest.fixture
def against_numpy(race):
    def run(work, call, methods, *arrays, goal=None):
        ranking = call.__self__.ranking
        baselines = {
            f"NumPy, {method.replace('_', ' ')}": partial(
                getattr(numpy_evaluator(ranking), method), *arrays
            )
            for method in methods
        }
        ours = partial(call, *arrays, threads=1)
        result, expected = race(work, ours, baselines, items=len(arrays[0]), goal=goal)
        assert all(np.array_equal(result, each) for each in expected)

    return run


def arguments_for(name, dealt, ranking=ev.ranking):
    if name == "compare":
        return list(np.ascontiguousarray(dealt(DEALS, 2, ranking).swapaxes(0, 1)))
    return [dealt(DEALS, 6, ranking) if name == "showdown" else dealt(HANDS, 1, ranking)[:, 0]]


def goal_for_kernel(**goals):
    return goals.get(zjh.kernel())


@pytest.mark.parametrize("dtype", ["uint8", "int64"])
def test_strength_batch(against_numpy, dealt, dtype):
    hands = dealt(HANDS, 1)[:, 0].astype(dtype)
    methods = ["strength_by_take", "strength_by_words"]
    goal = goal_for_kernel(scalar=2) if dtype == "uint8" else None
    against_numpy(f"`strength_batch`, {dtype}", ev.strength_batch, methods, hands, goal=goal)


def test_category_batch(against_numpy, dealt):
    hands, goal = dealt(HANDS, 1)[:, 0], goal_for_kernel(scalar=2)
    against_numpy("`category_batch`", ev.category_batch, ["category"], hands, goal=goal)


def test_compare_batch(against_numpy, dealt):
    sides, goal = arguments_for("compare", dealt), goal_for_kernel(scalar=2)
    against_numpy("`compare_batch`", ev.compare_batch, ["compare"], *sides, goal=goal)


def test_showdown_batch(against_numpy, dealt):
    deals, goal = dealt(DEALS, 6), goal_for_kernel(scalar=2, avx2=5)
    against_numpy("`showdown_batch` of six", ev.showdown_batch, ["showdown"], deals, goal=goal)


def test_showdown_batch_with_jokers(against_numpy, dealt):
    deals = dealt(DEALS, 6, wild.ranking)
    work = "`showdown_batch` of six, with jokers"
    against_numpy(work, wild.showdown_batch, ["showdown"], deals, goal=2)


@pytest.mark.detail
@pytest.mark.parametrize("name", ["strength", "category", "compare"])
def test_other_calls_with_jokers(against_numpy, dealt, name):
    methods = ["strength_by_take", "strength_by_words"] if name == "strength" else [name]
    call, arrays = getattr(wild, f"{name}_batch"), arguments_for(name, dealt, wild.ranking)
    against_numpy(f"`{name}_batch`, with jokers", call, methods, *arrays, goal=2)


@pytest.mark.detail
@pytest.mark.parametrize("name", ["category", "compare", "showdown"])
def test_other_calls_in_server_numbers(race, dealt, name):
    race_against_ids(race, f"{name}_batch", *arguments_for(name, dealt))


def test_strength_batch_in_server_numbers(race, dealt):
    race_against_ids(race, "strength_batch", dealt(HANDS, 1)[:, 0])


def race_against_ids(race, call, *ids):
    ours = partial(getattr(wanghu, call), *map(wanghu.codec.encode_batch, ids), threads=1)
    baseline = {"the same in card ids": partial(getattr(ev, call), *ids, threads=1)}
    work = f"`{call}` in `wanghu` numbers"
    result, (expected,) = race(work, ours, baseline, items=len(ids[0]), rounds=41, goal=1 / 1.5)
    assert np.array_equal(result, expected)


def test_strength_batch_of_sixteen(race, dealt):
    arrays = [hands.copy() for hands in dealt(32_000, 1).reshape(-1, 16, 3)]
    by_card = np.arange(52, dtype=np.uint16)

    def call_each(call):
        for array in arrays:
            call(array)

    baseline = {"`ndarray.take` on that array": partial(call_each, by_card.take)}
    ours = partial(call_each, ev.strength_batch)
    race(
        "`strength_batch` of 16 hands", ours, baseline, items=len(arrays), rounds=101, goal=1 / 1.5
    )
    assert ev.strength_batch(arrays[0]).tolist() == list(map(ev.strength, arrays[0]))
