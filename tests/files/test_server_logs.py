"""Logs as servers write them, with numbers that could pass for cards, in files that drift."""

import json
import math
from itertools import cycle

import polars as pl
import pyarrow as pa
import pytest
from files_helpers import DEALS, assert_clean, assert_refused, evaluate
from test_typed_sources import as_json, as_parquet, both_formats, numbers

import zjh

CODEC = ("--codec", "wanghu")
HANDS = [numbers(hand) for hand in ("As Kh Qd", "2c 3d 6h", "9s 9h 9d", "Jc Jd 4s")]
BANKER = numbers("8s 8h 8d")


def players(count, first_uid, spelt=list):
    return [
        {"seat": 1 + at, "uid": first_uid + at, "cards": spelt(hand)}
        for at, hand in enumerate(HANDS[:count])
    ]


@pytest.mark.parametrize(
    "written, spelt", [(as_json, list), (as_parquet, list), (as_parquet, bytes)]
)
@pytest.mark.parametrize("first_uids", [[1, 4], [900] * 1100 + [0x31]])
def test_players_seats_and_ids_are_not_hands(written, spelt, first_uids):
    records = [{"players": players(3, uid, spelt)} for uid in first_uids]
    run = evaluate(written(records), *CODEC)
    assert (run.status, run.err) == (0, "")
    assert run.column("result") == ["lose", "lose", "win"] * len(records)


def test_a_frames_players_keep_their_ids():
    frame = pa.Table.from_pylist([{"players": players(3, 5)}])
    result = zjh.evaluate(frame, codec="wanghu").to_pydict()
    assert (result["players.uid"], result["result"]) == ([5, 6, 7], ["lose", "lose", "win"])


@both_formats
@pytest.mark.parametrize("suit, rank", [("suit", "rank"), ("color", "value"), ("花色", "点数")])
def test_numbered_suits_and_ranks_are_not_two_hands(written, suit, rank):
    records = [{"cards": [{suit: 1 + at, rank: 5 + at} for at in range(3)]}] * 2
    assert_refused(evaluate(written(records), *CODEC), f"'cards.{suit}' seem to number suits")


def test_columns_of_numbered_suits_and_ranks_are_not_two_hands():
    header = ",".join(f"card{n}_{part}" for n in "123" for part in ("suit", "rank"))
    assert_refused(evaluate(f"{header}\n1,5,2,6,3,7\n", *CODEC), "seem to number suits")


@both_formats
def test_whole_cards_beside_their_suits_can_be_named(written):
    def cards(hand):
        return [{"suit": number >> 4, "id": number} for number in numbers(hand)]

    records = [{"east": cards(a), "west": cards(b)} for a, b in DEALS]
    assert_clean(evaluate(written(records), *CODEC, "--hands", "east.id,west.id"))


@both_formats
def test_a_list_of_seats_is_not_noted_as_cards(written):
    log = written([{"hands": HANDS[:3], "at": [1, 2, 3]}] * 2)
    run = evaluate(log, *CODEC, "--seat-column", "at")
    assert (run.err, run.column("seat")[:3]) == ("", ["1", "2", "3"])


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@both_formats
@pytest.mark.parametrize("gather", [(), ("--gather",)])
def test_an_id_is_the_same_in_a_file_that_holds_it_as_a_float(written, gather, tmp_path):
    first = write(tmp_path / "1", written([{"game": 70, "cards": numbers("As Kh Qd")}]))
    second = write(tmp_path / "2", written([{"game": 70.0, "cards": numbers("9s 9h 9d")}]))
    run = evaluate("", first, second, *CODEC, "--deal-column", "game", *gather)
    assert (run.column("result"), run.column("game")) == (["lose", "win"], ["70", "70.0"])


def test_only_a_whole_number_loses_its_point():
    ids = ["7", "7.0", "v7", "v7.0", "1.7", "1.7.0", "70"]
    rows = [f"{game},{hand}\n" for game, hand in zip(ids, cycle(["As Kh Qd", "9s 9h 9d"]))]
    run = evaluate("".join(["game,cards\n", *rows]), "--deal-column", "game")
    assert "".join(run.column("deal")) == "1123456"


@pytest.mark.parametrize("kind", [pa.time64("ns"), pa.duration("ns"), pa.timestamp("ns")])
@pytest.mark.parametrize("made", [pa.table, pl.DataFrame])
def test_times_that_differ_in_their_last_digit_are_different_ids(kind, made):
    cards = ["As Kh Qd", "2c 3d 5h", "9s 9h 9d"]
    frame = made(pa.table({"at": pa.array([1, 2, 1], kind), "cards": cards}))
    assert pa.table(zjh.evaluate(frame, deal_column="at"))["deal"].to_pylist() == [1, 2, 1]


