cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t


@cython.final
cdef class Hand:
    cdef uint64_t bits  # bit i is set where the hand holds card i
    cdef uint16_t index  # its place among the ranked hands
    cdef uint8_t ids[3]  # descending


# Stores three different ids, in the order given, from anything that Hand() takes, or raises.
cdef int read_hand(object value, unsigned* ids, bint jokers) except -1

# The steps of that, for a codec, which reads integers in its own way.
cdef list list_cards(object value)
cdef int read_card(object value, bint jokers) except -1
cdef int check_count(Py_ssize_t count, object value) except -1
cdef int refuse_masked(object number) except -1
cdef int check_styles(list cards) except -1


cdef inline uint64_t bits_of(const unsigned* ids) noexcept nogil:
    cdef uint64_t one = 1
    return one << ids[0] | one << ids[1] | one << ids[2]
