"""Do two players act as one?

Every pair that met often is tested for each of the `HABITS`. Those that stand out are then tried
again, the strongest first, without the games for which either player was already named: a cheat's
play with a partner would otherwise make their play with everyone else look odd too.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.fairness.checks import habits
from zjh.fairness.checks.habits import BY_CARDS, EXCESS, HABITS, VARIANCE, Conduct
from zjh.fairness.checks.rates import Budget, ratio
from zjh.fairness.results import LEAST_GAMES_TOGETHER, Pair, Pairs
from zjh.fairness.saved_games import PlayedDeals
from zjh.fairness.significance import at_least, excess_at_least
from zjh.fairness.tallies import NOBODY, Floats, Groups, Integers
from zjh.table.rules import Rules
from zjh_fast.audit.decisions import ACTIONS
from zjh_fast.evaluator import Evaluator
from zjh_fast.ranking import Ranking

_LAST_ROUND = 6  # a few long games would outweigh all the others
_GAMES_SHOWN = 5
# In log odds, since honest players adapt to their rivals too. The second is for dumping that moves
# few chips between two seats. It falls with the square of the rivals, who share a player's mind.
_ALLOWANCE, _ALLOWANCE_WITHOUT_FLOW = 0.2, 2
# In standard deviations: how surely the chips must go one way to lose that; how surely sharing must
# follow the cards; and how surely each of the two must take part in the other kinds.
_FULL_FLOW, _LEAST_FOLLOWING, _LEAST_PART = 3, 2, 1
_PRIOR = 0.25  # takes log odds to change by about 2 over the whole range of a share
_MOST_CHIPS = 10**100  # whose squares still fit a float
_NAMES, _KINDS = np.array([(habit.name, habit.kind) for habit in HABITS]).T
_IS_DUMPING, _IS_SANDWICH = _KINDS == "dumping", _KINDS == "sandwich"
_IS_SOFT_ALONE = np.array([n.endswith("_alone") for n in _NAMES])
_STAYING, _SPARING = _NAMES == "stays_when_weak", _NAMES == "challenges_others"
_TESTS_OF_A_PAIR = len(HABITS) + int(3 * _IS_DUMPING.sum() + _IS_SOFT_ALONE.sum())


class PairCheck:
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
    """The games of a log, by player. `partners` has those whom each one met often."""

    def __init__(
        self, decided: NDArray[np.void], held: NDArray[np.void], numbers: Integers
    ) -> None:
        self._decided, self._held, self._numbers = decided, held, numbers
        self._bounds = np.flatnonzero(np.diff(held["game"], prepend=-1, append=-1))
        self._named: dict[int, list[Integers]] = defaultdict(list)  # the games of a player's pairs
        games = np.bincount(held["player"] - NOBODY)[1:]
        self._hands = _rows_of(held["player"], np.flatnonzero(games >= LEAST_GAMES_TOGETHER))
        self.partners: dict[int, Integers] = {}
        self._together: list[Integers] = []  # the games with each of those
        for player, hands in self._hands.items():
            table = self._hands_in(held["game"][hands])
            others, met = np.unique(held["player"][table], return_counts=True)
            is_often = (met >= LEAST_GAMES_TOGETHER) & (others != player) & (others != NOBODY)
            if is_often.any():
                self.partners[player] = others[is_often]
                self._together.append(met[is_often])
        self._decisions = _rows_of(held["player"][decided["hand"]], np.array([*self.partners]))

    def judge(self, names: Sequence[str], budget: Budget) -> Pairs:
        pairs, sums, allowances = self._screen()
        reverse = np.lexsort(pairs.T)  # each pair is there in both orders
        sums, unordered = _beyond(sums, allowances), np.flatnonzero(pairs[:, 0] < pairs[:, 1])
        raw = _p_values(sums, sums[reverse]).min(axis=1)
        # A pair's share of the false alarms follows its share of the meetings.
        together = np.concatenate(self._together)
        factors = _TESTS_OF_A_PAIR * together[unordered].sum() / together / budget.share
        p = (np.minimum(raw, raw[reverse]) * factors)[unordered]
        suspects, found = max(1, int((p <= budget.alpha).sum())), []
        for row in unordered[np.argsort(p, kind="stable")[:suspects]]:
            two, both = pairs[row].tolist(), allowances[[row, reverse[row]]]
            corrections = factors[row], suspects / budget.share
            found.append(self._try(two, both, corrections, names, budget.alpha))
        found.sort(key=lambda pair: pair.p)
        flagged = sum(pair.flagged for pair in found)
        listed = found[: min(flagged or 1, budget.limit)]
        return Pairs(len(unordered) * _TESTS_OF_A_PAIR, len(unordered), flagged, listed)

    def _screen(self) -> tuple[Integers, Floats, Floats]:
        """Return each pair in both orders, its sums, and the log odds that honest play explains.

        Those grow with how the others treat the second player. Perhaps only some of them adapt to
        that player, so a clear leaning counts double, unless the cards will have to bear it out.
        """
        pairs = np.array([(one, other) for one, of in self.partners.items() for other in of])
        sums = np.concatenate([self._conduct(player).sums() for player in self.partners])
        _, partner = np.unique(pairs[:, 1], return_inverse=True)
        totals = np.zeros((len(self.partners), *sums.shape[1:]))
        np.add.at(totals, partner, sums)
        others = totals[partner] - sums
        others[..., EXCESS] -= np.sqrt(np.maximum(others[..., VARIANCE], 0))
        return pairs, sums, _ALLOWANCE + (2 - BY_CARDS) * habits.leaning(others)

    def _try(
        self,
        two: list[int],
        allowances: Floats,
        corrections: tuple[float, float],
        names: Sequence[str],
        alpha: float,
    ) -> Pair:
        """Return a pair's most telling habit. `corrections` are for its two kinds of p."""
        explained = [games for player in two for games in self._named[player]]
        sides = [(self._conduct(one, explained), mate) for one, mate in (two, two[::-1])]
        chips, sums = self._chips(*two), np.zeros((2, len(HABITS), 4))
        for side, (conduct, mate) in enumerate(sides):
            every, at = conduct.sums(), conduct.partners.searchsorted(mate)
            sums[side], doubt = every[at], np.clip(1 - chips.flow(side) / _FULL_FLOW, 0, 1)
            styles = np.array([self._style(other) for other in conduct.partners])
            others = np.delete(every, at, axis=0), np.delete(styles, at, axis=0)
            allowances[side] += _adapting(*others, self._style(mate, chips.games))
            allowances[side] += (
                _IS_DUMPING * doubt * _ALLOWANCE_WITHOUT_FLOW / (chips.seats - 1) ** 2
            )
        beyond, tried = _beyond(sums, allowances), []
        for (side, habit), raw in np.ndenumerate(_p_values(beyond, beyond[::-1])):
            acting = sides[side : side + 1] if _IS_DUMPING[habit] else sides
            if (support := _support(habit, side, sides, chips)) is None:
                continue
            if (p := min(raw * corrections[0], 1)) < 1:
                near = sum(of.choices(habit, mate).against_neighbours() for of, mate in acting)
                p = min(max(p, excess_at_least(*np.transpose(near)).max() * corrections[1]), 1)
            weight = np.log(max(raw, 1e-300))
            if p <= alpha:  # several kinds may fit, and this picks among them
                weight = weight / (1 + (_IS_DUMPING[habit] and support < _FULL_FLOW)) - support**2
            tried.append((p > alpha, weight, p, habit, side))
        _, _, p, habit, side = min(tried)

        for player in two if p <= alpha else ():
            self._named[player].append(chips.games)
        is_dumping, sign = _IS_DUMPING[habit], 1 - 2 * side
        evidence, counts = np.zeros(len(chips.games)), np.zeros(3)
        for conduct, mate in sides[side : side + 1] if is_dumping else sides:
            choices = conduct.choices(habit, mate)
            met = chips.games.searchsorted(choices.game[choices.is_met])
            np.add.at(evidence, met, choices.surprises()[choices.is_met])
            counts += choices.counts()
        if is_dumping:
            evidence = np.maximum(evidence, 0) * chips.given * sign
        shown = np.argsort(-evidence, kind="stable")[:_GAMES_SHOWN]
        return Pair(
            players=[names[player] for player in two[::sign]],
            kind=HABITS[habit].kind,
            subject=HABITS[habit].name,
            together=len(chips.games),
            trials=round(counts[0]),
            observed=round(counts[1]),
            expected=float(counts[2]),
            chips=round(chips.given.sum() * sign if is_dumping else chips.taken),
            games=self._numbers[chips.games[shown[evidence[shown] > 0]]].tolist(),
            p=float(p),
            flagged=bool(p <= alpha),
        )

    def _conduct(self, player: int, left_out: Sequence[Integers] = ()) -> Conduct:
        decided = self._decided[self._decisions[player]]
        for games in left_out:
            decided = decided[~np.isin(self._held["game"][decided["hand"]], games)]
        return Conduct(decided, self._held, self._bounds, self.partners[player])

    def _style(self, player: int, together: Integers | None = None) -> Floats:
        """The shares of a player's decisions that are folds and raises.

        Games `together` with a suspect count only a little, for those who play no others.
        """
        rows, weights = self._decisions[player], None
        if together is not None:
            weights = 1.01 - np.isin(self._held["game"][self._decided["hand"][rows]], together)
        counts = np.bincount(self._decided["action"][rows], weights, len(ACTIONS))
        return np.asarray(
            counts[[ACTIONS.index("fold"), ACTIONS.index("raise")]] / (counts.sum() or 1)
        )

    def _chips(self, one: int, other: int) -> Chips:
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


