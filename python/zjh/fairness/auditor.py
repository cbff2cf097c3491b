"""The one pass over a log: each run of deals is counted and checked, then let go."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from zjh.errors import FileFormatError
from zjh.fairness import counts
from zjh.fairness.checks.best_hand import favoured_in, judge_best_hand
from zjh.fairness.checks.company import Seating
from zjh.fairness.checks.frequencies import judge_frequencies
from zjh.fairness.checks.meetings import judge_meetings
from zjh.fairness.checks.misleading import Grouping, Order, looks_selected, never_dealt
from zjh.fairness.checks.pairs import judge_pairs
from zjh.fairness.checks.payoffs import PayoffCheck
from zjh.fairness.checks.peeking import PeekingCheck
from zjh.fairness.checks.rates import Budget
from zjh.fairness.checks.repeats import RepeatCheck
from zjh.fairness.checks.winners import WinnerCheck
from zjh.fairness.counts import Counts
from zjh.fairness.deals import Deals
from zjh.fairness.replayed import Entry
from zjh.fairness.report import Report
from zjh.fairness.results import (
    NAMED_SCOPES,
    Check,
    Group,
    ImpossibleDeal,
    Listing,
    Pairs,
    Peeking,
    Rate,
    Scope,
)
from zjh.fairness.saved_games import PlayedDeals, batches_of
from zjh.fairness.settings import Settings
from zjh.fairness.significance import special_functions
from zjh.fairness.tallies import Booleans, Groups
from zjh.logs.sinks.chunks import BadDeal
from zjh_fast.audit.labels import Labels
from zjh_fast.options import option

MAX_NAMES = 1_000_000
# The frequencies get this much of `alpha` if any other check runs, and those share the rest.
_FREQUENCIES_SHARE = 0.5


class _Tests(NamedTuple):
    frequencies: Check[Group] | None = None
    best_hand: Check[Rate] | None = None
    meetings: Check[Rate] | None = None
    peeking: Peeking | None = None
    pairs: Pairs | None = None

    def flags(self, scope: Scope) -> bool:
        checks = self.frequencies, self.best_hand, self.meetings, self.peeking
        return any(of and scope in of.scopes and of.scopes[scope].flagged for of in checks)


class Auditor:
    """Takes a log file by file, then reports on it as a whole.

    A check of the play, as that of peeking is, takes its games in `add_games`, and its share of
    the false alarms in `_test`.
    """

    def __init__(self, settings: Settings) -> None:
        special_functions()  # a missing SciPy is reported before a long log is read
        self._settings, limit = settings, settings.limit
        self._deals: Listing[ImpossibleDeal] = Listing()
        self._hands = self._face_down = self._positions = 0
        self._games: Counter[str] = Counter()
        self._hand_columns: set[tuple[str, ...]] = set()
        self._labels = {scope: Labels() for scope in NAMED_SCOPES}
        self._counters: dict[Scope, counts.Counter] = defaultdict(counts.Counter)
        self._order, self._grouping = Order(), Grouping()
        self.repeats, self._peeking, self._seating = RepeatCheck(limit), PeekingCheck(), Seating()
        self._winners = None if settings.winner_column is None else WinnerCheck(settings)
        self._payoffs = None
        if (column := settings.payoff_column) is not None:
            self._payoffs = PayoffCheck(column, limit, shown_only=settings.shown_only)

    def start_file(self) -> None:
        if self._winners:
            self._winners.start_file()

    def add_impossible(self, file: str, bad: list[BadDeal]) -> None:
        self._deals.count += len(bad)
        self._deals.flagged += len(bad)
        for deal in bad[: self._settings.limit - len(self._deals.listed)]:
            self._deals.listed.append(ImpossibleDeal(file, deal.line, deal.deal, deal.message))

    def add_games(self, file: str, games: Iterable[Entry]) -> None:
        """Games bring their own rules, players and decisions."""
        for batch in batches_of(games, file, self._settings.columns, self._games):
            if not isinstance(batch, PlayedDeals):
                self.add_impossible(file, [batch])
                continue
            is_counted, groups = self.add_deals(batch)
            self._games["void"] += int(np.count_nonzero(batch.is_void & ~batch.is_copy))
            self._games["played"] += int(np.count_nonzero(~batch.is_void & ~batch.is_copy))
            decisions = batch.decisions(is_counted)
            self._peeking.add(batch, decisions, groups)
            self._seating.add(batch, decisions, groups["player"])

    def add_deals(self, deals: Deals) -> tuple[Booleans, dict[Scope, Groups]]:
        """Return which deals count in the statistics, and each hand's group in each scope."""
        is_counted, groups = self.repeats.sift(deals), self._groups(deals)
        by_hand = np.True_ if is_counted.all() else is_counted.repeat(deals.sizes)
        counted, face_down = by_hand & deals.shown, by_hand & deals.face_down
        self._deals.count += int(np.count_nonzero(~deals.is_copy))
        self._hands += int(np.count_nonzero(counted))
        self._face_down += int(np.count_nonzero(face_down))
        self._hand_columns.add(deals.hand_columns)
        self._positions = max(self._positions, int(deals.seat.max()) + 1)
        won = self._winners.add(deals) if self._winners else None
        if self._payoffs:
            self._payoffs.add(deals)
        if not self._settings.shown_only:
            self._order.add(deals, won)
            if "player" in groups and "group" in groups:
                self._grouping.add(groups["player"], groups["group"])
            for scope, group in groups.items():
                self._counters[scope].add(deals, group, counted, face_down)
        return is_counted, groups

    def report(self, files: list[str]) -> Report:
        settings, scopes = self._settings, self._scopes()
        tests, unfit = self._test(scopes), list[Scope]()
        if not self._games:
            unfit = [
                scope for scope in scopes if tests.flags(scope) and self._is_unfit(scope, scopes)
            ]
        if unfit:
            scopes = {scope: of for scope, of in scopes.items() if scope not in unfit}
            tests = self._test(scopes)
        frequencies, best_hand, meetings, peeking, pairs = tests
        overall, absent, selected = frequencies and frequencies.overall, [], False
        if frequencies and overall and not self._games:
            absent = never_dealt(overall)
            selected = not absent and looks_selected(overall, scopes, favoured_in(best_hand))
            if absent or selected:  # then everyone's hands are unusual, and nobody is to blame
                frequencies = replace(frequencies, scopes={"all": frequencies.scopes["all"]})
                best_hand, meetings = None if selected else best_hand, None
        return Report(
            files=files,
            alpha=settings.alpha,
            hands=self._hands,
            deals=self._deals,
            games=dict(self._games),
            repeats=self.repeats.judge(settings.alpha, is_biased=not overall or overall.flagged),
            winners=self._winners.judge() if self._winners else None,
            payoffs=self._payoffs.judge() if self._payoffs else None,
            frequencies=frequencies,
            best_hand=best_hand,
            meetings=meetings,
            peeking=peeking,
            pairs=pairs,
            face_down=self._face_down,
            shown_only=settings.shown_only or (self._face_down > 0 and not scopes),
            looks_selected=selected,
            never_dealt=absent,
            unfit_scopes=unfit,
            seats_by_position=settings.seat_column is None,
            group_column=settings.group_column,
            lang=settings.lang,
        )

    def _groups(self, deals: Deals) -> dict[Scope, Groups]:
        groups: dict[Scope, Groups] = {
            "all": np.zeros(len(deals.seat), dtype=np.int32),
            "seat": deals.seat.astype(np.int32),
        }
        columns = deals.player_column, self._settings.group_column, self._settings.seat_column
        for scope, column in zip(NAMED_SCOPES, columns, strict=True):
            if column is None:
                continue
            labels, argument = self._labels[scope], f"{scope}_column"
            groups[scope] = deals.groups(labels, column, argument, scope == "group")
            if len(labels) > MAX_NAMES:
                raise FileFormatError(
                    f"more than {MAX_NAMES:,} different {scope}s, which is the most that an audit "
                    f"counts: is {option(argument)} the right column?"
                )
        return groups

    def _scopes(self) -> dict[Scope, Counts]:
        """The counts of each scope that has hands to test; none if the whole log has none."""
        names: dict[Scope, list[str]] = {"all": ["all hands"]}
        names |= {scope: labels.texts() for scope, labels in self._labels.items()}
        if self._settings.seat_column is None:
            names["seat"] = self._position_names()
        scopes = {scope: self._counters[scope].counts(of) for scope, of in names.items()}
        if scopes["seat"].hands.max(initial=0) == self._hands:
            del scopes["seat"]  # one seat, with the same hands again
        scopes = {scope: of for scope, of in scopes.items() if of.hands.any()}
        return scopes if "all" in scopes else {}

    def _position_names(self) -> list[str]:
        """Seat numbers, each with its column's name if every file calls it the same."""
        columns = next(iter(self._hand_columns), ())
        if len(self._hand_columns) > 1 or len(columns) < self._positions:
            return [str(seat) for seat in range(self._positions)]
        return [f"{seat} ({columns[seat]})" for seat in range(self._positions)]

    def _test(self, scopes: Mapping[Scope, Counts]) -> _Tests:
        if not scopes:
            return _Tests()
        # Hands can meet wherever one of them can be the best.
        has_rivals = any(of.column("best_trials").any() for of in scopes.values())
        company = self._seating.gathered() if "player" in scopes else None
        others = 2 * has_rivals + self._peeking.has_trials + bool(company)
        settings = self._settings
        budget = Budget(settings.alpha, _FREQUENCIES_SHARE if others else 1, settings.limit)
        frequencies = judge_frequencies(scopes, budget)
        budget = budget._replace(share=(1 - _FREQUENCIES_SHARE) / max(others, 1))
        best_hand = judge_best_hand(scopes, budget)
        meetings = judge_meetings(scopes, budget) if best_hand else None
        names = {scope: of.names for scope, of in scopes.items()}
        peeking = self._peeking.judge(names, budget, favoured_in(best_hand))
        pairs = judge_pairs(company, self._labels["player"].texts(), budget) if company else None
        return _Tests(frequencies, best_hand, meetings, peeking, pairs)

    def _is_unfit(self, scope: Scope, scopes: Mapping[Scope, Counts]) -> bool:
        """Whether the log puts hands into this scope's groups by what they are."""
        settings = self._settings
        if scope == "seat":
            return settings.seat_column is None and self._order.is_sorted(self._hand_columns)
        if scope != "group":
            return False
        column, results = settings.group_column or "", settings.result_columns
        return column in results or self._grouping.follows_cards(column, scopes[scope])
