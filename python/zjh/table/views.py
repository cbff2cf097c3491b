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
    """One seat, as a viewer may know it.

    Attributes:
        seat: The seat's number, from 0.
        stack: The chips that the player has now.
        paid: The chips that they have paid in this game, with the ante and before any refund.
        looked: Whether they have looked at their cards.
        is_in: Whether they are still in the game.
        bets_left: How many more calls and raises they may make, or None if there is no limit.
        hand: Their hand if the viewer may see it, or else None.
        shoved: Whether they have shoved.
        has_left: Whether they left the table during this game.
    """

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
    """All that one viewer may know of a game at one moment. It has no link to the game.

    Attributes:
        version: The version of this format.
        viewer: The viewer's seat, or None for a spectator.
        turn: How many turns have ended.
        round: The round, from 1.
        actor: The seat whose turn it is, or None once the game is over.
        dealer: The dealer's seat.
        ante: The chips that each player paid to be dealt in.
        stake: What a call costs a blind player.
        max_stake: The highest stake in chips, or None if there is no limit.
        cap: The most chips that one player can pay in this game, or None if there is no cap.
        pot: The chips paid so far, or 0 once they have been paid out.
        seats: A `SeatView` for each seat.
        legal_actions: What the viewer may do now.
        event_count: How many events there have been. Pass it as `since` to get the later ones.
        reason: What ended the game, or None while it is running.
        winners: The winning seats, ascending; empty until the game is over.
        payoffs: Net chips by seat; empty until the game is over.
        rake: The chips that the house took; 0 until the game is over.
        shove_price: What a shove costs once a player has shoved, or else None.
    """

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
        """Whether the game has ended."""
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
