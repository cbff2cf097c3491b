# cython: boundscheck=False, wraparound=False
"""Hands that have been read from a log. Each names the row that it came from."""

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free

from zjh_fast.logs.buffer cimport append, reserve
from zjh_fast.logs.face_down cimport FACE_DOWN, is_face_down
from zjh_fast.lookup cimport (
    MAX_SEATS, RankedHands, compare_entries, hand_index, showdown_entries
)

from zjh_fast.errors import quote
from zjh_fast.hand import card_name


@cython.final
cdef class Hands:
    """Some hands, the `batches` that they came from, and (deal, line, message) for a bad deal."""

    def __cinit__(self, tuple batches not None):
        self.batches, self.faults = batches, []
        reserve(&self.buffer, 0)

    def __dealloc__(self):
        free(self.buffer.data)

    def __len__(self):
        return count_of(self)

    def records(self):
        """Return a copy of the hands as bytes, for NumPy to read as `RECORD`."""
        return bytearray((<const char*>self.buffer.data)[:self.buffer.size])

    def first_batch(self):
        """Return the batch of the first hand, or the last batch if there is no hand."""
        return self.batches[hands_in(self).batch if count_of(self) else len(self.batches) - 1]

    def settle(self, bint keeps_bad_rows):
        """Judge each row as a deal by itself."""
        cdef Hand* hands = hands_in(self)
        cdef Py_ssize_t at, kept = 0
        for batch in self.batches:
            if (<Batch?>batch).ranked == NULL:
                raise ValueError("the batch has no ranking")
        with nogil:
            if self.judge() and not keeps_bad_rows:
                for at in range(count_of(self)):
                    hands[kept] = hands[at]
                    kept += not is_stand_in(hands + at)
                self.buffer.size = kept * sizeof(Hand)

    def stop_before(self, int64_t deal):
        """Drop this deal, all that follow it, and the faults."""
        while count_of(self) and hands_in(self)[count_of(self) - 1].deal >= deal:
            self.buffer.size -= sizeof(Hand)
        self.faults = []

    def by_batch(self):
        """Return the hands of each batch that has any, in the order of the batches."""
        cdef const Hand* hand = hands_in(self)
        cdef dict parts = {}
        cdef Hands part = None
        cdef Py_ssize_t at
        if len(self.batches) == 1:
            return [self]
        for at in range(count_of(self)):
            if part is None or hand[at].batch != hand[at - 1].batch:
                if (part := parts.get(hand[at].batch)) is None:
                    part = parts[hand[at].batch] = Hands((self.batches[hand[at].batch],))
            append(&part.buffer, hand + at, sizeof(Hand))
            hands_in(part)[count_of(part) - 1].batch = 0
        return [parts[number] for number in sorted(parts)]

    cdef Py_ssize_t judge(self) noexcept nogil:
        """Rank the hands, which are in order of deal, and return how many are stand-ins."""
        cdef Hand* hands = hands_in(self)
        cdef Py_ssize_t first = 0, end, count = count_of(self), stand_ins = 0
        cdef const RankedHands* ranked
        cdef const uint32_t* winners
        cdef unsigned cards[3]
        while first < count:
            ranked = (<Batch>batch_of(self, hands + first)).ranked
            winners = (<Batch>batch_of(self, hands + first)).winners
            end = first
            while end < count and hands[end].deal == hands[first].deal:
                hands[end].entry, hands[end].result = 0, NO_RESULT
                if is_stand_in(hands + end):
                    stand_ins += 1
                elif not is_face_down(hands[end].cards):
                    sort_cards(hands + end, cards)
                    hands[end].entry = ranked.by_hand[hand_index(cards[0], cards[1], cards[2])]
                end += 1
            if hands[first].entry and winners != NULL:
                give_results(hands + first, end - first, winners[hands[first].row])
            elif hands[first].entry and end - first > 1:
                hold_showdown(ranked, hands + first, min(end - first, <Py_ssize_t>MAX_SEATS))
            first = end
        return stand_ins


RECORD = [
    ("cards", "u1", 3), ("seat", "u1"), ("item", "u1"), ("result", "u1"), ("entry", "u2"),
    ("batch", "u4"), ("row", "u4"), ("deal", "i8"),
]


cdef inline void hold_showdown(
    const RankedHands* ranked, Hand* hands, Py_ssize_t count
) noexcept nogil:
    cdef Entry entries[MAX_SEATS]
    cdef int order
    cdef Py_ssize_t at
    if count == 2:  # the commonest deal, and the exception needs no cycle policy for it
        order = compare_entries(hands[0].entry, hands[1].entry)
        hands[0].result, hands[1].result = TIE - order, TIE + order
        return
    for at in range(count):
        entries[at] = hands[at].entry
    give_results(hands, count, showdown_entries(entries, count, ranked.cycle))


cdef inline void give_results(Hand* hands, Py_ssize_t count, uint32_t winners) noexcept nogil:
    """A game with no winners was void or is not over, and so has no losers either."""
    cdef int won = TIE if winners & (winners - 1) else WIN
    cdef Py_ssize_t at
    for at in range(count if winners else 0):
        hands[at].result = LOSE - (winners >> at & 1) * (LOSE - won)


cdef str describe_repeat(const Hand* hands, Py_ssize_t count):
    cdef dict holders = {}
    cdef Py_ssize_t at
    for at in range(count):
        cards = [card_name(card) for card in hands[at].cards[:3] if card != FACE_DOWN]
        holder = f"{quote(' '.join(cards))} (seat {hands[at].seat})"
        for name in cards:
            if holders.get(name) == holder:
                return f"{name} is held twice in {quote(' '.join(cards))}"
            if name in holders:
                return f"{name} is held twice, in {holders[name]} and {holder}"
            holders[name] = holder
    raise AssertionError("no card repeats")
