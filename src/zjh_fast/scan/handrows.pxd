cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from zjh_fast.scan.buffer cimport Buffer, append, reserve
from zjh_fast.scan.notation cimport Held
from zjh_fast.text.spans cimport Span, size_of


# A scanner that keeps every row gives one with no sound hand a stand-in, with this first card.
cdef enum:
    EMPTY_ROW = 253
    BAD_ROW = 254
    SHIFTED_ROW = 255  # bad, and its cells may not be in their columns

# A carried cell is UTF-8, unless it opens with one of these bytes, which UTF-8 never uses.
cdef enum:
    AS_JSON = 0xFE  # what follows is a JSON value, to be written as it is
    ABSENT = 0xFF  # the row's file lacks the column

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
    cdef Buffer arrivals  # of int64_t: once rows are grouped, each hand's place in the input

    cdef int64_t copy_cells(self, HandRows other, uint32_t first_cell) except -1 nogil
    cdef int extend(self, HandRows other, Py_ssize_t first_hand) except -1 nogil


cdef inline Py_ssize_t count_hands(HandRows rows) noexcept nogil:
    return <size_t>rows.hands.size // sizeof(HandRow)


cdef inline Span cell_at(HandRows rows, Py_ssize_t cell) noexcept nogil:
    cdef const uint32_t* bounds = <const uint32_t*>rows.bounds.data
    return Span(rows.text.data + bounds[cell], rows.text.data + bounds[cell + 1])


cdef inline bint opens_with(Span cell, uint8_t mark) noexcept nogil:
    return size_of(cell) > 0 and cell.start[0] == mark


cdef inline uint32_t count_cells(HandRows rows) noexcept nogil:
    return <uint32_t>(<size_t>rows.bounds.size // sizeof(uint32_t) - 1)


cdef inline int end_cell(HandRows rows) except -1 nogil:
    """What has been added to `text` since the last cell is the next."""
    (<uint32_t*>reserve(&rows.bounds, sizeof(uint32_t)))[0] = <uint32_t>rows.text.size
    rows.bounds.size += sizeof(uint32_t)
    return 0


cdef inline int add_cell(HandRows rows, Span text) except -1 nogil:
    append(&rows.text, text.start, size_of(text))
    return end_cell(rows)


cdef inline bint is_stand_in(const HandRow* row) noexcept nogil:
    return row.hand.cards[0] >= EMPTY_ROW
