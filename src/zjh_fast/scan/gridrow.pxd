cimport cython
from libc.stdint cimport uint8_t

from zjh_fast.scan.cells cimport COLUMN_LIMIT, Cell
from zjh_fast.scan.handrows cimport HandRows
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.scan.notation cimport Notation, Seating


cdef enum:
    JOINED_ROOM = 64

cdef enum Trouble:
    NO_TROUBLE
    BAD_HAND
    PART_OF_A_HAND
    STRAY_CELL
    STRAY_HAND
    UNDECODABLE

# What one row holds, or else what is wrong with it.
cdef struct RowReading:
    Seating seating
    Trouble trouble
    Py_ssize_t column
    uint8_t joined[JOINED_ROOM]  # a card whose rank and suit have a cell each


@cython.final
cdef class RowReader:
    cdef Notation notation
    cdef tuple names
    cdef tuple header
    cdef bint by_content
    cdef bint trim
    cdef bint odd_deck  # so a card that can be read may not be in it
    cdef Py_ssize_t width
    cdef Py_ssize_t cells_expected  # to reach the last hand column that the header names
    cdef Py_ssize_t last_key_column  # or 0; a stray delimiter before it shifts the key
    cdef uint8_t roles[COLUMN_LIMIT]
    cdef int seat_count
    cdef int seat_widths[MAX_SEATS]  # a cell for the hand, each card, or each rank and suit
    cdef int seat_columns[MAX_SEATS][6]
    cdef Py_ssize_t carried_count
    cdef int carried[COLUMN_LIMIT]

    cdef bint holds_cards(self, Py_ssize_t column) noexcept nogil
    cdef bint read(self, const Cell* cells, Py_ssize_t count, RowReading* row) noexcept nogil
    cdef int carry(self, const Cell* cells, Py_ssize_t count, HandRows rows) except -1 nogil
    cdef bint is_no_deal(self, const Cell* cells, Py_ssize_t count) except -1
    cdef str describe(self, const Cell* cells, Py_ssize_t count, const RowReading* row)
