# cython: boundscheck=False, wraparound=False
"""Reads an Arrow column where it lies, through the Arrow C data interface.

polars, pyarrow and others all export that interface, so none of them is imported.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.stdio cimport snprintf
from libc.stdlib cimport atol
from libc.string cimport memcpy, strlen

from zjh_fast.columns.values cimport (
    BYTES, INTEGER, LIST, LITERAL, NOTHING, OBJECT, REAL, TEXT, Column, Store, Value, set_items,
    set_text, set_truth
)

from zjh_fast.errors import ZjhError


# The layout of these three is fixed by the Arrow specification.
cdef struct ArrowSchema:
    const char* format
    const char* name
    const char* metadata
    int64_t flags
    int64_t n_children
    ArrowSchema** children
    ArrowSchema* dictionary
    void (*release)(ArrowSchema*) noexcept nogil
    void* private_data

cdef struct ArrowArray:
    int64_t length
    int64_t null_count
    int64_t offset
    int64_t n_buffers
    int64_t n_children
    const uint8_t** buffers
    ArrowArray** children
    ArrowArray* dictionary
    void (*release)(ArrowArray*) noexcept nogil
    void* private_data

cdef struct ArrowArrayStream:
    int (*get_schema)(ArrowArrayStream*, ArrowSchema*) noexcept nogil
    int (*get_next)(ArrowArrayStream*, ArrowArray*) noexcept nogil
    const char* (*get_last_error)(ArrowArrayStream*) noexcept nogil
    void (*release)(ArrowArrayStream*) noexcept nogil
    void* private_data

cdef enum:
    VIEW_SIZE = 16
    LONGEST_INLINE_VIEW = 12
    MOST_DIGITS = 24


@cython.final
cdef class ArrowColumn(Column):
    """Anything with `__arrow_c_stream__` or `__arrow_c_array__`.

    It reads texts, bytes, numbers, truth values, and dictionaries, lists, maps and structs of
    those. A value of any other type, such as a time, is read as a null.
    """

    cdef ArrowSchema schema
    cdef ArrowArray* chunks
    cdef Py_ssize_t chunk_count

    def __cinit__(self, column):
        if hasattr(column, "__arrow_c_array__"):
            self.take_array(column.__arrow_c_array__())
        else:
            self.take_stream(column.__arrow_c_stream__())

    def __dealloc__(self):
        cdef Py_ssize_t index
        for index in range(self.chunk_count):
            self.chunks[index].release(&self.chunks[index])
        PyMem_Free(self.chunks)
        if self.schema.release != NULL:
            self.schema.release(&self.schema)

    @property
    def formats(self):
        """Arrow's codes for the type, then for its items' if it is a list, and so on."""
        cdef const ArrowSchema* schema = &self.schema
        codes = []
        while True:
            if schema.dictionary != NULL:
                schema = schema.dictionary
            codes.append(schema.format.decode())
            if not codes[len(codes) - 1].startswith(("+l", "+L", "+w")):
                return codes
            schema = schema.children[0]

    @property
    def model(self):
        """A Python value with the column's shape: its lists, its structs' fields and its texts."""
        return model_of(&self.schema)

    @property
    def is_all_null(self):
        return all([
            self.chunks[index].null_count == self.chunks[index].length
            for index in range(self.chunk_count)
        ])

    cdef int take_array(self, capsules) except -1:
        of_type, of_data = capsules
        cdef ArrowSchema* schema = <ArrowSchema*>PyCapsule_GetPointer(of_type, "arrow_schema")
        cdef ArrowArray* array = <ArrowArray*>PyCapsule_GetPointer(of_data, "arrow_array")
        if schema.release == NULL or array.release == NULL:
            raise ZjhError("the Arrow array has already been read")
        self.schema, schema.release = schema[0], NULL
        self.next_chunk()[0] = array[0]
        array.release = NULL
        self.chunk_count, self.length = 1, array.length
        return 0

    cdef int take_stream(self, capsule) except -1:
        cdef ArrowArrayStream* stream
        cdef ArrowSchema schema
        cdef ArrowArray* chunk
        cdef int status
        stream = <ArrowArrayStream*>PyCapsule_GetPointer(capsule, "arrow_array_stream")
        if stream.release == NULL:
            raise ZjhError("the Arrow stream has already been read")
        check_stream(stream, stream.get_schema(stream, &schema))
        self.schema = schema
        while True:
            chunk = self.next_chunk()
            with nogil:
                status = stream.get_next(stream, chunk)
            check_stream(stream, status)
            if chunk.release == NULL:
                return 0
            self.chunk_count += 1
            self.length += chunk.length

    cdef ArrowArray* next_chunk(self) except NULL:
        cdef void* chunks = PyMem_Realloc(self.chunks, (self.chunk_count + 1) * sizeof(ArrowArray))
        if chunks == NULL:
            raise MemoryError
        self.chunks = <ArrowArray*>chunks
        return self.chunks + self.chunk_count

    cdef const Value* load(self, Py_ssize_t start, Py_ssize_t count, Store store) except NULL nogil:
        cdef Value* values = <Value*>store.take(count * sizeof(Value))
        cdef const ArrowArray* chunk = self.chunks
        cdef Py_ssize_t done = 0, share
        while done < count:
            share = min(chunk.length - start, count - done)
            if share > 0:
                load_rows(&self.schema, chunk, start, share, values + done, store)
                done += share
            start = max(start - chunk.length, 0)
            chunk += 1
        return values


cdef inline const char* name_of(const ArrowSchema* schema) noexcept nogil:
    if schema.name == NULL:
        return ""
    return schema.name


cdef object model_of(const ArrowSchema* schema):
    if schema.dictionary != NULL:
        return model_of(schema.dictionary)
    code = schema.format.decode()
    if code.startswith(("+l", "+L", "+w")):
        return [model_of(schema.children[0])]
    if code == "+s":
        return {
            name_of(schema.children[at]).decode(): model_of(schema.children[at])
            for at in range(schema.n_children)
        }
    return "" if code in ("u", "U", "vu", "z", "Z", "vz", "+m") or code[0] == "w" else None


cdef int check_stream(ArrowArrayStream* stream, int status) except -1:
    if status == 0:
        return 0
    cdef const char* reason = stream.get_last_error(stream)
    if reason == NULL:
        reason = "the Arrow stream failed"
    raise OSError(status, reason.decode("utf-8", "replace"))


cdef int load_rows(
    const ArrowSchema* schema,
    const ArrowArray* array,
    int64_t start,
    int64_t count,
    Value* out,
    Store store,
) except -1 nogil:
    cdef const char* code = schema.format
    cdef int64_t row, first = array.offset + start
    if count == 0:  # the buffers may be absent
        return 0
    if schema.dictionary != NULL:
        return load_entries(schema, array, start, count, out, store)
    if code[0] in b"uUzZ":
        load_texts(code[0], array, first, count, out)
    elif code[0] == b"v":
        load_views(code[1], array, first, count, out)
    elif code[0] in b"cCsSiIlLfgb":
        load_numbers(code[0], array.buffers[1], first, count, out, store)
    elif code[0] == b"+" and code[1] in b"lLwm":
        load_lists(schema, array, first, count, out, store)
    elif code[0] == b"+" and code[1] == b"s":
        load_structs(schema, array, first, count, out, store)
    elif code[0] == b"w":
        load_fixed_bytes(atol(code + 2), array, first, count, out)
    else:
        for row in range(count):
            set_text(out + row, NOTHING, NULL, 0)
        return 0
    if array.null_count and array.buffers[0] != NULL:
        for row in range(count):
            if is_null(array, start + row):
                set_text(out + row, NOTHING, NULL, 0)
    return 0


cdef int load_entries(
    const ArrowSchema* schema,
    const ArrowArray* array,
    int64_t start,
    int64_t count,
    Value* out,
    Store store,
) except -1 nogil:
    """The rows of a dictionary array. An index that points at no entry is a null."""
    cdef int64_t row, index, size = array.dictionary.length
    cdef Value* entries = NULL
    if size <= count:
        entries = <Value*>store.take(size * sizeof(Value))
        load_rows(schema.dictionary, array.dictionary, 0, size, entries, store)
    for row in range(count):
        index = integer_at(array.buffers[1], schema.format[0], array.offset + start + row)
        if is_null(array, start + row) or not 0 <= index < size:
            set_text(out + row, NOTHING, NULL, 0)
        elif entries != NULL:
            out[row] = entries[index]
        else:
            load_rows(schema.dictionary, array.dictionary, index, 1, out + row, store)
    return 0


cdef void load_texts(
    char code, const ArrowArray* array, int64_t first, int64_t count, Value* out
) noexcept nogil:
    cdef char width = c"i" if code in b"uz" else c"l"
    cdef const uint8_t* offsets = array.buffers[1]
    cdef const uint8_t* texts = array.buffers[2]
    cdef int64_t row, end, begin = integer_at(offsets, width, first)
    if texts == NULL:  # every text is empty
        texts = offsets
    for row in range(count):
        end = integer_at(offsets, width, first + row + 1)
        set_text(out + row, TEXT if code in b"uU" else BYTES, texts + begin, max(end - begin, 0))
        begin = end


cdef void load_views(
    char code, const ArrowArray* array, int64_t first, int64_t count, Value* out
) noexcept nogil:
    """A view is four int32: the size, then the text itself or its prefix, buffer and offset."""
    cdef const uint8_t* view
    cdef const uint8_t* text
    cdef int64_t row, size
    for row in range(count):
        view = array.buffers[1] + VIEW_SIZE * (first + row)
        size, text = integer_at(view, c"i", 0), view + 4
        # The view of a null may point anywhere.
        if size > LONGEST_INLINE_VIEW and not is_null(array, first + row - array.offset):
            text = array.buffers[2 + integer_at(view, c"i", 2)] + integer_at(view, c"i", 3)
        set_text(out + row, TEXT if code == b"u" else BYTES, text, size)


cdef void load_fixed_bytes(
    int64_t size, const ArrowArray* array, int64_t first, int64_t count, Value* out
) noexcept nogil:
    cdef const uint8_t* data = array.buffers[1] if size else <const uint8_t*>array
    cdef int64_t row
    for row in range(count):
        set_text(out + row, BYTES, data + size * (first + row), size)


cdef int load_numbers(
    char code, const uint8_t* data, int64_t first, int64_t count, Value* out, Store store
) except -1 nogil:
    cdef int64_t slot
    cdef float single
    cdef char* digits
    for slot in range(first, first + count):
        out.kind, out.size = REAL, 0
        if code == b"g":
            memcpy(&out.content.real, data + 8 * slot, 8)
        elif code == b"f":
            memcpy(&single, data + 4 * slot, 4)
            out.content.real = single
        elif code == b"b":
            set_truth(out, data[slot >> 3] >> (slot & 7) & 1)
        else:
            out.kind, out.content.integer = INTEGER, integer_at(data, code, slot)
            if code == b"L" and out.content.integer < 0:
                digits = <char*>store.take(MOST_DIGITS)
                snprintf(digits, MOST_DIGITS, "%llu", <unsigned long long>out.content.integer)
                set_text(out, LITERAL, digits, strlen(digits))
        out += 1
    return 0


cdef int load_lists(
    const ArrowSchema* schema,
    const ArrowArray* array,
    int64_t first,
    int64_t count,
    Value* out,
    Store store,
) except -1 nogil:
    """A map is read as an object."""
    cdef char code = schema.format[1]
    cdef int64_t fixed = atol(schema.format + 3) if code == b"w" else 0
    cdef int64_t row, end, base = list_start(array, code, fixed, first), begin = base
    cdef int64_t size = list_start(array, code, fixed, first + count) - base
    cdef Value* items = <Value*>store.take(size * sizeof(Value))
    cdef Value* pairs = <Value*>store.take_zeros(2 * size * sizeof(Value) if code == b"m" else 0)
    load_rows(schema.children[0], array.children[0], base, size, items, store)
    for row in range(size if code == b"m" else 0):
        if items[row].kind == OBJECT and items[row].size == 4:
            pairs[2 * row] = items[row].content.items[1]
            pairs[2 * row + 1] = items[row].content.items[3]
    for row in range(count):
        end = list_start(array, code, fixed, first + row + 1)
        if code == b"m":
            set_items(out + row, OBJECT, pairs + 2 * (begin - base), 2 * (end - begin))
        else:
            set_items(out + row, LIST, items + begin - base, end - begin)
        begin = end
    return 0


cdef inline int64_t list_start(
    const ArrowArray* array, char code, int64_t fixed, int64_t slot
) noexcept nogil:
    if code == b"w":
        return fixed * slot
    return integer_at(array.buffers[1], c"l" if code == b"L" else c"i", slot)


cdef int load_structs(
    const ArrowSchema* schema,
    const ArrowArray* array,
    int64_t first,
    int64_t count,
    Value* out,
    Store store,
) except -1 nogil:
    cdef int64_t row, field, size = 2 * schema.n_children
    cdef Value* items = <Value*>store.take(count * size * sizeof(Value))
    cdef const char* name
    cdef Value key
    for field in range(schema.n_children):
        name = name_of(schema.children[field])
        set_text(&key, TEXT, name, strlen(name))
        load_rows(schema.children[field], array.children[field], first, count, out, store)
        for row in range(count):
            items[row * size + 2 * field], items[row * size + 2 * field + 1] = key, out[row]
    for row in range(count):
        set_items(out + row, OBJECT, items + row * size, size)
    return 0


cdef inline bint is_null(const ArrowArray* array, int64_t row) noexcept nogil:
    cdef int64_t slot = array.offset + row
    if array.null_count == 0 or array.buffers[0] == NULL:
        return False
    return not array.buffers[0][slot >> 3] >> (slot & 7) & 1


cdef inline int64_t integer_at(const uint8_t* buffer, char format, int64_t slot) noexcept nogil:
    """Arrow only recommends that buffers be aligned, hence the copies."""
    cdef int16_t two
    cdef int32_t four
    cdef int64_t eight
    if format == c"i" or format == c"I":
        memcpy(&four, buffer + 4 * slot, 4)
        return <int64_t>four if format == c"i" else <int64_t><uint32_t>four
    if format == c"s" or format == c"S":
        memcpy(&two, buffer + 2 * slot, 2)
        return <int64_t>two if format == c"s" else <int64_t><uint16_t>two
    if format == c"c" or format == c"C":
        return <int64_t><int8_t>buffer[slot] if format == c"c" else <int64_t>buffer[slot]
    memcpy(&eight, buffer + 8 * slot, 8)
    return eight
