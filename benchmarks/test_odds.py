"""Odds against tuned NumPy, on one thread unless a test says otherwise.

The ranking is yimu, where these hands win unless an opponent's strength is higher, so the baselines
need no 2-3-5 logic. Their tables are built outside the timing; ours are built in every call.
"""

from functools import cache
from itertools import combinations, permutations
from math import comb

import numpy as np
import pytest

import zjh

RANKING = "yimu"
# Enumeration takes longer the more hands are beaten, and so does dealing that stops at a loss.
HANDS = {"median": "Kc Td 4h", "strong": "Kc 9c 5c"}
LIVE = 49
OPPONENTS = 5
DEALS = 1 << 20
CHUNK = 1 << 15  # deals at a time, so that NumPy's temporaries stay in the cache
LOST = 8  # added to a deal's count of ties by a stronger hand

LIVE_HANDS = np.array(list(combinations(range(LIVE), 3)))
CARD_SETS = (1 << LIVE_HANDS.astype(np.int64)).sum(axis=1)

each_hand = pytest.mark.parametrize("hand", HANDS.values(), ids=HANDS)


@cache
def verdicts(hand):
    """For each of LIVE_HANDS: 0 if it is weaker than `hand`, 1 if equal, LOST if stronger."""
    evaluator = zjh.Evaluator(RANKING)
    rivals = evaluator.strength_batch(np.setdiff1d(range(52), zjh.Hand(hand).cards)[LIVE_HANDS])
    own = evaluator.strength(hand)
    return np.where(rivals > own, LOST, rivals == own).astype(np.uint8)


def share_of(hand, opponents):
    return zjh.odds(hand, opponents, ranking=RANKING).share


# Exact odds


