import io
import math
import pickle
import random
import statistics
import sys

import pytest

import zjh
from zjh.strategy import progress

YIMU = zjh.Rules.preset("yimu", max_rounds=2)


def fold(view, events):
    return {"kind": "fold"}


def call(view, events):
    return {"kind": "call"}


class Erratic:
    def __init__(self, seed=None):
        self.rng = random.Random(seed)

    def seeded(self, seed):
        return Erratic(seed)

    def __call__(self, view, events):
        return self.rng.choice(view.legal_actions)


def test_a_player_who_always_folds_loses_the_ante():
    result = zjh.simulate(YIMU, [fold, call], stacks=[1000, 1000], games=10)
    assert (result.games, result.mean, result.stderr) == (10, (-10, 10), (0, 0))


@pytest.mark.parametrize("direction", ["clockwise", "counterclockwise"])
def test_seats_count_from_the_dealer(direction):
    rules = zjh.Rules.preset("yimu", direction=direction)
    result = zjh.simulate(rules, [fold] * 3, stacks=[1000] * 3, games=9)
    assert result.seat_mean == ((-10, -10, 20),) * 3
    assert result.seat_stderr == ((0, 0, 0),) * 3
    assert result.mean == (0, 0, 0)
    assert result.stderr[0] == pytest.approx(statistics.stdev([-10, -10, 20] * 3) / 3)


def test_too_few_games_give_nan():
    result = zjh.simulate(YIMU, [fold, fold], stacks=[1000, 1000], games=1)
    assert result.seat_mean[0][1] == 10
    assert math.isnan(result.seat_mean[0][0]) and math.isnan(result.stderr[0])


def test_a_seed_repeats_the_deals_and_the_choices():
    def run(seed):
        return zjh.simulate(YIMU, [Erratic()] * 3, stacks=[1000] * 3, games=60, seed=seed)

    first = run(None)
    assert run(first.seed) == first
    assert run(1).mean != run(2).mean


def test_a_seed_gives_every_policy_the_same_cards():
    def hands_seen(other):
        seen = []

        def peek(view, events):
            if (hand := view.hands[view.viewer]) is None:
                return {"kind": "look"}
            seen.append(hand)
            return {"kind": "fold"}

        zjh.simulate(YIMU, [peek, call, other], stacks=[1000] * 3, games=12, seed=4)
        return seen

    assert len(set(hands_seen(call))) == 12
    assert hands_seen(call) == hands_seen(fold)


def test_a_policy_gets_all_its_own_events_whatever_it_does_to_them():
    def vandal(view, events):
        assert [event.index for event in events] == list(range(view.event_count))
        shown = {seat for event in events for seat, hand in enumerate(event.hands) if hand}
        assert shown == ({view.viewer} if view.seats[view.viewer].looked else set())
        events.clear()
        return view.legal_actions[0]

    result = zjh.simulate(YIMU, [vandal] * 3, stacks=[1000] * 3, games=5, seed=1)
    assert sum(result.mean) == pytest.approx(0)


def test_rake_comes_out_of_the_means():
    rules = zjh.Rules.preset("yimu", rake_percent=10, rake_on="pot")
    assert zjh.simulate(rules, [fold, call], stacks=[99, 99], games=2).mean == (-10, 7.5)


@pytest.mark.parametrize(
    ("policy", "words", "cause"),
    [
        (lambda view, events: 1 / 0, "raised ZeroDivisionError", ZeroDivisionError),
        (lambda view, events: {"kind": "all_in"}, "answered .*all_in", zjh.IllegalActionError),
        (lambda view, events: None, "answered None", zjh.IllegalActionError),
    ],
)
def test_a_failing_policy_is_reported_with_its_game(policy, words, cause):
    where = "game 1 of seed 7, at turn 1, policy 0 "
    with pytest.raises(zjh.PolicyError, match=where + words) as caught:
        zjh.simulate(YIMU, [policy, call], stacks=[1000, 1000], seed=7)
    assert isinstance(caught.value.__cause__, cause)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.policy, error.game.actor, error.game.pot) == (0, 0, 30)


def test_the_error_of_a_policy_is_told_whole():
    def fail(view, events):
        raise ValueError("a long story " * 20)

    with pytest.raises(zjh.PolicyError, match=r"raised ValueError: (a long story ){20}"):
        zjh.simulate(YIMU, [fail, call], stacks=[1000, 1000])


def test_a_class_is_no_policy():
    with pytest.raises(TypeError, match="policy 1 is the class Bot; give an instance"):
        zjh.simulate(YIMU, [call, zjh.Bot], stacks=[1000, 1000])


def test_a_game_without_end_is_stopped():
    rules = zjh.Rules.preset("yimu", max_bets=None)
    with pytest.raises(zjh.PolicyError, match="max_rounds or max_bets"):
        zjh.simulate(rules, [call, call], stacks=[10**9, 10**9])


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"policies": [call]}, zjh.RulesError, "1 policies need 1 stacks, not 2"),
        ({"policies": [], "stacks": []}, zjh.RulesError, "2 to 6 players"),
        ({"policies": [call, "bot"]}, TypeError, "policy 1 must be callable"),
        ({"games": 0}, zjh.RulesError, "games must be at least 1"),
        ({"seed": "1"}, TypeError, "seed must be a whole number"),
        ({"rules": "yimu"}, TypeError, "must be a Rules"),
    ],
)
def test_bad_arguments(changes, error, words):
    with pytest.raises(error, match=words):
        zjh.simulate(**{"rules": YIMU, "policies": [call, call], "stacks": [99, 99], **changes})


@pytest.mark.parametrize("terminal", [True, False])
@pytest.mark.parametrize("wanted", [True, False])
def test_progress_shows_on_a_terminal_alone(terminal, wanted, monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    zjh.simulate(YIMU, [fold, fold], stacks=[99, 99], games=3, progress=wanted)
    assert ("Simulating" in screen.getvalue()) == (terminal and wanted)
