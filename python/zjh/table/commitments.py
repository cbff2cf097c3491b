"""The bytes of a sealed deal: what is hashed, and how hashes become a draw.

The dealer and the verifier both use these. This text specifies version 1 for other languages, and
`docs/seals.md` has test vectors. Stored receipts depend on every byte, so a change needs a new
`VERSION`.

Seeds, salts and hashes are 32 bytes, always written as 64 lower-case hex digits. H(domain, a, b) is
the SHA-256 of the JSON array ["zjh/1/<domain>",a,b], written as RFC 8785 has it: UTF-8, no spaces,
keys sorted, and only the quote, the backslash and the characters below U+0020 escaped. Text is not
normalised.

A seal has the `format` "zjh-seal", the `version` 1, and the fields of `Seal`. Its `serial` and
`game` count from 1. It holds only values that every language writes alike. Its keys are ASCII, a
whole number has no ".0", and one beyond 2^53 - 1 in size, such as a 64-bit player id, is a string
of its digits. A name with a lone surrogate can't be sealed.

The deck is 2d 2c 2h 2s 3d ... Td ... As BJ RJ in that order, starting at the rank
`rules.ranking.lowest_rank`, and with the first `rules.ranking.jokers` of the two jokers. The check
of a receipt reads no other rule, and hashes them all as it got them. The server puts each card in a
place, counted from 0, with a salt of its own.

    a pledge          H("pledge", seed)
    by_place[p]       H("card", card, salt) of the card in place p
    by_card[i]        H("place", p, salt), where p is the place of the deck's i-th card
    the seal's deck   H("deck", by_place, by_card)
    the key           H("key", seal, seeds), with the whole seal as an object
    the stream        the bytes of H("draw", key, 0), then of H("draw", key, 1), and so on

The draw starts with a list of all the places, ascending. With n places left, take the stream's next
byte b. If b >= 256 - 256 mod n, skip it. Otherwise remove the place at index b mod n. The first
three places drawn go to seat 0, the next three to seat 1, and so on.

A receipt has these eight fields and no others. A verifier checks each:

    format, version     "zjh-receipt" and 1.
    seal                A copy of the seal that was seen beforehand.
    seeds               By seat, a seed or null. Each gives its seat's pledge, and one is the
                        player's own.
    without             The players with a pledge and no seed, in seat order. There must be none.
    by_place, by_card   Each is as long as the deck, and they give the seal's `deck`.
    hands               By seat, null or three {"card", "salt"} in the order drawn. Each card, its
                        salt and its drawn place give both their commitments.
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
