cimport cython
from libc.stdint cimport int64_t, uint32_t

from zjh_fast.scan.buffer cimport Buffer
from zjh_fast.scan.notation cimport Held
from zjh_fast.text.spans cimport Span


# A scanner that keeps every row gives one with no sound hand a stand-in, with this for a first card.
cdef enum:
    EMPTY_ROW = 253
    BAD_ROW = 254
    SHIFTED_ROW = 255  # bad, and its cells may not be in their columns

cdef struct HandRow:
    Held hand
    uint32_t first_cell  # its row's carried cells follow one another from here
    int64_t deal
    int64_t line


@cython.final
cdef class HandRows:
    cdef Buffer hands  # of HandRow
    cdef Buffer text  # every carried cell, end to end
    cdef Buffer bounds  # of uint32_t: cell i is text[bounds[i]:bounds[i + 1]]
    cdef readonly Py_ssize_t width  # carried cells to a row
    cdef readonly list faults


cdef inline Py_ssize_t count_hands(HandRows rows) noexcept nogil:
    return <size_t>rows.hands.size // sizeof(HandRow)


cdef inline Span cell_at(HandRows rows, Py_ssize_t cell) noexcept nogil:
    cdef const uint32_t* bounds = <const uint32_t*>rows.bounds.data
    return Span(rows.text.data + bounds[cell], rows.text.data + bounds[cell + 1])