def _support(habit: int, side: int, sides: list[tuple[Conduct, int]], chips: Chips) -> float | None:
    """What else speaks for a habit's kind, in standard deviations; None if it is ruled out."""
    if _IS_DUMPING[habit]:
        return max(chips.flow(side), 0) if (1 - 2 * side) * chips.given.sum() > 0 else None
    if side:
        return None  # the first side has the sums of both
    if not BY_CARDS[habit]:
        return 0
    excess, variance = np.sum([of.following(habit, mate) for of, mate in sides], axis=0)
    if (following := float(ratio(excess, np.sqrt(variance)))) < _LEAST_FOLLOWING:
        return None
    return following if "fold" in HABITS[habit].actions else 0  # a sandwich may start on a signal


def _beyond(sums: Floats, log_odds: Floats) -> Floats:
    """Take off the excess what honest play may explain."""
    sums = sums.copy()
    sums[..., EXCESS] -= log_odds * sums[..., VARIANCE]
    return sums


def _adapting(others: Floats, styles: Floats, mates: Floats) -> Floats:
    """By habit, the most log odds that a player may show against anyone of the mate's style.

    It is a line through their sums with the other partners, whose `styles` are given, and up to
    one standard error more.
    """
    weights = others[..., VARIANCE].T
    centres = ratio(weights @ styles, weights.sum(axis=1, keepdims=True))
    offsets, mates = styles - centres[:, np.newaxis], mates - centres
    information = np.einsum("hp,hpi,hpj->hij", weights, offsets, offsets) + _PRIOR * np.eye(2)
    reach = np.linalg.solve(information, mates[..., np.newaxis])[..., 0]
    expected = np.einsum("hi,hpi,ph->h", reach, offsets, others[..., EXCESS])
    error = np.minimum(np.sqrt((reach * mates).sum(axis=1)), _ALLOWANCE)
    return np.asarray(np.maximum(expected + error, 0))


