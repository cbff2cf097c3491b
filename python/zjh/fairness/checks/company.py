"""Who sat with whom in a log of saved games, what each decided, and where the chips went."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.fairness.checks import habits
from zjh.fairness.checks.habits import Conduct
from zjh.fairness.checks.rates import ratio
from zjh.fairness.results import LEAST_GAMES_TOGETHER
from zjh.fairness.saved_games import PlayedDeals
from zjh.fairness.tallies import NOBODY, Floats, Groups, Integers
from zjh.table.rules import Rules
from zjh_fast.audit.decisions import ACTIONS
from zjh_fast.evaluator import Evaluator
from zjh_fast.ranking import Ranking

_LAST_ROUND = 6  # a few long games would outweigh all the others
_MOST_CHIPS = 10**100  # whose squares still fit a float
_STYLE = [ACTIONS.index("fold"), ACTIONS.index("raise")]


class Seating:
    """Keeps a few bytes for each hand and decision, since any two players may yet meet often."""

    def __init__(self) -> None:
        self._decided: list[NDArray[np.void]] = []
        self._held: list[NDArray[np.void]] = []
        self._numbers: list[Integers] = []
        self._games = self._hands = 0
        self._rooms: dict[Rules, int] = defaultdict(lambda: len(self._rooms))

    def add(self, deals: PlayedDeals, decisions: NDArray[np.void], players: Groups) -> None:
        """`decisions` are those of the games that count, and `players` is by hand."""
        is_named = deals.count(players != NOBODY) > 0
        decisions = decisions[(decisions["round"] <= _LAST_ROUND) & is_named[decisions["deal"]]]
        if not len(decisions):
            return
        is_kept = np.bincount(decisions["deal"], minlength=len(deals.sizes)) > 0
        held = np.empty(len(players), dtype=habits.HELD)
        held["game"] = (self._games + is_kept.cumsum() - 1).repeat(deals.sizes)
        held["player"] = players
        held["level"] = _levels(deals.ranking)[deals.evaluator.strength_batch(deals.cards)]
        held["payoff"] = np.clip(np.array(deals.payoffs), -_MOST_CHIPS, _MOST_CHIPS)

        hand = deals.starts[decisions["deal"]] + decisions["seat"]
        hand_is_kept = is_kept.repeat(deals.sizes)
        decided = np.empty(len(decisions), dtype=habits.DECIDED)
        decided["hand"] = self._hands + (hand_is_kept.cumsum() - 1)[hand]
        for name in ("told", "action", "target"):
            decided[name] = decisions[name]
        rooms = self._rooms_of(deals)[decisions["deal"]]
        decided["situation"] = habits.situations(decisions, held["level"][hand], rooms)

        self._decided.append(decided)
        self._held.append(held[hand_is_kept])
        self._numbers.append(np.array([game.number for game in deals.games])[is_kept])
        self._games += len(self._numbers[-1])
        self._hands += len(self._held[-1])

    def gathered(self) -> Company | None:
        """Return the log by player, or None if no two players met often enough."""
        if not self._games:
            return None
        for parts in (self._decided, self._held, self._numbers):
            parts[:] = [np.concatenate(parts)]
        company = Company(self._decided[0], self._held[0], self._numbers[0])
        return company if company.partners else None

    def _rooms_of(self, deals: PlayedDeals) -> Integers:
        """Rules are slow to hash, and most games share theirs."""
        distinct = {id(game.rules): game.rules for game in deals.games}
        rooms = {key: self._rooms[rules] for key, rules in distinct.items()}
        return np.array([rooms[id(game.rules)] for game in deals.games])


class Chips(NamedTuple):
    """Where the chips went in a pair's games."""

    games: Integers
    seats: float  # on average
    given: Floats  # by game, what the first lost to the second
    usual: float  # what their results with others would make that
    taken: float  # what the others lost to both

    def flow(self, side: int) -> float:
        """How surely that side lost to the other, beyond their skill, in standard deviations."""
        sign = 1 - 2 * side
        beyond = sign * self.given.sum() - max(sign * self.usual, 0) * len(self.given)
        return float(ratio(beyond, np.sqrt(self.given @ self.given)))


