"""The shipped bot beats simple players, training improves it, and `exploit` finds what is there."""

import importlib
from pathlib import Path

import numpy as np
import pytest

import zjh
from zjh.strategy import bot_file, shipping

YIMU = zjh.Rules.preset("yimu")
SMALL = zjh.Rules.preset("yimu", stakes=(1, 2), max_rounds=2, seen_factor=1)
ROOMS = {
    "classic": (zjh.Rules(), [1000] * 2),
    "yimu": (YIMU, [1000] * 4),
    "shoves": (zjh.Rules.preset("yimu", shove_from_round=1), [1000] * 3),
    "nine seats": (zjh.Rules(max_players=9), [1000] * 9),
    "short stacks": (YIMU, [80] * 4),
    "three rounds": (zjh.Rules.preset("yimu", max_rounds=3), [1000] * 4),
}


@pytest.fixture
def strength(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("strength.__main__")


@pytest.mark.parametrize(("rules", "stacks"), ROOMS.values(), ids=ROOMS)
def test_no_style_wins(strength, rules, stacks):
    for name in strength.STYLE_NAMES:
        won = strength.styled(zjh.Style.preset(name), zjh.Bot(rules), rules, stacks, 6000)
        assert won.mean < 0, name


@pytest.mark.parametrize(("rules", "stacks"), ROOMS.values(), ids=ROOMS)
def test_reckless_strategies_lose(strength, rules, stacks):
    for name in ("never look, raise", "top 100% call", "top 100% shove raise", "top 100% compare"):
        won = strength.winnings(strength.STRATEGIES[name], zjh.Bot(rules), rules, stacks, 2000)
        assert won.mean < 0, name


@pytest.mark.parametrize("room", ["classic", "friends", "jokers"])
def test_a_player_who_stays_blind_and_calls_loses(strength, room):
    rules, stacks = (strength.USUAL | strength.other_rooms())[f"{room}, 2 seats"]
    player = strength.STRATEGIES["never look, call"]
    assert strength.winnings(player, zjh.Bot(rules), rules, stacks, 20_000).mean < 0


def test_training_closes_holes_and_exploit_finds_most_of_them(strength):
    stacks, shipped = [1000] * 2, zjh.Bot(SMALL)
    before = strength.ExactGame(shipped, SMALL, stacks).best_gain()
    trained = zjh.train(SMALL, stacks, iterations=1000, seed=1)
    assert strength.ExactGame(trained, SMALL, stacks).best_gain() < 0.75 * before
    found = zjh.exploit(shipped, SMALL, stacks, iterations=1000, games=400_000, seed=1)
    assert 0.6 * before < found.gain < before + 3 * found.stderr


def test_the_recipe_of_the_shipped_network_repeats():
    first, again = (shipping.trained_weights(20, 50) for _ in range(2))
    assert first.shape == bot_file.shipped_weights().shape
    assert np.isfinite(first).all() and (first == again).all()
    assert bot_file.SHIPPED.stat().st_size < 512_000
