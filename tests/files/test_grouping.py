"""Rows are joined into deals in one way, whatever their format and wherever they lie."""

import io
import json
import random

import pytest
from files_helpers import SAMPLES, assert_refused, evaluate
from test_file_formats import parquet

import zjh
from zjh_fast.logs.hands import Hands

LOGS = SAMPLES / "logs"
HANDS = ["As Ah Ad", "9s 9h 2d", "Ks Kh 3d", "4s 7h Jd"]


@pytest.fixture(params=["csv", "jsonl", "parquet"])
def log(request):
    """Writes columns in one of the formats."""

    def write(**columns):
        rows = list(zip(*columns.values(), strict=True))
        if request.param == "parquet":
            return parquet(columns)
        if request.param == "jsonl":
            return "".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)
        cells = [columns, *(["" if cell is None else cell for cell in row] for row in rows)]
        return "".join(",".join(map(str, row)) + "\n" for row in cells)

    return write


def winners(run):
    return [row["hand"] for row in run.rows if row["result"] == "win"]


def test_a_deal_runs_on_into_the_next_file(tmp_path):
    run = evaluate("", LOGS / "rotated-1.csv", LOGS / "rotated-2.csv", "--deal-column", "game")
    assert (run.places, winners(run)) == ([(1, seat) for seat in range(4)], ["9s 9h 9d"])
    (other := tmp_path / "other").write_text('{"tip": 5, "hand": "9s 9d 9h", "game": 7}\n')
    run = evaluate("", LOGS / "rotated-1.csv", other, "--deal-column", "game")
    assert run.column("result") == ["lose", "lose", "win"]
    assert (run.column("name"), run.column("tip")) == (["ann", "bo", ""], ["", "", "5"])


@pytest.mark.parametrize("gather", [[], ["--no-gather"]])
def test_a_null_word_is_no_id(log, gather):
    run = evaluate("", LOGS / "id-is-none.csv", "--deal-column", "game", *gather)
    assert_refused(run, "line 3: the deal column 'game' is empty")
    run = evaluate(log(game=[1, None], hand=HANDS[:2]), "--deal-column", "game", *gather)
    assert_refused(run, "each row needs its id")
    assert run.rows == []


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#NAME?", "#REF!"])
def test_a_spreadsheets_error_is_no_id(log, error):
    run = evaluate(log(game=["#101", error], hand=HANDS[:2]), "--deal-column", "game")
    assert_refused(run, "each row needs its id")


def test_full_width_digits_are_the_same_id(log):
    run = evaluate(log(game=["10", "１０", "０10", "#10"], hand=HANDS), "--deal-column", "game")
    assert run.places == [(1, 0), (1, 1), (2, 0), (3, 0)]


def test_a_compound_key(log):
    content = log(room=["1", "1", "11", "11"], game=["11", "11", "1", "1"], hand=HANDS)
    assert evaluate(content, "--deal-column", "room+game").places == [
        (1, 0),
        (1, 1),
        (2, 0),
        (2, 1),
    ]


def test_the_logs_own_seats(log):
    content = log(game=[1, 1, 2, 2], chair=[5, 2, 1, 1], hand=HANDS)
    run = evaluate(content, "--deal-column", "game", "--seat-column", "chair", "--skip-bad")
    assert (run.places, run.column("result")) == ([(1, 2), (1, 5)], ["lose", "win"])
    assert_refused(run, "the seat column 'chair' gives seat 1 to two hands")


@pytest.mark.parametrize("seat", ["east", "18", "-1", "1.5", None])
def test_what_is_no_seat(log, seat):
    content = log(chair=["3", seat], hand=HANDS[:2])
    run = evaluate(content, "--seat-column", "chair")
    assert_refused(run, "a seat is a number from 0 to 17")
    assert run.places == [(1, 3)]


