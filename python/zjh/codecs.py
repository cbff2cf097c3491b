"""Servers' own card numbers, converted to and from card ids."""

from __future__ import annotations

import json
import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

from zjh.errors import CardError, FileFormatError, ZjhError, check_errors_option, quote
from zjh_fast.hand import format_card, parse_card

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_DECK = range(52)
_MARK = 255
_LARGEST_NUMBER = 2**32 - 1
_LARGEST_FILE = 1 << 16
# Past this a table indexed by number costs more to build than it saves.
_LARGEST_TABLE = 1 << 16
_NUMBER = re.compile(r"0[xX][0-9a-fA-F]{1,20}|-?[0-9]{1,20}")


def _ace_low(rank: int) -> int:
    return (rank + 1) % 13 + 1


# A card's number from its rank (0 is the two) and its suit (♦ ♣ ♥ ♠ from 0).
_PRESETS: dict[str, Callable[[int, int], int]] = {
    "id": lambda rank, suit: 4 * rank + suit,
    "wanghu": lambda rank, suit: 16 * suit + _ace_low(rank),
    "hex14": lambda rank, suit: 16 * suit + rank + 2,
    "hundreds": lambda rank, suit: 100 * (4 - suit) + _ace_low(rank),
    "phevaluator": lambda rank, suit: 4 * rank + (1, 0, 2, 3)[suit],
}


class Codec:
    """A server's numbering of the 52 cards. Immutable, hashable and picklable.

    `mapping` pairs each card's text with its number, either way round: `{"As": 1, ...}` or
    `{1: "As", ...}`. A number may be written as text, decimal or `"0x31"`.
    """

    __slots__ = ("_cards", "_name", "_numbers")

    def __init__(self, mapping: Mapping[Any, Any], name: str = "custom") -> None:
        if not isinstance(mapping, Mapping):
            raise TypeError(
                f"a codec is made from a mapping of 52 cards, not {type(mapping).__name__}; "
                "Codec.preset(name) gives a built-in one"
            )
        self._name = name
        self._numbers = _numbers_by_card(mapping.items())
        self._cards = {number: card for card, number in enumerate(self._numbers)}

    @classmethod
    def preset(cls, name: str) -> Codec:
        """The built-in codec `id`, `wanghu`, `hex14`, `hundreds` or `phevaluator`."""
        if not isinstance(name, str):
            raise TypeError(f"a codec's name is a str, not {type(name).__name__}")
        if name not in _PRESETS:
            raise ZjhError(f"unknown codec {quote(name)}: choose from {', '.join(_PRESETS)}")
        number_of = _PRESETS[name]
        return cls({format_card(card): number_of(*divmod(card, 4)) for card in _DECK}, name)

    @property
    def name(self) -> str:
        """What error messages call this codec."""
        return self._name

    @property
    def numbers(self) -> tuple[int, ...]:
        """The 52 numbers, by card id."""
        return self._numbers

    def decode(self, number: SupportsIndex) -> int:
        """The id of the card that the server calls `number`."""
        value = _integer(number)
        if value not in self._cards:
            raise CardError(self._not_a_card(value))
        return self._cards[value]

    def encode(self, card: SupportsIndex | str) -> int:
        """The server's number for a card, given by its id or its text."""
        value = parse_card(card) if isinstance(card, str) else _integer(card)
        if value not in _DECK:
            raise CardError(_not_an_id(value))
        return self._numbers[value]

    def decode_batch(
        self, numbers: ArrayLike, *, errors: Literal["raise", "mark"] = "raise"
    ) -> NDArray[np.uint8]:
        """Card ids for an array of the server's numbers, in the same shape.

        With `errors="mark"` an unknown number becomes 255, which the batch calls mark in turn.
        """
        import numpy as np

        check_errors_option(errors)
        values = _integer_array(numbers)
        cards = self._look_up(values.reshape(-1)).reshape(values.shape)
        if np.ma.is_masked(numbers):
            cards[np.ma.getmaskarray(np.asanyarray(numbers))] = _MARK
        if errors == "raise" and cards.max(initial=0) == _MARK:
            index = int(cards.argmax())
            _refuse_masked(numbers)
            raise CardError(_place(index, values.shape) + self._not_a_card(int(values.flat[index])))
        return cards

    def encode_batch(self, cards: ArrayLike) -> NDArray[np.unsignedinteger[Any]]:
        """The server's numbers for an array of ids, in the smallest unsigned type that fits all."""
        import numpy as np

        _refuse_masked(cards)
        ids = _integer_array(cards)
        if ids.min(initial=0) < 0 or ids.max(initial=0) > 51:
            index = int(((ids < 0) | (ids > 51)).argmax())
            raise CardError(_place(index, ids.shape) + _not_an_id(int(ids.flat[index])))
        table = np.array(self._numbers, dtype=np.min_scalar_type(max(self._numbers)))
        return np.asarray(table[ids])

    def _look_up(self, values: NDArray[np.integer[Any]]) -> NDArray[np.uint8]:
        import numpy as np

        numbers = np.array(self._numbers, dtype=np.int64)
        # A uint64 too large for int64 turns negative, which is no card's number either.
        wide = values.astype(np.int64, copy=False)
        if numbers.max() < _LARGEST_TABLE:
            table = np.full(numbers.max() + 2, _MARK, dtype=np.uint8)
            table[numbers] = _DECK
            cards = table.take(wide, mode="clip")
            cards[wide < 0] = _MARK
        else:
            by_number = numbers.argsort().astype(np.uint8)
            cards = by_number.take(numbers[by_number].searchsorted(wide), mode="clip")
            cards[numbers[cards] != wide] = _MARK
        return cards

    def _not_a_card(self, number: int) -> str:
        in_hex = f" ({number:#04x})" if 0 <= number <= _LARGEST_NUMBER else ""
        return f"{quote(number)}{in_hex} is not a card in the {self._name} codec"

    def __eq__(self, other: object) -> bool:
        return self._numbers == other._numbers if isinstance(other, Codec) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._numbers)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._mapping(), self._name)

    def __repr__(self) -> str:
        if self._name in _PRESETS and self == Codec.preset(self._name):
            return f"Codec.preset({self._name!r})"
        return f"Codec({self._mapping()!r}, name={self._name!r})"

    def _mapping(self) -> dict[str, int]:
        return {format_card(card): number for card, number in enumerate(self._numbers)}


