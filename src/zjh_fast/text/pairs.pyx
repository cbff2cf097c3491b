# cython: boundscheck=False, wraparound=False
"""Reads a card whose rank and suit come apart: as a pair, a mapping or an object."""

from collections.abc import Mapping
from enum import Enum

from cpython.number cimport PyIndex_Check
from libc.stdint cimport uint8_t

from zjh_fast.text.cards cimport NO_FAULT, Reading, read_cards
from zjh_fast.text.names cimport (
    BLACK_JOKER, END, LONG, RANK, RANK_WORD, SUIT_LETTER, SUIT_SIGN, UNKNOWN, Cursor, Token,
    next_token,
)
from zjh_fast.text.nulls cimport means_nothing
from zjh_fast.text.spans cimport Span, span_of

from zjh_fast.errors import CardError, quote


def card_of(value, bint jokers=False):
    """The id of `("A", "spades")`, `{"rank": 14, "suit": "s"}` or an object with such fields.

    None if `value` has no such shape. A `CardError` if it has, but names no card.
    """
    fields = fields_of(value)
    if fields is None:
        return None
    cdef bytes left = spelled(fields[0]), right = spelled(fields[1])
    cdef Token rank = only_name(span_of(left)), suit = only_name(span_of(right))
    if isinstance(value, (tuple, list)) and SUIT_LETTER <= rank.kind <= SUIT_SIGN:
        rank, suit = suit, rank
    if rank.kind in (RANK, RANK_WORD) and SUIT_LETTER <= suit.kind <= SUIT_SIGN:
        return 4 * rank.value + suit.value
    joker = joker_in(left, right) or joker_in(right, left)
    if joker and jokers:
        return joker
    if joker:
        raise CardError(f"{quote(value)} is a joker, and this game has none")
    raise CardError(
        f"{quote(value)} is not a rank and a suit, such as ('A', 'spades') or (14, 's'); "
        "suits go by name, since every program numbers them in its own way"
    )


cdef object fields_of(value):
    if isinstance(value, Mapping):
        named = {key.lower(): item for key, item in value.items() if isinstance(key, str)}
    elif hasattr(value, "suit"):
        names = [name for name in ("rank", "value", "suit") if hasattr(value, name)]
        named = {name: getattr(value, name) for name in names}
    else:
        return value if isinstance(value, (tuple, list)) and len(value) == 2 else None
    if "suit" not in named or not ("rank" in named or "value" in named):
        return None
    return named["rank" if "rank" in named else "value"], named["suit"]


cdef bytes spelled(field):
    """The field as text. The integer 0 is no ten: it shows that ranks are counted from 0."""
    if isinstance(field, Enum):  # whose numbers are as arbitrary as any
        name = spelled(field.name)
        named = only_name(span_of(name)).kind != UNKNOWN
        field = field.value if isinstance(field.value, str) and not named else field.name
    if isinstance(field, str):
        return field.strip().encode("utf-8", "replace")
    if (PyIndex_Check(field) or isinstance(field, float)) and not isinstance(field, bool):
        if field in range(1, 15):
            return b"%d" % int(field)
    return b"" if field is None else b"?"


cdef Token only_name(Span text) noexcept:
    cdef Cursor cursor = Cursor(text.start, text.end, LONG, 0)
    cdef Token token = next_token(&cursor)
    return token if next_token(&cursor).kind == END else Token(UNKNOWN, 0)


cdef int joker_in(bytes first, bytes second) except -1:
    """The joker of `("BJ", None)`, `("大王", "joker")` or `("joker", "red")`; else 0."""
    cdef uint8_t card = 0
    cdef Reading reading
    cdef bytes text
    for text in (first + b" " + second, first):
        reading = read_cards(text, len(text), &card, 1, True)
        if reading.fault == NO_FAULT and reading.count == 1 and card >= BLACK_JOKER:
            return card
        if not (means_nothing(span_of(second)) or second.lower() == b"joker"):
            break
    return 0
