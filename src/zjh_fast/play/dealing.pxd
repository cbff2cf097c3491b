# What the simulator and the environment share: a game with its cards, and who plays it.
#
# A new kind of player subclasses `Policy` and overrides `choose`. Its Python class returns it from
# `_in_core(rules)`, and then `simulate` and `VectorEnv` run it without the GIL.

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.lookup cimport MAX_CARDS, MAX_SEATS, MAX_STRENGTH, Entry, Lookup
from zjh_fast.play.betting cimport Betting, Chips


cdef struct Move:
    int kind  # as in betting.pxd
    Chips number  # the stake of a raise, or the target of a comparison


cdef struct Cards:
    uint8_t ids[MAX_SEATS][3]
    Entry entries[MAX_SEATS]


# A player's own hand. It is all zero until they have looked.
cdef struct Holding:
    uint64_t cards  # a bit for each id
    Entry entry
    double stronger  # the share of the deck's hands that are stronger


cdef class Policy:
    # Return a legal move for `game.actor`. The game is all public: `beaten_by` says who beat whom,
    # and `paid_seen` what each seat has paid since looking. Threads share a policy, so it must
    # change nothing but `random`, which is a place for `splitmix_next`.
    cdef Move choose(self, Betting game, const Holding* own, uint64_t* random) noexcept nogil


@cython.final
cdef class Deck:
    cdef Lookup lookup
    cdef int size
    cdef uint8_t ids[MAX_CARDS]
    cdef double stronger[MAX_STRENGTH + 1]

    cdef void deal(self, int seats, uint64_t* random, Cards* cards) noexcept nogil
    cdef Holding holding(self, const uint8_t* ids) noexcept nogil
    # Ask a policy for the actor's move, showing it only what the actor may know.
    cdef Move ask(
        self, Policy policy, Betting game, const Cards* cards, uint64_t* random
    ) noexcept nogil
    # Play the actor's move, with its comparisons. Return false, and do nothing, if it is illegal.
    cdef bint play(self, Betting game, const Cards* cards, Move move) noexcept nogil
    # Pay out a game that has ended, and return the category of the winning hand.
    cdef int settle(self, Betting game, const Cards* cards) noexcept nogil


cpdef Betting copy_of(Betting game)
cdef void overwrite(Betting game, Betting source) noexcept nogil  # with a game of the same room

# The start of one of a seed's independent sequences of random words.
cdef uint64_t sequence(uint64_t seed, uint64_t number) noexcept nogil
