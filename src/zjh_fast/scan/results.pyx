# cython: boundscheck=False, wraparound=False
"""Evaluates scanned hands into columns of numbers, which Arrow and NumPy can use as they are."""

import numpy as np

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from zjh_fast.evaluator cimport Evaluator
from zjh_fast.lookup cimport category_of, hand_index, strength_of
from zjh_fast.scan.buffer cimport Buffer
from zjh_fast.scan.handrows cimport (
    ABSENT, HandRow, HandRows, cell_at, count_hands, is_stand_in, opens_with
)
from zjh_fast.scan.textset cimport TextSet, add_text, free_texts, number_of
from zjh_fast.scan.verdicts cimport ALONE, Verdict, judge
from zjh_fast.text.spans cimport Span, is_utf8, size_of


cdef enum:
    TRIAL_CELLS = 4096


@cython.final
cdef class Numbers:
    """A growing column. NumPy holds it, since it asks for huge pages, and small ones are slow."""

    cdef object room
    cdef uint8_t[::1] bytes_of_room
    cdef Py_ssize_t count, item_size
    cdef readonly Py_ssize_t nulls  # which are -1

    def __cinit__(self, kind, Py_ssize_t expected):
        self.move_to(np.empty(expected + 1, kind))

    @property
    def values(self):
        return self.room[:self.count]

    cdef void* grow(self, Py_ssize_t more) except NULL nogil:
        cdef Py_ssize_t before = self.count
        if (before + more) * self.item_size >= self.bytes_of_room.shape[0]:
            with gil:
                larger = np.empty(2 * before + more + 1, self.room.dtype)
                larger[:before] = self.values
                self.move_to(larger)
        self.count += more
        return &self.bytes_of_room[before * self.item_size]

    cdef int move_to(self, room) except -1:
        self.room, self.bytes_of_room, self.item_size = room, room.view(np.uint8), room.itemsize
        return 0


@cython.final
cdef class CarriedTexts:
    """A column of texts, as a code for each hand and the texts that those number."""

    cdef TextSet known
    cdef Py_ssize_t cells
    cdef bint is_varied  # so that looking for repeats does not pay, and has stopped
    cdef readonly Numbers codes

    def __cinit__(self, Py_ssize_t expected):
        self.codes = Numbers(np.int32, expected)

    def __dealloc__(self):
        free_texts(&self.known)

    def texts(self):
        """Their count, int32 offsets and UTF-8."""
        if self.known.count == 0:
            return 0, bytes(4), b""
        ends = (<const char*>self.known.ends.data)[:self.known.ends.size]
        return self.known.count, ends, (<const char*>self.known.texts.data)[:self.known.texts.size]

    cdef int add(self, HandRows rows, Py_ssize_t column) except -1 nogil:
        cdef const HandRow* hands = <const HandRow*>rows.hands.data
        cdef int32_t* codes = <int32_t*>self.codes.grow(count_hands(rows))
        cdef int32_t code = 0
        cdef Py_ssize_t index
        cdef Span cell
        if self.known.texts.size + rows.text.size > 0x7FFFFFFF:
            with gil:
                raise OverflowError("a column has over 2 GiB of texts")
        for index in range(count_hands(rows)):
            if index == 0 or hands[index].first_cell != hands[index - 1].first_cell:
                cell = cell_at(rows, hands[index].first_cell + column)
                code = -1
                if is_utf8(cell) if is_stand_in(hands + index) else not opens_with(cell, ABSENT):
                    code = <int32_t>self.number(cell)
            codes[index] = code
            self.codes.nulls += code < 0
        return 0

    cdef inline Py_ssize_t number(self, Span cell) except -1 nogil:
        self.cells += 1
        if self.cells == TRIAL_CELLS:
            self.is_varied = 10 * self.known.count > 9 * TRIAL_CELLS
        return add_text(&self.known, cell) if self.is_varied else number_of(&self.known, cell)


