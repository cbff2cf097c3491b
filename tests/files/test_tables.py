import csv
import io

import pytest
from files_helpers import DEALS, assert_clean, assert_refused, evaluate, lines
from hypothesis import given
from hypothesis import strategies as st

IDS = ["1001", "1001", "1002", "1002", "1003", "1003"]
CARDS = "{c[0]},{c[1]},{c[2]},{c[3]},{c[4]},{c[5]}"


@pytest.mark.parametrize("delimiter", ",;\t|，；｜")
@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("padding", ["", " "])
def test_delimiters_quotes_and_padding(delimiter, quote, padding):
    def row(*cells):
        return (delimiter + padding).join(f"{quote}{cell}{quote}" for cell in cells)

    run = evaluate(lines(row("{a}", "{n}", "{b}"), row("North", "id", "South") + "\r\n"))
    assert_clean(run)
    assert (run.column("id"), run.err) == (IDS, "")


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("id,North,South\n", "{n},{a},{b}"),
        ("id,ann,bo\n", "{n},{a},{b}"),
        ("id,H1,H2\n", "{n},{a},{b}"),
        ("id,1,2\n", "{n},{a},{b}"),
        ("id,hands\n", "{n},{a} | {b}"),
        ("id,hands\n", '{n},"{a}, {b}"'),
        ("id,hands\n", "{n},{a},{b}"),
        ("id,c1,c2,c3,c4,c5,c6\n", "{n}," + CARDS),
        ("id,North,,,South,,\n", "{n}," + CARDS),
        ("id;North;South\n", "{n};{c[0]},{c[1]},{c[2]};{c[3]},{c[4]},{c[5]}"),
        ("id,North,South\n", "{n},\"['{c[0]}', '{c[1]}', '{c[2]}']\",{b}"),
        ("id,North,South\n", "{n}，{a},{b}"),
        ("id,North,South,,\n", "{n},{a},{b},,"),
        (",id,North,,South\n", ",{n},{a},,{b}"),
        ("id,North,South,note\n", "{n},{a},{b}"),
        ("id,North,note,South\n", "{n},{a},,{b}"),
        ("sep=;\nid;North;South\n", "{n};{a};{b}"),
        ('"sep=~"\r\nid~North~South\n', "{n}~{a}~{b}"),
        ("Friday export\n\nExported,2024-03-01\n,,\nid,North,South\n", "{n},{a},{b}\n,,\n"),
        ('"红桃K俱乐部\n三月",,\nid,North,South\n', "{n},{a},{b}"),
        ("id,North,South\n", '# a "remark, at last\n#another\n{n},{a},{b}'),
        ("", "id,North,South\n{n},{a},{b}"),
        ("", "\ufeffid,North,South\n{n},{a},{b}"),
        ("| id | North | South |\n|---|---|---|\n", "| {n} | {a} | {b} |"),
    ],
)
def test_shapes_of_table(header, template):
    run = evaluate(lines(template, header))
    assert_clean(run)
    assert run.column("id") == IDS


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("hand\n", "{a} vs {b}"),
        ("Friday at table 4\n", "{a} vs {b}"),
        ("2024-03-01\n", "{a}, {b}"),
        ("0,1\n", "{a},{b}"),
        ("H1,H2\n", "{a},{b}"),
        ("c1,c2,c3,c4,c5,c6\n", CARDS),
        ("sep=,\n", "{a},{b}"),
        ("东家,西家\n", "{a}，{b}"),
    ],
)
def test_headings_over_hands_alone(header, template):
    run = evaluate(lines(template, header))
    assert_clean(run)
    assert run.out == run.results


