"""Slow and plain ways to the same odds, which share no code with the core."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

import reference
import zjh


def cards(text):
    return zjh.parse_cards(text)


def all_but(*kept):
    """The dead cards that cut the deck down to these."""
    return sorted(set(range(52)).difference(*kept))


def enumerated(hand, live, random_hands, ranking, known=()):
    """Win, tie, lose and share as fractions, from a showdown of every deal."""
    examples = {}

    @cache
    def example_of(held):
        # Hands that the reference can't tell apart are shown down once.
        return examples.setdefault(
            (reference.sort_key(held, ranking), reference.is_special(held, ranking)), held
        )

    @cache
    def deals_of(live, hands):
        """Every set of so many hands: the first card is in none, or in one with two others."""
        if hands == 0:
            return Counter([()])
        first, rest = live[0], live[1:]
        deals = Counter(deals_of(rest, hands) if len(rest) >= 3 * hands else ())
        for others in combinations(rest, 2):
            left = tuple(card for card in rest if card not in others)
            for deal, count in deals_of(left, hands - 1).items():
                deals[tuple(sorted([example_of((first, *others)), *deal]))] += count
        return deals

    deals = deals_of(tuple(sorted(live)), random_hands)
    by_winners = Counter()
    for deal, count in deals.items():
        winners = reference.showdown([tuple(hand), *map(tuple, known), *deal], ranking)
        by_winners[len(winners) if 0 in winners else 0] += count
    total = deals.total()
    win, lose = Fraction(by_winners[1], total), Fraction(by_winners[0], total)
    share = sum(Fraction(count, total * n) for n, count in by_winners.items() if n)
    return win, 1 - win - lose, lose, share


def figures(odds):
    return odds.win, odds.tie, odds.lose, odds.share


def exactly(expected):
    """Equal but for the rounding of a double."""
    return pytest.approx([float(figure) for figure in expected], rel=1e-14, abs=0)


RANKINGS = {
    "classic": zjh.Ranking.preset("classic"),
    "yimu": zjh.Ranking.preset("yimu"),
    "teen_patti": zjh.Ranking.preset("teen_patti"),
    "equal-knockout": zjh.Ranking.preset("yimu", cycle="knockout"),
    "equal-void": zjh.Ranking.preset("yimu", cycle="void"),
    "equal-rainbow": zjh.Ranking.preset("yimu", special_235="rainbow", a23="highest"),
    "suits-promote": zjh.Ranking.preset("classic", cycle="promote", suit_order="dhcs"),
    "suits-rainbow-void": zjh.Ranking.preset("classic", cycle="void", special_235="rainbow"),
}
every_ranking = pytest.mark.parametrize("ranking", RANKINGS.values(), ids=RANKINGS)

VARIANTS = {
    "jokers": zjh.Ranking(jokers=2),
    "one-joker": zjh.Ranking.preset("yimu", jokers=1, wild_ties="equal", special_235_beats="AAA"),
    "wild": zjh.Ranking.preset("yimu", wild_ranks="A4", cycle="void"),
    "short": zjh.Ranking(lowest_rank="9"),
    "only-aces": zjh.Ranking(special_235_beats="AAA"),
    "no-a23": zjh.Ranking.preset("yimu", a23=None),
}
every_variant = pytest.mark.parametrize("ranking", VARIANTS.values(), ids=VARIANTS)


def short_deck(ranking, size, rng):
    """A hand, so many live cards and the dead ones. Ties, leopards and 2-3-5 are common."""
    deck = ranking.deck
    likely = [*deck[:8], *deck[12:16], *(card for card in deck if card >= 48)]
    kept = rng.sample(likely, 3 + size)
    return kept[:3], kept[3:], [card for card in deck if card not in kept]


def enumerated_ranges(ranges, ranking, known=()):
    """The first range's figures as fractions. Each range maps tuples of ids to weights."""
    by_winners = Counter()

    def deal(hands, used, weight):
        if len(hands) == len(ranges):
            winners = reference.showdown([*hands, *map(tuple, known)], ranking)
            by_winners[len(winners) if 0 in winners else 0] += weight
            return
        for hand, its_weight in ranges[len(hands)].items():
            if used.isdisjoint(hand):
                deal([*hands, hand], used.union(hand), weight * Fraction(its_weight))

    deal([], set().union(*known), 1)
    total = by_winners.total()
    win, lose = by_winners[1] / total, by_winners[0] / total
    share = sum(weight / total / n for n, weight in by_winners.items() if n)
    return [float(figure) for figure in (win, 1 - win - lose, lose, share)]
