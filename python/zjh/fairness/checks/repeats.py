"""Deals that come again: as copies that the log made, or as cards that the shuffle repeated.

Luck that counted twice would look like bias, so the statistical checks see each only once.
"""

from __future__ import annotations

from math import comb, factorial, prod

import numpy as np

from zjh.fairness.deals import Deals
from zjh.fairness.results import RepeatedDeal, Repeats
from zjh.fairness.significance import poisson_at_least
from zjh.fairness.tallies import Booleans, Floats, Hashes
from zjh_fast.logs.copies import Seen, card_hashes

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HASHES = 2.0**63
# Cards tell deals apart while a new deal has less than this chance of matching an earlier one.
_RARE = 0.01
_BEYOND_CHANCE = 1e-4
_SHARE_OF_ALPHA = 0.001  # a shuffle that repeats itself does so far too often to need more
# In a log that leaves out weak hands, each hand is taken to be one of this share of all hands.
_SHOWN_SHARE = 0.05


class RepeatCheck:
    def __init__(self, limit: int) -> None:
        self._result, self._limit = Repeats(), limit
        self._shapes: dict[tuple[int, int], _Shape] = {}
        self._last = np.zeros(1, dtype=np.uint64)

    def sift(self, deals: Deals) -> Booleans:
        """Mark the copies among the deals. Return, by deal, which are for the statistics."""
        cards, written = card_hashes(deals.cards, deals.bounds)
        others = deals.record_hashes()
        follows = cards == np.concatenate([self._last, cards[:-1]])
        self._last = cards[-1:]
        is_copy, is_repeat, is_left_out = np.zeros((3, len(cards)), dtype=np.bool_)
        sizes = deals.sizes if deals.shown.all() else deals.count(deals.shown)
        for size in (np.flatnonzero(np.bincount(sizes)[1:]) + 1).tolist():
            key, rows = (size, len(deals.ranking.deck)), np.flatnonzero(sizes == size)
            shape = self._shapes[key] = self._shapes.get(key) or _Shape(*key)
            found = shape.sift(cards[rows], written[rows], others[rows], follows[rows])
            is_copy[rows], is_repeat[rows], is_left_out[rows] = found
        deals.is_copy, deals.follows = is_copy, is_copy & follows
        if is_copy.any():
            self.add_copies(int(is_copy.sum()), int(deals.count(deals.opens_row)[is_copy].sum()))
        listed = self._result.listed
        for deal in np.flatnonzero(is_repeat)[: self._limit - len(listed)].tolist():
            start, hands = deals.starts[deal], deals.hand_texts(deal)
            number, line = int(deals.deal[start]), deals.line(start)
            listed.append(RepeatedDeal(deals.file, line, number, hands, deals.place))
        return ~(is_copy | is_left_out)

    def add_copies(self, deals: int, records: int) -> None:
        self._result.copies += deals
        self._result.copied_records += records

    def judge(self, alpha: float, *, is_biased: bool) -> Repeats:
        """`is_biased` says that some hands are too frequent, so that they repeat more often."""
        result, shapes = self._result, [s for s in self._shapes.values() if s.size > 1]
        observed = np.array([shape.repeats.observed for shape in shapes])
        expected = np.array(
            [s.repeats.expected / _SHOWN_SHARE ** (s.size * is_biased) for s in shapes]
        )
        result.observed, result.expected = int(observed.sum()), float(expected.sum())
        p = poisson_at_least(observed, expected).min(initial=1)
        result.p = float(min(p * max(len(shapes), 1) / _SHARE_OF_ALPHA, 1))
        result.flagged = result.p <= alpha
        return result


class _Coincidences:
    """Counts something that chance does now and then."""

    def __init__(self) -> None:
        self.observed, self.expected = 0, 0.0

    def add(self, happened: Booleans, chances: Floats) -> Booleans:
        """Return those that happened after chance had ceased to explain them."""
        beyond = happened.copy()
        if happened.any():
            observed = self.observed + happened.cumsum()[happened]
            expected = self.expected + chances.cumsum()[happened]
            beyond[happened] = poisson_at_least(observed, expected) < _BEYOND_CHANCE
        self.observed += int(np.count_nonzero(happened))
        self.expected += float(chances.sum())
        return beyond


class _Shape:
    """The deals that show `size` hands from a deck of so many cards."""

    def __init__(self, size: int, deck: int) -> None:
        self.size, self.repeats = size, _Coincidences()
        deals = prod(comb(deck - 3 * hand, 3) for hand in range(size)) / factorial(size)
        self._chance = 1 / deals + 1 / _HASHES  # that two deals have the same hands, in any seats
        self._most_told = _RARE / self._chance if size > 1 else 0
        self._cards, self._records = Seen(), Seen()
        self._common = _CommonDeals(self._chance)

    def sift(
        self, cards: Hashes, written: Hashes, others: Hashes, follows: Booleans
    ) -> tuple[Booleans, Booleans, Booleans]:
        """Return which deals are copies, which are repeats, and which of those are left out."""
        records, before = written + others * _ODD, len(self._cards)
        is_copy, is_repeat, is_told = np.zeros((3, len(cards)), dtype=np.bool_)
        chances = np.zeros(len(cards))
        if before < self._most_told:
            # A record needs a place of its own only if its cards first came with another.
            tags = (records >> np.uint64(48)).astype(np.uint16)
            first_tags = self._cards.add(cards, tags)
            is_known, is_copy = first_tags >= 0, first_tags == tags
            if (rest := is_known & ~is_copy).any():
                is_copy[rest] = self._records.add(records[rest], tags[rest]) >= 0
            earlier = before + (~is_known).cumsum() - ~is_known
            is_told, is_copy = earlier < self._most_told, is_copy | follows
            is_repeat = is_told & is_known & ~is_copy
            chances = earlier * self._chance * (is_told & ~is_copy)
        if (rest := ~is_told).any():
            columns = records[rest], written[rest], others[rest], follows[rest]
            is_copy[rest] = self._common.copies(*columns)
        return is_copy, is_repeat, self.repeats.add(is_repeat, chances)


class _CommonDeals:
    """Finds the copies among deals whose cards often repeat by chance, as lone hands do."""

    def __init__(self, chance: float) -> None:
        self._chance, self._count, self._following = chance, 0, _Coincidences()
        self._runs, self._ids = Seen(), Seen()
        self._last_two = np.zeros(2, dtype=np.uint64)

    def copies(
        self, records: Hashes, written: Hashes, others: Hashes, follows: Booleans
    ) -> Booleans:
        is_copy = self._following.add(follows, np.full(len(records), self._chance))
        tags = written.astype(np.uint16)

        # Chance does not repeat three records in a row.
        chain = np.concatenate([self._last_two, records])
        self._last_two = chain[-2:]
        ends_run = self._runs.add((chain[:-2] * _ODD + chain[1:-1]) * _ODD + chain[2:], tags) >= 0
        for back in range(3):
            is_copy[: -back or None] |= ends_run[back:]

        # Nor does it repeat one whose other columns tell the records apart, as an id does.
        known, first_tags = len(self._ids), self._ids.add(others * _ODD, tags)
        ids = known + (first_tags < 0).cumsum()
        are_ids = (ids > 1) & (4 * ids > self._count + np.arange(len(records)))
        self._count += len(records)
        return np.asarray(is_copy | (are_ids & (first_tags == tags)))
