from libc.stdint cimport int64_t, uint8_t

from zjh_fast.logs.batch cimport Batch
from zjh_fast.text.spans cimport Span


cdef enum:
    LINE_LIMIT = 1 << 20


cdef class Parser:
    cdef bytes text
    cdef Py_ssize_t position  # in `text`, of the first byte that is not yet parsed
    cdef readonly int64_t line  # the number of the line at `position`
    cdef int64_t first_line  # the lines before it are skipped
    cdef bint ended  # no more text will come
    cdef bint discarding  # the rest of a line
    cdef readonly bint is_done  # the rest of the text is not for this parser

    # Adds whole rows to the batch, and returns where they end.
    cdef const uint8_t* fill(self, Batch batch, Span text) except NULL nogil
    cdef int begin(self, Batch batch, Py_ssize_t rows) except -1 nogil
    cdef int refuse(self, Batch batch, str complaint) except -1
    cdef const uint8_t* discard(self, Span text) noexcept nogil


cdef str describe_long_line()
