"""One call at a time. Each round loops over many different hands, and the loop is not deducted."""

import os
import random
import subprocess
import sys
from functools import partial
from itertools import permutations

import pkrbot
import pytest
from timing import Seconds

import zjh

CALLS = 2_000

ev = zjh.Evaluator()
wanghu = zjh.Evaluator(codec="wanghu")


def draws(cards):
    rng = random.Random(1)
    return [rng.sample(range(52), cards) for _ in range(CALLS)]


def deals(hand_of=list, numbers=range(52)):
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
    race_calls("`strength` of a list", call_each(ev.strength, draws(3)), baseline, goal=3)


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


@pytest.mark.parametrize("hand_of", [list, bytes])
def test_showdown_in_server_numbers(race_calls, hand_of):
    ours, ids = deals(hand_of, wanghu.codec.numbers), deals()
    baselines = {
        "lists of card ids": call_each(ev.showdown, ids),
        "`bytes` of card ids": call_each(zjh.Evaluator(codec="id").showdown, deals(bytes)),
    }
    name = "lists of card ids" if hand_of is list else "`bytes` of card ids"
    work = f"the codec's cost in a `showdown` of {'lists' if hand_of is list else '`bytes`'}"
    race_calls(work, call_each(wanghu.showdown, ours), {name: baselines[name]}, goal=1 / 1.2)
    assert list(map(wanghu.showdown, ours)) == list(map(ev.showdown, ids))


def test_decode(race_calls):
    codec = wanghu.codec
    numbers = [codec.encode(card) for (card,) in draws(1)]
    card_by_number = {number: card for card, number in enumerate(codec.numbers)}
    baseline = {"`dict.get`": call_each(card_by_number.get, numbers)}
    race_calls("`Codec.decode`", call_each(codec.decode, numbers), baseline)
    assert list(map(codec.decode, numbers)) == list(map(card_by_number.get, numbers))


@pytest.mark.detail
def test_encode(race_calls):
    codec, cards = wanghu.codec, [card for (card,) in draws(1)]
    number_by_card = dict(enumerate(codec.numbers))
    baseline = {"`dict.get`": call_each(number_by_card.get, cards)}
    race_calls("`Codec.encode`", call_each(codec.encode, cards), baseline)
    assert list(map(codec.encode, cards)) == list(map(number_by_card.get, cards))


def in_new_process(code):
    """Times the code alone, on a clock of its own that leaves out the interpreter's start."""
    program = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    return Seconds(subprocess.check_output([sys.executable, "-c", program], env=environment))


def test_import(race):
    ours = partial(in_new_process, "import zjh; zjh.Evaluator(codec='wanghu')")
    baseline = {"`import numpy`": partial(in_new_process, "import numpy")}
    race("`import zjh`, and an `Evaluator`", ours, baseline)
