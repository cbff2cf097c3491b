# cython: boundscheck=False, wraparound=False
"""What people and programs write where there is no value: an empty seat, a missing id."""

from libc.stdint cimport uint8_t

from zjh_fast.text.spans cimport Span, size_of, span_of, starts_with, trimmed

# A small letter stands for either case. The capitals of NaT keep it apart from the name Nat.
NULL_WORDS = ("null", "none", "nan", "n/a", "na", "<na>", "NaT", "\\n", "空", "无")

cdef bytes JOINED = "".join([word + "\0" for word in NULL_WORDS]).encode()
cdef Span WORDS = span_of(JOINED)
cdef Py_ssize_t LONGEST = max([len(word.encode()) for word in NULL_WORDS])


def is_null(str text not None):
    """Whether `text` is empty, dashes or one of `NULL_WORDS`, in any quotes or brackets."""
    cdef bytes utf8 = text.encode("utf-8", "replace")
    return means_nothing(span_of(utf8))


cdef bint means_nothing(Span text) noexcept nogil:
    text = trimmed(text)
    while size_of(text) and text.start[0] in b"\"'[({":
        text.start += 1
    while size_of(text) and (text.end - 1)[0] in b"\"'])}":
        text.end -= 1
    if 0 < size_of(text) <= LONGEST and is_null_word(text):
        return True
    while starts_with(text, b"-") or starts_with(text, b"\xe2\x80\x94"):  # an em dash
        text.start += 1 if text.start[0] == b"-" else 3
    return text.start == text.end


cdef bint is_null_word(Span text) noexcept nogil:
    cdef const uint8_t* word = WORDS.start
    cdef Py_ssize_t at
    while word < WORDS.end:
        at = 0
        while at < size_of(text) and word[at] and matches(text.start[at], word[at]):
            at += 1
        if at == size_of(text) and not word[at]:
            return True
        while word[at]:
            at += 1
        word += at + 1
    return False


cdef inline bint matches(uint8_t byte, uint8_t wanted) noexcept nogil:
    return byte == wanted or (0x41 <= byte <= 0x5A and byte | 0x20 == wanted)
