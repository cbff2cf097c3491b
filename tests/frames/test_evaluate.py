import datetime as dt
import io
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import zjh

RESULTS = ["deal", "seat", "hand", "category", "strength", "result"]
LONG = {
    "game": [7, 8, 7, 8, 9],
    "cards": ["As Ah Ad", "9s 9h 2d", "2c 3d 5h", "黑桃456", "Kd Qd 2h"],
    "at": [dt.datetime(2024, 3, day) for day in range(1, 6)],
}
PLAYERS = {
    "players": [
        [{"uid": 1, "cards": ["As", "Kh", "Qd"]}, {"uid": 2, "cards": ["9s", "9h", "9d"]}],
        [{"uid": 3, "cards": None}, {"uid": 2**60 + 1, "cards": ["2c", "3d", "5h"]}],
    ],
    "bets": [[1, 2, 3], [4]],
    "meta": [{"room": "a"}, {"room": "b"}],
}
MAKERS = {
    "arrow": pa.table,
    "record batch": pa.record_batch,
    "arrow in chunks": lambda c: pa.concat_tables([pa.table(c)[:1], pa.table(c)[1:]]),
    "arrow of views": lambda c: pa.table(pl.DataFrame(c)),
    "polars": pl.DataFrame,
    "pandas": pd.DataFrame,
    "pandas from Parquet": lambda c: pa.table(c).to_pandas(),
    "pandas on Arrow": lambda c: pa.table(c).to_pandas(types_mapper=pd.ArrowDtype),
}


@pytest.fixture(params=MAKERS)
def make(request):
    return MAKERS[request.param]


def columns(frame):
    if isinstance(frame, pd.DataFrame):
        frame = pa.Table.from_pandas(frame, preserve_index=False)
    return pa.table(frame).to_pydict()


def kind_of(frame, name):
    return frame[name].type if hasattr(frame[name], "type") else frame[name].dtype


def test_rows_of_a_deal_may_lie_anywhere(make):
    frame = make(LONG)
    result = zjh.evaluate(frame, deal_column="game")
    assert type(result) is type(frame)
    assert all(kind_of(result, name) == kind_of(frame, name) for name in ("game", "at"))
    assert list(columns(result).items()) == [
        ("deal", [1, 2, 1, 2, 3]),
        ("seat", [0, 0, 1, 1, 0]),
        ("hand", ["As Ah Ad", "9s 9h 2d", "5h 3d 2c", "6s 5s 4s", "Kd Qd 2h"]),
        ("category", ["leopard", "pair", "high_card", "straight_flush", "high_card"]),
        ("strength", [zjh.Evaluator().strength(hand) for hand in LONG["cards"]]),
        ("result", ["lose", "lose", "win", "win", None]),
        ("game", LONG["game"]),
        ("at", LONG["at"]),
    ]


@pytest.mark.parametrize("hands", [None, "players.cards"])
def test_a_list_of_players(make, hands):
    result = columns(zjh.evaluate(make(PLAYERS), hands=hands))
    assert (result["seat"], result["result"]) == ([0, 1, 1], ["lose", "win", None])
    assert {name: result[name] for name in list(result)[6:]} == {
        "players.uid": [1, 2, 2**60 + 1],
        "bets": [[1, 2, 3], [1, 2, 3], [4]],
        "meta": [{"room": "a"}, {"room": "a"}, {"room": "b"}],
    }
    whole = zjh.evaluate(make(PLAYERS), hands=hands, split_lists=False)
    assert columns(whole)["players.uid"][0] == [1, 2]


@pytest.mark.parametrize(
    ("hand", "codec"),
    [
        ([0x31, 0x2D, 0x0C], "wanghu"),
        (b"\x31\x2d\x0c", "wanghu"),
        (b"As Kh Qd", None),
        ([{"suit": s, "rank": r} for s, r in [("♠", 14), ("hearts", 13), ("D", 12)]], None),
    ],
)
def test_spellings_of_a_hand(make, hand, codec):
    result = zjh.evaluate(make({"cards": [hand, hand]}), codec=codec)
    assert columns(result)["hand"] == ["As Kh Qd"] * 2
    if codec is None:
        assert (
            zjh.parse_hands(make({"cards": [hand, hand]})["cards"]).tolist() == [[51, 46, 40]] * 2
        )


def test_a_compound_key_of_any_types_and_the_logs_seats(make):
    frame = make(
        LONG | {"at": [dt.date(2024, 3, day) for day in (1, 1, 2, 1, 1)], "seat": [4, 3, 2, 1, 0]}
    )
    result = columns(zjh.evaluate(frame, deal_column=["at", "game"], seat_column="seat"))
    assert (result["deal"], result["seat"]) == ([1, 2, 3, 2, 4], [4, 3, 2, 1, 0])
    assert result["input_seat"] == result["seat"]


