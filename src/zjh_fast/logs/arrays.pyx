# cython: boundscheck=False, wraparound=False
"""Judged hands and their carried values as columns, which NumPy and Arrow can use as they are."""

import numpy as np

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free

from zjh_fast.columns.values cimport INTEGER, NOTHING, TEXT, Value, as_python
from zjh_fast.logs.batch cimport Batch, line_of
from zjh_fast.logs.buffer cimport Buffer, reserve
from zjh_fast.logs.hands cimport Hand, Hands, batch_of, carried, count_of, hands_in, sort_cards
from zjh_fast.logs.shown cimport show
from zjh_fast.lookup cimport category_of, hand_index, strength_of
from zjh_fast.text.spans cimport Span, is_utf8

ctypedef fused Line:
    int64_t
    uint32_t  # which polars takes rows by

RESULT_TYPES = (np.int64, np.int8, np.int16, np.int8, np.int16, np.int8)


def fill_results(
    Hands judged not None,
    int64_t[::1] deal not None,
    int8_t[::1] seat not None,
    int16_t[::1] hand not None,
    int8_t[::1] category not None,
    int16_t[::1] strength not None,
    int8_t[::1] result not None,
):
    """Write the six columns of results, with -1 for a null.

    A hand is its place in `hand_texts`, and a result is 0, 1 or 2 for a win, a tie or a loss.
    """
    cdef const Hand* hands = hands_in(judged)
    cdef Py_ssize_t at, count = count_of(judged)
    cdef unsigned cards[3]
    if min(len(deal), len(seat), len(hand), len(category), len(strength), len(result)) < count:
        raise ValueError(f"the columns need room for {count} hands")
    with nogil:
        for at in range(count):
            sort_cards(hands + at, cards)
            deal[at], seat[at], result[at] = hands[at].deal, hands[at].seat, hands[at].result - 1
            hand[at] = hand_index(cards[0], cards[1], cards[2])
            category[at], strength[at] = category_of(hands[at].entry), strength_of(hands[at].entry)
            if hands[at].entry == 0:
                seat[at] = hand[at] = category[at] = strength[at] = -1


def fill_places(Hands judged not None, Line[::1] line not None, uint8_t[::1] item not None):
    """Write each hand's line, and its place in the lists that are split."""
    cdef const Hand* hands = hands_in(judged)
    cdef Py_ssize_t at, count = count_of(judged)
    if min(len(line), len(item)) < count:
        raise ValueError(f"the columns need room for {count} hands")
    with nogil:
        for at in range(count):
            line[at] = line_of(<Batch>batch_of(judged, hands + at), hands[at].row)
            item[at] = hands[at].item


def hand_texts(cards):
    """Return the text of every hand, highest card first, in the order that numbers them."""
    cdef list names = list(cards)
    return [
        f"{names[high]} {names[middle]} {names[low]}"
        for high in range(len(names)) for middle in range(high) for low in range(middle)
    ]


def kinds_in(Hands hands not None, size_t column):
    """Return which of "integer", "text" and "other" a carried column holds, apart from nulls."""
    cdef Py_ssize_t at
    cdef unsigned kinds = 0
    with nogil:
        for at in range(count_of(hands)):
            kinds |= 1 << value_for(hands, at, column).kind
    names = {"integer": 1 << INTEGER, "text": 1 << TEXT}
    names["other"] = ~(1 << INTEGER | 1 << TEXT | 1 << NOTHING)
    return {name for name, bits in names.items() if kinds & <int>bits}


def carried_integers(Hands hands not None, size_t column):
    """Return a column's integers, and whether each is there."""
    cdef Py_ssize_t at, count = count_of(hands)
    numbers, is_there = np.empty(count, np.int64), np.empty(count, np.uint8)
    cdef int64_t[::1] out = numbers
    cdef uint8_t[::1] present = is_there
    cdef const Value* value
    with nogil:
        for at in range(count):
            value = value_for(hands, at, column)
            present[at] = value.kind == INTEGER
            out[at] = value.content.integer if present[at] else 0
    return numbers, is_there


def packed_texts(Hands hands not None, size_t column, bint keeps_nulls):
    """Return a column as texts: their int32 offsets, their UTF-8, and whether each is there.

    A null is an empty text unless `keeps_nulls`. A column that a file lacks is always null.
    """
    cdef Py_ssize_t at, count = count_of(hands)
    offsets, is_there = np.zeros(count + 1, np.int32), np.empty(count, np.uint8)
    cdef int32_t[::1] ends = offsets
    cdef uint8_t[::1] present = is_there
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef const Value* value
    cdef const Hand* hand
    try:
        with nogil:
            reserve(&out, 8 * count)
            for at in range(count):
                value, hand = value_for(hands, at, column), hands_in(hands) + at
                present[at] = value.kind != NOTHING or (
                    not keeps_nulls and has_column(<Batch>batch_of(hands, hand), column)
                )
                show(&out, value)
                if hand.entry == 0 and not is_utf8(Span(out.data + ends[at], out.data + out.size)):
                    out.size, present[at] = ends[at], False  # the cause of a marked row
                if out.size > 0x7FFFFFFF:
                    with gil:
                        raise OverflowError("a column has over 2 GiB of text")
                ends[at + 1] = out.size
        return offsets, (<const char*>out.data)[:out.size], is_there
    finally:
        free(out.data)


def carried_texts(Hands hands not None, size_t column):
    """Return a column as a list of texts, in which a null is empty."""
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef const Value* value = NULL
    cdef list texts = []
    cdef Py_ssize_t at
    text = ""
    try:
        reserve(&out, 0)
        for at in range(count_of(hands)):
            if value != value_for(hands, at, column):
                value, out.size = value_for(hands, at, column), 0
                show(&out, value)
                text = (<const char*>out.data)[:out.size].decode("utf-8", "replace")
            texts.append(text)
    finally:
        free(out.data)
    return texts


def carried_values(Hands hands not None, size_t column):
    """Return a column as a list of Python's values."""
    return [as_python(value_for(hands, at, column)) for at in range(count_of(hands))]


cdef inline const Value* value_for(Hands hands, Py_ssize_t at, size_t column) noexcept nogil:
    cdef const Hand* hand = hands_in(hands) + at
    return carried(<Batch>batch_of(hands, hand), hand, min(column, <size_t>1 << 30))


cdef inline bint has_column(Batch batch, size_t column) noexcept nogil:
    return column < <size_t>batch.width and batch.columns[column] != NULL
