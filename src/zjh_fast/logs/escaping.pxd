# Users' text as a CSV cell or a JSON string.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from zjh_fast.logs.buffer cimport Buffer, reserve
from zjh_fast.text.spans cimport Span, size_of, space_at, starts_with, trimmed


cdef inline int append_csv(Buffer* buffer, Span text) except -1 nogil:
    cdef uint8_t* out = reserve(buffer, 2 * size_of(text) + 3)
    cdef const uint8_t* at = text.start
    while at < text.end and (at[0] > b";" or at[0] not in b',"\r\n;\t'):
        at += 1
    if at < text.end:
        out = write_divisible(out, text)
    else:
        out[0] = b"'"
        out += is_formula(text)
        while text.start < text.end:
            out[0] = text.start[0]
            out += 1
            text.start += 1
    buffer.size = out - buffer.data
    return 0


cdef inline uint8_t* write_divisible(uint8_t* out, Span text) noexcept nogil:
    """A cell that might be taken for several.

    Where lists are written with semicolons, a spreadsheet divides the row at those, and takes the
    quotes within it for text. So what follows a semicolon, a tab or a line break is guarded too.
    """
    cdef const uint8_t* at = text.start
    cdef bint quoted = False
    while at < text.end and not quoted:
        quoted = at[0] in b',"\r\n' or formula_follows(at, text.end)
        at += 1
    out[0] = b'"'
    out += quoted
    at = text.start
    if is_formula(text):
        out[0] = b"'"
        out += 1
        while at[0] in b" \t":  # this mark serves for the padding
            out[0] = at[0]
            out += 1
            at += 1
    while at < text.end:
        out[0] = at[0]
        out[1] = b'"' if at[0] == b'"' else b"'"
        out += 1 + (at[0] == b'"' or formula_follows(at, text.end))
        at += 1
    out[0] = b'"'
    return out + quoted


cdef inline bint formula_follows(const uint8_t* at, const uint8_t* end) noexcept nogil:
    """Whether `at` is a divider, and the piece after it a formula."""
    if at[0] not in b";\t\r\n":
        return False
    cdef Span piece = Span(at + 1, at + 1)
    while piece.end < end and piece.end[0] not in b";\t\r\n":
        piece.end += 1
    while starts_with(piece, b'"'):
        piece.start += 1
    return is_formula(piece)


cdef inline bint is_formula(Span text) noexcept nogil:
    """Whether a spreadsheet would run `text`. A signed number it would only read."""
    if size_of(text) == 0 or 0x41 <= text.start[0] < 0x80 or 0x30 <= text.start[0] <= 0x39:
        return False
    while size_of(text) and (text.start[0] < 0x20 or space_at(text)):  # it drops control codes
        text.start += max(space_at(text), 1)
    text = trimmed(text)
    if starts_with(text, b"+") or starts_with(text, b"-"):
        return not is_amount(Span(text.start + 1, text.end))
    return (
        starts_with(text, b"=") or starts_with(text, b"@")
        or starts_with(text, b"\xef\xbc\x9d") or starts_with(text, b"\xef\xbc\xa0")  # full-width
        or starts_with(text, b"\xef\xbc\x8b") or starts_with(text, b"\xef\xbc\x8d")
    )


cdef inline bint is_amount(Span text) noexcept nogil:
    """Such as 5, 1,200.50, 3% or 1e-05."""
    cdef const uint8_t* at = text.start
    while at < text.end and at[0] in b"0123456789.,%":
        at += 1
    if at > text.start and text.end - at >= 2 and at[0] in b"eE":
        at += 2 if text.end - at > 2 and at[1] in b"+-" else 1
        while at < text.end and at[0] in b"0123456789":
            at += 1
    return at == text.end


cdef inline int append_json(Buffer* buffer, Span text) except -1 nogil:
    cdef const char* digits = b"0123456789abcdef"
    cdef uint8_t* out = reserve(buffer, 6 * size_of(text) + 2)
    cdef uint8_t byte
    out[0] = b'"'
    out += 1
    while text.start < text.end:
        byte = text.start[0]
        text.start += 1
        if byte in b"\n\r\t":
            out[0], out[1] = b"\\", c"n" if byte == b"\n" else c"r" if byte == b"\r" else c"t"
            out += 2
            continue
        if byte < 0x20:
            memcpy(out, b"\\u00", 4)
            out[4], out[5] = digits[byte >> 4], digits[byte & 15]
            out += 6
            continue
        out[0] = b"\\"
        out += byte in b'"\\'
        out[0] = byte
        out += 1
    out[0] = b'"'
    buffer.size = out + 1 - buffer.data
    return 0
