cimport cython
from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.text.cards cimport NO_CARD, Reading
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.numbering cimport Numbering
from zjh_fast.text.spans cimport Span


cdef enum Flaw:
    NO_FLAW
    UNREADABLE
    WRONG_COUNT
    TOO_MANY
    OUTSIDE_DECK

# What became of the numbers 11 to 14, which may be one rank or two.
cdef enum HighRanks:
    NOT_MET
    READ_WHOLE
    READ_APART  # though they would have made hands the other way too

cdef struct Held:
    uint8_t cards[3]
    uint8_t seat

# The hands of one line or cell, or else what is wrong with it.
cdef struct Seating:
    int count
    Held hands[MAX_SEATS]
    HighRanks high_ranks
    Flaw flaw
    Span culprit
    Reading reading


@cython.final
cdef class Notation:
    cdef readonly bint numbered
    cdef readonly int max_seats
    cdef uint64_t deck  # bit i is set where card i is in it
    cdef bint jokers  # whether it has any
    cdef bint hexadecimal
    cdef str codec_name
    cdef tuple joker_numbers
    cdef Numbering numbering

    cdef Reading read(self, Span text, uint8_t* ids, Py_ssize_t room) noexcept nogil
    cdef int card_of_number(self, uint64_t number) noexcept nogil
    cdef bint read_hands(self, Span text, Seating* seating) noexcept nogil
    cdef bint check_deck(self, Seating* seating, int first) noexcept nogil
    cdef str describe(self, const Seating* seating)
