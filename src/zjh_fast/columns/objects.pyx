# cython: boundscheck=False, wraparound=False
"""Parses columns of hand texts that Python or NumPy holds, three card ids to a row.

Nothing here raises for a bad row. It is marked, and the caller decides what that means.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_GET_SIZE
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.stdint cimport uint16_t, uint32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy, memset

from zjh_fast.text.cards cimport Reading, read_cards
from zjh_fast.hand cimport Hand


cdef extern from "Python.h":
    bint PyUnicode_IS_COMPACT_ASCII(object text)

cdef enum:
    SHORT_TEXT = 64  # characters
    WIDEST_CHARACTER = 3  # bytes of UTF-8; no card is written with a longer one
    SUIT_NAME_SIZE = 6  # bytes of UTF-8 in a Chinese suit
    TEN = 8

# A byte's part of a card id, or MARK, which survives being or-ed with any other part.
cdef uint8_t RANK_PART[256]
cdef uint8_t SUIT_PART[256]
cdef uint8_t SUIT_NAMES[4][SUIT_NAME_SIZE]
# The four names differ in their second byte. Any other byte gives a suit that then fails to match.
cdef uint8_t SUIT_BY_SECOND_BYTE[256]


cdef void define_parts():
    memset(RANK_PART, MARK, 256)
    memset(SUIT_PART, MARK, 256)
    for rank, letter in enumerate("23456789TJQKA"):
        RANK_PART[ord(letter)] = RANK_PART[ord(letter.lower())] = 4 * rank
    for suit, letter in enumerate("DCHS"):
        SUIT_PART[ord(letter)] = SUIT_PART[ord(letter.lower())] = suit
    for suit, name in enumerate(["方块", "梅花", "红桃", "黑桃"]):
        utf8 = name.encode()
        memcpy(SUIT_NAMES[suit], <const char*>utf8, SUIT_NAME_SIZE)
        SUIT_BY_SECOND_BYTE[utf8[1]] = suit


define_parts()


def parse_objects(list items):
    """The rows for a list of `str`, UTF-8 `bytes` and `Hand`. Any other item is marked."""
    cdef Py_ssize_t count = len(items), position = 0
    cdef object rows = PyByteArray_FromStringAndSize(NULL, 3 * count)
    cdef uint8_t* out = <uint8_t*>PyByteArray_AS_STRING(rows)
    # Another thread may resize the list, so neither its length nor `count` is trusted alone.
    for item in items:
        if position == count:
            break
        parse_object(item, out + 3 * position)
        position += 1
    if position != count:
        raise RuntimeError("the list changed size while it was parsed")
    return rows


def parse_fixed_utf8(const uint8_t[:, ::1] texts):
    """The rows for NumPy's `S` type: each text is padded to one width with zeros."""
    cdef Py_ssize_t position, size
    cdef object rows = PyByteArray_FromStringAndSize(NULL, 3 * texts.shape[0])
    cdef uint8_t* out = <uint8_t*>PyByteArray_AS_STRING(rows)
    with nogil:
        for position in range(texts.shape[0]):
            size = texts.shape[1]
            while size and texts[position, size - 1] == 0:
                size -= 1
            parse_row(&texts[position, 0], size, out + 3 * position)
    return rows


def parse_fixed_utf32(const uint32_t[:, ::1] texts):
    """The rows for NumPy's `U` type, which is padded in the same way."""
    cdef Py_ssize_t position, size
    cdef object rows = PyByteArray_FromStringAndSize(NULL, 3 * texts.shape[0])
    cdef uint8_t* out = <uint8_t*>PyByteArray_AS_STRING(rows)
    with nogil:
        for position in range(texts.shape[0]):
            size = texts.shape[1]
            while size and texts[position, size - 1] == 0:
                size -= 1
            parse_characters(4, &texts[position, 0], size, out + 3 * position)
    return rows


