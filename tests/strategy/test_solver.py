import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from enumeration import Enumeration

import zjh
from zjh.strategy import tree
from zjh_fast.solve.classes import HandClasses, classes_of

STACKS = [1000, 1000]
PUBLISHED = zjh.Rules.preset(
    "yimu",
    ranking=zjh.Ranking.preset("teen_patti", a23="highest"),
    ante=2,
    stakes=(1,),
    max_rounds=4,
    max_bets=None,
    final_compare_factor=1,
    blind_targets="blind_only",
)


@pytest.fixture(scope="module")
def published():
    return zjh.solve(PUBLISHED, STACKS, tolerance=1e-4)


def room(preset="yimu", ranking=(), **changes):
    ranking = zjh.Ranking.preset(preset, **dict(ranking))
    return zjh.Rules.preset(preset, **{"stakes": (1,), "max_rounds": 2, **changes}, ranking=ranking)


def test_the_published_figure(published):
    assert published.nodes == 311
    assert round(published.value, 4) == -0.0529
    assert 0 < published.exploitability <= 1e-4


def test_memory_is_as_stated():
    rules = replace(PUBLISHED, stakes=(1, 2))
    classes_of(rules.ranking)
    tracemalloc.start()
    try:
        strategy = zjh.solve(rules, STACKS, max_iterations=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (strategy.nodes, strategy.memory // strategy.nodes) == (1925, 9165)
    assert strategy.memory < peak < strategy.memory + 4 * 2**20


def test_the_value_agrees_with_simulation():
    rules = room(seen_factor=1, final_compare_factor=1)
    strategy = zjh.solve(rules, STACKS)
    result = zjh.simulate(rules, [strategy] * 2, STACKS, games=5000, seed=1)
    mean = (result.seat_mean[0][0] + result.seat_mean[1][0]) / 2 / rules.ante
    stderr = np.hypot(result.seat_stderr[0][0], result.seat_stderr[1][0]) / 2 / rules.ante
    assert abs(mean - strategy.value) < 3 * stderr < abs(strategy.value)


def cards(ranks, suits="shcd", jokers=()):
    return (*sorted(zjh.parse_card(rank + suit) for rank in ranks for suit in suits), *jokers)


SHORT = {"lowest_rank": "T"}
BONUS = {"leopard": 10, "straight": 3}
CHECKED = {
    "a short deck": (room(ranking=SHORT, max_rounds=1), STACKS, None),
    "suits that count": (room("classic", stakes=(1, 2), max_rounds=1), STACKS, cards("QKA")),
    "2-3-5": (room(), STACKS, cards("235")),
    "2-3-5 with suits": (room("classic"), STACKS, cards("235A", "shc")),
    "rainbow against aces": (
        room(ranking={"special_235": "rainbow", "special_235_beats": "AAA"}, max_rounds=1),
        STACKS,
        cards("235A"),
    ),
    "two jokers": (
        room(ranking={"jokers": 2}, max_rounds=1),
        STACKS,
        cards("235", jokers=(52, 53)),
    ),
    "a wild rank": (room(ranking={"wild_ranks": "4"}, max_rounds=1), STACKS, cards("2345")),
    "a bonus": (room(bonus=BONUS, max_rounds=1), STACKS, cards("235A")),
    "bonuses that stacks cut short": (
        room(bonus=BONUS, bonus_to="holders", bonus_matched=True, max_rounds=1),
        [45, 90],
        cards("QKA"),
    ),
    "all in": (room(max_rounds=None, max_bets=2), [25, 60], cards("9KA")),
    "a cap": (room("classic", max_rounds=None, ante=10, cap=35), STACKS, cards("KA")),
    "shoves": (room(shove_from_round=2, blind_rounds=1), [70, 90], cards("9KA")),
    "credit": (room(credit=True, seen_factor=3, max_bets=1), [0, -5], cards("9KA")),
}


@pytest.mark.parametrize("name", CHECKED)
def test_value_and_best_response_agree_with_enumeration(name, monkeypatch):
    rules, stacks, deck = CHECKED[name]
    deck = deck or rules.ranking.deck
    monkeypatch.setattr(tree, "classes_of", lambda ranking: HandClasses(ranking, deck))
    # So early a strategy still takes every action, and is far from a best response.
    strategy = zjh.solve(rules, stacks, max_iterations=2)
    plain = Enumeration(rules, stacks, strategy, deck)
    assert strategy.exploitability > 0.005
    assert strategy.value == pytest.approx(plain.value(0, responds=False), abs=5e-6)
    gains = plain.value(0, responds=True) + plain.value(1, responds=True)
    assert strategy.exploitability == pytest.approx(gains / 2, abs=5e-6)
    assert zjh.solve(rules, stacks, max_iterations=1000).exploitability <= 1e-3


@pytest.mark.parametrize(
    ("ranking", "count", "specials", "prey"),
    [("yimu", 1755, 4, 13), ("teen_patti", 1755, 0, 0), ("classic", 22100, 60, 52)],
)
def test_classes_of_hand(ranking, count, specials, prey):
    classes = classes_of(zjh.Ranking.preset(ranking))
    assert (len(classes), len(classes.specials), len(classes.prey)) == (count, specials, prey)
    assert classes.sizes.sum() == 22100
    assert classes.index(classes.cards).tolist() == list(range(count))


def test_a_game_with_nothing_to_decide():
    strategy = zjh.solve(room("classic", ante=10, cap=10), STACKS)
    assert strategy.nodes == 1
    assert strategy.value == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (room(stakes=None), "set stakes"),
        (room(max_rounds=None, max_bets=None), "set max_rounds"),
        (room(rake_percent=5), "set rake_percent to 0"),
        (room(look_out_of_turn=True), "turn look_out_of_turn off"),
        (room(stakes=None, rake_percent=5), "set stakes.*; set rake_percent"),
        (room(stakes=(1, 2, 3, 5, 10), max_rounds=10), "250,000 nodes.*fewer rungs$"),
        (room("classic", stakes=(1, 2, 3), max_rounds=8), "2 GiB.*suit_order to None"),
        (
            room(max_rounds=10**6, blind_rounds=10**6, max_bets=None, credit=True),
            "lower max_rounds",
        ),
    ],
)
def test_rules_that_cannot_be_solved_are_refused(rules, words):
    with pytest.raises(zjh.RulesError, match=words):
        zjh.solve(rules, STACKS)


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"stacks": [1000] * 3}, zjh.RulesError, "two players"),
        ({"stacks": [1000, 1]}, zjh.RulesError, "the ante takes"),
        ({"rules": "yimu"}, TypeError, "must be a Rules"),
        ({"tolerance": 0}, zjh.ZjhError, "tolerance must be at least"),
        ({"tolerance": float("nan")}, zjh.ZjhError, "tolerance must be at least"),
        ({"tolerance": "0.1"}, TypeError, "tolerance must be a number"),
        ({"max_iterations": 0}, zjh.ZjhError, "max_iterations must be at least 1"),
    ],
)
def test_bad_arguments(changes, error, words):
    with pytest.raises(error, match=words):
        zjh.solve(**{"rules": PUBLISHED, "stacks": STACKS, **changes})


