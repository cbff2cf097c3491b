"""One call at a time. Each round loops over many different hands, and the loop is not deducted."""

import os
import random
import subprocess
import sys

import pkrbot
import pytest

import zjh

CALLS = 2_000

rankings = pytest.mark.parametrize("ranking", ["classic", "yimu"])


def deals(cards):
    rng = random.Random(1)
    return [rng.sample(range(52), cards) for _ in range(CALLS)]


def seats(deal):
    return [zjh.Hand(deal[start : start + 3]) for start in range(0, len(deal), 3)]


def time_calls(benchmark, call, arguments):
    def loop():
        for argument in arguments:
            call(argument)

    benchmark.group = "one call"
    benchmark.extra_info["items"] = len(arguments)
    benchmark(loop)


def test_pkrbot_evaluate(benchmark):
    hands = [[pkrbot.Card(zjh.format_card(card)) for card in deal] for deal in deals(5)]
    time_calls(benchmark, pkrbot.evaluate, hands)


def test_limit_empty_call(benchmark):
    time_calls(benchmark, callable, deals(3))


@rankings
def test_strength_of_list(benchmark, ranking):
    time_calls(benchmark, zjh.Evaluator(ranking).strength, deals(3))


def test_strength_of_hand(benchmark):
    time_calls(benchmark, zjh.Evaluator().strength, [zjh.Hand(deal) for deal in deals(3)])


def test_strength_of_text(benchmark):
    texts = [" ".join(map(zjh.format_card, deal)) for deal in deals(3)]
    time_calls(benchmark, zjh.Evaluator().strength, texts)


@rankings
def test_showdown_of_five(benchmark, ranking):
    time_calls(benchmark, zjh.Evaluator(ranking).showdown, [seats(deal) for deal in deals(15)])


def time_in_new_process(benchmark, code):
    """Times the code alone, on a clock of its own that leaves out the interpreter's start."""
    program = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    seconds = []

    def run():
        command = [sys.executable, "-c", program]
        seconds.append(float(subprocess.check_output(command, env=environment)))

    benchmark.group = "start-up"
    benchmark.pedantic(run, rounds=10, warmup_rounds=1)
    benchmark.extra_info.update(items=1, seconds=min(seconds))


def test_import_numpy(benchmark):
    time_in_new_process(benchmark, "import numpy")


@rankings
def test_import_zjh(benchmark, ranking):
    time_in_new_process(benchmark, f"import zjh; zjh.Evaluator({ranking!r})")
