"""Threaded calls work as the program ends, and Ctrl-C stops a long call."""

import _thread
import itertools
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import zjh
from zjh_fast.batch import arrays
from zjh_fast.threads import read_ahead, run_tasks

LATE_CALLS = """
import atexit, threading
import numpy as np
import zjh
from zjh_fast.threads import read_ahead

def calls():
    hands = np.broadcast_to(np.uint8([51, 46, 40]), (1 << 21, 3))
    print(zjh.Evaluator().strength_batch(hands, threads=2).min())
    print(zjh.odds("As Ah Kd", 6, samples=200_000, seed=1, threads=2).share)
    print(list(read_ahead(number for number in range(100))) == list(range(100)))

def after_the_main_thread():
    threading.main_thread().join()
    calls()

threading.Thread(target=after_the_main_thread).start()
atexit.register(calls)
left_unfinished = read_ahead(number for number in range(1000))
for _ in range(50):
    next(left_unfinished)
"""


def test_calls_after_the_main_thread_has_returned():
    run = subprocess.run(
        [sys.executable, "-c", LATE_CALLS], capture_output=True, text=True, timeout=120
    )
    share = zjh.odds("As Ah Kd", 6, samples=200_000, seed=1, threads=1).share
    assert (run.stdout.split(), run.stderr) == (["1612", str(share), "True"] * 2, "")


def test_the_caller_does_the_work_where_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't create new thread at interpreter shutdown")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    done = []
    run_tasks(done.append, 10, threads=4)
    assert done == list(range(10))
    assert list(read_ahead(number for number in range(100))) == list(range(100))


def test_reading_ahead_keeps_the_order_and_gives_an_error_in_its_turn():
    def numbers():
        yield from range(1000)
        raise KeyError

    seen = []
    with pytest.raises(KeyError):
        seen.extend(read_ahead(numbers()))
    assert seen == list(range(1000))


def test_reading_ahead_goes_on_after_its_helper_has_left():
    before = set(threading.enumerate())
    numbers = read_ahead(number for number in range(1000))
    first = list(itertools.islice(numbers, 50))
    for helper in set(threading.enumerate()) - before:
        helper.join(60)
        assert not helper.is_alive()
    assert [*first, *numbers] == list(range(1000))


# None of these would end for hours.
ENDLESS = {
    "ranges": lambda: zjh.odds_batch(
        ["As Ah Kd", "2c 2d 7h"], against=["top 50%"] * 4, samples=10**12, threads=2
    ),
    "one range": lambda: zjh.odds("As Ah Kd", against=["top 50%"] * 4, samples=10**12, threads=2),
    "reading ahead": lambda: sum(read_ahead(number for number in itertools.count())),
}


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_ctrl_c_stops_a_call_and_its_threads(call, request):
    # A background job inherits SIGINT ignored, and the run would then never end.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, _thread.interrupt_main).start()
        call()
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_batch_runs_in_short_tasks(threads, monkeypatch):
    """Ctrl-C gets in between tasks, so none may grow with the array."""
    counts = []

    def count_tasks(run, count, threads):
        counts.append(count)
        run_tasks(run, count, threads)

    monkeypatch.setattr(arrays, "run_tasks", count_tasks)
    hands = np.broadcast_to(np.uint8([51, 46, 40]), (20_000_000, 3))
    strengths = zjh.Evaluator().strength_batch(hands, threads=threads)
    assert strengths.min() == strengths.max() == 1612
    assert counts[0] > 2
