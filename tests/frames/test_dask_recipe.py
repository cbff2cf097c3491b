import csv
import io
import random
import runpy
import sys
from pathlib import Path

import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster, get_task_stream

import zjh
from zjh.cli import main

RECIPE = str(Path(__file__).parents[2] / "examples" / "dask_eval.py")
HANDS = ["east", "south", "west"]
HEADER = ["id", *HANDS, "result"]
RARE_DEALS = [
    ["2c 3d 5h", "As Ah Ad", "Ks Kh 9d"],
    ["As Kh 9d", "Ah Kd 9c", "2c 4d 7h"],
    ["", "黑桃456", ""],
]


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    # With no dashboard the scheduler still serves its health page, by default on every interface.
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, scheduler_kwargs=quiet, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def recipe():
    return runpy.run_path(RECIPE)


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADER, *rows])


@pytest.fixture
def log(tmp_path):
    """Files of deals with empty seats, ties, lone hands and several notations."""
    rng = random.Random(6)
    for part in range(3):
        deals = list(RARE_DEALS)
        for _ in range(600):
            cards, style = rng.sample(range(52), 9), rng.choice(["ascii", "symbols", "chinese"])
            hands = [zjh.Hand(cards[n : n + 3]).format(style) for n in (0, 3, 6)]
            deals.append(
                [hand if seat == 1 or rng.random() < 0.8 else "" for seat, hand in enumerate(hands)]
            )
        rows = [
            [f"{part}{n:05}", *deal, rng.choice(["NA", "好, 很好", ""])]
            for n, deal in enumerate(deals)
        ]
        write_csv(tmp_path / f"log-{part}.csv", rows)
    write_csv(tmp_path / "log-1-empty.csv", [])
    return tmp_path


def zjh_eval(log, capsys, *options):
    assert main(["eval", *map(str, sorted(log.glob("log-*.csv"))), *options]) == 0
    return rows_of(capsys.readouterr().out.removeprefix("\ufeff"))


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize("ranking", ["classic", "yimu"])
def test_two_workers_give_what_zjh_eval_gives(client, recipe, log, capsys, ranking):
    deals = recipe["read_log"](str(log / "log-*.csv"), blocksize=8000)
    assert deals.npartitions > 6
    with get_task_stream(client) as tasks:
        results = recipe["evaluate"](deals, HANDS, ranking).compute()
    assert len({task["worker"] for task in tasks.data}) == 2
    assert rows_of(results.to_csv(index=False)) == zjh_eval(log, capsys, "--ranking", ranking)


@pytest.fixture
def script(client, monkeypatch, tmp_path):
    """Runs the recipe as a script, and gives the rows that it wrote."""

    def run(files, *options, output=tmp_path / "results"):
        arguments = [files, output, *options, "--scheduler", client.scheduler.address]
        monkeypatch.setattr(sys, "argv", [RECIPE, *map(str, arguments)])
        runpy.run_path(RECIPE, run_name="__main__")
        return rows_of(pd.read_parquet(output).to_csv(index=False))

    return run


def test_the_script_writes_the_same_rows_and_no_part_of_an_earlier_run(script, log, capsys):
    assert script(log / "log-*.csv", "--hands", ",".join(HANDS)) == zjh_eval(log, capsys)
    (log / "results" / "_notes.txt").write_text("mine")
    for path in log.glob("log-[12]*.csv"):
        path.unlink()
    assert script(log / "log-*.csv", "--hands", ",".join(HANDS)) == zjh_eval(log, capsys)
    assert (log / "results" / "_notes.txt").read_text() == "mine"


def test_the_results_cannot_replace_the_log(script, tmp_path):
    pd.DataFrame({"hand": ["As Kh Qd"]}).to_parquet(part := tmp_path / "part.0.parquet")
    for files in (tmp_path, tmp_path / "*.parquet"):
        with pytest.raises(SystemExit):
            script(files, "--hands", "hand", output=tmp_path)
    assert part.exists()


def test_files_with_other_columns_are_refused(recipe, log):
    (log / "log-3.csv").write_text("id,east,sooth,west,result\n")
    with pytest.raises(ValueError, match="differ in their columns"):
        recipe["read_log"](str(log / "log-*.csv"))


@pytest.mark.filterwarnings("ignore:Length of header")
def test_seats_follow_their_names_in_any_order_and_before_a_last_comma(script, tmp_path):
    (tmp_path / "a.csv").write_text("id,east,west\n1,As Ah Ad,2c 4d 7h\n")
    (tmp_path / "b.csv").write_text("west,east,id\n2c 4d 7h,As Ah Ad,2\n")
    (tmp_path / "c.csv").write_text("id,east,west\n3,As Ah Ad,2c 4d 7h,\n")
    _, *rows = script(tmp_path / "*.csv", "--hands", "east,west")
    assert [(deal, seat, hand, id) for deal, seat, hand, *_, id in rows] == [
        (deal, *seated, deal) for deal in "123" for seated in [("0", "As Ah Ad"), ("1", "7h 4d 2c")]
    ]


def test_deals_whose_rows_lie_in_several_parquet_parts(script, tmp_path):
    rng = random.Random(7)
    decks = [rng.sample(zjh.Codec.preset("wanghu").numbers, 9) for _ in range(200)]
    rows = [
        {"room": game % 2, "game": game // 2, "cards": deck[3 * seat : 3 * seat + 3]}
        for seat in range(3)
        for game, deck in enumerate(decks)
    ]
    (folder := tmp_path / "log").mkdir()
    for part in range(4):
        pd.DataFrame(rows[150 * part : 150 * part + 150]).to_parquet(folder / f"{part}.parquet")
    _, *results = script(
        folder, "--hands", "cards", "--deal-column", "room+game", "--codec", "wanghu"
    )
    whole = zjh.evaluate(pd.DataFrame(rows), hands="cards", deal_column="room+game", codec="wanghu")
    assert sorted(results) == sorted(rows_of(whole.to_csv(index=False))[1:])
    assert sum(row[5] == "win" for row in results) == len(decks)


@pytest.mark.parametrize("hands", [["As Kh Qd", "As 2c 3c", ""], ["As Kh Qx", "", ""], [""] * 3])
def test_an_impossible_deal_is_named(client, recipe, log, hands):
    write_csv(log / "log-3.csv", [["x", *hands, ""]])
    results = recipe["evaluate"](recipe["read_log"](str(log / "log-*.csv")), HANDS)
    with pytest.raises(zjh.CardError, match=f"deal 1810 is impossible.*{hands[0]}"):
        results.compute()
