"""How a player's decisions change when one other player is in the game.

Each player is compared with their own play in the same situations, so that skill, style and
friendship cancel. The sums are those of a Cochran-Mantel-Haenszel test, whose excess over its
variance is about the logarithm of an odds ratio.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.fairness.checks.rates import ratio
from zjh.fairness.tallies import Booleans, Floats, Integers
from zjh_fast.audit.decisions import (
    ACTIONS,
    TOLD_BLIND,
    TOLD_CALLED,
    TOLD_COMPARED,
    TOLD_RAISED,
    meetings_in,
)
from zjh_fast.audit.strata import dispersion, sums_by_group

# A hand's level is the share of the deck's hands that are weaker. These part its classes.
_LEVELS = (0.25, 0.45, 0.6, 0.75, 0.9)
_STRONG_LEVEL = 0.75
_STAKES = (2, 5, 10)  # in antes
_NEIGHBOURS = 8
# A situation has the rivals, the round, the hand, the stake and the pressure, each from 0.
_SHAPE = (8, 3, len(_LEVELS) + 2, len(_STAKES) + 1, 3)
_SITUATIONS = int(np.prod(_SHAPE))
_RIVALS, _ROUND, _HAND = np.indices(_SHAPE).reshape(len(_SHAPE), -1)[:3]
_ALWAYS, _LAST_TWO, _IS_LATE = _RIVALS >= 0, _RIVALS == 0, _ROUND > 0
_IS_WEAK, _IS_GOOD, _IS_STRONG = (_HAND > 0) & (_HAND <= 3), _HAND > 3, _HAND > 4

# A row of the check's decisions, and one of its hands.
DECIDED = np.dtype(
    [("hand", "u4"), ("told", "u8"), ("situation", "u4"), ("action", "u1"), ("target", "u1")]
)
HELD = np.dtype([("game", "i4"), ("player", "i4"), ("level", "f4"), ("payoff", "f8")])


class Habit(NamedTuple):
    """Something that a player does too often while a partner is in."""

    name: str
    kind: str
    actions: tuple[str, ...]
    where: Booleans = _ALWAYS  # by situation
    # It is tried when the partner is in, or holds a hand like this, or could be challenged.
    # A strong hand counts only once it has been looked at.
    when: Literal["in", "better", "better and seen", "strong", "target"] = "in"


_PASSIVE, _STAYING = ("fold", "call"), ("call", "raise", "compare")
_NO_RAISE = ("fold", "call", "compare")
HABITS = (
    Habit("folds_when_behind", "sharing", ("fold",), when="better"),
    Habit("folds_good_hands_when_behind", "sharing", ("fold",), _IS_GOOD, "better"),
    Habit("folds_good_hands_when_shown", "sharing", ("fold",), _IS_GOOD, "better and seen"),
    Habit("folds_strong_hands_when_shown", "sharing", ("fold",), _IS_STRONG, "better and seen"),
    Habit("holds_back_when_behind", "sharing", _PASSIVE, when="better"),
    Habit("folds_to_a_strong_hand", "sharing", ("fold",), when="strong"),
    Habit("stays_for_a_strong_hand", "sharing", _STAYING, _IS_WEAK, "strong"),
    Habit("raises_for_a_strong_hand", "sharing", ("raise",), when="strong"),
    Habit("bluffs_for_a_strong_hand", "sharing", ("raise",), _IS_WEAK, "strong"),
    Habit("stays", "dumping", _STAYING),
    Habit("stays_when_weak", "dumping", _STAYING, _IS_WEAK),
    Habit("raises", "dumping", ("raise",)),
    Habit("raises_when_weak", "dumping", ("raise",), ~_IS_GOOD),
    Habit("raises_or_gives_up", "dumping", ("raise", "fold"), _LAST_TWO),
    Habit("gives_up", "dumping", ("fold",), _LAST_TWO),
    Habit("gives_up_late", "dumping", ("fold",), _IS_LATE),
    Habit("gives_up_good_hands", "dumping", ("fold",), _IS_GOOD),
    Habit("never_raises", "soft_play", _NO_RAISE),
    Habit("never_attacks", "soft_play", _PASSIVE),
    Habit("never_raises_alone", "soft_play", _NO_RAISE, _LAST_TWO),
    Habit("never_attacks_alone", "soft_play", _PASSIVE, _LAST_TWO),
    Habit("stops_betting_alone", "soft_play", ("fold", "compare"), _LAST_TWO),
    Habit("challenges_others", "soft_play", ("compare",), ~_LAST_TWO, "target"),
    Habit("raises_together", "sandwich", ("raise",), ~_LAST_TWO),
    Habit("raises_weak_hands_together", "sandwich", ("raise",), ~_LAST_TWO & ~_IS_GOOD),
)
# Two of the columns of a pair's sums.
EXCESS, VARIANCE = 2, 3  # after the trials and the successes

_WHEN = np.array([habit.when for habit in HABITS])
BY_CARDS = ~np.isin(_WHEN, ("in", "target"))
# These have a column for each habit, and a row for each situation or action.
_APPLIES = np.column_stack([habit.where for habit in HABITS])
_IS_SUSPECT = np.column_stack([np.isin(ACTIONS, habit.actions) for habit in HABITS]) * 1.0


def situations(decisions: NDArray[np.void], levels: Floats, rooms: Integers) -> Integers:
    """Number what each player knew, and the rules that they played by."""
    hand = (1 + np.digitize(levels, _LEVELS)) * decisions["has_looked"]
    stake = np.digitize(decisions["stake"], _STAKES)
    parts = decisions["rivals"] - 1, decisions["round"] - 1, hand, stake, decisions["pressure"]
    return rooms * _SITUATIONS + np.ravel_multi_index(parts, _SHAPE, mode="clip")


class Choices(NamedTuple):
    """A player's chances to show one habit, in the log's order."""

    game: Integers
    situation: Integers
    did: Booleans
    is_met: Booleans  # whether the partner was in

    def surprises(self) -> Floats:
        """What was done, less how often it is done in that situation."""
        done, sizes = np.bincount(self.situation, self.did), np.bincount(self.situation)
        return np.asarray(self.did - done[self.situation] / sizes[self.situation])

    def counts(self) -> tuple[int, int, float]:
        """The meetings, the successes, and those that the other decisions would lead one to expect.

        A meeting is left out if no other decision shares its situation.
        """
        done, sizes = (
            np.bincount(self.situation, of & ~self.is_met) for of in (self.did, np.True_)
        )
        rows = self.is_met & (sizes[self.situation] > 0)
        expected = done[self.situation[rows]] / sizes[self.situation[rows]]
        return len(expected), self.did[rows].sum(), expected.sum()

    def against_neighbours(self) -> Floats:
        """Return an excess and its variance against the play just before, and against that after.

        A style that changed when the partner turned up differs from only one of the two.
        """
        order, surprises = np.argsort(self.situation, kind="stable"), self.surprises()
        situation, did = self.situation[order], self.did[order]
        met, others = np.flatnonzero(self.is_met[order]), np.flatnonzero(~self.is_met[order])
        usual, place = did - surprises[order], others.searchsorted(met)
        # A long run of meetings has the same few neighbours, so each of them counts for less.
        run = place + situation[met]
        weights = 1 / (1 + np.bincount(run)[run] / _NEIGHBOURS)
        sums = np.zeros((2, 2))
        for side, first in enumerate((-_NEIGHBOURS, 0) if len(others) else ()):
            places = place[:, np.newaxis] + first + np.arange(_NEIGHBOURS)
            near = others.take(places, mode="clip")
            fits = (places >= 0) & (places < len(others))
            fits &= situation[near] == situation[met, np.newaxis]
            shares = fits * ratio(weights, fits.sum(axis=1))[:, np.newaxis]
            contrast = np.bincount(met, shares.sum(axis=1), len(did)).astype(np.float64)
            contrast -= np.bincount(near.ravel(), shares.ravel(), len(did))
            sums[side] = contrast @ did, contrast**2 @ (usual * (1 - usual))
        sums[:, 1] *= dispersion(self.game, np.arange(len(did)), surprises[:, np.newaxis].copy())
        return sums


class Conduct:
    """One player's decisions, in the log's order, and their meetings with `partners`.

    A meeting is a decision together with a rival who was still in. `bounds` has the first hand of
    each game in `held`, and then its end.
    """

    def __init__(
        self,
        decided: NDArray[np.void],
        held: NDArray[np.void],
        bounds: Integers,
        partners: Integers,
    ) -> None:
        self.partners = partners
        self._hand, self._action = (decided[name].astype(np.int64) for name in ("hand", "action"))
        self._game = held["game"][self._hand].astype(np.int64)
        kinds, self._situation = np.unique(decided["situation"], return_inverse=True)
        self._move = self._situation * len(ACTIONS) + self._action
        counts = np.bincount(self._move, minlength=len(kinds) * len(ACTIONS))
        # By situation, and then by habit.
        self._sizes, self._applies = np.bincount(self._situation), _APPLIES[kinds % _SITUATIONS]
        did = counts.reshape(-1, len(ACTIONS)) @ _IS_SUSPECT * self._applies
        self._usual = did / self._sizes[:, np.newaxis]
        # By move and habit: what was done, less how often it is done in that situation.
        surprises = _IS_SUSPECT * self._applies[:, np.newaxis] - self._usual[:, np.newaxis]
        self._surprises = surprises.reshape(-1, len(HABITS))

        first = bounds[self._game]
        seats, self._target = bounds[self._game + 1] - first, decided["target"]
        # By meeting. Those who are no partners count as one more player for each seat.
        meetings = meetings_in(decided["told"].copy(), self._hand - first, seats)
        self._decision, self._seat, self._told, self._places = meetings
        self._rival = first[self._decision] + self._seat
        players = held["player"][self._rival]
        place = partners.searchsorted(players)
        is_partner = partners.take(place, mode="clip") == players
        self._partner = np.where(is_partner, place, len(partners) + self._seat)
        self._groups = len(partners) + int(seats.max(initial=0))
        self._own = held["level"][self._hand][self._decision]
        self._rivals = held["level"][self._rival]

    def sums(self) -> Floats:
        """Return the sums by partner, habit and column."""
        sums = np.zeros((self._groups, len(HABITS), 4))
        for when in set(_WHEN) - {"target"}:
            habits, rows = when == _WHEN, np.flatnonzero(self._meetings(when))
            decision = self._decision[rows]
            trials = self._partner[rows], self._situation[decision], self._action[decision]
            suspect, usual = (of.compress(habits, axis=1) for of in (_IS_SUSPECT, self._usual))
            sums[:, habits] = sums_by_group(self._groups, *trials, suspect, usual, self._sizes)
        sums[..., VARIANCE] *= dispersion(self._game, self._move, self._surprises)

        rows, situation, spared = self._challenges()
        sizes, trials = np.bincount(situation), (self._partner[rows], situation, spared * 1)
        suspect, usual = np.array([[0.0], [1.0]]), np.bincount(situation, spared) / sizes
        by_target = sums_by_group(self._groups, *trials, suspect, usual.reshape(-1, 1), sizes)
        sums[:, _WHEN == "target"] = by_target

        # Whoever reads bets well, or sees every card, follows the hands of all their rivals.
        sums[..., EXCESS] -= BY_CARDS * leaning(sums.sum(axis=0) - sums) * sums[..., VARIANCE]
        return sums[: len(self.partners)]

    def choices(self, habit: int, partner: int) -> Choices:
        is_partner = self._partner == self.partners.searchsorted(partner)
        if _WHEN[habit] == "target":
            rows, situation, did = self._challenges()
            return Choices(self._game[self._decision[rows]], situation, did, is_partner[rows])
        met = self._decision[is_partner & self._meetings(_WHEN[habit])]
        is_met = np.bincount(met, minlength=len(self._game)) > 0
        rows = np.flatnonzero(self._applies[self._situation, habit])
        did = _IS_SUSPECT[self._action[rows], habit] > 0
        return Choices(self._game[rows], self._situation[rows], did, is_met[rows])

    def following(self, habit: int, partner: int) -> Floats:
        """Return an excess and its variance: how far a habit follows the partner's hidden hand.

        It looks only at their meetings, and allows for what the partner's own bets gave away.
        """
        rows = self._partner == self.partners.searchsorted(partner)
        rows &= self._told != TOLD_COMPARED
        if _WHEN[habit] != "better":
            rows &= self._told != TOLD_BLIND
        told, rivals = self._told[rows], self._rivals[rows].astype(np.float64)
        bar = _STRONG_LEVEL if _WHEN[habit] == "strong" else self._own[rows].astype(np.float64)
        # Levels are below 1, so this sorts the partner's hands by their bets and then by level.
        no_better = np.sort(told + rivals).searchsorted(told + bar, "right")
        sizes = np.bincount(told)
        chance = (sizes.cumsum()[told] - no_better) / sizes[told]
        surprises = self._surprises[self._move[self._decision[rows]], habit]
        # All the decisions of a game meet the same hand, so they are one trial.
        _, game = np.unique(self._rival[rows], return_inverse=True)
        spread = np.bincount(game, surprises * np.sqrt(chance * (1 - chance)))
        return np.array([surprises @ ((rivals > bar) - chance), spread @ spread])

    def _meetings(self, when: str) -> Booleans:
        if when == "in":
            return np.ones(len(self._told), dtype=np.bool_)
        is_such = self._rivals > (_STRONG_LEVEL if when == "strong" else self._own)
        is_such &= self._told != TOLD_COMPARED  # which gives too much away
        return np.asarray(is_such & ((self._told != TOLD_BLIND) | (when == "better")))

    def _challenges(self) -> tuple[Integers, Integers, Booleans]:
        """The meetings at comparisons with a choice of target, their situations, and the spared.

        Some players always pick by place, and friends may keep their chairs, so places count.
        """
        is_choice = (self._action == ACTIONS.index("compare")) & (
            np.bincount(self._decision, minlength=len(self._game)) > 1
        )
        rows = np.flatnonzero(is_choice[self._decision])
        strength = np.digitize(self._told[rows], (TOLD_CALLED, TOLD_RAISED))
        _, situation = np.unique(self._places[rows] * 3 + strength, return_inverse=True)
        return rows, situation, self._target[self._decision[rows]] != self._seat[rows]


def leaning(sums: Floats) -> Floats:
    """The excess for each unit of variance, if it is above zero. Few trials make it smaller."""
    return np.asarray(np.maximum(sums[..., EXCESS], 0) / (sums[..., VARIANCE] + 5))
