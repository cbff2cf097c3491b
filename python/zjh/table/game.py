"""One game, from the antes to the payout."""

from __future__ import annotations

import json
import random
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from zjh.errors import FileFormatError, ZjhError, quote, whole_number
from zjh.table import saved
from zjh.table.betting import Betting, Reason
from zjh.table.cards import checked_codec, checked_hands, hand_to_json
from zjh.table.checks import PlayerId, checked_players, meta_text
from zjh.table.dealt import DealtCards
from zjh.table.events import Event, EventReason, add_ending, add_sequel, opening, showing
from zjh.table.legality import actors_actions, check_running, checked_seat, legal_actions, price_of
from zjh.table.locks import Lock, locked
from zjh.table.moves import LegalAction, StepKind, check_dated, needs_turn, read_message
from zjh.table.refusals import refusal
from zjh.table.rules import Rules, checked_rules
from zjh.table.settlement import Result, settle
from zjh.table.shuffle import deal_hands
from zjh.table.views import View, public_view, with_hand
from zjh.table.wire import optional_codec
from zjh_fast.codec import Codec
from zjh_fast.hand import Hand

if TYPE_CHECKING:
    from zjh.table.seals import Seal, SealedDeal

_UNFINISHED = Result()


class Game:
    """A game between seats 0, 1, ... that hold `stacks`. It starts with the antes paid.

    The cards are `hands` (by seat) if given, or else shuffled with `rng` (a generator or a seed),
    or else with the operating system's randomness. `players` (by seat) and `meta` are only kept
    and saved. With a `codec`, every integer card in `hands`, views and events is the server's own.

    An action that is refused raises `IllegalActionError` and changes nothing. Threads may share a
    game. It knows every card: send players only `view` and `events`.
    """

    def __init__(
        self,
        rules: Rules,
        stacks: Iterable[int],
        dealer: int = 0,
        *,
        hands: Iterable[Any] | None = None,
        rng: random.Random | int | None = None,
        players: Iterable[PlayerId | None] | None = None,
        meta: dict[str, Any] | None = None,
        codec: Codec | str | None = None,
    ) -> None:
        self._lock = Lock()
        self._betting = betting = Betting(checked_rules(rules), stacks, dealer)
        seats = len(betting.order)
        self._players = None if players is None else checked_players(players, seats)
        self._meta = meta_text(meta)
        codec = None if codec is None else checked_codec(codec, rules.ranking)
        self._number: int | None = None  # at a table
        if hands is None:
            dealt = deal_hands((betting.dealer, *betting.order[:-1]), rng, rules._deck)
        else:
            dealt = checked_hands(hands, seats, rules.ranking, codec)
        self._cards = DealtCards(rules, dealt, codec)
        self._sealed: SealedDeal | None = None
        self._result = _UNFINISHED
        self._history: list[tuple[int | None, StepKind, int]] = []  # with the stake or target
        self._log = list(opening(betting.order, betting.ante))  # the events, without any hand
        if betting.actor is None:
            self._finish()
        else:
            self._legal = actors_actions(betting, betting.actor, {})

    def __repr__(self) -> str:
        state = "over" if self.is_over else f"seat {self.actor} to act, pot {self.pot}"
        return f"<Game of {len(self.stacks)} players, round {self.round}, {state}>"

    @locked
    def __copy__(self) -> Game:
        """A game of its own, to try moves on. A shallow copy would move this game's chips."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin._betting, twin._cards = self._betting.copy(), self._cards.copy()
        twin._history, twin._log = self._history[:], self._log[:]
        twin._lock = Lock()
        return twin

    # What everyone may know

    @property
    def rules(self) -> Rules:
        """The rules of this game."""
        return self._betting.rules

    @property
    def dealer(self) -> int:
        """The dealer's seat."""
        return self._betting.dealer

    @property
    def actor(self) -> int | None:
        """The seat whose turn it is, or None once the game is over."""
        return self._betting.actor

    @property
    def turn(self) -> int:
        """How many turns have ended."""
        return self._betting.turn

    @property
    def round(self) -> int:
        """The actor's n-th turn is in round n."""
        return self._betting.round

    @property
    def ante(self) -> int:
        """The chips that each player paid to be dealt in."""
        return self._betting.ante

    @property
    def stake(self) -> int:
        """What a call costs a blind player."""
        return self._betting.stake

    @property
    @locked
    def pot(self) -> int:
        """The chips paid so far, or 0 once they have been paid out."""
        return self._betting.pot

    @property
    @locked
    def stacks(self) -> tuple[int, ...]:
        """The chips that each seat has now. After the end, they include the payout."""
        return tuple(self._betting.stacks)

    @property
    def starting_stacks(self) -> tuple[int, ...]:
        """The stacks before the antes."""
        return self._betting.starting_stacks

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._betting.actor is None

    @property
    @locked
    def reason(self) -> Reason | None:
        """What ended the game, or None while it is running."""
        return self._result.reason

    @property
    @locked
    def winners(self) -> tuple[int, ...]:
        """The winning seats, ascending; empty until the game is over."""
        return self._result.winners

    @property
    @locked
    def payoffs(self) -> tuple[int, ...]:
        """Net chips by seat; empty until the game is over. With `rake` they sum to zero."""
        return self._result.payoffs

    @property
    @locked
    def rake(self) -> int:
        """The chips that the house took; 0 until the game is over."""
        return self._result.rake

    @property
    def seal(self) -> Seal | None:
        """What the server promised before a sealed deal."""
        return None if self._sealed is None else self._sealed.seal

    def legal_actions(self) -> tuple[LegalAction, ...]:
        """What the actor may do. A view lists its viewer's, such as a look out of turn."""
        return self._legal

    # What one viewer may know

    def view(self, viewer: int | None) -> View:
        """The game as a seat sees it, or with None as a spectator does."""
        with self._lock:
            viewer, public = self._checked_viewer(viewer), self._public_view()
            seats = list(public.seats)
            for seat in self._cards.seats_shown_to(viewer):
                seats[seat] = with_hand(seats[seat], self._cards)
            legal = self._legal_for(viewer)
        return replace(public, viewer=viewer, seats=tuple(seats), legal_actions=legal)

    def events(self, viewer: int | None, since: int = 0) -> list[Event]:
        """What has happened, as the viewer may know it, from the event whose index is `since`."""
        viewer, since = self._checked_viewer(viewer), whole_number("since", since)
        if since < 0:
            raise ZjhError(f"since must be at least 0, not {quote(since)}")
        with self._lock:
            events, cards = self._log[since:], self._cards
            for index, seats in cards.events_showing(viewer, since):
                events[index - since] = showing(self._log[index], cards.only(seats), cards.codec)
        return events

    @locked
    def receipt(self, viewer: int | None) -> dict[str, Any]:
        """The proof of a sealed deal, for `zjh.verify`. It opens only the hands in their view."""
        shown = self._cards.seats_shown_to(self._checked_viewer(viewer))
        if self._sealed is None:
            raise refusal("not_sealed")
        return self._sealed.receipt(self._cards.only(shown))

    def _public_view(self) -> View:
        return public_view(self._betting, self._result, self._number, len(self._log))

    def _checked_viewer(self, viewer: int | None) -> int | None:
        return None if viewer is None else checked_seat(self._betting, viewer)

    def _legal_for(self, seat: int | None) -> tuple[LegalAction, ...]:
        if seat is None:
            return ()
        return self._legal if seat == self._betting.actor else legal_actions(self._betting, seat)

    # Actions

    def apply(self, seat: int, message: object) -> None:
        """Act on a client's decoded JSON, such as `{"kind": "raise_to", "stake": 20, "turn": 3}`.

        `seat` must come from the server's own record of who sent it. Whatever is wrong with
        `message` is an `IllegalActionError`. It may also be a `LegalAction` that is on offer now,
        at the same cost. A raise then goes to its `min_stake`.
        """
        with self._lock:
            if type(seat) is int and seat == self._betting.actor:
                for action in self._legal:
                    if action is message:  # our own offer needs no checking
                        number = action.min_stake or action.target or 0
                        return self._play(seat, action.kind, action.cost, number)
            self._apply(checked_seat(self._betting, seat), message)

    def _apply(self, seat: int, message: object, *, at_table: bool = False) -> None:
        betting = self._betting
        kind, number, turn = read_message(message)
        if turn is not None and turn != betting.turn and needs_turn(betting.rules, kind):
            check_running(betting)
            raise refusal("stale_turn", sent=turn, turn=betting.turn)
        if at_table and isinstance(message, dict) and (turn is None or "game" not in message):
            check_dated(message, kind, betting.rules, in_turn=seat == betting.actor)
        price = price_of(betting, self._legal_for(seat), seat, kind, number)
        if type(message) is LegalAction and message.cost != price:
            raise refusal("stale_action", seat=seat, offered=message.cost, cost=price)
        self._play(seat, kind, price, number)

    def look(self, seat: int) -> None:
        """See one's own cards, and pay more from now on. The turn goes on."""
        self._act(seat, "look")

    def call(self, seat: int) -> None:
        """Pay the stake, or `seen_factor` times that after looking."""
        self._act(seat, "call")

    def raise_to(self, seat: int, stake: int) -> None:
        """Set a higher stake, and pay one call at it."""
        self._act(seat, "raise_to", whole_number("the stake", stake))

    def compare(self, seat: int, target: int) -> None:
        """Pay to compare hands with `target`. The weaker is out, or in a tie the challenger."""
        self._act(seat, "compare", whole_number("the target", target))

    def all_in(self, seat: int) -> None:
        """With too few chips for anything else, pay them all and challenge the others in turn."""
        self._act(seat, "all_in")

    def shove(self, seat: int) -> None:
        """Pay the most that everyone in can pay. The others must pay it too, or fold."""
        self._act(seat, "shove")

    def fold(self, seat: int) -> None:
        """Give up the game and the chips paid."""
        self._act(seat, "fold")

    def show(self, seat: int) -> None:
        """After the end, make one's hand public."""
        self._act(seat, "show")

    @locked
    def forfeit(self, seat: int) -> None:
        """Fold for a player who has left or timed out, at any moment.

        Does nothing if they are already out or the game is over.
        """
        seat = checked_seat(self._betting, seat)
        if not self.is_over and seat in self._betting.seats_in:
            self._act(seat, "forfeit")

    @locked
    def void(self) -> None:
        """End a running game with no winner, and give back what was paid."""
        betting = self._betting
        check_running(betting)
        self._history.append((None, "void", 0))
        add_sequel(self._log, "void")
        self._log[-1] = replace(self._log[-1], turn=betting.turn, round=betting.round)
        betting.void()
        self._finish()

    def _act(self, seat: int, kind: StepKind, number: int = 0) -> None:
        with self._lock:
            if type(seat) is int and seat == self._betting.actor:
                legal = self._legal
            else:
                seat = checked_seat(self._betting, seat)
                legal = self._legal_for(seat)
            self._play(seat, kind, price_of(self._betting, legal, seat, kind, number), number)

    def _play(self, seat: int, kind: StepKind, price: int, number: int) -> None:
        """Carry out a legal step, and log it with whatever cards it brings into play."""
        betting, log = self._betting, self._log
        turn, round_ = betting.turn, betting.round
        self._history.append((seat, kind, number))
        reason: EventReason | None = None
        if kind == "timeout":
            kind, reason = "forfeit", "timeout"
        forfeits = kind == "leave" and seat in betting.seats_in
        betting.play(seat, kind, price, number)
        stake, hidden = betting.stake, log[0].hands
        if betting.duel is None:
            log.append(
                Event(len(log), kind, turn, round_, stake, seat, price, None, None, reason, hidden)
            )
            if kind == "look":
                self._cards.show_own(seat, len(log) - 1)
            elif kind == "show":
                return self._cards.show_to_all(seat, len(log) - 1)
            elif forfeits:
                add_sequel(log, "forfeit", seat)
        while betting.duel is not None:
            target = betting.duel[1]
            loser = self._cards.compare(seat, target, len(log))
            betting.decide(loser)
            log.append(
                Event(len(log), kind, turn, round_, stake, seat, price, target, loser, None, hidden)
            )
            price = 0
        if betting.actor is None:
            self._finish()
        else:
            self._legal = actors_actions(betting, betting.actor, {})

    def _finish(self) -> None:
        betting, cards, log = self._betting, self._cards, self._log
        self._legal = ()
        winners = [] if betting.reason == "void" else betting.seats_in
        if len(winners) > 1:
            add_sequel(log, "showdown", reason=betting.reason)
            winners = cards.showdown(winners)
        categories = cards.categories() if betting.rules.bonus else ()
        self._result = result = settle(betting, winners, categories)
        betting.stacks[:] = result.stacks
        cards.reveal(betting, result.collectors, len(log))
        add_ending(log, result)

    # For the server's eyes only

    @property
    def players(self) -> tuple[PlayerId | None, ...] | None:
        """Who was dealt in, by seat, if the game was told. A `Table` tells it."""
        return self._players

    @property
    def meta(self) -> dict[str, Any]:
        """A copy of the server's own notes on this game."""
        notes: dict[str, Any] = json.loads(self._meta)
        return notes

    def all_hands(self) -> tuple[Hand, ...]:
        """Every seat's hand, for the server's records. Never send this to a client."""
        return self._cards.all_hands

    def to_json(self) -> str:
        """The rules, the deal and the actions. It holds every card: keep it on the server."""
        return saved.encode(self._to_saved())

    @classmethod
    def from_json(
        cls,
        text: str | bytes,
        *,
        max_size: int = saved.MAX_SIZE,
        codec: Codec | str | None = None,
    ) -> Game:
        """Load a saved game by replaying it. Damage of any kind is a `FileFormatError`.

        A save holds its cards as text and no codec, so pass `codec` again.
        """
        return cls.from_dict(saved.decode(text, max_size), codec=codec)

    @classmethod
    def from_dict(cls, data: object, *, codec: Codec | str | None = None) -> Game:
        """Load a saved game whose JSON has been decoded already, as `from_json` does."""
        codec = optional_codec(codec)
        with saved.reading("saved game"):
            it = saved.read_document(data, saved.SavedGame)
            rules = saved.read_rules(it.rules, it.version)
            game = cls(
                rules, it.stacks, it.dealer, hands=it.hands, players=it.players, meta=it.meta
            )
            game._number = it.table_game
            if it.seal is not None:
                game._restore_seal(it.seal)
            for count, step in enumerate(it.actions, 1):
                try:
                    number = saved.read_step(step)
                    # A forfeit that does nothing is never saved, so it is checked like the rest.
                    game.void() if step.seat is None else game._act(step.seat, step.kind, number)
                except ZjhError as error:
                    raise FileFormatError(f"step {count} is impossible: {error}") from error
        game._cards.codec = codec and checked_codec(codec, rules.ranking)
        return game

    @locked
    def _to_saved(self) -> saved.SavedGame:
        return saved.SavedGame(
            format="zjh-game",
            version=3,
            players=self._players,
            meta=self.meta,
            table_game=self._number,
            rules=self.rules._saved,
            stacks=self.starting_stacks,
            dealer=self.dealer,
            hands=[hand_to_json(hand) for hand in self.all_hands()],
            actions=[saved.write_step(*step) for step in self._history],
            seal=None if self._sealed is None else self._sealed.to_record(),
        )

    def _restore_seal(self, value: object) -> None:
        from zjh.table.seals import SealedDeal

        players = [player for player in self._players or () if player is not None]
        self._sealed = sealed = SealedDeal.from_record(value, self.rules, players)
        if (sealed.hands, sealed.seal.dealer) != (self.all_hands(), self.dealer):
            raise FileFormatError("the hands or the dealer are not those of the seal")
