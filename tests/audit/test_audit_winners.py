import csv
import json
import random
from pathlib import Path

import pytest

import reference
import zjh
from zjh.cli import main

COLUMNS = ["东家", "南家", "西家"]
PLAYERS = ["张三", "Li Si", "O'Neil, Jr.", "7"]
BY_ROW = ["--deal-column", "game"]
TIE = ["As Kh 9d", "Ah Kd 9c", "2c 4d 7h"]
CYCLE = ["2c 3d 5h", "As Ah Ad", "Ks Kh 9d"]


@pytest.fixture
def check(tmp_path, capsys):
    """Audits rows as a CSV file, and gives the report on its winners or else the error."""

    def run(rows, *options):
        with open(tmp_path / "log", "w", encoding="utf-8", newline="") as file:
            file.write(rows) if isinstance(rows, str) else csv.writer(file).writerows(rows)
        column = [] if "--winner-column" in options else ["--winner-column", "winner"]
        main(["audit", str(tmp_path / "log"), "--json", *column, *options])
        output = capsys.readouterr()
        return json.loads(output.out)["winners"] if output.out else output.err

    return run


def judged_deals(count, wrong):
    """Hands by seat, players by seat, and the recorded seat, which is false in the wrong deals."""
    rng, ranking = random.Random(8), zjh.Ranking()
    for number in range(1, count + 1):
        cards, seats = rng.sample(range(52), 9), sorted(rng.sample(range(3), rng.choice([2, 3])))
        hands = {seat: tuple(cards[3 * seat : 3 * seat + 3]) for seat in seats}
        winners = [seats[at] for at in reference.showdown(list(hands.values()), ranking)]
        seat = min(set(seats) - set(winners)) if number in wrong else winners[0]
        texts = {seat: str(zjh.Hand(hand)) for seat, hand in hands.items()}
        yield texts, rng.sample(PLAYERS, 3), seat


def deal_to_a_row(deals, record):
    yield ["winner", *COLUMNS, "x", "y", "z"]
    for hands, players, winner in deals:
        yield [record(winner, players), *(hands.get(seat, "") for seat in range(3)), *players]


def hand_to_a_row(deals, record):
    yield ["game", "chair", "name", "hand", "winner"]
    for game, (hands, players, winner) in enumerate(deals):
        for seat, hand in hands.items():
            yield [game, 5 + seat, players[seat], hand, record(winner, players, seat)]


@pytest.mark.parametrize(
    ("layout", "record", "options", "reading"),
    [
        (deal_to_a_row, lambda w, _: w, [], "seat"),
        (deal_to_a_row, lambda w, _: float(w), [], "seat"),
        (deal_to_a_row, lambda w, _: [w], [], "seat"),
        (deal_to_a_row, lambda w, _: w + 1, [], "seat-from-1"),
        (deal_to_a_row, lambda w, _: f"Seat {w + 1}", [], "seat-from-1"),
        (deal_to_a_row, lambda w, _: f"{w + 1}号位", [], "seat-from-1"),
        (deal_to_a_row, lambda w, _: COLUMNS[w], [], "column"),
        (deal_to_a_row, lambda w, p: p[w], ["--player-column", "x,y,z"], "player"),
        (deal_to_a_row, lambda w, p: json.dumps([p[w]]), ["--player-column", "x,y,z"], "player"),
        (deal_to_a_row, lambda w, _: json.dumps([s == w for s in range(3)]), [], "flag"),
        (hand_to_a_row, lambda w, _, s: int(w == s), BY_ROW, "flag"),
        (hand_to_a_row, lambda w, _, s: w == s, BY_ROW, "flag"),
        (hand_to_a_row, lambda w, _, s: "输赢"[w == s], BY_ROW, "flag"),
        (hand_to_a_row, lambda w, _, s: "1" * (w == s), BY_ROW, "flag"),
        (hand_to_a_row, lambda w, _, s: 5 + w, [*BY_ROW, "--seat-column", "chair"], "seat"),
        (hand_to_a_row, lambda w, p, s: p[w], [*BY_ROW, "--player-column", "name"], "player"),
        (
            hand_to_a_row,
            lambda w, p, s: p[w] * (w == s),
            [*BY_ROW, "--player-column", "name"],
            "player",
        ),
    ],
)
def test_wrong_winners_are_found_however_they_are_recorded(check, layout, record, options, reading):
    winners = check(layout(judged_deals(200, {1, 77, 200}), record), *options)
    assert (winners["read_as"], winners["count"], winners["unchecked"]) == ([reading], 200, 0)
    assert [deal["deal"] for deal in winners["listed"]] == [1, 77, 200]


def test_a_long_log_keeps_its_reading_and_its_lines(check):
    rows = deal_to_a_row(judged_deals(12_000, {5, 11_000, 11_999}), lambda w, _: w + 1)
    winners = check(rows, "--limit", "2")
    assert (winners["count"], winners["flagged"]) == (12_000, 3)
    assert [deal["line"] for deal in winners["listed"]] == [6, 11_001]


