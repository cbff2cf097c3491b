from zjh_fast.equity.spot cimport Spot, Tally

cdef enum:
    MOST_BY_OVERLAPS = 3

cdef bint count_by_overlaps(const Spot* spot, Tally* tally) noexcept nogil