def test_a_bad_deal_raises_or_is_marked(make):
    frame = make(LONG | {"cards": ["As Ah Ad", "9s 9h 2d", "As 3d", "黑桃456", None]})
    with pytest.raises(zjh.CardError, match="row 2: column 'cards'"):
        zjh.evaluate(frame, deal_column="game")
    result = columns(zjh.evaluate(frame, deal_column="game", errors="mark"))
    assert (result["deal"], result["game"]) == ([1, 2, 1, 2, 3], LONG["game"])
    for name in RESULTS[1:]:
        assert [value is None for value in result[name]] == [True, False, True, False, True]
    causes = [cause and cause.split(": ")[2][:16] for cause in result["error"]]
    assert causes == ["column 'cards'", None, "column 'cards'", None, "the deal has no "]
    notes = []
    skipped = zjh.evaluate(frame, deal_column="game", skip_bad=True, notify=notes.append)
    assert (columns(skipped)["game"], len(notes[1:])) == ([8, 8], 2)


def test_a_marked_row_of_players(make):
    players = [PLAYERS["players"][0], [{"uid": 5, "cards": ["As", "Kh"]}]]
    result = columns(zjh.evaluate(make({"players": players}), errors="mark"))
    assert (result["deal"], result["players.uid"]) == ([1, 1, 2], [1, 2, None])


@pytest.mark.parametrize("errors", ["raise", "mark"])
def test_no_rows_give_the_same_types(make, errors):
    frame, options = make(LONG), {"hands": "cards", "deal_column": "game", "errors": errors}
    empty, full = zjh.evaluate(frame[:0], **options), zjh.evaluate(frame, **options)
    assert len(empty) == 0
    assert all(kind_of(empty, name) == kind_of(full, name) for name in columns(full))


@pytest.mark.parametrize(
    "ranking",
    [
        zjh.Ranking.preset("yimu"),
        zjh.Ranking(jokers=2),
        zjh.Ranking(lowest_rank="9", wild_ranks="K"),
    ],
)
def test_random_deals_agree_with_the_evaluator(ranking):
    rng, evaluator = random.Random(2), zjh.Evaluator(ranking)
    deals = [
        np.reshape(rng.sample(ranking.deck, 3 * rng.randint(2, 8)), (-1, 3)) for _ in range(9000)
    ]
    frame = pl.DataFrame({"hands": [deal.tolist() for deal in deals]})
    names = {zjh.format_card(card, jokers=True): card for card in range(54)}
    result = zjh.evaluate(frame, codec=zjh.Codec(names), ranking=ranking)
    cards = np.concatenate(deals)
    assert np.array_equal(result["strength"], evaluator.strength_batch(cards))
    assert np.array_equal(zjh.parse_hands(result["hand"], jokers=True), np.sort(cards)[:, ::-1])
    won = result.filter(pl.col("result") != "lose").select("deal", "seat").rows()
    assert won == [(n, s) for n, d in enumerate(deals, 1) for s in evaluator.showdown(d.tolist())]


def test_paths_give_an_arrow_table(tmp_path):
    pl.DataFrame(LONG)[:2].write_parquet(first := tmp_path / "a.parquet")
    pl.DataFrame(LONG)[2:].select("at", "cards", "game").write_parquet(second := tmp_path / "b")
    result = zjh.evaluate([first, second], deal_column="game")
    assert result.equals(zjh.evaluate(pa.table(LONG), deal_column="game"))
    assert zjh.evaluate(tmp_path, deal_column="game").equals(result)
    assert zjh.evaluate(first, keep_types=False)["game"].to_pylist() == ["7", "8"]


@pytest.mark.parametrize("template", ["{1}\n", "{0},{1}\n", '{{"id": {0}, "hand": "{1}"}}\n'])
def test_bad_deals_of_files_are_marked_in_their_place(template):
    text = "".join(template.format(*row) for row in enumerate(["As Kh Qd", "As Kh", "2c 3d 5h"]))
    result = zjh.evaluate(io.StringIO(text), errors="mark", lang="zh", notify=len).to_pydict()
    assert (result["deal"], result["category"]) == ([1, 2, 3], ["顺子", None, "单张"])
    assert "line 2" in result["error"][1]
    with pytest.raises(zjh.FileFormatError, match="line 2"):
        zjh.evaluate(io.StringIO(text), notify=len)


def test_pandas_names_index_and_categories():
    frame = pd.DataFrame(
        {0: pd.Categorical(["As Kh Qd", "2c 3d 5h"]), 1: pd.Categorical(["a", "b"])}
    )
    result = zjh.evaluate(frame.set_index(pd.Index([5, 5], name="game")), deal_column="game")
    assert (list(result), list(result["result"])) == ([*RESULTS, "game", 1], ["win", "lose"])
    assert result[1].dtype == frame[1].dtype