def test_a_wrong_winner_is_told_in_the_logs_own_terms(check):
    (deal,) = check([[*COLUMNS, "winner"], [*CYCLE, "南家"]])["listed"]
    del deal["file"]
    assert deal == {
        "line": 2,
        "deal": 1,
        "recorded": "南家",
        "showdown": "西家",
        "hands": ["5h 3d 2c", "As Ah Ad", "Ks Kh 9d"],
        "winners": [2],
    }


@pytest.mark.parametrize(
    ("hands", "recorded", "ranking", "flagged"),
    [
        (CYCLE, "2", "classic", 0),
        (CYCLE, "2", "yimu", 1),
        (CYCLE, "0", "yimu", 0),
        (CYCLE, "平局", "classic", 1),
        (CYCLE, "9", "classic", 1),
        (TIE, "0,1", "classic", 1),
        (TIE, "0,1", "yimu", 0),
        (TIE, "1 0", "yimu", 0),
        (TIE, "{0,1}", "yimu", 0),
        (TIE, "1", "yimu", 0),
        (TIE, "Tie", "yimu", 0),
        (TIE, "1;2", "yimu", 1),
    ],
)
def test_ties_and_the_ranking(check, hands, recorded, ranking, flagged):
    rows = [[*COLUMNS, "winner"], [*hands, recorded]]
    winners = check(rows, "--ranking", ranking, "--winner-as", "seat")
    assert (winners["count"], winners["flagged"]) == (1, flagged)


def test_lone_hands_and_empty_winners_are_not_checked(check):
    rows = [
        [*COLUMNS, "winner"],
        [*TIE, ""],
        [*CYCLE, "NULL"],
        ["As Ks Qs", "", "", "1"],
        [*TIE, "0"],
    ]
    winners = check(rows)
    assert (winners["count"], winners["flagged"], winners["unchecked"]) == (1, 0, 3)


@pytest.mark.parametrize(("best_hand", "flagged"), [("弃牌", 0), ("fold", 0), ("lose", 1)])
def test_a_folded_hand_is_not_in_the_showdown(check, best_hand, flagged):
    rows = [["game", "hand", "winner"], *zip("111", TIE, [best_hand, "win", "lose"], strict=True)]
    assert check(rows, *BY_ROW)["flagged"] == flagged


def test_players_as_json_objects(check):
    line = {
        "players": [
            {"name": "a", "hand": TIE[2], "won": True},
            {"name": "b", "hand": TIE[0], "won": False},
        ]
    }
    winners = check(json.dumps(line), "--winner-column", "players.won")
    assert (winners["read_as"], winners["flagged"]) == (["flag"], 1)


def test_hands_by_name_in_json(check):
    winners = check(json.dumps({"hands": {"ann": TIE[2], "bo": TIE[0]}, "winner": "ann"}))
    assert [deal["showdown"] for deal in winners["listed"]] == ["bo"]


def test_the_output_of_eval_passes(check, tmp_path, capsys):
    deals = [TIE, CYCLE, *(hands.values() for hands, _, _ in judged_deals(50, ()))]
    (tmp_path / "deals").write_text("\n".join(map(", ".join, deals)))
    for lang in ("en", "zh"):
        main(["eval", str(tmp_path / "deals"), "--ranking", "yimu", "--lang", lang])
        options = ["--deal-column", "deal", "--winner-column", "result", "--ranking", "yimu"]
        winners = check(capsys.readouterr().out, *options)
        assert (winners["count"], winners["flagged"]) == (52, 0)


def test_an_ambiguous_column_accuses_nobody(check):
    rows = [[*COLUMNS, "winner"], [*TIE, "1"]]
    assert "--winner-as seat or --winner-as seat-from-1" in check(rows)
    assert check(rows, "--winner-as", "seat")["flagged"] == 1
    assert check(rows, "--winner-as", "seat-from-1")["flagged"] == 0


def test_winners_that_name_nobody_are_explained(check):
    rows = [[*COLUMNS, "winner"], [*TIE, "张三"]]
    assert "line 2: the winner '张三' is not a seat" in check(rows)
    assert "--winner-as player needs --player-column" in check(rows, "--winner-as", "player")


@pytest.mark.parametrize("header", ["hand1,hand2,winner\n", ""])
def test_the_winner_column_goes_by_number_too(check, header):
    rows = header + "As Kh Qd,2c 3d 5h,0\n" + "As Kh Qd,2c 3d 5h,1\n"
    found = check(rows, "--winner-column", "3", "--winner-as", "seat")
    assert (found["count"], found["flagged"]) == (2, 1)