@pytest.mark.parametrize(
    "value",
    ["H123", "2c3f4c", "C3", "235", "10 20 30", "Asad", "方2", "1-2-3", "#7", "红桃K俱乐部"],
)
@pytest.mark.parametrize("header", ["id,North,South\n", "id,c1,c2,c3,c4,c5,c6\n"])
def test_values_that_only_resemble_cards_are_carried(value, header):
    run = evaluate(lines(value + ("," + CARDS if "c1" in header else ",{a},{b}"), header))
    if "c1" in header and value in ("C3", "方2"):
        assert_refused(run, "don't come in threes", "--hands")
    else:
        assert_clean(run)
        assert run.column("id") == [value] * 6


def test_columns_that_are_all_hands_or_all_ids():
    run = evaluate("#,id,a,b\n1,H123,As Kh Qd,2c3d4c\n")
    assert (run.column("hand"), run.column("#")) == (["As Kh Qd", "4c 3d 2c"], ["1", "1"])
    assert_refused(evaluate("#,bo,a\n1,H123,As Kh Qd\n"), "'H123'", "would not be seated")


def test_a_note_that_is_empty_in_the_first_row():
    assert evaluate("As Kh Qd,\n2c 3d 5h,late\n").column("column_2") == ["", "late"]


def test_without_a_header_columns_are_numbered_and_rows_may_grow():
    run = evaluate("H100,As Kh Qd,2c 3d 5h\n" * 1001 + "H124,As Kh Qd,,7c 7d 7h\n")
    assert run.column("column_1")[-1] == "H124"
    assert run.places[-2:] == [(1002, 0), (1002, 2)]
    assert run.seated.startswith("'2', '3'")


@pytest.mark.parametrize(
    "first", ["1000,???,???", "1000,,", "1000,fold,fold", ",弃牌,弃牌", "1000,6z 5z 4z,x"]
)
@pytest.mark.parametrize("header", ["", "id,North,South\n"])
def test_a_damaged_first_row_is_not_a_header(first, header):
    run = evaluate(lines("{n},{a},{b}", f"{header}{first}\n"), "--skip-bad")
    assert_refused(run, f"line {1 + bool(header)}: ")
    assert run.places[0] == (2, 0)


def test_rows_left_out_on_a_guess_are_named():
    run = evaluate(lines("{a},{b}", "Friday export\nann,bo\n"))
    assert_clean(run)
    assert "line 1: skipped as a title: 'Friday export'" in run.err
    assert "line 2: taken as the header: 'ann, bo'" in run.err


def test_a_first_row_that_could_be_either_needs_an_option():
    content = "C1,C2,C3\nSA,HA,DA\n"
    assert_refused(evaluate(content), "line 1: ", "--header 1", "--no-header")
    assert evaluate(content, "--header", 1).column("hand") == ["As Ah Ad"]
    assert evaluate(content, "--no-header").column("hand") == ["Ac 3c 2c", "As Ah Ad"]
    assert_refused(evaluate(content, "--header", 5), "--header 5: no row")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,a,b\n1,As Kh Qd,2c 3d 5z", "line 2: column 'b': '5z'"),
        ("id,a,b\n1,As Kh Qd,2c 3d", "line 2: column 'b': '2c 3d' has 2 cards"),
        ("id,a,b\n1,As Kh Qd,KK9", "line 2: column 'b': 'KK9' has no suit"),
        ("id,a,b\n1,As Kh Qd,As 3d 5h", "line 2: As is held twice"),
        ("hand1,hand2\nAs Kh Qd,lost", "line 2: column 'hand2': 'lost'"),
        ("id,a,b,c\n1,As,Kh,Qd\n2,As,,Qd", "line 3: column 'b': expected one of a hand's three"),
        ("id,a,b,c\n1,As,Kh,Qz", "don't come in threes"),
        ("a,b,c,hand\nC3,S1,3s,As Kh Qd", "may or may not be a hand's cards"),
        ("id,c1,c2,c3\n1,12,25,38", "--codec"),
        ("id,a\n1,As Kh Qd\n2,As Kh Qd\nTotal,", "line 4: the row 'Total' has no hand"),
        ("a,note\nAs Kh Qd,x\nAs Kh Qd,y\nAs Kh Qd,late, again", "line 4: 'again' is in cell 3"),
        ('note,a\nx,As Kh Qd\n"y,As Kh Qd\nz,As Kh Qd\n', "line 3: a quote in"),
        ('note,a\n"x\r\ny",As Kh Qd\nz,As Kh\n', "line 4: "),
        (
            "id,a,b\n" + "1,As Kh Qd,\n" * 9 + "As Kh Qd,2c 3d 5h,",
            "line 11: column 'id': 'As Kh Qd' has cards",
        ),
    ],
)
def test_damage_is_reported(content, cause):
    assert_refused(evaluate(content), cause)


