# cython: boundscheck=False, wraparound=False, cdivision=True
"""Reads the hand of one seat, in any shape that a log may give it.

The usual shapes are read from the values. Any other is shown as text and given to the parser, so
that every source is held to the same rules, in the same words.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from zjh_fast.columns.values cimport BYTES, INTEGER, LIST, NOTHING, TEXT, span_in
from zjh_fast.logs.buffer cimport append, reserve
from zjh_fast.logs.face_down cimport FACE_DOWN
from zjh_fast.logs.notation cimport UNREADABLE, WRONG_COUNT
from zjh_fast.logs.shown cimport show_cards
from zjh_fast.numbering cimport card_numbered
from zjh_fast.text.cards cimport (
    CARD_BY_PAIR, JACK_OF_SPADES, NO_CARD, NO_FAULT, Reading, read_usual_hand
)
from zjh_fast.text.nulls cimport means_nothing
from zjh_fast.text.spans cimport Span


@cython.final
cdef class HandReader:
    def __cinit__(self, Notation notation not None):
        self.notation, self.objects = notation, CardObjects(True)
        reserve(&self.shown, 0)

    def __dealloc__(self):
        free(self.shown.data)

    cdef int read_quickly(self, const Value* value, uint8_t* cards) except -1 nogil:
        """Read one hand or none, if it has a usual shape. NOT_A_HAND only means "look closer"."""
        cdef Reading reading
        cdef int at
        if value.kind == TEXT and value.size:
            if not self.notation.numbered and (
                read_usual_hand(value.content.text, value.size, cards)
            ):
                return A_HAND
            if not opens_with_card(value.content.text[0]):
                return NOT_A_HAND
            reading = self.notation.read(span_in(value), cards, 3)
            return A_HAND if reading.fault == NO_FAULT and reading.count == 3 else NOT_A_HAND
        if value.kind == NOTHING or (value.kind in (TEXT, LIST) and value.size == 0):
            return NO_HAND
        if value.size != 3 or not (value.kind == LIST or value.kind == BYTES):
            return NOT_A_HAND
        for at in range(3):
            if value.kind == LIST:
                cards[at] = read_card(self, value.content.items + at)
            elif self.notation.numbered:
                cards[at] = card_numbered(&self.notation.numbering, value.content.text[at])
            else:
                return NOT_A_HAND
            if cards[at] == NO_CARD:
                return NOT_A_HAND
        return NOT_A_HAND if may_be_joker(self, cards) else A_HAND

    cdef int read_one(self, const Value* value, uint8_t* cards) except -1 nogil:
        cdef int found = self.read_quickly(value, cards)
        if found != NOT_A_HAND:
            return found
        if not self.read_several(value):
            return NOT_A_HAND
        if self.seating.count > 1:
            self.seating.flaw, self.seating.reading.count = WRONG_COUNT, 3 * self.seating.count
            return NOT_A_HAND
        memcpy(cards, self.seating.hands[0].cards, 3 * self.seating.count)
        return A_HAND if self.seating.count else NO_HAND

    cdef int read_several(self, const Value* value) except -1 nogil:
        """Fill in `seating` with any number of hands, and say whether the value was sound."""
        if value.kind == TEXT:
            return self.notation.read_hands(span_in(value), &self.seating)
        self.shown.size = 0
        show_cards(&self.shown, value, self.notation, self.objects)
        cdef Span text = Span(self.shown.data, self.shown.data + self.shown.size)
        return self.notation.read_hands(text, &self.seating)

    cdef int read_cells(self, const Value** cells, int count, uint8_t* cards) except -1 nogil:
        """Read a hand from three cells of cards, or from six of ranks and suits."""
        cdef int at, found = 0, step = count // 3
        cdef Py_ssize_t start
        cdef Reading reading
        cdef Span text
        for at in range(3 if count == 3 else 0):
            cards[at] = read_card(self, cells[at])
            found += cards[at] != NO_CARD
        if found == 3 and not may_be_joker(self, cards):
            return A_HAND
        found = self.shown.size = 0
        for at in range(3):
            start = self.shown.size
            show_card(self, cells + at * step, step)
            text = Span(self.shown.data + start, self.shown.data + self.shown.size)
            reading = self.notation.read(text, cards + at, 1)
            append(&self.shown, b" ", 1)
            if reading.fault == NO_FAULT and reading.count == 1:
                found += 1
                continue
            self.part = at * step
            if reading.fault != NO_FAULT:
                return blame(self, start, reading)
            if reading.count:
                return PART_OF_A_HAND
        if found == 3 and may_be_joker(self, cards):
            text = Span(self.shown.data, self.shown.data + self.shown.size)
            reading, self.part = self.notation.read(text, cards, 3), 0
            if reading.fault != NO_FAULT:
                return blame(self, 0, reading)
        return A_HAND if found == 3 else PART_OF_A_HAND if found else NO_HAND


cdef int blame(HandReader reader, Py_ssize_t start, Reading reading) noexcept nogil:
    reader.seating.flaw, reader.seating.reading = UNREADABLE, reading
    reader.seating.culprit = Span(reader.shown.data + start, reader.shown.data + reader.shown.size)
    return NOT_A_HAND


cdef int show_card(HandReader reader, const Value** cells, int count) except -1 nogil:
    """Add a card's cell, or its two cells, to `shown`."""
    cdef Buffer* out = &reader.shown
    cdef Py_ssize_t start = out.size, middle
    show_cards(out, cells[0], reader.notation, reader.objects)
    if count == 1:
        return 0
    if out.size - start > 2 and memcmp(out.data + out.size - 2, b".0", 2) == 0:
        out.size -= 2  # a rank that came through a float
    middle = out.size
    append(out, b" ", 1)
    show_cards(out, cells[1], reader.notation, reader.objects)
    if means_nothing(Span(out.data + middle, out.data + out.size)):
        out.size = middle
    return 0


cdef inline int read_card(HandReader reader, const Value* value) except -1 nogil:
    """The card's id, or NO_CARD."""
    cdef uint8_t card = NO_CARD
    cdef Reading reading
    if value.kind == INTEGER:
        if reader.notation.numbered and not reader.notation.hexadecimal:
            card = card_numbered(&reader.notation.numbering, value.content.integer)
            if card == NO_CARD and reader.notation.face_down and value.content.integer in (-1, 255):
                card = FACE_DOWN
    elif value.kind == TEXT:
        if value.size == 2 and not reader.notation.numbered:
            card = CARD_BY_PAIR[value.content.text[0] | value.content.text[1] << 8]
        if card == NO_CARD and not is_tidy_hand(value):
            reading = reader.notation.read(span_in(value), &card, 1)
            if reading.fault != NO_FAULT or reading.count != 1:
                return NO_CARD
    elif value.kind != LIST:
        card = <uint8_t>reader.objects.read(value)
    return card


cdef inline bint may_be_joker(HandReader reader, const uint8_t* cards) noexcept nogil:
    """Whether a card may have been written SJ, which only the cards beside it can explain."""
    return reader.notation.jokers and JACK_OF_SPADES in (cards[0], cards[1], cards[2])


cdef inline bint opens_with_card(uint8_t first) noexcept nogil:
    """Rather than with a separator, which would make the first seat an empty one."""
    return 0x30 <= first <= 0x39 or 0x61 <= first | 0x20 <= 0x7A or 0xE2 <= first <= 0xE9


cdef inline bint is_tidy_hand(const Value* text) noexcept nogil:
    """A list of three hands is common, and need not wait for the parser to say it is no hand."""
    return text.size == 8 and text.content.text[2] == text.content.text[5] == 0x20
