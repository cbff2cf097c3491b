"""The odds where some hands come from ranges. A deal weighs the product of its hands' weights."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from zjh.equity.question import Question, card_set
from zjh.equity.ranges import weights_under
from zjh.equity.weights import Weights
from zjh.errors import RulesError
from zjh_fast.equity.dealer import Pool, sample_ranges
from zjh_fast.equity.duel import weigh_duels
from zjh_fast.equity.weighted import weigh_deals
from zjh_fast.threads import run_tasks, thread_limit

# A tally is the weight of the deals by how many winners share with the player; at 0, of those lost.
_Tally = Sequence[float | Fraction]

# The exact sums start from the product of the ranges' weights and subtract the deals that clash.
_LEAST_TRUSTED = 1e-3  # of that product
_ROUNDING = 1e-11  # of all deals: less is what rounding leaves of an impossible outcome
_LIKE_WEIGHTS = 1 / 4  # a range whose weights lie within this factor gains nothing by a split

_DEALS_PER_BLOCK = 4096
_BLOCKS_PER_ROUND = 64
_TRIES_PER_BLOCK = 16 * _DEALS_PER_BLOCK
_APART = "the hands and ranges can't be dealt together"


class NoDealError(RulesError):
    """Every way to deal the ranges repeats a card."""


class Matchup:
    """The opponents of a question, ready to meet any hand or range."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.gone = card_set(question.places)

    def figures(self, own: int | Weights, threads: int | None) -> tuple[list[float], int]:
        """Win, tie, lose, share and standard error; and how many deals were sampled."""
        if self.question.samples:
            return self._estimate(own, thread_limit(threads))
        tally = self._weigh(own)
        if not any(tally):
            self._refuse_emptied(own)
            raise NoDealError(f"{_APART}: every deal repeats a card")
        return [*_chances(tally), 0.0], 0

    def _weigh(self, own: int | Weights) -> _Tally:
        opposition = self.question.opposition
        ranges = [
            held or weights_under("any", self.question.ranking) for held in self.question.ranges
        ]

        def count(ranges: list[Weights]) -> _Tally:
            values = tuple(weights.values for weights in ranges)
            if isinstance(own, int):
                return weigh_deals(opposition, own, values)
            return weigh_duels(opposition, *values)

        ranges = ranges if isinstance(own, int) else [own, *ranges]
        return _weigh_precisely(count, ranges, self._gone_beside(own))

    def _gone_beside(self, own: int | Weights) -> int:
        return self.gone | own if isinstance(own, int) else self.gone

    def _refuse_emptied(self, own: int | Weights) -> None:
        gone = self._gone_beside(own)
        named = {f"against[{place}]": held for place, held in enumerate(self.question.ranges)}
        for name, held in {"the player's range": own, **named}.items():
            if isinstance(held, Weights) and not held.without(gone).total:
                raise NoDealError(f"{_APART}: each hand of {name} holds a card that is elsewhere")

    @cached_property
    def _pools(self) -> list[tuple[float, Pool]]:
        """Each range after its width. Seats with one range share a pool, which deals faster."""
        self._refuse_emptied(0)
        pools = {held: self._pool_of(held) for held in set(self.question.ranges) if held}
        return [pools[held] for held in self.question.ranges if held]

    def _pool_of(self, own: int | Weights) -> tuple[float, Pool]:
        if isinstance(own, int):
            cards = [card for card in range(own.bit_length()) if own >> card & 1]
            return 0, Pool(np.array([cards], np.uint8), np.ones(1))
        if not (live := own.without(self.gone)).total:
            self._refuse_emptied(own)
        return live.total, live.pool()

    def _estimate(self, own: int | Weights, threads: int) -> tuple[list[float], int]:
        question, mine = self.question, self._pool_of(own)
        # The narrowest are dealt first, while the cards that they need are still there.
        pools = tuple(pool for _, pool in sorted([mine, *self._pools], key=lambda pair: pair[0]))
        place = pools.index(mine[1])

        def sample(block: int) -> tuple[int, list[float], list[float]]:
            deals = min(_DEALS_PER_BLOCK, question.samples - block * _DEALS_PER_BLOCK)
            return sample_ranges(
                question.opposition, pools, place, question.seed, block, deals, _TRIES_PER_BLOCK
            )

        made, *sums = sample(0)
        if not made:
            self._refuse_emptied(own)
            raise NoDealError(f"{_APART}, or hardly ever: {_TRIES_PER_BLOCK:,} tries gave no deal")
        totals = np.array(sums)
        later = range(1, -(-question.samples // _DEALS_PER_BLOCK))
        for start in range(0, len(later), _BLOCKS_PER_ROUND):
            for more, *sums in _in_order(sample, later[start : start + _BLOCKS_PER_ROUND], threads):
                made += more
                totals += sums
        weights, squares = totals.tolist()
        return [*_chances(weights), _standard_error(weights, squares)], made


def _in_order(
    sample: Callable[[int], tuple[int, list[float], list[float]]], blocks: range, threads: int
) -> list[tuple[int, list[float], list[float]]]:
    """Floats must be added in one order, for a seed to give one result on any threads."""
    results = {}

    def run(task: int) -> None:
        results[task] = sample(blocks[task])

    run_tasks(run, len(blocks), threads)
    return [results[task] for task in range(len(blocks))]


def _weigh_precisely(
    count: Callable[[list[Weights]], _Tally], ranges: list[Weights], gone: int = 0
) -> _Tally:
    """Where heavy hands clash, rounding would drown the light ones, so they are weighed apart."""
    tally = count(ranges)
    uneven = min(range(len(ranges)), key=lambda seat: ranges[seat].lightest)
    weights = ranges[uneven]
    if weights.lightest == 1:
        return tally
    if sum(tally) < _LEAST_TRUSTED * math.prod(held.total for held in ranges):
        if gone:  # the weight that is missing may only be that of hands which nobody can hold
            return _weigh_precisely(count, [held.without(gone) for held in ranges])
        if not any(count([Weights(np.sign(held.values)) for held in ranges])):
            return [0] * len(tally)
        if weights.lightest < _LIKE_WEIGHTS:
            is_heavy = weights.values > math.sqrt(weights.lightest)
            parts = weights.only(is_heavy), weights.only(~is_heavy)
            heavy, light = (
                _weigh_precisely(count, [*ranges[:uneven], part, *ranges[uneven + 1 :]])
                for part in parts
            )
            scale = Fraction(parts[1].scale)
            return [Fraction(a) + scale * Fraction(b) for a, b in zip(heavy, light, strict=True)]
    noise = _ROUNDING * math.fsum(tally)
    return [weight if weight > noise else 0 for weight in tally]


def _chances(tally: _Tally) -> list[float]:
    total = sum(tally)
    lose, win, *ties = (float(weight / total) for weight in tally)
    return [win, sum(ties), lose, win + sum(tie / count for count, tie in enumerate(ties, 2))]


def _standard_error(weights: list[float], squares: list[float]) -> float:
    """That of a ratio of sums. An added win and loss keep a one-sided run from claiming none."""
    total = sum(weights)
    added = sum(squares) / total / total  # a typical deal's part of the weight
    shares = [0, *(1 / count for count in range(1, len(weights)))]
    pots = sum(share * weight for share, weight in zip(shares, weights, strict=True)) / total
    mean = (pots + added) / (1 + 2 * added)
    spread = sum((s - mean) ** 2 * square for s, square in zip(shares, squares, strict=True))
    return math.sqrt(spread / total / total + added**2 * (mean**2 + (1 - mean) ** 2))
