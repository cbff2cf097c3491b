from zjh_fast.numbering cimport Numbering


cdef class Codec:
    cdef Numbering numbering
    cdef object _name
    cdef tuple _numbers  # by card id, the jokers' too

    cdef int card_for(self, number, bint jokers) except -1
    cdef int read_ids(self, value, unsigned* ids, bint jokers) except -1
    cdef list list_numbers(self, value)
