"""The one pass over a log: each chunk is counted and checked, then let go."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from zjh.errors import ZjhError, quote
from zjh.fairness.checks.best_hand import BestHandCheck, favoured_in
from zjh.fairness.checks.frequencies import FrequencyCheck
from zjh.fairness.checks.meetings import MeetingsCheck
from zjh.fairness.checks.peeking import PeekingCheck
from zjh.fairness.checks.rates import Budget
from zjh.fairness.checks.selection import lacks_weak_hands, looks_selected
from zjh.fairness.checks.winners import READINGS, WinnerCheck
from zjh.fairness.counts import Names
from zjh.fairness.deals import Deals, Texts
from zjh.fairness.report import Report
from zjh.fairness.results import NAMED_SCOPES, ImpossibleDeal, Listing, Scope
from zjh.fairness.saved_games import PLAYERS, PlayedDeals, SavedGame, batches_of
from zjh.fairness.significance import special_functions
from zjh.fairness.tallies import Holdings, Integers
from zjh.logs.sinks.chunks import BadDeal
from zjh_fast.options import option

# The frequencies get this much of `alpha` if any other check runs, and those share the rest.
_FREQUENCIES_SHARE = 0.5


@dataclass(frozen=True)
class Settings:
    """The options of an audit that are not about reading a file."""

    alpha: float = 0.01
    limit: int = 20
    row_per_hand: bool = False
    player_column: str | None = None  # or one for each seat, with commas between
    seat_column: str | None = None
    group_column: str | None = None
    winner_column: str | None = None
    winner_as: str | None = None
    shown_only: bool = False
    lang: str = "en"

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 1:
            raise ZjhError(
                f"{option('alpha')} must be between 0 and 1, such as 0.01, not {self.alpha:g}"
            )
        if self.limit < 1:
            raise ZjhError(f"{option('limit')} must be at least 1, not {self.limit}")
        if self.winner_as is not None and self.winner_column is None:
            raise ZjhError(f"{option('winner_as')} needs {option('winner_column')}")
        if self.winner_as not in (None, *READINGS):
            raise ZjhError(
                f"{option('winner_as')} must be one of {', '.join(READINGS)}, "
                f"not {quote(self.winner_as)}"
            )
        if self.lang not in ("en", "zh"):
            raise ZjhError(f"{option('lang')} must be 'en' or 'zh', not {quote(self.lang)}")

    @property
    def columns(self) -> dict[str, str]:
        """The columns named, by argument."""
        arguments = ("player_column", "seat_column", "group_column", "winner_column")
        return {name: column for name in arguments if (column := getattr(self, name)) is not None}


class Auditor:
    """Takes a log file by file, then reports on it as a whole."""

    def __init__(self, settings: Settings) -> None:
        special_functions()  # a missing SciPy is reported before a long log is read
        self._settings = settings
        self._deals: Listing[ImpossibleDeal] = Listing()
        self._hands = 0
        self._games: Counter[str] = Counter()
        self._names = {scope: Names(scope) for scope in NAMED_SCOPES}
        self._positions = 0
        self._hand_columns: set[tuple[str, ...]] = set()
        self._frequencies, self._best_hand = FrequencyCheck(), BestHandCheck()
        self._meetings, self._peeking = MeetingsCheck(), PeekingCheck()
        self._winners = None
        if settings.winner_column is not None:
            self._winners = WinnerCheck(
                settings.winner_column,
                settings.winner_as,
                settings.limit,
                shown_only=settings.shown_only,
            )

    def add_deals(self, chunks: Iterable[Deals]) -> None:
        """The deals of one file, which counts its own from 1."""
        before = None
        self._start_file()
        for deals in chunks:
            numbers, bad = deals.chunk.deal, deals.chunk.bad
            if before is None:
                before = min([*numbers[:1].tolist(), *(deal.deal for deal in bad)]) - 1
            numbers -= before
            self._add_impossible(deals.file, [b._replace(deal=b.deal - before) for b in bad])
            if len(numbers):
                self._add_deals(deals, self._settings.player_column or deals.player_column)

    def add_games(self, file: str, games: Iterable[SavedGame | BadDeal]) -> None:
        """Games bring their own rules, players and decisions."""
        self._start_file()
        for batch in batches_of(games, file, self._settings.columns, self._games):
            if isinstance(batch, PlayedDeals):
                groups = self._add_deals(batch, self._settings.player_column or PLAYERS)
                self._peeking.add(batch, batch.decisions, groups)
            else:
                self._add_impossible(file, [batch])

    def report(self, files: list[str]) -> Report:
        settings, names = self._settings, self._scopes()
        frequencies = best_hand = meetings = peeking = None
        selected = False
        if self._hands and not settings.shown_only:
            # Hands can meet wherever one of them can be the best.
            others = 2 * self._best_hand.has_trials + self._peeking.has_trials
            budget = Budget(settings.alpha, _FREQUENCIES_SHARE if others else 1, settings.limit)
            frequencies = self._frequencies.judge(names, budget)
            budget = budget._replace(share=(1 - _FREQUENCIES_SHARE) / max(others, 1))
            best_hand = self._best_hand.judge(names, budget)
            meetings = self._meetings.judge(names, budget) if best_hand else None
            favoured = favoured_in(best_hand)
            peeking = self._peeking.judge(names, budget, favoured)
            if not self._games and lacks_weak_hands(frequencies.scopes["all"].listed[0]):
                selected = looks_selected(self._frequencies, names, favoured)
        return Report(
            files=files,
            alpha=settings.alpha,
            hands=self._hands,
            deals=self._deals,
            games=dict(self._games),
            winners=self._winners.result if self._winners else None,
            frequencies=frequencies,
            best_hand=None if selected else best_hand,
            meetings=None if selected else meetings,
            peeking=peeking,
            shown_only=settings.shown_only,
            looks_selected=selected,
            seats_by_position=settings.seat_column is None,
            group_column=settings.group_column,
            lang=settings.lang,
        )

    def _start_file(self) -> None:
        if self._winners:
            self._winners.start_file()

    def _add_impossible(self, file: str, bad: list[BadDeal]) -> None:
        self._deals.count += len(bad)
        self._deals.flagged += len(bad)
        for deal in bad[: self._settings.limit - len(self._deals.listed)]:
            self._deals.listed.append(ImpossibleDeal(file, deal.line, deal.deal, deal.message))

    def _add_deals(self, deals: Deals, player_column: str | None) -> dict[Scope, Integers]:
        """Returns each hand's group in each scope."""
        settings, chunk = self._settings, deals.chunk
        self._deals.count += len(deals.sizes)
        self._hands += len(chunk.cards)
        self._hand_columns.add(tuple(chunk.hand_columns))
        self._positions = max(self._positions, int(chunk.seat.max()) + 1)

        columns = player_column, settings.group_column, settings.seat_column
        texts: dict[Scope, Texts] = {
            scope: deals.by_hand(column, f"{scope}_column", one_for_all=scope == "group")
            for scope, column in zip(NAMED_SCOPES, columns, strict=True)
            if column is not None
        }
        groups: dict[Scope, Integers] = {
            "all": np.zeros_like(chunk.deal),
            "seat": chunk.seat.astype(np.int64),
            **{scope: self._names[scope].groups(names) for scope, names in texts.items()},
        }
        if self._winners:
            self._winners.add(deals, texts.get("seat"), texts.get("player"))
        if not settings.shown_only:
            deal_by_hand = np.arange(len(deals.sizes)).repeat(deals.sizes)
            held = {scope: Holdings(group, deal_by_hand) for scope, group in groups.items()}
            for check in (self._frequencies, self._best_hand, self._meetings):
                check.add(deals, held)
        return groups

    def _scopes(self) -> dict[Scope, Sequence[str]]:
        """The names of the groups in each scope that has any."""
        names: dict[Scope, Sequence[str]] = {"all": ["all hands"]}
        names |= {scope: of.in_order() for scope, of in self._names.items()}
        if self._settings.seat_column is None:
            names["seat"] = self._position_names()
        seated = self._frequencies.counts("seat", len(names["seat"])).hands
        if seated.max(initial=0) == self._hands:
            del names["seat"]  # one seat, with the same hands again
        return {scope: of for scope, of in names.items() if of}

    def _position_names(self) -> list[str]:
        """Seat numbers, each with its column's name if every file calls it the same."""
        columns = next(iter(self._hand_columns), ())
        if len(self._hand_columns) > 1 or len(columns) < self._positions:
            return [str(seat) for seat in range(self._positions)]
        return [f"{seat} ({columns[seat]})" for seat in range(self._positions)]
