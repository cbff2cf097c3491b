"""Runs the core's learner: for how long, and with which settings along the way."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Iterator, Sequence
from itertools import count
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.errors import RulesError, quote
from zjh.strategy.bot_file import Weights, aligned_zeros
from zjh.strategy.core import deck_of
from zjh.strategy.optimizer import Optimizer
from zjh.strategy.progress import Report
from zjh.table.betting import Betting
from zjh.table.checks import number_within
from zjh.table.forms import compiled_form
from zjh.table.rules import Rules
from zjh_fast.bot.learner import Learner, level_shares

Room = tuple[Rules, Sequence[int]]
# The fields of `Settings` in learner.pyx. A pair moves from one value to the other during a run.
Schedule = dict[str, float | tuple[float, float]]

LEAST_CHANCE = 0.04  # a rarer choice is mostly what is left of exploring, so a bot leaves it out
_GAMES_IN_AN_ITERATION = 256  # in each group of rooms
_WARM_UP = 20  # iterations with smaller steps, while the size of each gradient is learned
_AVERAGED = 6  # the result is a mean of the weights over about the last sixth of the run
_MOST_SECONDS = 10**9

FROM_NOTHING: Schedule = {
    "bot_rate": (5e-3, 3e-4),
    "least_chance": LEAST_CHANCE,
    "partner_rate": (5e-3, 1e-3),
    "sparring": 0.6,
    "openings": 0.55,
    "stubborn": 0.06,
    "exploring": 0.15,
    "tilt": 0.3,
    "entropy": (0.03, 0.005),
    "revival": (0.002, 0.0002),
    "lift": (0.2, 0.15),
    "floor": 2,
    "pot_power": 0.7,
}
ONE_ROOM: Schedule = FROM_NOTHING | {
    "bot_rate": (1e-3, 1.5e-4),
    "partner_rate": (5e-3, 2e-3),
    "entropy": (0.01, 0.005),
    "revival": 0.0002,
}
ATTACK: Schedule = FROM_NOTHING | {
    "bot_rate": 0,
    "partner_rate": (5e-3, 7e-4),
    "sparring": 1,
    "openings": (0.7, 0.2),
    "exploring": 0.2,
    "entropy": (0.02, 0.002),
    "revival": (0.002, 0.0001),
    "lift": (0.5, 0.1),
    "pot_power": 0.6,
}


class Budget(NamedTuple):
    """The length of a run: `iterations`, or else `seconds` of its thread's CPU time."""

    seconds: float
    iterations: int | None

    @classmethod
    def of(cls, seconds: float | None, iterations: int | None, usual_seconds: float) -> Budget:
        if iterations is not None:
            if seconds is not None:
                raise RulesError("give seconds or iterations, not both")
            return cls(math.inf, number_within("iterations", iterations, 1))
        if seconds is None:
            return cls(usual_seconds, None)
        if isinstance(seconds, bool) or not isinstance(seconds, Real):
            raise TypeError(f"seconds must be a number, not {quote(seconds)}")
        if not 0 < seconds <= _MOST_SECONDS:
            raise RulesError(f"seconds must be above 0 and at most 10**9, not {quote(seconds)}")
        return cls(float(seconds), None)

    def shares(self) -> Iterator[float]:
        """Yield before each iteration the share of the run that is done."""
        start = time.thread_time()
        for done in count():
            spent = (time.thread_time() - start) / self.seconds
            if (share := done / self.iterations if self.iterations else spent) >= 1:
                return
            yield share


def learn(
    weights: Weights,
    groups: Sequence[Sequence[Room]],
    schedule: Schedule,
    budget: Budget,
    rng: random.Random,
    report: Report,
) -> Weights:
    """Return new weights for the bot, and then for its partner in each group of rooms.

    They all start from `weights`.
    """
    current, average, gradients = (aligned_zeros(1 + len(groups), weights.size) for _ in range(3))
    current[:] = weights
    bot, *partners = map(Optimizer, current, gradients)
    learner = Learner(current, gradients, list(map(_in_core, groups)), rng.getrandbits(64))
    words = "Training" if schedule["bot_rate"] else "Seeking the best answer"
    for number, share in enumerate(budget.shares(), 1):
        settings = {name: _at(share, value) for name, value in schedule.items()}
        for name in ("bot_rate", "partner_rate"):
            settings[name] *= min(1, number / _WARM_UP) ** 1.5
        learner.iterate(_GAMES_IN_AN_ITERATION, settings)
        if settings["bot_rate"]:
            bot.step(settings["bot_rate"])
        for partner in partners:
            partner.step(settings["partner_rate"])
        average += min(1, _AVERAGED / number) * (current - average)
        report(share, words)
    return average


def _in_core(rooms: Sequence[Room]) -> tuple[list[Betting], NDArray[np.float32]]:
    """Return the start of a game in each room, and the share of its hands in each level."""
    games = [compiled_form(rules, stacks).start(stacks, 0) for rules, stacks in rooms]
    rankings = [rules.ranking for rules, _ in rooms]
    shares = {ranking: level_shares(deck_of(ranking)) for ranking in set(rankings)}
    return games, np.array([shares[ranking] for ranking in rankings], np.float32)


def _at(share: float, value: float | tuple[float, float]) -> float:
    return value[0] * math.pow(value[1] / value[0], share) if isinstance(value, tuple) else value
