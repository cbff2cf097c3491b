# cython: boundscheck=False, wraparound=False
"""Every name of a rank, a suit or a card. Letter case and width make no difference."""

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


# No branch has this key, which only keeps the slots of the roots from being taken.
NODES[<int>SHORT].key = NODES[<int>LONG].key = 1
define_names()
