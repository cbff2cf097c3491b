# The C types of python/zjh/table/settlement.py.

from zjh_fast.play.betting cimport Betting, Chips


cpdef void pay_pot(Betting game, int winners) noexcept nogil
cpdef bint collect_bonus(Betting game, int seat, int category) noexcept nogil
cdef Chips rake_of(Betting game, Chips chips) noexcept nogil
