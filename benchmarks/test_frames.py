"""`parse_hands` against the quickest way that we found to do the same in each library.

The baselines read only the one notation that they are given, and don't check for repeated cards.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import polars as pl
import pytest

import zjh

ROWS = 1_000_000


def card_names(style):
    return [zjh.format_card(card, style) for card in range(52)]


@cache
def hands(style):
    """Random hands as ids, and as a polars column of texts."""
    cards = np.random.default_rng(1).integers(52, size=(2 * ROWS, 3), dtype=np.uint8)
    cards = cards[(cards != np.roll(cards, 1, axis=1)).all(axis=1)][:ROWS]
    names = pl.Series(card_names(style))
    texts = pl.select(pl.concat_str([names.gather(ids) for ids in cards.T], separator=" "))
    return cards, texts.to_series().rechunk()


def measure(benchmark, parse, column, expected):
    benchmark.extra_info["items"] = len(expected)
    cards = benchmark.pedantic(parse, (column,), rounds=7, warmup_rounds=1)
    assert np.array_equal(cards, expected)


@pytest.mark.benchmark(group="frames: a polars column")
def test_frames_polars_column_zjh(benchmark):
    cards, texts = hands("ascii")
    measure(benchmark, zjh.parse_hands, texts, cards)


@pytest.mark.benchmark(group="frames: a polars column")
def test_frames_polars_column_polars(benchmark):
    """Slicing beats splitting, and beats one lookup among all 132,600 texts."""
    cards, texts = hands("ascii")
    deck = pl.Enum(card_names("ascii"))
    ids = [pl.first().str.slice(3 * n, 2).cast(deck).to_physical().alias(str(n)) for n in range(3)]
    measure(benchmark, lambda column: column.to_frame().select(ids).to_numpy(), texts, cards)


@pytest.mark.benchmark(group="frames: a polars column")
def test_frames_polars_column_limit(benchmark):
    """A copy of as many bytes as the column holds, 16 to a row."""
    views = np.ones((ROWS, 16), dtype=np.uint8)
    measure(benchmark, np.copy, views, views)


@pytest.mark.benchmark(group="frames: a Chinese polars column")
def test_frames_chinese_column_zjh(benchmark):
    cards, texts = hands("chinese")
    measure(benchmark, zjh.parse_hands, texts, cards)


@pytest.mark.benchmark(group="frames: a Chinese polars column")
def test_frames_chinese_column_polars(benchmark):
    cards, texts = hands("chinese")
    deck = pl.Enum(card_names("chinese"))

    def parse(column):
        return column.str.split(" ").explode().cast(deck).to_physical().to_numpy().reshape(-1, 3)

    measure(benchmark, parse, texts, cards)


@pytest.mark.benchmark(group="frames: a list")
def test_frames_list_zjh(benchmark):
    cards, texts = hands("ascii")
    measure(benchmark, zjh.parse_hands, texts.to_list(), cards)


@pytest.mark.benchmark(group="frames: a list")
def test_frames_list_numpy(benchmark):
    """Joins the texts and looks up each pair of bytes, which is far quicker than a dict."""
    cards, texts = hands("ascii")
    table = np.full(1 << 16, 255, dtype=np.uint8)
    table[np.array(card_names("ascii"), "S2").view("<u2")] = range(52)

    def parse(column):
        joined = " ".join(column).encode()
        return table.take(np.ndarray((len(column), 3), "<u2", joined, strides=(9, 3)))

    measure(benchmark, parse, texts.to_list(), cards)


@pytest.mark.benchmark(group="frames: scaling")
def test_scaling_frames_ten_times_the_rows(benchmark):
    cards, texts = hands("ascii")
    column = pl.concat([texts] * 10, rechunk=True)
    measure(benchmark, zjh.parse_hands, column, np.tile(cards, (10, 1)))


@pytest.mark.benchmark(group="frames: scaling")
def test_scaling_frames_two_threads(benchmark):
    cards, texts = hands("ascii")
    half = pl.concat([texts] * 5, rechunk=True)
    benchmark.extra_info["items"] = 2 * len(half)
    with ThreadPoolExecutor(2) as pool:
        halves = benchmark(lambda: list(pool.map(zjh.parse_hands, [half, half.clone()])))
    assert np.array_equal(np.concatenate(halves), np.tile(cards, (10, 1)))
