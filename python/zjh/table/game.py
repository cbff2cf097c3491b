"""One game, from the antes to the payout."""

from __future__ import annotations

import copy
import random
from collections.abc import Iterable, Sequence
from typing import Any

from zjh.errors import FileFormatError, IllegalActionError, ZjhError, quote
from zjh.table import saved
from zjh.table.actions import ARGUMENT_NAMES, PLAYER_KINDS, LegalAction, read_message
from zjh.table.betting import Betting
from zjh.table.checks import whole_number
from zjh.table.dealt import DealtCards, checked_hands, hand_to_json
from zjh.table.events import Event, EventLog
from zjh.table.rules import Rules, checked_rules
from zjh.table.settlement import Result, settle
from zjh.table.shuffle import deal_hands
from zjh.table.views import View, build_view
from zjh_fast.hand import Hand

_SAVED_FIELDS = ("rules", "stacks", "dealer", "hands", "actions")
_UNFINISHED = Result()


class Game:
    """A game between seats 0, 1, ... that hold `stacks`. It starts with the antes paid.

    The cards are `hands` (by seat) if given, or else shuffled with `rng`, or else with the
    operating system's randomness. An action that is refused raises `IllegalActionError` and
    changes nothing. The game knows every card: send players only `view` and `events`.
    """

    def __init__(
        self,
        rules: Rules,
        stacks: Iterable[int],
        dealer: int = 0,
        *,
        hands: Iterable[Any] | None = None,
        rng: random.Random | None = None,
    ) -> None:
        self._betting = betting = Betting(checked_rules(rules), stacks, dealer)
        if hands is None:
            dealt = deal_hands([betting.dealer, *betting.order[:-1]], rng)
        else:
            dealt = checked_hands(hands, len(betting.order))
        self._cards = DealtCards(rules, dealt)
        self._result = _UNFINISHED
        self._history: list[tuple[int, str, int | None]] = []  # seat, kind, stake or target
        self._log = EventLog(betting)
        if betting.ante == betting.cap:
            self._force_showdown("cap")

    def __repr__(self) -> str:
        state = "over" if self.is_over else f"seat {self.actor} to act, pot {self.pot}"
        return f"<Game of {len(self.stacks)} players, round {self.round}, {state}>"

    def __copy__(self) -> Game:
        """A game of its own, to try moves on. A shallow copy would move this game's chips."""
        return copy.deepcopy(self)

    # What everyone may know

    @property
    def rules(self) -> Rules:
        return self._betting.rules

    @property
    def dealer(self) -> int:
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
        return self._betting.ante

    @property
    def stake(self) -> int:
        """What a call costs a blind player."""
        return self._betting.stake

    @property
    def pot(self) -> int:
        """The chips paid so far, or 0 once they have been paid out."""
        return self._betting.pot

    @property
    def stacks(self) -> tuple[int, ...]:
        return tuple(self._betting.stacks)

    @property
    def starting_stacks(self) -> tuple[int, ...]:
        """The stacks before the antes."""
        return self._betting.starting_stacks

    @property
    def is_over(self) -> bool:
        return self._betting.actor is None

    @property
    def reason(self) -> str | None:
        """What ended the game: "fold", "compare", "all_in", "cap" or "max_rounds"."""
        return self._result.reason

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats, ascending; empty until the game is over."""
        return self._result.winners

    @property
    def payoffs(self) -> tuple[int, ...]:
        """Net chips by seat; empty until the game is over. With `rake` they sum to zero."""
        return self._result.payoffs

    @property
    def rake(self) -> int:
        return self._result.rake

    def legal_actions(self) -> tuple[LegalAction, ...]:
        """What the actor may do. A view lists its viewer's, such as a look out of turn."""
        actor = self._betting.actor
        return () if actor is None else self._betting.legal_actions(actor)

    # What one viewer may know

    def view(self, viewer: int | None) -> View:
        """The game as a seat sees it, or with None as a spectator does."""
        viewer = self._checked_viewer(viewer)
        shown = self._cards.shown_to(viewer)
        return build_view(viewer, self._betting, shown, self._result, len(self._log))

    def events(self, viewer: int | None, since: int = 0) -> list[Event]:
        """What has happened, as the viewer may know it, from the event whose index is `since`."""
        viewer = self._checked_viewer(viewer)
        since = whole_number("since", since)
        if since < 0:
            raise ZjhError(f"since must be at least 0, not {quote(since)}")
        return self._log.read(self._cards, viewer, since)

    def _checked_viewer(self, viewer: int | None) -> int | None:
        return None if viewer is None else self._betting.check_seat(viewer)

    # Actions

    def apply(self, seat: int, message: object) -> None:
        """Act on a client's decoded JSON, such as `{"kind": "raise_to", "stake": 20, "turn": 3}`.

        `seat` must come from the server's own record of who sent it. Whatever is wrong with
        `message` is an `IllegalActionError`.
        """
        seat = self._betting.check_seat(seat)
        kind, arguments, turn = read_message(message)
        self._betting.check_running()
        if turn is not None and turn != self.turn:
            raise IllegalActionError(
                "stale_turn", f"the message is for turn {quote(turn)}, but this is turn {self.turn}"
            )
        getattr(self, kind)(seat, *arguments)

    def look(self, seat: int) -> None:
        """See one's own cards, and pay double from now on. The turn goes on."""
        betting = self._betting
        seat = (
            betting.check_in(seat) if betting.rules.look_out_of_turn else betting.check_turn(seat)
        )
        betting.check_look(seat)
        self._history.append((seat, "look", None))
        betting.looked[seat] = True
        self._cards.show_own(seat, self._log.add("look", seat))

    def call(self, seat: int) -> None:
        """Pay the stake, or twice that after looking."""
        seat = self._betting.check_turn(seat)
        price = self._betting.check_call(seat)
        self._history.append((seat, "call", None))
        self._bet("call", seat, price)

    def raise_to(self, seat: int, stake: int) -> None:
        """Set a higher stake, and pay one call at it."""
        stake = whole_number("the stake", stake)
        seat = self._betting.check_turn(seat)
        price = self._betting.check_raise(seat, stake)
        self._history.append((seat, "raise_to", stake))
        self._betting.stake = stake
        self._bet("raise_to", seat, price)

    def compare(self, seat: int, target: int) -> None:
        """Pay to compare hands with `target`. The weaker is out, or in a tie the challenger."""
        target = whole_number("the target", target)
        seat = self._betting.check_turn(seat)
        price = self._betting.check_compare(seat, target)
        self._history.append((seat, "compare", target))
        self._challenge("compare", seat, [target], price)

    def all_in(self, seat: int) -> None:
        """With too few chips for anything else, pay them all and challenge the others in turn."""
        seat = self._betting.check_turn(seat)
        price = self._betting.check_all_in(seat)
        self._history.append((seat, "all_in", None))
        self._challenge("all_in", seat, self._betting.others_in(seat), price)

    def fold(self, seat: int) -> None:
        """Give up the game and the chips paid."""
        self._give_up("fold", self._betting.check_turn(seat))

    def forfeit(self, seat: int) -> None:
        """Fold for a player who has left or timed out, at any moment.

        Does nothing if they are already out or the game is over.
        """
        seat = self._betting.check_seat(seat)
        if not self.is_over and seat in self._betting.seats_in:
            self._give_up("forfeit", seat)

    # What follows from an action that has passed its checks

    def _bet(self, kind: str, seat: int, price: int) -> None:
        self._betting.pay(seat, price)
        self._betting.bets[seat] += 1
        self._log.add(kind, seat, price)
        self._move_on(seat)

    def _challenge(self, kind: str, seat: int, targets: list[int], price: int) -> None:
        betting = self._betting
        betting.pay(seat, price)
        for target in targets:
            loser = self._cards.loser(seat, target)
            betting.seats_in.remove(loser)
            event = self._log.add(kind, seat, price, target, loser)
            price = 0
            if betting.rules.loser_sees_own_hand:
                self._cards.show_own(loser, event)
            if loser == seat:
                break
        if len(betting.seats_in) > 1:
            self._move_on(seat)
        else:
            matched = kind == "all_in" and loser != seat and betting.rules.all_in_wins == "matched"
            self._finish(kind, betting.seats_in, public=(seat, target), matched=matched)

    def _give_up(self, kind: str, seat: int) -> None:
        betting = self._betting
        self._history.append((seat, kind, None))
        betting.seats_in.remove(seat)
        self._log.add(kind, seat)
        if len(betting.seats_in) == 1:
            self._finish("fold", betting.seats_in, public=())
        elif seat == betting.actor:
            self._move_on(seat)

    def _move_on(self, seat: int) -> None:
        """End the turn of `seat`, with at least two players still in."""
        betting = self._betting
        actor, next_round = betting.next_turn(seat)
        if betting.paid[seat] == betting.cap:
            self._force_showdown("cap")
        elif betting.rules.max_rounds is not None and next_round > betting.rules.max_rounds:
            self._force_showdown("max_rounds")
        else:
            betting.actor, betting.round = actor, next_round
            betting.turn += 1

    def _force_showdown(self, reason: str) -> None:
        seats = self._betting.seats_in
        self._log.add("showdown", reason=reason)
        self._finish(reason, self._cards.showdown(seats), public=seats)

    def _finish(
        self, reason: str, winners: list[int], *, public: Sequence[int], matched: bool = False
    ) -> None:
        betting = self._betting
        bonus = 0
        if betting.rules.bonus and len(winners) == 1:
            bonus = betting.ante * betting.rules.bonus.get(self._cards.category(winners[0]), 0)
        self._cards.reveal([*public, *winners] if bonus else public, self._log.add("reveal"))
        self._result = settle(betting, self._log, reason, winners, matched, bonus)
        self._log.add("end", reason=reason)
        if self._history and self._history[-1][0] == betting.actor:
            betting.turn += 1  # not when the antes, or a forfeit out of turn, ended the game
        betting.actor = None

    # For the server's eyes only

    def all_hands(self) -> tuple[Hand, ...]:
        """Every seat's hand, for the server's records. Never send this to a client."""
        return self._cards.all_hands

    def to_json(self) -> str:
        """The rules, the deal and the actions. It holds every card: keep it on the server."""
        return saved.encode(self._to_record())

    @classmethod
    def from_json(cls, text: str | bytes, *, max_size: int = saved.MAX_SIZE) -> Game:
        """Load a saved game by replaying it. Damage of any kind is a `FileFormatError`."""
        return cls._from_record(saved.decode(text, max_size))

    def _to_record(self) -> saved.Record:
        return {
            **saved.header(saved.GAME_FORMAT),
            "rules": self.rules.to_dict(),
            "stacks": list(self.starting_stacks),
            "dealer": self.dealer,
            "hands": [hand_to_json(hand) for hand in self.all_hands()],
            "actions": [
                {"seat": seat, "kind": kind}
                if number is None
                else {"seat": seat, "kind": kind, ARGUMENT_NAMES[kind]: number}
                for seat, kind, number in self._history
            ],
        }

    @classmethod
    def _from_record(cls, value: object) -> Game:
        with saved.reading("saved game"):
            record = saved.checked_document(value, saved.GAME_FORMAT, _SAVED_FIELDS)
            game = cls(
                saved.read_rules(record["rules"]),
                saved.checked_list(record, "stacks"),
                record["dealer"],
                hands=saved.checked_list(record, "hands"),
            )
            for step, action in enumerate(saved.checked_list(record, "actions"), 1):
                try:
                    game._replay(action)
                except (ZjhError, TypeError) as error:
                    raise FileFormatError(f"step {step} is impossible: {error}") from error
        return game

    def _replay(self, action: object) -> None:
        kind, arguments, _ = read_message(action, (*PLAYER_KINDS, "forfeit"))
        fields = ("seat", "kind", ARGUMENT_NAMES[kind]) if arguments else ("seat", "kind")
        # A forfeit that does nothing is never saved, so it needs a player who is in, like the rest.
        seat = self._betting.check_in(saved.checked_object(action, fields)["seat"])
        getattr(self, kind)(seat, *arguments)
