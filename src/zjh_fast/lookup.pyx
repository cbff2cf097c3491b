# cython: boundscheck=False, wraparound=False, cdivision=True
"""Builds the table of all 22,100 hands: the one place that says which hand is stronger."""

from functools import lru_cache

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.string cimport memset

from zjh_fast.errors import quote
from zjh_fast.ranking import Ranking

# A sort key has four digits: category, three ranks in base 13, and the deciding suit.
cdef enum:
    RANK_KEYS = 13 * 13 * 13
    KEY_COUNT = 6 * RANK_KEYS * 4

cdef struct Options:
    int a23_key
    bint straight_beats_flush
    int suits_for_special  # how many suits make a 2-3-5 special

# Other straights are keyed by twice their top rank, which leaves gaps for A-2-3.
cdef dict A23_KEYS = {"lowest": 0, "second": 2 * ACE - 1, "highest": 2 * ACE + 1}
cdef dict SUITS_FOR_SPECIAL = {"offsuit": 2, "rainbow": 3, None: 4}
cdef dict CYCLES = {"knockout": KNOCKOUT, "promote": PROMOTE, "void": VOID}


@cython.final
cdef class Lookup:
    """Owns the table of one ranking. It never changes once built."""

    def __cinit__(self, ranking):
        cdef Options options
        options.a23_key = A23_KEYS[ranking.a23]
        options.straight_beats_flush = ranking.straight_beats_flush
        options.suits_for_special = SUITS_FOR_SPECIAL[ranking.special_235]

        self.ranking = ranking
        self.ranked = <RankedHands*>PyMem_Calloc(1, sizeof(RankedHands))
        if self.ranked == NULL:
            raise MemoryError
        self.ranked.cycle = CYCLES[ranking.cycle]
        self.ranked.suits_count = ranking.suit_order is not None
        for priority, letter in enumerate(reversed(ranking.suit_order or "shcd")):
            self.ranked.suit_priority["dchs".index(letter)] = priority
        rank_every_hand(self.ranked, &options)

    def __dealloc__(self):
        PyMem_Free(self.ranked)


cdef object cached_lookup = lru_cache(maxsize=32)(Lookup)


def lookup_for(ranking):
    """The table of a Ranking or of a preset's name, built on first use."""
    if isinstance(ranking, str):
        ranking = Ranking.preset(ranking)
    elif not isinstance(ranking, Ranking):
        raise TypeError(f"expected a Ranking or a preset's name, not {quote(ranking)}")
    return cached_lookup(ranking)


cdef void rank_every_hand(RankedHands* ranked, const Options* options) noexcept nogil:
    """Keys are small enough to count through, so the dense ranks need no sort."""
    cdef uint16_t strength_by_key[KEY_COUNT]
    cdef int high, middle, low, key
    cdef int index = 0, strength = 0
    cdef Entry entry

    memset(strength_by_key, 0, sizeof(strength_by_key))
    for high in range(DECK_SIZE):
        for middle in range(high):
            for low in range(middle):
                key = sort_key(ranked, options, high, middle, low)
                strength_by_key[key] = 1
                ranked.by_hand[index] = key
                index += 1

    for key in range(KEY_COUNT):
        strength += strength_by_key[key]
        strength_by_key[key] = strength

    index = 0
    for high in range(DECK_SIZE):
        for middle in range(high):
            for low in range(middle):
                entry = strength_by_key[ranked.by_hand[index]]
                entry |= classify(high, middle, low) << CATEGORY_SHIFT
                if is_special_235(options, high, middle, low):
                    entry |= SPECIAL_BIT
                ranked.by_hand[index] = entry
                store_in_every_order(ranked, high, middle, low, entry)
                index += 1


cdef inline int sort_key(
    const RankedHands* ranked, const Options* options, int high, int middle, int low
) noexcept nogil:
    cdef int category = classify(high, middle, low)
    cdef int top = high >> 2, second = middle >> 2, third = low >> 2
    cdef int ranks = (top * 13 + second) * 13 + third
    cdef int suit = priority(ranked, high)

    if category == LEOPARD:
        suit = 0
    elif category == PAIR and top == second:
        ranks = second * 13 + third
        suit = max(priority(ranked, high), priority(ranked, middle))
    elif category == PAIR:
        ranks = second * 13 + top
        suit = max(priority(ranked, middle), priority(ranked, low))
    elif category == STRAIGHT or category == STRAIGHT_FLUSH:
        ranks = 2 * top if top - third == 2 else options.a23_key
        if ranks == 0:  # the ace plays low, so the three is the top card
            suit = priority(ranked, middle)

    if options.straight_beats_flush and (category == STRAIGHT or category == FLUSH):
        category = STRAIGHT + FLUSH - category
    return (category * RANK_KEYS + ranks) * 4 + suit


cdef inline int priority(const RankedHands* ranked, int card) noexcept nogil:
    return ranked.suit_priority[card & 3] if ranked.suits_count else 0


cdef inline bint is_special_235(
    const Options* options, int high, int middle, int low
) noexcept nogil:
    if high >> 2 != FIVE or middle >> 2 != THREE or low >> 2 != TWO:
        return False
    cdef int a = high & 3, b = middle & 3, c = low & 3
    return 1 + (b != a) + (c != a and c != b) >= options.suits_for_special


cdef inline void store_in_every_order(
    RankedHands* ranked, int a, int b, int c, Entry entry
) noexcept nogil:
    ranked.by_cards[a << 12 | b << 6 | c] = entry
    ranked.by_cards[a << 12 | c << 6 | b] = entry
    ranked.by_cards[b << 12 | a << 6 | c] = entry
    ranked.by_cards[b << 12 | c << 6 | a] = entry
    ranked.by_cards[c << 12 | a << 6 | b] = entry
    ranked.by_cards[c << 12 | b << 6 | a] = entry
