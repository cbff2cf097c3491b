"""Do a player's decisions follow cards that nobody has seen?

A hand that nobody has looked at or compared can't have shaped anyone's bets, so no skill can read
it. At each decision those hands are dealt again many times, which gives the fair chance that the
player was ahead. An honest player is ahead that often whatever they decide.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.fairness.checks.best_hand import Favoured
from zjh.fairness.checks.rates import Budget, Rates, judge_rates, ratio
from zjh.fairness.deals import Deals, Texts
from zjh.fairness.results import Check, Listing, Peeking, Rate, Scope
from zjh.fairness.saved_games import PlayedDeals
from zjh.fairness.significance import excess_at_least
from zjh.fairness.tallies import NOBODY, Booleans, Floats, Groups, Integers, Tally
from zjh.table.events import Event

_SUBJECTS = ("fold", "call", "raise", "compare")
_SUBJECT_OF = {"fold": 0, "call": 1, "raise_to": 2, "shove": 2, "all_in": 2, "compare": 3}
_REDEALS = 63
_SUMS = 4  # trials, times ahead, and the mean and variance of that
_DIRECT_SHARE = 0.75


class Decision(NamedTuple):
    """A player's first decision of its kind in a game. Sets of seats are bit masks."""

    seat: int
    subject: int
    seen: int  # hands that anyone has looked at or compared
    rivals: int  # those to be ahead of: all who are in, or the target of a comparison
    faced: tuple[int, ...]  # by seat: who was in when that other player last decided, or 0


def decisions_in(events: Iterable[Event], seats: int) -> Iterator[Decision]:
    """Those that an unseen hand bears on. Later ones of a kind would count the same luck twice."""
    playing, seen, faced = (1 << seats) - 1, 0, [0] * seats
    made = set()
    for event in events:
        if (seat := event.seat) is None:
            continue
        pair = 0 if event.target is None else 1 << seat | 1 << event.target
        if (subject := _SUBJECT_OF.get(event.kind)) is not None:
            rivals = pair if event.kind == "compare" else playing
            if rivals & ~seen and (seat, subject) not in made:
                made.add((seat, subject))
                faced[seat] = 0
                yield Decision(seat, subject, seen, rivals, tuple(faced))
            faced[seat] = playing
        if event.kind == "look":
            seen |= 1 << seat
        elif event.kind in ("fold", "forfeit"):
            playing &= ~(1 << seat)
        elif event.loser is not None:
            seen |= pair
            playing &= ~(1 << event.loser)