@pytest.mark.parametrize(
    ("name", "options", "reading", "checked"),
    [
        ("winner-names.csv", [], "column", 2),
        ("split-pot.csv", ["--ranking", "teen_patti"], "column", 2),
        ("names-follow-columns.csv", ["--player-column", "name1,name2"], "player", 2),
        ("amounts.csv", [*BY_ROW, "--winner-column", "win"], "amount", 1),
        ("float-ids.parquet", ["--player-column", "p1,p2"], "player", 2),
    ],
)
def test_right_winners_are_not_accused(capsys, name, options, reading, checked):
    log = Path(__file__).parent / "logs" / name
    main(["audit", str(log), "--json", "--winner-column", "winner", *options])
    found = json.loads(capsys.readouterr().out)["winners"]
    assert (found["read_as"], found["count"], found["flagged"]) == ([reading], checked, 0)


@pytest.mark.parametrize(
    ("columns", "first", "second"),
    [
        (["player_hand", "dealer_hand"], "Player", " DEALER "),
        (["playerHand", "dealerHand"], "ｐｌａｙｅｒ", "dealer wins"),
        (["playerhand", "dealerhand"], "player", "Dealer"),
        (["Player A Cards", "Player B Cards"], "A", "player_b"),
        (["p1_cards", "p2_cards"], "P1", "Player 2"),
        (["hand2", "hand1"], "2", "1"),
        (["庄家手牌", "闲家手牌"], "庄家", "闲"),
        (["庄牌", "闲牌"], "庄赢", "闲家"),
    ],
)
def test_a_winner_names_its_column_loosely(check, columns, first, second):
    good, bad = "As Ah 9d", "2c 4d 7h"
    rows = [[*columns, "winner"], [good, bad, first], [bad, good, second], [good, bad, second]]
    found = check(rows)
    assert (found["read_as"], found["count"]) == (["column"], 3)
    assert [deal["line"] for deal in found["listed"]] == [4]


@pytest.mark.parametrize("word", ["Split Pot", "split_pot", "CHOP", "push", "Tied", "打平", "平手"])
def test_the_words_for_a_tie(check, word):
    rows = [[*COLUMNS, "winner"], [*TIE, word], [*CYCLE, word], [*CYCLE, "东家"]]
    found = check(rows, "--ranking", "yimu")
    assert (found["count"], [deal["line"] for deal in found["listed"]]) == (3, [3])


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("西家牌,东家牌,西家,东家", "东家,西家"),
        ("bCards,aCards,bName,aName", "aName,bName"),
        ("hand10,hand2,uid10,uid2", "uid2,uid10"),
        ("hand0,hand1,name1,name2", "name1,name2"),  # no like names, so in the order given
    ],
)
def test_names_go_with_the_hands_of_like_name(check, header, names):
    found = check(f"{header},winner\nAs Ah 9d,2c 4d 7h,ann,bo,ann\n", "--player-column", names)
    assert (found["count"], found["flagged"]) == (1, 0)


@pytest.mark.parametrize(
    ("amounts", "checked", "flagged"),
    [
        (["+20", "-10", "-10"], 1, 0),
        (["¥1,200.50", "-¥600.25", "(600.25)"], 1, 0),
        (["19,5", "−10", ""], 1, 0),
        (["30", "0", "0"], 1, 0),
        (["25", "5", "-30"], 1, 0),  # a bonus leaves a loser ahead
        (["-1.5", "-10", "-10"], 0, 0),  # so does rake leave the winner behind
        (["-10", "20", "-10"], 1, 1),
    ],
)
def test_amounts_say_who_won(check, amounts, checked, flagged):
    by_hand = [["game", "hand", "winner"], *zip("111", TIE, amounts, strict=True)]
    by_deal = [[*COLUMNS, "x", "y", "z"], [*TIE, *amounts]]
    for found in check(by_hand, *BY_ROW), check(by_deal, "--winner-column", "x,y,z"):
        assert (found["count"], found["flagged"]) == (checked, flagged)


def test_places_are_not_taken_for_amounts(check):
    rows = [["game", "hand", "winner"], *zip("111", TIE, ["7", "8", "9"], strict=True)]
    assert "is not a seat" in check(rows, *BY_ROW)
    assert check(rows, *BY_ROW, "--winner-as", "amount")["flagged"] == 1


def test_a_winner_by_folds_shows_no_hand(check):
    rows = [[*COLUMNS, "winner"], [*TIE, "东家"], [*CYCLE, "西家"], ["", *TIE[1:], "东家"]]
    assert check(rows)["flagged"] == 1
    found = check(rows, "--shown-only")
    assert (found["count"], found["flagged"], found["unchecked"]) == (2, 0, 1)


def test_one_bad_cell_does_not_turn_flags_into_seats(check):
    rows = [["game", "hand", "winner"]]
    rows += [[game, *cells] for game in range(9) for cells in zip(TIE, "100", strict=True)]
    rows[-1][-1] = "#VALUE!"
    found = check(rows, *BY_ROW)
    assert (found["read_as"], found["flagged"]) == (["flag"], 1)
