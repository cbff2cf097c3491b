import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import zjh

classic = zjh.Evaluator()

rankings = st.builds(
    zjh.Ranking,
    suit_order=st.sampled_from([None, "shcd", "dhsc"]),
    a23=st.sampled_from(["lowest", "second", "highest"]),
    straight_beats_flush=st.booleans(),
    special_235=st.sampled_from(["offsuit", "rainbow", None]),
    cycle=st.sampled_from(["knockout", "promote", "void"]),
)
suits = st.integers(0, 3)
any_hand = st.lists(st.integers(0, 51), min_size=3, max_size=3, unique=True)
leopard = st.builds(lambda rank: [4 * rank, 4 * rank + 1, 4 * rank + 3], st.integers(0, 12))
two_three_five = st.builds(lambda a, b, c: [a, 4 + b, 12 + c], suits, suits, suits)
tables = st.lists(any_hand | leopard | two_three_five, min_size=1, max_size=40)


@settings(max_examples=400)
@given(rankings, tables, st.randoms(use_true_random=False))
def test_showdowns_match_the_reference_in_any_seat_order(ranking, hands, rng):
    evaluator = zjh.Evaluator(ranking)
    winners = evaluator.showdown(hands, shared_cards=True)
    assert winners == reference.showdown(hands, ranking)
    order = rng.sample(range(len(hands)), len(hands))
    moved = evaluator.showdown([hands[seat] for seat in order], shared_cards=True)
    assert sorted(order[seat] for seat in moved) == list(winners)
    a, b = hands[0], hands[-1]
    assert evaluator.compare(a, b, shared_cards=True) == reference.compare(a, b, ranking)


@given(rankings, st.permutations(range(52)), st.integers(1, 17))
def test_showdowns_from_one_deck(ranking, deck, seats):
    hands = [deck[3 * seat : 3 * seat + 3] for seat in range(seats)]
    assert zjh.Evaluator(ranking).showdown(hands) == reference.showdown(hands, ranking)


@pytest.mark.parametrize(("cycle", "winner"), [("knockout", 2), ("promote", 0), ("void", 1)])
def test_the_three_cycle_policies(cycle, winner):
    evaluator = zjh.Evaluator(zjh.Ranking(cycle=cycle))
    assert evaluator.showdown(["2c 3d 5h", "As Ah Ad", "Ks Kh 9d"]) == (winner,)
    assert evaluator.showdown(["2c 3d 5h", "As Ah Ad", "Ks Kh Kd"]) == (0,)


