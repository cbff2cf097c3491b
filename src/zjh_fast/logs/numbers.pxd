# A server's card numbers, as text files write them.

from libc.stdint cimport uint64_t

from zjh_fast.logs.separators cimport wide_separator
from zjh_fast.text.spans cimport Span, size_of, space_at, starts_with


cdef inline int take_number(Span* text, bint hexadecimal, uint64_t* number) noexcept nogil:
    """Step over the number that opens `text`, and return how many digits it has."""
    cdef int base = 16 if hexadecimal else 10, digits = 0
    number[0] = 0
    if starts_with(text[0], b"0x") or starts_with(text[0], b"0X"):
        text.start += 2
        base = 16
    while digits < 12 and take_digit(text, base, number):
        digits += 1
    if base == 10 and starts_with(text[0], b".0"):  # a column of floats, as pandas writes it
        text.start += 1
        while starts_with(text[0], b"0"):
            text.start += 1
    return digits


cdef inline bint is_all_zeros(Span text) noexcept nogil:
    """Servers write zeros for the cards of an empty seat."""
    cdef bint has_zero = False
    while text.start < text.end and text.start[0] in b"0xX. ,[]":
        has_zero |= text.start[0] == b"0"
        text.start += 1
    return has_zero and text.start == text.end


cdef inline Py_ssize_t number_gap_at(Span text) noexcept nogil:
    if text.start[0] in b" ,;|/[](){}\"'":
        return 1
    if text.start[0] >= 0x80 and (wide_separator(text) or starts_with(text, b"\xe3\x80\x81")):
        return 3
    return space_at(text)


cdef inline bint take_digit(Span* text, int base, uint64_t* number) noexcept nogil:
    cdef int digit = 16, size = 1
    if text.start == text.end:
        return False
    if 0x30 <= text.start[0] <= 0x39:
        digit = text.start[0] - 0x30
    elif 0x61 <= text.start[0] | 0x20 <= 0x66:
        digit = (text.start[0] | 0x20) - 0x61 + 10
    elif size_of(text[0]) >= 3 and starts_with(text[0], b"\xef\xbc"):  # full-width digits
        if 0x90 <= text.start[2] <= 0x99:
            digit, size = text.start[2] - 0x90, 3
    if digit >= base:
        return False
    text.start += size
    number[0] = number[0] * base + digit
    return True
