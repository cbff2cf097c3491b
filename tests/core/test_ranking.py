import csv
import dataclasses
import pickle
from collections import Counter
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

import reference
import zjh

PRESETS = ["classic", "yimu", "teen_patti"]
SUIT_ORDERS = [None, *map("".join, permutations("shcd"))]
HANDS = [zjh.Hand(hand) for hand in reference.ALL_HANDS]

with Path(__file__).with_name("comparisons.tsv").open(encoding="utf-8") as file:
    COMPARISONS = list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("suit_order", SUIT_ORDERS)
def test_every_hand_has_the_reference_strength_under_every_order(suit_order):
    for a23, swapped in product(["lowest", "second", "highest"], [False, True]):
        ranking = zjh.Ranking(suit_order=suit_order, a23=a23, straight_beats_flush=swapped)
        expected = reference.strengths(ranking)
        assert list(map(zjh.Evaluator(ranking).strength, HANDS)) == expected, ranking


@pytest.mark.parametrize("cycle", ["knockout", "promote", "void"])
@pytest.mark.parametrize(("special", "count"), [("offsuit", 60), ("rainbow", 24), (None, 0)])
def test_the_special_hands_beat_a_leopard_and_keep_their_strength(special, count, cycle):
    ranking = zjh.Ranking(special_235=special, cycle=cycle)
    evaluator = zjh.Evaluator(ranking)
    winners = [hand for hand in HANDS if evaluator.compare(hand, "AsAhAd", shared_cards=True) > 0]
    assert winners == [hand for hand in HANDS if reference.is_special(hand.cards, ranking)]
    assert len(winners) == count
    assert list(map(evaluator.strength, HANDS)) == list(map(zjh.Evaluator().strength, HANDS))


def test_categories_match_the_reference_and_the_published_counts():
    names = [hand.category.name.lower() for hand in HANDS]
    assert names == [reference.category(hand) for hand in reference.ALL_HANDS]
    assert Counter(names) == {
        "leopard": 52,
        "straight_flush": 48,
        "flush": 1096,
        "straight": 720,
        "pair": 3744,
        "high_card": 16440,
    }


@pytest.mark.parametrize(("name", "count"), [("classic", 2769), ("yimu", 741), ("teen_patti", 741)])
def test_strengths_are_dense_from_one(name, count):
    assert set(map(zjh.Evaluator(name).strength, HANDS)) == set(range(1, count + 1))


def test_stored_ids_and_strengths_keep_their_values():
    assert [zjh.parse_card(card) for card in ("2d", "2c", "2h", "2s", "As")] == [0, 1, 2, 3, 51]
    hands = ["5d 3c 2c", "Qh Qc Td", "As Kh Qd", "Ad 5d 4d", "6s 5s 4s", "As Ah Ac"]
    assert list(map(zjh.Evaluator().strength, hands)) == [1, 1482, 1612, 2469, 2724, 2769]


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("case", COMPARISONS, ids=lambda case: case["point"])
def test_known_comparisons(case, name):
    evaluator, a, b, expected = zjh.Evaluator(name), case["a"], case["b"], int(case[name])
    assert evaluator.compare(a, b) == expected
    assert evaluator.compare(b, a) == -expected
    assert evaluator.showdown([a, b]) == {1: (0,), 0: (0, 1), -1: (1,)}[expected]
    arrays = [np.array([zjh.Hand(hand).cards] * 64) for hand in (a, b)]
    assert evaluator.compare_batch(*arrays).tolist() == [expected] * 64


def test_presets():
    fields = [dataclasses.astuple(zjh.Ranking.preset(name))[:5] for name in PRESETS]
    assert fields == [
        ("shcd", "lowest", False, "offsuit", "knockout"),
        (None, "lowest", False, "offsuit", "promote"),
        (None, "second", True, None, "knockout"),
    ]
    assert zjh.Ranking.preset("yimu", a23="second").a23 == "second"
    assert zjh.Ranking.preset("yimu").a23 == "lowest"
    assert pickle.loads(pickle.dumps(zjh.Ranking(a23="highest"))) == zjh.Ranking(a23="highest")


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"suit_order": "shc"}, zjh.RulesError, "suit_order .* 'shc'"),
        ({"suit_order": "sshd"}, zjh.RulesError, "'sshd'"),
        ({"suit_order": list("shcd")}, TypeError, "suit_order"),
        ({"a23": "top"}, zjh.RulesError, "a23 .* 'top'"),
        ({"cycle": None}, zjh.RulesError, "cycle .* None"),
        ({"special_235": True}, TypeError, "special_235 .* True"),
        ({"straight_beats_flush": "no"}, TypeError, "'no'"),
        ({"wilds": 2}, TypeError, "no field 'wilds'"),
    ],
)
def test_bad_options_are_named(changes, error, message):
    with pytest.raises(error, match=message):
        zjh.Ranking.preset("classic", **changes)


def test_an_unknown_ranking_is_refused():
    with pytest.raises(zjh.RulesError, match=r"'texas'.*classic, yimu, teen_patti"):
        zjh.Evaluator("texas")
    with pytest.raises(TypeError, match="None"):
        zjh.Evaluator(None)
