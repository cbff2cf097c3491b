cimport cython
from libc.stdint cimport int64_t, uint16_t, uint64_t

from zjh_fast.logs.buffer cimport Buffer
from zjh_fast.logs.hands cimport Hand


cdef packed struct Mark:
    uint64_t key  # zero in a free slot
    uint16_t tag


@cython.final
cdef class Seen:
    cdef Mark* slots
    cdef size_t slot_count, count

    cdef int add_one(self, uint64_t key, uint16_t tag) except -2 nogil
    cdef int make_room(self, size_t more) except -1 nogil


@cython.final
cdef class RowCopies:
    cdef readonly int64_t rows, deals
    cdef bint has_names
    cdef Seen seen
    cdef Py_ssize_t indexed
    cdef int64_t last_deal

    cdef int is_copy(
        self, const Hand* row, Py_ssize_t count, int64_t deal, uint64_t dealt, bint lay_apart,
        const Buffer* held,
    ) except -1 nogil
    cdef int forget(self) except -1
