"""What the fuzzers and close reading have found, and that their harnesses still fit the code."""

import io
import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import zjh


@pytest.mark.parametrize(
    "name", ["card_text", "scanners", "deal_files", "typed_columns", "saved_games"]
)
def test_a_harness_passes_its_seeds(name, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "fuzz")
    harness = import_module(name)
    assert harness.SEEDS
    for seed in harness.SEEDS:
        harness.check(seed)


def test_jsonl_keys_are_not_read_from_freed_memory():
    done = subprocess.run(
        [sys.executable, "-m", "zjh", "eval", "--format", "jsonl"],
        input=b"hand,note\nAs Kh Qd,x\n",
        capture_output=True,
        check=True,
        env={**os.environ, "PYTHONMALLOC": "debug"},  # which overwrites all that it frees
    )
    assert json.loads(done.stdout)["note"] == "x"


def results(source, **options):
    source = io.BytesIO(source) if isinstance(source, bytes) else source
    return zjh.evaluate(source, notify=len, **options)["result"].to_pylist()


def test_a_tidy_last_line_may_be_cut_too():
    with pytest.raises(zjh.FileFormatError, match="line 2: the last line has no ending"):
        results(b"S2 H3 D5\nSA HK D1")


def test_no_deal_is_judged_without_a_row_whose_id_was_cut():
    log = b"hand,game\n9c 4d 5d,16\n9s 4s 6h,16\n2c 3d 5h,17\n2s 3s 7h,17\nAs Ah Ad,1"
    with pytest.raises(zjh.FileFormatError, match="Any deal may have lost this row's hand"):
        results(log, deal_column="game", skip_bad=True)
    assert results(log, deal_column="game", skip_bad=True, gather=False) == ["lose", "win"]


@pytest.mark.parametrize("hands", [None, "seats.0,seats.1"])
def test_a_map_whose_keys_are_the_numbers_of_seats(hands):
    seats = pa.array([[(1, "2c 3d 5h"), (0, "As Kh Qd")]], pa.map_(pa.int32(), pa.string()))
    assert results(pa.table({"seats": seats}), hands=hands)[:: 1 if hands else -1] == [
        "win",
        "lose",
    ]


def test_the_hands_of_records_by_player_can_be_named():
    log = b'{"seats": {"ann": {"cards": "As Kh Qd", "bet": 1}, "bo": {"cards": "2c 3d 5h"}}}\n'
    assert results(log, hands="seats.cards") == ["win", "lose"]


def test_a_packed_hand_has_six_digits_whatever_stands_before_them():
    assert results(b"0x312d0c, 010203\n", codec="wanghu", hexadecimal=True) == ["lose", "win"]
    with pytest.raises(zjh.FileFormatError, match="'0x0102' is not a card's number"):
        results(b"0x0102\n", codec="id", hexadecimal=True)


def test_a_hand_that_may_have_a_joker_is_not_passed_over():
    log = b"hand,note\n" + b"2c 3d 5h,fine\n" * 1500 + b"2c 3d 5h,SJ As Kh\n"
    with pytest.raises(zjh.FileFormatError, match="would not be seated"):
        results(log, ranking=zjh.Ranking(jokers=2))


def test_a_negative_id_is_the_same_as_a_float():
    ids = {"-7": "As Kh Qd", "-7.0": "2c 3d 5h"}
    for games in (list(ids), [-7, -7.0]):
        frame = pd.DataFrame({"game": pd.Series(games, dtype=object), "hand": list(ids.values())})
        assert list(zjh.evaluate(frame, deal_column="game")["result"]) == ["win", "lose"]


@pytest.mark.parametrize(("game", "cause"), [("1.2345678901234568E18", "rounded"), (b"", "empty")])
def test_ids_that_different_deals_may_share(game, cause):
    with pytest.raises(zjh.CardError, match=cause):
        results(pa.table({"game": [game], "hand": ["As Kh Qd"]}), deal_column="game")