def played(rules, *kinds, hands=("As Ah Ad", "2c 4d 7h"), dealer=1):
    game = zjh.Game(rules, STACKS, dealer, hands=hands)
    for kind in kinds:
        game.apply(game.actor, {"kind": kind})
    return game.view(game.actor), game.events(game.actor)


def test_probabilities_follow_the_hand_in_either_seat(published):
    def fold(hands, dealer):
        kinds = ["call"] * 7 + ["look"]
        view, events = played(PUBLISHED, *kinds, hands=hands, dealer=dealer)
        chances = published.probabilities(view, events)
        assert tuple(chances) == view.legal_actions
        assert sum(chances.values()) == pytest.approx(1)
        assert published.probabilities(view) == chances
        return chances[zjh.LegalAction("fold")]

    assert fold(["As Ah Ad", "2c 4d 7h"], 0) < 0.01 < 0.99 < fold(["As Ah Ad", "2c 4d 7h"], 1)


def test_a_view_with_two_histories_needs_its_events():
    rules = room(stakes=(1, 2), max_rounds=3, seen_factor=1)
    strategy = zjh.solve(rules, STACKS, max_iterations=1)
    view, events = played(rules, "look", "call", "call", "call", "call")
    with pytest.raises(zjh.ZjhError, match="3 histories"):
        strategy.probabilities(view)
    assert strategy(view, events) in view.legal_actions


@pytest.mark.parametrize(
    "changes", [{"ante": 4}, {"stakes": (1, 2)}, {"stakes": None}, {"max_rounds": 9}]
)
def test_another_game_is_refused(published, changes):
    calls = 10 if "max_rounds" in changes else 0
    with pytest.raises(zjh.ZjhError, match="not the one that was solved"):
        published(*played(replace(PUBLISHED, **changes), *["call"] * calls))


def test_only_the_actor_is_answered(published):
    game = zjh.Game(PUBLISHED, STACKS, 1)
    for viewer in (1, None):
        with pytest.raises(zjh.ZjhError, match="whose turn it is"):
            published.probabilities(game.view(viewer))


def test_a_seed_repeats_a_strategy_and_its_pickle(published):
    def run(strategy):
        return zjh.simulate(PUBLISHED, [strategy] * 2, STACKS, games=50, seed=3)

    assert run(published) == run(published) == run(pickle.loads(pickle.dumps(published)))
