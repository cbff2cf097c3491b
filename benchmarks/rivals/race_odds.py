"""Odds of a median hand against tuned NumPy, on one thread.

The baselines take the hand to win unless an opponent's strength is higher. That leaves out one rare
case, where a 2-3-5 knocks out a leopard, so they are checked against odds without the 2-3-5. Their
look-ups are built outside the timing; ours reads only the ranking's table.
"""

from functools import cache
from itertools import combinations, permutations
from math import comb

import numpy as np
import pytest

import zjh

HAND = "Kc Td 4h"
LIVE = 49
OPPONENTS = 5
CHUNK = 1 << 15  # deals at a time, so that NumPy's temporaries stay in the cache
LOST = 8  # added to a deal's count of ties by a stronger hand
CALLS = 20  # of the quick ones, in a round

LIVE_HANDS = np.array(list(combinations(range(LIVE), 3)))


@cache
def verdicts():
    """For each of LIVE_HANDS: 0 if it is weaker than HAND, 1 if equal, LOST if stronger."""
    evaluator = zjh.Evaluator()
    rivals = evaluator.strength_batch(np.setdiff1d(range(52), zjh.Hand(HAND).cards)[LIVE_HANDS])
    own = evaluator.strength(HAND)
    return np.where(rivals > own, LOST, rivals == own).astype(np.uint8)


def plain_share(opponents):
    return zjh.odds(HAND, opponents, ranking=zjh.Ranking(special_235=None)).share


def repeatedly(call):
    return lambda: [call() for _ in range(CALLS)][-1]


# Exact odds


def disjoint_pairs(first, second):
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


def enumerate_two(verdict):
    """The pot share. Only the hands that don't beat ours are paired."""
    weaker, equal = np.flatnonzero(verdict == 0), np.flatnonzero(verdict == 1)
    pots = (
        disjoint_pairs(weaker, weaker)
        + disjoint_pairs(equal, weaker)
        + disjoint_pairs(equal, equal) / 3
    )
    return pots / (comb(LIVE, 3) * comb(LIVE - 3, 3))


@pytest.mark.skipif(not hasattr(np, "bitwise_count"), reason="needs NumPy 2")
def test_exact_odds(race, size):
    verdict = verdicts()
    ours, [theirs] = race(
        "exact odds against two random hands",
        repeatedly(lambda: zjh.odds(HAND, 2).share),
        {"NumPy enumeration with bitsets": repeatedly(lambda: enumerate_two(verdict))},
        items=CALLS,
        rounds=31,
    )
    assert theirs == pytest.approx(plain_share(2), rel=1e-12)
    assert ours == pytest.approx(theirs, abs=1e-4)


# Monte Carlo. The baseline scales 16 random bits to each draw and accepts the slight bias.


@cache
def verdicts_by_cards():
    lookup = np.zeros((64, 64, 64), np.uint8)
    for order in permutations(LIVE_HANDS.T):
        lookup[order] = verdicts()
    return lookup.ravel()


def draw(generator, limit, count):
    noise = generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
    return (noise // np.uint16(-(-65536 // limit))).astype(np.uint8)


def look_up(lookup, a, b, c):
    index = a.astype(np.int32) << 12
    index |= b * np.uint16(64) + c
    return lookup.take(index, mode="wrap")


def deal_by_positions(lookup, generator):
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
        ties += look_up(lookup, *cards)
    return ties


def simulate(lookup, chunks):
    generator = np.random.SFC64(1)
    pots = 0
    for _ in range(chunks):
        ties = deal_by_positions(lookup, generator)
        pots += sum(np.count_nonzero(ties == count) / (count + 1) for count in range(4))
    return pots / (chunks * CHUNK)


@pytest.mark.detail
def test_sampled_odds(race, size):
    lookup, chunks = verdicts_by_cards(), size(32)
    ours, [theirs] = race(
        "sampled odds against five random hands",
        lambda: zjh.odds(HAND, OPPONENTS, samples=chunks * CHUNK, seed=1, threads=1),
        {"NumPy with our own method": lambda: simulate(lookup, chunks)},
        items=chunks * CHUNK,
    )
    assert ours.share == pytest.approx(zjh.odds(HAND, OPPONENTS).share, abs=4 * ours.stderr)
    assert theirs == pytest.approx(plain_share(OPPONENTS), abs=5 * ours.stderr)
