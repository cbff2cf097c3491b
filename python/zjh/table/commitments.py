"""The bytes of a sealed deal: what is hashed, and how hashes become a draw.

The dealer and the verifier both use these. `docs/seals.md` specifies them for other languages, with
test vectors. Stored receipts depend on every byte, so a change needs a new `VERSION`.
"""

import hashlib
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeGuard

from zjh.errors import FileFormatError, quote

VERSION = 1
HAND_SIZE = 3

_LARGEST_EXACT = 2**53 - 1  # JavaScript rounds whole numbers above this
_SMALLEST_FRACTION = 1e-4  # below this, languages disagree on when to write an exponent
_DEEPEST = 6
_HEX = re.compile("[0-9a-f]{64}")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def portable(value: object, depth: int = 0) -> Any:
    """A copy of a JSON value that every language reads alike, and writes back alike."""
    if depth > _DEEPEST:
        raise FileFormatError("a value is nested too deeply")
    if isinstance(value, float) and value.is_integer() and abs(value) <= _LARGEST_EXACT:
        return int(value)
    if isinstance(value, int):
        return value if abs(value) <= _LARGEST_EXACT else _digits(value)
    if isinstance(value, list | tuple):
        return [portable(item, depth + 1) for item in value]
    if isinstance(value, dict) and all(isinstance(key, str) and key.isascii() for key in value):
        return {key: portable(item, depth + 1) for key, item in value.items()}
    if (
        value is None
        or (isinstance(value, str) and not _SURROGATE.search(value))
        or (isinstance(value, float) and _SMALLEST_FRACTION <= abs(value) <= _LARGEST_EXACT)
    ):
        return value
    raise FileFormatError(f"{quote(value)} has no JSON form that all languages share")


def _digits(number: int) -> str:
    try:
        return str(number)
    except ValueError:  # Python refuses to print thousands of digits
        raise FileFormatError("a number is too long") from None


def canonical(value: object) -> bytes:
    """The one way to write a `portable` value. For those it is RFC 8785's."""
    return _ENCODER.encode(value).encode()


def digest(domain: str, *values: object) -> str:
    """SHA-256, in hex. The domain keeps a hash made for one purpose from serving another."""
    return hashlib.sha256(canonical([f"zjh/{VERSION}/{domain}", *values])).hexdigest()


def is_hex(value: object) -> TypeGuard[str]:
    """Whether this is 32 bytes as they are written in a seal or a receipt."""
    return isinstance(value, str) and _HEX.fullmatch(value) is not None


def commit_card(card: str, salt: str) -> str:
    """Listed by place, so that a place holds one card."""
    return digest("card", card, salt)


def commit_place(place: int, salt: str) -> str:
    """Listed by card, so that a card lies in one place. Without it a deck could be all aces."""
    return digest("place", place, salt)


def draw(key: str, size: int, count: int) -> list[int]:
    """`count` different numbers below `size`, at most 256, with every sequence equally likely."""
    left, stream = list(range(size)), _stream(key)
    drawn = []
    for choices in range(size, size - count, -1):
        # The bytes past the last whole multiple would favour the first choices.
        byte = next(byte for byte in stream if byte < 256 - 256 % choices)
        drawn.append(left.pop(byte % choices))
    return drawn


def _stream(key: str) -> Iterator[int]:
    for block in itertools.count():
        yield from bytes.fromhex(digest("draw", key, block))


def places_by_seat(seal: object, seeds: Sequence[str | None], size: int) -> list[list[int]]:
    """The three sealed places that the seal and the seeds give to each seat."""
    places = draw(digest("key", seal, seeds), size, HAND_SIZE * len(seeds))
    return [places[first : first + HAND_SIZE] for first in range(0, len(places), HAND_SIZE)]
