cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from zjh_fast.columns.values cimport Store, Value
from zjh_fast.lookup cimport RankedHands


cdef enum:
    MOST_COLUMNS = 4096
    # A batch of this many rows and values stays in the processor's cache.
    BATCH_ROWS = 8192
    BATCH_VALUES = 32768


@cython.final
cdef class Batch:
    cdef readonly Py_ssize_t length, width
    cdef Value** columns  # NULL for a column that these rows lack
    cdef Value nothing  # all zeros: a null
    cdef int64_t* lines  # NULL if they count on from `first_line`
    cdef readonly int64_t first_line
    cdef Store store
    cdef object owners  # whatever else the values point into
    cdef readonly dict complaints
    cdef public bint is_unended
    cdef public object origin, native
    cdef uint8_t* is_split  # by column
    cdef bint has_split
    cdef const RankedHands* ranked
    cdef object evaluator
    cdef uint32_t* winners  # by row, a bit for each seat; NULL where a showdown decides

    cdef int resize(self, Py_ssize_t width) except -1 nogil


cdef inline const Value* value_at(Batch batch, Py_ssize_t column, Py_ssize_t row) noexcept nogil:
    if column >= batch.width or batch.columns[column] == NULL:
        return &batch.nothing
    return batch.columns[column] + row


cdef inline int64_t line_of(Batch batch, Py_ssize_t row) noexcept nogil:
    return batch.first_line + row if batch.lines == NULL else batch.lines[row]
