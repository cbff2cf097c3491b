"""Shared by the tests of the betting table."""

import json
from pathlib import Path

import pytest

import zjh

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "games.jsonl").read_text("utf-8").splitlines()]
# Strongest first, under every ranking.
HANDS = ["As Ah Ad", "Ks Qs Js", "9h 9c 4d", "8h 8c 4c", "Qd Tc 3h", "Jd 7c 2h"]


def new_game(preset="classic", stacks=(1000, 1000, 1000), dealer=None, hands=None, **changes):
    """Unless told otherwise: an ante of 10, seat 0 acts first, and a lower seat is stronger."""
    rules = zjh.Rules.preset(preset, **{"ante": 10, **changes})
    dealer = len(stacks) - 1 if dealer is None else dealer
    return zjh.Game(rules, stacks, dealer, hands=hands or HANDS[: len(stacks)])


def start_case(case):
    rules = zjh.Rules.preset(case["preset"], **case["changes"])
    return zjh.Game(rules, case["stacks"], case["dealer"], hands=case["hands"])


def play_case(case):
    game = start_case(case)
    for step in case["steps"]:
        game.apply(step["seat"], step["action"])
    return game


def call_times(game, times):
    for _ in range(times):
        game.call(game.actor)


def seen_by(game, viewer):
    return [seat for seat, hand in enumerate(game.view(viewer).hands) if hand is not None]


def kinds(actions):
    return [action.kind for action in actions]


def costs(game, kind):
    return [action.cost for action in game.legal_actions() if action.kind == kind]


def viewers(game):
    return [None, *range(len(game.stacks))]


def everything(game):
    """All that can be read from a game."""
    return game.to_json(), [(game.view(viewer), game.events(viewer)) for viewer in viewers(game)]


def assert_refused(game, code, action, *arguments):
    """The action is refused with this code and changes nothing. Returns the message."""
    before = everything(game)
    with pytest.raises(zjh.IllegalActionError) as caught:
        action(*arguments)
    assert caught.value.code == code
    assert caught.value.text("zh").isprintable()
    assert json.loads(json.dumps(caught.value.details)) == caught.value.details
    assert everything(game) == before
    return str(caught.value)


def message_for(action, stake=None):
    if action.kind == "raise_to":
        return {"kind": "raise_to", "stake": stake or action.min_stake}
    if action.kind == "compare":
        return {"kind": "compare", "target": action.target}
    return {"kind": action.kind}


def play_at_random(game, rng):
    while not game.is_over:
        game.apply(game.actor, rng.choice(game.legal_actions()))
