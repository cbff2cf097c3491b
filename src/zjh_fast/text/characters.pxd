# Reads and writes UTF-8 a character at a time, as far as the names of cards need.

from libc.stdint cimport uint8_t, uint32_t

from zjh_fast.text.names cimport Cursor


cdef enum:
    END_OF_TEXT = 0x110000
    BROKEN_UTF8 = 0xFFFD


cdef inline bint is_letter(int character) noexcept nogil:
    return <unsigned>((character | 0x20) - 0x61) < 26


cdef inline bint is_digit(int character) noexcept nogil:
    return <unsigned>(character - 0x30) < 10


cdef inline int next_character(Cursor* cursor) noexcept nogil:
    """The next visible character, with full-width forms narrowed to ASCII."""
    cdef int code
    while cursor.at < cursor.end:
        code = cursor.at[0]
        if code < 0x80:
            cursor.at += 1
        else:
            code = decode_wide(cursor)
            if 0xFF01 <= code <= 0xFF5E:
                code -= 0xFEE0
            elif is_invisible(code):
                continue
        cursor.last = code
        return code
    return END_OF_TEXT


cdef inline int decode_wide(Cursor* cursor) noexcept nogil:
    cdef const uint8_t* at = cursor.at
    cdef Py_ssize_t left = cursor.end - at
    cdef int code
    if at[0] >> 4 == 0xE and left >= 3 and at[1] >> 6 == 2 and at[2] >> 6 == 2:
        cursor.at += 3
        code = (at[0] & 0x0F) << 12 | (at[1] & 0x3F) << 6 | at[2] & 0x3F
        return code if code >= 0x800 else BROKEN_UTF8
    if 0xC2 <= at[0] <= 0xDF and left >= 2 and at[1] >> 6 == 2:
        cursor.at += 2
        return (at[0] & 0x1F) << 6 | at[1] & 0x3F
    # Of the longer characters, only those from U+1F000 are cards.
    if at[0] == 0xF0 and left >= 4 and at[1] == 0x9F and at[2] >> 6 == 2 and at[3] >> 6 == 2:
        cursor.at += 4
        return 0x1F000 | (at[2] & 0x3F) << 6 | at[3] & 0x3F
    cursor.at += 1
    return BROKEN_UTF8


cdef inline bint is_invisible(int code) noexcept nogil:
    """Emoji selectors, byte order marks and the zero-width marks that pasting brings along."""
    return code in (0xFE0E, 0xFE0F, 0xFEFF, 0x2060) or 0x200B <= code <= 0x200F


cdef inline int write_utf8(uint32_t code, uint8_t* out) noexcept nogil:
    if code < 0x80:
        out[0] = code
        return 1
    if code < 0x800:
        out[0], out[1] = 0xC0 | code >> 6, 0x80 | code & 0x3F
        return 2
    if code > 0xFFFF:
        out[0], out[1] = 0xF0 | code >> 18 & 7, 0x80 | code >> 12 & 0x3F
        out[2], out[3] = 0x80 | code >> 6 & 0x3F, 0x80 | code & 0x3F
        return 4
    out[0], out[1], out[2] = 0xE0 | code >> 12, 0x80 | code >> 6 & 0x3F, 0x80 | code & 0x3F
    return 3
