# cython: boundscheck=False, wraparound=False, cdivision=True
"""Divides a line or a cell into hands, whether its cards are text or a server's numbers."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy, memset, strlen

from zjh_fast.text.cards cimport NO_FAULT, NOT_A_CARD, Reading, describe_fault, read_cards
from zjh_fast.lookup cimport DECK_SIZE, MAX_SEATS
from zjh_fast.text.spans cimport (
    Span, size_of, space_at, span_of, starts_with, text_of, trimmed
)

import re

from zjh_fast.errors import quote
from zjh_fast.hand import format_card


cdef enum:
    MAX_CARDS = 3 * MAX_SEATS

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

cdef struct Dealt:
    int count
    uint8_t cards[MAX_CARDS]
    int gap[MAX_CARDS]  # before each card
    int blanks[MAX_CARDS]  # the empty cells before each card

cdef Gap SEPARATORS[256]


cdef void define_separators():
    for characters, gap in (
        ("[]()", BRACKET), ("/", SLASH), ("\t", TAB), ("vV", VERSUS),
        (",", COMMA), (";", SEMICOLON), ("|", PIPE),
    ):
        for character in characters:
            SEPARATORS[ord(character)] = gap


define_separators()


@cython.final
cdef class Notation:
    """How a file writes its cards: as text, or as `numbers`, which are by card id."""

    def __cinit__(self, numbers=None, str codec_name="", bint hexadecimal=False):
        self.numbered = numbers is not None
        self.hexadecimal = hexadecimal
        self.codec_name = codec_name
        memset(self.card_by_number, NO_CARD, sizeof(self.card_by_number))
        memset(self.card_by_pair, NO_CARD, sizeof(self.card_by_pair))
        if numbers is None:
            learn_pairs(self.card_by_pair)
            learn_suit_names(self)
            return
        if len(numbers) != DECK_SIZE:
            raise ValueError(f"a codec has 52 numbers, not {len(numbers)}")
        for card in range(DECK_SIZE):
            self.numbers[card] = numbers[card]
            if self.numbers[card] < NUMBER_SLOTS:
                self.card_by_number[self.numbers[card]] = card

    def count_cards(self, bytes text not None):
        """The cards in `text`, however they are grouped; -1 if it holds anything else."""
        cdef Dealt dealt
        cdef Seating seating
        if collect(self, span_of(text), &dealt, &seating):
            return dealt.count
        return -1

    cdef Reading read(self, Span text, uint8_t* ids, Py_ssize_t room) noexcept nogil:
        """Read cards that no separator divides. A mark for "nothing" is no cards."""
        cdef Reading reading
        if self.numbered:
            reading = self.read_numbers(text, ids, room)
        elif room >= 3 and read_chinese_hand(self, text, ids):
            return Reading(3, 1, NO_FAULT, 0, 0, 0, 0)
        else:
            reading = read_cards(text.start, size_of(text), ids, room)
        if reading.fault != NO_FAULT and means_nothing(text):
            return Reading(0, 0, NO_FAULT, 0, 0, 0, 0)
        return reading

    cdef Reading read_numbers(self, Span text, uint8_t* ids, Py_ssize_t room) noexcept nogil:
        cdef Reading reading = Reading(0, <uint64_t>-1, NO_FAULT, 0, 0, 0, 0)
        cdef const uint8_t* start = text.start
        cdef Py_ssize_t gap
        cdef int card
        while text.start < text.end:
            gap = number_gap_at(text)
            text.start += gap
            if gap:
                continue
            reading.fault_at = text.start - start
            card = self.read_number(&text)
            if card == NO_CARD or (text.start < text.end and not number_gap_at(text)):
                reading.fault = NOT_A_CARD
                break
            if reading.count < room:
                ids[reading.count] = card
            reading.count += 1
        return reading

    cdef int read_number(self, Span* text) noexcept nogil:
        cdef int base = 16 if self.hexadecimal else 10, digits = 0, card
        cdef uint64_t number = 0
        if starts_with(text[0], b"0x") or starts_with(text[0], b"0X"):
            text.start += 2
            base = 16
        while digits < 12 and take_digit(text, base, &number):
            digits += 1
        if base == 10 and starts_with(text[0], b".0"):  # a column of floats, as pandas writes it
            text.start += 1
            while starts_with(text[0], b"0"):
                text.start += 1
        if digits and number < NUMBER_SLOTS:
            return self.card_by_number[number]
        for card in range(DECK_SIZE):
            if digits and self.numbers[card] == number:
                return card
        return NO_CARD

    cdef bint read_hands(self, Span text, Seating* seating) noexcept nogil:
        """Fill in `seating`, and say whether `text` was sound. It may hold no hands at all."""
        cdef Dealt dealt
        seating.count = 0
        return collect(self, text, &dealt, seating) and take_seats(&dealt, seating)

    cdef str describe(self, const Seating* seating):
        if seating.flaw == UNREADABLE:
            return self.describe_unreadable(seating.culprit, seating.reading)
        cdef str text = quote(text_of(trimmed(seating.culprit)))
        cdef Py_ssize_t count = seating.reading.count
        if seating.flaw == TOO_MANY:
            return f"{text} has more than the {<int>MAX_SEATS} seats that one deck can serve"
        if count % 3 == 0:
            return f"{text} has {count} cards, which are not set apart in hands of 3"
        return f"{text} has {count} card{'' if count == 1 else 's'}, and a hand has 3"

    cdef str describe_unreadable(self, Span text, Reading reading):
        cdef str whole = text_of(trimmed(text))
        if not self.numbered:
            if not re.fullmatch(r"""[\s"'\[(]*((0x\w+|[\d.]+)\b[\s"'\])]*)+""", whole[:40], re.I):
                return describe_fault(text.start, size_of(text), reading)
            return (
                f"{quote(whole)} has no suit; write cards like As, A♠ or 黑桃A, "
                "or if they are a server's numbers, name their codec with --codec"
            )
        cdef str rest = text_of(Span(text.start + reading.fault_at, text.end))
        cdef str word = re.split(r"""[\s,;|"'\])]""", rest, maxsplit=1)[0] or rest
        cdef str subject = quote(word) if word == whole else f"{quote(word)} in {quote(whole)}"
        cdef str hint = ""
        if not self.hexadecimal and re.fullmatch(r"[0-9a-fA-F]{2}", word):
            hint = "; if the numbers are hexadecimal without 0x, add --hex"
        return f"{subject} is not a card's number in the {self.codec_name} codec{hint}"


cdef void learn_pairs(uint8_t* card_by_pair):
    """Ask the general reader about every two-byte card, so that the two cannot disagree."""
    cdef bytes letters = b"123456789TJQKASHCDtjqkashcd"
    cdef uint8_t pair[2]
    cdef uint8_t first, second, card = 0
    cdef Reading reading
    for first in letters:
        for second in letters:
            pair[0], pair[1] = first, second
            reading = read_cards(pair, 2, &card, 1)
            if reading.fault == NO_FAULT and reading.count == 1:
                card_by_pair[first | second << 8] = card


cdef int learn_suit_names(Notation notation) except -1:
    cdef bytes name
    for suit in range(4):
        name = format_card(suit, "chinese").encode()
        memcpy(notation.suit_names[suit], <const char*>name, SUIT_NAME_SIZE)
        notation.suit_by_second_byte[name[1]] = suit
    return 0


cdef inline bint read_chinese_hand(Notation notation, Span text, uint8_t* ids) noexcept nogil:
    """Read all of `text` as a hand in the form that programs write, "黑桃A 红桃10 方块Q"."""
    cdef const uint8_t* at = text.start
    cdef uint8_t suit, diamond
    cdef bint ten
    cdef int card
    for card in range(3):
        if text.end - at <= SUIT_NAME_SIZE:
            return False
        at += at[0] == b" " and text.end - at > SUIT_NAME_SIZE + 1
        suit = notation.suit_by_second_byte[at[1]]
        if memcmp(at, notation.suit_names[suit], SUIT_NAME_SIZE):
            return False
        at += SUIT_NAME_SIZE
        ten = text.end - at > 1 and (at[0] == b"1") & (at[1] == b"0")
        diamond = notation.card_by_pair[at[0] + ten * (ord("T") - ord("1")) | ord("d") << 8]
        if diamond & 3:  # no card at all
            return False
        ids[card] = diamond | suit
        at += 1 + ten
    return at == text.end


cdef bint collect(Notation notation, Span text, Dealt* dealt, Seating* seating) noexcept nogil:
    """Read every card of `text`, noting what stands before each."""
    cdef Span group = Span(text.start, text.start)
    cdef int gap = SPACE
    cdef Gap separator = SPACE
    cdef Gap counted = COMMA if has_punctuation(text) else TAB  # then tabs only align
    cdef int blanks = -1 if starts_with(trimmed(text), b"|") and ends_with_pipe(text) else 0
    cdef int count_at_opening = -1, blanks_at_opening = 0  # of a list with no list inside it
    cdef Py_ssize_t size = 0, card
    cdef Reading reading
    dealt.count = 0
    seating.culprit, seating.reading.count = text, 0
    while separator != PACKED:
        group.start = group.end + size
        group.end = find_separator(Span(group.start, text.end), &separator, &size)
        reading = notation.read(group, dealt.cards + dealt.count, MAX_CARDS - dealt.count)
        if reading.fault != NO_FAULT:
            seating.flaw, seating.culprit, seating.reading = UNREADABLE, group, reading
            return False
        if dealt.count + reading.count > MAX_CARDS:
            seating.flaw, seating.culprit = TOO_MANY, text
            return False
        if reading.count > 1 and reading.count % 3 and not seating.reading.count:
            seating.culprit, seating.reading = group, reading  # the one to blame, if need be
        for card in range(reading.count):
            if card:
                gap = SPACE if reading.word_starts >> card & 1 else PACKED
            dealt.gap[dealt.count], dealt.blanks[dealt.count] = gap, max(blanks, 0)
            dealt.count += 1
            gap, blanks = SPACE, -1
        if separator == BRACKET:
            gap |= BRACKET
            if group.end[0] in b"[(":
                count_at_opening, blanks_at_opening = dealt.count, blanks
            else:
                if count_at_opening == dealt.count:  # [null, null, null] is one empty seat
                    blanks = blanks_at_opening
                count_at_opening = -1
        else:
            gap = max(gap & ~BRACKET, <int>separator) | gap & BRACKET
            blanks += separator >= counted and separator != VERSUS
    return True


cdef bint take_seats(const Dealt* dealt, Seating* seating) noexcept nogil:
    """Group the cards in threes, where what stands between them agrees."""
    cdef int first, blanks, seat = -1
    cdef Held* hand
    for first in range(0, dealt.count, 3):
        if first + 3 > dealt.count or not is_one_hand(dealt, first):
            seating.flaw = WRONG_COUNT
            seating.reading.count = seating.reading.count or dealt.count
            return False
        blanks = dealt.blanks[first]
        if dealt.gap[first] == dealt.gap[first + 1] and blanks % 3 == 0:
            blanks //= 3  # each card has a cell, so an empty seat has three
        seat += 1 + blanks
        if seat >= MAX_SEATS:
            seating.flaw = TOO_MANY
            return False
        hand = &seating.hands[seating.count]
        hand.cards[0] = dealt.cards[first]
        hand.cards[1] = dealt.cards[first + 1]
        hand.cards[2] = dealt.cards[first + 2]
        hand.seat = seat
        seating.count += 1
    return True


cdef inline bint is_one_hand(const Dealt* dealt, int first) noexcept nogil:
    cdef int second = dealt.gap[first + 1], third = dealt.gap[first + 2]
    if first and dealt.gap[0] & BRACKET and dealt.gap[first] == second < BRACKET:
        return False  # six cards in one list
    if dealt.gap[first] == PACKED or dealt.blanks[first + 1] or dealt.blanks[first + 2]:
        return False
    return max(second, third) <= SPACE or (second == third and second != VERSUS)


cdef inline const uint8_t* find_separator(Span text, Gap* kind, Py_ssize_t* size) noexcept nogil:
    """The first separator in `text`. At the end of the text, `kind` is PACKED."""
    while text.start < text.end:
        kind[0], size[0] = SEPARATORS[text.start[0]], 1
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


cdef bint means_nothing(Span text) noexcept nogil:
    """What people and databases write for an empty seat."""
    text = trimmed(text)
    while size_of(text) and text.start[0] in b"\"'[(":
        text.start += 1
    while size_of(text) and (text.end - 1)[0] in b"\"'])":
        text.end -= 1
    if is_word(text, b"null") or is_word(text, b"none") or is_word(text, b"nan"):
        return True
    if is_word(text, b"n/a") or is_word(text, b"na") or is_word(text, b"\\n"):
        return True
    if is_word(text, b"\xe7\xa9\xba") or is_word(text, b"\xe6\x97\xa0"):  # 空, 无
        return True
    while starts_with(text, b"-") or starts_with(text, b"\xe2\x80\x94"):  # an em dash
        text.start += 1 if text.start[0] == b"-" else 3
    return text.start == text.end


cdef bint is_word(Span text, const char* word) noexcept nogil:
    cdef Py_ssize_t at
    cdef uint8_t byte
    if size_of(text) != <Py_ssize_t>strlen(word):
        return False
    for at in range(size_of(text)):
        byte = text.start[at]
        if (byte | 0x20 if 0x41 <= byte <= 0x5A else byte) != <uint8_t>word[at]:
            return False
    return True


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
