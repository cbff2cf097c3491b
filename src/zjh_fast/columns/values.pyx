# cython: boundscheck=False, wraparound=False
"""The one form in which the core reads typed columns, and the columns that Python holds."""

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from zjh_fast.text.spans cimport is_utf8


cdef extern from "Python.h":
    bint PyUnicode_IS_COMPACT_ASCII(object text)

cdef enum:
    FIRST_BLOCK = 1 << 12
    LINK = 16  # a block's first bytes; also what every piece is aligned to
    DEEPEST = 100  # a list may hold itself


@cython.final
cdef class Store:
    """Memory that is taken piece by piece, never moves, and is given back all at once."""

    def __dealloc__(self):
        self.clear()
        free(self.blocks)

    cdef int grow(self, Py_ssize_t size) except -1 nogil:
        """Begin a block with room for `size` bytes, and for half of all that has been taken."""
        cdef Py_ssize_t block_size = size + self.size // 2 + FIRST_BLOCK
        cdef void** block = <void**>malloc(LINK + block_size)
        if block == NULL:
            with gil:
                raise MemoryError
        block[0], self.blocks = self.blocks, block
        self.free_start = <uint8_t*>block + LINK
        self.free_size = self.block_size = block_size
        return 0

    cdef void* take(self, Py_ssize_t size) except NULL nogil:
        size = (size + LINK - 1) & -LINK
        if size >= self.free_size:
            self.grow(size)
        self.free_start += size
        self.free_size -= size
        self.size += size
        return self.free_start - size

    cdef void* take_zeros(self, Py_ssize_t size) except NULL nogil:
        return memset(self.take(size), 0, size)

    cdef void clear(self) noexcept nogil:
        """The newest block stays for next time."""
        cdef void** newest = <void**>self.blocks
        cdef void** older
        if newest == NULL:
            return
        while newest[0] != NULL:
            older = <void**>newest[0]
            newest[0] = older[0]
            free(older)
        self.free_start, self.free_size, self.size = <uint8_t*>newest + LINK, self.block_size, 0


cdef class Column:
    def item(self, Py_ssize_t row):
        """One value as Python's, for a message. Its texts are bytes if they are not UTF-8."""
        if not 0 <= row < self.length:
            raise IndexError(f"there is no row {row}")
        cdef Store store = Store()
        return as_python(self.load(row, 1, store))

    cdef const Value* load(self, Py_ssize_t start, Py_ssize_t count, Store store) except NULL nogil:
        with gil:
            raise NotImplementedError


@cython.final
cdef class ObjectColumn(Column):
    """A list of Python's values. One of a type that JSON lacks is read as its `str`."""

    cdef list items

    def __cinit__(self, list items not None):
        self.items, self.length = items, len(items)

    cdef const Value* load(self, Py_ssize_t start, Py_ssize_t count, Store store) except NULL nogil:
        with gil:
            return load_items(self.items, start, count, store, 0)


cdef object as_python(const Value* value):
    if value.kind in (LIST, OBJECT):
        items = [as_python(value.content.items + at) for at in range(value.size)]
        if value.kind == LIST:
            return items
        return {as_key(key): item for key, item in zip(items[::2], items[1::2])}
    if value.kind in (TEXT, BYTES, LITERAL):
        data = (<const char*>value.content.text)[:value.size]
        if value.kind == LITERAL:
            return from_literal(data)
        return data.decode() if is_utf8(span_in(value)) else data
    if value.kind == INTEGER:
        return value.content.integer
    return value.content.real if value.kind == REAL else None


cdef str as_key(key):
    return key.decode("utf-8", "surrogateescape") if isinstance(key, bytes) else str(key)


cdef object from_literal(bytes text):
    if text in (b"true", b"false"):
        return text == b"true"
    if not text.lstrip(b"-").isdigit():
        return float(text)
    return int(text) if len(text) < 1000 else text.decode()  # Python refuses very long integers


@cython.boundscheck(True)  # another thread may shorten the list
cdef const Value* load_items(
    list items, Py_ssize_t start, Py_ssize_t count, Store store, int depth
) except NULL:
    cdef Value* values = <Value*>store.take(count * sizeof(Value))
    cdef Py_ssize_t index
    for index in range(count):
        load_item(items[start + index], values + index, store, depth)
    return values


cdef int load_item(object item, Value* value, Store store, int depth) except -1:
    cdef int overflow = 0
    cdef Py_ssize_t size
    if isinstance(item, str):
        return copy_text(item, TEXT, value, store)
    value.kind, value.size = NOTHING, 0
    if item is None:
        pass
    elif depth > DEEPEST:
        copy_text("...", TEXT, value, store)
    elif type(item) is list:
        size = len(<list>item)
        set_items(value, LIST, load_items(<list>item, 0, size, store, depth + 1), size)
    elif item is True or item is False:
        set_truth(value, item is True)
    elif isinstance(item, int):
        value.kind, value.content.integer = INTEGER, PyLong_AsLongLongAndOverflow(item, &overflow)
        if overflow:
            copy_text(str(item), LITERAL, value, store)
    elif isinstance(item, dict):
        parts = [part for name, field in item.items() for part in (str(name), field)]
        set_items(value, OBJECT, load_items(parts, 0, len(parts), store, depth + 1), len(parts))
    elif isinstance(item, float):
        if item == item:  # pandas has NaN for a missing value of any type
            value.kind, value.content.real = REAL, item
    elif isinstance(item, (bytes, bytearray)):
        copy_bytes(bytes(item), BYTES, value, store)
    elif isinstance(item, (list, tuple)):
        load_item(list(item), value, store, depth + 1)
    elif hasattr(item, "tolist"):  # NumPy's arrays and scalars
        load_item(item.tolist(), value, store, depth + 1)
    elif (text := str(item)) not in ("<NA>", "NaT"):
        copy_text(text, TEXT, value, store)
    return 0


cdef inline int copy_text(object text, Kind kind, Value* value, Store store) except -1:
    if not PyUnicode_IS_COMPACT_ASCII(text):
        return copy_bytes(str.encode(text, "utf-8", "surrogatepass"), kind, value, store)
    cdef Py_ssize_t size = PyUnicode_GET_LENGTH(text)
    set_text(value, kind, memcpy(store.take(size), PyUnicode_DATA(text), size), size)
    return 0


cdef int copy_bytes(bytes data, Kind kind, Value* value, Store store) except -1:
    set_text(value, kind, memcpy(store.take(len(data)), <const char*>data, len(data)), len(data))
    return 0
