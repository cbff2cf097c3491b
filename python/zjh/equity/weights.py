"""A range as the core takes it: an array with a weight for every hand, under one ranking."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from zjh.equity.terms import HandWithoutJokers, Pattern, Selector, Span, Term, Top
from zjh.errors import CardError, ZjhError, quote
from zjh_fast.equity.dealer import Pool
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand, check_in_deck
from zjh_fast.lookup import lookup_for
from zjh_fast.ranking import Ranking

Mask: TypeAlias = NDArray[np.bool_]


def index_of(hand: Hand) -> int:
    high, middle, low = hand.cards
    return math.comb(high, 3) + math.comb(middle, 2) + low


@cache
def hands_by_index() -> NDArray[np.uint8]:
    """Every hand of the largest deck, highest id first."""
    ids = np.arange(len(Ranking(jokers=2).deck))
    high, middle, low = np.ix_(ids, ids, ids)
    return np.argwhere((high > middle) & (middle > low)).astype(np.uint8, order="C")


def card_sets(hands: NDArray[np.uint8]) -> NDArray[np.uint64]:
    sets: NDArray[np.uint64] = (np.uint64(1) << hands.astype(np.uint64)).sum(1, dtype=np.uint64)
    return sets


@cache
def _sets_by_index() -> NDArray[np.uint64]:
    return card_sets(hands_by_index())


def _avoiding(cards: int) -> Mask:
    avoiding: Mask = _sets_by_index() & np.uint64(cards) == 0
    return avoiding


class Weights:
    """Weights with the largest scaled to 1. So equal ones become counts, whose sums are exact."""

    def __init__(self, given: NDArray[np.float64]) -> None:
        self.given = given
        self.scale = float(given.max())
        self.values = given / (self.scale or 1)
        self.lightest = float(self.values.min(where=self.values > 0, initial=1))
        self.total = float(self.values.sum())

    def only(self, kept: Mask) -> Weights:
        return Weights(self.values * kept)

    def without(self, cards: int) -> Weights:
        """The hands that hold none of this set of cards."""
        return self.only(_avoiding(cards))

    def total_without(self, cards: int) -> float:
        return float(self.values.sum(where=_avoiding(cards)))

    def pool(self) -> Pool:
        held = np.flatnonzero(self.values)
        rows = held[np.argsort(-self.values[held], kind="stable")]
        return Pool(hands_by_index()[rows], self.values[rows])


def resolve(terms: Iterable[Term], ranking: Ranking) -> Weights:
    """A later term overrides an earlier one."""
    deck = _deck_of(ranking)
    given = np.zeros(len(deck.strength))
    for selector, weight in terms:
        given[deck.select(selector)] = weight
    return Weights(given)


class _Deck:
    """The facts of each hand under one ranking. A hand outside the deck has strength 0."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        evaluator, hands = Evaluator(ranking), hands_by_index()
        self.strength = evaluator.strength_batch(hands, errors="mark")
        self.category = evaluator.category_batch(hands, errors="mark")

    @cached_property
    def ranks(self) -> NDArray[np.uint8]:
        """Three rows: the highest rank that each hand plays as, the middle and the lowest."""
        # Hands of one strength play as the same ranks, so one of each is enough to ask about.
        _, examples = np.unique(np.append(self.strength, np.uint16(0)), return_index=True)
        played_as = lookup_for(self.ranking).played_as
        cards = [(0, 0, 0), *map(played_as, hands_by_index()[examples[1:]].tolist())]
        by_strength = np.sort(np.array(cards, np.uint8) // 4)[:, ::-1]
        return np.ascontiguousarray(by_strength[self.strength].T)

    def select(self, selector: Selector) -> Mask | int:
        if isinstance(selector, HandWithoutJokers):
            if self.ranking.jokers:
                raise CardError(selector.refusal)
            selector = selector.hand
        if isinstance(selector, Hand):
            index = index_of(selector)
            if not self.strength[index]:
                check_in_deck(selector, self.ranking)
            return index
        if isinstance(selector, Top):
            return self.strength >= self._weakest_of_top(selector.share)
        if isinstance(selector, Span):
            named = np.hstack([self.strength[self.select(end)] for end in selector.ends])
            highest = named.max() if len(selector.ends) == 2 else self.strength.max()
            within: Mask = (self.strength >= named.min()) & (self.strength <= highest)
            return within
        matching = np.isin(self.category, selector.categories) & self._has_ranks(selector)
        if not matching.any():
            raise ZjhError(f"{quote(selector.text)} names no hand under this ranking")
        return matching

    def _weakest_of_top(self, share: float) -> int:
        strengths = np.sort(self.strength[self.strength > 0], kind="stable")
        # Rounded first, so that a fifth of 22,100 is not a hair over 4,420.
        return int(strengths[-max(1, math.ceil(round(share * len(strengths), 6)))])

    def _has_ranks(self, pattern: Pattern) -> Mask | bool:
        named = pattern.ranks
        if not named:
            return True
        high, middle, low = self.ranks
        if len(named) == 2 and named[0] == named[1]:
            matching = (middle == named[0]) & (high != low) & ((high == middle) | (middle == low))
        else:
            matching = np.equal(self.ranks[: len(named)].T, named).all(axis=1)
            if len(named) < 3:
                matching &= (high > middle) & (middle > low)
        return np.asarray(matching)


_deck_of = lru_cache(maxsize=32)(_Deck)
