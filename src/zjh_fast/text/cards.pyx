# cython: boundscheck=False, wraparound=False
"""Reads cards as people write them: `As`, `SA`, `10♥`, `Ａ♠`, `黑桃456`."""

from zjh_fast.errors import quote


cdef enum Kind:
    UNKNOWN
    END
    GAP
    RANK
    SUIT_LETTER
    SUIT_SIGN  # a symbol or a Chinese name

cdef enum:
    DIAMONDS, CLUBS, HEARTS, SPADES

# The value of a GAP. Only a space lets a suit go on to cover the next word.
cdef enum:
    SPACE, PUNCTUATION

cdef enum:
    TEN = 8
    ACE = 12
    END_OF_TEXT = 0x110000
    BROKEN_UTF8 = 0xFFFD

cdef struct Cursor:
    const uint8_t* at
    const uint8_t* end

cdef struct Token:
    Kind kind
    int value

cdef Token BYTE_TOKENS[256]  # UNKNOWN beyond ASCII


cdef void define(str characters, Kind kind, int value):
    for character in characters:
        BYTE_TOKENS[ord(character)] = Token(kind, value)


cdef void define_ascii_tokens():
    for rank, letter in enumerate("23456789TJQKA"):
        define(letter + letter.lower(), RANK, rank)
    for suit, letter in enumerate("DCHS"):
        define(letter + letter.lower(), SUIT_LETTER, suit)
    define("1", RANK, ACE)
    define(" \t\r\n\v\f", GAP, SPACE)
    # Brackets and quotes are gaps so that a printed list reads as its cards.
    define(",;|/-_+[](){}'\"", GAP, PUNCTUATION)


define_ascii_tokens()


cdef Reading read_cards(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, Py_ssize_t room
) noexcept nogil:
    if room >= 3 and read_usual_hand(text, size, ids):
        return Reading(3, 0b111, NO_FAULT, 0)
    return read_any_cards(text, size, ids, room)


cdef inline bint read_usual_hand(const uint8_t* text, Py_ssize_t size, uint8_t* ids) noexcept nogil:
    """`As Kh Qd`, the form that programs write, needs no tokenizing."""
    cdef Token rank, suit
    cdef int card
    if size != 8 or text[2] != b" " or text[5] != b" ":
        return False
    for card in range(3):
        rank, suit = BYTE_TOKENS[text[3 * card]], BYTE_TOKENS[text[3 * card + 1]]
        if rank.kind != RANK or suit.kind != SUIT_LETTER:
            return False
        ids[card] = 4 * rank.value + suit.value
    return True


cdef Reading read_any_cards(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, Py_ssize_t room
) noexcept nogil:
    cdef Cursor cursor = Cursor(text, text + size)
    cdef Reading reading = Reading(0, 0, NO_FAULT, 0)
    cdef Token token, partner
    cdef Token cover = Token(UNKNOWN, 0)  # a leading suit, which further ranks may share
    cdef bint after_gap = True
    cdef int card

    while cursor.at < cursor.end:
        reading.fault_at = cursor.at - text
        token = next_token(&cursor)
        if token.kind == GAP or token.kind == END:
            after_gap = True
            if token.value == PUNCTUATION:
                cover.kind = UNKNOWN
            continue

        if is_suit(token):
            partner = token_after_gaps(&cursor)
            if partner.kind != RANK:
                reading.fault = NOT_A_CARD if partner.kind == UNKNOWN else MISSING_RANK
                break
            cover = token
            card = 4 * partner.value + token.value
        elif token.kind != RANK:
            reading.fault = NOT_A_CARD
            break
        elif is_suit(cover) and (not after_gap or covers_next_word(cover, cursor)):
            card = 4 * token.value + cover.value
        else:
            partner = token_after_gaps(&cursor)
            if not is_suit(partner):
                reading.fault = NOT_A_CARD if partner.kind == UNKNOWN else MISSING_SUIT
                break
            cover.kind = UNKNOWN
            card = 4 * token.value + partner.value

        if reading.count < room:
            ids[reading.count] = card
        if after_gap and reading.count < 64:
            reading.word_starts |= (<uint64_t>1) << reading.count
        reading.count += 1
        after_gap = False
    return reading


cdef inline bint is_suit(Token token) noexcept nogil:
    return token.kind == SUIT_LETTER or token.kind == SUIT_SIGN


cdef bint covers_next_word(Token cover, Cursor cursor) noexcept nogil:
    """`♠A K Q` is three spades, but `SA K Q` lacks suits and `♠A K♥` has its own."""
    if cover.kind != SUIT_SIGN:
        return False
    cdef Token last = Token(RANK, 0)
    cdef Token token = next_token(&cursor)
    while token.kind == RANK or is_suit(token):
        last = token
        token = next_token(&cursor)
    return last.kind == RANK


