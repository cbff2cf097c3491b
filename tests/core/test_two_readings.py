"""Text that can be read as two sets of cards is refused, in every call that takes text."""

import itertools

import numpy as np
import pytest

import zjh
from zjh.cli import main

JOKERS = zjh.Ranking(jokers=2)
ROOM = zjh.Rules(ranking=JOKERS)
wild = zjh.Evaluator(JOKERS)


@pytest.mark.parametrize(
    ("text", "whole", "apart"),
    [
        ("黑桃13", "Ks", "As 3s"),
        ("黑桃１３", "Ks", "As 3s"),
        ("黑桃13,红桃12,方块9", "Ks Qh 9d", "As 3s Ah 2h 9d"),
        ("黑桃13红桃12", "Ks Qh", "As 3s Ah 2h"),
        ("♦14", "Ad", "Ad 4d"),
        ("♠12 3", "Qs 3s", "As 2s 3s"),
        ("S13 H5 D9", "Ks 5h 9d", "As 3s 5h 9d"),
        ("2c S13 S12", "2c Ks Qs", "2c As 3s As 2s"),
    ],
)
def test_12_to_14_after_a_suit_where_any_number_of_cards_will_do(text, whole, apart):
    for call in (
        lambda: zjh.parse_cards(text),
        lambda: zjh.odds("Kh Kd 9c", dead=text),
        lambda: zjh.odds_batch(["Kh Kd 9c"], dead=text),
    ):
        with pytest.raises(zjh.CardError, match=f"could be '{whole}' or '{apart}'; write"):
            call()


@pytest.mark.parametrize(
    ("cards", "meaning"),
    [
        ("方块145", "Ad 4d 5d"),
        ("黑桃13 红桃456", "As 3s 4h 5h 6h"),
        ("黑桃13 黑桃K", "As 3s Ks"),
        ("黑桃11 红桃13", "Js Kh"),
        ("黑桃1 红桃10", "As Th"),
        ("13s 12h", "Ks Qh"),
        (["黑桃13", "红桃12"], "Ks Qh"),
    ],
)
def test_numbers_with_one_reading(cards, meaning):
    assert zjh.parse_cards(cards) == zjh.parse_cards(meaning)


TAKING_A_HAND = {
    "Hand": lambda hand: zjh.Hand(hand, jokers=True),
    "parse_cards": lambda hand: zjh.parse_cards(hand, jokers=True),
    "parse_hands": lambda hand: zjh.parse_hands([hand], jokers=True),
    "strength": wild.strength,
    "codec": zjh.Evaluator(JOKERS, codec="wanghu").strength,
    "showdown": lambda hand: wild.showdown([hand, "Kh Kd 2c"]),
    "odds": lambda hand: zjh.odds(hand, ranking=JOKERS),
    "dead": lambda hand: zjh.odds("Kh Kd 2c", dead=hand, ranking=JOKERS),
    "known": lambda hand: zjh.odds("Kh Kd 2c", known=[hand], ranking=JOKERS),
    "against": lambda hand: zjh.odds("Kh Kd 2c", against=[zjh.Range([hand])], ranking=JOKERS),
    "Range": lambda hand: zjh.Range([hand], JOKERS),
    "Game": lambda hand: zjh.Game(ROOM, [100, 100], hands=[hand, "Kh Kd 2c"]),
}
JACK_OR_JOKER = ["SJ 9h 9d", "9h9dSJ", "9♥ sj 9♦", "ＳＪ 红桃9 方块9", "SJ BJ 9h"]
JACK_OR_JOKER += ["SJ, Nine of Hearts, 13d", ["9h", "9d", "SJ"], ("SJ", "H9", "9♦")]
JACK_OR_JOKER += [[("9", "h"), {"rank": "9", "suit": "d"}, "SJ"]]


@pytest.mark.parametrize("call", TAKING_A_HAND.values(), ids=TAKING_A_HAND)
def test_sj_beside_cards_of_another_style_in_a_deck_with_jokers(call):
    for hand in JACK_OR_JOKER:
        with pytest.raises(zjh.CardError, match="small joker or the jack of spades; write BJ"):
            call(hand)
    for hand in ("SJ H9 D9", ["SJ", "H9", "D9"], "SJ BJ H9", "JS 9H 9D", "黑桃J 9h 9d"):
        call(hand)


def test_sj_is_the_jack_among_its_like_or_without_jokers():
    for hand in ("SJ H9 D9", "SJH9D9", ["SJ", "H9", "D9"]):
        assert zjh.parse_cards(hand, jokers=True) == (39, 30, 28)
        assert zjh.parse_hands([hand], jokers=True).tolist() == [[39, 30, 28]]
    for cards in itertools.permutations(["SJ", "9h", "9d"]):
        text = " ".join(cards)
        assert zjh.Hand(text) == zjh.Hand(cards) == zjh.Hand("Js 9h 9d")
        assert list(zjh.Range(text)) == [zjh.Hand("Js 9h 9d")]
        assert zjh.Range("99x")[text] == 1
        assert zjh.parse_hands(np.array([text]), jokers=True, errors="mark").min() == 255


def test_a_dead_sj_is_read_beside_the_hand():
    with pytest.raises(zjh.CardError, match="small joker or the jack"):
        zjh.odds("Kh Kd 9c", dead="SJ", ranking=JOKERS)
    for call, hands in [(zjh.odds, zjh.Hand("Kh Kd 9c")), (zjh.odds_batch, ["Kh Kd 9c"])]:
        with pytest.raises(zjh.CardError, match="small joker or the jack"):
            call(hands, dead="SJ", ranking=JOKERS)
    with pytest.raises(zjh.CardError, match="small joker or the jack"):
        wild.strength(["SJ", 30, 28])
    expected = zjh.odds("Kh Kd 9c", dead="Js", ranking=JOKERS)
    assert zjh.odds("HK DK C9", dead="SJ", ranking=JOKERS) == expected


def test_the_commands(tmp_path, capsys):
    room = tmp_path / "room.json"
    room.write_text('{"jokers": 2}')
    assert main(["compare", "SJ 9h 9d", "Kh Kd 2c"]) == 0
    assert capsys.readouterr().out.startswith("Kh Kd 2c (pair) wins")
    for arguments in (
        ["compare", "SJ 9h 9d", "Kh Kd 2c"],
        ["odds", "SJ", "9h", "9d"],
        ["odds", "Kh Kd 9c", "--dead", "SJ"],
        ["odds", "Kh Kd 9c", "--dead", "黑桃13"],
        ["odds", "Kh Kd 9c", "--against", "SJ 9h 9d"],
    ):
        assert main([*arguments, "--ranking", str(room)]) == 1
        assert " could be " in capsys.readouterr().err
