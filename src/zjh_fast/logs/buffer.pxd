# A growing run of bytes, for code that runs without the GIL.

from libc.stdint cimport uint8_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy


cdef struct Buffer:
    uint8_t* data
    Py_ssize_t size
    Py_ssize_t capacity


cdef inline uint8_t* reserve(Buffer* buffer, Py_ssize_t more) except NULL nogil:
    """Make room for `more` bytes, and return where they go."""
    cdef Py_ssize_t capacity
    cdef void* data
    if buffer.size + more >= buffer.capacity:
        capacity = max(2 * buffer.capacity, buffer.size + more + 64)
        data = realloc(buffer.data, capacity)
        if data == NULL:
            with gil:
                raise MemoryError
        buffer.data = <uint8_t*>data
        buffer.capacity = capacity
    return buffer.data + buffer.size


cdef inline int append(Buffer* buffer, const void* data, Py_ssize_t size) except -1 nogil:
    memcpy(reserve(buffer, size), data, size)
    buffer.size += size
    return 0
