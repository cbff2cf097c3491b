"""Cards as public files write them, jokers, and the words for nothing."""

import enum
import unicodedata
from collections import namedtuple
from types import SimpleNamespace

import numpy as np
import pytest

import zjh
from zjh_fast.text.nulls import is_null
from zjh_fast.text.pairs import card_of

RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RANKS += ["jack", "queen", "king", "ace"]
SUITS = ["diamond", "club", "heart", "spade"]
SPELLINGS = {
    "words": lambda rank, suit: f"the {RANKS[rank].title()} of {SUITS[suit].title()}s",
    "file name": lambda rank, suit: f"{RANKS[rank]}_of_{SUITS[suit]}s",
    "camel case": lambda rank, suit: f"{RANKS[rank].title()}Of{SUITS[suit].title()}s",
    "constant": lambda rank, suit: f"{SUITS[suit].upper()}_{'23456789TJQKA'[rank]}",
    "number last": lambda rank, suit: f"{SUITS[suit][0].upper()}{rank + 2}",
    "number first": lambda rank, suit: f"{rank + 2}{'♦♣♥♠'[suit]}",
    "Chinese number": lambda rank, suit: f"{['方块', '梅花', '红桃', '黑桃'][suit]}{rank + 2}",
    "zero": lambda rank, suit: f"{'234567890JQKA'[rank]}{SUITS[suit][0].upper()}",
    "Unicode": lambda rank, suit: unicodedata.lookup(
        f"playing card {RANKS[rank]} of {SUITS[suit]}s"
    ),
    "pair": lambda rank, suit: repr((rank + 2, SUITS[suit])),
    "object": lambda rank, suit: f"Card(suit='{SUITS[suit]}s', rank={rank + 2})",
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_every_card_in_every_spelling(spell):
    names = [spell(*divmod(card, 4)) for card in range(52)]
    assert list(map(zjh.parse_card, names)) == list(range(52))
    hands = [[card, (card + 5) % 52, (card + 10) % 52] for card in range(52)]
    for gap in (" ", ", "):
        texts = [gap.join(names[card] for card in hand) for hand in hands]
        assert list(map(zjh.Hand, texts)) == list(map(zjh.Hand, hands))
        for column in (texts, np.array(texts), [text.encode() for text in texts]):
            assert zjh.parse_hands(column).tolist() == hands


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("S13 H5", "As 3s 5h"), ("方块145", "Ad 4d 5d"), ("♠12 3", "As 2s 3s"), ("S110J", "As Ts Js")],
)
def test_the_short_spelling_comes_first(text, meaning):
    assert zjh.Hand(text) == zjh.Hand(meaning)


@pytest.mark.parametrize(
    "text",
    ["Kings", "Jack D", "club123", "S01", "15s", "S15", "S013", "the", "spades", "ten", "🂬", "🂠"],
)
def test_near_misses_are_no_cards(text):
    with pytest.raises(zjh.CardError):
        zjh.parse_card(text)


@pytest.mark.parametrize("text", ["club123", "S13 H45", "黑桃890", "方块12梅花3红桃4"])
def test_the_two_readings_of_digits_do_not_mix(text):
    with pytest.raises(zjh.CardError):
        zjh.Hand(text)


def test_a_misspelt_word_is_quoted_with_its_card():
    with pytest.raises(zjh.CardError, match=r"^'9 of Harts' in .* is not a card"):
        zjh.Hand("Ace of Spades, 9 of Harts, 4 of Clubs")


@pytest.mark.parametrize(
    ("card", "name"),
    [(52, name) for name in ("BJ", "bj", "小王", "小鬼", "🃏", "Black Joker", "JOKER_SMALL")]
    + [(53, name) for name in ("RJ", "ＲＪ", "大王", "大鬼", "🂿", "red-joker", "BigJoker")],
)
def test_jokers_are_read_only_on_request(card, name):
    assert zjh.parse_cards(f"As {name} Kh", jokers=True) == (51, card, 46)
    with pytest.raises(zjh.CardError, match="is a joker, and this game has none"):
        zjh.parse_cards(f"As {name} Kh")


@pytest.mark.parametrize("name", ["joker", "王", "🃟"])
def test_a_joker_must_say_which_it_is(name):
    with pytest.raises(zjh.CardError, match="does not say which joker"):
        zjh.parse_card(name, jokers=True)


def test_jokers_among_packed_cards():
    assert zjh.parse_cards("AsBJRJ", jokers=True) == (51, 52, 53)
    assert zjh.parse_cards("黑桃45大王", jokers=True) == (11, 15, 53)
    assert zjh.parse_cards("SJ", jokers=True) == (39,)


Suit = enum.IntEnum("Suit", "SPADES HEARTS")
Rank = enum.IntEnum("Rank", "TWO ACE")
Sign = enum.Enum("Sign", {"PIQUE": "♠"})


@pytest.mark.parametrize(
    "value",
    [
        ("A", "spades"),
        ["黑桃", " a "],
        (14, "s"),
        (np.uint8(1), "♠"),
        (14.0, "S"),
        ("ace", "s"),
        {"Suit": "SPADES", "Value": "ACE", "image": "AS.png"},
        SimpleNamespace(rank=Rank.ACE, suit=Suit.SPADES),
        SimpleNamespace(value=14, suit=Sign.PIQUE),
        namedtuple("Card", "suit rank face_up")("s", "A", True),
    ],
)
def test_rank_and_suit_apart(value):
    assert card_of(value) == 51


@pytest.mark.parametrize(
    "value",
    [(0, "s"), (15, "s"), (14, 3), (True, "s"), (2.5, "s"), ("A", None), ("As", "Kh"), ("AK", "s")],
)
def test_a_pair_that_names_no_card_is_quoted(value):
    with pytest.raises(zjh.CardError) as caught:
        card_of(value)
    assert repr(value) in str(caught.value)


@pytest.mark.parametrize("value", ["As", 51, None, ("A", "s", 1), {"rank": "A"}, {0: 1, 1: 2}])
def test_other_shapes_are_left_to_the_caller(value):
    assert card_of(value) is None


@pytest.mark.parametrize(
    "value", [("RJ", None), ("大王", "joker"), {"rank": "JOKER", "suit": "red"}]
)
def test_a_joker_as_a_pair(value):
    assert card_of(value, jokers=True) == 53
    with pytest.raises(zjh.CardError, match="this game has none"):
        card_of(value)


def test_words_for_nothing():
    nulls = [
        "",
        " ",
        "NULL",
        "None",
        "nan",
        "N/A",
        "<NA>",
        "NaT",
        "\\N",
        "无",
        "--",
        "[]",
        "'null'",
    ]
    assert [text for text in nulls if not is_null(text)] == []
    assert [
        text for text in ("0", "n", "Nat", "nulls", "-1", "无名", "na\0") if is_null(text)
    ] == []
