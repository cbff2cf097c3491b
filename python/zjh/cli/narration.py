"""A game's events in words, for `zjh replay` and `zjh play`."""

from collections.abc import Sequence

from zjh.cli.reasons import Referee
from zjh.escaping import printable
from zjh.table.checks import PlayerId
from zjh.table.dealt import Hands
from zjh.table.events import Event
from zjh.table.moves import STEP_KINDS
from zjh.table.views import View
from zjh_fast.language import Language, phrase

_INDENT = " " * 6
# By an event's reason, or else its kind. In the past tense, "you" and "seat 1" take the same verb.
_SENTENCES = {
    "deal": phrase("{seat} dealt, and everyone paid an ante of {stake}."),
    "look": phrase("{seat} looked."),
    "call": phrase("{seat} called, paying {amount}."),
    "raise_to": phrase("{seat} raised the stake to {stake}, paying {amount}."),
    "compare": phrase("{seat} paid {amount} to compare with {target}: {loser} lost."),
    "all_in": phrase("{seat} went all in with {amount} against {target}: {loser} lost."),
    "all_in_again": phrase("{seat} then challenged {target}: {loser} lost."),
    "shove": phrase("{seat} shoved, paying {amount}."),
    "fold": phrase("{seat} folded."),
    "show": phrase("{seat} chose to show."),
    "forfeit": phrase("{seat} forfeited."),
    "timeout": phrase("{seat} ran out of time, and forfeited."),
    "leave": phrase("{seat} left the table."),
    "void": phrase("The game was called off."),
    "showdown_cap": phrase("The cap was reached, which forced a showdown."),
    "showdown_max_rounds": phrase("The last round ended, which forced a showdown."),
    "showdown_shove": phrase("Everyone still in had shoved, which forced a showdown."),
    "refund_void": phrase("{seat} took back {amount}."),
    "rake_void": phrase("The house kept {amount} from those who had left."),
    "refund": phrase("{seat} took back {amount} that the winner had not matched."),
    "rake": phrase("The house took a rake of {amount}."),
    "win": phrase("{seat} won {amount}."),
    "bonus": phrase("{seat} paid {target} a bonus of {amount}."),
}


class Narrator:
    """Tells one game from its first event, numbering the steps as a saved game does.

    Seats are called by the names of their `players`, and the seat `you` is spoken to.
    """

    def __init__(
        self,
        say: Language,
        referee: Referee,
        players: Sequence[PlayerId | None] | None = None,
        you: int | None = None,
    ) -> None:
        self._say, self._referee, self._you = say, referee, you
        self._players = {s: p for s, p in enumerate(players or ()) if p not in (None, "")}
        if all(seat == player for seat, player in self._players.items()):
            self._players = {}
        self._step = 0
        self._round = 0
        self._last_step: Event | None = None
        self._out: set[int | None] = set()

    def tell(self, event: Event) -> list[str]:
        """The lines for the next event: none for one that another line already covers."""
        self._out.add(event.seat if event.kind in ("fold", "forfeit") else event.loser)
        if event.kind in ("ante", "end"):
            return []
        if event.kind == "reveal":
            return self.holdings(event.hands)
        if event.kind == "showdown":
            return [self._sentence(f"showdown_{event.reason}", event)]
        if event.kind not in STEP_KINDS:
            void = self._last_step is not None and self._last_step.kind == "void"
            return [self._sentence(f"{event.kind}_void" if void else event.kind, event)]
        lines = self._action(event)
        return lines + [_INDENT + line for line in self.holdings(event.hands)]

    def reasons(self, event: Event, seen: Hands) -> list[str]:
        """Say why a comparison or a showdown, which has been told, ended as it did.

        `seen` is all that the reasons are made from. Even the name of the deciding rule tells
        something of both hands, so there is a reason only if the viewer saw both.
        """
        say = self._say
        if event.kind == "showdown":
            seats = [seat for seat in range(len(seen)) if seat not in self._out]
        elif event.seat is not None and event.target is not None and event.loser is not None:
            seats = [event.seat, event.target]
        else:
            return []
        hands = [hand for seat in seats if (hand := seen[seat]) is not None]
        if len(hands) < len(seats):
            hidden = say(" and ").join(self.name(seat) for seat in seats if seen[seat] is None)
            return [_INDENT + say("The cards of {} were not shown, so no reason is given.", hidden)]
        if event.kind != "showdown":
            return [_INDENT + say("Why: {}.", self._referee.comparison(*hands))]
        winners = self._referee.evaluator.showdown(hands)
        return [
            _INDENT
            + say(
                phrase("Why {} shared the pot: {}.")
                if at in winners
                else phrase("Why {} lost: {}."),
                self.name(seats[at]),
                reason,
            )
            for at, reason in self._referee.showdown(hands).items()
        ]

    def holdings(self, hands: Hands) -> list[str]:
        yours, theirs = phrase("Your hand: {hand}."), phrase("{seat} held {hand}.")
        return [
            self._about(seat, yours if seat == self._you else theirs, hand=self._referee.hand(hand))
            for seat, hand in enumerate(hands)
            if hand is not None
        ]

    def outcome(self, view: View) -> str:
        say = self._say
        if not view.is_over:
            actor = self.name(view.actor)
            return say("The game is not over. Pot: {}. Next to act: {}.", view.pot, actor)
        return say("Result: {}.", self._by_seat(list(map(signed, view.payoffs))))

    def seating(self, stacks: Sequence[int]) -> list[str]:
        say = self._say
        seats = [say("{} in seat {}", self.name(seat), seat) for seat in self._players]
        players = [say("Players: {}.", say(", ").join(seats))] if seats else []
        return [*players, say("Chips: {}.", self._by_seat(stacks))]

    def name(self, seat: int | None) -> str:
        say = self._say
        if seat == self._you:
            return say("you")
        if seat is None or seat not in self._players:
            return say("seat {}", seat)
        player = self._players[seat]
        return printable(player) if isinstance(player, str) else say("player {}", player)

    def _action(self, event: Event) -> list[str]:
        say = self._say
        last, self._last_step = self._last_step, event
        if last is not None and last.seat == event.seat:  # one step may make several events
            if last.kind == event.kind == "all_in":
                return [_INDENT + self._sentence("all_in_again", event)]
            if last.kind == "leave":
                return [_INDENT + self._sentence(event.kind, event)]
        heading = [say("Round {}", event.round)] if event.round > self._round else []
        self._round = event.round
        self._step += 1
        return [*heading, f"{self._step:>4}. {self._sentence(event.reason or event.kind, event)}"]

    def _sentence(self, key: str, event: Event) -> str:
        return self._about(
            event.seat,
            _SENTENCES[key],
            target=self.name(event.target),
            loser=self.name(event.loser),
            amount=event.amount,
            stake=event.stake,
        )

    def _about(self, seat: int | None, text: str, **values: object) -> str:
        """A sentence starts with a capital, but a player's name is never changed."""
        name = self.name(seat)
        is_own_name = seat is not None and isinstance(self._players.get(seat), str)
        return self._say(text, seat=name if is_own_name else name.capitalize(), **values)

    def _by_seat(self, values: Sequence[object]) -> str:
        say = self._say
        parts = (
            say("{chips} for {seat}", chips=v, seat=self.name(s)) for s, v in enumerate(values)
        )
        return say(", ").join(parts)


def signed(chips: int) -> str:
    return f"{chips:+}" if chips else "0"
