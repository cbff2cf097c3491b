from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.lookup cimport Entry, RankedHands
from zjh_fast.numbering cimport Numbering


cdef extern from "batch/kernels/kernel.h" nogil:
    enum:
        STRENGTH "ZJH_STRENGTH"
        CATEGORY "ZJH_CATEGORY"
        COMPARE "ZJH_COMPARE"
        SHOWDOWN "ZJH_SHOWDOWN"
        MAX_BATCH_SEATS "ZJH_MAX_BATCH_SEATS"

    enum:
        GENERATORS "ZJH_GENERATORS"
        GROUP_DEALS "ZJH_GROUP_DEALS"
        VOID_DEAL "ZJH_VOID_DEAL"

    ctypedef struct Terms "zjh_terms":
        pass

    ctypedef struct Position "zjh_position":
        const RankedHands* ranked
        Terms terms
        size_t random_hands, seated_count, live_count
        Entry* seated
        uint8_t* live

    ctypedef struct Random "zjh_random":
        uint64_t* a
        uint64_t* b
        uint64_t* c
        uint64_t counter

    ctypedef struct Kernel "zjh_kernel":
        const char* name
        void sample(const Position*, Random*, size_t groups, uint8_t* winners) noexcept nogil


# The kernels' C is linked into this module alone, so others reach it through these.
cdef const Kernel* kernel_named(str name) except NULL
cdef void derive_terms(const RankedHands* ranked, Terms* terms) noexcept nogil

# The results for a small NumPy array of sound rows, or else None: `arrays.py` does the rest.
cdef object run_few(
    const RankedHands* ranked,
    const Numbering* numbering,
    int operation,
    cards,
    rivals,
    bint shared_cards,
)
