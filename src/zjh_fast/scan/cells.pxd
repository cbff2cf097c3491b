cimport cython
from libc.stdint cimport uint8_t

from zjh_fast.text.spans cimport Span


cdef enum:
    COLUMN_LIMIT = 4096

cdef enum Outcome:
    WHOLE
    UNFINISHED  # more text is needed to tell
    TOO_LONG
    BAD_QUOTE
    SWALLOWS_ROWS  # quoted text that runs on through what look like rows

cdef struct Cell:
    Span text  # inside any quotes, with doubled quotes still doubled
    bint quoted

cdef struct Record:
    Outcome outcome
    Py_ssize_t count  # every cell, even those that there was no room to store
    Py_ssize_t lines
    Span text
    const uint8_t* following  # after a bad record, its second line


@cython.final
cdef class Splitter:
    cdef uint8_t narrow  # a one-byte delimiter, or a line feed if there is none
    cdef uint8_t wide[4]  # a longer delimiter, in UTF-8
    cdef Py_ssize_t wide_size
    cdef bint quotes

    cdef Record split(self, Span text, bint final, Cell* cells, Py_ssize_t room) noexcept nogil
