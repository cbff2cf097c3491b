# cython: boundscheck=False, wraparound=False, cdivision=True
"""A value as text: for a column that is written as text, a message, or a look at a sample."""

from libc.math cimport fabs, floor, isfinite, signbit
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free

from zjh_fast.columns.values cimport (
    BYTES, INTEGER, LIST, LITERAL, NOTHING, OBJECT, REAL, TEXT, as_python, span_in
)
from zjh_fast.logs.batch cimport Batch, value_at
from zjh_fast.logs.buffer cimport append, reserve
from zjh_fast.logs.escaping cimport append_json
from zjh_fast.text.cards cimport NO_FAULT
from zjh_fast.text.spans cimport Span, is_utf8, size_of, span_of

from zjh_fast.hand import format_card

cdef dict UNBOUNDED = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def cell_texts(
    Batch batch not None, Py_ssize_t column, rows, Notation notation not None, bint first_item=False
):
    """Return some rows' values as a grid would hold them, or only the first item of each list."""
    cdef CardObjects objects = CardObjects(True)
    cdef const Value* value
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef Py_ssize_t row
    cdef list texts = []
    if column < 0:
        raise IndexError(f"there is no column {column}")
    try:
        reserve(&out, 0)
        for row in rows:
            if not 0 <= row < batch.length:
                raise IndexError(f"there is no row {row}")
            out.size, value = 0, value_at(batch, column, row)
            if first_item and value.kind == LIST:
                value = first_filled(value, &batch.nothing)
            show_cards(&out, value, notation, objects)
            texts.append((<const char*>out.data)[:out.size].decode("utf-8", "surrogateescape"))
    finally:
        free(out.data)
    return texts


cdef const Value* first_filled(const Value* items, const Value* nothing) noexcept:
    cdef const Value* item = items.content.items
    while item < items.content.items + items.size:
        if item.kind in (INTEGER, REAL) or item.size:
            return item
        item += 1
    return nothing


cdef int show(Buffer* out, const Value* value) except -1 nogil:
    if value.kind == INTEGER:
        return show_integer(out, value.content.integer)
    if value.kind in (TEXT, LITERAL) or (value.kind == BYTES and is_text(span_in(value))):
        return append(out, value.content.text, value.size)
    if value.kind == BYTES:
        with gil:
            return append_text(out, escaped(value))
    if value.kind == REAL:
        return show_real(out, value.content.real)
    return 0 if value.kind == NOTHING else show_json(out, value, False)


cdef int show_json(Buffer* out, const Value* value, bint strict) except -1 nogil:
    cdef uint32_t index
    if value.kind == NOTHING or (strict and is_unbounded(value)):
        return append(out, b"null", 4)
    if value.kind == TEXT:
        return append_json(out, span_in(value))
    if value.kind == BYTES:
        with gil:
            return show_escaped(out, value)
    if value.kind not in (LIST, OBJECT):
        return show(out, value)
    put(out, b"[" if value.kind == LIST else b"{")
    for index in range(value.size):
        if index:
            put(out, b":" if value.kind == OBJECT and index % 2 else b",")
            put(out, b" ")
        if value.kind == OBJECT and index % 2 == 0 and value.content.items[index].kind != TEXT:
            with gil:  # an Arrow map's key may have any type
                show_key(out, value.content.items + index)
        else:
            show_json(out, value.content.items + index, strict)
    return put(out, b"]" if value.kind == LIST else b"}")


cdef int show_cards(
    Buffer* out, const Value* value, Notation notation, CardObjects objects
) except -1 nogil:
    cdef int card = objects.read(value)
    cdef uint32_t index
    if card >= 0:
        with gil:
            return append_text(out, format_card(card))
    cdef bint is_packed = value.kind == BYTES and holds_numbers(span_in(value), notation)
    if value.kind != LIST and not is_packed:
        return show(out, value)
    put(out, b"[")
    for index in range(value.size):
        append(out, b", ", 2 if index else 0)
        if is_packed:
            show_byte(out, value, index)
        elif value.content.items[index].kind in (LIST, OBJECT, BYTES):
            show_cards(out, value.content.items + index, notation, objects)
        else:
            show_json(out, value.content.items + index, True)
    return put(out, b"]")


cdef bint holds_numbers(Span data, Notation notation) noexcept nogil:
    """Under a codec, bytes are a card each, unless they spell numbers out."""
    cdef uint8_t cards[3]
    if not notation.numbered or size_of(data) % 3 or size_of(data) == 0:
        return False
    return size_of(data) == 3 or notation.read(data, cards, 3).fault != NO_FAULT


cdef int show_byte(Buffer* out, const Value* value, uint32_t index) except -1 nogil:
    """More than three are a list of hands."""
    cdef uint8_t byte = value.content.text[index]
    cdef const char* digits = b"0123456789ABCDEF"
    append(out, b"[", value.size > 3 and index % 3 == 0)
    append(out, b"0x", 2)
    put(out, digits[byte >> 4])
    put(out, digits[byte & 15])
    return append(out, b"]", value.size > 3 and index % 3 == 2)


cdef inline bint is_unbounded(const Value* value) noexcept nogil:
    return value.kind == REAL and not isfinite(value.content.real)


cdef int show_integer(Buffer* out, int64_t number) except -1 nogil:
    cdef uint8_t digits[20]
    cdef uint64_t rest = -<uint64_t>number if number < 0 else <uint64_t>number
    cdef int at = 20
    while at == 20 or rest:
        at -= 1
        digits[at] = 0x30 + rest % 10
        rest //= 10
    if number < 0:
        at -= 1
        digits[at] = b"-"
    return append(out, digits + at, 20 - at)


cdef int show_real(Buffer* out, double number) except -1 nogil:
    """As Python writes it, but a whole number keeps its digits: it may be an id."""
    if fabs(number) < 9e18 and number == floor(number) and (number or not signbit(number)):
        show_integer(out, <int64_t>number)
        return append(out, b".0", 2)
    with gil:
        return append_text(out, UNBOUNDED.get(repr(number)) or repr(number))


cdef inline int put(Buffer* out, char byte) except -1 nogil:
    reserve(out, 1)[0] = byte
    out.size += 1
    return 0


cdef inline bint is_text(Span data) noexcept nogil:
    cdef const uint8_t* at = data.start
    while at < data.end and at[0] >= 0x20:
        at += 1
    return at == data.end and is_utf8(data)


cdef str escaped(const Value* value):
    """Bytes that are not text, such as a binary id, are written with an escape for each."""
    cdef bytes data = (<const char*>value.content.text)[:value.size]
    return data.decode() if is_text(span_in(value)) else "\\x" + data.hex(" ").replace(" ", "\\x")


cdef int show_escaped(Buffer* out, const Value* value) except -1:
    cdef bytes text = escaped(value).encode()
    return append_json(out, span_of(text))


cdef int show_key(Buffer* out, const Value* key) except -1:
    cdef bytes text = str(as_python(key)).encode()
    return append_json(out, span_of(text))


cdef int append_text(Buffer* out, str text) except -1:
    cdef bytes encoded = text.encode()
    return append(out, <const char*>encoded, len(encoded))
