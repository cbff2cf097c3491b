# cython: boundscheck=False, wraparound=False
"""Runs a kernel over arrays, without the GIL. `arrays.py` has already checked their shapes."""

import os

cimport cython
from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS,
    PyBUF_STRIDES,
    PyBUF_WRITABLE,
    PyBuffer_Release,
    PyObject_GetBuffer,
)

from zjh_fast.lookup cimport Lookup

from zjh_fast.errors import ZjhError, quote


cdef extern from "batch/kernels/feed.h" nogil:
    ctypedef struct Job "zjh_job":
        const RankedHands* ranked
        Terms terms
        size_t seats
        bint shared_cards

    ctypedef struct Array "zjh_array":
        const char* data
        size_t item_size
        Py_ssize_t row_stride, seat_stride, card_stride

    ctypedef struct Work "zjh_batch":
        const Kernel* kernel
        int operation
        Job job
        Array cards, rivals
        char* results

    const Kernel* zjh_usable_kernel(size_t position)
    void zjh_derive_terms(const RankedHands* ranked, Terms* terms)
    size_t zjh_run_batch(const Work* work, size_t start, size_t stop)


def usable_kernels():
    """The names of the kernels that this CPU can run, fastest first."""
    names = []
    while zjh_usable_kernel(len(names)) != NULL:
        names.append(zjh_usable_kernel(len(names)).name.decode())
    return tuple(names)


cdef tuple USABLE = usable_kernels()
cdef str CHOSEN = os.environ.get("ZJH_KERNEL") or USABLE[0]


def kernel():
    """The kernel that batch calls and estimated odds use: "avx512", "avx2", "neon" or "scalar".

    It is the fastest that the CPU can run, unless ZJH_KERNEL named one at start-up.
    """
    if CHOSEN not in USABLE:
        raise ZjhError(f"ZJH_KERNEL is {quote(CHOSEN)}, but this CPU runs {', '.join(USABLE)}")
    return CHOSEN


cdef const Kernel* kernel_named(str name) except NULL:
    return zjh_usable_kernel(USABLE.index(name))


cdef void derive_terms(const RankedHands* ranked, Terms* terms) noexcept nogil:
    zjh_derive_terms(ranked, terms)


@cython.final
cdef class Batch:
    """One operation on (rows, seats, 3) arrays, whose buffers it holds until it is dropped."""

    cdef Work work
    cdef Lookup lookup
    cdef Py_buffer cards, rivals, results

    def __cinit__(
        self, Lookup lookup, str kernel, int operation, cards, rivals, results, bint shared_cards
    ):
        self.lookup = lookup
        self.work.kernel = kernel_named(kernel)
        self.work.operation = operation
        self.work.cards = borrow(cards, &self.cards)
        if rivals is not None:
            self.work.rivals = borrow(rivals, &self.rivals)
        if results is not None:
            PyObject_GetBuffer(results, &self.results, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
            self.work.results = <char*>self.results.buf
        self.work.job.ranked = lookup.ranked
        self.work.job.seats = self.cards.shape[1]
        self.work.job.shared_cards = shared_cards
        derive_terms(lookup.ranked, &self.work.job.terms)

    def __dealloc__(self):
        PyBuffer_Release(&self.cards)
        PyBuffer_Release(&self.rivals)
        PyBuffer_Release(&self.results)

    def run(self, size_t start, size_t stop):
        """Does rows `start` up to `stop`, and returns how many were bad."""
        cdef size_t bad
        with nogil:
            bad = zjh_run_batch(&self.work, start, stop)
        return bad


cdef Array borrow(array, Py_buffer* view) except *:
    PyObject_GetBuffer(array, view, PyBUF_STRIDES)
    return Array(
        <const char*>view.buf, view.itemsize, view.strides[0], view.strides[1], view.strides[2]
    )
