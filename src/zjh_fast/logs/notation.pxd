cimport cython
from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.numbering cimport Numbering
from zjh_fast.text.cards cimport Reading
from zjh_fast.text.spans cimport Span


cdef enum Flaw:
    NO_FLAW
    UNREADABLE
    WRONG_COUNT
    TOO_MANY
    TWO_READINGS  # the numbers 11 to 14 make hands both as one rank and as two

cdef struct Held:
    uint8_t cards[3]
    uint8_t seat

# The hands of one line or cell, or else what is wrong with it.
cdef struct Seating:
    int count
    Held hands[MAX_SEATS]
    Flaw flaw
    Span culprit
    Reading reading


@cython.final
cdef class Notation:
    cdef readonly bint numbered, hexadecimal, face_down
    cdef readonly int max_seats
    cdef uint64_t deck  # bit i is set where card i is in it
    cdef bint jokers  # whether it has any
    cdef str codec_name
    cdef tuple joker_numbers
    cdef Numbering numbering

    cdef Reading read(self, Span text, uint8_t* ids, Py_ssize_t room) noexcept nogil
    cdef bint read_hands(self, Span text, Seating* seating) noexcept nogil
    cdef int count(self, Span text) noexcept nogil
    cdef bint holds_hand(self, Span text, bint ids_count=*) noexcept nogil
    cdef str describe(self, const Seating* seating)
    cdef str describe_outsider(self, const uint8_t* ids)
