# cython: boundscheck=False, wraparound=False
"""Every name of a rank, a suit or a card. Letter case and width make no difference."""

from libc.stdint cimport uint32_t

from zjh_fast.text.characters cimport END_OF_TEXT, is_digit, is_letter, next_character

# From the two to the ace: short names, long names and words.
cdef tuple RANKS = (
    ("2", "", "two deuce"),
    ("3", "", "three trey"),
    ("4", "", "four"),
    ("5", "", "five"),
    ("6", "", "six"),
    ("7", "", "seven"),
    ("8", "", "eight"),
    ("9", "", "nine"),
    ("T 10", "0", "ten"),
    ("J", "11", "jack knave"),
    ("Q", "12", "queen"),
    ("K", "13", "king"),
    ("A 1", "14", "ace"),
)
# In the order of their ids: letter, signs, words, and the character of the suit's ace.
cdef tuple SUITS = (
    ("d", "♦ ♢ 方块 方片 方塊 方", "diamond diamonds", "🃁"),
    ("c", "♣ ♧ 梅花 草花 梅 草", "club clubs", "🃑"),
    ("h", "♥ ♡ ❤ 红桃 红心 紅桃 紅心 红 紅", "heart hearts", "🂱"),
    ("s", "♠ ♤ 黑桃 黑", "spade spades", "🂡"),
)
# Short names, and the words that go with "joker".
cdef tuple JOKERS = (
    (BLACK_JOKER, "BJ 小王 小鬼 🃏", "black small little"),
    (RED_JOKER, "RJ 大王 大鬼 🂿", "red big"),
)
# How far each rank's character is from the ace's. Unicode has a knight between jack and queen.
cdef tuple FROM_THE_ACE = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 0)

cdef str SPACES = " \t\r\n\v\f\u00a0\u2028\u2029\u202f\u205f\u3000、"
# Brackets and quotes are gaps so that a printed list reads as its cards, and so are the words
# of `the Five of Diamonds` and of `Card(rank='A', suit='spades')`.
cdef str MARKS = ",;|/-_+[](){}'\"·‘’“”【】–—"
cdef str FILLERS = "the of card rank value suit : ="


# The names make a tree for each spelling, whose nodes lie in one hash table.
cdef enum:
    SLOT_BITS = 11
    SLOTS = 1 << SLOT_BITS
    CHARACTER_BITS = 21

cdef struct Node:
    uint32_t key  # its parent's slot and its own character; 0 in an empty slot
    Token token  # UNKNOWN unless a name ends here
    uint8_t branches

cdef Node NODES[SLOTS]


cdef int define_names() except -1:
    for rank, (short_names, long_names, words) in enumerate(RANKS):
        define(short_names.split(), SHORT, RANK, rank)
        define(long_names.split(), LONG, RANK, rank)
        define(words.split(), LONG, RANK_WORD, rank)
    for suit, (letter, signs, words, ace) in enumerate(SUITS):
        define(letter, SHORT, SUIT_LETTER, suit)
        define(signs.split(), SHORT, SUIT_SIGN, suit)
        define(words.split(), LONG, SUIT_WORD, suit)
        for rank, step in enumerate(FROM_THE_ACE):
            define(chr(ord(ace) + step), SHORT, CARD, 4 * rank + suit)
    for card, short_names, words in JOKERS:
        define(short_names.split(), SHORT, CARD, card)
        for word in words.split():
            for gap in ("", " ", "_", "-"):
                define([f"{word}{gap}joker", f"joker{gap}{word}"], LONG, CARD, card)
    define([*SPACES, *map(chr, range(0x2000, 0x200B))], SHORT, SPACE, 0)
    define(MARKS, SHORT, PUNCTUATION, 0)
    define(FILLERS.split(), LONG, PUNCTUATION, 0)
    for byte in range(128):
        if not NODES[slot_of(SHORT, byte)].branches:
            BYTE_TOKENS[byte] = NODES[slot_of(SHORT, byte)].token
    return 0


cdef int define(names, Spelling spelling, Kind kind, int value) except -1:
    """A short name is part of the long spelling too."""
    cdef unsigned root, slot, parent
    cdef Py_UCS4 character
    for name in names:
        for root in range(spelling, LONG + 1):
            slot = root
            for character in <str>name:
                parent, slot = slot, slot_of(slot, character)
                NODES[parent].branches = True
                NODES[slot].key = key_of(parent, character)
            NODES[slot].token = Token(kind, value)
    return 0


cdef Token walk_names(Cursor* cursor) noexcept nogil:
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


# No branch has this key, which only keeps the slots of the roots from being taken.
NODES[<int>SHORT].key = NODES[<int>LONG].key = 1
define_names()
