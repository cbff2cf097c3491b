cimport cython
from libc.stdint cimport uint8_t

from zjh_fast.columns.values cimport Value


cdef enum:
    NAMES_SIZE = 31
    REMEMBERED = 1024

cdef struct Remembered:
    uint8_t names[NAMES_SIZE]  # of the suit and the rank
    uint8_t card_from_one


@cython.final
cdef class CardObjects:
    cdef bint jokers
    cdef Remembered remembered[REMEMBERED]

    # The id of a value such as {"suit": "♠", "rank": "Q"}, or -1.
    cdef int read(self, const Value* value) except -2 nogil
