"""The cards of a game, and who may see which."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from zjh.table.betting import BY_ALL_IN, BY_COMPARE, BY_VOID, Betting
from zjh.table.cards import CATEGORY_NAMES, hand_to_json
from zjh.table.rules import Rules
from zjh.table.wire import encode
from zjh_fast.category import Category
from zjh_fast.codec import Codec
from zjh_fast.hand import Hand

Hands = tuple[Hand | None, ...]
Seats = Collection[int]


class DealtCards:
    """The only way from a game's hands to its viewers.

    Views and events get hands as `seats_shown_to` and `events_showing` say, and those start from
    nothing and add what a viewer has been granted.
    """

    def __init__(self, rules: Rules, hands: tuple[Hand, ...], codec: Codec | None) -> None:
        self.all_hands, self.codec = hands, codec
        self._rules = rules
        self._evaluator = rules._evaluator
        self._first_seen: dict[int, int] = {}  # seat: the event that showed it its own hand
        self._compared: tuple[tuple[int, int], ...] = ()
        self._json: dict[int, tuple[str, str]] = {}
        self._public: tuple[int, ...] = ()
        self._reveal_event: int | None = None
        self._shown_later: dict[int, int] = {}  # event: the seat that showed its hand in it

    def compare(self, challenger: int, target: int, loser: int, event: int) -> None:
        """Remember that two hands met."""
        self._compared += ((challenger, target),)
        if self._rules.loser_sees_own_hand:
            self.show_own(loser, event)

    def category(self, seat: int) -> Category:
        return self._evaluator.category(self.all_hands[seat])

    def show_own(self, seat: int, event: int) -> None:
        self._first_seen.setdefault(seat, event)

    def reveal(self, betting: Betting, collectors: Sequence[int], event: int) -> None:
        """End the game: everyone sees the hands that its end and its bonuses make public."""
        self._reveal_event = event
        if betting.reason == BY_VOID:
            return
        public = [*collectors]
        if betting.reason in (BY_COMPARE, BY_ALL_IN):
            public += self._compared[-1]
        seats, is_in = range(betting.seats), betting.is_in
        if betting.players_in > 1 or self._rules.show_at_end == "in":
            public += [seat for seat in seats if is_in[seat]]
        self._public = tuple(seats if self._rules.show_at_end == "all" else public)

    def show_to_all(self, seat: int, event: int) -> None:
        self._shown_later[event] = seat

    def seats_shown_to(self, viewer: int | None) -> Seats:
        """The seats whose hands the viewer may see now."""
        if self._reveal_event is None:
            return (viewer,) if viewer is not None and viewer in self._first_seen else ()
        return self._revealed_to(viewer).union(self._shown_later.values())

    def viewers_shown(self, since: int) -> Collection[int | None]:
        """The viewers whom an event from the index `since` may show a hand."""
        if self._reveal_event is not None:
            return (None, *range(len(self.all_hands)))
        return [seat for seat, event in self._first_seen.items() if event >= since]

    def events_showing(self, viewer: int | None, since: int) -> list[tuple[int, Seats]]:
        """Each event from the index `since` that shows the viewer hands, with whose they are."""
        shown: list[tuple[int, Seats]] = []
        if viewer is not None and (event := self._first_seen.get(viewer, -1)) >= since:
            shown.append((event, (viewer,)))
        if self._reveal_event is not None and self._reveal_event >= since:
            shown.append((self._reveal_event, self._revealed_to(viewer)))
        for event, seat in self._shown_later.items():
            if event >= since:
                shown.append((event, (seat,)))
        return shown

    def as_json(self, seat: int) -> tuple[str, str]:
        """A seat's cards as JSON, and the same with their category as the fields of a seat.

        They are kept, since every update repeats them.
        """
        if seat not in self._json:
            cards = encode(hand_to_json(self.all_hands[seat], self.codec)).decode()
            name = CATEGORY_NAMES[self.category(seat)]
            self._json[seat] = cards, f'"hand":{cards},"category":"{name}"'
        return self._json[seat]

    def only(self, seats: Seats) -> Hands:
        """By seat, the hand of each of `seats`, and None for the others."""
        return tuple([hand if seat in seats else None for seat, hand in enumerate(self.all_hands)])

    def _revealed_to(self, viewer: int | None) -> set[int]:
        seats = {*self._public} if viewer is None else {viewer, *self._public}
        if self._rules.reveal_compared:
            for pair in self._compared:
                if viewer in pair:
                    seats.update(pair)
        return seats
