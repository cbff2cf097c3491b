"""Keys that appear late, and objects whose keys are players."""

import io
import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files_helpers import assert_refused, evaluate

import zjh

ACES, LOW = "As Ah Ad", "7h 3d 2c"
PLAIN = {"hands": [ACES]}
BY_PLAYER = [{"ann": LOW, "bo": ACES}, {"cy": ACES, "di": LOW}]
ROWS = [("ann", LOW, "lose"), ("bo", ACES, "win"), ("cy", ACES, "win"), ("di", LOW, "lose")]


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_a_late_key_is_carried_once_it_is_named():
    text = as_lines([PLAIN] * 1500 + [PLAIN | {"promo": {"id": 7}, "coupon": "x"}])
    assert "give --keep promo" in evaluate(text).err
    run = evaluate(text, "--keep", "promo,coupon", "--format", "jsonl")
    first, *_, last = map(json.loads, run.out.splitlines())
    assert (run.err, first["promo"], last["promo"], last["coupon"]) == ("", None, {"id": 7}, "x")
    table = zjh.evaluate(io.StringIO(text), keep=["promo.id"])
    assert table["promo.id"].to_pylist() == [None] * 1500 + [7]


def test_a_kept_column_is_never_seated():
    text = f"a,b,best\n{ACES},{LOW},{ACES}\n"
    assert_refused(evaluate(text), "held twice", "--hands")
    run = evaluate(text, "--keep", "best")
    assert (run.column("result"), run.column("best")) == (["win", "lose"], [ACES] * 2)
    assert_refused(evaluate(text, "--keep", "bets"), "no column is named 'bets'")


def rows_of(table):
    columns = pa.table(table).to_pydict()
    assert list(columns)[6:] == ["player"]
    return list(zip(columns["player"], columns["hand"], columns["result"], strict=True))


@pytest.mark.parametrize("hands", [None, "hands"])
@pytest.mark.parametrize(
    "kind", ["json", "struct", "map", "parquet struct", "parquet map", "polars", "pandas"]
)
def test_an_object_of_hands_gives_a_row_for_each_player(kind, hands):
    records = [{"hands": deal} for deal in BY_PLAYER]
    pairs = [list(deal.items()) for deal in BY_PLAYER]
    source = {
        "json": io.StringIO(as_lines(records)),
        "struct": pa.table({"hands": BY_PLAYER}),
        "map": pa.table({"hands": pa.array(pairs, pa.map_(pa.string(), pa.string()))}),
        "polars": pl.DataFrame(records),
        "pandas": pd.DataFrame(records),
    }[kind.removeprefix("parquet ")]
    if kind.startswith("parquet"):
        pq.write_table(source, file := io.BytesIO())
        source = io.BytesIO(file.getvalue())
    assert rows_of(zjh.evaluate(source, hands=hands)) == ROWS


@pytest.mark.parametrize("name", ["p{}", "{}", "玩家{}"])
def test_players_who_come_and_go_are_no_seats(name):
    deals = [{name.format(n): LOW, name.format(n + 1): ACES} for n in (1, 3, 5, 7)]
    run = evaluate(as_lines({"hands": deal} for deal in deals))
    assert run.column("player") == [name.format(n) for n in range(1, 9)]
    assert run.column("seat") == ["0", "1"] * 4


def test_each_players_record_is_carried_in_their_row():
    players = {"ann": {"cards": LOW, "bet": 5}, "bo": {"cards": ACES, "bet": 9}}
    run = evaluate(as_lines([{"players": players}] * 2))
    assert (run.column("player"), run.column("players.bet")) == (["ann", "bo"] * 2, ["5", "9"] * 2)
