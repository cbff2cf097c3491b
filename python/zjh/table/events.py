"""What has happened in a game, as one viewer may know it."""

from dataclasses import dataclass
from typing import Any

from zjh.table.betting import Betting
from zjh.table.dealt import DealtCards, Hands, hand_to_json

# kind, turn, round, stake, seat, amount, target, loser, reason: an Event's public fields.
_Fact = tuple[str, int, int, int, int | None, int, int | None, int | None, str | None]


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that happened. `docs/table.md` lists the kinds and the fields that each uses.

    Every viewer gets the same events under the same `index`, and they differ only in `hands`: by
    seat, the hands that this event shows to this viewer. An event never changes afterwards.
    """

    index: int
    kind: str
    turn: int
    round: int
    stake: int
    seat: int | None
    amount: int
    target: int | None
    loser: int | None
    reason: str | None
    hands: Hands

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values, safe to send to the viewer."""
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
            "hands": [hand_to_json(hand) for hand in self.hands],
        }


class EventLog:
    """The public facts of a game, from the deal on. Cards join them when read for a viewer."""

    def __init__(self, betting: Betting) -> None:
        self._betting = betting
        ante = betting.ante
        self._facts: list[_Fact] = [("deal", 0, 1, ante, betting.dealer, 0, None, None, None)]
        self._facts += [("ante", 0, 1, ante, s, ante, None, None, None) for s in betting.order]

    def __len__(self) -> int:
        return len(self._facts)

    def add(
        self,
        kind: str,
        seat: int | None = None,
        amount: int = 0,
        target: int | None = None,
        loser: int | None = None,
        reason: str | None = None,
    ) -> int:
        """Record a fact, and return its index."""
        now = self._betting
        self._facts.append(
            (kind, now.turn, now.round, now.stake, seat, amount, target, loser, reason)
        )
        return len(self._facts) - 1

    def read(self, cards: DealtCards, viewer: int | None, since: int) -> list[Event]:
        return [
            Event(index, *fact, cards.shown_by_event(viewer, index))
            for index, fact in enumerate(self._facts[since:], since)
        ]
