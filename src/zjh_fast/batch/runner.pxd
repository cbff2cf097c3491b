from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.lookup cimport Entry, RankedHands


cdef extern from "batch/kernels/kernel.h" nogil:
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
