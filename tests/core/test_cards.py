import copy
import itertools
import pickle
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import zjh

RANKS = [["2"], ["3"], ["4"], ["5"], ["6"], ["7"], ["8"], ["9"]]
RANKS += [["T", "10"], ["J"], ["Q"], ["K"], ["A", "1"]]
SUITS = [
    ["d", "♦", "♢", "♦\ufe0f", "方块", "方片", "方塊", "方"],
    ["c", "♣", "♧", "♣\ufe0f", "梅花", "草花", "梅", "草"],
    ["h", "♥", "♡", "♥\ufe0f", "红桃", "红心", "紅桃", "紅心", "红", "紅"],
    ["s", "♠", "♤", "♠\ufe0f", "黑桃", "黑"],
]

hands = st.lists(st.integers(0, 51), min_size=3, max_size=3, unique=True)


def full_width(text):
    return "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text)


CASES = [str.lower, str.upper, full_width]


def test_every_spelling_of_every_card():
    for card in range(52):
        for rank, suit, case in itertools.product(RANKS[card // 4], SUITS[card % 4], CASES):
            assert zjh.parse_card(case(rank + suit)) == card
            assert zjh.parse_card(case(suit + rank)) == card


@given(hands, st.booleans(), st.sampled_from(["", " ", "  ", "\u3000", ", ", "、"]), st.data())
def test_any_mix_of_spellings_reads_as_the_hand(ids, suit_first, gap, data):
    words = []
    for card in ids:
        rank, suit, case = (
            data.draw(st.sampled_from(choices))
            for choices in (RANKS[card // 4], SUITS[card % 4], CASES)
        )
        words.append(case(suit + rank if suit_first else rank + suit))
    assert zjh.parse_cards(gap.join(words)) == tuple(ids)


@given(hands, st.sampled_from(["ascii", "symbols", "chinese"]))
def test_what_is_written_reads_back(ids, style):
    assert zjh.Hand(zjh.Hand(ids).format(style)) == zjh.Hand(ids)


@given(st.text("AK10 5sh♠♥黑桃红,x\ufe0f", max_size=12) | st.text(max_size=8))
def test_any_text_is_a_hand_or_a_card_error(text):
    try:
        hand = zjh.Hand(text)
    except zjh.CardError:
        with pytest.raises(zjh.CardError):
            zjh.Evaluator().strength(text)
    else:
        assert hand.cards == tuple(sorted(set(zjh.parse_cards(text)), reverse=True))


@pytest.mark.parametrize(
    ("text", "hand"),
    [
        ("黑桃456", "6s 5s 4s"),
        ("方块145", "Ad 5d 4d"),
        ("方块1102", "Ad Td 2d"),
        ("红桃10JQ", "Qh Jh Th"),
        ("♠ A K Q", "As Ks Qs"),
        ("黑桃4、5、6", "6s 5s 4s"),
        ("♠AK ♥Q", "As Ks Qh"),
        ("♠A K♥ Q♦", "As Kh Qd"),
        ("A ♠ K ♥ Q ♦", "As Kh Qd"),
        ("As\u2005Kh\vQd", "As Kh Qd"),
        ("S456", "6s 5s 4s"),
        ("['As', 'Kh', 'Qd']", "As Kh Qd"),
        ("\ufeff As\u00a0Kh\u200b Qd\n", "As Kh Qd"),
    ],
)
def test_hands_as_people_write_them(text, hand):
    assert str(zjh.Hand(text)) == hand


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        ("As Kh", zjh.CardError, "3 cards, but 'As Kh' has 2"),
        ("As Kh Qd Jc", zjh.CardError, "has 4"),
        ("", zjh.CardError, "has 0"),
        ("AAA", zjh.CardError, "'AAA' has no suit"),
        ("235", zjh.CardError, "'235' has no suit"),
        ("AKQs", zjh.CardError, "has no suit"),
        ("SA K Q", zjh.CardError, "'K' in 'SA K Q' has no suit"),
        ("['♠A', '♥K', 'Q']", zjh.CardError, "has no suit"),
        ("黑桃A, 红桃K, 3", zjh.CardError, "'3' in .* has no suit"),
        ("♠2-5 ♥K", zjh.CardError, "has no suit"),
        ("As \x1cKh Qd", zjh.CardError, r"^'\\x1cKh' in"),
        (MappingProxyType({0: 51, 1: 46, 2: 40}), TypeError, "mappingproxy"),
        ("As Kh ♦", zjh.CardError, "'♦' in .* no rank"),
        ("6s 5s 4z", zjh.CardError, "'4z' in '6s 5s 4z' is not a card"),
        ("15s Kh Qd", zjh.CardError, "'15s'"),
        ("大王 黑桃A 红桃A", zjh.CardError, "'大王' .* joker"),
        ("As Ah Joker", zjh.CardError, "'Joker' .* joker"),
        ("As Kh Qd\0", zjh.CardError, "not a card"),
        ("As Kh \ud800", zjh.CardError, "not valid Unicode"),
        ("As A♠ Kd", zjh.DuplicateCardError, "As is held twice in 'As A♠ Kd'"),
        ([7, 8, 7], zjh.DuplicateCardError, r"3s is held twice in \[7, 8, 7\]"),
        ([1, 2], zjh.CardError, "has 2"),
        ([1, 2, 52], zjh.CardError, "52 is not from 0 to 51"),
        ([1, 2, -1], zjh.CardError, "-1"),
        ([1, 2, 256 + 3], zjh.CardError, "259"),
        ([1, 2, 2**64 + 3], zjh.CardError, "18446744073709551619"),
        (["As Kh", "Qd", "2c"], zjh.CardError, "'As Kh' is not one card"),
        (itertools.repeat(1), zjh.CardError, "more cards than a deck"),
        ([1, 2, 3.0], TypeError, "3.0"),
        ([True, 2, 3], TypeError, "True"),
        ([1, 2, None], TypeError, "None"),
        (b"235", TypeError, "b'235'"),
        (51, TypeError, "51"),
    ],
)
@pytest.mark.parametrize("read", [zjh.Hand, zjh.Evaluator().strength])
def test_bad_hands_are_quoted(read, value, error, message):
    with pytest.raises(error, match=message):
        read(value)


@pytest.mark.parametrize("value", ["As " * 100_000, "x" * 100_000, [1, 2, 10**5000]], ids=type)
def test_a_huge_value_gets_a_short_message(value):
    with pytest.raises(zjh.CardError) as caught:
        zjh.Hand(value)
    assert len(str(caught.value)) < 300


@pytest.mark.parametrize("read", [zjh.Hand, zjh.Evaluator().strength])
def test_a_dataframe_is_no_hand(read):
    pandas = pytest.importorskip("pandas")  # some platforms that get a wheel have none of it
    with pytest.raises(TypeError, match="as text or as a list"):
        read(pandas.DataFrame([[51, 46, 40]]))


def test_a_hand_is_a_value():
    hand = zjh.Hand("Qd As Kh")
    others = [["As", "Kh", "Qd"], (40, 46, 51), {51, "Kh", 40}, np.array([46, 40, 51]), hand]
    assert {zjh.Hand(other) for other in others} == {hand}
    assert pickle.loads(pickle.dumps(hand)) == copy.deepcopy(hand) == hand
    assert hand != zjh.Hand("As Kh Qc")
    assert hand != "As Kh Qd"
    assert (hand.cards, list(hand), len(hand)) == ((51, 46, 40), [51, 46, 40], 3)
    assert repr(hand) == "Hand('As Kh Qd')"
    with pytest.raises(TypeError):
        sorted([hand, hand])
    with pytest.raises(AttributeError):
        hand.cards = (1, 2, 3)
    hand.__init__("2c 3c 4c")
    assert hand.cards == (51, 46, 40)


def test_styles_and_names():
    hand = zjh.Hand("Th Qs Jc")
    assert hand.format("symbols") == "Q♠ J♣ 10♥"
    assert hand.format("chinese") == "黑桃Q 梅花J 红桃10"
    assert (hand.category, hand.category.english, hand.category.chinese) == (2, "straight", "顺子")
    with pytest.raises(zjh.ZjhError, match="'emoji'") as refusal:
        zjh.format_card(0, "emoji")
    assert not isinstance(refusal.value, zjh.CardError)


def test_a_hand_holds_a_card_however_it_is_written():
    hand = zjh.Hand("As Kh Qd")
    assert [card in hand for card in ("As", "黑桃A", 51, "Ah", 0)] == [True] * 3 + [False] * 2
    with pytest.raises(zjh.CardError, match="'Zz'"):
        assert "Zz" in hand


def test_three_arguments_get_the_right_form_shown():
    with pytest.raises(TypeError, match=r"as in Hand\(\['As', 'Kh', 'Qd'\]\)"):
        zjh.Hand("As", "Kh", "Qd")