class Company:
    """The games of a log, by player.

    Attributes:
        partners: By player, those whom they met often.
        together: For each of those lists, how often.
        numbers: By game, the number that `zjh replay --game` takes.
    """

    def __init__(
        self, decided: NDArray[np.void], held: NDArray[np.void], numbers: Integers
    ) -> None:
        self._decided, self._held, self.numbers = decided, held, numbers
        self._bounds = np.flatnonzero(np.diff(held["game"], prepend=-1, append=-1))
        games = np.bincount(held["player"] - NOBODY)[1:]
        self._hands = _rows_of(held["player"], np.flatnonzero(games >= LEAST_GAMES_TOGETHER))
        self.partners: dict[int, Integers] = {}
        self.together: list[Integers] = []
        for player, hands in self._hands.items():
            table = self._hands_in(held["game"][hands])
            others, met = np.unique(held["player"][table], return_counts=True)
            is_often = (met >= LEAST_GAMES_TOGETHER) & (others != player) & (others != NOBODY)
            if is_often.any():
                self.partners[player] = others[is_often]
                self.together.append(met[is_often])
        self._decisions = _rows_of(held["player"][decided["hand"]], np.array([*self.partners]))

    def conduct(self, player: int, left_out: Sequence[Integers] = ()) -> Conduct:
        decided = self._decided[self._decisions[player]]
        for games in left_out:
            decided = decided[~np.isin(self._held["game"][decided["hand"]], games)]
        return Conduct(decided, self._held, self._bounds, self.partners[player])

    @cached_property
    def styles(self) -> dict[int, Floats]:
        return {player: self.style(player) for player in self.partners}

    def style(self, player: int, together: Integers | None = None) -> Floats:
        """The shares of a player's decisions that are folds and raises.

        Games `together` with a suspect count only a little, for those who play no others.
        """
        rows, weights = self._decisions[player], None
        if together is not None:
            weights = 1.01 - np.isin(self._held["game"][self._decided["hand"][rows]], together)
        counts = np.bincount(self._decided["action"][rows], weights, len(ACTIONS))
        return np.asarray(counts[_STYLE] / (counts.sum() or 1))

    def chips(self, one: int, other: int) -> Chips:
        """A loser's chips go to each winner by that winner's share of all that was lost."""
        hands = [self._held[self._hands[player]] for player in (one, other)]
        games, *at = np.intersect1d(hands[0]["game"], hands[1]["game"], return_indices=True)
        payoffs = np.array([of["payoff"][rows] for of, rows in zip(hands, at, strict=True)])
        table = self._held[self._hands_in(games)]
        place = games.searchsorted(table["game"])
        lost = np.bincount(place, np.maximum(-table["payoff"], 0)).astype(np.float64)
        gains, losses = ratio(np.maximum(payoffs, 0), lost), np.maximum(-payoffs, 0)
        apart = [np.delete(of["payoff"], rows) for of, rows in zip(hands, at, strict=True)]
        # A player's results in a few games apart say little, so they count for less.
        first, second = (of.sum() / (len(of) + LEAST_GAMES_TOGETHER) for of in apart)
        taken = gains.sum(axis=0) @ (lost - losses.sum(axis=0))
        given = losses[0] * gains[1] - losses[1] * gains[0]
        seats = len(table) / len(games)
        return Chips(games, seats, given, (second - first) / seats, float(taken))

    def _hands_in(self, games: Integers) -> Integers:
        first, sizes = self._bounds[games], self._bounds[games + 1] - self._bounds[games]
        return np.asarray(np.arange(sizes.sum()) + (first - sizes.cumsum() + sizes).repeat(sizes))


def _rows_of(players: Groups, wanted: Integers) -> dict[int, Integers]:
    order = np.argsort(players, kind="stable")
    starts, ends = players[order].searchsorted([wanted, wanted + 1]).tolist()
    return dict(zip(wanted.tolist(), map(order.__getitem__, map(slice, starts, ends)), strict=True))


@lru_cache(maxsize=16)
def _levels(ranking: Ranking) -> Floats:
    """By strength, the share of the deck's hands that are weaker."""
    hands = np.array(list(combinations(ranking.deck, 3)), dtype=np.uint8)
    counts = np.bincount(Evaluator(ranking).strength_batch(hands))
    return np.asarray((counts.cumsum() - counts) / len(hands))