def _p_values(sums: Floats, reverse: Floats) -> Floats:
    """By pair and habit. Dumping is one player's doing, and the rest add up what both did.

    Two habits that share no decision are also tried together: a dumper's with the taker's staying
    in, and soft play between the last two with sparing each other before that.
    """
    both, is_dumping = sums + reverse, _IS_DUMPING[:, np.newaxis]
    alone = np.where(is_dumping, sums, both)
    joined = alone + np.where(is_dumping, reverse[:, _STAYING], both[:, _SPARING])
    p, is_joined = _tail(alone), _IS_DUMPING | _IS_SOFT_ALONE
    p[:, is_joined] = np.minimum(p[:, is_joined], _tail(joined[:, is_joined]))
    parts = [ratio(of[..., EXCESS], np.sqrt(of[..., VARIANCE])) for of in (sums, reverse)]
    for part in parts:  # in a sandwich, one may raise while the other only goes along
        part[:, _IS_SANDWICH] = np.maximum(part[:, _IS_SANDWICH], part[:, _STAYING])
    least = np.where(_IS_DUMPING, parts[0], np.minimum(*parts))
    return np.where(~BY_CARDS & (least < _LEAST_PART), 1, p)


def _tail(sums: Floats) -> Floats:
    """The tighter of two bounds. The binomial one is for what is nearly always done."""
    p, is_high = np.ones(sums.shape[:-1]), (sums[..., EXCESS] >= 1) & (sums[..., VARIANCE] > 0)
    trials, observed, excess, variance = sums[is_high].T
    chance = (observed - excess) / trials
    scale = np.clip(trials * chance * (1 - chance) / variance, 0, 1)
    binomial = at_least(observed * scale, trials * scale, chance)
    p[is_high] = np.minimum(excess_at_least(excess, variance), binomial)
    return p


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