def load_codec(source: Codec | str | os.PathLike[str]) -> Codec:
    """The codec that `--codec` names: a built-in, or a JSON file that holds a 52-entry mapping."""
    if isinstance(source, Codec):
        return source
    if isinstance(source, str) and source in _PRESETS:
        return Codec.preset(source)
    path = Path(source)
    if isinstance(source, str) and (not source or not os.path.exists(source)):
        raise ZjhError(
            f"unknown codec {quote(source)}: choose from {', '.join(_PRESETS)}, "
            "or name a JSON file that maps the 52 cards to numbers"
        )
    try:
        numbers = _numbers_by_card(_read_entries(path))
    except (ZjhError, TypeError) as error:
        raise FileFormatError(f"{path}: {error}") from None
    return Codec({format_card(card): numbers[card] for card in _DECK}, path.name)


def _read_entries(path: Path) -> tuple[tuple[str, Any], ...]:
    """A JSON object's entries as pairs, since a dict would hide a key that is there twice."""
    with path.open("rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise FileFormatError(f"a codec's file is at most {_LARGEST_FILE // 1024} KB")
    try:
        try:
            entries = json.loads(data, object_pairs_hook=tuple)
        except UnicodeDecodeError:
            entries = json.loads(data.decode("gb18030"), object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise FileFormatError(f"not valid JSON: {error}") from None
    if not isinstance(entries, tuple):
        raise FileFormatError('a codec\'s file holds one JSON object, such as {"As": 1, ...}')
    return entries


def _numbers_by_card(entries: Iterable[tuple[Any, Any]]) -> tuple[int, ...]:
    numbers: dict[int, int] = {}
    cards: dict[int, int] = {}
    for key, value in entries:
        card, number = _read_entry(key, value)
        if card in numbers:
            raise CardError(
                f"the codec lists {format_card(card)} twice, as {numbers[card]} and {number}"
            )
        if number in cards:
            both = f"{format_card(cards[number])} and {format_card(card)}"
            raise CardError(f"the codec gives the number {number} to both {both}")
        numbers[card], cards[number] = number, card
    missing = [format_card(card) for card in _DECK if card not in numbers]
    if missing:
        raise CardError(f"a codec needs all 52 cards, and this one lacks {' '.join(missing)}")
    return tuple(numbers[card] for card in _DECK)


def _read_entry(key: Any, value: Any) -> tuple[int, int]:
    """One entry's card id and number, whichever of the two is the key."""
    place = f"codec entry {quote(key)}: {quote(value)}"
    text, number = key, _as_number(value)
    if number is None:
        text, number = value, _as_number(key)
    if number is None or not isinstance(text, str) or _as_number(text) is not None:
        raise CardError(f"{place} must pair a card's text, such as 'As', with a whole number")
    if not 0 <= number <= _LARGEST_NUMBER:
        raise CardError(f"{place}: numbers run from 0 to {_LARGEST_NUMBER}")
    try:
        return parse_card(text), number
    except CardError as error:
        raise CardError(f"{place}: {error}") from None


def _as_number(value: Any) -> int | None:
    if isinstance(value, str):
        text = value.strip()
        return int(text, 16 if "x" in text.lower() else 10) if _NUMBER.fullmatch(text) else None
    try:
        return _integer(value)
    except TypeError:
        return None


def _integer(value: SupportsIndex) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"a card's number is an integer, not {quote(value)}")
    return operator.index(value)


def _integer_array(values: ArrayLike) -> NDArray[np.integer[Any]]:
    import numpy as np

    array = np.frombuffer(values, np.uint8) if isinstance(values, bytes) else np.asarray(values)
    if array.size == 0:
        return array.astype(np.uint8)
    if array.dtype.kind not in "iu":
        raise TypeError(f"card numbers must be integers, not {array.dtype}")
    return array


def _refuse_masked(values: ArrayLike) -> None:
    import numpy as np

    if np.ma.is_masked(values):
        mask = np.ma.getmaskarray(np.asanyarray(values))
        raise CardError(_place(int(mask.argmax()), mask.shape) + "the card is masked")


def _not_an_id(card: int) -> str:
    return f"{quote(card)} is not a card id (0 to 51)"


def _place(flat_index: int, shape: tuple[int, ...]) -> str:
    import numpy as np

    index = ", ".join(str(axis) for axis in np.unravel_index(flat_index, shape))
    return f"at [{index}]: " if index else ""
