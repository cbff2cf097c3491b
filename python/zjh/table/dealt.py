"""The cards of a game, and who may see which."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any

from zjh.errors import CardError, DuplicateCardError, RulesError
from zjh.table.betting import Betting
from zjh.table.checks import listed
from zjh.table.rules import Rules
from zjh_fast.category import Category
from zjh_fast.codec import Codec, codec_for
from zjh_fast.hand import Hand, card_name, check_in_deck
from zjh_fast.ranking import Ranking

Hands = tuple[Hand | None, ...]


class DealtCards:
    """The only holder of a game's hands.

    Views and events get hands through `shown_to` and `shown_by_event` alone, and those start from
    nothing and add what a viewer has been granted.
    """

    def __init__(self, rules: Rules, hands: tuple[Hand, ...]) -> None:
        self.all_hands = hands
        self._rules = rules
        self._evaluator = rules._evaluator
        self._first_seen: dict[int, int] = {}  # seat: the event that showed it its own hand
        self._compared: tuple[tuple[int, int], ...] = ()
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
            self._first_seen.setdefault(loser, event)
        return loser

    def showdown(self, seats: list[int]) -> list[int]:
        """The winners among `seats`, in the same order."""
        places = self._evaluator.showdown([self.all_hands[seat] for seat in seats])
        return [seats[place] for place in places]

    def categories(self) -> list[Category]:
        return [self._evaluator.category(hand) for hand in self.all_hands]

    def show_own(self, seat: int, event: int) -> None:
        self._first_seen.setdefault(seat, event)

    def reveal(self, betting: Betting, collectors: Sequence[int], event: int) -> None:
        """End the game: everyone sees the hands that its end and its bonuses make public."""
        self._reveal_event = event
        if betting.reason == "void":
            return
        public = [*collectors]
        if betting.reason in ("compare", "all_in"):
            public += self._compared[-1]
        if len(betting.seats_in) > 1 or self._rules.show_at_end == "in":
            public += betting.seats_in
        self._public = betting.order if self._rules.show_at_end == "all" else tuple(public)

    def show_to_all(self, seat: int, event: int) -> None:
        self._shown_later[event] = seat

    def shown_to(self, viewer: int | None) -> Hands:
        """By seat, each hand that the viewer may see now, or None."""
        if self._reveal_event is None:
            return self._only((viewer,) if viewer in self._first_seen else ())
        return self._only({*self._revealed_to(viewer), *self._shown_later.values()})

    def shown_by_event(self, viewer: int | None, event: int) -> Hands:
        """By seat, the hands that one event shows the viewer."""
        if event == self._reveal_event:
            return self._only(self._revealed_to(viewer))
        if event in self._shown_later:
            return self._only((self._shown_later[event],))
        if viewer is not None and self._first_seen.get(viewer) == event:
            return self._only((viewer,))
        return (None,) * len(self.all_hands)

    def _revealed_to(self, viewer: int | None) -> set[int | None]:
        seats = {viewer, *self._public}
        if self._rules.reveal_compared:
            seats.update(seat for pair in self._compared if viewer in pair for seat in pair)
        return seats

    def _only(self, seats: Container[int | None]) -> Hands:
        return tuple([hand if seat in seats else None for seat, hand in enumerate(self.all_hands)])


def checked_hands(hands: Iterable[Any], players: int, ranking: Ranking) -> tuple[Hand, ...]:
    """A known deal: one hand to a seat, all from the ranking's deck, and no card twice."""
    checked = tuple(
        _hand_of(seat, cards, ranking) for seat, cards in enumerate(listed("hands", hands))
    )
    if len(checked) != players:
        raise RulesError(f"{players} players need {players} hands, not {len(checked)}")
    holders: dict[int, int] = {}
    for seat, hand in enumerate(checked):
        for card in hand.cards:
            if holders.setdefault(card, seat) != seat:
                raise DuplicateCardError(
                    f"seats {holders[card]} and {seat} both hold {card_name(card)}"
                )
    return checked


def _hand_of(seat: int, cards: Any, ranking: Ranking) -> Hand:
    try:
        hand = Hand(cards, jokers=ranking.jokers > 0)
        check_in_deck(hand.cards, ranking)
    except (CardError, TypeError) as error:
        raise type(error)(f"the hand of seat {seat}: {error}") from None
    return hand


def hand_to_json(
    hand: Hand | None, codec: Codec | str | None = None
) -> list[str] | list[int] | None:
    """Cards as text, or as a server's own numbers."""
    if codec is None:
        return None if hand is None else list(map(card_name, hand.cards))
    encode = codec_for(codec).encode  # a bad codec is refused at once, not at the first hand shown
    return None if hand is None else [encode(card, jokers=True) for card in hand.cards]
