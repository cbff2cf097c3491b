# cython: boundscheck=False, wraparound=False, cdivision=True
"""Divides a line or a cell into hands, whether its cards are text or a server's numbers."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memchr, memset

from zjh_fast.logs.face_down cimport FACE_DOWN, names_hidden_hand, next_marks
from zjh_fast.logs.numbers cimport is_all_zeros, number_gap_at, take_number
from zjh_fast.logs.search cimport has_numbered_hand, has_written_hand
from zjh_fast.logs.separators cimport (
    BRACKET, COMMA, PACKED, SPACE, TAB, VERSUS, Gap, ends_with_pipe, find_separator, has_punctuation
)
from zjh_fast.lookup cimport MAX_CARDS, SUITED_CARDS
from zjh_fast.numbering cimport card_numbered, number_cards
from zjh_fast.text.cards cimport (
    JACK_OR_JOKER, MIXED_STYLES, NO_CARD, NO_FAULT, NOT_A_CARD, describe_fault, read_cards,
    read_long_spelling, styles_in,
)
from zjh_fast.text.nulls cimport means_nothing
from zjh_fast.text.spans cimport Span, size_of, span_of, starts_with, text_of, trimmed

import re

from zjh_fast.errors import quote
from zjh_fast.hand import card_name
from zjh_fast.options import option


cdef struct Dealt:
    int count
    uint8_t cards[MAX_CARDS]
    int gap[MAX_CARDS]  # before each card
    int blanks[MAX_CARDS]  # the empty cells before each card


@cython.final
cdef class Notation:
    """How a file writes the cards of a `deck` of ids: as text, or as `numbers`, which are by id.

    A low card that a short deck lacks is still read, so that its column is known for hands, and
    its deal is refused by name. With `face_down`, marks such as `??` are cards that were not shown.
    """

    def __cinit__(
        self, numbers=None, str codec_name="", bint hexadecimal=False, deck=None,
        bint face_down=False,
    ):
        deck = set(range(SUITED_CARDS) if deck is None else deck)
        if not deck <= set(range(MAX_CARDS)):
            raise ValueError("a deck is made of card ids")
        self.deck = sum([1 << card for card in deck])
        self.jokers = self.deck >> SUITED_CARDS != 0
        self.max_seats = max(len(deck), <int>SUITED_CARDS) // 3
        self.face_down, self.deck = face_down, self.deck | <uint64_t>face_down << FACE_DOWN
        self.numbered = numbers is not None
        self.hexadecimal = hexadecimal
        self.codec_name = codec_name
        numbers = tuple(range(SUITED_CARDS) if numbers is None else numbers)
        if not SUITED_CARDS <= len(set(numbers)) == len(numbers) <= MAX_CARDS:
            raise ValueError(f"a codec has a different number for each card, not {quote(numbers)}")
        number_cards(&self.numbering, numbers if self.jokers else numbers[:SUITED_CARDS])
        self.joker_numbers = numbers[SUITED_CARDS:]

    def count_cards(self, str text not None):
        """Return the number of cards in `text`, however they are grouped; -1 if it holds more."""
        cdef bytes utf8 = text.encode("utf-8", "replace")
        return self.count(span_of(utf8))

    def has_hand(self, str text not None, bint ids_count=True):
        """Say whether a hand is anywhere in `text`. An id such as H123 is one if `ids_count`."""
        cdef bytes utf8 = text.encode("utf-8", "replace")
        return self.holds_hand(span_of(utf8), ids_count)

    def has_two_readings(self, str text not None):
        """Say whether `text` makes hands both with 11 to 14 as one rank and with them as two."""
        cdef bytes utf8 = text.encode("utf-8", "replace")
        cdef Seating seating
        return not self.read_hands(span_of(utf8), &seating) and seating.flaw == TWO_READINGS

    cdef int count(self, Span text) noexcept nogil:
        cdef Dealt dealt
        cdef Seating seating
        if self.face_down and names_hidden_hand(text):
            return -1  # a column of such words is more likely to say what each player did
        if self.read_hands(text, &seating):
            return 3 * seating.count if has_shown_card(&seating) else 0
        return dealt.count if collect(self, text, False, &dealt, &seating) else -1

    cdef bint holds_hand(self, Span text, bint ids_count=True) noexcept nogil:
        if self.numbered:
            return has_numbered_hand(text, &self.numbering, self.hexadecimal)
        return has_written_hand(text, self.jokers, ids_count)

    cdef Reading read(self, Span text, uint8_t* ids, Py_ssize_t room) noexcept nogil:
        """Read cards that no separator divides. A mark for "nothing" is no cards."""
        cdef Reading reading = read_shown(self, text, ids, room)
        if reading.fault != NO_FAULT and self.face_down:
            return read_with_marks(self, text, ids, room, reading)
        return reading

    cdef bint read_hands(self, Span text, Seating* seating) noexcept nogil:
        """Fill in `seating`, and say whether `text` was sound. It may hold no hands at all."""
        cdef Seating whole
        cdef bint sound = read_seats(self, text, False, seating)
        if not sound and self.face_down and read_seats(self, text, False, &whole, True):
            seating[0], sound = whole, True
        if self.numbered or (sound and seating.count == 1) or not has_high_rank(text):
            return sound
        if not read_seats(self, text, True, &whole):
            return sound
        if not sound:
            seating[0] = whole
        elif whole.count != seating.count:
            seating.flaw, seating.culprit = TWO_READINGS, text
            return False
        return True

    cdef str describe(self, const Seating* seating):
        if seating.flaw == UNREADABLE:
            return describe_unreadable(self, seating.culprit, seating.reading)
        cdef str text = quote(text_of(trimmed(seating.culprit)))
        cdef Py_ssize_t count = seating.reading.count
        if seating.flaw == TWO_READINGS:
            return (
                f"{text} can be read in two ways, since 11 to 14 may be one rank or two; "
                "put commas between the hands, or write J, Q, K and A"
            )
        if seating.flaw == TOO_MANY:
            return f"{text} has more than the {self.max_seats} seats that one deck can serve"
        if count % 3 == 0:
            return f"{text} has {count} cards, which are not set apart in hands of 3"
        return f"{text} has {count} card{'' if count == 1 else 's'}, and a hand has 3"

    cdef str describe_outsider(self, const uint8_t* ids):
        cards = [ids[0], ids[1], ids[2]]
        outsider = [card for card in cards if not self.deck >> <int>card & 1][0]
        shown = [card_name(card) if card != FACE_DOWN else "??" for card in cards]
        name, hand = card_name(outsider), quote(" ".join(shown))
        if self.numbered:
            number = self.numbering.number_by_card[outsider]
            name += f" (number {number:#04x})" if self.hexadecimal else f" (number {number})"
        return f"{name} in {hand} is not in this ranking's deck"


cdef str describe_unreadable(Notation notation, Span text, Reading reading):
    cdef str whole = text_of(trimmed(text))
    if not notation.numbered:
        if not re.fullmatch(r"""[\s"'\[(]*((0x\w+|[\d.]+)\b[\s"'\])]*)+""", whole[:40], re.I):
            return describe_fault(text.start, size_of(text), reading)
        return (
            f"{quote(whole)} has no suit; write cards like As, A♠ or 黑桃A, "
            f"or if they are a server's numbers, name their codec with {option('codec')}"
        )
    cdef str rest = text_of(Span(text.start + reading.fault_at, text.end))
    cdef str word = re.split(r"""[\s,;|"'\])]""", rest, maxsplit=1)[0] or rest
    cdef str subject = quote(word) if word == whole else f"{quote(word)} in {quote(whole)}"
    cdef str hint = ""
    if any([word.lower() in spellings_of(notation, n) for n in notation.joker_numbers]):
        hint = ", but a joker's, and this ranking has none"
    elif not notation.hexadecimal and re.fullmatch(r"[0-9a-fA-F]{2}", word):
        hint = f"; if the numbers are hexadecimal without 0x, add {option('hexadecimal', True)}"
    return f"{subject} is not a card's number in the {notation.codec_name} codec{hint}"


cdef tuple spellings_of(Notation notation, number):
    return f"{number:#04x}", f"{number:02x}" if notation.hexadecimal else str(number)


cdef inline Reading read_shown(
    Notation notation, Span text, uint8_t* ids, Py_ssize_t room
) noexcept nogil:
    cdef Reading reading
    if notation.numbered:
        reading = read_numbers(notation, text, ids, room)
    else:
        reading = read_cards(text.start, size_of(text), ids, room, notation.jokers)
    if reading.fault != NO_FAULT and (
        means_nothing(text) or (notation.numbered and is_all_zeros(text))
    ):
        reading.fault, reading.count = NO_FAULT, 0
    return reading


cdef Reading read_with_marks(
    Notation notation, Span text, uint8_t* ids, Py_ssize_t room, Reading refusal
) noexcept nogil:
    """Read one card or whole hands, of which some are face down; or else return the `refusal`."""
    cdef Reading shown
    cdef Span marks = text
    cdef Py_ssize_t count = 0, hidden = 3, stored
    cdef bint is_word = names_hidden_hand(text)
    while text.start < text.end:
        if not is_word:
            marks = next_marks(text, notation.numbered, &hidden)
        stored = min(count, room)
        shown = read_shown(notation, Span(text.start, marks.start), ids + stored, room - stored)
        if shown.fault != NO_FAULT:
            return refusal
        stored, count = min(count + shown.count, room), count + shown.count + hidden
        memset(ids + stored, FACE_DOWN, min(count, room) - stored)
        text.start = marks.end
    if count != 1 and (count == 0 or count % 3):
        return refusal
    return Reading(count, <uint64_t>-1, NO_FAULT, False, 0, 0)


cdef inline bint is_star(Span text) noexcept nogil:
    text = trimmed(text)
    return size_of(text) == 1 and text.start[0] == b"*"


cdef inline bint has_shown_card(const Seating* seating) noexcept nogil:
    cdef int at
    for at in range(3 * seating.count):
        if seating.hands[at // 3].cards[at % 3] != FACE_DOWN:
            return True
    return False


cdef Reading read_numbers(
    Notation notation, Span text, uint8_t* ids, Py_ssize_t room
) noexcept nogil:
    cdef Reading reading = Reading(0, <uint64_t>-1, NO_FAULT, False, 0, 0)
    cdef const uint8_t* start = text.start
    cdef Py_ssize_t gap
    cdef uint64_t number
    cdef int card, cards, digits, at
    cdef const Numbering* numbering = &notation.numbering
    while text.start < text.end:
        gap = number_gap_at(text)
        text.start += gap
        if gap:
            continue
        reading.fault_at = text.start - start
        digits = take_number(&text, notation.hexadecimal, &number)
        if digits == 0 or (text.start < text.end and not number_gap_at(text)):
            reading.fault = NOT_A_CARD
            break
        # Six hexadecimal digits that are not one card's number are a hand, at a byte a card.
        cards = 1
        if notation.hexadecimal and digits == 6:
            cards += 2 * (number < 256 or card_numbered(numbering, number) == NO_CARD)
        for at in range(cards):
            card = card_numbered(numbering, number >> 16 - 8 * at & 255 if cards > 1 else number)
            if card == NO_CARD:
                reading.fault = NOT_A_CARD
                return reading
            if reading.count < room:
                ids[reading.count] = card
            reading.count += 1
    return reading


cdef inline bint read_seats(
    Notation notation, Span text, bint whole_numbers, Seating* seating, bint whole_marks=False
) noexcept nogil:
    """With `whole_marks`, a lone `??` between separators is a hand, and not one card."""
    cdef Dealt dealt
    seating.count = 0
    return collect(notation, text, whole_numbers, &dealt, seating, whole_marks) and (
        take_seats(&dealt, notation.max_seats, seating)
    )


cdef inline bint has_high_rank(Span text) noexcept nogil:
    cdef const uint8_t* one = <const uint8_t*>memchr(text.start, b"1", size_of(text))
    while one != NULL and one + 1 < text.end:
        if one[1] in b"1234":
            return True
        one = <const uint8_t*>memchr(one + 1, b"1", text.end - one - 1)
    return False


cdef bint collect(
    Notation notation, Span text, bint whole_numbers, Dealt* dealt, Seating* seating,
    bint whole_marks=False,
) noexcept nogil:
    """Read every card of `text`, noting what stands before each."""
    cdef Span group = Span(text.start, text.start)
    cdef int gap = SPACE
    cdef Gap separator = SPACE
    cdef Gap counted = COMMA if has_punctuation(text) else TAB  # then tabs only align
    cdef int blanks = -1 if starts_with(trimmed(text), b"|") and ends_with_pipe(text) else 0
    cdef int count_at_opening = -1, blanks_at_opening = 0  # of a list with no list inside it
    cdef Py_ssize_t size = 0, card
    cdef int styles = 0
    cdef bint is_beside_bracket
    cdef Reading reading
    dealt.count = 0
    seating.culprit, seating.reading.count = text, 0
    while separator != PACKED:
        group.start = group.end + size
        group.end = find_separator(Span(group.start, text.end), &separator, &size)
        reading = read_group(notation, group, whole_numbers, dealt)
        if reading.fault != NO_FAULT and is_split_card(notation, &group, text, dealt):
            reading.fault, reading.count = NO_FAULT, 1
            group.end = find_separator(Span(group.end, text.end), &separator, &size)
        if notation.jokers and reading.count == 1 and not notation.numbered:
            styles |= styles_in(group.start, size_of(group))  # of cards that have a cell each
            if styles == MIXED_STYLES:
                reading.fault, reading.fault_at, group = JACK_OR_JOKER, 0, text
        is_beside_bracket = count_at_opening < 0 and (gap & BRACKET or separator == BRACKET)
        if notation.face_down and is_beside_bracket and is_star(group):
            reading.fault, reading.fault_at = NOT_A_CARD, 0  # "[As Ah Ad]*" won, and hides nothing
        if reading.fault != NO_FAULT:
            seating.flaw, seating.culprit, seating.reading = UNREADABLE, group, reading
            return False
        if dealt.count + reading.count > 3 * notation.max_seats:
            seating.flaw, seating.culprit = TOO_MANY, text
            return False
        if whole_marks and reading.count == 1 and dealt.cards[dealt.count] == FACE_DOWN:
            reading.count = min(3, 3 * notation.max_seats - dealt.count)
            memset(dealt.cards + dealt.count, FACE_DOWN, reading.count)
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


cdef inline Reading read_group(
    Notation notation, Span group, bint whole_numbers, Dealt* dealt
) noexcept nogil:
    cdef uint8_t* ids = dealt.cards + dealt.count
    cdef Py_ssize_t room = MAX_CARDS - dealt.count
    if whole_numbers and not means_nothing(group):
        return read_long_spelling(group.start, size_of(group), ids, room, notation.jokers)
    return notation.read(group, ids, room)


cdef bint is_split_card(Notation notation, Span* group, Span text, Dealt* dealt) noexcept nogil:
    """Whether `group` is half of `('K', 'D')` or `{"rank": 5, "suit": "h"}`. If so, it grows."""
    cdef Span card = group[0]
    cdef Gap separator
    cdef Py_ssize_t size
    cdef Reading reading
    cdef bint braced = starts_with(trimmed(card), b"{")
    if not (braced or (card.start > text.start and (card.start - 1)[0] in b"([")):
        return False
    while card.end < text.end and card.end[0] not in b")]}":
        card.end += 1
    if card.end == text.end or dealt.count == MAX_CARDS:
        return False
    card.end = find_separator(Span(card.end, text.end), &separator, &size)
    reading = notation.read(card, dealt.cards + dealt.count, 1)
    if reading.fault != NO_FAULT or reading.count != 1:
        return False
    group[0] = card
    return True


cdef bint take_seats(const Dealt* dealt, int max_seats, Seating* seating) noexcept nogil:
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
        if seat >= max_seats:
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
