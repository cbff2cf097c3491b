# cython: boundscheck=False, wraparound=False
"""Runs a kernel over arrays, without the GIL. `arrays.py` has already checked their shapes."""

import os
import sys

cimport cython
from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS,
    PyBUF_FORMAT,
    PyBUF_STRIDES,
    PyBUF_WRITABLE,
    PyBuffer_Release,
    PyObject_GetBuffer,
)
from libc.string cimport memset, strpbrk, strspn

from zjh_fast.codec cimport Codec
from zjh_fast.lookup cimport SUITED_CARDS, Lookup
from zjh_fast.numbering cimport number_cards

from zjh_fast.errors import ZjhError, quote


cdef extern from "batch/kernels/feed.h" nogil:
    ctypedef struct Job "zjh_job":
        const RankedHands* ranked
        const Terms* terms
        size_t seats
        bint shared_cards
        const Numbering* digits

    ctypedef struct Array "zjh_array":
        const char* data
        size_t item_size
        bint is_signed
        Py_ssize_t row_stride, seat_stride, card_stride

    ctypedef struct Work "zjh_batch":
        const Kernel* kernel
        int operation
        Job job
        const Numbering* numbering
        Array cards, rivals
        char* results

    const Kernel zjh_scalar_kernel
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
cdef const Kernel* CHOSEN_KERNEL = kernel_named(CHOSEN) if CHOSEN in USABLE else NULL

cdef enum:
    ROWS_WORTH_VECTORS = 128  # fewer don't repay deriving the terms
    HANDS_WORTH_FREEING_THE_GIL = 4096  # taking it back from a busy thread takes milliseconds

# Up to this many hands, the checks in Python would be a good part of the call. They still run
# where ZJH_KERNEL is wrong, to say so.
FEW_HANDS = 1 << 18 if CHOSEN in USABLE else -1
RESULT_TYPES = ("uint16", "uint8", "int8", "uint32")  # by operation


def kernel():
    """Return the kernel that batch calls and estimated odds use.

    It is "avx512", "avx2", "neon" or "scalar": the fastest that the CPU can run, unless the
    environment variable `ZJH_KERNEL` named another when the program started.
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
    cdef Terms terms
    cdef Numbering numbering
    cdef Lookup lookup
    cdef Py_buffer cards, rivals, results

    def __cinit__(
        self,
        Lookup lookup,
        str kernel,
        int operation,
        cards,
        rivals,
        results,
        bint shared_cards,
        Codec codec=None,
    ):
        self.lookup = lookup
        self.work.kernel = kernel_named(kernel)
        self.work.operation = operation
        PyObject_GetBuffer(cards, &self.cards, PyBUF_STRIDES | PyBUF_FORMAT)
        self.work.cards = array_in(&self.cards)
        if rivals is not None:
            PyObject_GetBuffer(rivals, &self.rivals, PyBUF_STRIDES | PyBUF_FORMAT)
            self.work.rivals = array_in(&self.rivals)
        if results is not None:
            PyObject_GetBuffer(results, &self.results, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
            self.work.results = <char*>self.results.buf
        if codec is not None:
            # Jokers that are not in play would only make more numbers to search.
            number_cards(&self.numbering, codec._numbers[:SUITED_CARDS + lookup.ranking.jokers])
            self.work.numbering = &self.numbering
        derive_terms(lookup.ranked, &self.terms)
        self.work.job = Job(lookup.ranked, &self.terms, self.cards.shape[1], shared_cards, NULL)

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


cdef inline Array array_in(const Py_buffer* view) noexcept:
    """Rows of hands, or rows of one hand with no axis for the seat."""
    cdef Py_ssize_t seat_stride = view.strides[1] if view.ndim == 3 else 0
    cdef bint is_signed = strpbrk(view.format, "bhilq") != NULL
    return Array(
        <const char*>view.buf,
        view.itemsize,
        is_signed,
        view.strides[0],
        seat_stride,
        view.strides[view.ndim - 1],
    )


# NumPy's, once the program has imported it.
cdef object ndarray = None, id_array = None, empty = None
cdef tuple result_types = None


cdef bint is_ndarray(value, bint takes_ids) except -1:
    global ndarray, id_array, empty, result_types
    if ndarray is None and "numpy" in sys.modules:
        import numpy

        from zjh_fast.id_arrays import CardIdArray

        empty, result_types = numpy.empty, tuple(map(numpy.dtype, RESULT_TYPES))
        id_array = CardIdArray
        ndarray = numpy.ndarray
    return type(value) is ndarray or (takes_ids and type(value) is id_array)


cdef object run_few(
    const RankedHands* ranked,
    const Numbering* numbering,
    int operation,
    cards,
    rivals,
    bint shared_cards,
):
    cdef Py_buffer ours, theirs, written
    cdef Py_ssize_t rows, seats
    cdef size_t bad
    cdef Work work
    cdef Terms terms
    cdef int axes = 3 if operation == SHOWDOWN else 2
    cdef bint takes_ids = numbering == NULL
    memset(&ours, 0, sizeof(ours))  # so that releasing is safe before borrowing
    theirs = written = ours
    try:
        if not borrow_rows(cards, axes, takes_ids, &ours):
            return None
        rows, seats = ours.shape[0], ours.shape[1] if operation == SHOWDOWN else 1
        if not 1 <= seats <= MAX_BATCH_SEATS or rows * seats > <Py_ssize_t>FEW_HANDS:
            return None
        work.rivals.data = NULL
        if operation == COMPARE:
            if not borrow_rows(rivals, axes, takes_ids, &theirs) or theirs.shape[0] != rows:
                return None
            work.rivals = array_in(&theirs)
        results = empty(rows, result_types[operation])
        PyObject_GetBuffer(results, &written, PyBUF_WRITABLE)
        work.kernel, work.operation, work.numbering = &zjh_scalar_kernel, operation, numbering
        work.job = Job(ranked, NULL, seats, shared_cards, NULL)
        if rows >= ROWS_WORTH_VECTORS:
            derive_terms(ranked, &terms)
            work.kernel, work.job.terms = CHOSEN_KERNEL, &terms
        work.cards, work.results = array_in(&ours), <char*>written.buf
        if rows * seats <= HANDS_WORTH_FREEING_THE_GIL:
            bad = zjh_run_batch(&work, 0, rows)
        else:
            with nogil:
                bad = zjh_run_batch(&work, 0, rows)
        return None if bad else results
    finally:
        PyBuffer_Release(&ours)
        PyBuffer_Release(&theirs)
        PyBuffer_Release(&written)


cdef bint borrow_rows(array, int axes, bint takes_ids, Py_buffer* view) except -1:
    """Whether this is an array of native integers, with so many axes, and hands on the last."""
    if not is_ndarray(array, takes_ids):
        return False
    try:
        PyObject_GetBuffer(array, view, PyBUF_STRIDES | PyBUF_FORMAT)
    except ValueError:  # dates and the like have no buffer
        return False
    cdef bint integers = strspn(view.format, "bBhHiIlLqQ") == 1 and view.format[1] == 0
    return integers and view.ndim == axes and view.shape[axes - 1] == 3
