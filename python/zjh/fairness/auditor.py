"""The one pass over a log: each chunk is counted and checked, then let go."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from zjh.fairness.counts import Counts, Names
from zjh.fairness.deals import Deals
from zjh.fairness.frequencies import Scope, judge_frequencies
from zjh.fairness.report import Frequencies, ImpossibleDeal, Listing, Report
from zjh.fairness.winners import WinnerCheck
from zjh.files.chunks import DealChunk
from zjh.files.reader import BadDeal
from zjh_fast.evaluator import Evaluator
from zjh_fast.ranking import Ranking


@dataclass(frozen=True)
class Settings:
    """The options of `zjh audit` that are not about reading a file."""

    ranking: Ranking = field(default_factory=Ranking)
    alpha: float = 0.01
    limit: int = 20
    row_per_hand: bool = False
    player_column: str | None = None  # or one for each seat, with commas between
    seat_column: str | None = None
    winner_column: str | None = None
    winner_as: str | None = None
    shown_only: bool = False


class Auditor:
    """Takes a log file by file, then reports on it as a whole."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._evaluator = Evaluator(settings.ranking)
        self._files: list[str] = []
        self._deals: Listing[ImpossibleDeal] = Listing()
        self._overall, self._seats, self._players = Counts(), Counts(), Counts()
        self._seat_names, self._player_names = Names("seat"), Names("player")
        self._hand_columns: set[tuple[str, ...]] = set()
        self._winners = None
        if settings.winner_column is not None:
            self._winners = WinnerCheck(
                settings.winner_column, settings.winner_as, self._evaluator, settings.limit
            )

    def add_file(self, file: str, chunks: Iterable[DealChunk]) -> None:
        self._files.append(file)
        if self._winners:
            self._winners.start_file()
        for chunk in chunks:
            self._add_impossible(file, chunk.bad)
            if len(chunk.cards):
                self._add_deals(Deals(chunk, file, row_per_hand=self._settings.row_per_hand))

    def report(self) -> Report:
        hands = int(self._overall.hands.sum())
        testable = hands and not self._settings.shown_only
        return Report(
            files=self._files,
            alpha=self._settings.alpha,
            hands=hands,
            deals=self._deals,
            winners=self._winners.result if self._winners else None,
            frequencies=self._frequencies() if testable else None,
            shown_only=self._settings.shown_only,
        )

    def _add_impossible(self, file: str, bad: list[BadDeal]) -> None:
        self._deals.count += len(bad)
        self._deals.flagged += len(bad)
        for deal in bad[: self._settings.limit - len(self._deals.listed)]:
            self._deals.listed.append(ImpossibleDeal(file, deal.line, deal.deal, deal.message))

    def _add_deals(self, deals: Deals) -> None:
        settings, chunk = self._settings, deals.chunk
        self._deals.count += len(deals.sizes)
        self._hand_columns.add(tuple(chunk.hand_columns))
        hands = (
            chunk.deal - chunk.deal[0],
            self._evaluator.category_batch(chunk.cards),
            chunk.cards,
        )
        self._overall.add(np.zeros_like(chunk.deal), *hands)
        seats = players = None
        if settings.seat_column is None:
            self._seats.add(chunk.seat.astype(np.int64), *hands)
        else:
            seats = deals.by_hand(settings.seat_column, "--seat-column")
            self._seats.add(self._seat_names.groups(seats), *hands)
        if settings.player_column is not None:
            players = deals.by_hand(settings.player_column, "--player-column")
            self._players.add(self._player_names.groups(players), *hands)
        if self._winners:
            self._winners.add(deals, seats, players)

    def _frequencies(self) -> Frequencies:
        overall = Scope(["all hands"], self._overall)
        by_position = self._settings.seat_column is None
        names = self._position_names() if by_position else self._seat_names.in_order()
        seats = _scope(names, self._seats)
        if seats and np.array_equal(seats.counts.hands, self._overall.hands):
            seats = None  # one seat, with the same hands again
        players = _scope(self._player_names.in_order(), self._players)
        return judge_frequencies(
            overall, seats, players, alpha=self._settings.alpha, limit=self._settings.limit
        )

    def _position_names(self) -> list[str]:
        """Seat numbers, each with its column's name if every file calls it the same."""
        seats = len(self._seats)
        columns = next(iter(self._hand_columns))
        if len(self._hand_columns) > 1 or len(columns) < seats:
            return [str(seat) for seat in range(seats)]
        return [f"{seat} ({columns[seat]})" for seat in range(seats)]


def _scope(names: list[str], counts: Counts) -> Scope | None:
    """The groups that have any hands."""
    used = np.flatnonzero(counts.hands)
    if len(used) < len(names):
        names, counts = [names[group] for group in used], counts[used]
    return Scope(names, counts) if names else None
