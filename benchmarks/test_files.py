"""`zjh eval` against streaming polars, as whole processes that write the same CSV to a file.

polars is given a ready table of all 132,600 spellings of a hand in the file's one notation. It
checks nothing, and may use every core.
"""

import compileall
import filecmp
import itertools
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import zjh
import zjh_fast

PLAIN_LINES = 10_000_000
TABLE_ROWS = 5_000_000

POLARS_PLAIN = """
import sys, polars as pl
source, table, out = sys.argv[1:]
(
    pl.scan_csv(source, has_header=False, schema={"text": pl.String}, quote_char=None)
    .with_row_index("deal", 1)
    .join(pl.scan_ipc(table), on="text", how="left", maintain_order="left")
    .select("deal", pl.col("rest").alias("seat,hand,category,strength,result"))
    .sink_csv(out, quote_style="never")
)
"""

# Both seats go out as one record with a line break in it, which is quicker than exploding them.
POLARS_TABLE = """
import sys, polars as pl
source, table, out = sys.argv[1:]
hands = pl.scan_ipc(table)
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

# What no evaluator in Python can beat: start, read the input, and write as many bytes.
COPY_ONLY = """
import os, sys
source, like, out = sys.argv[1:]
with open(source, "rb") as file:
    while file.read(1 << 18):
        pass
block = bytes(1 << 18)
with open(out, "wb") as file:
    for _ in range(os.path.getsize(like) >> 18):
        file.write(block)
