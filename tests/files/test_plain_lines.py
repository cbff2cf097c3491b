import itertools
import random

import pytest
from files_helpers import assert_clean, assert_refused, evaluate, lines
from hypothesis import given
from hypothesis import strategies as st

import reference
import zjh

DECK = [zjh.format_card(card) for card in range(52)]
SEPARATORS = [
    ",",
    ", ",
    ";",
    " | ",
    "\t",
    " vs ",
    " VS. ",
    " ",
    "   ",
    "，",
    "；",
    "｜",
    "、",
    " / ",
]


@pytest.mark.parametrize(
    "template",
    [
        *(f"{{a}}{separator}{{b}}" for separator in SEPARATORS),
        "{c[0]},{c[1]},{c[2]},{c[3]},{c[4]},{c[5]}",
        "{c[0]},{c[1]},{c[2]} {c[3]},{c[4]},{c[5]}",
        "{c[0]}, {c[1]}, {c[2]}; {c[3]}, {c[4]}, {c[5]}",
        "['{c[0]}', '{c[1]}', '{c[2]}'], ['{c[3]}', '{c[4]}', '{c[5]}']",
        '["{c[0]}","{c[1]}","{c[2]}"] | ["{c[3]}","{c[4]}","{c[5]}"]',
        "[{a}] [{b}]",
        '"{a}","{b}"',
        "| {a} | {b} |",
        "\t {a},\t{b},,\u3000",
        "{a}, {b}  # deal {n}, as recalled",
        "#note\n\n \t\n,,\n＃ 备注\n{a}, {b}",
        "#As Kh Qd,2c 3d 5h\n{a}, {b}",
        "\ufeff{a}, {b}",
    ],
)
def test_ways_to_write_a_line(template):
    run = evaluate(lines(template))
    assert_clean(run)
    assert run.out == run.results


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_line_ends_and_line_numbers(ending):
    assert_clean(evaluate(lines("{a}, {b}").replace("\n", ending)))
    assert_clean(evaluate(lines("{a}, {b}").strip().replace("\n", ending)))
    assert_clean(evaluate(lines("{a}, {b}").replace("\n", ending) + "\x1a"))
    assert_refused(evaluate(ending.join(["As Kh Qd", "", "# note", "As Kh"])), "line 4: ")


@pytest.mark.parametrize(
    ("line", "seats"),
    [
        ("As Kh Qd,,2c 3d 5h", [0, 2]),
        (",As Kh Qd, - ,NULL,N/A,空,2c 3d 5h", [1, 6]),
        ("As Kh Qd\t\t2c 3d 5h", [0, 2]),
        ("As,Kh,Qd,,,,2c,3d,5h", [0, 2]),
        ("As,Kh,Qd;;;;2c,3d,5h", [0, 4]),
    ],
)
def test_empty_seats_keep_their_numbers(line, seats):
    assert evaluate(line).places == [(1, seat) for seat in seats]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("As Kh, Qd 2c 3d 5h", "'As Kh' has 2 cards"),
        ("As Kh / Qd 2c 3d 5h", "'As Kh' has 2 cards"),
        ("[As Kh] [Qd 2c 3d 5h]", "'As Kh' has 2 cards"),
        ("As,Kh;Qd,2c,3d,5h", "not set apart in hands of 3"),
        ("AsKh Qd2c3d5h", "not set apart in hands of 3"),
        ("黑桃456789", "not set apart in hands of 3"),
        ("As,,Kh,Qd", "not set apart in hands of 3"),
        ("As vs Kh vs Qd", "not set apart in hands of 3"),
        ("As Kh Qd Jc", "has 4 cards"),
        ("As", "has 1 card,"),
        ("As Kh Joker", "joker"),
        ("A K Q", "no suit"),
        ("As Kh Qd,#REF!", "'#REF!' is not a card"),
        ("#N/A,As Kh Qd", "is not a card"),
        ("As Kh Qd\0", "is not a card"),
        (" ".join(DECK), "more than the 17 seats"),
        ("," * 17 + "As Kh Qd", "more than the 17 seats"),
    ],
)
def test_a_bad_line_stops_the_run_after_the_good_ones(line, cause):
    run = evaluate(f"6s 5s 4s\n{line}\nQh Qc Td\n")
    assert_refused(run, "line 2: ", cause)
    assert run.column("hand") == ["6s 5s 4s"]


