"""The bot against that of the last release, which ZJH_RELEASE_PYTHON must have installed.

Both sides run the same program, which plays as many games or decisions as each line asks for.
"""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

PLAY_ON_DEMAND = """
import sys, zjh
work, rules, stacks = sys.argv[1], zjh.Rules.preset(sys.argv[2]), [1000] * 4
bot, turns = zjh.Bot(rules, 1), []
for seed in range(100):
    game = zjh.Game(rules, stacks, rng=seed)
    while not game.is_over:
        turns.append((game.view(game.actor), game.events(game.actor)))
        game.apply(game.actor, bot(*turns[-1]))
one_thread = {} if zjh.__version__.startswith("1.") else {"threads": 1}
for count in map(int, sys.stdin):
    if work == "a decision":
        done = len([bot(*turns[turn % len(turns)]) for turn in range(count)])
    else:
        done = zjh.simulate(rules, [bot] * 4, stacks, games=count, seed=1, **one_thread).games
    print(done, flush=True)
"""


@pytest.mark.detail
@pytest.mark.skipif("ZJH_RELEASE_PYTHON" not in os.environ, reason="no release to race")
@pytest.mark.parametrize("preset", ["classic", "yimu"])
@pytest.mark.parametrize("work", ["a decision", "a game in `simulate`"])
def test_bot_against_the_release(race, size, work, preset):
    count = size(3000)
    with ExitStack() as processes:

        def side(python):
            command = [python, "-I", "-c", PLAY_ON_DEMAND, work, preset]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = processes.enter_context(subprocess.Popen(command, **pipes))

            def play(count=count):
                print(count, file=process.stdin, flush=True)
                return int(process.stdout.readline())

            play(2)  # so that its imports are not timed
            return play

        ours, (theirs,) = race(
            f"{work}, with four bots under `{preset}`",
            side(sys.executable),
            {"the last release": side(os.environ["ZJH_RELEASE_PYTHON"])},
            items=count,
            rounds=3,
        )
    assert ours == theirs == count
