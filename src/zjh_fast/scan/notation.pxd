cimport cython
from libc.stdint cimport uint8_t, uint32_t

from zjh_fast.text.cards cimport Reading
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.text.spans cimport Span


cdef enum:
    NO_CARD = 0xFF
    NUMBER_SLOTS = 1024
    SUIT_NAME_SIZE = 6

cdef enum Flaw:
    NO_FLAW
    UNREADABLE
    WRONG_COUNT
    TOO_MANY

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
    cdef readonly bint numbered
    cdef bint hexadecimal
    cdef str codec_name
    cdef uint32_t numbers[52]
    cdef uint8_t card_by_number[NUMBER_SLOTS]
    cdef uint8_t card_by_pair[65536]  # by the two bytes of "As" or "SA"
    cdef uint8_t suit_names[4][SUIT_NAME_SIZE]  # in Chinese
    cdef uint8_t suit_by_second_byte[256]  # of its name, in which all four differ

    cdef Reading read(self, Span text, uint8_t* ids, Py_ssize_t room) noexcept nogil
    cdef Reading read_numbers(self, Span text, uint8_t* ids, Py_ssize_t room) noexcept nogil
    cdef int read_number(self, Span* text) noexcept nogil
    cdef bint read_hands(self, Span text, Seating* seating) noexcept nogil
    cdef str describe(self, const Seating* seating)
    cdef str describe_unreadable(self, Span text, Reading reading)


cdef inline bint read_tidy_hand(
    const uint8_t* card_by_pair, const uint8_t* at, uint8_t* cards
) noexcept nogil:
    """Read the eight bytes of a hand in the commonest form, "As Kh Qd"."""
    cdef uint8_t a = card_by_pair[at[0] | at[1] << 8]
    cdef uint8_t b = card_by_pair[at[3] | at[4] << 8]
    cdef uint8_t c = card_by_pair[at[6] | at[7] << 8]
    cards[0], cards[1], cards[2] = a, b, c
    return ((a | b | c) >> 6 | at[2] ^ 0x20 | at[5] ^ 0x20) == 0
