"""A game at one moment, as one viewer may know it."""

from __future__ import annotations

from typing import Final, Literal

from msgspec.structs import replace

from zjh.errors import FileFormatError, quote
from zjh.table import wire
from zjh.table.betting import Betting
from zjh.table.cards import CATEGORY_NAMES, hand_to_json
from zjh.table.dealt import DealtCards
from zjh.table.forms import RulesForm
from zjh.table.moves import REASONS, LegalAction, Reason
from zjh.table.results import Result
from zjh.table.rule_types import Amount, Count
from zjh_fast.category import Category
from zjh_fast.codec import Codec
from zjh_fast.hand import Hand

_VERSION: Final = 1


class SeatView(wire.Sent, frozen=True):
    """One seat, as a viewer may know it.

    Attributes:
        seat: The seat's number, from 0.
        stack: The chips that the player has now.
        paid: The chips that they have paid in this game, with the ante and before any refund.
        looked: Whether they have looked at their cards.
        is_in: Whether they are still in the game.
        bets_left: How many more calls and raises they may make, or None if there is no limit.
        hand: Their hand if the viewer may see it, or else None.
        category: The category of `hand` under the room's ranking, or else None.
        shoved: Whether they have shoved.
        has_left: Whether they left the table during this game.
        codec: The game's codec if there is a `hand`, or else None. It is not in the JSON.
    """

    seat: Count
    stack: int
    paid: Count
    looked: bool
    is_in: bool
    bets_left: Count | None
    hand: Hand | None
    category: Category | None
    shoved: bool = False
    has_left: bool = False
    codec: Codec | None = None

    def _sendable(self, codec: Codec | None) -> SeatView:
        hand = hand_to_json(self.hand, codec or self.codec)
        name = None if self.category is None else CATEGORY_NAMES[self.category]
        return replace(self, hand=hand, category=name, codec=None)


# `Game.view` notes the room's ranking in `__dict__`, for a `Style`. It is no part of the value.
class View(wire.Sent, frozen=True, gc=True, dict=True):
    """All that one viewer may know of a game at one moment. It has no link to the game.

    Attributes:
        version: The version of this format.
        game: The table's number for the game, or None if no table dealt it.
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
        event_count: How many events there have been. With `game`, it makes a table's cursor.
        is_over: Whether the game has ended.
        reason: What ended the game, or None while it is running.
        winners: The winning seats, ascending; empty until the game is over.
        payoffs: Net chips by seat; empty until the game is over.
        rake: The chips that the house took; 0 until the game is over.
        shove_price: What a shove costs once a player has shoved, or else None.
    """

    version: Literal[1]
    game: Amount | None
    viewer: Count | None
    turn: Count
    round: Amount
    actor: Count | None
    dealer: Count
    ante: Amount
    stake: Amount
    max_stake: Amount | None
    cap: Amount | None
    pot: Count
    seats: tuple[SeatView, ...]
    legal_actions: tuple[LegalAction, ...]
    event_count: Count
    is_over: bool
    reason: Reason | None
    winners: tuple[Count, ...]
    payoffs: tuple[int, ...]
    rake: Count
    shove_price: Amount | None = None

    @property
    def hands(self) -> tuple[Hand | None, ...]:
        """By seat, the hand if the viewer may see it, or None."""
        return tuple([seat.hand for seat in self.seats])

    @classmethod
    def from_dict(cls, data: object, codec: Codec | str | None = None) -> View:
        """Return the view that `to_dict` described. Cards that are numbers need their `codec`.

        Raises:
            FileFormatError: The values are not those of a view.
        """
        codec = wire.optional_codec(codec)
        if isinstance(data, dict) and isinstance(data.get("seats"), list):
            data = {"game": None, **data, "seats": [*map(_with_category, data["seats"])]}
        view = wire.read(data, cls, codec)
        seats = [replace(seat, codec=codec) if seat.hand else seat for seat in view.seats]
        return replace(view, seats=tuple(seats))

    def _sendable(self, codec: Codec | None) -> View:
        seats = [seat if seat.hand is None else seat._sendable(codec) for seat in self.seats]
        return replace(self, seats=seats)


def _with_category(seat: object) -> object:
    """JSON holds a category by its name."""
    if not isinstance(seat, dict):
        return seat
    if (name := seat.get("category")) not in (None, *CATEGORY_NAMES):
        raise FileFormatError(f"this is not a valid View: there is no category {quote(name)}")
    return {**seat, "category": name and CATEGORY_NAMES.index(name), "codec": None}


def public_view(
    form: RulesForm, betting: Betting, result: Result, game: int | None, event_count: int
) -> View:
    """Return what everyone may know of a game. No card is within its reach."""
    is_over = betting.actor < 0
    # Keywords would double the cost of this call, which every action makes.
    return View(
        _VERSION,
        game,
        None,
        betting.turn,
        betting.round,
        None if is_over else betting.actor,
        betting.dealer,
        betting.ante,
        betting.stake,
        betting.max_stake or None,
        betting.cap or None,
        0 if is_over else betting.pot,
        form.betting.seat_views(betting, SeatView),
        (),
        event_count,
        is_over,
        REASONS[betting.reason],
        result.winners,
        result.payoffs,
        betting.rake,
        betting.shove_price or None,
    )


def with_hand(seat: SeatView, cards: DealtCards) -> SeatView:
    """Add its hand to a public seat, for a viewer who has been granted it."""
    hand, category = cards.all_hands[seat.seat], cards.category(seat.seat)
    return replace(seat, hand=hand, category=category, codec=cards.codec)
