"""Typed logs against polars: a million deals of three hands, with two carried columns.

Files are timed as whole processes that write the same rows. polars may use every core.
"""

import filecmp
import itertools
from functools import cache

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import zjh
from rivals import polars_baseline
from rivals.race_files import every_hand, folder, process, rows_of_cards, texts  # noqa: F401

DEALS = 1_000_000
CODEC = zjh.Codec.preset("wanghu")


@cache
def log_of(shape, count):
    deals = rows_of_cards(count, 3)
    log = pl.select(
        game=pl.int_range(count) + 80_000_000,
        room="room-" + (pl.int_range(count) * 7 % 200).cast(pl.String),
    )
    if shape == "flat":
        hands = np.split(deals, 3, axis=1)
        return log.with_columns(**{f"hand{n}": texts(h, "ascii") for n, h in enumerate(hands)})
    names = pl.Series(CODEC.numbers if shape == "numbers" else map(zjh.format_card, range(52)))
    cards = names.gather(deals.ravel()).reshape((count, 3, 3))
    return log.with_columns(hands=cards.cast(pl.List(pl.List(names.dtype))))


def known_hands(shape):
    numbers = CODEC.encode_batch(list(itertools.permutations(range(52), 3)))
    return every_hand("ascii").select(
        "hand",
        "category",
        pl.col("strength").cast(pl.Int16),
        key=pl.Series(numbers @ np.int32([1, 64, 64**2])) if shape == "numbers" else "text",
        kind=pl.col("special").cast(pl.Int8) + 2 * pl.col("leopard").cast(pl.Int8),
    )


def race_processes(race, work, shape, log, ending, count):
    ours, theirs = log.with_name(f"ours{ending}"), log.with_name(f"theirs{ending}")
    known_hands(shape).write_ipc(known := log.with_name("hands.arrow"))
    codec = ["--codec", "wanghu"] * (shape == "numbers")
    race(
        work,
        process("-m", "zjh", "eval", log, *codec, "-o", ours),
        {"streaming polars": process(polars_baseline.__file__, shape, log, known, theirs)},
        items=count,
        rounds=5,
    )
    return ours, theirs


@pytest.mark.parametrize("shape", ["flat", pytest.param("nested", marks=pytest.mark.detail)])
def test_json_lines(race, size, folder, shape):  # noqa: F811
    log_of(shape, size(DEALS)).write_ndjson(log := folder / "log.jsonl")
    work = f"`zjh eval`, {shape} JSON Lines to CSV"
    assert filecmp.cmp(*race_processes(race, work, shape, log, ".csv", size(DEALS)), False)


@pytest.mark.parametrize(
    ("shape", "hands"),
    [
        ("flat", "texts"),
        pytest.param("nested", "lists of texts", marks=pytest.mark.detail),
        pytest.param("numbers", "lists of numbers", marks=pytest.mark.detail),
    ],
)
def test_parquet(race, size, folder, shape, hands):  # noqa: F811
    log_of(shape, size(DEALS)).write_parquet(log := folder / "log.parquet")
    work = f"`zjh eval`, Parquet to Parquet, hands as {hands}"
    outputs = race_processes(race, work, shape, log, ".parquet", size(DEALS))
    assert_frame_equal(*map(pl.read_parquet, outputs))


def test_a_polars_frame(race, size):
    log, known = log_of("flat", size(DEALS)), known_hands("flat")
    query = polars_baseline.evaluate(log.lazy(), known, "flat", polars_baseline.CARRIED)
    ours, theirs = race(
        "`zjh.evaluate` on a polars frame",
        lambda: zjh.evaluate(log),
        {
            "polars joins": lambda: query.collect(engine="in-memory"),
            "streaming polars joins": lambda: query.collect(engine="streaming"),
        },
        items=len(log),
        rounds=7,
    )
    for rows in theirs:
        assert_frame_equal(ours, rows)
