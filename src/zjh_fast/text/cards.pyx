# cython: boundscheck=False, wraparound=False
"""Reads cards as people write them: `As`, `SA`, `10♥`, `黑桃456`, `the Five of Diamonds`."""

from libc.string cimport memcmp, memcpy, memset

from zjh_fast.text.names cimport (
    BLACK_JOKER,
    CARD,
    END,
    LONG,
    PUNCTUATION,
    RANK,
    RANK_WORD,
    SHORT,
    SPACE,
    SUIT_LETTER,
    SUIT_SIGN,
    UNKNOWN,
    Cursor,
    Token,
    next_token,
)
from zjh_fast.text.spans cimport Span, size_of, starts_with

from zjh_fast.errors import quote


cdef enum:
    SUIT_NAME_SIZE = 6  # in UTF-8

cdef struct Remarks:
    bint doubled  # a suit covers one rank twice running, as it would in `S11`
    int styles  # the bits of Style, if jokers are wanted

cdef uint8_t SUIT_NAMES[4][SUIT_NAME_SIZE]
# The four differ in their second byte. Any other byte gives a suit that then fails to match.
cdef uint8_t SUIT_BY_SECOND_BYTE[256]
cdef uint8_t SUIT_BY_LAST_BYTE[256]  # of a symbol

cdef tuple LIKE_A_JOKER = ("jok", "王", "鬼", "🃏", "🂿", "🃟")


cdef Reading read_cards(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, Py_ssize_t room, bint jokers=False
) noexcept nogil:
    cdef uint64_t word_starts = 1
    if room >= 3 and read_usual_hand(text, size, ids):
        return Reading(3, 0b111 if size == 8 else 1, NO_FAULT, jokers, 0, 0)
    if room >= 3 and read_printed_hand(Span(text, text + size), ids, &word_starts):
        return Reading(3, word_starts, NO_FAULT, jokers, 0, 0)
    return read_either_spelling(text, size, ids, room, jokers)


cdef Reading read_either_spelling(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, Py_ssize_t room, bint jokers
) noexcept nogil:
    cdef Remarks remarks = Remarks(False, 0)
    cdef Cursor cursor = Cursor(text, text + size, SHORT, 0)
    cdef Reading first = read_tokens(cursor, ids, room, jokers, &remarks)
    cdef bint failed = first.fault or remarks.doubled
    if not failed and first.count <= room:
        return first
    cdef Reading second = read_long_spelling(text, size, ids, 0, jokers)
    if second.fault:
        return second if first.fault and tells_more(second, first) else first
    if second.count == 0 or not (failed or second.count == room):
        return first
    return read_long_spelling(text, size, ids, room, jokers)


cdef inline bint tells_more(Reading second, Reading first) noexcept nogil:
    if second.fault == UNWANTED_JOKER:
        return first.fault != UNWANTED_JOKER and second.fault_at >= first.fault_at
    return second.count > 0 and second.fault_at > first.fault_at


cdef Reading read_long_spelling(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, Py_ssize_t room, bint jokers
) noexcept nogil:
    cdef Remarks remarks = Remarks(False, 0)
    return read_tokens(Cursor(text, text + size, LONG, 0), ids, room, jokers, &remarks)


