import csv
import io
import random
import runpy
import sys
from itertools import pairwise
from pathlib import Path

import dask
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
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


@pytest.fixture
def one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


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


def test_two_workers_give_what_zjh_eval_gives(client, recipe, log, capsys):
    deals = recipe["read_log"](str(log / "log-*.csv"), blocksize=16000)
    assert deals.npartitions > 6
    with get_task_stream(client) as tasks:
        results = recipe["evaluate"](deals, HANDS, "yimu").compute()
    assert len({task["worker"] for task in tasks.data}) == 2
    assert rows_of(results.to_csv(index=False)) == zjh_eval(log, capsys, "--ranking", "yimu")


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


def test_earlier_results_outlast_a_run_that_fails(script, log):
    script(log / "log-0.csv", "--hands", ",".join(HANDS))
    before = {path.name: path.read_bytes() for path in (log / "results").iterdir()}
    write_csv(log / "log-3.csv", [["x", "As As As", "", "", ""]])
    with pytest.raises(zjh.CardError):
        script(log / "log-[23].csv", "--hands", ",".join(HANDS))
    assert {path.name: path.read_bytes() for path in (log / "results").glob("part*")} == before


def test_the_results_cannot_replace_the_log(script, tmp_path):
    pd.DataFrame({"hand": ["As Kh Qd"]}).to_parquet(part := tmp_path / "part.0.parquet")
    for files, output in [("", ""), ("*.parquet", ""), ("", "results")]:
        with pytest.raises(SystemExit):
            script(tmp_path / files, "--hands", "hand", output=tmp_path / output)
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
    rng.shuffle(rows)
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
def test_an_impossible_deal_is_named(one_thread, recipe, log, hands):
    write_csv(log / "log-3.csv", [["x", *hands, ""]])
    results = recipe["evaluate"](recipe["read_log"](str(log / "log-*.csv")), HANDS)
    with pytest.raises(zjh.CardError, match=f"^row 1810 of the log: .*{hands[0]}"):
        results.compute()


WANGHU = zjh.Codec.preset("wanghu")
NAMES = ["ann", "bo", "张三", "cy"]
BY_NAME = pa.map_(pa.string(), pa.string())


def texts(hand):
    return [zjh.format_card(card) for card in hand]


def text(hand):
    return " ".join(texts(hand))


def numbers(hand):
    return [WANGHU.numbers[card] for card in hand]


def structs(hand):
    return [{"suit": "♣♦♥♠"["cdhs".index(suit)], "rank": rank} for rank, suit in texts(hand)]


HAND_SHAPES = {
    "text": (text, None),
    "utf-8": (lambda hand: text(hand).encode(), None),
    "cards": (texts, None),
    "structs": (structs, None),
    "numbers": (numbers, "wanghu"),
    "bytes": (lambda hand: bytes(numbers(hand)), "wanghu"),
}


def players(deal):
    return [{"uid": 2**62 + hand[0], "cards": texts(hand)} for hand in deal]


def by_name(deal, shape=text):
    return {NAMES[(deal[0][0] + at) % 4]: shape(hand) for at, hand in enumerate(deal)}


def by_uid(deal):
    return [(2**62 + hand[0], text(hand)) for hand in deal]


def with_bet(hand):
    return {"cards": text(hand), "bet": hand[0] or None}


DEAL_SHAPES = {
    "players": (players, None, "c.cards"),
    "struct by name": (by_name, None, "c"),
    "map by name": (by_name, BY_NAME, "c"),
    "map by uid": (by_uid, pa.map_(pa.int64(), pa.string()), "c"),
    "map of records": (
        lambda deal: by_name(deal, with_bet),
        pa.map_(pa.string(), pa.struct({"cards": pa.string(), "bet": pa.int64()})),
        "c.cards",
    ),
}


def deals(count=1100):
    """More than zjh's sample, with two or three hands each."""
    rng = random.Random(8)
    decks = [rng.sample(range(52), rng.choice([6, 9])) for _ in range(count)]
    return [[deck[at : at + 3] for at in range(0, len(deck), 3)] for deck in decks]


