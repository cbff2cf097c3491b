# How logs write a card that was dealt but not shown.

from libc.stdint cimport uint8_t

from zjh_fast.logs.search cimport is_in_word
from zjh_fast.text.spans cimport Span, size_of, trimmed


cdef enum:
    FACE_DOWN = 63  # stands in for the card's id, and is above them all


cdef inline Span next_marks(Span text, bint numbered, Py_ssize_t* cards) noexcept nogil:
    """The first marks in `text`, and the `cards` that they stand for: `??` one, `???` three."""
    cdef const uint8_t* at = text.start
    cdef const uint8_t* end
    while at < text.end:
        end = at
        while end < text.end and end[0] in b"?*xX":
            end += 1
        cards[0] = 3 if end - at in (3, 6) else 2 if end - at == 4 else 1
        if end == at and (at == text.start or not is_in_word((at - 1)[0])):
            end += size_of_mark(Span(at, text.end), numbered)
        if end > at and (end == text.end or not is_in_word(end[0])):
            return Span(at, end)
        at = max(end, at + 1)
    cards[0] = 0
    return Span(text.end, text.end)


cdef inline Py_ssize_t size_of_mark(Span text, bint numbered) noexcept nogil:
    # ？？, ？ and 🂠
    cdef Py_ssize_t size = size_of_word(
        text, b"\xef\xbc\x9f\xef\xbc\x9f \xef\xbc\x9f \xf0\x9f\x82\xa0 "
    )
    return size if size or not numbered else size_of_word(text, b"-1 255 0xff ")


cdef inline bint names_hidden_hand(Span text) noexcept nogil:
    """Whether the text is one of the words that stand for a whole hand."""
    text = trimmed(text)
    if size_of(text) > 2 and text.start[0] in b"\"'":
        text = Span(text.start + 1, text.end - 1)
    return 0 < size_of(text) == size_of_word(
        text,
        b"hidden unknown mucked muck folded fold "
        b"\xe6\x9a\x97\xe7\x89\x8c \xe5\xbc\x83\xe7\x89\x8c \xe6\xa3\x84\xe7\x89\x8c "  # 暗牌 弃牌 棄牌
        b"\xe6\x9c\xaa\xe4\xba\xae\xe7\x89\x8c \xe6\x9c\xaa\xe4\xba\xae ",  # 未亮牌 未亮
    )


cdef inline Py_ssize_t size_of_word(Span text, const char* words) noexcept nogil:
    """The size of the first of `words` that opens `text`, in either case. A space ends each."""
    cdef const uint8_t* word = <const uint8_t*>words
    cdef Py_ssize_t at
    while word[0]:
        at = 0
        while at < size_of(text) and word[at] != b" " and word[at] == lowered(text.start[at]):
            at += 1
        if word[at] == b" ":
            return at
        while word[at] != b" ":
            at += 1
        word += at + 1
    return 0


cdef inline uint8_t lowered(uint8_t byte) noexcept nogil:
    return byte | 0x20 if 0x41 <= byte <= 0x5A else byte


cdef inline bint is_face_down(const uint8_t* cards) noexcept nogil:
    """A hand with any card that was not shown can't be ranked."""
    return max(cards[0], cards[1], cards[2]) == FACE_DOWN
