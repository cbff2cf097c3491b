"""One call at a time. Each round loops over many different hands, and the loop is not deducted."""

import os
import random
import subprocess
import sys
from functools import partial
from itertools import permutations

import pkrbot
import pytest

import zjh

CALLS = 2_000

ev = zjh.Evaluator()
wanghu = zjh.Evaluator(codec="wanghu")


def draws(cards):
    rng = random.Random(1)
    return [rng.sample(range(52), cards) for _ in range(CALLS)]


def deals(hand_of, numbers):
    return [
        [hand_of([numbers[card] for card in draw[seat::5]]) for seat in range(5)]
        for draw in draws(15)
    ]


def call_each(call, arguments):
    # A function of its own for each side, or the interpreter would tune one loop for both.
    def loop():
        for argument in arguments:
            call(argument)

    loop.__code__ = loop.__code__.replace()
    return loop


@pytest.fixture
def race_calls(race):
    return partial(race, items=CALLS, rounds=1001)


def test_strength_of_list(race_calls):
    """pkrbot, the fastest poker evaluator that we know for Python, takes five cards at least."""
    theirs = [[pkrbot.Card(zjh.format_card(card)) for card in draw] for draw in draws(5)]
    baseline = {"`pkrbot.evaluate`": call_each(pkrbot.evaluate, theirs)}
    race_calls("`strength` of a list", call_each(ev.strength, draws(3)), baseline)


def python_showdown():
    """What a server would write for itself. It checks nothing, and leaves out the 2-3-5."""
    strengths = {
        bytes(hand): wanghu.strength(hand) for hand in permutations(wanghu.codec.numbers, 3)
    }
    strength_of = strengths.__getitem__

    def showdown(hands):
        held = [*map(strength_of, hands)]
        best = max(held)
        if held.count(best) == 1:
            return (held.index(best),)
        return tuple([seat for seat, strength in enumerate(held) if strength == best])

    return showdown


def test_showdown_against_python(race_calls):
    packets, theirs = deals(bytes, wanghu.codec.numbers), python_showdown()
    baseline = {"a Python dict of every hand": call_each(theirs, packets)}
    work = "`showdown` of five `bytes` in `wanghu` numbers"
    race_calls(work, call_each(wanghu.showdown, packets), baseline, rounds=301)
    assert list(map(wanghu.showdown, packets)) == list(map(theirs, packets))


def in_new_process(code):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.call([sys.executable, "-c", code], env=environment)


@pytest.mark.detail
def test_import(race):
    ours = partial(in_new_process, "import zjh; zjh.Evaluator(codec='wanghu')")
    baseline = {"starting it with NumPy": partial(in_new_process, "import numpy")}
    assert race("starting Python with an `Evaluator`", ours, baseline) == (0, [0])
