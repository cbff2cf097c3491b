"""Every frequency test of an audit, corrected for how many there are.

The correction is a weighted Bonferroni, which holds however the tests depend on each other. The
allowed rate of false alarms is split evenly between the scopes (the whole log, seats, players),
then between the checks run in a scope, then between a check's counts. So a million players don't
blunt the tests of five seats, nor 52 cards those of six categories.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zjh.fairness import significance
from zjh.fairness.counts import Counts
from zjh.fairness.report import Frequencies, Group, Listing, Test
from zjh.fairness.significance import Floats, Integers, Tests
from zjh_fast.category import Category
from zjh_fast.hand import format_card

_SUBJECTS = {
    "category": [category.name.lower() for category in sorted(Category)],
    "rank": list("23456789TJQKA"),
    "card": [format_card(card) for card in range(52)],
    "spread": ["spread"],
}
_BLOCK = 1 << 14


@dataclass(frozen=True)
class Scope:
    """Groups of hands of one kind, none of them empty."""

    names: Sequence[str]
    counts: Counts


def judge_frequencies(
    overall: Scope, seats: Scope | None, players: Scope | None, *, alpha: float, limit: int
) -> Frequencies:
    """Test every group, and describe the `limit` most unusual seats and players."""
    scopes = sum(scope is not None for scope in (overall, seats, players))
    whole, tests = _judge(overall, scopes, alpha, 1)
    by_seat = by_player = None
    if seats:
        by_seat, more = _judge(seats, scopes, alpha, limit)
        by_seat.listed.sort(key=lambda seat: _natural_order(seat.name))
        tests += more
    if players:
        by_player, more = _judge(players, scopes, alpha, limit)
        tests += more
    return Frequencies(tests, whole.listed[0], by_seat, by_player)


def _judge(scope: Scope, scopes: int, alpha: float, limit: int) -> tuple[Listing[Group], int]:
    """The scope's groups, most unusual first, and the number of tests that were run."""
    blocks = (scope.counts[row : row + _BLOCK] for row in range(0, len(scope.counts), _BLOCK))
    smallest = np.concatenate([_smallest_p(block) for block in blocks])
    runs = (~np.isnan(smallest)).sum(axis=0)
    sizes = np.array([len(subjects) for subjects in _SUBJECTS.values()])
    factors = scopes * runs.sum() * sizes
    group_p = np.nanmin(smallest * factors, axis=1)
    chosen = np.argsort(group_p, kind="stable")[:limit]
    listing = Listing(
        count=len(scope.counts),
        flagged=int((group_p <= alpha).sum()),
        listed=_describe(scope, chosen, factors, alpha),
    )
    return listing, int(runs @ sizes)


def _run_checks(counts: Counts, *, extremes_only: bool) -> list[Tests]:
    """The checks of some groups, in the order of `_SUBJECTS`."""
    ranks, singles = counts.cards.reshape(-1, 13, 4).sum(axis=2), counts.cards
    if extremes_only:
        ranks, singles = _extremes(ranks), _extremes(singles)
    return [
        significance.categories(counts),
        significance.card_sets(ranks, counts, 4),
        significance.card_sets(singles, counts, 1),
        significance.spread(counts),
    ]


def _smallest_p(counts: Counts) -> Floats:
    """Each check's smallest p. Of counts with one expectation, it is the least's or the most's."""
    checks = _run_checks(counts, extremes_only=True)
    return np.column_stack([tests.p.min(axis=1) for tests in checks])


def _extremes(counts: Integers) -> Integers:
    return np.column_stack([counts.min(axis=1), counts.max(axis=1)])


def _describe(scope: Scope, rows: Integers, factors: Integers, alpha: float) -> list[Group]:
    described: list[list[Test]] = [[] for _ in rows]
    counts = scope.counts[rows]
    checks = _run_checks(counts, extremes_only=False)
    for (check, subjects), tests, factor in zip(_SUBJECTS.items(), checks, factors, strict=True):
        columns = (tests.observed, tests.expected, tests.sigma, np.minimum(tests.p * factor, 1))
        for group, *values in zip(described, *(array.tolist() for array in columns), strict=True):
            group.extend(
                Test(check, subject, observed, expected, sigma, p, p <= alpha)
                for subject, observed, expected, sigma, p in zip(subjects, *values, strict=True)
                if not math.isnan(p)
            )
    return [
        Group(scope.names[row], hands, tests)
        for row, hands, tests in zip(rows, counts.hands[:, 0].tolist(), described, strict=True)
    ]


def _natural_order(name: str) -> list[str]:
    """A key that puts seat 2 before seat 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
