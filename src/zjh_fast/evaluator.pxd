cimport cython

from zjh_fast.codec cimport Codec
from zjh_fast.lookup cimport Lookup, RankedHands
from zjh_fast.numbering cimport Numbering


@cython.final
cdef class Evaluator:
    cdef const RankedHands* ranked
    cdef Numbering numbering  # the codec's, or else the ids
    cdef Lookup lookup  # keeps `ranked` alive
    cdef Codec _codec
    cdef bint has_jokers
