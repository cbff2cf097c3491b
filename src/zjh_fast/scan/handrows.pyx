# cython: boundscheck=False, wraparound=False
"""A batch of scanned hands: what the scanners fill, and the renderer and NumPy read."""

cimport cython
from libc.stddef cimport size_t
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from zjh_fast.scan.buffer cimport append, reserve
from zjh_fast.text.spans cimport Span, text_of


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
        free(self.arrivals.data)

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
        cdef Span cell
        text = ""
        for index in range(count_hands(self)):
            if index == 0 or hands[index].first_cell != hands[index - 1].first_cell:
                cell = cell_at(self, hands[index].first_cell + column)
                text = "" if opens_with(cell, ABSENT) else text_of(cell)
            texts.append(text)
        return texts

    def arranged(self, places):
        """The same hands, carrying the cells at `places`; at -1, an absent one."""
        cdef list order = [int(place) for place in places]
        if not all([-1 <= place < self.width for place in order]):
            raise IndexError(f"the rows carry only {self.width} columns")
        cdef HandRows result = HandRows(len(order))
        cdef const HandRow* hands = <const HandRow*>self.hands.data
        cdef uint8_t absent = ABSENT
        cdef Py_ssize_t index, at
        cdef HandRow row
        cdef uint32_t first_cell = 0
        for index in range(count_hands(self)):
            row = hands[index]
            if index == 0 or row.first_cell != hands[index - 1].first_cell:
                first_cell = count_cells(result)
                for at in order:
                    if at < 0:
                        add_cell(result, Span(&absent, &absent + 1))
                    else:
                        add_cell(result, cell_at(self, row.first_cell + at))
            row.first_cell = first_cell
            append(&result.hands, &row, sizeof(row))
        result.faults = self.faults
        return result

    def add_stand_ins(self):
        """Give each bad deal a row in its place. For plain lines, which carry no cells."""
        cdef HandRow row
        if self.width:
            raise ValueError("the rows carry cells")
        row.hand.cards[0], row.hand.seat, row.first_cell = BAD_ROW, 0, 0
        cdef Py_ssize_t end = count_hands(self), room = len(self.faults)
        reserve(&self.hands, room * sizeof(row))
        self.hands.size += room * sizeof(row)
        cdef HandRow* hands = <HandRow*>self.hands.data
        for row.deal, row.line, _ in self.faults[:room][::-1]:
            while end and hands[end - 1].deal > row.deal:
                end -= 1
                hands[end + room] = hands[end]
            room -= 1
            hands[end + room] = row

    cdef int64_t copy_cells(self, HandRows other, uint32_t first_cell) except -1 nogil:
        """Add the cells of a row of `other`, and return the number of the first."""
        cdef uint32_t number = count_cells(self)
        copy_run(self, other, first_cell, self.width)
        return number

    cdef int extend(self, HandRows other, Py_ssize_t first_hand) except -1 nogil:
        """Add the hands of `other` from `first_hand` on, whose cells must be in order."""
        cdef Py_ssize_t index, count = count_hands(other) - first_hand
        if count <= 0:
            return 0
        cdef const HandRow* given = <const HandRow*>other.hands.data + first_hand
        cdef HandRow* added = <HandRow*>reserve(&self.hands, count * sizeof(HandRow))
        cdef uint32_t shift = count_cells(self) - given.first_cell
        for index in range(count):
            added[index] = given[index]
            added[index].first_cell += shift
        self.hands.size += count * sizeof(HandRow)
        return copy_run(self, other, given.first_cell, count_cells(other) - given.first_cell)


cdef inline int copy_run(
    HandRows rows, HandRows other, uint32_t first_cell, Py_ssize_t count
) except -1 nogil:
    cdef const uint32_t* bounds = <const uint32_t*>other.bounds.data + first_cell
    cdef uint32_t* ends = <uint32_t*>reserve(&rows.bounds, count * sizeof(uint32_t))
    cdef uint32_t shift = <uint32_t>rows.text.size - bounds[0]
    cdef Py_ssize_t index
    for index in range(count):
        ends[index] = bounds[index + 1] + shift
    rows.bounds.size += count * sizeof(uint32_t)
    return append(&rows.text, other.text.data + bounds[0], bounds[count] - bounds[0])


cdef inline bytearray field(HandRows rows, HandRow* example, void* member, size_t size):
    """From every row, the member that lies where `member` does in `example`."""
    cdef Py_ssize_t index, count = count_hands(rows)
    cdef Py_ssize_t offset = <uint8_t*>member - <uint8_t*>example
    cdef bytearray values = bytearray(count * size)
    cdef char* out = values
    for index in range(count):
        memcpy(out + index * size, rows.hands.data + index * sizeof(HandRow) + offset, size)
    return values
