cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from zjh_fast.columns.values cimport LIST, Value
from zjh_fast.logs.batch cimport Batch, value_at
from zjh_fast.logs.buffer cimport Buffer
from zjh_fast.logs.face_down cimport FACE_DOWN
from zjh_fast.lookup cimport Entry


cdef extern from "Python.h":
    PyObject* item_of "PyTuple_GET_ITEM"(PyObject* items, Py_ssize_t index) noexcept nogil

# A row with no sound hand has a stand-in, whose first card says what kind of row it is.
cdef enum:
    EMPTY_ROW = 253
    BAD_ROW = 254
    SHIFTED_ROW = 255  # bad, and its cells may not be in their columns

cdef enum:
    NO_ITEM = 255

cdef enum Result:
    NO_RESULT, WIN, TIE, LOSE

cdef struct Hand:
    uint8_t cards[3]  # as written
    uint8_t seat
    uint8_t item  # its place in the lists that are split
    uint8_t result
    Entry entry  # in the lookup table; zero for a stand-in
    uint32_t batch, row  # where it came from
    int64_t deal


@cython.final
cdef class Hands:
    cdef Buffer buffer  # of Hand
    cdef readonly tuple batches
    cdef public list faults

    cdef Py_ssize_t judge(self) noexcept nogil


cdef inline Hand* hands_in(Hands hands) noexcept nogil:
    return <Hand*>hands.buffer.data


cdef inline Py_ssize_t count_of(Hands hands) noexcept nogil:
    return <size_t>hands.buffer.size // sizeof(Hand)


cdef inline PyObject* batch_of(Hands hands, const Hand* hand) noexcept nogil:
    return item_of(<PyObject*>hands.batches, hand.batch)


cdef inline const Value* carried(Batch batch, const Hand* hand, Py_ssize_t column) noexcept nogil:
    """The value that a hand's row has in a column, or the hand's own item of it."""
    cdef const Value* value = value_at(batch, column, hand.row)
    if value.kind != LIST or not batch.is_split[column]:
        return value
    return item_for(hand, value, &batch.nothing)


cdef inline const Value* item_for(
    const Hand* hand, const Value* items, const Value* nothing
) noexcept nogil:
    cdef bint is_there = hand.item != NO_ITEM and <uint32_t>hand.item < items.size
    return items.content.items + hand.item if is_there else nothing


cdef inline bint is_stand_in(const Hand* hand) noexcept nogil:
    return hand.cards[0] >= EMPTY_ROW


cdef inline void sort_cards(const Hand* hand, unsigned* cards) noexcept nogil:
    """From the highest to the lowest."""
    cdef unsigned a = hand.cards[0], b = hand.cards[1], c = hand.cards[2]
    cards[0], cards[2] = max(a, b, c), min(a, b, c)
    cards[1] = a + b + c - cards[0] - cards[2]


cdef inline bint take_cards(uint64_t* dealt, const uint8_t* cards) noexcept nogil:
    """Add three ids to the set `dealt`, and say whether all were new. FACE_DOWN always is."""
    cdef uint64_t one = 1, before = dealt[0]
    cdef uint64_t a = one << cards[0], b = one << cards[1], c = one << cards[2]
    dealt[0] = before | a | b | c
    return (before & (a | b | c) | a & (b | c) | b & c) & ~(one << FACE_DOWN) == 0


# Names the card of the last of these hands that it, or one before it, already holds.
cdef str describe_repeat(const Hand* hands, Py_ssize_t count)