@pytest.mark.parametrize("hand", ["2c 3d 5h", "2c3d5h", "黑桃456"])
@pytest.mark.parametrize("earlier", ["", "text"])
def test_a_hand_far_down_a_carried_column_is_not_passed_over(hand, earlier):
    content = "ann,bo\n" + f"As Kh Qd,{earlier}\n" * 1500 + f"As Kh Qd,{hand}\n"
    assert_refused(evaluate(content), "line 1502: column 'bo'", "--hands")
    assert evaluate(content, "--hands", "ann").column("bo")[-1] == hand


def test_a_stray_quote_costs_one_row():
    content = 'note,a\n"x,As Kh Qd\ny,2c 3d 5h\n"z",7c 7d 7h\n"Big" Joe,6s 5s 4s\n'
    run = evaluate(content, "--skip-bad")
    assert_refused(run, "line 2: a quote")
    assert run.column("note") == ["y", "z", '"Big" Joe']


def test_a_quote_that_never_closes_in_a_long_file():
    run = evaluate('note;a\n"x;As Kh Qd\n' + "y;2c 3d 5h\n" * 200_000, "--skip-bad")
    assert_refused(run, "line 2: a quote", "skipped 1 bad deal\n")
    assert run.out.endswith("\n200001,0,5h 3d 2c,high_card,3,,y\n")


@pytest.mark.parametrize("header", ["hand1,hand2,hand3", "东,南,西", "ann,bo,cy"])
@pytest.mark.parametrize("empty", ["", " ", "-", "NULL", "\\N", "nan", '""'])
def test_a_seat_that_is_never_filled_still_counts(header, empty):
    run = evaluate(f"id,{header}\n1,As Kh Qd,{empty},2c 3d 5h\n")
    assert run.places == [(1, 0), (1, 2)]


def test_rows_that_stop_short_have_empty_seats():
    run = evaluate("id,North,South\n1,As Kh Qd,2c 3d 5h\n2,As Kh Qd")
    assert run.places == [(1, 0), (1, 1), (2, 0)]


@pytest.mark.parametrize("hands", ["North,South", "north， SOUTH", "3,1"])
def test_hands_are_seated_in_the_order_named(hands):
    run = evaluate(lines("{b},{a},{a}", "South,best,North\n"), "--hands", hands)
    assert_clean(run)
    assert run.column("best")[0] == DEALS[0][0]


@pytest.mark.parametrize("hands", ["a+b+c,d+e+f", "a,b,c,d,e,f", "2+3+4,5+6+7"])
def test_hands_named_by_their_cards(hands):
    assert_clean(evaluate(lines("S1," + CARDS, "at,a,b,c,d,e,f\n"), "--hands", hands))


@pytest.mark.parametrize(
    ("hands", "cause"),
    [
        ("West", "no column 'West'; the columns are 'x', 'North', 'x'"),
        ("4", "no column '4'"),
        ("x", "columns 1 and 3 are named 'x'"),
        ("North,2", "named twice"),
    ],
)
def test_hands_wrongly_named(hands, cause):
    assert_refused(evaluate(lines("{n},{a},{b}", "x,North,x\n"), "--hands", hands), cause)


