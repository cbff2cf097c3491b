cimport cython

from zjh_fast.lookup cimport Lookup, RankedHands


@cython.final
cdef class Evaluator:
    cdef Lookup lookup  # keeps `ranked` alive
    cdef const RankedHands* ranked
