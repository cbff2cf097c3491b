"""Checks the arguments that `odds` and `odds_batch` share, and settles their defaults."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

from zjh.equity.ranges import Hands, weights_under
from zjh.errors import DuplicateCardError, RulesError, ZjhError, quote, refuse_columns, whole_number
from zjh_fast.equity.counter import MOST_EXACT_OPPONENTS, MOST_EXACT_WITH_WILD_CARDS, Opposition
from zjh_fast.equity.weighted import MOST_EXACT_RANGES
from zjh_fast.hand import (
    Hand,
    card_name,
    check_in_deck,
    check_written_alike,
    parse_card,
    parse_cards,
)
from zjh_fast.lookup import Lookup
from zjh_fast.ranking import SUITED_CARDS, Ranking

if TYPE_CHECKING:
    from zjh.equity.weights import Weights

Cards: TypeAlias = str | Iterable[str | SupportsIndex]

DEFAULT_SAMPLES = 1_000_000
DEFAULT_SAMPLES_OF_RANGES = 100_000
MOST_SAMPLES = 10**15
MOST_SEED = 2**64 - 1
_MOST_THREADS = 1024
_JACK_OF_SPADES = parse_card("Js")


@dataclass(slots=True)  # a frozen one takes three times as long to make
class Question:
    """Everything about a call but the hand."""

    opposition: Opposition
    ranking: Ranking
    random_hands: int  # the opponents whose cards are not known
    ranges: list[Weights | None]  # one for each of those, or none if all may hold any hand
    places: dict[int, str]  # where each card is that the hand can't hold
    samples: int  # 0 for an exact answer
    seed: int
    threads: int | None

    @property
    def live(self) -> list[int]:
        return [card for card in self.ranking.deck if card not in self.places]

    def cards_of(self, hand: Hand) -> int:
        """The hand as the core takes it, if none of its cards is elsewhere."""
        _refuse_taken(hand, f"in the hand {hand}", self.places)
        return card_set(hand)


def pose(
    opponents: int | None,
    dead: Cards,
    known: Iterable[Cards],
    lookup: Lookup,
    samples: int | None,
    seed: int | None,
    threads: int | None,
    against: Iterable[Hands | None] | None,
    for_range: bool = False,
) -> Question:
    ranking = lookup.ranking
    dead_cards = () if _is_default(dead) else _read_dead(dead, ranking)
    known_hands = [] if _is_default(known) else _read_known(known, ranking)
    ranges = [] if against is None else _read_ranges(against, ranking)
    places = _place_cards(dead_cards, known_hands)
    random_hands = _count_random_hands(
        opponents, len(known_hands), len(ranges), len(places), ranking
    )
    if for_range or any(ranges):
        ranges += [None] * (random_hands - len(ranges))
        is_countable = random_hands <= (1 if for_range else MOST_EXACT_RANGES)
        usual_samples = 0 if is_countable else DEFAULT_SAMPLES_OF_RANGES
    else:
        ranges = []
        usual_samples = 0 if random_hands <= _most_exact(ranking) else DEFAULT_SAMPLES
    samples = _count_samples(samples, usual_samples, random_hands)
    if seed is None:
        seed = int.from_bytes(os.urandom(8), "little") if samples else 0
    return Question(
        opposition=Opposition(lookup, known_hands, card_set(dead_cards), random_hands),
        ranking=ranking,
        random_hands=random_hands,
        ranges=ranges,
        places=places,
        samples=samples,
        seed=whole_number("seed", seed, 0, MOST_SEED),
        threads=None if threads is None else whole_number("threads", threads, 1, _MOST_THREADS),
    )


def read_hand(cards: Cards, ranking: Ranking) -> Hand:
    hand = Hand(cards, jokers=ranking.jokers > 0)
    check_in_deck(hand.cards, ranking)
    return hand


def read_cards(cards: Cards, ranking: Ranking) -> tuple[int, ...]:
    ids = parse_cards(cards, jokers=ranking.jokers > 0)
    check_in_deck(ids, ranking)
    return ids


def check_dead_beside(hand: object, dead: Cards) -> None:
    """In a deck with jokers, only the style of the hand can tell what a lone dead `SJ` is."""
    if isinstance(dead, str | list | tuple) and dead:
        suited = [card for card in parse_cards(dead, jokers=True) if card < SUITED_CARDS]
        if suited == [_JACK_OF_SPADES]:
            check_written_alike(hand, dead)


def most_opponents(ranking: Ranking) -> int:
    return len(ranking.deck) // 3 - 1


def card_set(cards: Iterable[int]) -> int:
    bits = 0
    for card in cards:
        bits |= 1 << card
    return bits


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say in which argument or row a bad card or range was."""
    try:
        yield
    except (ZjhError, TypeError) as error:
        kind = type(error) if isinstance(error, ZjhError) else TypeError
        raise kind(f"{place}: {error}") from None


