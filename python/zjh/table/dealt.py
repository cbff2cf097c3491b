"""The cards of a game, and who may see which."""

from collections.abc import Iterable, Set
from typing import Any

from zjh.errors import CardError, DuplicateCardError, RulesError
from zjh.table.checks import listed
from zjh.table.rules import Rules
from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand, format_card

Hands = tuple[Hand | None, ...]


class DealtCards:
    """The only holder of a game's hands.

    Views and events get hands through `shown_to` and `shown_by_event` alone, and those start from
    nothing and add what a viewer has been granted.
    """

    def __init__(self, rules: Rules, hands: tuple[Hand, ...]) -> None:
        self.all_hands = hands
        self._rules = rules
        self._evaluator = Evaluator(rules.ranking)
        self._first_seen: dict[int, int] = {}  # seat: the event that showed it its own hand
        self._compared: list[tuple[int, int]] = []
        self._public: set[int] = set()
        self._reveal_event: int | None = None

    def loser(self, challenger: int, target: int) -> int:
        """Compare two hands, and remember that they met. The challenger loses a tie."""
        self._compared.append((challenger, target))
        outcome = self._evaluator.compare(self.all_hands[challenger], self.all_hands[target])
        return target if outcome > 0 else challenger

    def showdown(self, seats: list[int]) -> list[int]:
        """The winners among `seats`, in the same order."""
        places = self._evaluator.showdown([self.all_hands[seat] for seat in seats])
        return [seats[place] for place in places]

    def category(self, seat: int) -> Category:
        return self.all_hands[seat].category

    def show_own(self, seat: int, event: int) -> None:
        self._first_seen.setdefault(seat, event)

    def reveal(self, public: Iterable[int], event: int) -> None:
        """End the game: everyone sees the hands of `public`, and players what else is theirs."""
        self._public = set(public)
        self._reveal_event = event

    def shown_to(self, viewer: int | None) -> Hands:
        """By seat, each hand that the viewer may see now, or None."""
        if self._reveal_event is None:
            return self._only({viewer} if viewer in self._first_seen else set())
        seats: set[int | None] = {viewer, *self._public}
        if self._rules.reveal_compared:
            seats.update(seat for pair in self._compared if viewer in pair for seat in pair)
        return self._only(seats)

    def shown_by_event(self, viewer: int | None, event: int) -> Hands:
        """By seat, the hands that one event shows the viewer."""
        if event == self._reveal_event:
            return self.shown_to(viewer)
        if viewer is not None and self._first_seen.get(viewer) == event:
            return self._only({viewer})
        return (None,) * len(self.all_hands)

    def _only(self, seats: Set[int | None]) -> Hands:
        return tuple(hand if seat in seats else None for seat, hand in enumerate(self.all_hands))


def checked_hands(hands: Iterable[Any], players: int) -> tuple[Hand, ...]:
    """A known deal: one hand to a seat, and no card twice."""
    checked = tuple(_hand_of(seat, cards) for seat, cards in enumerate(listed("hands", hands)))
    if len(checked) != players:
        raise RulesError(f"{players} players need {players} hands, not {len(checked)}")
    holders: dict[int, int] = {}
    for seat, hand in enumerate(checked):
        for card in hand.cards:
            if holders.setdefault(card, seat) != seat:
                raise DuplicateCardError(
                    f"seats {holders[card]} and {seat} both hold {format_card(card)}"
                )
    return checked


def _hand_of(seat: int, cards: Any) -> Hand:
    try:
        return Hand(cards)
    except (CardError, TypeError) as error:
        raise type(error)(f"the hand of seat {seat}: {error}") from None


def hand_to_json(hand: Hand | None) -> list[str] | None:
    return None if hand is None else [format_card(card) for card in hand.cards]
