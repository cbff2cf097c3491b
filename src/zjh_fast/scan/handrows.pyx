# cython: boundscheck=False, wraparound=False
"""A batch of scanned hands: what the scanners fill, and the renderer and NumPy read."""

cimport cython
from libc.stddef cimport size_t
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from zjh_fast.scan.buffer cimport append, reserve
from zjh_fast.text.spans cimport text_of


@cython.final
cdef class HandRows:
    """Whole deals, one row to a hand. `faults` has (deal, line, message) for each bad deal."""

    def __cinit__(self, Py_ssize_t width):
        cdef uint32_t start = 0
        self.width = width
        self.faults = []
        reserve(&self.text, 0)
        append(&self.bounds, &start, sizeof(start))

    def __dealloc__(self):
        free(self.hands.data)
        free(self.text.data)
        free(self.bounds.data)

    def __len__(self):
        return count_hands(self)

    def cards(self):
        """Three uint8 ids for each hand, as written."""
        cdef HandRow row
        return field(self, &row, row.hand.cards, 3)

    def seats(self):
        """A uint8 for each hand."""
        cdef HandRow row
        return field(self, &row, &row.hand.seat, 1)

    def deals(self):
        """An int64 for each hand."""
        cdef HandRow row
        return field(self, &row, &row.deal, 8)

    def lines(self):
        """An int64 for each hand."""
        cdef HandRow row
        return field(self, &row, &row.line, 8)

    def texts(self, Py_ssize_t column):
        """A carried column's text for each hand."""
        if not 0 <= column < self.width:
            raise IndexError(f"there is no carried column {column}")
        cdef const HandRow* hands = <const HandRow*>self.hands.data
        cdef list texts = []
        cdef Py_ssize_t index
        text = ""
        for index in range(count_hands(self)):
            if index == 0 or hands[index].first_cell != hands[index - 1].first_cell:
                text = text_of(cell_at(self, hands[index].first_cell + column))
            texts.append(text)
        return texts


cdef inline bytearray field(HandRows rows, HandRow* example, void* member, size_t size):
    """From every row, the member that lies where `member` does in `example`."""
    cdef Py_ssize_t index, count = count_hands(rows)
    cdef Py_ssize_t offset = <uint8_t*>member - <uint8_t*>example
    cdef bytearray values = bytearray(count * size)
    cdef char* out = values
    for index in range(count):
        memcpy(out + index * size, rows.hands.data + index * sizeof(HandRow) + offset, size)
    return values
