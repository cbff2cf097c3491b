"""Checks the arguments that `odds` and `odds_batch` share, and settles their defaults."""

import operator
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import SupportsIndex, TypeAlias

from zjh.errors import CardError, DuplicateCardError, RulesError, ZjhError, quote
from zjh_fast.equity.counter import MOST_EXACT_OPPONENTS, Opposition
from zjh_fast.hand import Hand, format_card, parse_cards
from zjh_fast.lookup import lookup_for
from zjh_fast.ranking import Ranking

Cards: TypeAlias = str | Iterable[str | SupportsIndex]

MOST_OPPONENTS = 16
DEFAULT_SAMPLES = 1_000_000
MOST_SAMPLES = 10**15
MOST_SEED = 2**64 - 1
_MOST_THREADS = 1024


@dataclass(frozen=True, slots=True)
class Question:
    """Everything about a call but the hand."""

    opposition: Opposition
    random_hands: int
    places: dict[int, str]  # where each card is that the hand can't hold
    samples: int  # 0 for an exact answer
    seed: int
    threads: int | None

    def cards_of(self, hand: Hand) -> int:
        """The hand as the core takes it, if none of its cards is elsewhere."""
        _refuse_taken(hand, f"in the hand {hand}", self.places)
        return card_set(hand)


def pose(
    opponents: int | None,
    dead: Cards,
    known: Iterable[Cards],
    ranking: Ranking | str,
    samples: int | None,
    seed: int | None,
    threads: int | None,
) -> Question:
    lookup = lookup_for(ranking)
    with located("dead"):
        dead_cards = parse_cards(dead)
    known_hands = _read_known(known)
    places = _place_cards(dead_cards, known_hands)
    random_hands = _count_random_hands(opponents, len(known_hands), len(places))
    samples = _count_samples(samples, random_hands)
    if seed is None:
        seed = int.from_bytes(os.urandom(8), "little") if samples else 0
    return Question(
        opposition=Opposition(lookup, known_hands, card_set(dead_cards), random_hands),
        random_hands=random_hands,
        places=places,
        samples=samples,
        seed=_whole_number("seed", seed, 0, MOST_SEED),
        threads=None if threads is None else _whole_number("threads", threads, 1, _MOST_THREADS),
    )


def card_set(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say in which argument or row a bad card was."""
    try:
        yield
    except (CardError, TypeError) as error:
        kind = type(error) if isinstance(error, CardError) else TypeError
        raise kind(f"{place}: {error}") from None


def _read_known(known: Iterable[Cards]) -> list[Hand]:
    if isinstance(known, str | Hand) or not isinstance(known, Iterable):
        raise TypeError(f"known is a list of hands, such as ['As Kh Qd'], not {quote(known)}")
    hands = []
    for position, cards in enumerate(islice(known, MOST_OPPONENTS + 1)):
        with located(f"known[{position}]"):
            hands.append(Hand(cards))
    if len(hands) > MOST_OPPONENTS:
        raise RulesError(f"known has more than {MOST_OPPONENTS} hands")
    return hands


def _place_cards(dead: Iterable[int], known: list[Hand]) -> dict[int, str]:
    places = dict.fromkeys(dead, "dead")
    for hand in known:
        place = f"in the known hand {hand}"
        _refuse_taken(hand, place, places)
        places.update(dict.fromkeys(hand, place))
    return places


def _refuse_taken(hand: Hand, place: str, places: dict[int, str]) -> None:
    for card in hand:
        if card in places:
            raise DuplicateCardError(f"{format_card(card)} is {place}, and also {places[card]}")


def _count_random_hands(opponents: int | None, known: int, cards_gone: int) -> int:
    if opponents is None:
        opponents = max(known, 1)
    opponents = _whole_number("opponents", opponents, 1, MOST_OPPONENTS, RulesError)
    if opponents < known:
        raise RulesError(f"opponents is {opponents}, but it includes the {known} known hands")
    needed, left = 3 * (1 + opponents - known), 52 - cards_gone
    if needed > left:
        raise RulesError(
            f"too many opponents: with {opponents}, the hand and the unknown hands need "
            f"{needed} cards, but the dead and known cards leave {left}"
        )
    return opponents - known


def _count_samples(samples: int | None, random_hands: int) -> int:
    if samples is None:
        return DEFAULT_SAMPLES if random_hands > MOST_EXACT_OPPONENTS else 0
    samples = _whole_number("samples", samples, 1, MOST_SAMPLES)
    return samples if random_hands else 0


def _whole_number(
    name: str, value: int, least: int, most: int, error: type[ZjhError] = ZjhError
) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {quote(value)}")
    number = operator.index(value)
    if not least <= number <= most:
        raise error(f"{name} must be from {least} to {most:,}, not {quote(number)}")
    return number
