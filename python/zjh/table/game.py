"""One game, from the antes to the payout."""

from __future__ import annotations

import json
import random
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from zjh.errors import FileFormatError, ZjhError, quote, whole_number
from zjh.table import saved
from zjh.table.cards import checked_codec, checked_hands, hand_to_json
from zjh.table.checks import PlayerId, checked_players, meta_text
from zjh.table.dealt import DealtCards
from zjh.table.events import Event, showing
from zjh.table.forms import checked_stacks, form_for
from zjh.table.legality import check_running, checked_seat, price_of
from zjh.table.locks import Lock, locked
from zjh.table.moves import LegalAction, check_dated, needs_turn, read_message
from zjh.table.play import Play
from zjh.table.refusals import refusal
from zjh.table.rules import Rules, checked_rules
from zjh.table.shuffle import deal_hands
from zjh.table.story import Story
from zjh.table.views import View, public_view, with_hand
from zjh.table.wire import optional_codec
from zjh_fast.codec import Codec
from zjh_fast.hand import Hand

if TYPE_CHECKING:
    from zjh.table.seals import Seal, SealedDeal


class Game(Play):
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
        stacks = checked_stacks(checked_rules(rules), stacks)
        form, seats = form_for(rules, stacks), len(stacks)
        betting = form.start(stacks, dealer)
        self._players = None if players is None else checked_players(players, seats)
        self._meta = meta_text(meta)
        self._codec = None if codec is None else checked_codec(codec, rules.ranking)
        self._number: int | None = None  # at a table
        self._sealed: SealedDeal | None = None
        self._told: Story | None = None
        if hands is None:
            dealt = deal_hands((betting.dealer, *betting.order[: seats - 1]), rng, rules._deck)
        else:
            dealt = checked_hands(hands, seats, rules, self._codec)
        super().__init__(form, betting, dealt)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_told": None}

    def __copy__(self) -> Game:
        """A game of its own, to try moves on. A shallow copy would move this game's chips."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__() | {"_lock": Lock()})
        return twin

    @property
    def seal(self) -> Seal | None:
        """What the server promised before a sealed deal."""
        return None if self._sealed is None else self._sealed.seal

    # What one viewer may know

    def view(self, viewer: int | None) -> View:
        """The game as a seat sees it, or with None as a spectator does."""
        with self._lock:
            viewer, story = self._checked_viewer(viewer), self._story()
            public = self._public_view(story)
            seats = list(public.seats)
            for seat in story.cards.seats_shown_to(viewer):
                seats[seat] = with_hand(seats[seat], story.cards)
            legal = self._legal_for(viewer)
        view = replace(public, viewer=viewer, seats=tuple(seats), legal_actions=legal)
        vars(view)["ranking"] = self._form.rules.ranking
        return view

    def events(self, viewer: int | None, since: int = 0) -> list[Event]:
        """What has happened, as the viewer may know it, from the event whose index is `since`."""
        viewer, since = self._checked_viewer(viewer), whole_number("since", since)
        if since < 0:
            raise ZjhError(f"since must be at least 0, not {quote(since)}")
        with self._lock:
            story = self._story()
            events, cards = story.log[since:], story.cards
            for index, seats in cards.events_showing(viewer, since):
                events[index - since] = showing(story.log[index], cards.only(seats), cards.codec)
        return events

    @locked
    def receipt(self, viewer: int | None) -> dict[str, Any]:
        """The proof of a sealed deal, for `zjh.verify`. It opens only the hands in their view."""
        cards = self._story().cards
        shown = cards.seats_shown_to(self._checked_viewer(viewer))
        if self._sealed is None:
            raise refusal("not_sealed")
        return self._sealed.receipt(cards.only(shown))

    def _story(self) -> Story:
        """Return the events so far. Hold the lock while using them."""
        story = self._told
        if story is None:
            cards = DealtCards(self._form.rules, self._hands, self._codec)
            story = self._told = Story(self._betting, cards)
        elif story.steps_told == len(self._steps):
            return story
        story.catch_up(self._steps, self._betting, self._result)
        return story

    def _public_view(self, story: Story) -> View:
        return public_view(self._form, self._betting, self._result, self._number, len(story.log))

    def _checked_viewer(self, viewer: int | None) -> int | None:
        return None if viewer is None else checked_seat(self._betting, viewer)

    # Actions

    def apply(self, seat: int, message: object) -> None:
        """Act on a client's decoded JSON, such as `{"kind": "raise_to", "stake": 20, "turn": 3}`.

        `seat` must come from the server's own record of who sent it. Whatever is wrong with
        `message` is an `IllegalActionError`. It may also be a `LegalAction` that is on offer now,
        at the same cost. A raise then goes to its `min_stake`.
        """
        with self._lock:
            if type(seat) is int and seat == self._betting.actor:
                for action in self._legal or ():
                    if action is message:  # our own offer needs no checking
                        number = action.min_stake or action.target or 0
                        return self._play(seat, action.kind, number, action.cost)
            self._apply(checked_seat(self._betting, seat), message)

    def _apply(self, seat: int, message: object, *, at_table: bool = False) -> None:
        betting = self._betting
        kind, number, turn = read_message(message)
        if turn is not None and turn != betting.turn and needs_turn(self._form.rules, kind):
            check_running(betting)
            raise refusal("stale_turn", sent=turn, turn=betting.turn)
        if at_table and isinstance(message, dict) and (turn is None or "game" not in message):
            check_dated(message, kind, self._form.rules, in_turn=seat == betting.actor)
        price = price_of(self._form, betting, seat, kind, number)
        if type(message) is LegalAction and message.cost != price:
            raise refusal("stale_action", seat=seat, offered=message.cost, cost=price)
        self._play(seat, kind, number, price)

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
        return self._hands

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
            game._replay(it.actions)
        game._codec = codec and checked_codec(codec, rules.ranking)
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
            actions=[saved.write_step(step[0], step[1], step[2]) for step in self._steps],
            seal=None if self._sealed is None else self._sealed.to_record(),
        )

    def _restore_seal(self, value: object) -> None:
        from zjh.table.seals import SealedDeal

        players = [player for player in self._players or () if player is not None]
        self._sealed = sealed = SealedDeal.from_record(value, self.rules, players)
        if (sealed.hands, sealed.seal.dealer) != (self.all_hands(), self.dealer):
            raise FileFormatError("the hands or the dealer are not those of the seal")