@cython.final
cdef class Origins:
    """For each hand, the row that it came from, and the entry of a list that is split.

    That is 255 for the whole value, and 254 for none.
    """

    cdef readonly Numbers rows, entries

    def __cinit__(self, Py_ssize_t expected):
        self.rows, self.entries = Numbers(np.int64, expected), Numbers(np.uint8, expected)

    cdef int add(self, HandRows rows, Py_ssize_t column) except -1 nogil:
        cdef const HandRow* hands = <const HandRow*>rows.hands.data
        cdef Py_ssize_t index, count = count_hands(rows), nulls = 0
        cdef int64_t* numbers = <int64_t*>self.rows.grow(count)
        cdef uint8_t* entries = <uint8_t*>self.entries.grow(count)
        cdef int64_t origin
        cdef Span cell
        for index in range(count):
            cell, origin = cell_at(rows, hands[index].first_cell + column), -1
            if size_of(cell) == sizeof(origin):
                memcpy(&origin, cell.start, sizeof(origin))
            numbers[index], entries[index] = origin >> 8, <uint8_t>origin
            nulls += origin < 0
        self.rows.nulls += nulls
        return 0


@cython.final
cdef class Results:
    """A row for each hand that is added. One thread at a time may use it.

    `carried` has an Origins for each "origin" among the cells' forms, and else a CarriedTexts.
    A hand is its place in `hand_texts`, a category its value, and a result 0, 1 or 2 for a win,
    a tie or a loss. Room is made at once for the hands that are `expected`.
    """

    cdef readonly Numbers deal, seat, hand, category, strength, result, arrival
    cdef readonly tuple carried
    cdef readonly Py_ssize_t count, size
    cdef Buffer verdicts

    def __cinit__(self, forms, Py_ssize_t expected=0):
        self.deal, self.arrival = Numbers(np.int64, expected), Numbers(np.int64, 0)
        self.hand, self.strength = Numbers(np.int16, expected), Numbers(np.int16, expected)
        self.seat, self.category = Numbers(np.int8, expected), Numbers(np.int8, expected)
        self.result = Numbers(np.int8, expected)
        self.carried = tuple([
            Origins(expected) if form == "origin" else CarriedTexts(expected) for form in forms
        ])

    def __dealloc__(self):
        free(self.verdicts.data)

    def add(self, Evaluator evaluator not None, HandRows rows not None):
        cdef Py_ssize_t column, size
        cdef CarriedTexts texts
        cdef Origins origins
        if rows.width < len(self.carried):
            raise ValueError(f"the rows carry {rows.width} columns, not {len(self.carried)}")
        with nogil:
            self.add_verdicts(rows, judge(evaluator, rows, &self.verdicts))
            if rows.arrivals.size:
                size = rows.arrivals.size
                memcpy(self.arrival.grow(size // sizeof(int64_t)), rows.arrivals.data, size)
        for column, target in enumerate(self.carried):
            if isinstance(target, Origins):
                origins = target
                with nogil:
                    origins.add(rows, column)
            else:
                texts = target
                with nogil:
                    texts.add(rows, column)
        self.count += count_hands(rows)
        self.size += count_hands(rows) * (16 + 8 * len(self.carried)) + rows.text.size

    cdef int add_verdicts(self, HandRows rows, Py_ssize_t handless) except -1 nogil:
        cdef Py_ssize_t index, count = count_hands(rows), alone = 0
        cdef const HandRow* hands = <const HandRow*>rows.hands.data
        cdef const Verdict* verdicts = <const Verdict*>self.verdicts.data
        cdef int64_t* deal = <int64_t*>self.deal.grow(count)
        cdef int8_t* seat = <int8_t*>self.seat.grow(count)
        cdef int16_t* hand = <int16_t*>self.hand.grow(count)
        cdef int8_t* category = <int8_t*>self.category.grow(count)
        cdef int16_t* strength = <int16_t*>self.strength.grow(count)
        cdef int8_t* result = <int8_t*>self.result.grow(count)
        cdef Verdict verdict
        for index in range(count):
            verdict = verdicts[index]
            deal[index], seat[index] = hands[index].deal, hands[index].hand.seat
            hand[index] = hand_index(verdict.high, verdict.middle, verdict.low)
            category[index] = category_of(verdict.entry)
            strength[index] = strength_of(verdict.entry)
            result[index] = verdict.result - 1
            alone += verdict.result == ALONE
            if verdict.entry == 0:
                seat[index] = hand[index] = category[index] = strength[index] = -1
        self.result.nulls += alone
        self.seat.nulls += handless
        self.hand.nulls = self.category.nulls = self.strength.nulls = self.seat.nulls
        return 0


def hand_texts(cards):
    """Every hand of these cards' texts, highest card first, in the order that numbers them."""
    cdef list names = list(cards)
    return [
        f"{names[high]} {names[middle]} {names[low]}"
        for high in range(len(names)) for middle in range(high) for low in range(middle)
    ]
