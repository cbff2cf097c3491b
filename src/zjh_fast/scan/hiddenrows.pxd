cimport cython

from zjh_fast.scan.cells cimport COLUMN_LIMIT, Cell, Splitter
from zjh_fast.text.spans cimport Span
from zjh_fast.scan.gridrow cimport RowReader


@cython.final
cdef class HiddenRows:
    cdef RowReader reader
    cdef Splitter splitter, without_quotes
    cdef bint doubts_quotes
    cdef Cell cells[COLUMN_LIMIT]

    cdef bint in_comment(self, Span line) noexcept nogil
    cdef bint in_quotes(self, Span record, const Cell* cells, Py_ssize_t count) noexcept nogil
