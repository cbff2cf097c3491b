"""Hands that a file's syntax or shape could hide are read, or else refused."""

import io
import json

import pytest
from files_helpers import DEALS, assert_clean, assert_refused, evaluate, lines

import zjh

STRAY_QUOTES = (
    'id|chat|hand\n1|"good luck|As Kh Qd\n2|hi|Ks Kd 4c\n3|all"|9s 9h 2d\n4|ok|2c 3d 5h\n'
)


@pytest.mark.parametrize("mark", "#＃")
def test_a_name_may_open_with_a_hash(mark):
    table = f"昵称,局号,手牌\n张三,1,黑桃789\n{mark}小明,1,黑桃A 红桃A 方块A\n{mark}备注\n"
    run = evaluate(table, "--deal-column", "局号")
    assert (run.column("昵称"), run.column("result")) == (["张三", f"{mark}小明"], ["lose", "win"])
    assert run.err == ""


@pytest.mark.parametrize("opening", ["# ", "＃ ", "＃\u3000"])
@pytest.mark.parametrize("grouping", [[], ["--deal-column", "id"]])
def test_rows_that_open_like_comments_are_refused_however_late(opening, grouping):
    rows = "".join(f"ann,{deal},As Kh Qd\n" for deal in range(30_000))
    late = f"{opening}a remark\n" + f"{opening}1 fan,0,2c 3d 5h\n" * 2
    run = evaluate(f"name,id,hand\n{rows}{late}", *grouping)
    assert_refused(run, "line 30003: ", "may be a comment or a row")


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!", "#NAME?", "#DIV/0!", "#溢出!", "#N/A"])
@pytest.mark.parametrize("start", ["hand,name\nAs Kh Qd,ann\n", "\nAs Kh Qd\n"])
def test_a_spreadsheets_error_is_no_comment(error, start):
    assert_refused(evaluate(f"{start}{error}\n"), "line 3")


@pytest.mark.parametrize("comment", ["#wow!", "# WOW!", "#TODO", "#!", "#注意"])
def test_a_comment_is_no_spreadsheets_error(comment):
    assert_clean(evaluate(lines("{a}, {b}\n" + comment)))


@pytest.mark.parametrize("delimiter", "|\t,")
def test_two_stray_quotes_swallow_no_rows_unsaid(delimiter):
    table = STRAY_QUOTES.replace("|", delimiter)
    assert_refused(evaluate(table), "line 2: a quoted cell runs on to line 4", "--no-quotes")
    assert evaluate(table, "--no-quotes").column("chat") == ['"good luck', "hi", 'all"', "ok"]
    assert evaluate(table, "--quotes", "--hands", "hand").column("id") == ["1", "4"]


def test_quotes_are_an_argument_of_read_deals():
    [chunk] = zjh.read_deals(io.StringIO(STRAY_QUOTES), quotes=False)
    assert chunk.columns["id"] == ["1", "2", "3", "4"]
    with pytest.raises(TypeError, match="quotes must be True, False or None, not 'no'"):
        zjh.read_deals(io.StringIO(STRAY_QUOTES), quotes="no")


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("hands,id\n", '"{a}\n{b}",{n}'),
        ("north,south,chat\n", '{a},{b},"one, two\nthree"'),
        ("chat,north,south\n", '"one, two\nthree",{a},{b}'),
    ],
)
def test_a_line_break_in_a_cell_is_no_stray_quote(header, template):
    assert_clean(evaluate(lines(template, header)))


def test_a_hand_beside_the_hands_is_seated():
    log = '{"banker": "As Ah Ad", "hands": ["9s 9h 2d", null, "Kc 3d 5h"]}\n'
    assert evaluate(log, "--hands", "hands").column("result") == ["win", "lose"]
    run = evaluate(log)
    assert run.places == [(1, 0), (1, 1), (1, 3)]
    assert (run.column("result"), run.err) == (["win", "lose", "lose"], "")


def test_a_list_of_hands_cannot_pass_the_last_seat():
    log = json.dumps({"banker": "As Ah Ad", "hands": [None] * 16 + ["9s 9h 2d"]})
    assert_refused(evaluate(log, "--hands", "banker,hands"), "line 1")


@pytest.mark.parametrize("key", [None, "deals", "data", "hands"])
@pytest.mark.parametrize(
    "deals",
    [DEALS, [[hand.split() for hand in deal] for deal in DEALS], list(map(", ".join, DEALS))],
    ids=["texts", "cards", "lines"],
)
def test_a_list_of_bare_deals_is_not_one_deal(key, deals):
    assert_clean(evaluate(json.dumps({"version": [1, 2], key: deals} if key else deals)))


def test_a_lone_object_of_columns_is_refused():
    run = evaluate('{"id": [1, 2], "a": ["As Kh Qd", "9s 9h 2d"]}')
    assert_refused(run, "the hands under 'a' may be the seats of one deal")


@pytest.mark.parametrize("empty", [None, [], [None] * 3, [""] * 3, ["-"] * 3])
def test_an_empty_list_of_cards_is_one_seat(empty):
    hands = [empty, ["As", "Kh", "Qd"], empty, empty, ["2c", "3d", "5h"], empty]
    assert evaluate(json.dumps({"hands": hands})).places == [(1, 1), (1, 4)]


@pytest.mark.parametrize("lost", ["?A?K?Q", "A? A? A?", "10??J??Q??", "?456"])
def test_a_column_whose_suits_were_lost_is_refused(lost):
    assert_refused(evaluate(f"id,庄家,闲家\n1,黑桃456,{lost}\n".encode("gbk")), "line 2", "闲家")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [(name, "utf-8") for name in ("Zoë", "Éé Smith", "£5", "à", "2 × 3")],
)
def test_a_name_that_could_be_in_either_encoding(name, encoding):
    assert evaluate(f"name,hand\n{name},As Kh Qd\n".encode(encoding)).column("name") == [name]