def test_the_output_may_not_join_an_input_folder(tmp_path):
    (folder := tmp_path / "log").mkdir()
    write(folder / "1.parquet", as_parquet([{"hand": "As Kh Qd"}]))
    assert_refused(
        evaluate("", folder, "-o", folder / "out.csv"), "a folder that is also an input", status=2
    )
    assert [path.name for path in folder.iterdir()] == ["1.parquet"]
    for elsewhere in (folder / "_out.csv", tmp_path / "log.csv"):
        assert evaluate("", folder, "-o", elsewhere).status == 0


def test_a_list_carried_as_text_keeps_nan_and_infinity():
    log = as_parquet([{"hand": "As Kh Qd", "odds": [1.5, math.nan, -math.inf, None]}])
    assert evaluate(log).column("odds") == ["[1.5, NaN, -Infinity, null]"]
    typed = evaluate(log, "--format", "jsonl", "--keep-types").out
    assert json.loads(typed)["odds"] == [1.5, None, None, None]


@both_formats
def test_a_hand_under_a_key_that_was_always_null_is_a_bad_deal(written):
    late = [None] * 1100 + ["-", "9s 9h 9d"]
    records = [{"hands": list(DEALS[0]), "banker": banker} for banker in late]
    assert_refused(evaluate(written(records)), "1102: column 'banker'", "--hands")
    assert evaluate(written(records), "--hands", "hands").status == 0
    assert evaluate(written(records), "--hands", "banker,hands").column("result")[-3] == "win"
    with pytest.raises(zjh.CardError, match="row 1101: column 'banker'"):
        zjh.evaluate(pa.Table.from_pylist(records))


@both_formats
def test_a_list_of_numbers_that_could_be_a_hand_needs_a_role(written):
    records = [{"extra": [2, 4, 8, 8][:count], "cards": HANDS[:count]} for count in (3, 2, 4)]
    assert_refused(evaluate(written(records), *CODEC), "'extra'", "--hands")
    run = evaluate(written(records), *CODEC, "--split-lists", "extra")
    assert (run.status, run.err) == (0, "")
    assert "".join(run.column("extra")) == "248" + "24" + "2488"


@both_formats
@pytest.mark.parametrize("name", ["bets", "user_ids", "下注"])
def test_numbers_that_are_named_as_amounts_are_no_hand(written, name):
    run = evaluate(written([{name: [10, 20, 40], "cards": HANDS[:3]}] * 2), *CODEC)
    assert (run.column("result"), run.column(name)[0]) == (
        ["lose", "lose", "win"] * 2,
        "[10, 20, 40]",
    )


@both_formats
@pytest.mark.parametrize("counts", [(3, 3), (3, 2)])
def test_a_bankers_numbers_are_seated(written, counts):
    nested = [{"data": {"banker": BANKER, "cards": HANDS[:count]}} for count in counts]
    listed = [{"banker": BANKER, "players": players(count, 1)} for count in counts]
    for records in (nested, listed):
        run = evaluate(written(records), *CODEC)
        assert (len(run.rows), run.column("hand").count("8s 8h 8d")) == (sum(counts) + 2, 2)


@both_formats
@pytest.mark.parametrize("named", [(), ("--hands", "players.cards,banker")])
def test_a_list_of_hands_may_come_before_another_hand(written, named):
    listed = [{"uid": uid, "cards": hand} for uid, hand in enumerate(DEALS[0], 7)]
    run = evaluate(written([{"players": listed, "banker": "9s 9h 9d"}] * 2), *named)
    assert run.column("result")[:3] == ["lose", "lose", "win"]
    assert run.column("players.uid")[:3] == ["7", "8", ""]


@both_formats
def test_later_files_are_matched_by_name(written, tmp_path):
    first = write(tmp_path / "1", written([{"east": "As Kh Qd", "west": "9s 9h 9d"}]))
    second = write(tmp_path / "2", written([{"north": "2c 3c 7d", "West": "9s 9h 9d"}]))
    run = evaluate("", first, second)
    assert (run.places, run.seated) == ([(1, 0), (1, 1), (2, 1), (2, 2)], "'east', 'west', 'north'")


def test_a_part_may_lack_a_hand_column_but_not_rename_it(tmp_path):
    write(tmp_path / "1.parquet", as_parquet([{"east": "As Kh Qd", "west": "9s 9h 9d"}]))
    write(tmp_path / "2.parquet", as_parquet([{"west": "9s 9h 9d"}]))
    assert evaluate("", tmp_path, "--hands", "east,west").places[-1] == (2, 1)
    write(tmp_path / "3.parquet", as_parquet([{"east": "As Kh Qd", "西": "9s 9h 9d"}]))
    assert_refused(evaluate("", tmp_path, "--hands", "east,west"), "3.parquet", "'西'")


def test_keys_whose_dotted_names_clash_are_both_carried():
    run = evaluate(as_json([{"a.b": 1, "a": {"b": 2}, "hand": "As Kh Qd"}] * 2))
    assert (run.column("a.b"), run.column("a.b_2")) == (["1", "1"], ["2", "2"])
