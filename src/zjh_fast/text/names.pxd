# Cuts UTF-8 text into the names that names.pyx lists.

from libc.stdint cimport uint8_t, uint32_t


# Each is the root of a tree of names, whose branches are characters.
cdef enum Spelling:
    SHORT = 1  # `As`, `黑桃456`: names run together, and digits are read one by one
    LONG = 2  # also `Ace of Spades` and `S13`: a word or a number is read whole

cdef enum Kind:
    UNKNOWN
    END
    SPACE  # the only gap over which a suit goes on to cover the next word
    PUNCTUATION
    RANK
    RANK_WORD
    SUIT_LETTER
    SUIT_WORD
    SUIT_SIGN  # a symbol or a Chinese name
    CARD

cdef enum:
    BLACK_JOKER = 52
    RED_JOKER = 53

cdef enum:
    SLOT_BITS = 11
    SLOTS = 1 << SLOT_BITS
    CHARACTER_BITS = 21
    END_OF_TEXT = 0x110000
    BROKEN_UTF8 = 0xFFFD

cdef struct Token:
    uint8_t kind
    uint8_t value

cdef struct Node:
    uint32_t key  # its parent's slot and its own character; 0 in an empty slot
    Token token  # UNKNOWN unless a name ends here
    uint8_t branches

cdef struct Cursor:
    const uint8_t* at
    const uint8_t* end
    Spelling spelling
    int last  # the character before `at`, in the long spelling


cdef Node NODES[SLOTS]
cdef Token BYTE_TOKENS[256]  # the short names of one byte that open no longer name; else UNKNOWN


cdef inline Token next_token(Cursor* cursor) noexcept nogil:
    """The longest name at the cursor."""
    if cursor.spelling == SHORT and cursor.at < cursor.end and BYTE_TOKENS[cursor.at[0]].kind:
        cursor.at += 1
        return BYTE_TOKENS[(cursor.at - 1)[0]]
    return walk_names(cursor)


cdef inline Token walk_names(Cursor* cursor) noexcept nogil:
    cdef int before = cursor.last, first = next_character(cursor), length = 1, tried = 1
    if first == END_OF_TEXT:
        return Token(END, 0)
    cdef unsigned slot = slot_of(cursor.spelling, first)
    cdef Token token = NODES[slot].token
    cdef Cursor ahead = cursor[0]
    while NODES[slot].branches:
        slot = slot_of(slot, next_character(&ahead))
        tried += 1
        if NODES[slot].token.kind != UNKNOWN:
            token, cursor[0], length = NODES[slot].token, ahead, tried
    if cursor.spelling == LONG and not is_whole(before, first, length, cursor[0]):
        return Token(UNKNOWN, 0)
    return token


cdef inline unsigned slot_of(unsigned parent, int character) noexcept nogil:
    """Where a branch is, or else the empty slot where it would go."""
    cdef uint32_t key = key_of(parent, character)
    cdef unsigned slot = <uint32_t>(key * 2654435761U) >> (32 - SLOT_BITS)
    while NODES[slot].key and NODES[slot].key != key:
        slot = (slot + 1) & (SLOTS - 1)
    return slot


cdef inline uint32_t key_of(unsigned parent, int character) noexcept nogil:
    return parent << CHARACTER_BITS | (character | 0x20 if is_letter(character) else character)


cdef inline bint is_whole(int before, int first, int length, Cursor cursor) noexcept nogil:
    """`S123` has no 12 in it, and `Kings` no king."""
    cdef int last = cursor.last, after = next_character(&cursor)
    if is_digit(last) and is_digit(after):
        return False
    return length == 1 or not (are_one_word(before, first) or are_one_word(last, after))


cdef inline bint are_one_word(int left, int right) noexcept nogil:
    """Two letters are, unless a capital follows a small one, as in `AceOfSpades`."""
    return is_letter(left) and is_letter(right) and left & 0x20 <= right & 0x20


cdef inline bint is_letter(int character) noexcept nogil:
    return <unsigned>((character | 0x20) - 0x61) < 26


cdef inline bint is_digit(int character) noexcept nogil:
    return <unsigned>(character - 0x30) < 10


cdef inline int next_character(Cursor* cursor) noexcept nogil:
    """The next visible character, with full-width forms narrowed to ASCII."""
    cdef int code
    while cursor.at < cursor.end:
        code = cursor.at[0]
        if code < 0x80:
            cursor.at += 1
        else:
            code = decode_wide(cursor)
            if 0xFF01 <= code <= 0xFF5E:
                code -= 0xFEE0
            elif is_invisible(code):
                continue
        cursor.last = code
        return code
    return END_OF_TEXT


cdef inline int decode_wide(Cursor* cursor) noexcept nogil:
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
    # Of the longer characters, only those from U+1F000 are cards.
    if at[0] == 0xF0 and left >= 4 and at[1] == 0x9F and at[2] >> 6 == 2 and at[3] >> 6 == 2:
        cursor.at += 4
        return 0x1F000 | (at[2] & 0x3F) << 6 | at[3] & 0x3F
    cursor.at += 1
    return BROKEN_UTF8


cdef inline bint is_invisible(int code) noexcept nogil:
    """Emoji selectors, byte order marks and the zero-width marks that pasting brings along."""
    return code in (0xFE0E, 0xFE0F, 0xFEFF, 0x2060) or 0x200B <= code <= 0x200F
