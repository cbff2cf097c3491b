from zjh_fast.equity.spot cimport Spot, Tally

cdef enum:
    MOST_BY_SWEEP = 5

cdef bint count_by_sweep(const Spot* spot, Tally* tally) noexcept nogil
