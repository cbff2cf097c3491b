"""A game at one moment, as one viewer may know it."""

from dataclasses import dataclass
from typing import Any

from zjh.table.actions import LegalAction
from zjh.table.betting import Betting, Reason
from zjh.table.dealt import Hands, hand_to_json
from zjh.table.settlement import Result
from zjh_fast.codec import Codec
from zjh_fast.hand import Hand

_VIEW_VERSION = 1


@dataclass(frozen=True, slots=True)
class SeatView:
    """One seat. `hand` is None unless the viewer may see it, and `bets_left` with no limit."""

    seat: int
    stack: int
    paid: int
    looked: bool
    is_in: bool
    bets_left: int | None
    hand: Hand | None
    shoved: bool = False
    has_left: bool = False

    def to_dict(self, *, codec: Codec | str | None = None) -> dict[str, Any]:
        """Plain JSON values, safe to send to the viewer. Cards are text, or `codec`'s numbers."""
        return {
            "seat": self.seat,
            "stack": self.stack,
            "paid": self.paid,
            "looked": self.looked,
            "is_in": self.is_in,
            "bets_left": self.bets_left,
            "hand": hand_to_json(self.hand, codec),
            **({"shoved": True} if self.shoved else {}),
            **({"has_left": True} if self.has_left else {}),
        }


@dataclass(frozen=True, slots=True)
class View:
    """All that `viewer` (a seat, or None for a spectator) may know. It has no link to the game."""

    version: int
    viewer: int | None
    turn: int
    round: int
    actor: int | None
    dealer: int
    ante: int
    stake: int
    max_stake: int | None
    cap: int | None
    pot: int
    seats: tuple[SeatView, ...]
    legal_actions: tuple[LegalAction, ...]
    event_count: int
    reason: Reason | None
    winners: tuple[int, ...]
    payoffs: tuple[int, ...]
    rake: int
    shove_price: int | None = None

    @property
    def is_over(self) -> bool:
        return self.actor is None

    @property
    def hands(self) -> tuple[Hand | None, ...]:
        """By seat, the hand if the viewer may see it, or None."""
        return tuple(seat.hand for seat in self.seats)

    def to_dict(self, *, codec: Codec | str | None = None) -> dict[str, Any]:
        """Plain JSON values, safe to send to the viewer. Cards are text, or `codec`'s numbers."""
        return {
            "version": self.version,
            "viewer": self.viewer,
            "turn": self.turn,
            "round": self.round,
            "actor": self.actor,
            "dealer": self.dealer,
            "ante": self.ante,
            "stake": self.stake,
            "max_stake": self.max_stake,
            "cap": self.cap,
            "pot": self.pot,
            "seats": [seat.to_dict(codec=codec) for seat in self.seats],
            "legal_actions": [action.to_dict() for action in self.legal_actions],
            "event_count": self.event_count,
            "is_over": self.is_over,
            "reason": self.reason,
            "winners": list(self.winners),
            "payoffs": list(self.payoffs),
            "rake": self.rake,
            **({"shove_price": self.shove_price} if self.shove_price else {}),
        }


def build_view(
    viewer: int | None,
    betting: Betting,
    shown: Hands,
    legal: tuple[LegalAction, ...],
    result: Result,
    event_count: int,
) -> View:
    """Put a view together from the public state and the hands that the viewer is shown."""
    seats = tuple(
        SeatView(
            seat=seat,
            stack=betting.stacks[seat],
            paid=betting.paid[seat],
            looked=betting.looked[seat],
            is_in=seat in betting.seats_in,
            bets_left=betting.bets_left(seat),
            hand=hand,
            shoved=seat in betting.shoved,
            has_left=seat in betting.left,
        )
        for seat, hand in enumerate(shown)
    )
    return View(
        version=_VIEW_VERSION,
        viewer=viewer,
        turn=betting.turn,
        round=betting.round,
        actor=betting.actor,
        dealer=betting.dealer,
        ante=betting.ante,
        stake=betting.stake,
        max_stake=betting.max_stake,
        cap=betting.cap,
        pot=betting.pot,
        seats=seats,
        legal_actions=legal,
        event_count=event_count,
        reason=result.reason,
        winners=result.winners,
        payoffs=result.payoffs,
        rake=result.rake,
        shove_price=betting.shove_price,
    )
