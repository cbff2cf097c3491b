cimport cython
from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.columns.cardobjects cimport CardObjects
from zjh_fast.columns.values cimport Store, Value
from zjh_fast.scan.buffer cimport Buffer
from zjh_fast.scan.cells cimport COLUMN_LIMIT, Cell
from zjh_fast.scan.gridrow cimport RowReader, RowReading
from zjh_fast.scan.notation cimport Notation


cdef enum:
    REMEMBERED = 1 << 12

# What the row in hand holds.
cdef struct Row:
    Py_ssize_t at  # among the values that are loaded
    RowReading reading
    int seats  # with the empty ones
    int first_listed  # the seat at which a list of hands begins, or -1


@cython.final
cdef class TypedReader:
    cdef Notation notation
    cdef RowReader grid
    cdef CardObjects objects
    cdef bint checks, may_list
    cdef int seat_count
    cdef uint8_t has_cards[COLUMN_LIMIT]
    cdef uint64_t passed[REMEMBERED]  # hashes of texts

    cdef Py_ssize_t width
    cdef Store store
    cdef const Value** values  # by column; NULL where one is not given
    cdef Value nothing  # all zeros: a null
    cdef Cell* cells  # of the last row that `grid` was shown
    cdef Buffer scratch

    cdef int widen(self, Py_ssize_t width) except -1
    cdef int load(self, list columns, Py_ssize_t start, Py_ssize_t count) except -1
    cdef int read(self, Row* row) except -1 nogil
    cdef Py_ssize_t weight(self, const Row* row) noexcept nogil

    cdef int read_usual(self, Row* row) except -1 nogil
    cdef int read_listed(self, Row* row, const Value* hands, int first) except -1 nogil
    cdef int is_sound(self, Row* row) except -1 nogil
    cdef bint has_passed(self, const Row* row, bint just_now) noexcept nogil
    cdef int read_as_cells(self, Row* row) except -1 nogil
    cdef int fill_cells(self, const Row* row, bint whole) except -1 nogil


cdef inline const Value* value_in(
    TypedReader reader, const Row* row, Py_ssize_t column
) noexcept nogil:
    if reader.values[column] == NULL:
        return &reader.nothing
    return reader.values[column] + row.at
