"""`zjh eval` against streaming polars, as whole processes that write the same CSV to a file.

polars is given a ready list of all 132,600 spellings of a hand in the file's one notation. It
checks nothing, and may use every core.
"""

import compileall
import filecmp
import itertools
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import zjh
import zjh_fast
from deals import random_deals

PLAIN_LINES = 10_000_000
CSV_ROWS = 2_000_000

POLARS_PLAIN = """
import sys, polars as pl
source, known, out = sys.argv[1:]
(
    pl.scan_csv(source, has_header=False, schema={"text": pl.String}, quote_char=None)
    .with_row_index("deal", 1)
    .join(pl.scan_ipc(known), on="text", how="left", maintain_order="left")
    .select("deal", pl.col("rest").alias("seat,hand,category,strength,result"))
    .sink_csv(out, quote_style="never")
)
"""

# Both seats go out as one record with a line break in it, which is quicker than exploding them.
POLARS_CSV = """
import sys, polars as pl
source, known, out = sys.argv[1:]
hands = pl.scan_ipc(known)
in_order = {"right_on": "text", "how": "left", "maintain_order": "left"}
a, b = pl.col("strength"), pl.col("strength_b")
upset = lambda x, y: pl.col("special" + x) & pl.col("leopard" + y)
a_wins = upset("", "_b") | ((a > b) & ~upset("_b", ""))
word = lambda wins: pl.when(wins).then(pl.lit("win")).otherwise(pl.lit("lose"))
with open(out, "wb") as file:
    file.write(b"deal,seat,hand,category,strength,result,id\\n")
    file.flush()
    (
        pl.scan_csv(source, infer_schema=False, quote_char=None)
        .with_row_index("deal", 1)
        .join(hands, left_on="东家", **in_order)
        .join(hands, left_on="西家", suffix="_b", **in_order)
        .select(
            "deal",
            "first",
            word(a_wins).alias("result"),
            pl.concat_str("id", pl.lit("\\n"), "deal").alias("id_and_next_deal"),
            "second_b",
            word(~a_wins).alias("result_b"),
            "id",
        )
        .sink_csv(file, quote_style="never", include_header=False)
    )
"""


def rows_of_cards(count, seats):
    """They repeat after far more deals than any cache holds."""
    return random_deals(count, seats, different=1_000_000).reshape(count, -1)


def texts(cards, style):
    names = pl.Series([zjh.format_card(card, style) for card in range(52)])
    return pl.select(
        pl.concat_str([names.gather(ids) for ids in cards.T], separator=" ")
    ).to_series()


def every_hand(style):
    cards = np.array(list(itertools.permutations(range(52), 3)), dtype=np.uint8)
    evaluator = zjh.Evaluator()
    categories = evaluator.category_batch(cards)
    ranks = np.sort(cards >> 2, axis=1)
    hands = pl.DataFrame(
        {
            "text": texts(cards, style),
            "hand": texts(np.sort(cards, axis=1)[:, ::-1], "ascii"),
            "category": pl.Series([kind.name.lower() for kind in zjh.Category]).gather(categories),
            "strength": evaluator.strength_batch(cards),
            "special": (ranks == (0, 1, 3)).all(axis=1) & (categories == zjh.Category.HIGH_CARD),
            "leopard": categories == zjh.Category.LEOPARD,
        }
    )
    return hands.with_columns(row=pl.concat_str("hand", "category", "strength", separator=","))


@pytest.fixture
def folder(tmp_path):
    for package in (zjh, zjh_fast):  # as installing does, and as polars is
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    yield tmp_path
    for path in tmp_path.iterdir():
        path.unlink()


def process(*arguments):
    """The last argument is its output, which is removed off the clock: freeing it is slow too."""
    run = partial(subprocess.run, [sys.executable, *arguments], check=True)
    run.tidy = partial(arguments[-1].unlink, missing_ok=True)
    return run


def zjh_eval(source, out):
    return process("-m", "zjh", "eval", source, "-o", out)


def polars(script, source, hands, out):
    hands.write_ipc(known := out.with_name("hands.arrow"))
    return process("-c", script, source, known, out)


def chinese_csv(path, rows):
    deals = rows_of_cards(rows, 2)
    columns = {
        "id": np.arange(rows) + 80_000_000,
        "东家": texts(deals[:, :3], "chinese"),
        "西家": texts(deals[:, 3:], "chinese"),
    }
    pl.DataFrame(columns).write_csv(path)
    return path


def test_plain_lines(race, size, folder):
    log, ours, theirs = folder / "log.txt", folder / "ours.csv", folder / "theirs.csv"
    lines = size(PLAIN_LINES)
    texts(rows_of_cards(lines, 1), "ascii").to_frame().write_csv(log, include_header=False)
    hands = every_hand("ascii").select("text", rest=pl.format("0,{},", "row"))
    against = {"streaming polars": polars(POLARS_PLAIN, log, hands, theirs)}
    race("`zjh eval`, plain lines", zjh_eval(log, ours), against, items=lines, rounds=5)
    assert filecmp.cmp(ours, theirs, shallow=False)


@pytest.mark.detail
def test_chinese_csv(race, size, folder):
    rows, ours, theirs = size(CSV_ROWS), folder / "ours.csv", folder / "theirs.csv"
    log = chinese_csv(folder / "log.csv", rows)
    seats = {"first": pl.format("0,{}", "row"), "second": pl.format("1,{}", "row")}
    hands = every_hand("chinese").select("text", "strength", "special", "leopard", **seats)
    against = {"streaming polars": polars(POLARS_CSV, log, hands, theirs)}
    race("`zjh eval`, a Chinese CSV", zjh_eval(log, ours), against, items=rows, rounds=5)
    assert filecmp.cmp(ours, theirs, shallow=False)