def pairs_by_masks(first, second):
    """Test the deals one by one, a block of the table at a time."""
    rows = max(1, 2 * CHUNK // max(len(second), 1))
    first_sets, second_sets = CARD_SETS[first], CARD_SETS[second]
    total = 0
    for start in range(0, len(first), rows):
        block = first_sets[start : start + rows, None]
        if first is second:  # half of the table mirrors the other half
            total += np.count_nonzero(block & block.T == 0)
            total += 2 * np.count_nonzero(block & second_sets[:start] == 0)
        else:
            total += np.count_nonzero(block & second_sets == 0)
    return total


def pairs_by_bitsets(first, second):
    """Test 64 deals in a word: each card has a bit for every second hand that holds it."""
    holds = np.zeros((LIVE, -(-len(second) // 64) * 64), bool)
    holds[LIVE_HANDS[second].T, np.arange(len(second))] = True
    holders = np.packbits(holds, axis=1).view(np.uint64)
    clashes = 0
    for start in range(0, len(first), 256):
        a, b, c = LIVE_HANDS[first[start : start + 256]].T
        clashing = holders.take(a, axis=0)
        clashing |= holders.take(b, axis=0)
        clashing |= holders.take(c, axis=0)
        clashes += int(np.bitwise_count(clashing).sum(dtype=np.uint32))
    return len(first) * len(second) - clashes


def enumerate_two(verdict, count_pairs):
    """The pot share. Only the hands that don't beat ours are paired."""
    weaker, equal = np.flatnonzero(verdict == 0), np.flatnonzero(verdict == 1)
    pots = count_pairs(weaker, weaker) + count_pairs(equal, weaker) + count_pairs(equal, equal) / 3
    return pots / (comb(LIVE, 3) * comb(LIVE - 3, 3))


@pytest.mark.benchmark(group="odds: exact")
@pytest.mark.parametrize("opponents", range(1, 6))
@each_hand
def test_exact_odds(benchmark, hand, opponents):
    benchmark.extra_info["items"] = 1
    assert benchmark(zjh.odds, hand, opponents, ranking=RANKING).exact


@pytest.mark.benchmark(group="odds: exact")
@pytest.mark.parametrize("method", [pairs_by_masks, pairs_by_bitsets], ids=["masks", "bitsets"])
@each_hand
def test_numpy_enumerates_two(benchmark, hand, method):
    if method is pairs_by_bitsets and not hasattr(np, "bitwise_count"):
        pytest.skip("needs NumPy 2")
    benchmark.extra_info["items"] = 1
    share = benchmark(enumerate_two, verdicts(hand), method)
    assert share == pytest.approx(share_of(hand, 2), rel=1e-12)


@pytest.mark.benchmark(group="odds: all hands")
@pytest.mark.parametrize("ranking", ["classic", "yimu"])
def test_odds_of_all_hands(benchmark, ranking):
    benchmark.extra_info["items"] = 22_100
    options = {"opponents": 2, "ranking": ranking, "threads": 1}
    batch = benchmark.pedantic(zjh.odds_batch, kwargs=options, rounds=2)
    assert batch.share.mean() == pytest.approx(1 / 3)


# Monte Carlo. The baselines scale 16 random bits to each draw and accept the slight bias.


@cache
def verdicts_by_cards(hand):
    table = np.zeros((64, 64, 64), np.uint8)
    for order in permutations(LIVE_HANDS.T):
        table[order] = verdicts(hand)
    return table.ravel()


def draw(generator, limit, count):
    noise = generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
    return (noise // np.uint16(-(-65536 // limit))).astype(np.uint8)


def look_up(table, a, b, c):
    index = a.astype(np.int32) << 12
    index |= b * np.uint16(64) + c
    return table.take(index, mode="wrap")


def deal_by_shuffling(table, generator):
    """The usual way: the first steps of a Fisher-Yates shuffle, on a deck for each deal."""
    count = CHUNK // 4
    columns = np.arange(count, dtype=np.int32)
    chunks = []
    for _ in range(4):
        decks = np.repeat(np.arange(LIVE, dtype=np.uint8), count)
        cards = []
        for left in range(LIVE, LIVE - 3 * OPPONENTS, -1):
            places = (draw(generator, left, count) * np.int32(count) + columns).astype(np.intp)
            cards.append(decks.take(places, mode="wrap"))
            decks[places] = decks[(left - 1) * count : left * count].copy()
        chunks.append(sum(look_up(table, *cards[i : i + 3]) for i in range(0, len(cards), 3)))
    return np.concatenate(chunks)


def deal_by_positions(table, generator):
    """Our own way: no decks, and lost deals are dropped once they are many."""
    draws = np.empty((3 * OPPONENTS, CHUNK), np.uint8)
    ties = np.zeros(CHUNK, np.uint8)
    for drawn in range(0, 3 * OPPONENTS, 3):
        if 0 < drawn < 3 * OPPONENTS - 3 and np.count_nonzero(ties < LOST) < 0.6 * len(ties):
            kept = np.flatnonzero(ties < LOST)
            ties = ties.take(kept)
            draws[:drawn, : len(kept)] = draws[:drawn].take(kept, axis=1, mode="wrap")
        count = len(ties)
        for row in range(drawn, drawn + 3):
            draws[row, :count] = draw(generator, LIVE - row, count)
        cards = draws[drawn : drawn + 3, :count].copy()
        for earlier in reversed(range(drawn + 2)):
            later = cards[max(earlier - drawn + 1, 0) :]
            later += (later >= draws[earlier, :count]).view(np.uint8)
        ties += look_up(table, *cards)
    return ties


def simulate(table, deal):
    generator = np.random.SFC64(1)
    pots = 0
    for _ in range(DEALS // CHUNK):
        ties = deal(table, generator)
        pots += sum(np.count_nonzero(ties == count) / (count + 1) for count in range(4))
    return pots / DEALS


def time_estimate(benchmark, hand, deals, threads):
    benchmark.extra_info["items"] = deals
    options = {"ranking": RANKING, "samples": deals, "seed": 1, "threads": threads}
    odds = benchmark(zjh.odds, hand, OPPONENTS, **options)
    assert odds.share == pytest.approx(share_of(hand, OPPONENTS), abs=4 * odds.stderr)


@pytest.mark.benchmark(group="odds: six-player Monte Carlo")
@each_hand
def test_monte_carlo(benchmark, hand):
    time_estimate(benchmark, hand, DEALS, threads=1)


@pytest.mark.benchmark(group="odds: six-player Monte Carlo")
@pytest.mark.parametrize(
    "deal", [deal_by_shuffling, deal_by_positions], ids=["shuffling", "positions"]
)
@each_hand
def test_numpy_monte_carlo(benchmark, hand, deal):
    benchmark.extra_info["items"] = DEALS
    share = benchmark(simulate, verdicts_by_cards(hand), deal)
    assert share == pytest.approx(share_of(hand, OPPONENTS), abs=0.002)


@pytest.mark.benchmark(group="odds: scaling")
@pytest.mark.parametrize("threads", [1, 2])
def test_scaling_monte_carlo(benchmark, threads):
    time_estimate(benchmark, HANDS["strong"], 10 * DEALS, threads)


@pytest.mark.benchmark(group="odds: scaling")
def test_scaling_odds_of_all_hands_on_two_threads(benchmark):
    benchmark.extra_info["items"] = 22_100
    batch = benchmark.pedantic(zjh.odds_batch, kwargs={"opponents": 2, "threads": 2}, rounds=2)
    assert batch.share.mean() == pytest.approx(1 / 3)
