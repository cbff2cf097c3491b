"""Do two players act as one?

Every pair that met often is tested for each of the `HABITS`. Those that stand out are then tried
again, the strongest first, without the games for which either player was already named: a cheat's
play with a partner would otherwise make their play with everyone else look odd too.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from zjh.fairness.checks.company import Company
from zjh.fairness.checks.habits import BY_CARDS, EXCESS, HABITS, VARIANCE, Choices, leaning
from zjh.fairness.checks.rates import Budget, ratio
from zjh.fairness.results import Pair, Pairs
from zjh.fairness.significance import at_least, excess_at_least
from zjh.fairness.tallies import Floats, Integers

_GAMES_SHOWN = 5
_PAIRS_AT_ONCE = 4096
# In log odds, since honest players adapt to their rivals too. The second is for dumping that moves
# few chips between two seats. It falls with the square of the rivals, who share a player's mind.
_ALLOWANCE, _ALLOWANCE_WITHOUT_FLOW = 0.2, 2
# In standard deviations: how surely the chips must go one way to lose that; how surely sharing must
# follow the cards; and how surely each of the two must take part in the other kinds.
_FULL_FLOW, _LEAST_FOLLOWING, _LEAST_PART = 3, 2, 1
_PRIOR = 0.25  # takes log odds to change by about 2 over the whole range of a share
_NAMES, _KINDS = np.array([(habit.name, habit.kind) for habit in HABITS]).T
_IS_DUMPING, _IS_SANDWICH = _KINDS == "dumping", _KINDS == "sandwich"
_IS_SOFT_ALONE = np.array([n.endswith("_alone") for n in _NAMES])
_STAYING, _SPARING = _NAMES == "stays_when_weak", _NAMES == "challenges_others"
_TESTS_OF_A_PAIR = len(HABITS) + int(3 * _IS_DUMPING.sum() + _IS_SOFT_ALONE.sum())


def judge_pairs(company: Company, names: Sequence[str], budget: Budget) -> Pairs:
    screen = _Screen(company)
    rows = np.flatnonzero(screen.pairs[:, 0] < screen.pairs[:, 1])
    # Half of the false alarms are shared evenly. Cheats seek each other out, so the other half goes
    # mostly to those who met most.
    squares = np.concatenate(company.together)[rows].astype(np.float64) ** 2
    shares = budget.share * (1 / len(rows) + squares / squares.sum()) / 2
    factors = _TESTS_OF_A_PAIR / shares
    chunks = np.split(rows, range(_PAIRS_AT_ONCE, len(rows), _PAIRS_AT_ONCE))
    p = np.concatenate([screen.smallest_p(chunk) for chunk in chunks]) * factors
    suspects, found = max(1, int((p <= budget.alpha).sum())), []
    named: dict[int, list[Integers]] = defaultdict(list)  # the games of a player's flagged pairs
    for at in np.argsort(p, kind="stable")[:suspects]:
        two = screen.pairs[rows[at]].tolist()
        allowances = screen.allowances(np.array([rows[at], screen.reverse[rows[at]]]))
        suspect = _Suspect(company, two, allowances, [*named[two[0]], *named[two[1]]])
        found.append(suspect.judge(names, budget.alpha, factors[at], suspects / budget.share))
        for player in two if found[-1].flagged else ():
            named[player].append(suspect.chips.games)
    found.sort(key=lambda pair: pair.p)
    flagged = sum(pair.flagged for pair in found)
    listed = found[: min(flagged or 1, budget.limit)]
    return Pairs(len(rows) * _TESTS_OF_A_PAIR, len(rows), flagged, listed)


class _Screen:
    """The sums of all the `pairs`. Each has two rows, one for each order, which `reverse` links."""

    def __init__(self, company: Company) -> None:
        lists, players = company.partners.values(), np.array([*company.partners])
        firsts = players.repeat([len(partners) for partners in lists])
        self.pairs = np.column_stack([firsts, np.concatenate([*lists])])
        self.reverse = np.lexsort(self.pairs.T)
        self._second = players.searchsorted(self.pairs[:, 1])
        self._sums = np.empty((len(self.pairs), len(HABITS), 4), dtype=np.float32)
        self._towards = np.zeros((len(players), len(HABITS), 4))  # how all treat each player
        for player in company.partners:
            rows = slice(*firsts.searchsorted([player, player + 1]))
            self._sums[rows] = company.conduct(player).sums()
            self._towards[self._second[rows]] += self._sums[rows]

    def allowances(self, rows: Integers) -> Floats:
        """The log odds that honest play explains, which grow with how others treat the second.

        Perhaps only some of them adapt to that player, so a clear leaning counts double, unless
        the cards will have to bear it out.
        """
        others = self._towards[self._second[rows]] - self._sums[rows]
        others[..., EXCESS] -= np.sqrt(np.maximum(others[..., VARIANCE], 0))
        return np.asarray(_ALLOWANCE + (2 - BY_CARDS) * leaning(others))

    def smallest_p(self, rows: Integers) -> Floats:
        one, other = (
            _beyond(self._sums[of].astype(np.float64), self.allowances(of))
            for of in (rows, self.reverse[rows])
        )
        return np.asarray(np.minimum(_p_values(one, other), _p_values(other, one)).min(axis=1))


class _Suspect:
    """A pair that stood out, to be tried with more care. Side 0 is its first player."""

    def __init__(
        self, company: Company, two: list[int], allowances: Floats, left_out: list[Integers]
    ) -> None:
        self._two, self._numbers, self.chips = two, company.numbers, company.chips(*two)
        self._sides = [(company.conduct(one, left_out), mate) for one, mate in (two, two[::-1])]
        self._sums = np.zeros((2, len(HABITS), 4))
        without_flow = _IS_DUMPING * _ALLOWANCE_WITHOUT_FLOW / (self.chips.seats - 1) ** 2
        for side, (conduct, mate) in enumerate(self._sides):
            every, at = conduct.sums(), conduct.partners.searchsorted(mate)
            styles = np.array([company.styles[other] for other in conduct.partners])
            others = np.delete(every, at, axis=0), np.delete(styles, at, axis=0)
            allowed = allowances[side] + _adapting(*others, company.style(mate, self.chips.games))
            allowed += without_flow * np.clip(1 - self.chips.flow(side) / _FULL_FLOW, 0, 1)
            self._sums[side] = _beyond(every[at], allowed)

    def judge(self, names: Sequence[str], alpha: float, tests: float, suspects: float) -> Pair:
        """Return the most telling habit. `tests` and `suspects` correct its two kinds of p."""
        tried = []
        for (side, habit), raw in np.ndenumerate(_p_values(self._sums, self._sums[::-1])):
            if (support := self._support(habit, side)) is None:
                continue
            if (p := min(raw * tests, 1)) < 1:
                near = sum(of.against_neighbours() for of in self._choices(habit, side))
                p = min(max(p, excess_at_least(*np.transpose(near)).max() * suspects), 1)
            weight = np.log(max(raw, 1e-300))
            if p <= alpha:  # several kinds may fit, and this picks among them
                weight = weight / (1 + (_IS_DUMPING[habit] and support < _FULL_FLOW)) - support**2
            tried.append((p > alpha, weight, p, habit, side))
        _, _, p, habit, side = min(tried)
        choices, given = self._choices(habit, side), self.chips.given * (1 - 2 * side)
        trials, observed, expected = np.sum([of.counts() for of in choices], axis=0)
        return Pair(
            players=[names[self._two[side]], names[self._two[1 - side]]],
            kind=HABITS[habit].kind,
            subject=HABITS[habit].name,
            together=len(self.chips.games),
            trials=round(trials),
            observed=round(observed),
            expected=float(expected),
            chips=round(given.sum() if _IS_DUMPING[habit] else self.chips.taken),
            games=self._clearest(choices, given if _IS_DUMPING[habit] else 1),
            p=float(p),
            flagged=bool(p <= alpha),
        )

    def _choices(self, habit: int, side: int) -> list[Choices]:
        acting = self._sides[side : side + 1] if _IS_DUMPING[habit] else self._sides
        return [conduct.choices(habit, mate) for conduct, mate in acting]

    def _support(self, habit: int, side: int) -> float | None:
        """What else speaks for a habit's kind, in standard deviations; None if it is ruled out."""
        if _IS_DUMPING[habit]:
            has_lost = (1 - 2 * side) * self.chips.given.sum() > 0
            return max(self.chips.flow(side), 0) if has_lost else None
        if side:
            return None  # the first side has the sums of both
        if not BY_CARDS[habit]:
            return 0
        excess, variance = np.sum([of.following(habit, mate) for of, mate in self._sides], axis=0)
        if (following := float(ratio(excess, np.sqrt(variance)))) < _LEAST_FOLLOWING:
            return None
        # A sandwich may start on a signal, so only folds speak for sharing.
        return following if "fold" in HABITS[habit].actions else 0

    def _clearest(self, choices: list[Choices], weights: Floats | int) -> list[int]:
        """The numbers of the games with the most surprising decisions."""
        games = self.chips.games
        evidence = np.zeros(len(games))
        for of in choices:
            np.add.at(evidence, games.searchsorted(of.game[of.is_met]), of.surprises()[of.is_met])
        evidence = np.maximum(evidence, 0) * weights
        best = np.argsort(-evidence, kind="stable")[:_GAMES_SHOWN]
        return [int(number) for number in self._numbers[games[best[evidence[best] > 0]]]]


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
