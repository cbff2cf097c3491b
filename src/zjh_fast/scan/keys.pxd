# What a row's carried cells say of its deal and its seat.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from zjh_fast.scan.buffer cimport Buffer, append
from zjh_fast.scan.handrows cimport ABSENT, HandRow, HandRows, cell_at, opens_with
from zjh_fast.scan.textset cimport hash_of
from zjh_fast.text.nulls cimport means_nothing
from zjh_fast.text.spans cimport Span, size_of, trimmed


cdef enum:
    KEY_SLOTS = 1 << 13
    BETWEEN_PARTS = 0xFF  # of a compound key; no text holds it

# Each slot has the hashes of the first key to fall in it and of the last. All zeros is empty.
cdef struct RecentKeys:
    uint64_t slots[KEY_SLOTS][2]


cdef inline int read_key(
    HandRows rows, const HandRow* row, const Buffer* key_cells, Buffer* key
) except -1 nogil:
    """Fill in `key`, and say whether every part of it is there."""
    cdef const Py_ssize_t* cells = <const Py_ssize_t*>key_cells.data
    cdef uint8_t between = BETWEEN_PARTS
    cdef size_t part
    cdef Span text
    key.size = 0
    for part in range(<size_t>key_cells.size // sizeof(Py_ssize_t)):
        text = cell_at(rows, row.first_cell + cells[part])
        if not (size_of(text) and is_digit(text.start[0]) and is_digit((text.end - 1)[0])):
            text = trimmed(text)
            if opens_with(text, ABSENT) or means_nothing(text):
                return False
        text = as_whole_number(text)
        if part:
            append(key, &between, 1)
        append(key, text.start, size_of(text))
    return True


cdef inline bint comes_back(RecentKeys* recent, Span key) noexcept nogil:
    """Remember the key, and say whether it was remembered already."""
    cdef uint64_t hashed = hash_of(key) | <uint64_t>1 << 63
    cdef uint64_t* slot = recent.slots[hashed % KEY_SLOTS]
    cdef bint is_known = hashed in (slot[0], slot[1])
    slot[slot[0] != 0] = hashed
    return is_known


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return 0x30 <= byte <= 0x39


cdef inline Span as_whole_number(Span text) noexcept nogil:
    """7.0 as 7, since pandas makes floats of a column in any file where it has a null."""
    cdef const uint8_t* at = text.start
    if size_of(text) < 3 or (text.end - 2)[0] != b"." or (text.end - 1)[0] != b"0":
        return text
    while is_digit(at[0]):
        at += 1
    return Span(text.start, at) if at == text.end - 2 else text


cdef inline int64_t seat_named(Span text) noexcept nogil:
    """A small whole number, which may have come through a float; else -1."""
    cdef int64_t seat = 0
    text = as_whole_number(trimmed(text))
    if not 0 < size_of(text) < 5:
        return -1
    while text.start < text.end and is_digit(text.start[0]):
        seat = 10 * seat + text.start[0] - 0x30
        text.start += 1
    return seat if text.start == text.end else -1
