from libc.stdint cimport uint64_t

from zjh_fast.equity_spot cimport Spot, Tally
from zjh_fast.sampling_random cimport MOST_NUMBERS

cdef enum:
    BLOCK = MOST_NUMBERS  # deals that share one stream of random numbers

cdef bint sample_deals(
    const Spot* spot, uint64_t seed, uint64_t first_block, uint64_t deals, Tally* tally
) noexcept nogil
