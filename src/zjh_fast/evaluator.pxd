cimport cython

from zjh_fast.lookup cimport Lookup, Table


@cython.final
cdef class Evaluator:
    cdef Lookup lookup  # keeps `table` alive
    cdef const Table* table
