# Reads a hand from a typed value, if it has one of the usual shapes and nothing is wrong with it.

from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.columns.cardobjects cimport CardObjects
from zjh_fast.columns.values cimport BYTES, INTEGER, LIST, NOTHING, TEXT, Value, span_in
from zjh_fast.scan.notation cimport Notation
from zjh_fast.text.cards cimport CARD_BY_PAIR, NO_CARD, NO_FAULT, Reading, read_usual_hand


cdef enum Found:
    NO_HAND
    A_HAND
    UNUSUAL


cdef inline int read_hand(
    const Value* value, Notation notation, CardObjects objects, uint8_t* cards
) except -1 nogil:
    cdef Reading reading
    cdef int at
    if value.kind == TEXT and value.size:
        if not notation.numbered and read_usual_hand(value.content.text, value.size, cards):
            return A_HAND
        if not opens_with_card(value.content.text[0]):
            return UNUSUAL
        reading = notation.read(span_in(value), cards, 3)
        return A_HAND if reading.fault == NO_FAULT and reading.count == 3 else UNUSUAL
    if value.kind == NOTHING or (value.kind in (TEXT, LIST) and value.size == 0):
        return NO_HAND
    if value.size != 3 or not (value.kind == LIST or (value.kind == BYTES and notation.numbered)):
        return UNUSUAL
    for at in range(3):
        if value.kind == LIST:
            cards[at] = read_card(value.content.items + at, notation, objects)
        else:
            cards[at] = notation.card_of_number(value.content.text[at])
        if cards[at] == NO_CARD:
            return UNUSUAL
    return A_HAND


cdef inline int read_card(
    const Value* value, Notation notation, CardObjects objects
) except -1 nogil:
    """The card's id, or NO_CARD."""
    cdef uint8_t card = NO_CARD
    cdef Reading reading
    if value.kind == INTEGER:
        if notation.numbered and not notation.hexadecimal:
            card = notation.card_of_number(<uint64_t>value.content.integer)
    elif value.kind == TEXT:
        if value.size == 2 and not notation.numbered:
            card = CARD_BY_PAIR[value.content.text[0] | value.content.text[1] << 8]
        if card == NO_CARD and not is_tidy_hand(value):
            reading = notation.read(span_in(value), &card, 1)
            if reading.fault != NO_FAULT or reading.count != 1:
                return NO_CARD
    else:
        card = <uint8_t>objects.read(value)
    return card


cdef inline bint opens_with_card(uint8_t first) noexcept nogil:
    """Rather than with a separator, which would make the first seat an empty one."""
    return 0x30 <= first <= 0x39 or 0x61 <= first | 0x20 <= 0x7A or 0xE2 <= first <= 0xE9


cdef inline bint is_tidy_hand(const Value* text) noexcept nogil:
    """A list of three hands is common, and need not wait for the parser to say it is no hand."""
    return text.size == 8 and text.content.text[2] == text.content.text[5] == 0x20
