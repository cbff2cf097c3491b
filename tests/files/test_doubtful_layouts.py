"""Files that could be read in a wrong way get the right result or a refusal."""

import io
import json

import openpyxl
import pandas as pd
import pytest
from files_helpers import assert_clean, assert_refused, evaluate, lines

from zjh.cli import main

LONE_HANDS = [{"id": 1, "hand": "As Kh Qd"}, {"id": 2, "hand": "2c 3d 5h"}]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("第一局：黑桃456\n黑桃789\n", 1),
        ("第一局♠A♥K♦Q\n黑桃789\n", 1),
        ("Hand 1: AsKhQd\n2c3d5h\n", 1),
        ("deal one is SA HK DQ\n2c3d5h\n", 1),
        ("ann,no cards\nbob,As Kh Qd\n", 1),
        ("玩家,手牌\n张三,未亮牌\n李四,As Kh Qd\n", 2),
    ],
)
def test_a_first_deal_with_a_headings_word_is_no_header(text, line):
    assert_refused(evaluate(text), f"line {line}: ")


@pytest.mark.parametrize("header", ["game_id,hand1,hand2\n", "局号,玩家1,玩家2\n"])
def test_exports_joined_end_to_end(header):
    assert_clean(evaluate(lines(header + "{n},{a},{b}")))


@pytest.mark.parametrize(
    "document",
    [
        json.dumps({"deals": LONE_HANDS}),
        json.dumps({"code": 0, "data": {"total": 2, "rows": LONE_HANDS, "page": 1}, "ok": True}),
        json.dumps({"data": {"list": [{"hands": [deal["hand"]]} for deal in LONE_HANDS]}}),
        pd.DataFrame(LONE_HANDS).to_json(orient="table"),
    ],
)
def test_wrapped_deals_stay_apart(document):
    run = evaluate(document)
    assert (run.status, run.places) == (0, [(1, 0), (2, 0)])


@pytest.mark.parametrize("orient", ["columns", "index"])
def test_numbered_keys_may_be_rows_or_seats(orient):
    assert_refused(evaluate(pd.DataFrame(LONE_HANDS).to_json(orient=orient)), "--hands", "records")


def test_a_lone_object_may_be_one_deal_or_many():
    document = json.dumps({"results": LONE_HANDS})
    assert_refused(evaluate(document), "one deal or the rows of a table", "--hands")
    assert evaluate(document, "--hands", "results.hand").places == [(1, 0), (1, 1)]


@pytest.mark.parametrize("damaged", ["#REF!", "??456", "235", "12 13 14"])
@pytest.mark.parametrize("names", ["dealer_hand,player_hand", "庄家手牌,闲家手牌"])
def test_a_wholly_damaged_hand_column_is_refused(names, damaged):
    assert_refused(evaluate(f"id,{names}\n1,As Kh Qd,{damaged}\n"), names.split(",")[1])


@pytest.mark.parametrize(
    "name", ["p{seat}_card{card}", "card{card}_p{seat}", "玩家{seat}第{card}张"]
)
def test_cards_in_dealing_order_go_to_their_owners(name):
    names = [name.format(seat=seat, card=card) for card in (1, 2, 3) for seat in (1, 2)]
    text = ",".join(names) + "\nAs,2c,Kh,3d,Qd,5h\n"
    assert evaluate(text).column("hand") == ["As Kh Qd", "5h 3d 2c"]
    assert evaluate(text, "--hands", "1+3+5,2+4+6").column("hand") == ["As Kh Qd", "5h 3d 2c"]


@pytest.mark.parametrize("other", ['"[10,20,40]"', "12/11/24"])
def test_other_lists_of_numbers_are_not_seats(other):
    text = f'extra,cards\n{other},"[1,2,3]"\n'
    assert_refused(evaluate(text, "--codec", "id"), "'extra'", "--hands")
    assert evaluate(text, "--codec", "id", "--hands", "cards").column("hand") == ["2s 2h 2c"]


def test_a_row_that_opens_like_a_comment():
    assert_refused(evaluate("table,hand\n# 1,AsKhQd\nVIP,9s9h9d\n"), "line 2", "may be a comment")
    assert evaluate('table,hand\n"# 1",AsKhQd\nVIP,9s9h9d\n').column("table") == ["# 1", "VIP"]
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["table", "hand"], ["# a remark"], ["# 1", "AsKhQd"], ["VIP", "9s9h9d"]):
        workbook.active.append(row)
    workbook.save(file)
    assert evaluate(file.getvalue()).column("table") == ["# 1", "VIP"]


