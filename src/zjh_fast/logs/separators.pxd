from libc.stdint cimport uint8_t

from zjh_fast.text.spans cimport Span, size_of, starts_with, trimmed


# What stands between two cards, from the weakest to the strongest.
cdef enum Gap:
    PACKED
    SPACE
    SLASH
    TAB
    VERSUS
    COMMA
    SEMICOLON
    PIPE
    BRACKET = 8  # a flag, which goes with any of the others


cdef inline Gap gap_opened_by(uint8_t byte) noexcept nogil:
    if byte == b"," or byte == 0xEF:  # which opens the full-width marks
        return COMMA
    if byte in b"[]()":
        return BRACKET
    if byte in b"vV":
        return VERSUS
    if byte in b";|":
        return SEMICOLON if byte == b";" else PIPE
    return SLASH if byte == b"/" else TAB if byte == b"\t" else PACKED


cdef inline const uint8_t* find_separator(Span text, Gap* kind, Py_ssize_t* size) noexcept nogil:
    """The first separator in `text`. At the end of the text, `kind` is PACKED."""
    while text.start < text.end:
        if text.start[0] != 0xEF and text.start[0] not in b",[]()vV;|/\t":
            text.start += 1
            continue
        kind[0], size[0] = gap_opened_by(text.start[0]), 1
        if text.start[0] == 0xEF:
            kind[0], size[0] = wide_separator(text), 3
        elif kind[0] == VERSUS:
            size[0] = versus_at(text)
        elif text.start[0] == b"/" and size_of(text) > 1 and text.start[1] | 0x20 == b"a":
            kind[0] = SLASH if size_of(text) > 2 and text.start[2] > 0x40 else PACKED  # N/A
        if kind[0] != PACKED and size[0]:
            return text.start
        text.start += 1
    kind[0], size[0] = PACKED, 0
    return text.end


cdef inline Gap wide_separator(Span text) noexcept nogil:
    if starts_with(text, b"\xef\xbc\x8c"):
        return COMMA
    if starts_with(text, b"\xef\xbc\x9b"):
        return SEMICOLON
    if starts_with(text, b"\xef\xbd\x9c"):
        return PIPE
    return PACKED


cdef inline Py_ssize_t versus_at(Span text) noexcept nogil:
    if size_of(text) < 2 or text.start[1] | 0x20 != b"s":
        return 0
    return 3 if size_of(text) > 2 and text.start[2] == b"." else 2


cdef inline bint has_punctuation(Span text) noexcept nogil:
    while text.start < text.end:
        if text.start[0] in b",;|":
            return True
        if text.start[0] == 0xEF and wide_separator(text) != PACKED:
            return True
        text.start += 1
    return False


cdef inline bint ends_with_pipe(Span text) noexcept nogil:
    """Pipes at both ends of a line are a grid's border, not empty seats."""
    text = trimmed(text)
    return size_of(text) > 0 and (text.end - 1)[0] == b"|"