def _is_default(argument: object) -> bool:
    """Reading no cards would take a good part of the quickest call."""
    return type(argument) is tuple and not argument


def _read_dead(dead: Cards, ranking: Ranking) -> tuple[int, ...]:
    with located("dead"):
        return read_cards(dead, ranking)


def _read_known(known: Iterable[Cards], ranking: Ranking) -> list[Hand]:
    refuse_columns("known", known)
    if isinstance(known, str | Hand) or not isinstance(known, Iterable):
        raise TypeError(f"known is a list of hands, such as ['As Kh Qd'], not {quote(known)}")
    hands, most = [], most_opponents(ranking)
    for position, cards in enumerate(islice(known, most + 1)):
        with located(f"known[{position}]"):
            hands.append(read_hand(cards, ranking))
    if len(hands) > most:
        raise RulesError(f"known has more than {most} hands")
    return hands


def _read_ranges(against: Iterable[Hands | None], ranking: Ranking) -> list[Weights | None]:
    if isinstance(against, str | Hand | Mapping) or not isinstance(against, Iterable):
        raise TypeError(f"against is a list of ranges, such as ['99x+'], not {quote(against)}")
    refuse_columns("against", against)
    ranges, most = [], most_opponents(ranking)
    for position, hands in enumerate(islice(against, most + 1)):
        with located(f"against[{position}]"):
            ranges.append(None if hands is None else weights_under(hands, ranking))
    if len(ranges) > most:
        raise RulesError(f"against has more than {most} ranges")
    return ranges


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
            raise DuplicateCardError(f"{card_name(card)} is {place}, and also {places[card]}")


def _count_random_hands(
    opponents: int | None, known: int, ranges: int, cards_gone: int, ranking: Ranking
) -> int:
    if opponents is None:
        opponents = max(known + ranges, 1)
    opponents = whole_number("opponents", opponents, 1, most_opponents(ranking), RulesError)
    if opponents < known + ranges:
        counts = {"known hands": known, "ranges": ranges}
        named = " and ".join(f"the {count} {name}" for name, count in counts.items() if count)
        raise RulesError(f"opponents is {opponents}, but it includes {named}")
    needed, left = 3 * (1 + opponents - known), len(ranking.deck) - cards_gone
    if needed > left:
        raise RulesError(
            f"too many opponents: with {opponents}, the hand and the unknown hands need "
            f"{needed} cards, but the dead and known cards leave {left}"
        )
    return opponents - known


def _most_exact(ranking: Ranking) -> int:
    has_wild_cards = ranking.jokers or ranking.wild_ranks
    return MOST_EXACT_WITH_WILD_CARDS if has_wild_cards else MOST_EXACT_OPPONENTS


def _count_samples(samples: int | None, usual: int, random_hands: int) -> int:
    if samples is None:
        return usual
    samples = whole_number("samples", samples, 1, MOST_SAMPLES)
    return samples if random_hands else 0