def test_read_deals_takes_a_frame(make):
    (chunk,) = zjh.read_deals(make(LONG), deal_column="game", gather=True)
    assert (chunk.line.tolist(), chunk.columns["game"]) == ([0, 2, 1, 3, 4], list("77889"))
    assert chunk.columns["at"][0].startswith("2024-03-01 00:00:00")


def test_a_hand_in_a_column_that_was_not_taken_for_hands_is_a_bad_deal():
    frame = pl.DataFrame({"a": ["As Kh Qd"] * 3001, "note": ["fine"] * 3000 + ["2c 3d 5h"]})
    with pytest.raises(zjh.CardError, match=r"row 3000: column 'note': .* hands="):
        zjh.evaluate(frame)
    assert len(zjh.evaluate(frame, hands="a")) == 3001


@pytest.mark.parametrize(
    ("source", "options", "error", "message"),
    [
        (pl.DataFrame(LONG), {"hands": "x"}, zjh.ZjhError, "no column 'x'"),
        (pl.DataFrame(LONG), {"hand": "cards"}, TypeError, "no argument 'hand'"),
        (pl.DataFrame(LONG), {"errors": "skip"}, zjh.ZjhError, "'raise' or 'mark'"),
        (pl.DataFrame(LONG), {"split_lists": ["x"]}, zjh.ZjhError, "'x'"),
        (pl.DataFrame({"a": [1]}), {}, zjh.ZjhError, "no column of hands"),
        ([pl.DataFrame(LONG)], {}, TypeError, "concatenate"),
        (LONG, {}, TypeError, "not a mapping"),
        (pl.DataFrame(LONG).lazy(), {}, TypeError, "collect"),
        (pl.DataFrame(LONG)["cards"], {}, TypeError, "parse_hands"),
        (pd.DataFrame(LONG)["cards"], {}, TypeError, "parse_hands"),
    ],
)
def test_mistakes_are_named(source, options, error, message):
    with pytest.raises(error, match=message):
        zjh.evaluate(source, **options)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_pyarrow_is_not_needed(library):
    script = (
        f"import sys; sys.modules['pyarrow'] = None; import zjh, {library} as library;"
        f"print(list(zjh.evaluate(library.DataFrame({PLAYERS}))['players.uid'])[:2] == [1, 2])"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"True"


def test_a_list_that_is_no_hand_is_named(make):
    column = make({"cards": [["As", "Kh", "Qd"], ["As", "Kh", "As"], None]})["cards"]
    with pytest.raises(zjh.DuplicateCardError, match="row 1: "):
        zjh.parse_hands(column)
    assert zjh.parse_hands(column, errors="mark")[:, 0].tolist() == [51, 255, 255]


def test_a_codec_decodes_list_columns(make):
    codec = zjh.Codec.preset("id")
    frame = make({"a": [[1, 2, 3], [4, 5], None], "b": [[[1, 2, 3]], [[4, 5, 6], [7, 8, 9]], []]})
    assert codec.decode_batch(frame["a"], errors="mark")[:, 0].tolist() == [1, 255, 255]
    assert codec.decode_batch(frame["b"], errors="mark")[..., 0].tolist() == [
        [1, 255],
        [4, 7],
        [255, 255],
    ]


def test_a_hand_with_a_joker_needs_asking_for():
    hands = [zjh.Hand("As Kh RJ", jokers=True)]
    assert zjh.parse_hands(hands, jokers=True).tolist() == [[53, 51, 46]]
    with pytest.raises(zjh.CardError, match=r"row 0: .*joker"):
        zjh.parse_hands(hands)


def test_an_undecodable_row_can_be_marked():
    log = io.BytesIO(b'{"a": "As Kh Qd", "who": "ann"}\n{"a": "As Kh Qd", "who": "b\xff"}\n')
    result = zjh.evaluate(log, errors="mark", encoding="utf-8").to_pydict()
    assert result["strength"] == [1612, None]
    assert result["who"] == ["ann", None]
    assert "could not be decoded" in result["error"][1]


def test_a_polars_result_made_in_slices_equals_the_whole(monkeypatch):
    hands = [["As Ah Ad", "2c 3d 7h"], ["Ks Kh 2d", "bad"], ["9s 9h 9d", "4c 5d 6h"]]
    log = pl.DataFrame({"room": ["a", "b", "c"], "hands": hands, "bet": [[1, 2], [3, 4], [5, 6]]})
    whole = zjh.evaluate(log, errors="mark")
    monkeypatch.setattr("zjh.logs.libraries.polars.ROWS_AT_ONCE", 2)
    monkeypatch.setattr("zjh.logs.sources.frame._ROWS_AT_ONCE", 0)
    sliced = zjh.evaluate(log, errors="mark")
    assert sliced.n_chunks() > 1
    assert sliced.equals(whole)


def test_a_library_whose_import_is_blocked_counts_as_absent(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    log = pl.DataFrame({"cards": ["As Ah Ad"]})
    assert zjh.evaluate(log)["category"].to_list() == ["leopard"]