cdef inline int parse_object(object item, uint8_t* row) except -1:
    if isinstance(item, str):
        if PyUnicode_IS_COMPACT_ASCII(item):
            parse_row(<const uint8_t*>PyUnicode_DATA(item), PyUnicode_GET_LENGTH(item), row)
        else:
            # Asking Python for UTF-8 would leave a copy attached to every string of the column.
            parse_characters(
                PyUnicode_KIND(item), PyUnicode_DATA(item), PyUnicode_GET_LENGTH(item), row
            )
    elif isinstance(item, bytes):
        parse_row(<const uint8_t*>PyBytes_AS_STRING(item), PyBytes_GET_SIZE(item), row)
    elif type(item) is Hand:
        row[0], row[1], row[2] = (<Hand>item).ids[0], (<Hand>item).ids[1], (<Hand>item).ids[2]
    else:
        mark_row(row)
    return 0


cdef inline int parse_characters(
    int width, const void* characters, Py_ssize_t count, uint8_t* row
) except -1 nogil:
    """Parses a text whose characters are each `width` bytes wide."""
    cdef uint8_t on_stack[SHORT_TEXT * WIDEST_CHARACTER]
    cdef uint8_t* utf8 = on_stack
    cdef Py_ssize_t position, size = 0
    if count > SHORT_TEXT:
        utf8 = <uint8_t*>malloc(count * WIDEST_CHARACTER)
        if utf8 == NULL:
            with gil:
                raise MemoryError
    for position in range(count):
        size += write_utf8(character_at(width, characters, position), utf8 + size)
    parse_row(utf8, size, row)
    if count > SHORT_TEXT:
        free(utf8)
    return 0


cdef inline uint32_t character_at(
    int width, const void* characters, Py_ssize_t position
) noexcept nogil:
    if width == 1:
        return (<const uint8_t*>characters)[position]
    if width == 2:
        return (<const uint16_t*>characters)[position]
    return (<const uint32_t*>characters)[position]


cdef inline int write_utf8(uint32_t code, uint8_t* out) noexcept nogil:
    if code < 0x80:
        out[0] = code
        return 1
    if code < 0x800:
        out[0], out[1] = 0xC0 | code >> 6, 0x80 | code & 0x3F
        return 2
    if code > 0xFFFF:
        code = 0xFFFD
    out[0], out[1], out[2] = 0xE0 | code >> 12, 0x80 | code >> 6 & 0x3F, 0x80 | code & 0x3F
    return 3


cdef void parse_row(const uint8_t* text, Py_ssize_t size, uint8_t* row) noexcept nogil:
    cdef uint8_t first = MARK, second = MARK, third = MARK
    cdef Reading reading
    cdef const uint8_t* at = text
    # Programs write `As Kh Qd`, `AsKhQd` or `黑桃A 红桃K 方块Q`, and those need no tokenizer.
    if size == 8 and text[2] == c" " and text[5] == c" ":
        first, second, third = plain_card(text), plain_card(text + 3), plain_card(text + 6)
    elif size == 6:
        first, second, third = plain_card(text), plain_card(text + 2), plain_card(text + 4)
    elif size > 3 * SUIT_NAME_SIZE:
        first = chinese_card(&at, text + size)
        second = chinese_card(&at, text + size)
        third = chinese_card(&at, text + size)
        if at != text + size:
            third = MARK
    if (first | second | third) == MARK:
        reading = read_cards(text, size, row, 3)
        if reading.fault or reading.count != 3:
            mark_row(row)
            return
        first, second, third = row[0], row[1], row[2]
    if first == second or first == third or second == third:
        mark_row(row)
    else:
        row[0], row[1], row[2] = first, second, third


cdef inline uint8_t plain_card(const uint8_t* text) noexcept nogil:
    return RANK_PART[text[0]] | SUIT_PART[text[1]]


cdef inline uint8_t chinese_card(const uint8_t** at, const uint8_t* end) noexcept nogil:
    """Reads a card like `黑桃A` or `方块10`, and steps past it and one space."""
    cdef const uint8_t* text = at[0]
    if end - text <= SUIT_NAME_SIZE:
        return MARK
    cdef uint8_t suit = SUIT_BY_SECOND_BYTE[text[1]], rank_part = RANK_PART[text[SUIT_NAME_SIZE]]
    if memcmp(text, SUIT_NAMES[suit], SUIT_NAME_SIZE):
        return MARK
    text += SUIT_NAME_SIZE
    if end - text >= 2 and text[0] == c"1" and text[1] == c"0":
        rank_part = 4 * TEN
        text += 1
    text += 1
    at[0] = text + (text < end and text[0] == c" ")
    return rank_part | suit
