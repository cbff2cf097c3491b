"""The built-in card numberings, and the reading of a server's own from a mapping."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping

from zjh_fast.errors import CardError, ZjhError, is_whole_number, quote, whole_number
from zjh_fast.hand import card_name, parse_card
from zjh_fast.ranking import SUITED_CARDS

LARGEST_NUMBER = 2**32 - 1
_NUMBER = r"0[xX][0-9a-fA-F]{1,20}|-?[0-9]{1,20}"


def _ace_low(rank: int) -> int:
    return (rank + 1) % 13 + 1


# A card's number from its rank (0 is the two) and its suit (♦ ♣ ♥ ♠ from 0); then the jokers'.
PRESETS: dict[str, tuple[Callable[[int, int], int], tuple[int, ...]]] = {
    "id": (lambda rank, suit: 4 * rank + suit, (52, 53)),
    "wanghu": (lambda rank, suit: 16 * suit + _ace_low(rank), (0x4E, 0x4F)),
    "hex14": (lambda rank, suit: 16 * suit + rank + 2, (0x4E, 0x4F)),
    "hundreds": (lambda rank, suit: 100 * (4 - suit) + _ace_low(rank), ()),
    "phevaluator": (lambda rank, suit: 4 * rank + (1, 0, 2, 3)[suit], ()),
}


def preset_mapping(name: str) -> dict[str, int]:
    if not isinstance(name, str):
        raise TypeError(f"a codec's name is a str, not {type(name).__name__}")
    if name not in PRESETS:
        raise ZjhError(f"unknown codec {quote(name)}: choose from {', '.join(PRESETS)}")
    return {card_name(card): number for card, number in enumerate(_preset_numbers(name))}


def _preset_numbers(name: str) -> tuple[int, ...]:
    number_of, jokers = PRESETS[name]
    return (*(number_of(*divmod(card, 4)) for card in range(SUITED_CARDS)), *jokers)


def numbers_by_card(mapping: object, name: str) -> tuple[int, ...]:
    if not isinstance(mapping, Mapping):
        raise TypeError(
            f"a codec is made from a mapping of 52 cards, not {type(mapping).__name__}; "
            "Codec.preset(name) gives a built-in one"
        )
    numbers = read_entries(mapping.items())
    # The first release pickled a preset as its name and its 52 numbers, without the jokers.
    if name in PRESETS and numbers == _preset_numbers(name)[:SUITED_CARDS]:
        return _preset_numbers(name)
    return numbers


def read_entries(entries: Iterable[tuple[object, object]]) -> tuple[int, ...]:
    """The numbers by card id, with the jokers' at the end if there are any."""
    numbers: dict[int, int] = {}
    cards: dict[int, int] = {}
    for key, value in entries:
        card, number = _read_entry(key, value)
        if card in numbers:
            raise CardError(
                f"the codec lists {card_name(card)} twice, as {numbers[card]} and {number}"
            )
        if number in cards:
            both = f"{card_name(cards[number])} and {card_name(card)}"
            raise CardError(f"the codec gives the number {number} to both {both}")
        numbers[card], cards[number] = number, card
    if missing := [card_name(card) for card in range(SUITED_CARDS) if card not in numbers]:
        raise CardError(f"a codec needs all 52 cards, and this one lacks {' '.join(missing)}")
    if max(numbers) >= len(numbers):
        raise CardError("the codec numbers RJ but not BJ, which is the joker of a deck with one")
    return tuple(numbers[card] for card in range(len(numbers)))


def _read_entry(key: object, value: object) -> tuple[int, int]:
    """One entry's card id and number, whichever of the two is the key."""
    place = f"codec entry {quote(key)}: {quote(value)}"
    unpaired = CardError(f"{place} must pair a card's text, such as 'As', with a whole number")
    card, number = key, _as_number(value)
    if number is None:
        card, number = value, _as_number(key)
    if number is None or _as_number(card) is not None:
        raise unpaired
    if not 0 <= number <= LARGEST_NUMBER:
        raise CardError(f"{place}: numbers run from 0 to {LARGEST_NUMBER}")
    try:
        return parse_card(card, jokers=True), number  # type: ignore[arg-type]
    except TypeError:
        raise unpaired from None
    except CardError as error:
        raise CardError(f"{place}: {error}") from None


def _as_number(value: object) -> int | None:
    if isinstance(value, str):
        text = value.strip()
        return int(text, 16 if "x" in text.lower() else 10) if re.fullmatch(_NUMBER, text) else None
    return whole_number("a card's number", value) if is_whole_number(value) else None
