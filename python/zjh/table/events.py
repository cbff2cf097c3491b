"""What has happened in a game, as one viewer may know it."""

from __future__ import annotations

from typing import Literal

from msgspec.structs import replace

from zjh.table import wire
from zjh.table.cards import hand_to_json
from zjh.table.dealt import Hands
from zjh.table.moves import ActionKind, Reason
from zjh.table.results import TransferKind
from zjh.table.rule_types import Amount, Count
from zjh_fast.codec import Codec

EventKind = Literal[
    "deal",
    "ante",
    ActionKind,
    "forfeit",
    "leave",
    "void",
    "showdown",
    "reveal",
    TransferKind,
    "end",
]
EventReason = Literal[Reason, "timeout"]


class Event(wire.Sent, frozen=True):
    """One thing that happened. `docs/protocol.md` lists the kinds and the fields that each uses.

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
        reason: Why a showdown was forced or the game ended, "timeout" on a forfeit, or else None.
        hands: By seat, the hand if this event shows it to this viewer, or else None.
        codec: The game's codec if the event shows a hand, or else None. It is not in the JSON.
    """

    index: Count
    kind: EventKind
    turn: Count
    round: Amount
    stake: Amount
    seat: Count | None
    amount: Count
    target: Count | None
    loser: Count | None
    reason: EventReason | None
    hands: Hands
    codec: Codec | None = None

    @classmethod
    def from_dict(cls, data: object, codec: Codec | str | None = None) -> Event:
        """Return the event that `to_dict` described. Cards that are numbers need their `codec`.

        Raises:
            FileFormatError: The values are not those of an event.
        """
        codec = wire.optional_codec(codec)
        event = wire.read({**data, "codec": None} if isinstance(data, dict) else data, cls, codec)
        return showing(event, event.hands, codec)

    def _sendable(self, codec: Codec | None) -> Event:
        if not any(self.hands):
            return self
        codec = codec or self.codec
        return replace(self, hands=[hand_to_json(hand, codec) for hand in self.hands], codec=None)


def showing(event: Event, hands: Hands, codec: Codec | None) -> Event:
    """Add to a public event the hands that it shows to one viewer."""
    return replace(event, hands=hands, codec=codec) if any(hands) else event
