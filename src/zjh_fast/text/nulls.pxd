from zjh_fast.text.spans cimport Span


cdef bint means_nothing(Span text) noexcept nogil