"""


def random_deals(count, seats):
    """Repeats after about a million deals, which is far more than any cache holds."""
    deals = np.random.default_rng(1).integers(
        52, size=(min(count, 1_000_000), 3 * seats), dtype="u1"
    )
    for left, right in itertools.combinations(range(3 * seats), 2):
        deals[deals[:, left] == deals[:, right], 0] = 255
    deals = deals[deals[:, 0] != 255]
    return np.resize(deals, (count, 3 * seats))


def texts(cards, style):
    names = pl.Series([zjh.format_card(card, style) for card in range(52)])
    return pl.select(
        pl.concat_str([names.gather(ids) for ids in cards.T], separator=" ")
    ).to_series()


def hand_table(style, ranking):
    cards = np.array(list(itertools.permutations(range(52), 3)), dtype=np.uint8)
    evaluator = zjh.Evaluator(ranking)
    categories = evaluator.category_batch(cards)
    ranks = np.sort(cards >> 2, axis=1)
    table = pl.DataFrame(
        {
            "text": texts(cards, style),
            "hand": texts(np.sort(cards, axis=1)[:, ::-1], "ascii"),
            "category": pl.Series([kind.name.lower() for kind in zjh.Category]).gather(categories),
            "strength": evaluator.strength_batch(cards),
            "special": (ranks == (0, 1, 3)).all(axis=1) & (categories == zjh.Category.HIGH_CARD),
            "leopard": categories == zjh.Category.LEOPARD,
        }
    )
    return table.with_columns(row=pl.concat_str("hand", "category", "strength", separator=","))


class Files:
    """Inputs, made when first needed."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out.csv"
        self.plain, self.table, self.gbk = cache(self._plain), cache(self._table), cache(self._gbk)
        self.expected = cache(self._expected)

    def _plain(self, lines=PLAIN_LINES):
        path = self.folder / f"plain-{lines}.txt"
        block = texts(random_deals(PLAIN_LINES, 1), "ascii").to_frame()
        with path.open("wb") as file:
            for _ in range(lines // PLAIN_LINES):
                block.write_csv(file, include_header=False)
        return path

    def _table(self):
        deals = random_deals(TABLE_ROWS, 2)
        columns = {
            "id": np.arange(TABLE_ROWS) + 80_000_000,
            "东家": texts(deals[:, :3], "chinese"),
            "西家": texts(deals[:, 3:], "chinese"),
        }
        pl.DataFrame(columns).write_csv(self.folder / "table.csv")
        return self.folder / "table.csv"

    def _gbk(self):
        path = self.folder / "table-gbk.csv"
        path.write_bytes(self.table().read_bytes().decode().encode("gbk"))
        return path

    def _expected(self, source, ranking):
        """What `zjh eval` writes. Each polars test shows that it is right."""
        path = self.folder / f"{source.stem}-{ranking}.out"
        subprocess.run([sys.executable, *zjh_eval(source, path, ranking)], check=True)
        return path

    def for_polars(self, table):
        table.write_ipc(self.folder / "hands.arrow")
        return self.folder / "hands.arrow"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    compileall.compile_dir(Path(zjh.__file__).parent, quiet=1)  # as installing does, and polars is
    compileall.compile_dir(Path(zjh_fast.__file__).parent, quiet=1)
    files = Files(tmp_path_factory.mktemp("files"))
    yield files
    for path in files.folder.iterdir():
        path.unlink()


def zjh_eval(source, out, ranking="classic"):
    return ["-m", "zjh", "eval", source, "--ranking", ranking, "-o", out]


def measure(benchmark, arguments, out, items, rounds):
    """Time a process. The last output is removed first, since freeing it is slow too."""
    benchmark.extra_info["items"] = items
    benchmark.pedantic(
        lambda: subprocess.run([sys.executable, *arguments], check=True),
        setup=lambda: out.unlink(missing_ok=True),
        rounds=rounds,
    )


def same(a, b):
    return filecmp.cmp(a, b, shallow=False)


@pytest.mark.parametrize("ranking", ["classic", "yimu"])
@pytest.mark.benchmark(group="eval: plain lines")
def test_eval_plain_zjh(benchmark, files, ranking):
    measure(benchmark, zjh_eval(files.plain(), files.out, ranking), files.out, PLAIN_LINES, 5)
    assert same(files.out, files.expected(files.plain(), ranking))


@pytest.mark.parametrize("ranking", ["classic", "yimu"])
@pytest.mark.benchmark(group="eval: plain lines")
def test_eval_plain_polars(benchmark, files, ranking):
    table = hand_table("ascii", ranking).select("text", rest=pl.format("0,{},", "row"))
    arguments = ["-c", POLARS_PLAIN, files.plain(), files.for_polars(table), files.out]
    measure(benchmark, arguments, files.out, PLAIN_LINES, 2)
    assert same(files.out, files.expected(files.plain(), ranking))


@pytest.mark.benchmark(group="eval: plain lines")
def test_eval_plain_limit(benchmark, files):
    like = files.expected(files.plain(), "classic")
    measure(benchmark, ["-c", COPY_ONLY, files.plain(), like, files.out], files.out, PLAIN_LINES, 3)
    assert like.stat().st_size - files.out.stat().st_size < 1 << 18


@pytest.mark.benchmark(group="eval: a Chinese table")
def test_eval_table_zjh(benchmark, files):
    measure(benchmark, zjh_eval(files.table(), files.out), files.out, TABLE_ROWS, 3)
    assert same(files.out, files.expected(files.table(), "classic"))


@pytest.mark.benchmark(group="eval: a Chinese table")
def test_eval_table_gbk_zjh(benchmark, files):
    measure(benchmark, zjh_eval(files.gbk(), files.out), files.out, TABLE_ROWS, 3)
    assert same(files.out, files.expected(files.table(), "classic"))


@pytest.mark.benchmark(group="eval: a Chinese table")
def test_eval_table_polars(benchmark, files):
    table = hand_table("chinese", "classic").select(
        "text",
        "strength",
        "special",
        "leopard",
        first=pl.format("0,{}", "row"),
        second=pl.format("1,{}", "row"),
    )
    arguments = ["-c", POLARS_TABLE, files.table(), files.for_polars(table), files.out]
    measure(benchmark, arguments, files.out, TABLE_ROWS, 1)
    assert same(files.out, files.expected(files.table(), "classic"))


@pytest.mark.benchmark(group="eval: scaling")
def test_scaling_eval_plain_ten_times_the_lines(benchmark, files):
    lines = 10 * PLAIN_LINES
    measure(benchmark, zjh_eval(files.plain(lines), files.out), files.out, lines, 2)
    with files.out.open("rb") as file:
        file.seek(-60, 2)
        assert file.read().splitlines()[-1].startswith(b"%d,0," % lines)
