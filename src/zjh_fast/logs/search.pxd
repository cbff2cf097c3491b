# Looks for a hand anywhere in a text, such as after a timestamp or before a remark.

from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.logs.numbers cimport take_number
from zjh_fast.numbering cimport Numbering, card_numbered
from zjh_fast.text.cards cimport JACK_OR_JOKER, NO_CARD, NO_FAULT, Reading, read_cards
from zjh_fast.text.characters cimport is_digit, is_letter
from zjh_fast.text.spans cimport Span, size_of


cdef enum:
    REACH = 120  # bytes, which hold three cards in their longest spelling
    UUID_SIZE = 36


cdef inline bint has_written_hand(Span text, bint jokers, bint ids_count) noexcept nogil:
    """Cards inside a longer run of ASCII letters and digits, or in a UUID, are no hand."""
    cdef const uint8_t* at = text.start
    cdef const uint8_t* following
    while text.end - at >= 4:
        following = word_end(Span(at, text.end))
        if opens_uuid(Span(at, text.end)):
            at += UUID_SIZE
        elif following > at and not ids_count and may_be_id(Span(at, following)):
            at = following
        elif may_open_card(at[0]) and opens_hand(Span(at, at + min(text.end - at, REACH)), jokers):
            return True
        else:
            at = max(following, at + 1)
    return False


cdef inline bint opens_hand(Span text, bint jokers) noexcept nogil:
    cdef uint8_t ids[3]
    cdef Reading reading = read_cards(text.start, size_of(text), ids, 3, jokers)
    if reading.fault not in (NO_FAULT, JACK_OR_JOKER) and reading.count >= 3:
        # Leave out the word that is no card.
        text.end = text.start + reading.fault_at
        while size_of(text) and is_in_word((text.end - 1)[0]) and is_in_word(text.end[0]):
            text.end -= 1
        reading = read_cards(text.start, size_of(text), ids, 3, jokers)
    if reading.fault not in (NO_FAULT, JACK_OR_JOKER) or reading.count < 3:  # SJ is a card anyhow
        return False
    if reading.count > 3 and reading.word_starts & 15 == 1 and text.start[0] < 0x80:
        return False  # a longer run of letters and digits
    return ids[0] != ids[1] and ids[1] != ids[2] and ids[0] != ids[2]  # unlike "ha ha ha"


cdef inline bint has_numbered_hand(
    Span text, const Numbering* numbering, bint hexadecimal
) noexcept nogil:
    """Three cards' numbers in a row. A text that is all such numbers must be whole hands."""
    cdef int run = 0, longest = 0
    cdef bint has_more = False
    cdef uint64_t number
    cdef const uint8_t* following
    while text.start < text.end:
        following = max(word_end(text), text.start + 1)
        if text.start[0] in b" ,[]()":
            pass
        elif take_number(&text, hexadecimal, &number) and text.start >= following and (
            card_numbered(numbering, number) != NO_CARD
        ):
            run += 1
            longest, following = max(longest, run), text.start
        else:
            run, has_more = 0, True
        text.start = following
    return longest >= 3 and (has_more or longest % 3 == 0)


cdef inline bint may_open_card(uint8_t byte) noexcept nogil:
    return byte >= 0xE2 or is_digit(byte) or (byte >= 0x41 and byte | 0x20 in b"abcdefhjklnqrst")


cdef inline bint is_in_word(uint8_t byte) noexcept nogil:
    return is_digit(byte) or is_letter(byte)


cdef inline bint is_hex_digit(uint8_t byte) noexcept nogil:
    return is_digit(byte) or 0x61 <= byte | 0x20 <= 0x66


cdef inline const uint8_t* word_end(Span text) noexcept nogil:
    while text.start < text.end and is_in_word(text.start[0]):
        text.start += 1
    return text.start


cdef inline bint may_be_id(Span word) noexcept nogil:
    """Such as H123 or 2c3d4c, which read as hands by chance."""
    cdef Py_ssize_t at
    for at in range(1, size_of(word)):
        if not is_hex_digit(word.start[at]):
            return False
    return size_of(word) >= 4


cdef inline bint opens_uuid(Span text) noexcept nogil:
    cdef int at
    if size_of(text) < UUID_SIZE:
        return False
    for at in range(UUID_SIZE):
        if not (text.start[at] == b"-" if at in (8, 13, 18, 23) else is_hex_digit(text.start[at])):
            return False
    return True