def test_every_form_of_a_hand_has_one_strength():
    forms = ["As Kh Qd", [51, 46, 40], (40, 51, 46), ["As", 46, "♦Q"], np.array([51, 46, 40])]
    assert {classic.strength(form) for form in [*forms, zjh.Hand(forms[0])]} == {1612}
    assert classic.strength(51, 46, 40) == classic.strength("As", np.int8(46), 40) == 1612
    assert classic.showdown(iter(["2c 3c 7d", zjh.Hand("As Kh Qd")])) == (1,)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: classic.strength(), TypeError, "got nothing"),
        (lambda: classic.strength(51, 46, 40, 0), zjh.CardError, "has 4"),
        (lambda: classic.strength(51, 46, 52), zjh.CardError, "52"),
        (lambda: classic.strength(51, 46, -1), zjh.CardError, "-1"),
        (lambda: classic.strength(51, 46), zjh.CardError, "has 2"),
        (lambda: classic.strength(51, 46, 46), zjh.DuplicateCardError, "Kh"),
        (lambda: classic.strength(51, 46, 60), zjh.CardError, "60"),
        (lambda: classic.strength(51, None, 40), TypeError, "None"),
        (lambda: classic.compare("AsKhQd", "2c3c"), zjh.CardError, "hand 1: .*'2c3c'"),
        (lambda: classic.compare(1.5, "2c3c4c"), TypeError, "hand 0: .*1.5"),
        (lambda: classic.compare("AsKhQd", "Kh2c3c"), zjh.DuplicateCardError, "Kh is in both"),
        (lambda: classic.explain("AsKhQd", "Kh2c3c"), zjh.DuplicateCardError, "Kh is in both"),
        (lambda: classic.explain("AsKhQd", "2c"), zjh.CardError, "hand 1"),
        (lambda: classic.explain("AsKhQd", "2c3c4c", lang="fr"), zjh.ZjhError, "'fr'"),
        (
            lambda: classic.showdown(["2d3d4d", "AsKhQd", "5c6c7c", "Qd8c9c"]),
            zjh.DuplicateCardError,
            "Qd is in both hand 1 and hand 3",
        ),
        (lambda: classic.showdown(["AsAsKd"], shared_cards=True), zjh.DuplicateCardError, "As"),
        (lambda: classic.showdown([]), zjh.CardError, "at least one"),
        (lambda: classic.showdown("AsKhQd"), TypeError, "list of hands"),
        (lambda: classic.showdown({"AsKhQd", "2c3c4c"}), TypeError, "list of hands"),
        (lambda: classic.showdown(None), TypeError, "list of hands, not None"),
        (
            lambda: classic.showdown([*np.arange(51).reshape(17, 3), [0, 1, 51]]),
            zjh.DuplicateCardError,
            "17 hands at most, not 18",
        ),
    ],
)
def test_bad_calls_name_the_value_and_the_seat(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("ranking", "a", "b", "reason"),
    [
        ("classic", "2c 3d 5h", "As Ah Ad", "the special 2-3-5 beats a leopard"),
        ("teen_patti", "As Kh Qc", "2d 4d 7d", "a straight beats a flush"),
        ("classic", "Ks Kh Kd", "2s 2h 2d", "each is a leopard, and the rank decides, K over 2"),
        ("classic", "4s 3h 3d", "As 2h 2d", "the pair's rank decides, 3 over 2"),
        ("classic", "Qs Qd 10d", "Qh Qc 7s", "the odd card decides, 10 over 7"),
        ("classic", "As 9h 4d", "Ah 8c 7s", "the middle card decides, 9 over 8"),
        ("classic", "Qs Qd 7d", "Qh Qc 7s", "the ranks are equal, and spades beat hearts"),
        ("classic", "Ad 3s 2h", "As 3d 2c", "spades beat diamonds"),
        ("classic", "2s 3h 4d", "As 2h 3d", "A-2-3 is the lowest straight"),
        ("teen_patti", "As 2h 3d", "Js Qh Kd", "just under Q-K-A"),
    ],
)
def test_explain_names_the_winner_and_the_rule(ranking, a, b, reason):
    for sentence in (zjh.Evaluator(ranking).explain(*pair) for pair in [(a, b), (b, a)]):
        assert sentence.startswith(f"{zjh.Hand(a)} beats {zjh.Hand(b)}: ")
        assert sentence.endswith(reason)


def test_explain_a_tie_in_chinese():
    sentence = zjh.Evaluator("yimu").explain("Kc 9c 4c", "Kd 9d 4d", lang="zh")
    assert sentence == "梅花K 梅花9 梅花4 与 方块K 方块9 方块4 打平：点数相同，不比花色"


@given(rankings, any_hand | leopard | two_three_five, any_hand | leopard | two_three_five)
def test_explain_agrees_with_compare(ranking, a, b):
    evaluator = zjh.Evaluator(ranking)
    outcome = evaluator.compare(a, b, shared_cards=True)
    opening = f"{zjh.Hand(b if outcome < 0 else a)} {'beats' if outcome else 'ties'}"
    assert evaluator.explain(a, b, shared_cards=True).startswith(opening)


def test_an_evaluator_is_immutable_and_picklable():
    evaluator = zjh.Evaluator(zjh.Ranking.preset("yimu", a23="highest"))
    copy = pickle.loads(pickle.dumps(evaluator))
    assert copy == evaluator != classic
    assert copy.compare("As 2h 3d", "Ah Kd Qc") == 1
    with pytest.raises(AttributeError):
        evaluator.ranking = classic.ranking
    evaluator.__init__("classic")
    assert evaluator == copy


def test_threads_share_an_evaluator():
    def rank_all(_):
        return [classic.strength(hand) for hand in reference.ALL_HANDS]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rank_all, range(4))) == [reference.strengths(classic.ranking)] * 4


def test_hot_calls_enter_no_python_frame():
    frames = []
    sys.setprofile(lambda frame, event, _: event == "call" and frames.append(frame.f_code))
    try:
        classic.strength("As Kh Qd")
        classic.compare([51, 46, 40], zjh.Hand("黑桃456"))
        classic.showdown([(51, 46, 40), ["2c", "3c", "4d"]])
    finally:
        sys.setprofile(None)
    assert frames == []


def test_import_is_light():
    code = "import sys, zjh; zjh.Evaluator().strength('AsKhQd'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "zjh" in loaded
    assert not {"numpy", "rich", "argparse", "zjh.cli", "zjh.files", "zjh.table"} & set(loaded)


def test_errors_survive_pickling():
    error = pickle.loads(pickle.dumps(zjh.IllegalActionError("not_your_turn", "wait")))
    assert (error.code, str(error)) == ("not_your_turn", "wait")
    assert isinstance(error, zjh.ZjhError)
    assert isinstance(error, ValueError)