@pytest.mark.parametrize(
    "first",
    [
        *("6s 5s 4z", "6z 5z 4z", "4s5s6z", "6s 5s", "6s", "AAA", "235", "A K Q", "12 25 38"),
        *("黑桃四五六", "askhqz", "2c3d4", "S45", "5", "Ace of spades", "4,5,6"),
        *("黑挑456", "黑桃45", "大王 小王 黑桃A", "???", "xx yy zz", "6s 5s 4z, Ad 5d 4z", "1001"),
    ],
)
def test_a_damaged_first_deal_is_not_a_header(first):
    run = evaluate(f"{first}\nQh Qc Td\n", "--skip-bad")
    assert_refused(run, "line 1: ")
    assert run.places == [(2, 0)]


def test_skip_bad_reports_each_and_keeps_counting():
    run = evaluate("As Kh Qd\nAs As Kd\n\nKd 9c\n2c 3d 5h\n", "--skip-bad")
    assert_refused(run, "line 2: ", "line 4: ", "skipped 2 bad deals")
    assert run.places == [(1, 0), (4, 0)]


@pytest.mark.parametrize("content", ["", "\n\n", "# nothing yet\n", "\ufeff", "hand1,hand2\n"])
def test_no_deals_give_only_the_header(content):
    assert evaluate(content)[:2] == (0, "deal,seat,hand,category,strength,result\n")


@pytest.mark.parametrize("style", ["ascii", "chinese"])
def test_every_hand_in_a_long_file(style):
    hands = list(itertools.combinations(range(52), 3))
    names = [zjh.format_card(card, style) for card in range(52)]
    shuffled = random.Random(1).sample
    run = evaluate("\n".join(" ".join(names[c] for c in shuffled(hand, 3)) for hand in hands))
    evaluator = zjh.Evaluator()
    assert run.out.splitlines()[1:] == [
        f"{deal},0,{hand},{hand.category.name.lower()},{evaluator.strength(hand)},"
        for deal, hand in enumerate(map(zjh.Hand, hands), 1)
    ]


@given(
    deck=st.permutations(range(52)),
    seats=st.integers(1, 17),
    style=st.sampled_from(["ascii", "symbols", "chinese"]),
    separator=st.sampled_from(SEPARATORS),
    preset=st.sampled_from(["classic", "yimu", "teen_patti"]),
)
def test_any_deal_is_judged_as_the_reference_judges_it(deck, seats, style, separator, preset):
    hands = [tuple(deck[3 * seat : 3 * seat + 3]) for seat in range(seats)]
    line = separator.join(zjh.Hand(hand).format(style) for hand in hands)
    winners = reference.showdown(hands, zjh.Ranking.preset(preset))
    won = "" if seats == 1 else "win" if len(winners) == 1 else "tie"
    run = evaluate(line + "\n\n", "--ranking", preset)
    assert run.column("hand") == [str(zjh.Hand(hand)) for hand in hands]
    assert run.column("result") == [won if seat in winners else "lose" for seat in range(seats)]


@pytest.mark.parametrize(
    ("ranking", "results"),
    [("classic", "lose lose win win lose"), ("yimu", "win lose lose tie tie")],
)
def test_the_ranking_decides_cycles_and_ties(ranking, results):
    run = evaluate("2c 3d 5h, As Ah Ad, Ks Kh 9d\nKs 9s 4d, Kh 9h 4c", "--ranking", ranking)
    assert run.column("result") == results.split()


@pytest.mark.parametrize("hand", ["As Kh Qd", "黑桃A 红桃10 方块1"])
def test_near_misses_of_the_quick_forms_agree_with_hand(hand):
    texts = [hand[:at] + c + hand[at + 1 :] for at in range(len(hand)) for c in "0129TAsDx 黑心片"]
    texts += [hand[:at] + hand[at + 1 :] for at in range(len(hand))]
    expected = []
    for deal, text in enumerate(texts, 2):
        try:
            expected.append((str(deal), str(zjh.Hand(text))))
        except zjh.CardError:
            continue
    rows = evaluate("\n".join([hand, *texts, ""]), "--skip-bad").rows[1:]
    assert [(row["deal"], row["hand"]) for row in rows] == expected
