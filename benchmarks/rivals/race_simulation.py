"""Six-player games in the core, against rlcard's limit hold'em and against one thread."""

import random

import numpy as np
import pytest
import rlcard

import zjh
from rivals.race_table import PLAYERS, play_rlcard

RULES, STACKS = zjh.Rules.preset("yimu"), [1000] * PLAYERS
NAMES = ("tight", "loose", "aggressive", "blind", "tight", "loose")
STYLES = [zjh.Style.preset(name) for name in NAMES]
STEPS = 12


def simulate(games, threads):
    return zjh.simulate(RULES, STYLES, STACKS, games=games, seed=1, threads=threads, progress=False)


def test_turns_in_simulate(race, size):
    """A look is no turn, so zjh's looks are work that goes uncounted."""
    games, rng = max(size(12_000), 30), random.Random(0)
    turns = round(simulate(games, 1).turns.mean * games)
    ours, [theirs] = race(
        "a turn in `simulate`, with `Style`s",
        lambda: simulate(games, 1),
        {"rlcard's limit hold'em, with no payouts": lambda: play_rlcard(turns, rng)},
        items=turns,
        rounds=5,
    )
    assert ours.games == games and turns / 60 < theirs < turns / 5


class Replay:
    """Steps an environment through random legal actions, which were chosen off the clock."""

    def __init__(self, games, threads):
        self.env = env = zjh.VectorEnv(RULES, STACKS, games, seed=1, threads=threads)
        self.script, rng = [], np.random.default_rng(0)
        for _ in range(STEPS):
            self.script.append((rng.random(env.action_mask.shape) * env.action_mask).argmax(1))
            env.step(self.script[-1])
        self.tidy()

    def tidy(self):
        self.env.reset(seed=1)

    def __call__(self):
        for actions in self.script:
            self.env.step(actions)
        return self.env.payoffs.copy()


def step_rlcard(env, steps, rng):
    games, (state, _) = 0, env.reset()
    for _ in range(steps):
        state, _ = env.step(rng.choice(list(state["legal_actions"])))
        if env.is_over():
            env.get_payoffs()
            games, (state, _) = games + 1, env.reset()
    return games


def test_environment_steps(race, size):
    games, rng = max(size(4096), 64), random.Random(0)
    theirs = rlcard.make("limit-holdem", config={"game_num_players": PLAYERS, "seed": 0})
    payoffs, [ended] = race(
        "a step of `VectorEnv`, with its observation and mask",
        Replay(games, 1),
        {"rlcard's `env.step`": lambda: step_rlcard(theirs, STEPS * games, rng)},
        items=STEPS * games,
        rounds=5,
    )
    assert payoffs.any() and not payoffs.sum(1).any() and ended > games / 5


@pytest.mark.detail
def test_simulate_on_two_threads(race, size):
    games = max(size(300_000), 20_000)
    two, [one] = race(
        "a game in `simulate`, on two threads",
        lambda: simulate(games, 2),
        {"one thread": lambda: simulate(games, 1)},
        items=games,
    )
    assert two == one


@pytest.mark.detail
@pytest.mark.parametrize("games", [4096, 32_768])
def test_environment_on_two_threads(race, games):
    two, [one] = race(
        f"a step of a `VectorEnv` of {games:,} games, on two threads",
        Replay(games, 2),
        {"one thread": Replay(games, 1)},
        items=STEPS * games,
    )
    assert (two == one).all()
