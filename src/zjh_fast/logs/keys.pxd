# What a row's values say of its deal and its seat.

from libc.math cimport fabs, floor, isnan
from libc.stdint cimport int64_t, uint8_t

from zjh_fast.columns.values cimport (
    BYTES, INTEGER, LIST, LITERAL, NOTHING, OBJECT, REAL, TEXT, Value, span_in
)
from zjh_fast.logs.buffer cimport Buffer, append
from zjh_fast.logs.shown cimport show
from zjh_fast.text.characters cimport is_digit
from zjh_fast.text.nulls cimport means_nothing
from zjh_fast.text.spans cimport Span, is_utf8, size_of, starts_with, trimmed


cdef enum Key:
    SOUND
    MISSING
    UNUSABLE  # a list or an object, or a long number that has lost its last digits

cdef enum:
    LONGEST_WHOLE = 18  # digits


cdef inline int add_to_key(Buffer* key, const Value* value) except -1 nogil:
    """Add one part of an id. 7, 7.0 and "7" are the same, and bytes are taken as they are."""
    cdef Span text
    cdef int64_t whole = whole_number_in(value)
    cdef uint8_t mark = 0xFE  # no text holds this byte
    if whole < 0 and value.kind == TEXT and value.size:
        whole = full_width_number_in(span_in(value))
    if whole >= 0:
        append(key, &mark, 1)
        append(key, &whole, sizeof(whole))
        return SOUND
    if value.kind in (LIST, OBJECT):
        return UNUSABLE
    if value.kind == NOTHING or (value.kind == REAL and isnan(value.content.real)):
        return MISSING
    if value.kind == REAL and fabs(value.content.real) >= 1e15:
        return UNUSABLE
    if value.kind in (INTEGER, REAL):
        show(key, value)
        if value.kind == REAL and value.content.real == floor(value.content.real):
            key.size -= 2  # a negative whole number's .0
    else:
        text = span_in(value) if value.kind == BYTES else without_point(trimmed(span_in(value)))
        if value.size == 0 or (value.kind != BYTES and (means_nothing(text) or not is_utf8(text))):
            return MISSING
        if value.kind != BYTES and is_spreadsheet_error(text):
            return MISSING
        if value.kind != BYTES and has_exponent(text):
            return UNUSABLE
        append(key, text.start, size_of(text))
    append(key, b"\xff", 1)  # which no text holds, and so keeps the parts of a compound id apart
    return SOUND


cdef inline int64_t whole_number_in(const Value* value) noexcept nogil:
    """The whole number that a value is or spells, with no zeros in front; otherwise -1."""
    cdef int64_t number = 0
    if value.kind == INTEGER:
        number = value.content.integer
        return number if 0 <= number < 1_000_000_000_000_000_000LL else -1
    if value.kind == REAL:
        if 0 <= value.content.real < 1e15 and value.content.real == floor(value.content.real):
            return <int64_t>value.content.real
    if value.kind not in (TEXT, LITERAL) or value.size == 0:
        return -1
    cdef Span text = span_in(value)
    if not (is_digit(text.start[0]) and is_digit((text.end - 1)[0])):
        text = trimmed(text)
    text = without_point(text)
    if not 0 < size_of(text) <= LONGEST_WHOLE or (text.start[0] == b"0" and size_of(text) > 1):
        return -1
    while text.start < text.end and is_digit(text.start[0]):
        number = 10 * number + text.start[0] - 0x30
        text.start += 1
    return number if text.start == text.end else -1


cdef inline int64_t full_width_number_in(Span text) noexcept nogil:
    """The same for digits such as １２, which a Chinese keyboard may type."""
    cdef int64_t number = 0
    if size_of(text) > 3 * LONGEST_WHOLE:
        return -1
    while size_of(text) >= 3 and starts_with(text, b"\xef\xbc") and 0x90 <= text.start[2] <= 0x99:
        number = 10 * number + text.start[2] - 0x90
        text.start += 3
        if number == 0:
            break
    return number if text.start == text.end else -1


cdef inline bint is_spreadsheet_error(Span text) noexcept nogil:
    """Such as #REF!, #NAME? or #N/A, which stands where an id was lost."""
    if size_of(text) < 4 or text.start[0] != b"#":
        return False
    return (text.end - 1)[0] in b"!?" or (size_of(text) == 4 and starts_with(text, b"#N/A"))


cdef inline int64_t seat_in(const Value* value) noexcept nogil:
    """As `whole_number_in`, but 03 is seat 3."""
    cdef Value digits = value[0]
    if value.kind == TEXT and value.size == 2 and value.content.text[0] == b"0":
        digits.size, digits.content.text = 1, value.content.text + 1
    return whole_number_in(&digits)


cdef inline Span without_point(Span text) noexcept nogil:
    """7.0 as 7, since pandas makes floats of a column in any file where it has a null."""
    cdef const uint8_t* at = text.start
    if size_of(text) < 3 or (text.end - 2)[0] != b"." or (text.end - 1)[0] != b"0":
        return text
    at += at[0] == b"-"
    while is_digit(at[0]):
        at += 1
    return Span(text.start, at) if at == text.end - 2 else text


cdef inline bint has_exponent(Span text) noexcept nogil:
    """Such as 2.02603E+15 or 2.0260301E15, as a spreadsheet or Java saves a long number."""
    cdef bint has_point = size_of(text) > 1 and text.start[1] == b"."
    while text.start < text.end and text.start[0] in b"0123456789.,":
        text.start += 1
    if has_point and size_of(text) == 3 and text.start[0] in b"eE":
        return text.start[1] in b"23" or (text.start[1] == b"1" and text.start[2] in b"56789")
    return size_of(text) == 4 and text.start[0] in b"eE" and text.start[1] == b"+"
