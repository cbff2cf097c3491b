# What each hand of a batch is, and how it fares in its deal.

from libc.stdint cimport uint8_t, uint32_t

from zjh_fast.evaluator cimport Evaluator
from zjh_fast.lookup cimport (
    MAX_SEATS, Entry, RankedHands, compare_entries, hand_index, showdown_entries
)
from zjh_fast.scan.buffer cimport Buffer, reserve
from zjh_fast.scan.handrows cimport HandRow, HandRows, count_hands, is_stand_in


cdef enum:
    ALONE, WIN, TIE, LOSE

cdef struct Verdict:
    uint8_t high, middle, low
    uint8_t result
    Entry entry  # zero for a stand-in
    uint32_t carried_size  # for the renderer to fill in


cdef inline Py_ssize_t judge(Evaluator evaluator, HandRows rows, Buffer* out) except -1 nogil:
    """Put a verdict for each row in `out`, and return how many rows hold no hand."""
    cdef Py_ssize_t count = count_hands(rows), index, first = 0, handless = 0
    cdef const HandRow* hands = <const HandRow*>rows.hands.data
    cdef Verdict* verdicts = <Verdict*>reserve(out, count * sizeof(Verdict))
    cdef const RankedHands* ranked = evaluator.ranked
    cdef unsigned a, b, c, high, middle, low
    for index in range(count):
        if is_stand_in(hands + index):
            verdicts[index] = Verdict(2, 1, 0, ALONE, 0, 0)
            handless += 1
            continue
        a, b, c = hands[index].hand.cards[0], hands[index].hand.cards[1], hands[index].hand.cards[2]
        high, low = max(a, b, c), min(a, b, c)
        middle = a + b + c - high - low
        verdicts[index] = Verdict(
            high, middle, low, ALONE, ranked.by_hand[hand_index(high, middle, low)], 0
        )
    for index in range(1, count + 1):
        if index == count or hands[index].deal != hands[first].deal:
            if index - first > 1 and verdicts[first].entry:
                settle(ranked, verdicts + first, min(index - first, <Py_ssize_t>MAX_SEATS))
            first = index
    return handless


cdef inline void settle(
    const RankedHands* ranked, Verdict* verdicts, Py_ssize_t count
) noexcept nogil:
    cdef Entry entries[MAX_SEATS]
    cdef int order
    cdef Py_ssize_t index
    if count == 2:  # the commonest deal, and the exception needs no cycle policy for it
        order = compare_entries(verdicts[0].entry, verdicts[1].entry)
        verdicts[0].result, verdicts[1].result = TIE - order, TIE + order
        return
    for index in range(count):
        entries[index] = verdicts[index].entry
    cdef uint32_t winners = showdown_entries(entries, count, ranked.cycle)
    cdef int won = TIE if winners & (winners - 1) else WIN
    for index in range(count):
        verdicts[index].result = LOSE - (winners >> index & 1) * (LOSE - won)
