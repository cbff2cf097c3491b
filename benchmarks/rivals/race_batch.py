"""The batch calls, on one thread with every check on, against NumPy with none."""

from functools import cache, partial
from statistics import median

import numpy as np
import pytest

import zjh
from hot_paths.batches import SEATS, arrays_for, evaluator_for
from rivals.numpy_baselines import NumpyEvaluator
from turns import in_turns, median_ratio

ROWS = {"strength": 10_000_000, "category": 10_000_000, "compare": 2_000_000, "showdown": 2_000_000}

numpy_evaluator = cache(NumpyEvaluator)


def contestants(operation, cards, size, dtype=np.uint8):
    """Our call, NumPy's ways by name, and their arrays: far more deals than a CPU can learn."""
    evaluator = evaluator_for(cards)
    arrays = arrays_for(operation, evaluator, size(ROWS[operation]), different=size(500_000))
    arrays = [array.astype(dtype, copy=False) for array in arrays]
    ours = partial(getattr(evaluator, f"{operation}_batch"), *arrays, threads=1)
    ways = ["strength_by_take", "strength_by_words"] if operation == "strength" else [operation]
    numpy = numpy_evaluator(evaluator.ranking)
    return ours, {way: partial(getattr(numpy, way), *arrays) for way in ways}, arrays


@pytest.mark.parametrize(
    ("work", "operation", "dtype"),
    [
        ("`strength_batch`", "strength", np.uint8),
        ("`showdown_batch` of six", "showdown", np.uint8),
        pytest.param("`strength_batch` of int64", "strength", np.int64, marks=pytest.mark.detail),
    ],
)
def test_against_numpy(race, benchmark, size, work, operation, dtype):
    ours, numpy, arrays = contestants(operation, "ids", size, dtype)
    result, expected = race(work, ours, numpy, items=len(arrays[0]))
    benchmark.extra_info["baseline"] = "NumPy with a lookup table"
    assert all(np.array_equal(result, each) for each in expected)


@pytest.mark.kernel
@pytest.mark.parametrize("operation", SEATS)
def test_kernel(benchmark, size, operation):
    ids, numpy, arrays = contestants(operation, "ids", size)
    jokers, numpy_jokers, _ = contestants(operation, "jokers", size)
    numpy_jokers = {f"{way} with jokers": call for way, call in numpy_jokers.items()}
    # A copy reads and writes each byte, so half of the call's bytes make the same traffic.
    traffic = np.ones((sum(array.nbytes for array in arrays) + ids().nbytes) // 2, np.uint8)
    ours = {"ids": ids, "wanghu": contestants(operation, "wanghu", size)[0], "jokers": jokers}
    sides = {**ours, "copy": traffic.copy, **numpy, **numpy_jokers}
    seconds, results = in_turns(benchmark, sides, size(21))

    benchmark.extra_info.update(
        kernel=zjh.kernel(),
        call=f"`{operation}_batch`" + " of six" * (operation == "showdown"),
        seconds=median(seconds["ids"]) / len(arrays[0]),
        numpy=min(median_ratio(seconds[way], seconds["ids"]) for way in numpy),
        jokers=min(median_ratio(seconds[way], seconds["jokers"]) for way in numpy_jokers),
        wanghu=median_ratio(seconds["wanghu"], seconds["ids"]),
        copy=median_ratio(seconds["ids"], seconds["copy"]),
    )
    assert all(np.array_equal(results["ids"], results[side]) for side in ("wanghu", *numpy))
    assert all(np.array_equal(results["jokers"], results[side]) for side in numpy_jokers)