def test_a_bad_row_spoils_its_gathered_deal_alone(log):
    content = log(game=[1, 2, 3, 1, 2, 3], hand=[*HANDS[:3], "As 2c", HANDS[3], "Kd 2"])
    run = evaluate(content, "--deal-column", "game", "--skip-bad")
    assert_refused(run, "has 2 cards", "skipped 2 bad deals")
    assert run.places == [(2, 0), (2, 1)]
    assert evaluate(content, "--deal-column", "game").rows == []


def test_gathering_a_shuffled_log_gives_the_sorted_logs_rows():
    rng = random.Random(1)
    cards = [zjh.format_card(card) for card in range(52)]
    rows = [
        f"{game},{seat},{' '.join(dealt[3 * seat : 3 * seat + 3])}\n"
        for game in range(20_000)
        for dealt in [rng.sample(cards, 9)]
        for seat in range(3)
    ]
    options = ["--deal-column", "game", "--seat-column", "chair"]
    in_order = evaluate("game,chair,hand\n" + "".join(rows), *options)
    rng.shuffle(rows)
    gathered = evaluate("game,chair,hand\n" + "".join(rows), *options)
    found, wanted = (
        [x.partition(",")[2] for x in r.out.splitlines()] for r in (gathered, in_order)
    )
    assert (sorted(found), len(found), in_order.err) == (sorted(wanted), 60_001, "")


def test_gathering_has_a_limit(monkeypatch):
    monkeypatch.setattr("zjh.logs.pipeline.MAX_GATHERED_BYTES", 1 << 20)
    content = "game,hand\n" + "".join(f"{game},As Kh Qd\n" for game in range(50_000))
    assert_refused(evaluate(content, "--deal-column", "game"), "the limit", "--no-gather")
    assert evaluate(content, "--deal-column", "game", "--no-gather").status == 0


def test_interleaved_deals_are_gathered_unless_streamed():
    run = evaluate("", LOGS / "interleaved.csv", "--deal-column", "game")
    assert run.places == [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1)]
    assert (winners(run), run.err) == (["As Ah Ad", "9s 9h 2d"], "")
    run = evaluate("", LOGS / "interleaved.csv", "--deal-column", "game", "--no-gather")
    assert run.places[-1][0] > 2


@pytest.mark.parametrize("seats", [[], ["--seat-column", "chair"]])
def test_an_id_that_is_used_again_stops_the_run(log, seats):
    last = HANDS[3] if seats else "As 2c 3c"
    content = log(game=[1, 2, 1], chair=[0, 0, 0], hand=[*HANDS[:2], last])
    run = evaluate(content, "--deal-column", "game", "--skip-bad", *seats)
    assert_refused(run, "room+game", "--no-gather")
    assert run.rows == []


def test_an_endless_deal_is_not_held():
    content = "game,hand,note\n1,As Kh Qd,\n" + f"1,,{'x' * 1000}\n" * 25_000 + "2,As Kh Qd,\n"
    run = evaluate(content, "--deal-column", "game", "--no-gather")
    assert (run.status, run.places) == (0, [(1, 0), (2, 0)])


def test_a_row_that_lost_a_delimiter_has_lost_its_id():
    content = "game,who,hand\n" + "".join(f"{n},ann,As Kh Qd\n" for n in range(9))
    run = evaluate(content + "8bo,9s 9h 9d\n", "--deal-column", "game", "--skip-bad")
    assert_refused(run, "line 11", "Any deal may have lost this row's hand")


@pytest.mark.parametrize("hand", ["As Kh Qd", "As Kh"])
def test_a_late_save_in_a_cell_is_never_carried(hand):
    save = 'saved {""format"": ""zjh-table"", ""secret"": ""0be3""}'
    content = "hand,note\n" + "As Kh Qd,fine\n" * 1100 + f'{hand},"{save}"\n'
    with pytest.raises(zjh.FileFormatError, match="line 1102: this is a saved game"):
        zjh.evaluate(io.StringIO(content), hands="hand", errors="mark")


def test_gathered_hands_are_made_without_a_pass_over_every_files_batch():
    hands = Hands((object(),))  # which is looked at only when it is used
    with pytest.raises(TypeError, match="Batch"):
        hands.settle(False)
