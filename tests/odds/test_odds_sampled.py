"""The estimates: unbiased, honest about their error, repeatable and interruptible."""

import _thread
import signal
import threading
from itertools import combinations
from math import comb, sqrt
from statistics import fmean, stdev

import pytest
from odds_oracles import all_but, cards, every_ranking

import zjh
from zjh.equity import tasks
from zjh_fast.batch.runner import usable_kernels

SAMPLES = 400_000


def assert_agrees(estimate, exact):
    assert (estimate.exact, exact.exact) == (False, True)
    assert abs(estimate.share - exact.share) < 4 * estimate.stderr
    for name in ("win", "tie", "lose"):
        chance = getattr(exact, name)
        # One deal's slack, since a rare outcome's count is far from normal.
        allowed = 4 * sqrt(chance * (1 - chance) / SAMPLES) + (0 < chance < 1) / SAMPLES
        assert abs(getattr(estimate, name) - chance) <= allowed, name


@pytest.mark.parametrize("opponents", range(1, 6))
@pytest.mark.parametrize("hand", ["5d 3c 2h", "Kc 9d 5h", "9c 9d 5h", "Kc 9c 5c", "7d 7c 7h"])
def test_estimates_agree_with_the_exact_odds(hand, opponents):
    ranking = "classic" if opponents % 2 else "yimu"
    estimate = zjh.odds(hand, opponents, ranking=ranking, samples=SAMPLES, seed=opponents)
    assert_agrees(estimate, zjh.odds(hand, opponents, ranking=ranking))


@every_ranking
@pytest.mark.parametrize("hand", ["5d 3c 2h", "5d 3d 2h", "Ah 3c 2d", "4d 4c 4h", "5s 5h 4s"])
def test_estimates_agree_where_ties_and_cycles_are_common(hand, ranking):
    dead = all_but(range(16), range(48, 52))
    for opponents in (2, 3, 5):
        estimate = zjh.odds(hand, opponents, dead, ranking, samples=SAMPLES, seed=1)
        assert_agrees(estimate, zjh.odds(hand, opponents, dead, ranking))


def test_estimates_count_each_hand_that_ties():
    hand, dead = "Kh 9c 6d", all_but(cards("Kd Kc Kh Ks 9d 9c 9h 9s 6d 6c 6h 6s"))
    estimate = zjh.odds(hand, 3, dead, "yimu", samples=SAMPLES, seed=1)
    assert estimate.share == pytest.approx(estimate.tie / 4)
    assert_agrees(estimate, zjh.odds(hand, 3, dead, "yimu"))


def test_estimates_take_known_hands():
    table = {"opponents": 6, "known": ["Ad Ac Ah", "Qd 9c 7h"]}
    estimate = zjh.odds("Kd Kc 9h", samples=SAMPLES, seed=1, **table)
    assert estimate.win > 0
    assert_agrees(estimate, zjh.odds("Kd Kc 9h", **table))


@pytest.mark.parametrize("opponents", [6, 9, 16])
def test_large_tables_are_estimated(opponents):
    odds = zjh.odds("Kd Kc Kh", opponents, ranking="teen_patti", seed=1)
    assert (odds.exact, odds.samples) == (False, 1_000_000)
    assert abs(odds.lose - opponents * 4 / comb(49, 3)) < 4 * odds.stderr


def test_the_shares_average_one_over_the_players_when_every_card_is_dealt():
    runs = [
        zjh.odds(hand, 6, range(21, 52), "yimu", samples=256, seed=seed)
        for seed, hand in enumerate(combinations(range(21), 3))
    ]
    error = sqrt(sum(run.stderr**2 for run in runs)) / len(runs)
    assert abs(fmean(run.share for run in runs) - 1 / 7) < 3 * error < 0.002


def test_the_standard_error_is_the_spread_between_seeds():
    runs = [zjh.odds("9c 9d 5h", 5, samples=10_000, seed=seed) for seed in range(400)]
    exact = zjh.odds("9c 9d 5h", 5).share
    scores = [(run.share - exact) / run.stderr for run in runs]
    assert abs(fmean(scores)) < 0.15
    assert 0.9 < stdev(scores) < 1.1


def test_an_outcome_never_seen_still_has_an_error():
    odds = zjh.odds("7d 4c 2h", 10, samples=1000, seed=1)
    assert odds.share == 0
    assert odds.stderr == pytest.approx(1 / 1000, rel=0.01)


@pytest.mark.parametrize("samples", [1, 63, 16_385, 300_001, 1_500_000])
def test_a_seed_gives_the_same_result_on_any_number_of_threads(samples):
    [odds] = {zjh.odds("Ac Kd Jh", 6, samples=samples, seed=7, threads=n) for n in (1, 2, 3, 8)}
    assert odds.samples == samples
    assert odds.win * samples == pytest.approx(round(odds.win * samples), abs=1e-6)


@every_ranking
@pytest.mark.parametrize(
    "table",
    [
        {"hand": "Ac Kd Jh", "opponents": 6},
        {"hand": "7d 7c 7h", "opponents": 16},
        {"hand": "5d 3c 2h", "opponents": 5, "dead": all_but(range(16), range(48, 52))},
        {"hand": "Kd Kc 9h", "opponents": 7, "known": ["Ad Ac Ah", "Kh Ks 9d"]},
    ],
    ids=["plain", "full", "crowded", "known"],
)
def test_a_seed_gives_the_same_result_on_every_kernel(table, ranking, monkeypatch):
    results = set()
    for name in usable_kernels():
        monkeypatch.setattr(tasks, "kernel", lambda name=name: name)
        results.add(zjh.odds(**table, ranking=ranking, samples=20_001, seed=3))
    assert len(results) == 1


def test_runs_differ_without_the_same_seed():
    for seeds in ([0, 1, 2, 2**64 - 1], [None] * 4):
        assert len({zjh.odds("Ac Kd Jh", 6, samples=10**5, seed=seed) for seed in seeds}) > 1


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "long_call",
    [
        lambda threads: zjh.odds("9c 9d 5h", 6, samples=10**15, threads=threads),
        lambda threads: zjh.odds_batch(opponents=4, threads=threads),
    ],
    ids=["estimate", "batch"],
)
def test_ctrl_c_stops_a_long_run_and_its_threads(long_call, threads, request):
    # A background job inherits SIGINT ignored, and the run would then never end.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    before = threading.enumerate()
    timer = threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        long_call(threads)
    # A thread that was still starting when the interrupt came ends a moment after the call.
    for thread in set(threading.enumerate()) - set(before):
        thread.join(10)
    assert threading.enumerate() == before


def test_an_error_on_a_helper_thread_reaches_the_caller():
    def run(_):
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError

    with pytest.raises(MemoryError):
        tasks.run_tasks(run, 10**15, threads=2)
