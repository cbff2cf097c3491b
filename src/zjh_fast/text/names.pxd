from libc.stdint cimport uint8_t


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

cdef struct Token:
    uint8_t kind
    uint8_t value

cdef struct Cursor:
    const uint8_t* at
    const uint8_t* end
    Spelling spelling
    int last  # the character before `at`, in the long spelling


cdef Token BYTE_TOKENS[256]  # the short names of one byte that open no longer name; else UNKNOWN

cdef Token walk_names(Cursor* cursor) noexcept nogil


cdef inline Token next_token(Cursor* cursor) noexcept nogil:
    """The longest name at the cursor."""
    if cursor.spelling == SHORT and cursor.at < cursor.end and BYTE_TOKENS[cursor.at[0]].kind:
        cursor.at += 1
        return BYTE_TOKENS[(cursor.at - 1)[0]]
    return walk_names(cursor)
