cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t


cdef extern from "include/plain_ids.h":
    void find_small_ints "zjh_find_small_ints"() noexcept  # speeds up the calling module only
    unsigned plain_id "zjh_plain_id"(object value) noexcept
    bint plain_ids "zjh_plain_ids"(object hand, unsigned* ids) noexcept


@cython.final
cdef class Hand:
    cdef uint64_t bits  # bit i is set where the hand holds card i
    cdef uint16_t index  # its place in the table
    cdef uint8_t ids[3]  # descending


# Stores three different ids, in any order, from anything that Hand() takes, or raises.
cdef int read_hand(object value, unsigned* ids) except -1


cdef inline uint64_t bits_of(const unsigned* ids) noexcept nogil:
    cdef uint64_t one = 1
    return one << ids[0] | one << ids[1] | one << ids[2]
