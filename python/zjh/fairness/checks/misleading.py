"""Signs that a flag comes from how the log was written, and not from how the cards were dealt."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from zjh.fairness.checks.best_hand import Favoured
from zjh.fairness.checks.outcomes import is_outcome_word
from zjh.fairness.counts import Counts
from zjh.fairness.deals import Deals
from zjh.fairness.names import parts
from zjh.fairness.results import Group, Scope
from zjh.fairness.tallies import NOBODY, Booleans, Groups, Tally
from zjh.logs.layout.labels import fold
from zjh_fast.category import Category

# Of a pair or better against a high card, over the fair odds. Folding takes them far past this, and
# a dealer who arranges a game in ten does not.
_SELECTED_ODDS = 1.5
_NEARLY_ALL = 0.99
_OFTEN = 0.05
_RESULT = re.compile(r"winn|los[ei]r?|[赢贏输輸胜勝]")
_CHAIR = re.compile(r"north|east|south|west|bank|dealer|house|seat|[东東南西北庄莊闲閒座]")
_OUTCOMES = parts("win won winner lost result outcome fold folded 赢 贏 输 輸 胜 勝 弃 棄 果")
_FILLERS = parts("is has did player players hand game 是 否 家 牌 负 負 结 結")


def looks_selected(overall: Group, scopes: Mapping[Scope, Counts], favoured: Favoured) -> bool:
    """Whether the hands are far too strong, even without those of whoever gets the best.

    So they are in a log of shown hands, where a careful player seems to be dealt only good ones.
    """
    if not any(t.flagged and t.subject == "high_card" and t.sigma < 0 for t in overall.tests):
        return False
    without: Favoured = {"all": set(), **favoured}
    for scope, left_out in without.items():
        others = np.flatnonzero([name not in left_out for name in scopes[scope].names])
        counts = scopes[scope][others]
        hands = counts.hands.sum()
        weak = counts.categories[:, Category.HIGH_CARD].sum()
        fair = counts.fair_categories[:, Category.HIGH_CARD].sum()
        if (hands - weak) * fair < _SELECTED_ODDS * (hands - fair) * weak:
            return False
    return True


def never_dealt(overall: Group) -> list[str]:
    """The ranks, or else the cards, that are so plainly absent that the deck must lack them."""
    for check in ("rank", "card"):
        if absent := [t.subject for t in overall.of(check) if t.flagged and not t.observed]:
            return absent
    return []


class Order:
    """Watches whether a log sorts each deal's hands, as by putting the winner first."""

    def __init__(self) -> None:
        self._deals, self._at_ends = np.zeros(2), np.zeros((2, 2))

    def add(self, deals: Deals, won: Booleans | None) -> None:
        """`won` has the hands that the log records as winners, if it does."""
        for kind, marked in enumerate((deals.best, won)):
            if marked is not None:
                first, last = marked[deals.starts], marked[deals.bounds[1:] - 1]
                tried = (deals.sizes > 1) & (True if kind == 0 else deals.count(marked) > 0)
                self._deals[kind] += np.count_nonzero(tried)
                self._at_ends[kind] += [np.count_nonzero(tried & end) for end in (first, last)]

    def is_sorted(self, hand_columns: set[tuple[str, ...]]) -> bool:
        names = fold(" ".join(name for columns in hand_columns for name in columns))
        if _RESULT.search(names):
            return True
        is_always = self._at_ends.max(axis=1) > _NEARLY_ALL * self._deals
        return bool(is_always.any()) and not _CHAIR.search(names)


class Grouping:
    """Watches whether the groups follow from the cards, as "won" and "lost" do."""

    def __init__(self) -> None:
        self._last = Tally(1, np.int32)  # each player's group
        self._hands = self._moved = 0

    def add(self, players: Groups, groups: Groups) -> None:
        players, groups = players[players != NOBODY], groups[players != NOBODY]
        last = self._last.rows(int(players.max(initial=NOBODY)) + 1)[:, 0]
        last[players] = groups
        self._hands += len(players)
        self._moved += int(np.count_nonzero(last[players] != groups))

    def follows_cards(self, column: str, counts: Counts) -> bool:
        if parts(column) & _OUTCOMES and parts(column) <= _OUTCOMES | _FILLERS:
            return True
        if sum(map(is_outcome_word, counts.names)) > len(counts) / 2:
            return True
        if len(counts) > 1 and (np.count_nonzero(counts.categories, axis=1) <= 1).all():
            return True
        # Bots that are always dealt the best hand stay bots. A winner is a loser the next time.
        best, trials = counts.column("best"), counts.column("best_trials")
        is_always_best = best[best > _NEARLY_ALL * trials].sum() > best.sum() / 2
        return bool(is_always_best) and self._moved > _OFTEN * self._hands
