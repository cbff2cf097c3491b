"""The cards of a game, and who may see which."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from zjh.table.betting import Betting
from zjh.table.cards import CATEGORY_NAMES, hand_to_json
from zjh.table.rules import Rules
from zjh_fast.category import Category
from zjh_fast.codec import Codec
from zjh_fast.hand import Hand

Hands = tuple[Hand | None, ...]
Seats = Collection[int]


class DealtCards:
    """The only holder of a game's hands.

    Views and events get hands as `seats_shown_to` and `events_showing` say, and those start from
    nothing and add what a viewer has been granted.
    """

    def __init__(self, rules: Rules, hands: tuple[Hand, ...], codec: Codec | None) -> None:
        self.all_hands, self.codec = hands, codec
        self.last_showing = -1  # the latest event that shows anyone a hand
        self._rules = rules
        self._evaluator = rules._evaluator
        self._first_seen: dict[int, int] = {}  # seat: the event that showed it its own hand
        self._compared: tuple[tuple[int, int], ...] = ()
        self._json: dict[int, tuple[object, str]] = {}
        self._public: tuple[int, ...] = ()
        self._reveal_event: int | None = None
        self._shown_later: dict[int, int] = {}  # event: the seat that showed its hand in it

    def copy(self) -> DealtCards:
        twin = DealtCards.__new__(DealtCards)
        twin.__dict__ = self.__dict__.copy()
        twin._first_seen, twin._shown_later = self._first_seen.copy(), self._shown_later.copy()
        return twin

    def compare(self, challenger: int, target: int, event: int) -> int:
        """The loser, who in a tie is the challenger. It is remembered that the two hands met."""
        self._compared += ((challenger, target),)
        outcome = self._evaluator.compare(self.all_hands[challenger], self.all_hands[target])
        loser = target if outcome > 0 else challenger
        if self._rules.loser_sees_own_hand:
            self.show_own(loser, event)
        return loser

    def showdown(self, seats: list[int]) -> list[int]:
        """The winners among `seats`, in the same order."""
        places = self._evaluator.showdown([self.all_hands[seat] for seat in seats])
        return [seats[place] for place in places]

    def category(self, seat: int) -> Category:
        return self._evaluator.category(self.all_hands[seat])

    def categories(self) -> list[Category]:
        return [self._evaluator.category(hand) for hand in self.all_hands]

    def show_own(self, seat: int, event: int) -> None:
        self._first_seen.setdefault(seat, event)
        self.last_showing = event

    def reveal(self, betting: Betting, collectors: Sequence[int], event: int) -> None:
        """End the game: everyone sees the hands that its end and its bonuses make public."""
        self._reveal_event = self.last_showing = event
        if betting.reason == "void":
            return
        public = [*collectors]
        if betting.reason in ("compare", "all_in"):
            public += self._compared[-1]
        if len(betting.seats_in) > 1 or self._rules.show_at_end == "in":
            public += betting.seats_in
        self._public = betting.order if self._rules.show_at_end == "all" else tuple(public)

    def show_to_all(self, seat: int, event: int) -> None:
        self._shown_later[event], self.last_showing = seat, event

    def seats_shown_to(self, viewer: int | None) -> Seats:
        """The seats whose hands the viewer may see now."""
        if self._reveal_event is None:
            return (viewer,) if viewer is not None and viewer in self._first_seen else ()
        return self._revealed_to(viewer).union(self._shown_later.values())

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

    def as_json(self, seat: int) -> tuple[object, str]:
        """A seat's cards and the name of their category, kept since every update repeats them."""
        if seat not in self._json:
            name = CATEGORY_NAMES[self.category(seat)]
            self._json[seat] = hand_to_json(self.all_hands[seat], self.codec), name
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