cdef int styles_in(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef Remarks remarks = Remarks(False, 0)
    if read_tokens(Cursor(text, text + size, SHORT, 0), NULL, 0, True, &remarks).fault:
        remarks.styles = 0
        read_tokens(Cursor(text, text + size, LONG, 0), NULL, 0, True, &remarks)
    return remarks.styles


cdef bint read_printed_hand(Span text, uint8_t* ids, uint64_t* word_starts) noexcept nogil:
    cdef bint chinese = size_of(text) > 3 * SUIT_NAME_SIZE
    cdef uint8_t rank, suit
    cdef int card
    for card in range(3):
        if starts_with(text, b" "):
            word_starts[0] |= 1 << card
            text.start += 1
        if chinese:
            suit = take_suit_name(&text)
            rank = take_rank(&text)
        else:
            rank = take_rank(&text)
            suit = take_symbol(&text)
        if rank | suit == NO_CARD:
            return False
        ids[card] = rank | suit
    return text.start == text.end


# Each of these gives its part of a card's id, or NO_CARD, which survives being or-ed.
cdef inline uint8_t take_rank(Span* text) noexcept nogil:
    if text.start == text.end:
        return NO_CARD
    cdef uint8_t first = text.start[0]
    cdef bint ten = size_of(text[0]) > 1 and (first == b"1") & (text.start[1] == b"0")
    text.start += 1 + ten
    return diamond_of(first + ten * (ord("T") - ord("1")))


cdef inline uint8_t take_suit_name(Span* text) noexcept nogil:
    if size_of(text[0]) < SUIT_NAME_SIZE:
        return NO_CARD
    cdef const uint8_t* name = text.start
    cdef uint8_t suit = SUIT_BY_SECOND_BYTE[name[1]]
    text.start += SUIT_NAME_SIZE
    return NO_CARD if memcmp(name, SUIT_NAMES[suit], SUIT_NAME_SIZE) else suit


cdef inline uint8_t take_symbol(Span* text) noexcept nogil:
    if size_of(text[0]) < 3 or not starts_with(text[0], b"\xe2\x99"):
        return NO_CARD
    text.start += 3
    return SUIT_BY_LAST_BYTE[(text.start - 1)[0]]


cdef inline Reading read_tokens(
    Cursor cursor, uint8_t* ids, Py_ssize_t room, bint jokers, Remarks* remarks
) noexcept nogil:
    cdef Reading reading = Reading(0, 0, NO_FAULT, jokers, 0, 0)
    cdef const uint8_t* text = cursor.at
    cdef Token token
    cdef Token cover = Token(UNKNOWN, 0)  # a leading suit, which further ranks may share
    cdef bint after_gap = True
    cdef Py_ssize_t word_at = 0  # the start of the last card that followed a gap
    cdef int card = NO_CARD

    while cursor.at < cursor.end:
        reading.fault_at = cursor.at - text
        token = next_token(&cursor)
        if is_gap(token) or token.kind == END:
            after_gap = True
            if token.kind == PUNCTUATION:
                cover.kind = UNKNOWN
            continue
        if after_gap:
            word_at = reading.fault_at
        if token.kind == RANK and is_suit(cover) and (not after_gap or reaches(cover, cursor)):
            remarks.doubled |= card == 4 * token.value + cover.value
            card = 4 * token.value + cover.value
        else:
            card = take_card(token, &cursor, &reading)
            if jokers:
                remarks.styles |= style_of(token, card)
            cover = token
        if reading.fault:
            if cursor.spelling == LONG:  # `9 of Harts` fails after its H, yet is all to blame
                reading.fault_at = word_at
                reading.fault_size = cursor.at - text - word_at
            return reading
        if reading.count < room:
            ids[reading.count] = card
        if after_gap and reading.count < 64:
            reading.word_starts |= (<uint64_t>1) << reading.count
        reading.count += 1
        after_gap = False
    if jokers and remarks.styles == MIXED_STYLES:
        reading.fault, reading.fault_at = JACK_OR_JOKER, cursor.end - text
    return reading


cdef inline int style_of(Token first, int card) noexcept nogil:
    if first.kind == SUIT_LETTER:
        return HAS_SJ if card == JACK_OF_SPADES else 0
    return HAS_OTHER_STYLE if card < BLACK_JOKER else 0


cdef inline int take_card(Token token, Cursor* cursor, Reading* reading) noexcept nogil:
    """The card that `token` is, or makes with the next name. Else the reading has a fault."""
    cdef Token rank = token, suit = token, partner
    if token.kind == CARD:
        if token.value >= BLACK_JOKER and not reading.jokers:
            reading.fault = UNWANTED_JOKER
        return token.value
    if token.kind == UNKNOWN:
        reading.fault = NOT_A_CARD
        return NO_CARD
    partner = next_token(cursor)
    while is_gap(partner):
        partner = next_token(cursor)
    if is_suit(token):
        rank = partner
    else:
        suit = partner
    if partner.kind in (UNKNOWN, CARD):
        reading.fault = NOT_A_CARD
    elif not is_rank(rank):
        reading.fault = MISSING_RANK
    elif not is_suit(suit):
        reading.fault = MISSING_SUIT
    elif rank.kind == RANK_WORD and suit.kind == SUIT_LETTER:  # `Jack D` is somebody
        reading.fault = NOT_A_CARD
    elif cursor.spelling == LONG and token.kind == SUIT_SIGN and is_in_a_run(cursor[0]):
        reading.fault = NOT_A_CARD
    return 4 * rank.value + suit.value


cdef bint is_in_a_run(Cursor cursor) noexcept nogil:
    """Whether 11 to 14 has just been read where people pack single ranks: `方块12梅花34`."""
    return (cursor.at - 2)[0] == b"1" and cursor.last != b"0" and is_suit(next_token(&cursor))


cdef inline bint is_gap(Token token) noexcept nogil:
    return token.kind in (SPACE, PUNCTUATION)


cdef inline bint is_rank(Token token) noexcept nogil:
    return token.kind in (RANK, RANK_WORD)


cdef inline bint is_suit(Token token) noexcept nogil:
    return SUIT_LETTER <= token.kind <= SUIT_SIGN


cdef bint reaches(Token cover, Cursor cursor) noexcept nogil:
    """`♠A K Q` is three spades, but `SA K Q` lacks suits and `♠A K♥` has its own."""
    if cover.kind != SUIT_SIGN:
        return False
    cdef Token last = Token(RANK, 0)
    cdef Token token = next_token(&cursor)
    while token.kind == RANK or is_suit(token):
        last = token
        token = next_token(&cursor)
    return last.kind == RANK


cdef str describe_fault(const uint8_t* text, Py_ssize_t size, Reading reading):
    cdef Py_ssize_t end = reading.fault_at + max(reading.fault_size - 1, 0)
    while end < size and text[end] not in b" ,":
        end += 1
    cdef str whole = (<const char*>text)[:size].decode("utf-8", "replace").strip(" \t\r\n")
    cdef str word = (<const char*>text)[reading.fault_at:end].decode("utf-8", "replace")
    word = word.rstrip("\r\n")
    cdef str subject = quote(word) if word == whole else f"{quote(word)} in {quote(whole)}"

    if reading.fault == JACK_OR_JOKER:
        return describe_jack_or_joker(whole)
    if reading.fault == UNWANTED_JOKER or any([name in word.lower() for name in LIKE_A_JOKER]):
        if reading.jokers:
            return f"{subject} does not say which joker; write BJ or 小王, and RJ or 大王"
        return f"{subject} is a joker, and this game has none"
    if reading.fault == MISSING_SUIT:
        return f"{subject} has no suit; write cards like As, A♠ or 黑桃A"
    if reading.fault == MISSING_RANK:
        return f"{subject} has a suit with no rank"
    return f"{subject} is not a card; write cards like As, 10♥ or 黑桃A"


cdef str describe_jack_or_joker(cards):
    return (
        f"SJ in {quote(cards)} could be the small joker or the jack of spades; "
        "write BJ or 小王 for the joker, or Js for the jack"
    )


cdef int learn_usual_forms() except -1:
    """The short cuts ask the tokens what each card is, so that the two cannot disagree."""
    cdef uint8_t pair[2]
    cdef uint8_t first, second, card = NO_CARD
    cdef bytes name, characters = b"123456789TJQKASHCDtjqkashcd"
    cdef Reading reading
    memset(CARD_BY_PAIR, NO_CARD, 65536)
    for first in characters:
        for second in characters:
            pair[0], pair[1] = first, second
            reading = read_cards(pair, 2, &card, 1)
            if reading.fault == NO_FAULT and reading.count == 1 and styles_in(pair, 2) != HAS_SJ:
                CARD_BY_PAIR[first | second << 8] = card
    for two in ("方块2", "梅花2", "红桃2", "黑桃2"):
        name = two.encode()
        read_cards(name, len(name), &card, 1)
        memcpy(SUIT_NAMES[card], <const char*>name, SUIT_NAME_SIZE)
        SUIT_BY_SECOND_BYTE[name[1]] = card
    memset(SUIT_BY_LAST_BYTE, NO_CARD, 256)
    for two in ("2♦", "2♣", "2♥", "2♠"):
        name = two.encode()
        read_cards(name, len(name), &SUIT_BY_LAST_BYTE[name[3]], 1)
    return 0


learn_usual_forms()
