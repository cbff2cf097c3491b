cimport cython
from libc.stdint cimport uint64_t

from zjh_fast.equity.spot cimport Setting
from zjh_fast.lookup cimport Lookup


@cython.final
cdef class Opposition:
    cdef Lookup lookup  # keeps the setting's ranked hands alive
    cdef Setting setting

    cdef int check(self, uint64_t hand, bint exact) except -1
