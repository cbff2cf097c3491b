# cython: boundscheck=False, wraparound=False
"""Numbers the texts of a log's column, so that no Python string is made for each hand."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from zjh_fast.columns.values cimport TEXT, Value, span_in
from zjh_fast.logs.batch cimport Batch, value_at
from zjh_fast.logs.buffer cimport Buffer, reserve
from zjh_fast.logs.hands cimport Hand, Hands, batch_of, carried, count_of, hands_in
from zjh_fast.logs.keys cimport without_point
from zjh_fast.logs.shown cimport show
from zjh_fast.logs.textset cimport TextSet, free_texts, number_of, text_numbered
from zjh_fast.text.spans cimport Span, size_of, span_of, starts_with, trimmed


@cython.final
cdef class Labels:
    """Texts, numbered from 0 as they are met. One thread at a time may use it.

    Spaces round a text don't count, and 7.0 is 7, as pandas writes it in a column with a null. An
    empty text has the number -1, and so have a database's `NULL` and `\\N`. "None" may be a name.
    """

    cdef TextSet known
    cdef Buffer shown

    def __cinit__(self):
        reserve(&self.shown, 0)

    def __dealloc__(self):
        free_texts(&self.known)
        free(self.shown.data)

    def __len__(self):
        return self.known.count

    def texts(self):
        """Return the texts in the order of their numbers."""
        cdef Span text
        cdef uint32_t number
        cdef list texts = []
        for number in range(self.known.count):
            text = text_numbered(&self.known, number)
            texts.append((<const char*>text.start)[:size_of(text)].decode("utf-8", "replace"))
        return texts

    def number(self, str text not None):
        cdef bytes utf8 = text.encode("utf-8", "replace")
        return self.label(span_of(utf8))

    def numbers(self, Hands hands not None, columns, bint whole=False):
        """Return the number of each hand's text, in the column that `columns` gives for its seat.

        The last column serves the later seats, and -1 is none. Of a list that is split, a hand has
        its own item, unless `whole`.
        """
        cdef Py_ssize_t by_seat[256]
        cdef Py_ssize_t at, column
        for at in range(256):
            by_seat[at] = columns[at] if at < len(columns) else columns[len(columns) - 1]
        numbers = np.empty(count_of(hands), np.int32)
        cdef int32_t[::1] out = numbers
        cdef const Hand* hand = hands_in(hands)
        cdef const Value* value
        with nogil:
            for at in range(count_of(hands)):
                column = by_seat[hand[at].seat]
                if column < 0:
                    out[at] = -1
                    continue
                if whole:
                    value = value_at(<Batch>batch_of(hands, hand + at), column, hand[at].row)
                else:
                    value = carried(<Batch>batch_of(hands, hand + at), hand + at, column)
                if value.kind == TEXT:
                    out[at] = self.label(span_in(value))
                    continue
                self.shown.size = 0
                show(&self.shown, value)
                out[at] = self.label(Span(self.shown.data, self.shown.data + self.shown.size))
        return numbers

    cdef inline Py_ssize_t label(self, Span text) except -2 nogil:
        if size_of(text) and not (0x20 < text.start[0] < 0x7F and 0x20 < (text.end - 1)[0] < 0x7F):
            text = trimmed(text)
        if size_of(text) == 0 or (size_of(text) == 4 and starts_with(text, b"NULL")):
            return -1
        if size_of(text) == 2 and starts_with(text, b"\\N"):
            return -1
        return number_of(&self.known, without_point(text))
