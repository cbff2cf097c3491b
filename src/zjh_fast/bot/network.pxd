cimport cython

from zjh_fast.bot.kernels cimport Active
from zjh_fast.bot.situation cimport Menu
from zjh_fast.play.betting cimport Betting
from zjh_fast.play.dealing cimport Policy

# A network is ten matrices of 64 by 64. Two are the hidden layers. Each choice from CALL to SHOVE
# has one for a player who has looked: its outputs are 32 logits and then 32 values, by level of
# hand. The last is for a blind player, with logits and values by choice. A fold's are all zero.
cdef enum:
    MATRIX = 64 * 64
    FIRST_LAYER = 0
    SECOND_LAYER = MATRIX
    BLIND_HEAD = 9 * MATRIX
    WEIGHTS = 10 * MATRIX


cdef struct Thought:
    Menu menu
    Active inputs, first, second


cdef inline int head_of(int choice) noexcept nogil:
    return (1 + choice) * MATRIX


@cython.final
cdef class Network(Policy):
    cdef const float[::1] weights
    cdef float least_chance

    cdef void weigh(self, Betting game, int level, Menu* menu, float* chances) noexcept nogil


cdef void think(const float* weights, Betting game, Thought* thought) noexcept nogil
# Hands fall into 32 levels by the share of hands that are stronger. Level 0 is the strongest.
cdef int level_of(double stronger) noexcept nogil
# Drop the rare choices of one level, whose chances are `stride` apart.
cdef void prune(const Menu* menu, int level, float least, float* chances, int stride) noexcept nogil
