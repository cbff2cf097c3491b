cimport cython

from zjh_fast.columns.cardobjects cimport CardObjects
from zjh_fast.columns.values cimport Value
from zjh_fast.logs.notation cimport Notation


# How closely a value that is not seated is searched for cards.
cdef enum Search:
    NO_SEARCH
    FOR_HANDS_BUT_IDS  # an id such as H123 is no hand there
    FOR_HANDS
    FOR_CARDS  # single cards count too, since three of them could be a hand


@cython.final
cdef class Inspector:
    cdef Notation notation
    cdef CardObjects objects
    cdef bint met_undecodable, met_saved_game

    # The number of cards that the search finds in a value, of which a hand counts as three.
    cdef int cards_in(self, const Value* value, Search search) except -1 nogil


cpdef str describe_save()
