from libc.stdint cimport uint64_t

from zjh_fast.batch.runner cimport Kernel
from zjh_fast.equity.spot cimport Setting, Tally

cdef enum:
    BLOCK = 16384  # deals that share one set of generators

cdef void sample_deals(
    const Kernel* kernel,
    const Setting* setting,
    uint64_t hand,
    uint64_t seed,
    uint64_t first_block,
    uint64_t deals,
    Tally* tally,
) noexcept nogil
