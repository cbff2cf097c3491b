"""Logs as servers write them, where other numbers could pass for cards."""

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
def test_a_list_that_keeps_pace_with_the_hands_is_not_one(written):
    records = [{"bets": [2, 4, 8, 8][:count], "cards": HANDS[:count]} for count in (3, 2, 4)]
    run = evaluate(written(records), *CODEC, "--split-lists")
    assert (run.status, run.err) == (0, "")
    assert "".join(run.column("bets")) == "248" + "24" + "2488"


@both_formats
@pytest.mark.parametrize("counts", [(3, 3), (3, 2)])
def test_a_bankers_numbers_are_never_taken_for_an_entry_a_player(written, counts):
    records = [{"data": {"banker": BANKER, "cards": HANDS[:count]}} for count in counts]
    assert_refused(evaluate(written(records), *CODEC), "--hands")
    records = [{"banker": BANKER, "players": players(count, 1)} for count in counts]
    assert_refused(evaluate(written(records), *CODEC), "'banker'", "--hands")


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
@pytest.mark.parametrize("named", [(), ("--hands", "players.cards,banker")])
def test_a_list_of_hands_beside_another_hand_is_told_its_place(written, named):
    log = written([{"banker": "9s 9h 9d", "players": [{"cards": hand} for hand in DEALS[0]]}] * 2)
    assert_refused(evaluate(log, *named), "'players.cards'", "must be last in --hands")
    assert evaluate(log, "--hands", "banker,players.cards").column("result")[0] == "win"
