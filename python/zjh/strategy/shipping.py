"""Trains the network that ships with zjh, in random rooms. `make bot` runs this file."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from zjh.errors import RulesError
from zjh.strategy import bot_file
from zjh.strategy.learning import FROM_NOTHING, Budget, Room, learn
from zjh.strategy.progress import progress_bar
from zjh.table.rules import PRESET_NAMES, Rules
from zjh_fast.bot.network import SHAPE
from zjh_fast.ranking import Ranking

ITERATIONS = 370_000
_ROOMS = 20_000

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
# Games of two are the quickest to play, and the hardest to play well.
_SEATS = (*[2] * 12, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 12)
_DEPTHS = (3, 5, 8, 12, 18, 25, 35, 50, 70, 100, 100, 150, 250, 500)  # in antes
_ANTE = 10


def random_rooms(rng: random.Random) -> Iterator[Room]:
    """Yield presets with none, a few or many of their options changed, and stacks for them."""
    while True:
        if rng.random() < 0.25:  # the usual tables, where `yimu` has far larger pots to learn
            preset = rng.choice(("classic", "yimu", "yimu", "yimu"))
            seats = rng.choice((2, 2, 2, 3, 4, 4, 5, 6))
            yield Rules.preset(preset, max_players=seats), [100 * _ANTE] * seats
            continue
        share = rng.choice((0, 0, 0.05, 0.1, 0.2, 0.4))
        changes = {
            name: rng.choice(values)
            for name, values in _OPTIONS.items()
            if rng.random() < share * (1 + (name in _COMMON))
        }
        preset, seats = rng.choice(PRESET_NAMES), rng.choice(_SEATS)
        depth = _ANTE * (100 if rng.random() < 0.45 else rng.choice(_DEPTHS))
        spread = rng.choice((1, 1, 1, 2, 5))
        stacks = [max(_ANTE, round(depth * spread ** rng.uniform(-1, 1))) for _ in range(seats)]
        if share and rng.random() < 0.3:
            changes["ante"] = _ANTE
        try:
            yield Rules.preset(preset, max_players=seats, **changes), stacks
        except RulesError:  # some options can't go together
            continue


def trained_weights(iterations: int, room_count: int = _ROOMS) -> bot_file.Weights:
    """Return the same weights each time on one machine."""
    rng = random.Random(1)
    rooms = list(islice(random_rooms(rng), room_count))
    weights = np.random.default_rng(1).standard_normal((2, *SHAPE), np.float32)
    weights[:, :2] *= 0.16  # the hidden layers keep the size of their inputs
    weights[:, 2:] *= 0.005  # and at first all choices are about as likely
    budget = Budget.of(None, iterations, 0)
    with progress_bar(True) as report:
        return learn(weights.reshape(2, -1), rooms, FROM_NOTHING, budget, rng, report)


if __name__ == "__main__":
    bot_file.write(bot_file.SHIPPED, Rules(), trained_weights(ITERATIONS))