def check_same_rows(recipe, folder, columns, **options):
    """Long ids and nulls stand beside the hands, and the parts include empty and tiny ones."""
    length = len(next(iter(columns.values())))
    ids = [2**62 + row if row % 7 else None for row in range(length)]
    table = pa.table({"id": ids, "error": ["none"] * length, **columns})
    (folder / "log").mkdir()
    for part, (start, end) in enumerate(pairwise([0, 0, 1, 1050, 1051, length])):
        pq.write_table(table[start:end], folder / "log" / f"{part}.parquet")
    results = recipe["evaluate"](recipe["read_log"](str(folder / "log")), **options)
    (folder / "results").mkdir()
    recipe["write"](results, folder / "results")
    order = [("deal", "ascending"), ("seat", "ascending")]
    found, expected = pq.read_table(folder / "results"), zjh.evaluate(table, **options)
    assert found.column_names == expected.column_names
    assert found.sort_by(order).to_pylist() == expected.sort_by(order).to_pylist()
    in_pandas = pd.read_parquet(folder / "results")
    assert set(in_pandas["id"].dropna()) == set(expected["id"].drop_null().to_pylist())


@pytest.mark.parametrize("seating", ["columns", "list", "rows"])
@pytest.mark.parametrize("name", HAND_SHAPES)
def test_every_shape_of_hand(one_thread, recipe, tmp_path, name, seating):
    shape, codec = HAND_SHAPES[name]
    seated = [[*map(shape, deal), None][2::-1] for deal in deals()]
    options = {"hands": "c", "codec": codec}
    if seating == "columns":
        columns = dict(zip("abc", zip(*seated, strict=True), strict=True))
        options["hands"] = "a,b,c"
    elif seating == "list":
        columns = {"c": seated}
    else:
        rows = [(2**62 + n, hand) for n, deal in enumerate(seated[:400]) for hand in deal]
        random.Random(9).shuffle(rows)
        columns = dict(zip(["game", "c"], zip(*rows, strict=True), strict=True))
        options["deal_column"] = "game"
    check_same_rows(recipe, tmp_path, {n: list(c) for n, c in columns.items()}, **options)


@pytest.mark.parametrize("name", DEAL_SHAPES)
def test_every_shape_of_players(one_thread, recipe, tmp_path, name):
    shape, kind, hands = DEAL_SHAPES[name]
    columns = {"c": pa.array(map(shape, deals()), kind), "bets": [[1, 2]] * len(deals())}
    check_same_rows(recipe, tmp_path, columns, hands=hands)


def test_ids_that_zjh_takes_for_one_meet(one_thread, recipe, tmp_path):
    for part, (form, hand) in enumerate([("{}", "As Kh Qd"), (" {}.0", "2c 3d 5h")]):
        lines = [f"{form.format(game)},{hand}\n" for game in range(1200)]
        (tmp_path / f"{part}.csv").write_text("".join(["game,hand\n", *lines]))
    log = recipe["read_log"](str(tmp_path / "*.csv"))
    results = recipe["evaluate"](log, "hand", deal_column="game").compute()
    assert results["result"].value_counts().to_dict() == {"win": 1200, "lose": 1200}


def test_a_named_index_and_partition_folders_are_carried(one_thread, recipe, tmp_path):
    frame = pd.DataFrame({"hand": ["As Kh Qd", "2c 3d 5h"] * 2, "room": list("aabb")})
    frame.set_axis(pd.Index([7, 7, 7, 7], name="game")).to_parquet(
        tmp_path, partition_cols=["room"]
    )
    log = recipe["read_log"](str(tmp_path))
    results = recipe["evaluate"](log, "hand", deal_column="room+game").compute()
    assert sorted(results[["deal", "result", "game", "room"]].itertuples(index=False)) == [
        (deal, result, 7, room) for deal, room in [(1, "a"), (2, "b")] for result in ("lose", "win")
    ]
