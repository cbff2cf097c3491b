cimport cython
from libc.stdint cimport uint8_t

from zjh_fast.columns.cardobjects cimport CardObjects
from zjh_fast.columns.values cimport Value
from zjh_fast.logs.buffer cimport Buffer
from zjh_fast.logs.notation cimport Notation, Seating


cdef enum Found:
    NO_HAND
    A_HAND
    NOT_A_HAND  # and `seating` says why
    PART_OF_A_HAND  # and `part` says which of the cells is missing


@cython.final
cdef class HandReader:
    cdef Notation notation
    cdef CardObjects objects
    cdef Buffer shown
    cdef Seating seating
    cdef int part

    cdef int read_quickly(self, const Value* value, uint8_t* cards) except -1 nogil
    cdef int read_one(self, const Value* value, uint8_t* cards) except -1 nogil
    cdef int read_several(self, const Value* value) except -1 nogil
    cdef int read_cells(self, const Value** cells, int count, uint8_t* cards) except -1 nogil
