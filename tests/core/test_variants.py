"""Short decks, wild cards and the other variant rankings, against the reference."""

import copy
import json
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import reference
import zjh

CASES = Path(__file__).with_name("variant_rankings.jsonl").read_text("utf-8").splitlines()
VARIANTS = [
    {"jokers": 2},
    {"jokers": 1, "wild_ties": "equal", "suit_order": "dhsc", "a23": "highest", "cycle": "void"},
    {"wild_ranks": "AK47", "special_235_beats": "AAA", "cycle": "promote"},
    {"wild_ranks": "2", "jokers": 2, "suit_order": None, "straight_beats_flush": True},
    {"lowest_rank": "9"},
    {"lowest_rank": "T", "jokers": 2, "wild_ranks": "J"},
    {"a23": None, "special_235": "rainbow"},
    {"a23": None, "jokers": 1, "lowest_rank": "3"},
    {"special_235_beats": "AAA"},
]
variants = pytest.mark.parametrize(
    "ranking", [zjh.Ranking(**v) for v in VARIANTS], ids=map(str, VARIANTS)
)
jokers = zjh.Evaluator(zjh.Ranking(jokers=2))


def eventful_deals(ranking, seats, count):
    """Half are dealt from the few ranks that make leopards and 2-3-5s."""
    rng = random.Random(seats)
    few = [card for card in ranking.deck if card // 4 in (0, 1, 3, 11, 12, 13)]
    decks = [ranking.deck, few if len(few) >= 3 * seats else ranking.deck]
    cards = [rng.sample(decks[row % 2], 3 * seats) for row in range(count)]
    return np.array(cards, np.uint8).reshape(count, seats, 3)


@variants
def test_every_hand_has_the_reference_strength_and_category(ranking):
    evaluator, hands = zjh.Evaluator(ranking), reference.all_hands(ranking)
    strengths = reference.strengths(ranking)
    categories = [reference.CATEGORIES.index(reference.category_under(h, ranking)) for h in hands]
    assert list(ranking.deck) == reference.deck(ranking)
    assert list(map(evaluator.strength, hands)) == strengths
    assert list(map(evaluator.category, hands)) == categories
    assert evaluator.strength_batch(np.array(hands, np.uint8)).tolist() == strengths
    assert evaluator.category_batch(np.array(hands)).tolist() == categories


@variants
@pytest.mark.parametrize("seats", [2, 5, 7])
def test_showdowns_agree_with_the_reference(ranking, seats):
    evaluator, deals = zjh.Evaluator(ranking), eventful_deals(ranking, seats, 2100)
    winners = [reference.showdown(deal, ranking) for deal in deals.tolist()]
    assert [evaluator.showdown(deal) for deal in deals.tolist()] == winners
    assert evaluator.showdown_batch(deals).tolist() == [sum(1 << s for s in w) for w in winners]
    outcomes = [evaluator.compare(a, b) for a, b, *_ in deals.tolist()]
    assert evaluator.compare_batch(deals[:, 0], deals[:, 1], threads=1).tolist() == outcomes


@variants
def test_every_comparison_can_be_explained(ranking):
    evaluator = zjh.Evaluator(ranking)
    hands = sorted(reference.all_hands(ranking), key=evaluator.strength)
    for place in range(0, len(hands) - 4, len(hands) // 300):
        a, b = hands[place], hands[place + 4]
        text = evaluator.explain(a, b, shared_cards=True)
        assert (" ties with " in text) == (evaluator.compare(a, b, shared_cards=True) == 0)
        assert sorted(evaluator.arrange(a)) == list(a)


@pytest.mark.parametrize(
    ("changes", "strengths", "counts"),
    [
        ({"jokers": 2}, 3128, [16440, 5016, 1320, 1520, 248, 260]),
        ({"wild_ranks": "AK47"}, 1096, [4860, 6528, 2292, 1924, 716, 5780]),
        ({"lowest_rank": "9"}, 256, [960, 720, 240, 64, 16, 24]),
    ],
)
def test_the_published_counts(changes, strengths, counts):
    evaluator = zjh.Evaluator(zjh.Ranking(**changes))
    hands = reference.all_hands(evaluator.ranking)
    assert set(map(evaluator.strength, hands)) == set(range(1, strengths + 1))
    assert Counter(map(evaluator.category, hands)) == dict(enumerate(counts))


@pytest.mark.parametrize("case", [*map(json.loads, CASES)], ids=lambda case: case["about"])
def test_known_cases(case):
    evaluator = zjh.Evaluator(zjh.Ranking.preset("classic", **case["changes"]))
    assert [evaluator.category(case[side]).name.lower() for side in "ab"] == case["categories"]
    assert evaluator.compare(case["a"], case["b"]) == case["compare"]


@pytest.mark.parametrize(
    ("changes", "a", "b", "text"),
    [
        (
            {"jokers": 2},
            "Qd Qc 7h",
            "Qs 7d BJ",
            "Qc Qd 7h beats BJ Qs 7d (as Qs Qh 7d): the ranks are equal, and the hand with fewer",
        ),
        ({"wild_ranks": "2"}, "2c 9s 8s", "Ah Ad 3c", "(as Ts 9s 8s) beats Ah Ad 3c: a straight f"),
        ({"special_235_beats": "AAA"}, "2c 3d 5h", "As Ah Ad", "2-3-5 beats three aces"),
        ({"special_235_beats": "AAA"}, "2c 3d 5h", "Ks Kh Kd", "a leopard beats a high card"),
        ({"a23": None}, "As 2d 3c", "Ah 4d 2c", "each is a high card, and the middle card decides"),
    ],
)
def test_explanations(changes, a, b, text):
    assert text in zjh.Evaluator(zjh.Ranking(**changes)).explain(a, b)


def test_a_hand_holds_a_joker_only_when_asked():
    hand = zjh.Hand("As Kh RJ", jokers=True)
    assert (hand.cards, repr(hand)) == ((53, 51, 46), "Hand('RJ As Kh', jokers=True)")
    assert hand.format("chinese") == "大王 黑桃A 红桃K"
    assert pickle.loads(pickle.dumps(hand)) == copy.copy(hand) == hand
    assert "RJ" in hand and "BJ" not in hand
    assert zjh.parse_cards("小王 大王", jokers=True) == (52, 53)
    for refuse in (zjh.Hand, zjh.Evaluator().strength):
        for value in (hand, "As Kh RJ"):
            with pytest.raises(zjh.CardError, match="joker"):
                refuse(value)


def test_the_category_of_a_hand_is_the_classic_one():
    for cards in reference.all_hands(jokers.ranking):
        assert zjh.Hand(cards, jokers=True).category is jokers.category(cards)


@pytest.mark.parametrize(
    ("changes", "hand", "message"),
    [
        ({"lowest_rank": "9"}, "As Kh 8d", "8d is not in this deck, which runs from 9 to A"),
        ({"jokers": 1}, "As Kh RJ", "RJ is not in this deck, whose only joker is BJ"),
    ],
)
def test_a_card_outside_the_deck_is_named(changes, hand, message):
    evaluator, hand = zjh.Evaluator(zjh.Ranking(**changes)), zjh.Hand(hand, jokers=True)
    for value in (hand, str(hand), hand.cards):
        with pytest.raises(zjh.CardError, match=f"hand 1: {message}"):
            evaluator.showdown(["Qs Qh Qd", value])
    rows = np.array([[48, 49, 50]] * 5000 + [hand.cards] + [[48, 49, 50]] * 500, np.uint8)
    with pytest.raises(zjh.CardError, match=f"row 5000: {message}"):
        evaluator.strength_batch(rows)
    assert np.flatnonzero(evaluator.strength_batch(rows, errors="mark") == 0).tolist() == [5000]


def test_two_jokers_seat_eighteen():
    assert jokers.showdown(np.arange(54).reshape(18, 3)[::-1]) == (1,)  # natural aces
    with pytest.raises(zjh.DuplicateCardError, match="18 hands at most, not 19"):
        jokers.showdown([*np.arange(54).reshape(18, 3), [0, 1, 2]])


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"jokers": 3}, "jokers .* 3"),
        ({"jokers": True}, "jokers .* True"),
        ({"lowest_rank": "J"}, "lowest_rank .* 'J'"),
        ({"wild_ranks": "AA"}, "wild_ranks .* 'AA'"),
        ({"wild_ranks": "2", "lowest_rank": 9}, "wild_ranks has '2', which lowest_rank='9'"),
        ({"wild_ties": "wild"}, "wild_ties .* 'wild'"),
        ({"joker": 2}, "no field 'joker'"),
        ({"preset": "texas"}, "'texas'"),
    ],
)
def test_a_bad_config_is_named(config, message):
    with pytest.raises(zjh.RulesError, match=message):
        zjh.Ranking.from_dict(config)


def test_a_config_is_read_as_people_write_it():
    config = {"preset": "yimu", "a23": "none", "lowest_rank": 10, "wild_ranks": "a10"}
    expected = zjh.Ranking.preset("yimu", a23=None, lowest_rank="T", wild_ranks="AT")
    assert zjh.Ranking.from_dict(config) == expected