cdef inline Token token_after_gaps(Cursor* cursor) noexcept nogil:
    cdef Token token = next_token(cursor)
    while token.kind == GAP:
        token = next_token(cursor)
    return token


cdef inline Token next_token(Cursor* cursor) noexcept nogil:
    cdef int character = next_character(cursor)
    if character == u"1" and accept(cursor, u"0"):
        return Token(RANK, TEN)
    if character < 128:
        return BYTE_TOKENS[character]
    return wide_token(cursor, character)


cdef inline Token wide_token(Cursor* cursor, int code) noexcept nogil:
    """A Chinese suit is known by its first character; its second may be left out."""
    if code == END_OF_TEXT:
        return Token(END, 0)
    cdef Py_UCS4 character = code
    if character == u"黑":
        accept(cursor, u"桃")
        return Token(SUIT_SIGN, SPADES)
    if character in u"红紅":
        accept(cursor, u"桃") or accept(cursor, u"心")
        return Token(SUIT_SIGN, HEARTS)
    if character in u"梅草":
        accept(cursor, u"花")
        return Token(SUIT_SIGN, CLUBS)
    if character == u"方":
        accept(cursor, u"块") or accept(cursor, u"片") or accept(cursor, u"塊")
        return Token(SUIT_SIGN, DIAMONDS)
    if character in u"♠♤":
        return Token(SUIT_SIGN, SPADES)
    if character in u"♥♡❤":
        return Token(SUIT_SIGN, HEARTS)
    if character in u"♣♧":
        return Token(SUIT_SIGN, CLUBS)
    if character in u"♦♢":
        return Token(SUIT_SIGN, DIAMONDS)
    if character in u"\u00a0\u2028\u2029\u202f\u205f\u3000、" or 0x2000 <= code <= 0x200A:
        return Token(GAP, SPACE)
    if character in u"·‘’“”【】–—":
        return Token(GAP, PUNCTUATION)
    return Token(UNKNOWN, 0)


cdef inline bint accept(Cursor* cursor, Py_UCS4 wanted) noexcept nogil:
    """Step over the next character if it is this one."""
    cdef Cursor ahead = cursor[0]
    if next_character(&ahead) != <int>wanted:
        return False
    cursor.at = ahead.at
    return True


cdef inline int next_character(Cursor* cursor) noexcept nogil:
    """The next visible character, with full-width forms narrowed to ASCII."""
    cdef int code
    while cursor.at < cursor.end:
        code = cursor.at[0]
        if code < 0x80:
            cursor.at += 1
            return code
        code = decode_wide(cursor)
        if 0xFF01 <= code <= 0xFF5E:
            return code - 0xFEE0
        if not is_invisible(code):
            return code
    return END_OF_TEXT


cdef inline int decode_wide(Cursor* cursor) noexcept nogil:
    """Two or three bytes of UTF-8. No card is written with a longer character."""
    cdef const uint8_t* at = cursor.at
    cdef Py_ssize_t left = cursor.end - at
    cdef int code
    if at[0] >> 4 == 0xE and left >= 3 and at[1] >> 6 == 2 and at[2] >> 6 == 2:
        cursor.at += 3
        code = (at[0] & 0x0F) << 12 | (at[1] & 0x3F) << 6 | at[2] & 0x3F
        return code if code >= 0x800 else BROKEN_UTF8
    if 0xC2 <= at[0] <= 0xDF and left >= 2 and at[1] >> 6 == 2:
        cursor.at += 2
        return (at[0] & 0x1F) << 6 | at[1] & 0x3F
    cursor.at += 1
    return BROKEN_UTF8


cdef inline bint is_invisible(int code) noexcept nogil:
    """Emoji selectors, byte order marks and the zero-width marks that pasting brings along."""
    return code in (0xFE0E, 0xFE0F, 0xFEFF, 0x2060) or 0x200B <= code <= 0x200F


cdef tuple JOKERS = ("jok", "王", "鬼", "🃏", "🂿", "🃟")


cdef str describe_fault(const uint8_t* text, Py_ssize_t size, Reading reading):
    cdef str before = (<const char*>text)[:reading.fault_at].decode("utf-8", "replace")
    cdef str rest = (<const char*>text)[reading.fault_at:size].decode("utf-8", "replace")
    cdef str whole = (before + rest).strip(" \t\r\n")
    cdef str word = rest.partition(" ")[0].partition(",")[0].rstrip("\r\n")
    cdef str subject = quote(word) if word == whole else f"{quote(word)} in {quote(whole)}"

    if any([name in word.lower() for name in JOKERS]):
        return f"{subject} is a joker, and this game has none"
    if reading.fault == MISSING_SUIT:
        return f"{subject} has no suit; write cards like As, A♠ or 黑桃A"
    if reading.fault == MISSING_RANK:
        return f"{subject} has a suit with no rank"
    return f"{subject} is not a card; write cards like As, 10♥ or 黑桃A"
