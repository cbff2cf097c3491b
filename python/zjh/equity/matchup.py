"""The odds where some hands come from ranges. A deal weighs the product of its hands' weights."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from zjh.equity.question import Question, card_set
from zjh.equity.ranges import weights_under
from zjh.equity.weights import Weights
from zjh.errors import RulesError
from zjh_fast.equity.dealer import Pool, sample_ranges
from zjh_fast.equity.duel import weigh_duels
from zjh_fast.equity.weighted import MOST_EXACT_RANGES, weigh_deals
from zjh_fast.threads import leave_if_stopped, run_tasks, thread_limit

# A tally is the weight of the deals by how many winners share with the player; at 0, of those lost.
_Tally = Sequence[float | Fraction]
_Sample = tuple[int, list[float], list[float], list[float]]  # as `sample_ranges` returns it

# The exact sums start from the product of the ranges' weights and subtract the deals that clash.
_LEAST_TRUSTED = 1e-3  # of that product
_ROUNDING = 1e-11  # of all deals: less is what rounding leaves of an impossible outcome
_LIKE_WEIGHTS = 1 / 4  # a range whose weights lie within this factor gains nothing by a split

_DEALS_PER_BLOCK = 4096
_BLOCKS_PER_ROUND = 64
_TRIES_PER_BLOCK = 16 * _DEALS_PER_BLOCK
_APART = "the hands and ranges can't be dealt together"

# An estimate is refused if one deal could hold this part of the weight, and not just for being
# one of a few: it must also outweigh so many average deals.
_LARGEST_PART = 0.1
_MOST_UNEVEN_DEALS = 100
_CLASHING = (
    "the heavy hands of these ranges need the same cards, so {:,} random deals can't estimate the "
    "odds; make the weights less extreme, or ask for more samples"
)


class NoDealError(RulesError):
    """Every way to deal the ranges repeats a card, or the ways that matter are too rare to find."""


class _Seat(NamedTuple):
    pool: Pool
    held: Weights | None  # None for the player's one hand


class Matchup:
    """The opponents of a question, ready to meet any hand or range."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.gone = card_set(question.places)

    def figures(self, own: int | Weights, threads: int | None) -> tuple[list[float], int]:
        """Win, tie, lose, share and standard error; and how many deals were sampled."""
        if self.question.samples:
            try:
                return self._estimate(own, thread_limit(threads))
            except NoDealError:  # the deals may only be too rare to draw, and counting finds them
                if self.question.random_hands > (MOST_EXACT_RANGES if isinstance(own, int) else 1):
                    raise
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
            leave_if_stopped()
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
    def _seats(self) -> list[_Seat]:
        """Opponents with one range share a pool, which deals faster."""
        self._refuse_emptied(0)
        seats = {held: self._seat_of(held) for held in set(self.question.ranges) if held}
        return [seats[held] for held in self.question.ranges if held]

    def _seat_of(self, own: int | Weights) -> _Seat:
        if isinstance(own, int):
            cards = [card for card in range(own.bit_length()) if own >> card & 1]
            return _Seat(Pool(np.array([cards], np.uint8), np.ones(1)), None)
        if not (live := own.without(self.gone)).total:
            self._refuse_emptied(own)
        return _Seat(live.pool(), live)

    def _estimate(self, own: int | Weights, threads: int) -> tuple[list[float], int]:
        question, mine = self.question, self._seat_of(own)
        # The narrowest are dealt first, while the cards that they need are still there.
        seats = sorted([mine, *self._seats], key=lambda seat: seat.held.total if seat.held else 0)
        pools = tuple(seat.pool for seat in seats)
        place = pools.index(mine.pool)

        def sample(block: int) -> _Sample:
            deals = min(_DEALS_PER_BLOCK, question.samples - block * _DEALS_PER_BLOCK)
            return sample_ranges(
                question.opposition, pools, place, question.seed, block, deals, _TRIES_PER_BLOCK
            )

        made, *sums, weights_left = sample(0)
        if not made:
            self._refuse_emptied(own)
            raise NoDealError(f"{_APART}, or hardly ever: {_TRIES_PER_BLOCK:,} tries gave no deal")
        totals = np.array(sums)
        later = range(1, -(-question.samples // _DEALS_PER_BLOCK))
        for start in range(0, len(later), _BLOCKS_PER_ROUND):
            blocks = later[start : start + _BLOCKS_PER_ROUND]
            for more, *sums, _ in _in_order(sample, blocks, threads):
                made += more
                totals += sums
        weights, squares = totals.tolist()
        total = sum(weights)
        # The part of the weight that one more deal could hold.
        part = max(sum(squares) / total / total, 1 / made)
        evenness = math.prod(seat.held.lightest for seat in seats if seat.held)
        if evenness < 1:  # the weights can't make a deal heavier by more than they differ
            missed = self._heaviest_deal(own, seats, weights_left) / total
            part = max(part, min(missed, part / evenness) if evenness else missed)
        if part > _LARGEST_PART and part * made > _MOST_UNEVEN_DEALS:
            raise NoDealError(_CLASHING.format(made))
        return [*_chances(weights), _standard_error(weights, squares, part)], made

    def _heaviest_deal(self, own: int | Weights, seats: list[_Seat], left: list[float]) -> float:
        """What a deal that the sample missed may weigh.

        A deal weighs what the earlier hands left of each range. If their heavy hands nearly always
        take a range's own heavy hands, then a rare light hand can leave far more of it: about
        as much as random cards would.
        """
        cards, fixed = len(self.question.live), own if isinstance(own, int) else 0
        cards -= fixed.bit_count()
        ranges = [(seat.held, mean) for seat, mean in zip(seats, left, strict=True) if seat.held]
        heaviest = 1.0
        for earlier, (held, mean) in enumerate(ranges):
            spared = math.comb(cards - 3 * earlier, 3) / math.comb(cards, 3)
            heaviest *= max(mean, spared * held.total_without(fixed))
        return heaviest


def _in_order(sample: Callable[[int], _Sample], blocks: range, threads: int) -> list[_Sample]:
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


def _standard_error(weights: list[float], squares: list[float], added: float) -> float:
    """That of a ratio of sums, with a win and a loss of the `added` part for the deals missed."""
    total = sum(weights)
    shares = [0, *(1 / count for count in range(1, len(weights)))]
    pots = sum(share * weight for share, weight in zip(shares, weights, strict=True)) / total
    mean = (pots + added) / (1 + 2 * added)
    spread = sum((s - mean) ** 2 * square for s, square in zip(shares, squares, strict=True))
    return math.sqrt(spread / total / total + added**2 * (mean**2 + (1 - mean) ** 2))
