"""Are categories and cards dealt as often as the deck says?

The correction for the number of tests is a weighted Bonferroni, which holds however they depend on
each other. The check's share of the false alarms is split evenly between the scopes, then between
the kinds of count tested in a scope, then between a kind's counts. So a million players don't blunt
the tests of five seats, nor all the cards those of six categories.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.fairness import significance
from zjh.fairness.checks.rates import Budget
from zjh.fairness.counts import Counts
from zjh.fairness.results import Check, Group, Listing, Scope, Test
from zjh.fairness.significance import Tests
from zjh.fairness.tallies import Floats, Integers
from zjh_fast.category import Category
from zjh_fast.hand import format_card

_BLOCK = 1 << 14
_SUITS = 4


def judge_frequencies(scopes: Mapping[Scope, Counts], budget: Budget) -> Check[Group]:
    """Test every group, and describe the most unusual of each scope."""
    budget = budget._replace(share=budget.share / len(scopes))
    listings, total = {}, 0
    for scope, counts in scopes.items():
        listings[scope], tests = _judge(scope, counts, budget)
        total += tests
    if "seat" in listings:
        listings["seat"].listed.sort(key=lambda seat: _natural_order(seat.name))
    return Check(total, listings)


def _judge(scope: Scope, counts: Counts, budget: Budget) -> tuple[Listing[Group], int]:
    """The scope's groups that have hands, most unusual first, and the number of tests run."""
    rows = np.flatnonzero(counts.hands)
    blocks = (counts[rows[start : start + _BLOCK]] for start in range(0, len(rows), _BLOCK))
    smallest = np.concatenate([_smallest_p(block) for block in blocks])
    runs = (~np.isnan(smallest)).sum(axis=0)
    sizes = np.array([len(subjects) for subjects in _subjects(counts).values()])
    factors = runs.sum() * sizes / budget.share
    group_p = np.nanmin(smallest * factors, axis=1)
    chosen = rows[np.argsort(group_p, kind="stable")[: budget.limit]]
    tests = _describe(counts[chosen], factors, budget.alpha)
    described = zip(counts.names[chosen], counts[chosen].hands[:, 0].tolist(), tests, strict=True)
    listing = Listing(
        count=len(rows),
        flagged=int((group_p <= budget.alpha).sum()),
        listed=[Group(scope, *group) for group in described],
    )
    return listing, int(runs @ sizes)


def _subjects(counts: Counts) -> dict[str, list[str]]:
    cards = [format_card(card, jokers=True) for card in counts.deck]
    return {
        "category": [category.name.lower() for category in sorted(Category)],
        "rank": [card[0] for card in cards[_SUITS - 1 :: _SUITS]],
        "card": cards,
        "spread": ["spread"],
    }


def _run_tests(counts: Counts, *, extremes_only: bool) -> list[Tests]:
    """The tests of some groups, in the order of `_subjects`."""
    cards, fair_cards = counts.cards, counts.fair_cards
    ranks, fair_ranks = _by_rank(cards), _by_rank(fair_cards)
    if extremes_only:
        ranks, fair_ranks = _extremes(ranks), fair_ranks[:, :1]
        cards, fair_cards = _extremes(cards), fair_cards[:, :1]
    return [
        significance.categories(counts),
        significance.card_sets(ranks, fair_ranks, counts, 4),
        significance.card_sets(cards, fair_cards, counts, 1),
        significance.spread(counts),
    ]


def _by_rank(cards: NDArray[Any]) -> NDArray[Any]:
    """The jokers come last, and have no rank."""
    ranks = cards.shape[1] // _SUITS
    return np.asarray(cards[:, : ranks * _SUITS].reshape(-1, ranks, _SUITS).sum(axis=2))


def _smallest_p(counts: Counts) -> Floats:
    """Each kind's smallest p. Of counts with one expectation, it is the least's or the most's."""
    kinds = _run_tests(counts, extremes_only=counts.has_one_deck)
    return np.column_stack([np.fmin.reduce(tests.p, axis=1) for tests in kinds])


def _extremes(counts: Integers) -> Integers:
    return np.column_stack([counts.min(axis=1), counts.max(axis=1)])


def _describe(counts: Counts, factors: Floats, alpha: float) -> list[list[Test]]:
    described: list[list[Test]] = [[] for _ in range(len(counts))]
    kinds = zip(_subjects(counts).items(), _run_tests(counts, extremes_only=False), strict=True)
    for ((check, subjects), tests), factor in zip(kinds, factors, strict=True):
        columns = (tests.observed, tests.expected, tests.sigma, np.minimum(tests.p * factor, 1))
        for group, *values in zip(described, *(array.tolist() for array in columns), strict=True):
            group.extend(
                Test(check, subject, observed, expected, sigma, p, p <= alpha)
                for subject, observed, expected, sigma, p in zip(subjects, *values, strict=True)
                if not math.isnan(p)
            )
    return described


def _natural_order(name: str) -> list[str]:
    """A key that puts seat 2 before seat 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
