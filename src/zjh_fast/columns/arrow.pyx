# cython: boundscheck=False, wraparound=False
"""Parses an Arrow column of hand texts where it lies, through the Arrow C data interface.

polars, pyarrow and others all export that interface, so none of them is imported.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from zjh_fast.columns.objects cimport MARK, mark_row, parse_row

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

cdef enum Layout:
    NULLS
    OFFSETS_32
    OFFSETS_64
    VIEWS
    NOT_TEXT

cdef enum:
    VIEW_SIZE = 16
    LONGEST_INLINE_VIEW = 12

cdef struct ColumnType:
    Layout layout  # of the texts, which are the dictionary's if there is one
    char index_format  # Arrow's letter for the type of a dictionary's indices, else 0

cdef struct Text:
    const uint8_t* start
    int64_t size  # negative for a null

cdef Text NULL_TEXT = Text(NULL, -1)
cdef dict LAYOUTS = {
    b"n": NULLS,
    b"u": OFFSETS_32,
    b"z": OFFSETS_32,
    b"U": OFFSETS_64,
    b"Z": OFFSETS_64,
    b"vu": VIEWS,
    b"vz": VIEWS,
}


def parse_arrow(column):
    """The rows of card ids, and the text of the first marked row (None for a null, or no row)."""
    cdef Parser parser = Parser()
    if hasattr(column, "__arrow_c_stream__"):
        stream = column.__arrow_c_stream__()
        parser.add_stream(<ArrowArrayStream*>PyCapsule_GetPointer(stream, "arrow_array_stream"))
    else:
        schema, array = column.__arrow_c_array__()
        parser.read_type(<ArrowSchema*>PyCapsule_GetPointer(schema, "arrow_schema"))
        parser.add_chunk(<ArrowArray*>PyCapsule_GetPointer(array, "arrow_array"))
    return parser.rows, parser.first_bad_text


@cython.final
@cython.internal
cdef class Parser:
    cdef ColumnType type
    cdef object rows
    cdef bint found_bad
    cdef bytes first_bad_text

    def __cinit__(self):
        self.rows = bytearray()

    cdef int add_stream(self, ArrowArrayStream* stream) except -1:
        cdef ArrowSchema schema
        cdef ArrowArray chunk
        cdef int status
        if stream.release == NULL:
            raise ZjhError("the Arrow stream has already been read")
        check_stream(stream, stream.get_schema(stream, &schema))
        try:
            self.read_type(&schema)
        finally:
            schema.release(&schema)
        while True:
            with nogil:
                status = stream.get_next(stream, &chunk)
            check_stream(stream, status)
            if chunk.release == NULL:
                return 0
            try:
                self.add_chunk(&chunk)
            finally:
                chunk.release(&chunk)

    cdef int read_type(self, const ArrowSchema* schema) except -1:
        if schema.release == NULL:
            raise ZjhError("the Arrow array has already been read")
        if <bytes>schema.format == b"+s":
            raise TypeError("expected one column of hand texts, not a table of columns")
        if schema.dictionary != NULL:
            self.type.index_format = schema.format[0]
            schema = schema.dictionary
        self.type.layout = LAYOUTS.get(<bytes>schema.format, NOT_TEXT)
        return 0

    cdef int add_chunk(self, const ArrowArray* chunk) except -1:
        # A reader that meets only empty cells guesses some type for them, so nulls of any pass.
        if self.type.layout == NOT_TEXT and chunk.length and chunk.null_count != chunk.length:
            raise TypeError(
                "expected a column of hand texts, but this one's type is not text; "
                "for card numbers use a Codec"
            )
        cdef Py_ssize_t done = len(self.rows)
        PyByteArray_Resize(self.rows, done + 3 * chunk.length)
        cdef uint8_t* out = <uint8_t*>PyByteArray_AS_STRING(self.rows) + done
        cdef uint8_t* entries
        if self.type.index_format and chunk.dictionary.length < chunk.length:
            parsed = bytearray(3 * chunk.dictionary.length)
            entries = <uint8_t*>PyByteArray_AS_STRING(parsed)
            with nogil:
                parse_texts(chunk.dictionary, ColumnType(self.type.layout, 0), entries)
                copy_entries(chunk, self.type.index_format, entries, out)
        else:
            with nogil:
                parse_texts(chunk, self.type, out)
        if not self.found_bad:
            self.keep_first_bad(chunk, done)
        return 0

    cdef int keep_first_bad(self, const ArrowArray* chunk, Py_ssize_t done) except -1:
        """A stream can't be read again, so the text for an error message is kept now."""
        cdef Py_ssize_t found = self.rows.find(MARK, done)
        cdef Text text
        if found >= 0:
            self.found_bad = True
            text = row_text(chunk, self.type, (found - done) // 3)
            if text.size >= 0:
                self.first_bad_text = (<const char*>text.start)[:text.size] if text.size else b""
        return 0


cdef int check_stream(ArrowArrayStream* stream, int status) except -1:
    if status == 0:
        return 0
    cdef const char* reason = stream.get_last_error(stream)
    if reason == NULL:
        reason = "the Arrow stream failed"
    raise OSError(status, reason.decode("utf-8", "replace"))


cdef void parse_texts(const ArrowArray* array, ColumnType type, uint8_t* out) noexcept nogil:
    cdef int64_t row
    cdef Text text
    for row in range(array.length):
        text = row_text(array, type, row)
        if text.size > 0:
            parse_row(text.start, text.size, out + 3 * row)
        else:
            mark_row(out + 3 * row)


cdef void copy_entries(
    const ArrowArray* array, char index_format, const uint8_t* entries, uint8_t* out
) noexcept nogil:
    cdef int64_t row, index
    for row in range(array.length):
        index = dictionary_index(array, index_format, row)
        if index >= 0:
            memcpy(out + 3 * row, entries + 3 * index, 3)
        else:
            mark_row(out + 3 * row)


cdef inline Text row_text(const ArrowArray* array, ColumnType type, int64_t row) noexcept nogil:
    if type.index_format:
        row = dictionary_index(array, type.index_format, row)
        array = array.dictionary
    if row < 0 or type.layout == NULLS or type.layout == NOT_TEXT or is_null(array, row):
        return NULL_TEXT
    if type.layout == VIEWS:
        return viewed_text(array, array.offset + row)
    cdef char offset_format = c"i" if type.layout == OFFSETS_32 else c"l"
    cdef int64_t start = integer_at(array.buffers[1], offset_format, array.offset + row)
    cdef int64_t end = integer_at(array.buffers[1], offset_format, array.offset + row + 1)
    if end <= start:  # the texts' buffer may be absent
        return Text(NULL, 0)
    return Text(array.buffers[2] + start, end - start)


cdef inline Text viewed_text(const ArrowArray* array, int64_t slot) noexcept nogil:
    """A view is four int32: the size, then the text itself or its prefix, buffer and offset."""
    cdef const uint8_t* view = array.buffers[1] + VIEW_SIZE * slot
    cdef int64_t size = integer_at(view, c"i", 0)
    if size <= LONGEST_INLINE_VIEW:
        return Text(view + 4, size)
    return Text(array.buffers[2 + integer_at(view, c"i", 2)] + integer_at(view, c"i", 3), size)


cdef inline int64_t dictionary_index(
    const ArrowArray* array, char index_format, int64_t row
) noexcept nogil:
    """The row's place in the dictionary, or a negative number if it has none."""
    if is_null(array, row):
        return -1
    cdef int64_t index = integer_at(array.buffers[1], index_format, array.offset + row)
    return index if index < array.dictionary.length else -1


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
