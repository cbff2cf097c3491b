cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from zjh_fast.text.spans cimport Span


cdef enum Kind:
    NOTHING
    TEXT  # UTF-8
    BYTES
    LITERAL  # a number or a truth value, held as it is written
    INTEGER
    REAL
    LIST
    OBJECT  # its items are names and values in turn

cdef union Content:
    const uint8_t* text
    const Value* items
    int64_t integer
    double real

# One cell of a typed column, whoever holds the column.
cdef struct Value:
    Kind kind
    uint32_t size  # in bytes or in items
    Content content


@cython.final
cdef class Store:
    cdef void* blocks  # the newest, which opens with the address of the one before
    cdef uint8_t* free_start
    cdef Py_ssize_t free_size, block_size
    cdef Py_ssize_t size  # of all that has been taken

    cdef int grow(self, Py_ssize_t size) except -1 nogil
    cdef void* take(self, Py_ssize_t size) except NULL nogil
    cdef void* take_zeros(self, Py_ssize_t size) except NULL nogil
    cdef void clear(self) noexcept nogil


cdef class Column:
    cdef readonly Py_ssize_t length

    # The values of `count` rows. They last until `store` is cleared.
    cdef const Value* load(self, Py_ssize_t start, Py_ssize_t count, Store store) except NULL nogil


# Texts that are not UTF-8 become bytes.
cdef object as_python(const Value* value)


cdef inline Span span_in(const Value* value) noexcept nogil:
    return Span(value.content.text, value.content.text + value.size)


cdef inline void set_text(Value* value, Kind kind, const void* text, int64_t size) noexcept nogil:
    value.kind, value.content.text = kind, <const uint8_t*>text
    value.size = <uint32_t>min(size, <int64_t>0x7FFFFFFF)


cdef inline void set_items(
    Value* value, Kind kind, const Value* items, int64_t size
) noexcept nogil:
    value.kind, value.size, value.content.items = kind, <uint32_t>size, items


cdef inline void set_truth(Value* value, bint truth) noexcept nogil:
    if truth:
        set_text(value, LITERAL, <const char*>b"true", 4)
    else:
        set_text(value, LITERAL, <const char*>b"false", 5)
