"""Trains the network that ships with zjh, in random rooms. `make bot` runs this file."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from zjh.errors import RulesError
from zjh.strategy import bot_file
from zjh.strategy.learning import FROM_NOTHING, Budget, Room, learn
from zjh.strategy.progress import progress_bar
from zjh.table.rules import PRESET_NAMES, Rules
from zjh_fast.bot.network import SHAPE
from zjh_fast.ranking import Ranking

ITERATIONS = 28_000
_ROOMS = 2500  # in each group

# The options that change the betting. A value that is listed twice is twice as likely.
_OPTIONS: dict[str, Sequence[Any]] = {
    "ranking": [
        Ranking.preset("teen_patti"),
        Ranking(jokers=2),
        Ranking(lowest_rank="7"),
        Ranking(wild_ranks="2", wild_ties="equal"),
    ],
    "max_stake_antes": [2, 4, 5, 10, 20, 50, None],
    "cap": [None, None, "shortest", 100, 200, 500, 2000],
    "max_bets": [None, None, None, 1, 2, 3, 5, 10, 20],
    "max_rounds": [1, 2, 3, 3, 3, 4, 4, 5, 6, 8, 10, 20],
    "blind_rounds": [1, 1, 2, 3],
    "compare_from_round": [1, 2, 3, 4],
    "last_two_compare_early": [False],
    "compare_factor": [1, 2, 2, 3],
    "final_compare_factor": [1, 1, 2, 3],
    "blind_target_factor": [1, 2],
    "seen_factor": [1, 2, 2, 2, 3],
    "stakes": [(1, 2), (1, 2, 4), (1, 2, 5, 10), (1, 2, 3, 5, 10), (1, 2, 3, 4, 5), (2, 5), (1,)],
    "raise_by": ["any", "one_rung"],
    "limit_prices": [False, True],
    "blind_targets": ["last_two", "blind_only", "blind_or_last_two"],
    "blind_may_compare": [False, True],
    "shove_from_round": [1, 1, 2, 3, 3, 5],
    "shove_with": ["any", "last_two"],
    "all_in_wins": ["pot"],
    "rake_percent": [1, 2.5, 5, 10],
    "rake_on": ["pot"],
    "credit": [True],
}
_COMMON = ("max_rounds", "stakes", "shove_from_round")  # these change twice as often
_SHARES = (0.05, 0.05, 0.1, 0.2, 0.4)  # of the options, that a room changes
_DEPTHS = (3, 5, 8, 12, 18, 25, 35, 50, 70, 100, 100, 150, 250, 500)  # in antes
_ANTE = 10


class Group(NamedTuple):
    """Rooms that have their own sparring partner. One that knows few rooms finds far more holes."""

    preset: str
    seat_counts: Sequence[int]
    shares: Sequence[float] = (0,)
    always_changed: str = ""


_GROUPS = [
    *(Group("yimu", [seats]) for seats in (2, 2, 3, 4, 5, 6)),  # it has far larger pots to learn
    Group("yimu", (2, 3, 4, 4, 5), always_changed="max_rounds"),
    Group("yimu", (2, 2, 3, 4, 5, 6), (0, *_SHARES), always_changed="stakes"),
    Group("classic", (2, 2, 2, 3, 4, 5)),
    *(
        Group(preset, seat_counts, _SHARES)
        for preset in PRESET_NAMES
        for seat_counts in ((2,), (2, 3, 3, 4), (4, 5, 5, 6, 6, 7, 8, 9, 12))
    ),
]


def random_rooms(group: Group, rng: random.Random) -> Iterator[Room]:
    """Yield the group's preset with some of its options changed, and stacks for it."""
    while True:
        share, seats = rng.choice(group.shares), rng.choice(group.seat_counts)
        changes = {
            name: rng.choice(values)
            for name, values in _OPTIONS.items()
            if name == group.always_changed or rng.random() < share * (1 + (name in _COMMON))
        }
        depth = _ANTE * (100 if rng.random() < 0.6 else rng.choice(_DEPTHS))
        spread = rng.choice((1, 1, 1, 2, 5))
        stacks = [max(_ANTE, round(depth * spread ** rng.uniform(-1, 1))) for _ in range(seats)]
        if share and rng.random() < 0.3:
            changes["ante"] = _ANTE
        try:
            yield Rules.preset(group.preset, max_players=seats, **changes), stacks
        except RulesError:  # some options can't go together
            continue


def trained_weights(iterations: int, room_count: int = _ROOMS) -> bot_file.Weights:
    """Return the same weights each time on one machine."""
    rng = random.Random(1)
    groups = [list(islice(random_rooms(group, rng), room_count)) for group in _GROUPS]
    weights = np.random.default_rng(1).standard_normal(SHAPE, np.float32)
    weights[:2] *= 0.16  # the hidden layers keep the size of their inputs
    weights[2:] *= 0.005  # and at first all choices are about as likely
    budget = Budget.of(None, iterations, 0)
    with progress_bar(True) as report:
        bot: bot_file.Weights = learn(weights.ravel(), groups, FROM_NOTHING, budget, rng, report)[0]
    return bot


if __name__ == "__main__":
    bot_file.write(bot_file.SHIPPED, Rules(), trained_weights(ITERATIONS))
