# cython: boundscheck=False, wraparound=False
"""Reads the hands in one row of typed columns.

The usual shapes are read from the values. Any other row is shown to the reader of a grid's rows,
so that every source is held to the same rules, in the same words.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from zjh_fast.columns.values cimport BYTES, LIST, OBJECT, TEXT, Column, span_in
from zjh_fast.scan.buffer cimport reserve
from zjh_fast.scan.notation cimport Held, Seating
from zjh_fast.scan.shown cimport show_cards
from zjh_fast.scan.textset cimport hash_of
from zjh_fast.scan.typedhands cimport A_HAND, UNUSUAL, read_card, read_hand
from zjh_fast.text.cards cimport NO_CARD
from zjh_fast.text.spans cimport Span


cdef enum:
    LONGEST_REMEMBERED = 32


@cython.final
cdef class TypedReader:
    """With `checks`, the columns beside the hands are read too."""

    def __cinit__(self, Notation notation not None, layout, bint checks):
        self.notation, self.grid, self.checks = notation, RowReader(notation, layout), checks
        self.objects, self.store = CardObjects(True), Store()
        self.seat_count = self.grid.seat_count
        self.may_list = self.seat_count == 1 or not layout.by_content
        self.widen(len(self.grid.names))
        for place in range(self.grid.width):
            self.has_cards[place] = self.grid.holds_cards(place)
        reserve(&self.scratch, 0)

    def __dealloc__(self):
        free(self.scratch.data)
        free(self.values)
        free(self.cells)

    cdef int widen(self, Py_ssize_t width) except -1:
        if width <= self.width and self.values != NULL:
            return 0
        cdef void* values = calloc(width + 1, sizeof(Value*))
        cdef void* cells = calloc(width + 1, sizeof(Cell))
        if values == NULL or cells == NULL:
            free(values)
            free(cells)
            raise MemoryError
        free(self.values)
        free(self.cells)
        self.values, self.cells, self.width = <const Value**>values, <Cell*>cells, width
        return 0

    cdef int load(self, list columns, Py_ssize_t start, Py_ssize_t count) except -1:
        """Make these the rows that can be read."""
        cdef Column column
        cdef Py_ssize_t at
        self.store.clear()
        for at in range(self.width):
            column, self.values[at] = columns[at], NULL
            if column is not None:
                self.values[at] = column.load(start, count, self.store)
        return 0

    cdef int read(self, Row* row) except -1 nogil:
        """Whether the row has hands, and no fault. If not, `grid` can say why."""
        if self.read_usual(row) and row.reading.seating.count and self.is_sound(row):
            return True
        return self.read_as_cells(row)

    cdef inline int read_usual(self, Row* row) except -1 nogil:
        """Fill in the row's hands, and say whether each had a usual shape."""
        cdef Seating* seating = &row.reading.seating
        cdef const int* columns
        cdef const Value* value
        cdef uint8_t* cards
        cdef int seat, at, found
        seating.count, row.seats, row.first_listed = 0, self.seat_count, -1
        for seat in range(self.seat_count):
            columns, cards = self.grid.seat_columns[seat], seating.hands[seating.count].cards
            value = value_in(self, row, columns[0])
            if self.grid.seat_widths[seat] == 1:
                found = read_hand(value, self.notation, self.objects, cards)
            elif self.grid.seat_widths[seat] == 3:
                found = A_HAND
                for at in range(3):
                    value = value_in(self, row, columns[at])
                    cards[at] = read_card(value, self.notation, self.objects)
                    if cards[at] == NO_CARD:
                        return False
            else:
                return False
            if found == UNUSUAL:
                if seat < self.seat_count - 1 or not self.may_list:
                    return False
                return self.read_listed(row, value, seat)
            seating.hands[seating.count].seat = seat
            seating.count += found
        return True

    cdef inline int read_listed(self, Row* row, const Value* hands, int first) except -1 nogil:
        cdef Seating* seating = &row.reading.seating
        cdef Held* hand
        cdef int at, found
        if hands.kind != LIST or first + <int64_t>hands.size > self.notation.max_seats:
            return False
        for at in range(<int>hands.size):
            hand = &seating.hands[seating.count]
            found = read_hand(hands.content.items + at, self.notation, self.objects, hand.cards)
            if found == UNUSUAL:
                return False
            hand.seat = first + at
            seating.count += found
        row.seats, row.first_listed = first + hands.size, first
        return True

    cdef inline int is_sound(self, Row* row) except -1 nogil:
        """Whether its cards are all in the deck, and its other cells are as they should be."""
        cdef RowReading reading
        if self.grid.odd_deck and not self.notation.check_deck(&row.reading.seating, 0):
            return False
        if not self.checks or self.has_passed(row, False):
            return True
        self.fill_cells(row, False)
        return self.grid.read(self.cells, self.width, &reading) and self.has_passed(row, True)

    cdef inline bint has_passed(self, const Row* row, bint just_now) noexcept nogil:
        """Whether every text beside the hands has been found sound before. Most are repeats."""
        cdef const Value* value
        cdef uint64_t hashed
        cdef Py_ssize_t column
        for column in range(self.width):
            value = value_in(self, row, column)
            if value.kind not in (TEXT, BYTES, LIST, OBJECT):
                continue
            if column < COLUMN_LIMIT and self.has_cards[column]:
                continue
            if value.kind != TEXT or value.size > LONGEST_REMEMBERED:
                if not just_now:
                    return False
                continue
            hashed = hash_of(span_in(value)) + column + 1
            if just_now:
                self.passed[hashed % REMEMBERED] = hashed
            elif self.passed[hashed % REMEMBERED] != hashed:
                return False
        return True

    cdef int read_as_cells(self, Row* row) except -1 nogil:
        cdef const Seating* seating = &row.reading.seating
        cdef const Value* last = value_in(self, row, self.grid.seat_columns[self.seat_count - 1][0])
        self.fill_cells(row, True)
        if not (self.grid.read(self.cells, self.width, &row.reading) and seating.count):
            return False
        row.seats = max(self.seat_count, seating.hands[seating.count - 1].seat + 1)
        row.first_listed = -1
        if last.kind == LIST and self.may_list and lists_hands(last, self.notation, self.objects):
            row.first_listed = self.seat_count - 1
            row.seats = max(row.seats, row.first_listed + <int>last.size)
        return True

    cdef int fill_cells(self, const Row* row, bint whole) except -1 nogil:
        """Unless `whole`, only the cells beside the hands in which a fault could lie."""
        cdef Py_ssize_t column
        cdef const Value* value
        cdef uint8_t* text
        for column in range(self.width):
            value, text = value_in(self, row, column), <uint8_t*>self.cells
            self.cells[column] = Cell(Span(text, text), True)
            if not (whole if self.grid.holds_cards(column) else self.checks):
                continue
            if value.kind == TEXT:
                self.cells[column].text = span_in(value)
            elif whole or value.kind in (LIST, OBJECT, BYTES):
                self.scratch.size = 0
                show_cards(&self.scratch, value, self.notation, self.objects)
                text = <uint8_t*>self.store.take(self.scratch.size)
                memcpy(text, self.scratch.data, self.scratch.size)
                self.cells[column].text = Span(text, text + self.scratch.size)
        return 0

    cdef Py_ssize_t weight(self, const Row* row) noexcept nogil:
        cdef Py_ssize_t column, total = 0
        for column in range(self.width):
            total += weight_of(value_in(self, row, column))
        return total


cdef int lists_hands(const Value* value, Notation notation, CardObjects objects) except -1 nogil:
    """Rather than the cards of one."""
    cdef uint8_t cards[3]
    return value.size != 3 or read_hand(value, notation, objects, cards) != A_HAND


cdef Py_ssize_t weight_of(const Value* value) noexcept nogil:
    """The bytes of its texts, and one for each item."""
    cdef Py_ssize_t index, total = value.size
    if value.kind in (LIST, OBJECT):
        for index in range(value.size):
            total += weight_of(value.content.items + index)
    return total