@pytest.mark.parametrize("null", ["NULL", "\\N"])
def test_rows_with_no_id_are_not_one_deal(null):
    text = f"game,hand\n{null},As Kh Qd\n{null},2c 3d 5h\n"
    assert_refused(evaluate(text, "--deal-column", "game"), "line 2", "each row needs its id")


def test_a_json_hand_is_quoted_as_written():
    assert_refused(evaluate('{"hands": [["As", "Kh"]]}'), '["As", "Kh"]')


def test_null_is_nobodys_name_in_an_audit(tmp_path, capsys):
    log = tmp_path / "log.csv"
    log.write_text("player,hand\nann,As Kh Qd\nNULL,2c 3d 5h\n")
    main(["audit", str(log), "--player-column", "player", "--json"])
    report = capsys.readouterr().out
    assert '"ann"' in report
    assert "NULL" not in report


@pytest.mark.parametrize(
    "header",
    [
        "闲一,庄一,闲二,庄二,闲三,庄三",
        "north_a,south_a,north_b,south_b,north_c,south_c",
        "1st north,1st south,2nd north,2nd south,3rd north,3rd south",
        "north,south,north,south,north,south",
        "r1_p1,r1_p2,r1_p3,r2_p1,r2_p2,r2_p3,r3_p1,r3_p2,r3_p3",
    ],
)
def test_headings_that_go_round_the_table_are_refused(header):
    cards = ["As", "2c", "Ah", "3d", "Ad", "7h", "4c", "4d", "9s"][: header.count(",") + 1]
    assert_refused(evaluate(f"{header}\n{','.join(cards)}\n"), "order of dealing", "--hands")


@pytest.mark.parametrize("seats", [2, 3, 6])
@pytest.mark.parametrize("places", ["123", "abc", "一二三", ["left", "middle", "right"]])
def test_headings_that_keep_each_hand_together_are_read(seats, places):
    owners = ["ann", "bo", "cy", "di", "ed", "flo"][:seats]
    header = ",".join(f"{owner}_{place}" for owner in owners for place in places)
    cards = ",".join(rank + suit for rank in "AKQJT9"[:seats] for suit in "shd")
    assert evaluate(f"{header}\n{cards}\n").column("category") == ["leopard"] * seats


def test_a_players_three_cards_may_have_any_names():
    hands = ("As Ah Ad", "2c 3d 7h", "4c 4d 9s")
    record = {"table": [dict(zip("xyz", hand.split(), strict=True)) for hand in hands]}
    run = evaluate((json.dumps(record) + "\n") * 2)
    assert run.column("category") == ["leopard", "high_card", "pair"] * 2


def test_a_heading_may_spell_a_card():
    assert evaluate("game,h_a,h_b\n1,As Ah Ad,2c 3d 7h\n").seated == "'h_a', 'h_b'"


def test_pandas_index_has_no_heading_beside_one_column():
    run = evaluate(",hands\n0,\"['As Ah Ad', '2c 3d 7h']\"\n")
    assert (run.seated, run.err) == ("'hands'", "")


def test_laughter_is_no_hand():
    run = evaluate("chat,a,b\nha ha ha,As Ah Ad,2c 3d 7h\ngg,As Ah Ad,2c 3d 7h\n")
    assert run.column("chat") == ["ha ha ha"] * 2 + ["gg"] * 2


THREE_BY_THREE = [["As", "2c", "Ks"], ["Ah", "3d", "Kh"], ["Ad", "5h", "9d"]]


@pytest.mark.parametrize(
    "names", ["card1,card2,card3", "牌1,牌2,牌3", "第一张,第二张,第三张", "first,second,third"]
)
def test_three_cards_under_one_cards_name_may_be_one_for_each_player(names):
    record = dict(zip(names.split(","), THREE_BY_THREE, strict=True))
    row = ",".join(map(" ".join, THREE_BY_THREE))
    for text in (json.dumps(record), f"{names}\n{row}\n"):
        assert_refused(evaluate(text), "one card of each of three players", "--hands")
        assert evaluate(text, "--hands", names).column("hand")[0] == "As Ks 2c"
    assert_refused(evaluate(json.dumps({"dealt": record})), "one card of each of three players")


@pytest.mark.parametrize("names", ["cards1,cards2,cards3", "手牌1,手牌2,手牌3", "card1,card2"])
def test_lists_under_the_names_of_hands_are_hands(names):
    record = dict(zip(names.split(","), THREE_BY_THREE, strict=False))
    assert len(evaluate(json.dumps(record)).column("hand")) == len(record)
