"""A game's steps as events, which are written only when someone asks for them.

A `Game` records only its steps. It writes their events when a view or the events are first asked
for, so bare play and loading a save don't pay for them.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from zjh.table.betting import Betting
from zjh.table.dealt import DealtCards
from zjh.table.events import Event, EventKind, EventReason
from zjh.table.moves import REASONS, PlayedStep, Reason
from zjh.table.results import Result, transfers


class Story:
    """`log` holds the public events, and `cards` knows which of them show whom a hand."""

    def __init__(self, game: Betting, cards: DealtCards) -> None:
        self.cards = cards
        self.log = list(_opening(tuple(game.order[: game.seats]), game.ante))
        self.steps_told = 0
        self._out: set[int] = set()
        self._has_ended = False

    def catch_up(self, steps: Sequence[PlayedStep], game: Betting, result: Result) -> None:
        for step in steps[self.steps_told :]:
            if step[1] == "show" and not self._has_ended:  # only a show can follow the end
                self._end(game, result)
            self._tell(step)
        self.steps_told = len(steps)
        if game.reason and not self._has_ended:
            self._end(game, result)

    def _tell(self, step: PlayedStep) -> None:
        seat, kind, number, price, turn, round_, duels = step
        log, cards = self.log, self.cards
        index, hidden = len(log), log[0].hands
        stake = number if kind == "raise_to" else log[-1].stake
        reason: EventReason | None = None
        if kind == "timeout":
            kind, reason = "forfeit", "timeout"
        for target, loser in duels:
            cards.compare(seat, target, loser, len(log))
            log.append(
                Event(len(log), kind, turn, round_, stake, seat, price, target, loser, None, hidden)
            )
            self._out.add(loser)
            price = 0
        if duels:
            return
        actor = None if kind == "void" else seat
        log.append(
            Event(index, kind, turn, round_, stake, actor, price, None, None, reason, hidden)
        )
        if kind == "look":
            cards.show_own(seat, index)
        elif kind == "show":
            cards.show_to_all(seat, index)
        elif kind in ("fold", "forfeit", "leave") and seat not in self._out:
            self._out.add(seat)
            if kind == "leave":
                self._add_sequel("forfeit", seat)

    def _end(self, game: Betting, result: Result) -> None:
        self._has_ended, reason = True, REASONS[game.reason]
        if game.players_in > 1 and reason != "void":
            self._add_sequel("showdown", reason=reason)
        self.cards.reveal(game, result.collectors, len(self.log))
        self._add_sequel("reveal")
        for kind, seat, amount, collector in transfers(game, result):
            self._add_sequel(kind, seat, amount, collector)
        self._add_sequel("end", reason=reason)

    def _add_sequel(
        self,
        kind: EventKind,
        seat: int | None = None,
        amount: int = 0,
        target: int | None = None,
        reason: Reason | None = None,
    ) -> None:
        """Record what follows from the latest step, in that step's turn and round."""
        index, last = len(self.log), self.log[-1]
        when = last.turn, last.round, last.stake
        self.log.append(Event(index, kind, *when, seat, amount, target, None, reason, last.hands))


@lru_cache(maxsize=256)
def _opening(order: tuple[int, ...], ante: int) -> tuple[Event, ...]:
    deal = Event(0, "deal", 0, 1, ante, order[-1], 0, None, None, None, (None,) * len(order))
    antes = (
        replace(deal, index=n, kind="ante", seat=s, amount=ante) for n, s in enumerate(order, 1)
    )
    return deal, *antes
