# cython: boundscheck=False, wraparound=False, cdivision=True
"""Recognises what a log has held before, as it does when two exports overlap."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from zjh_fast.columns.values cimport TEXT, Value, span_in
from zjh_fast.logs.batch cimport Batch, value_at
from zjh_fast.logs.buffer cimport reserve
from zjh_fast.logs.face_down cimport FACE_DOWN
from zjh_fast.logs.hands cimport Hands, batch_of, count_of, hands_in
from zjh_fast.logs.keys cimport without_point
from zjh_fast.logs.shown cimport show
from zjh_fast.logs.textset cimport hash_of
from zjh_fast.text.spans cimport Span, size_of


@cython.final
cdef class Seen:
    """A set of 64-bit hashes, each with the 16-bit tag that it first came with."""

    def __dealloc__(self):
        free(self.slots)

    def __len__(self):
        return self.count

    def add(self, const uint64_t[::1] keys not None, const uint16_t[::1] tags not None):
        """Add the keys in turn. Return -1 for each that is new, and the first tag of any other."""
        if len(tags) != len(keys):
            raise ValueError("each key needs a tag")
        found = np.empty(len(keys), np.int32)
        cdef int32_t[::1] out = found
        cdef Py_ssize_t at
        with nogil:
            self.make_room(keys.shape[0])
            for at in range(keys.shape[0]):  # a first look at each slot, with no wait between them
                out[at] = self.slots[keys[at] >> 1 & self.slot_count - 1].tag
            for at in range(keys.shape[0]):
                out[at] = self.add_one(keys[at], tags[at])
        return found

    cdef int add_one(self, uint64_t key, uint16_t tag) except -2 nogil:
        self.make_room(1)
        cdef Mark* slot = slot_for(self.slots, self.slot_count, key | 1)
        if slot.key:
            return slot.tag
        slot.key, slot.tag = key | 1, tag
        self.count += 1
        return -1

    cdef int make_room(self, size_t more) except -1 nogil:
        cdef size_t at, slot_count = max(self.slot_count, <size_t>64)
        while 5 * (self.count + more) > 4 * slot_count:
            slot_count *= 2
        if slot_count == self.slot_count:
            return 0
        cdef Mark* slots = <Mark*>calloc(slot_count, sizeof(Mark))
        if slots == NULL:
            with gil:
                raise MemoryError
        for at in range(self.slot_count):
            if self.slots[at].key:
                slot_for(slots, slot_count, self.slots[at].key)[0] = self.slots[at]
        free(self.slots)
        self.slots, self.slot_count = slots, slot_count
        return 0


@cython.final
cdef class RowCopies:
    """Tells the grouper which rows repeat an earlier row of their deal, and counts them.

    `has_names` says that the columns which are stamped tell the players of a deal apart.
    """

    def __cinit__(self, bint has_names):
        self.has_names = has_names
        self.forget()

    def stamp(self, Hands hands not None, columns):
        """Give each hand that is alone in its row 24 bits of a hash of these columns of the row.

        They lie in `entry` and `result`, which are free until the hand is judged. Several hands
        that come again under one id are a copy whatever stands beside them.
        """
        cdef Hand* hand = hands_in(hands)
        cdef Py_ssize_t at, count = count_of(hands)
        cdef uint64_t[::1] hashes = row_hashes(hands, columns)
        cdef uint64_t stamp
        with nogil:
            for at in range(count):
                stamp = hashes[at]
                if (at and hand[at - 1].row == hand[at].row) or (
                    at + 1 < count and hand[at + 1].row == hand[at].row
                ):
                    stamp = 0
                hand[at].entry, hand[at].result = <uint16_t>stamp, <uint8_t>(stamp >> 16)

    cdef int is_copy(
        self, const Hand* row, Py_ssize_t count, int64_t deal, uint64_t dealt, bint lay_apart,
        const Buffer* held,
    ) except -1 nogil:
        """The hands `held` are indexed only when a row may be a copy, so a clean log pays none."""
        cdef const Hand* hand
        cdef uint64_t cards = 0
        cdef Py_ssize_t at
        cdef int found, opens_deal = False
        for at in range(count):
            cards |= shown_cards(row + at)
        if cards & ~dealt:
            return False
        if not cards:  # two players who show nothing can have rows that are alike
            if self.has_names and (count > 1 or row.entry or row.result):
                if not (lay_apart or self.rows):
                    return False
            elif not (lay_apart and self.rows):
                return False
        while self.indexed < held.size // <Py_ssize_t>sizeof(Hand):
            hand = <const Hand*>held.data + self.indexed
            self.seen.add_one(key_of(hand, hand.deal), hand.deal > self.last_deal)
            self.indexed, self.last_deal = self.indexed + 1, max(self.last_deal, hand.deal)
        for at in range(count):
            found = self.seen.add_one(key_of(row + at, deal), False)
            if found < 0:
                return False
            opens_deal |= found
        self.rows += 1
        self.deals += opens_deal
        return True

    cdef int forget(self) except -1:
        self.seen, self.indexed, self.last_deal = Seen(), 0, -1
        return 0


def row_hashes(Hands hands not None, columns):
    """Return a hash for each hand of these columns of its row, in any order and of any type."""
    hashes = np.zeros(count_of(hands), np.uint64)
    cdef uint64_t[::1] out = hashes
    cdef const Hand* hand = hands_in(hands)
    cdef const Value* value
    cdef const Value* last = NULL
    cdef Buffer shown = Buffer(NULL, 0, 0)
    cdef Py_ssize_t at
    cdef uint32_t column
    cdef uint64_t hashed = 0
    try:
        reserve(&shown, 0)
        for column in columns:
            with nogil:
                for at in range(count_of(hands)):
                    value = value_at(<Batch>batch_of(hands, hand + at), column, hand[at].row)
                    if value != last:
                        last, hashed = value, hash_of_value(value, &shown)
                    out[at] += hashed
    finally:
        free(shown.data)
    return hashes


def card_hashes(const uint8_t[:, ::1] cards not None, const int64_t[::1] starts not None):
    """Return two hashes for each deal: of its shown hands in any order, and of them as written.

    `starts` has the first row of `cards` of each deal, and then their number.
    """
    if cards.shape[1] != 3 or not 0 <= np.min(starts) <= np.max(starts) <= len(cards):
        raise ValueError("the deals must lie within the hands, which have three cards")
    hashes = np.zeros((2, len(starts) - 1), np.uint64)
    cdef uint64_t[:, ::1] out = hashes
    cdef uint64_t one = 1, a, b, c, unordered, written
    cdef Py_ssize_t deal, at
    with nogil:
        for deal in range(starts.shape[0] - 1):
            unordered = written = 0
            for at in range(starts[deal], starts[deal + 1]):
                a, b, c = cards[at, 0], cards[at, 1], cards[at, 2]
                written = mixed(written + (a << 16 | b << 8 | c))
                if max(a, b, c) < FACE_DOWN:
                    unordered += mixed(one << a | one << b | one << c)
            out[0, deal], out[1, deal] = unordered, written
    return hashes


cdef inline uint64_t hash_of_value(const Value* value, Buffer* shown) except? 1 nogil:
    cdef Span text
    if value.kind == TEXT:
        text = span_in(value)
    else:
        shown.size = 0
        show(shown, value)
        text = Span(shown.data, shown.data + shown.size)
    return hash_of(without_point(text)) if size_of(text) else 0


cdef inline uint64_t shown_cards(const Hand* hand) noexcept nogil:
    cdef uint64_t one = 1
    if max(hand.cards[0], hand.cards[1], hand.cards[2]) >= FACE_DOWN:
        return 0
    return one << hand.cards[0] | one << hand.cards[1] | one << hand.cards[2]


cdef inline uint64_t key_of(const Hand* hand, int64_t deal) noexcept nogil:
    return mixed(mixed(shown_cards(hand)) + (deal << 24 | hand.result << 16 | hand.entry))


cdef inline uint64_t mixed(uint64_t bits) noexcept nogil:
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9ULL
    return bits ^ bits >> 32


cdef inline Mark* slot_for(Mark* slots, size_t count, uint64_t key) noexcept nogil:
    cdef size_t at = key >> 1 & count - 1
    while slots[at].key and slots[at].key != key:
        at = (at + 1) & (count - 1)
    return slots + at
