# cython: boundscheck=False, wraparound=False
"""Parses columns of hands, three card ids to a row.

Nothing here raises for a bad row. It is marked, and the caller decides what that means.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_GET_SIZE
from cpython.exc cimport PyErr_CheckSignals
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free, malloc

from zjh_fast.columns.cardobjects cimport CardObjects
from zjh_fast.columns.values cimport BYTES, INTEGER, LIST, TEXT, Column, Store, Value, span_in
from zjh_fast.hand cimport Hand
from zjh_fast.lookup cimport SUITED_CARDS
from zjh_fast.text.cards cimport (
    CARD_BY_PAIR,
    HAS_OTHER_STYLE,
    JACK_OF_SPADES,
    MIXED_STYLES,
    NO_CARD,
    NO_FAULT,
    Reading,
    read_cards,
    read_hand_text,
    styles_in,
)
from zjh_fast.text.characters cimport write_utf8
from zjh_fast.text.spans cimport text_of

from numpy import ndarray

from zjh_fast.columns.values import ObjectColumn
from zjh_fast.errors import CardError
from zjh_fast.text.pairs import card_of


cdef extern from "Python.h":
    bint PyUnicode_IS_COMPACT_ASCII(object text)

cdef enum:
    MARK = 255  # what all three cards of a row hold when it is not a hand
    SHORT_TEXT = 64  # characters
    WIDEST_CHARACTER = 4  # bytes of UTF-8
    ROWS_AT_ONCE = 1024
    ROWS_BETWEEN_SIGNALS = 256 * ROWS_AT_ONCE


def parse_objects(list items, bint jokers):
    """The rows for a list of `str`, UTF-8 `bytes`, `Hand` and lists of cards."""
    cdef Py_ssize_t count = len(items), position = 0, pause = 0
    cdef object rows = PyByteArray_FromStringAndSize(NULL, 3 * count)
    cdef uint8_t* out = <uint8_t*>PyByteArray_AS_STRING(rows)
    cdef CardObjects objects = CardObjects(jokers)
    cdef Store store = Store()
    # Another thread may resize the list, so neither its length nor `count` is trusted alone.
    for item in items:
        if position == pause:
            if position == count:
                break
            PyErr_CheckSignals()
            pause = min(count, position + ROWS_AT_ONCE)
        parse_object(item, out + 3 * position, objects, store)
        position += 1
    if position != count:
        raise RuntimeError("the list changed size while it was parsed")
    return rows


def parse_fixed_utf8(const uint8_t[:, ::1] texts, bint jokers):
    """The rows for NumPy's `S` type: each text is padded to one width with zeros."""
    cdef Py_ssize_t position, size
    cdef object rows = PyByteArray_FromStringAndSize(NULL, 3 * texts.shape[0])
    cdef uint8_t* out = <uint8_t*>PyByteArray_AS_STRING(rows)
    with nogil:
        for position in range(texts.shape[0]):
            size = texts.shape[1]
            while size and texts[position, size - 1] == 0:
                size -= 1
            parse_row(&texts[position, 0], size, out + 3 * position, jokers)
    return rows


def parse_fixed_utf32(const uint32_t[:, ::1] texts, bint jokers):
    """The rows for NumPy's `U` type, which is padded in the same way."""
    cdef Py_ssize_t position, size
    cdef object rows = PyByteArray_FromStringAndSize(NULL, 3 * texts.shape[0])
    cdef uint8_t* out = <uint8_t*>PyByteArray_AS_STRING(rows)
    with nogil:
        for position in range(texts.shape[0]):
            size = texts.shape[1]
            while size and texts[position, size - 1] == 0:
                size -= 1
            parse_characters(4, &texts[position, 0], size, out + 3 * position, jokers)
    return rows


def parse_column(Column column not None, bint jokers):
    """The rows for a typed column, in which a hand is a text or a list of three cards."""
    cdef object rows = PyByteArray_FromStringAndSize(NULL, 3 * column.length)
    cdef uint8_t* out = <uint8_t*>PyByteArray_AS_STRING(rows)
    cdef CardObjects objects = CardObjects(jokers)
    cdef Store store = Store()
    cdef const Value* values
    cdef Py_ssize_t start = 0, count, at
    with nogil:
        while start < column.length:
            count = min(column.length - start, <Py_ssize_t>ROWS_AT_ONCE)
            store.clear()
            values = column.load(start, count, store)
            for at in range(count):
                parse_value(values + at, out + 3 * (start + at), objects)
            start += count
            if start % ROWS_BETWEEN_SIGNALS == 0:
                with gil:
                    PyErr_CheckSignals()
    return rows


