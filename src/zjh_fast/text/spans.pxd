# Small questions about a stretch of UTF-8. None reads outside the stretch.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy, strlen


cdef struct Span:
    const uint8_t* start
    const uint8_t* end


cdef inline Py_ssize_t size_of(Span span) noexcept nogil:
    return span.end - span.start


cdef inline Span span_of(bytes text):
    cdef const uint8_t* start = text
    return Span(start, start + len(text))


cdef inline str text_of(Span span):
    return (<const char*>span.start)[:size_of(span)].decode("utf-8", "replace")


cdef inline bint starts_with(Span span, const char* prefix) noexcept nogil:
    cdef Py_ssize_t size = strlen(prefix)
    return size_of(span) >= size and memcmp(span.start, prefix, size) == 0


cdef inline bint same(Span a, Span b) noexcept nogil:
    return size_of(a) == size_of(b) and (
        a.start == a.end or memcmp(a.start, b.start, size_of(a)) == 0
    )


cdef inline Py_ssize_t space_at(Span span) noexcept nogil:
    """The size of the space that opens `span`: ASCII, no-break, ideographic, or a stray BOM."""
    if span.start == span.end:
        return 0
    if span.start[0] < 0x80:
        return span.start[0] in b" \t\r\n\x0c\x1a"
    if starts_with(span, b"\xc2\xa0"):
        return 2
    return 3 if starts_with(span, b"\xe3\x80\x80") or starts_with(span, b"\xef\xbb\xbf") else 0


cdef inline Span trimmed(Span span) noexcept nogil:
    cdef Py_ssize_t size = space_at(span)
    while size:
        span.start += size
        size = space_at(span)
    size = 1
    while size <= min(3, size_of(span)):
        if space_at(Span(span.end - size, span.end)) == size:
            span.end -= size
            size = 0
        size += 1
    return span


cdef inline const uint8_t* line_end(const uint8_t* at, const uint8_t* end) noexcept nogil:
    cdef uint64_t word, ones = 0x0101010101010101
    while end - at >= 8:
        memcpy(&word, at, 8)
        if (word - ones * 14) & ~word & ones << 7:  # a byte is as low as a line end
            break
        at += 8
    while at < end and at[0] != b"\n" and at[0] != b"\r":
        at += 1
    return at


cdef inline const uint8_t* next_line(
    const uint8_t* at, const uint8_t* end, bint final
) noexcept nogil:
    """Step over the line end at `at`. NULL if it, or the LF of a CR LF, may be yet to come."""
    if at == end or (at[0] == b"\r" and at + 1 == end):
        return end if final else NULL
    return at + 2 if at[0] == b"\r" and at[1] == b"\n" else at + 1


cdef inline Py_ssize_t hash_at(Span span) noexcept nogil:
    """The size of the `#` that opens `span`, which may be full-width."""
    return 3 if starts_with(span, b"\xef\xbc\x83") else starts_with(span, b"#")


cdef inline bint opens_comment(Span span) noexcept nogil:
    """A `#`, unless it is a spreadsheet's error where a value should be."""
    return hash_at(span) and not opens_sheet_error(span)


cdef inline bint opens_sheet_error(Span span) noexcept nogil:
    """#N/A, or one word with no small letter and then ! or ?, as in #REF!, #NAME? or #溢出!."""
    cdef Py_ssize_t size = 1
    if not starts_with(span, b"#"):
        return False
    if starts_with(span, b"#N/A") or starts_with(span, b"#GETTING_DATA"):
        return True
    while size < min(size_of(span), 13):
        if span.start[size] in b"!?":
            return size > 3
        if not (0x2F <= span.start[size] <= 0x5A or span.start[size] >= 0x80):
            return False
        size += 1
    return False


cdef inline bint is_utf8(Span span) noexcept nogil:
    cdef const uint8_t* at = span.start
    cdef uint8_t lead, low, high
    cdef Py_ssize_t size, following
    while at < span.end:
        lead = at[0]
        if lead < 0x80:
            at += 1
            continue
        size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
        if not 0xC2 <= lead <= 0xF4 or span.end - at < size:
            return False
        # These leads could otherwise spell an overlong form, a surrogate or too high a code.
        low = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
        high = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
        if not low <= at[1] <= high:
            return False
        for following in range(2, size):
            if at[following] >> 6 != 2:
                return False
        at += size
    return True
