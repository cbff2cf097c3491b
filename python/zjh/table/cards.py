"""Hands as a caller gives them, and as JSON holds them: as text, or as a server's numbers."""

from collections.abc import Iterable
from typing import Any

from zjh.errors import CardError, DuplicateCardError, RulesError
from zjh.table.checks import listed
from zjh.table.rules import Rules
from zjh_fast.category import Category
from zjh_fast.codec import Codec, codec_for
from zjh_fast.deal import hands_of_deal
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand, card_name, check_in_deck
from zjh_fast.ranking import Ranking

CATEGORY_NAMES = tuple(category.name.lower() for category in Category)
_NAMES = tuple(map(card_name, Ranking(jokers=2).deck))
_IDS = {name: card for card, name in enumerate(_NAMES)}


def checked_codec(codec: Codec | str, ranking: Ranking) -> Codec:
    """Return the codec, if it has a number for every card of the deck."""
    codec = codec_for(codec)
    if ranking.jokers:
        Evaluator(ranking, codec=codec)  # which refuses a codec that lacks a joker
    return codec


def checked_hands(
    hands: Iterable[Any], players: int, rules: Rules, codec: Codec | None
) -> tuple[Hand, ...]:
    """A known deal: one hand to a seat, all from the ranking's deck, and no card twice."""
    hands, ranking = listed("hands", hands), rules.ranking
    if (
        codec is None
        and len(hands) == players
        and (quick := hands_of_deal(hands, _IDS, rules._deck))
    ):
        return quick
    checked = tuple(_hand_of(seat, cards, ranking, codec) for seat, cards in enumerate(hands))
    if len(checked) != players:
        raise RulesError(f"{players} players need {players} hands, not {len(checked)}")
    holders: dict[int, int] = {}
    for seat, hand in enumerate(checked):
        for card in hand:
            if holders.setdefault(card, seat) != seat:
                raise DuplicateCardError(
                    f"seats {holders[card]} and {seat} both hold {card_name(card)}"
                )
    return checked


def _hand_of(seat: int, cards: Any, ranking: Ranking, codec: Codec | None) -> Hand:
    jokers = ranking.jokers > 0
    try:
        hand = Hand(cards, jokers=jokers) if codec is None else codec._hand(cards, jokers)
        check_in_deck(hand, ranking)
    except (CardError, TypeError) as error:
        raise type(error)(f"the hand of seat {seat}: {error}") from None
    return hand


def hand_to_json(hand: Hand | None, codec: Codec | None = None) -> list[Any] | None:
    if hand is None:
        return None
    if codec is None:
        high, middle, low = hand.cards
        return [_NAMES[high], _NAMES[middle], _NAMES[low]]
    return [codec.encode(card, jokers=True) for card in hand]


def hand_from_json(cards: object, codec: Codec | None) -> Hand:
    if not isinstance(cards, list):
        raise CardError("a hand must be a list of three cards")
    if codec is not None:
        return codec._hand(cards, True)
    if not all(isinstance(card, str) for card in cards):
        raise CardError("these cards are a server's numbers, so pass its codec as codec=")
    return Hand(cards, jokers=True)