cdef inline int parse_object(object item, uint8_t* row, CardObjects objects, Store store) except -1:
    cdef bint jokers = objects.jokers
    cdef Py_ssize_t size
    if isinstance(item, str):
        size = PyUnicode_GET_LENGTH(item)
        if PyUnicode_IS_COMPACT_ASCII(item):
            parse_row(<const uint8_t*>PyUnicode_DATA(item), size, row, jokers)
        else:
            # Asking Python for UTF-8 would leave a copy attached to every string of the column.
            parse_characters(PyUnicode_KIND(item), PyUnicode_DATA(item), size, row, jokers)
    elif isinstance(item, bytes):
        parse_row(<const uint8_t*>PyBytes_AS_STRING(item), PyBytes_GET_SIZE(item), row, jokers)
    elif type(item) is Hand:
        row[0], row[1], row[2] = (<Hand>item).ids[0], (<Hand>item).ids[1], (<Hand>item).ids[2]
        settle_row(row, jokers or max(row[0], row[1], row[2]) < SUITED_CARDS)
    elif isinstance(item, (list, tuple, ndarray)):
        store.clear()
        parse_value((<Column>ObjectColumn([item])).load(0, 1, store), row, objects)
    else:
        settle_row(row, False)
    return 0


cdef inline int parse_characters(
    int width, const void* characters, Py_ssize_t count, uint8_t* row, bint jokers
) except -1 nogil:
    """Parses a text whose characters are each `width` bytes wide."""
    cdef uint8_t on_stack[SHORT_TEXT * WIDEST_CHARACTER]
    cdef uint8_t* utf8 = on_stack
    cdef Py_ssize_t position, size = 0
    if count > SHORT_TEXT:
        utf8 = <uint8_t*>malloc(count * WIDEST_CHARACTER)
        if utf8 == NULL:
            with gil:
                raise MemoryError
    for position in range(count):
        size += write_utf8(character_at(width, characters, position), utf8 + size)
    parse_row(utf8, size, row, jokers)
    if count > SHORT_TEXT:
        free(utf8)
    return 0


cdef inline uint32_t character_at(
    int width, const void* characters, Py_ssize_t position
) noexcept nogil:
    if width == 1:
        return (<const uint8_t*>characters)[position]
    if width == 2:
        return (<const uint16_t*>characters)[position]
    return (<const uint32_t*>characters)[position]


cdef inline void parse_row(
    const uint8_t* text, Py_ssize_t size, uint8_t* row, bint jokers
) noexcept nogil:
    """Stores the three different cards that a UTF-8 text holds, or else marks the row."""
    settle_row(row, size > 0 and read_hand_text(text, size, row, jokers))


cdef inline int parse_value(const Value* value, uint8_t* row, CardObjects objects) except -1 nogil:
    cdef bint sound = value.kind == LIST and value.size == 3
    cdef int at
    if value.kind in (TEXT, BYTES):
        parse_row(value.content.text, value.size, row, objects.jokers)
        return 0
    for at in range(3):
        sound = sound and parse_card(value.content.items + at, row + at, objects)
    if objects.jokers and sound and JACK_OF_SPADES in (row[0], row[1], row[2]):
        sound = not mixes_styles(value.content.items)
    settle_row(row, sound)
    return 0


cdef bint mixes_styles(const Value* cards) noexcept nogil:
    cdef int at, styles = 0
    for at in range(3):
        if cards[at].kind in (TEXT, BYTES):
            styles |= styles_in(cards[at].content.text, cards[at].size)
        else:
            styles |= HAS_OTHER_STYLE
    return styles == MIXED_STYLES


cdef inline int parse_card(const Value* value, uint8_t* card, CardObjects objects) except -1 nogil:
    cdef Reading reading
    if value.kind == LIST and value.size == 2:
        with gil:
            return parse_pair(value.content.items, card, objects.jokers)
    if value.kind not in (TEXT, BYTES):
        card[0] = <uint8_t>objects.read(value)
        return card[0] != NO_CARD
    if value.size == 2:
        card[0] = CARD_BY_PAIR[value.content.text[0] | value.content.text[1] << 8]
        if card[0] != NO_CARD:
            return True
    reading = read_cards(value.content.text, value.size, card, 1, objects.jokers)
    return reading.fault == NO_FAULT and reading.count == 1


cdef int parse_pair(const Value* parts, uint8_t* card, bint jokers) except -1:
    try:
        card[0] = card_of((part_of_pair(parts), part_of_pair(parts + 1)), jokers)
    except CardError:
        return False
    return True


cdef object part_of_pair(const Value* part):
    if part.kind == INTEGER:
        return part.content.integer
    return text_of(span_in(part)) if part.kind == TEXT else None


cdef inline void settle_row(uint8_t* row, bint sound) noexcept nogil:
    if not sound or row[0] == row[1] or row[0] == row[2] or row[1] == row[2]:
        row[0] = row[1] = row[2] = MARK