def test_names_that_are_taken_or_missing():
    run = evaluate("deal,Result,input_deal,x,x,,hand\n1,2,3,4,5,6,As Kh Qd\n")
    names = "input_input_deal,input_Result,input_deal,x,x_2,column_6"
    assert run.out.splitlines()[0].endswith(f"result,{names}")
    assert run.out.splitlines()[1].endswith(",1,2,3,4,5,6")


def test_another_delimiter_can_be_named():
    assert_clean(evaluate(lines("{n}:{a}:{b}", "id:a:b\n"), "--delimiter", ":"))
    assert_clean(evaluate(lines("{n}\t{a}\t{b}"), "--delimiter", "tab"))
    assert_refused(evaluate("", "--delimiter", "::"), "one character", status=2)


@given(
    notes=st.lists(st.text('ab ,;|\t"\r\n#中é😀').map("x{}".format), min_size=3, max_size=3),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_carried_text_is_kept_exactly(notes, delimiter, quoting):
    text = io.StringIO()
    rows = [(a, note, b) for note, (a, b) in zip(notes, DEALS, strict=True)]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("h1", "note", "h2"), *rows])
    run = evaluate(text.getvalue())
    assert_clean(run)
    assert run.column("note")[::2] == notes


def by_deal(rows, *arguments):
    return evaluate(
        "game,player,cards\n" + rows, "--deal-column", "game", "--no-gather", *arguments
    )


def test_rows_are_grouped_by_the_deal_column():
    run = by_deal(lines("{n},ann,{a}\n\n {n} ,bo,{b}"))
    assert_clean(run)
    assert run.column("player") == ["ann", "bo"] * 3


def test_a_player_with_no_hand_is_an_empty_seat():
    run = by_deal("1,ann,As Kh Qd\n1,bo,\n1,cy,2c 3d 5h\n2,ann,As Kh Qd\n1,ann,As Kh Qd\n")
    assert run.places == [(1, 0), (1, 2), (2, 0), (3, 0)]


@pytest.mark.parametrize(
    ("row", "cause", "deals_left"),
    [
        ("2,bo,2c 3d", "line 4: column 'cards'", [1, 3]),
        ("2,bo,As 3d 5h", "line 4: As is held twice", [1, 3]),
        ("2,bo,jr,2c 3d 5h", "line 4: '2c 3d 5h' is in cell 4", [1, 3]),
        ("2,bo,\n" * 16 + "2,cy,2c 3d 5h", "line 20: the deal has more than the 17", [1, 3]),
        ("9,bo,", "line 4: the deal has no hand", [1, 2, 4]),
        (",bo,2c 3d 5h", "line 4: the deal column 'game' is empty", [1]),
    ],
)
def test_a_bad_row_takes_its_whole_deal_with_it(row, cause, deals_left):
    rows = f"1,ann,As Kh Qd\n2,ann,As Kh Qd\n{row}\n3,ann,As Kh Qd\n"
    run = by_deal(rows, "--skip-bad")
    assert_refused(run, cause)
    assert [deal for deal, _ in run.places] == deals_left
    assert [deal for deal, _ in by_deal(rows).places] == [d for d in deals_left if d < 3]


@pytest.mark.parametrize(
    "footer",
    [
        "(3 rows)",
        "(1 row)",
        "(3 行记录)",
        "(3 rows affected)",
        "(3 行受影响)",
        "3 rows in set (0.00 sec)",
        "3 rows in set, 1 warning (0.01 sec)",
        "3 rows selected.",
        "已选择 3 行。",
    ],
)
@pytest.mark.parametrize(
    ("header", "template"),
    [
        (" id | north | south\n----+-------+------\n", " {n} | {a} | {b}"),
        ("north,south,id\n", "{a},{b},{n}"),
        ("  hands\n---------\n", " {a} {b}"),
    ],
)
def test_a_databases_row_count_is_no_deal(header, template, footer):
    run = evaluate(f"{lines(template, header)}{footer}\n\n")
    assert_clean(run)
    assert run.err == ""