class PeekingCheck:
    """Tests each decision in two ways.

    An honest player who answers the bets of a cheat follows the unseen cards too, at second hand.
    The direct test leaves that out: it keeps only the redeals in which every earlier bettor is
    ahead or behind as they really were. The other test keeps them all, and so sees later rounds.
    """

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)  # a log always gets the same report
        self._tallies: dict[tuple[Scope, bool], Tally] = defaultdict(lambda: Tally(_SUMS))

    def add(self, deals: PlayedDeals, counted: Booleans, groups: Mapping[Scope, Groups]) -> None:
        """`counted` is by game, and `groups` has each hand's group in each scope."""
        by_size: dict[int, list[tuple[object, ...]]] = defaultdict(list)
        for deal in np.flatnonzero(counted).tolist():
            seats, events = int(deals.sizes[deal]), deals.games[deal].game.events(None)
            by_size[seats] += [(deal, *decision) for decision in decisions_in(events, seats)]
        for seats, rows in by_size.items():
            if rows:
                self._add(deals, seats, groups, *map(np.array, zip(*rows, strict=True)))

    def _add(
        self, deals: Deals, seats: int, groups: Mapping[Scope, Groups], *by_decision: Integers
    ) -> None:
        deal, seat, subject, seen, rivals, faced = by_decision
        hands = deals.starts[deal, np.newaxis] + np.arange(seats)
        strengths = self._strengths(deals, deals.cards[hands], _members(seen, seats))
        ahead = strengths[np.arange(len(seat)), seat] >= _strongest(strengths, rivals)
        alike = np.ones_like(ahead)
        for other in range(seats):
            led = strengths[:, other] >= _strongest(strengths, faced[:, other])
            alike &= led == led[:, :1]
        # The real deal is one more among the redeals, which makes the chance exact however few.
        chances = {True: (ahead & alike).sum(axis=1) / alike.sum(axis=1), False: ahead.mean(axis=1)}
        for scope, group_by_hand in groups.items():
            group = group_by_hand[deals.starts[deal] + seat]
            row = group.astype(np.int64) * len(_SUBJECTS) + subject
            # Where a group holds several hands of a game, only its first decision of a kind counts.
            first = np.unique(row * len(deals.sizes) + deal, return_index=True)[1]
            first = first[group[first] != NOBODY]
            for direct, chance in chances.items():
                tried = first[(chance[first] > 0) & (chance[first] < 1)]
                fair = chance[tried]
                sums = np.ones(len(tried)), ahead[tried, 0], fair, fair * (1 - fair)
                self._tallies[scope, direct].add(row[tried], *sums)

    def _strengths(
        self, deals: Deals, cards: NDArray[np.uint8], seen: Booleans
    ) -> NDArray[np.uint16]:
        """By decision and seat: the real strength, and then that in each redeal."""
        deck = np.array(deals.ranking.deck, dtype=np.uint8)
        strengths = deals.evaluator.strength_batch(cards)[..., np.newaxis].repeat(1 + _REDEALS, 2)
        # Sorting by these keys shuffles the deck, and leaves the seen cards at its end.
        keys = self._rng.random((len(cards), len(deck)))
        decision, seat = seen.nonzero()
        keys[decision[:, np.newaxis], deck.searchsorted(cards[decision, seat])] = 1
        shuffled, seen_hands = deck[keys.argsort(axis=1)], seen.sum(axis=1)
        for count in np.unique(seen_hands).tolist():
            rows, unseen = np.flatnonzero(seen_hands == count), seen.shape[1] - count
            in_order = np.tile(np.arange(len(deck) - 3 * count), (_REDEALS, 1))
            places = self._rng.permuted(in_order, axis=1)[:, : 3 * unseen].reshape(-1, unseen, 3)
            redealt = shuffled[rows].take(places.swapaxes(0, 1), axis=1)
            seats = (~seen[rows]).nonzero()[1].reshape(-1, unseen)
            strengths[rows[:, np.newaxis], seats, 1:] = deals.evaluator.strength_batch(redealt)
        return strengths

    @property
    def has_trials(self) -> bool:
        return bool(self._tallies)

    def judge(
        self, names: Mapping[Scope, Texts], budget: Budget, favoured: Favoured
    ) -> Peeking | None:
        """The direct test, unless only the other one finds anybody.

        Whoever is dealt the best hand is ahead without peeking. They are left out, and so is every
        scope that mixes their hands with those of others.
        """
        names = {scope: names[scope] for scope in favoured or names}
        direct = self._judge(names, budget, favoured, direct=True)
        other = self._judge(names, budget, favoured, direct=False)
        if other is None:
            return None
        tests = other.tests + (direct.tests if direct else 0)
        if direct and _reach(direct) >= _reach(other):
            return Peeking(tests, direct.scopes, direct=True)
        scopes = {scope: _only_the_first(listing) for scope, listing in other.scopes.items()}
        return Peeking(tests, scopes, direct=False)

    def _judge(
        self,
        names: Mapping[Scope, Texts],
        budget: Budget,
        favoured: Favoured,
        *,
        direct: bool,
    ) -> Check[Rate] | None:
        scopes = {}
        for scope in names:
            sums: Floats = self._tallies[scope, direct].rows(len(names[scope]) * len(_SUBJECTS))
            trials, ahead, fair, variance = sums.T.reshape(_SUMS, -1, len(_SUBJECTS))
            if favoured:
                trials = trials * np.array([[name not in favoured[scope]] for name in names[scope]])
            p = excess_at_least(_suspect_excess(ahead - fair, variance), variance)
            scopes[scope] = Rates(names[scope], trials, ahead, fair, p)
        share = budget.share * (_DIRECT_SHARE if direct else 1 - _DIRECT_SHARE)
        return judge_rates(scopes, _SUBJECTS, budget._replace(share=share))


def _suspect_excess(excess: Floats, variance: Floats) -> Floats:
    """How much too often folds were behind, and the other decisions ahead.

    The victim of a crooked deal is behind whatever they decide, and its favourite ahead. So each
    side is let off as much as the other side leans the same way.
    """
    (folds, stays), (of_folds, of_stays) = np.hsplit(excess, [1]), np.hsplit(variance, [1])
    unlucky = np.minimum(ratio(stays.sum(axis=1), of_stays.sum(axis=1)), 0)[:, np.newaxis]
    lucky = np.maximum(ratio(folds, of_folds), 0)
    return np.hstack([unlucky * of_folds - folds, stays - lucky * of_stays])


def _members(masks: Integers, seats: int) -> Booleans:
    return np.asarray(masks[:, np.newaxis] >> np.arange(seats) & 1, dtype=np.bool_)


def _strongest(strengths: NDArray[np.uint16], masks: Integers) -> NDArray[np.uint16]:
    among = _members(masks, strengths.shape[1])[..., np.newaxis]
    return np.asarray((strengths * among).max(axis=1))


def _reach(check: Check[Rate]) -> tuple[bool, bool]:
    """Whether a test names anybody, and whether it flags anything."""
    named = any(listing.flagged for scope, listing in check.scopes.items() if scope != "all")
    return named, check.flagged


def _only_the_first(listing: Listing[Rate]) -> Listing[Rate]:
    """One cheat would explain the figures of all who played against them."""
    return Listing(listing.count, min(listing.flagged, 1), listing.listed[:1])
