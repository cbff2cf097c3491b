cimport cython
from libc.stdint cimport int8_t, uint64_t

from zjh_fast.play.betting cimport Betting, Chips
from zjh_fast.play.dealing cimport Move


# The numbers of an agent's actions, and what it observes.
@cython.final
cdef class Encoding:
    cdef readonly int actions, features
    cdef int seats, first_raise
    cdef Chips stakes[128]

    cdef Move move(self, Betting game, int action) noexcept nogil
    cdef int action(self, Betting game, Move move) noexcept nogil
    cdef void fill_mask(self, Betting game, int8_t* mask) noexcept nogil
    cdef void fill_observation(
        self, Betting game, int seat, uint64_t cards, float* row
    ) noexcept nogil
