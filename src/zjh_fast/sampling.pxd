from libc.stdint cimport uint64_t

from zjh_fast.equity_spot cimport Spot, Tally

cdef enum:
    BLOCK = 2048  # deals that share one stream of random numbers

cdef bint sample_deals(
    Spot* spot, uint64_t seed, uint64_t first_block, uint64_t deals, Tally* tally
) noexcept nogil
