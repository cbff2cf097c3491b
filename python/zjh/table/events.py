"""What has happened in a game, as one viewer may know it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from zjh.table.actions import StepKind
from zjh.table.betting import Betting, Reason
from zjh.table.dealt import DealtCards, Hands, hand_to_json
from zjh.table.settlement import Result, TransferKind
from zjh_fast.codec import Codec

EventKind = Literal["deal", "ante", StepKind, "showdown", "reveal", TransferKind, "end"]
# kind, (turn, round, stake), seat, amount, target, loser, reason: an Event's public fields.
_Fact = tuple[
    EventKind, tuple[int, int, int], int | None, int, int | None, int | None, Reason | None
]


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened. `docs/table.md` lists the kinds and the fields that each uses.

    Every viewer gets the same events, and they differ only in `hands`. An event never changes.

    Attributes:
        index: Its position among the game's events, from 0.
        kind: What happened, such as "call" or "win".
        turn: The turn in which it happened, from 0.
        round: The round in which it happened, from 1.
        stake: The stake after it.
        seat: The seat that acted, paid or was paid, or else None.
        amount: The chips that were paid or received, or else 0.
        target: The seat that was challenged, or that collects a bonus, or else None.
        loser: The seat that lost a comparison, or else None.
        reason: Why a showdown was forced or the game ended, or else None.
        hands: By seat, the hand if this event shows it to this viewer, or else None.
    """

    index: int
    kind: EventKind
    turn: int
    round: int
    stake: int
    seat: int | None
    amount: int
    target: int | None
    loser: int | None
    reason: Reason | None
    hands: Hands

    def to_dict(self, *, codec: Codec | str | None = None) -> dict[str, Any]:
        """Plain JSON values, safe to send to the viewer. Cards are text, or `codec`'s numbers."""
        return {
            "index": self.index,
            "kind": self.kind,
            "turn": self.turn,
            "round": self.round,
            "stake": self.stake,
            "seat": self.seat,
            "amount": self.amount,
            "target": self.target,
            "loser": self.loser,
            "reason": self.reason,
            "hands": [hand_to_json(hand, codec) for hand in self.hands],
        }


@lru_cache(maxsize=256)
def _opening(order: tuple[int, ...], ante: int) -> tuple[_Fact, ...]:
    start = 0, 1, ante
    antes: list[_Fact] = [("ante", start, seat, ante, None, None, None) for seat in order]
    return ("deal", start, order[-1], 0, None, None, None), *antes


class EventLog:
    """The public facts of a game, from the deal on. Cards join them when read for a viewer.

    The moment of a fact is the turn and round of the step that caused it, and the stake after it.
    """

    __slots__ = ("facts",)

    def __init__(self, betting: Betting) -> None:
        self.facts = list(_opening(betting.order, betting.ante))

    def copy(self) -> EventLog:
        twin = EventLog.__new__(EventLog)
        twin.facts = self.facts[:]
        return twin

    def add(self, kind: EventKind, seat: int | None = None, reason: Reason | None = None) -> None:
        """Record what follows from the latest step."""
        self.facts.append((kind, self.facts[-1][1], seat, 0, None, None, reason))

    def add_ending(self, result: Result) -> None:
        facts, moment = self.facts, self.facts[-1][1]
        facts.append(("reveal", moment, None, 0, None, None, None))
        for kind, seat, amount, collector in result.transfers:
            facts.append((kind, moment, seat, amount, collector, None, None))
        facts.append(("end", moment, None, 0, None, None, result.reason))

    def read(self, cards: DealtCards, viewer: int | None, since: int) -> list[Event]:
        facts, shown = enumerate(self.facts[since:], since), cards.shown_by_event
        return [
            Event(index, kind, *moment, seat, amount, target, loser, reason, shown(viewer, index))
            for index, (kind, moment, seat, amount, target, loser, reason) in facts
        ]
