cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "lookup.h" nogil:
    enum:
        SUITED_CARDS "ZJH_SUITED_CARDS"
        MAX_CARDS "ZJH_MAX_CARDS"
        MAX_HANDS "ZJH_MAX_HANDS"
        MAX_SEATS "ZJH_MAX_SEATS"
        MAX_STRENGTH "ZJH_MAX_STRENGTH"
        CATEGORY_SHIFT "ZJH_CATEGORY_SHIFT"
        SPECIAL_BIT "ZJH_SPECIAL_BIT"

    enum:
        HIGH_CARD "ZJH_HIGH_CARD"
        PAIR "ZJH_PAIR"
        STRAIGHT "ZJH_STRAIGHT"
        FLUSH "ZJH_FLUSH"
        STRAIGHT_FLUSH "ZJH_STRAIGHT_FLUSH"
        LEOPARD "ZJH_LEOPARD"
        SAFE_LEOPARD "ZJH_SAFE_LEOPARD"

    enum:
        KNOCKOUT "ZJH_KNOCKOUT"
        PROMOTE "ZJH_PROMOTE"
        VOID "ZJH_VOID"

    ctypedef uint16_t Entry "zjh_entry"

    ctypedef struct RankedHands "zjh_ranked_hands":
        Entry by_hand[24805]
        Entry by_cards[262144]
        uint64_t deck
        int seats
        bint by_formula
        int cycle
        bint suits_count
        uint8_t suit_priority[4]

    unsigned strength_of "zjh_strength"(Entry entry)
    unsigned category_of "zjh_category"(Entry entry)
    bint is_special "zjh_is_special"(Entry entry)
    bint is_prey "zjh_is_prey"(Entry entry)
    unsigned hand_index "zjh_hand_index"(unsigned high, unsigned middle, unsigned low)
    Entry entry_of "zjh_entry_of"(const RankedHands* ranked, unsigned a, unsigned b, unsigned c)
    int compare_entries "zjh_compare"(Entry a, Entry b)
    int contenders_among "zjh_contenders"(const Entry* entries, size_t count, int cycle)
    unsigned standing_of "zjh_standing"(Entry entry, int contenders)
    uint32_t showdown_entries "zjh_showdown"(const Entry* entries, size_t count, int cycle)
    int winners_with_first "zjh_winners_with_first"(const Entry* entries, size_t count, int cycle)


# Ranks count from 0 for the two.
cdef enum:
    TWO = 0
    THREE = 1
    FIVE = 3
    ACE = 12


cdef inline int classify(int high, int middle, int low) noexcept nogil:
    """The classic category of three suited cards in descending order."""
    cdef int top = high >> 2, second = middle >> 2, third = low >> 2
    cdef bint suited = (high & 3) == (middle & 3) == (low & 3)
    if top == third:
        return LEOPARD
    if top == second or second == third:
        return PAIR
    if top - third == 2 or (top == ACE and second == THREE):
        return STRAIGHT_FLUSH if suited else STRAIGHT
    return FLUSH if suited else HIGH_CARD


# A Ranking, as the sort keys need it.
cdef struct Options:
    int first_card, end_card
    uint64_t wild_cards
    int natural_card_step  # what each card that is not wild adds to a key
    int suit_keys[4]
    int a23_key  # negative where A-2-3 is no straight
    bint straight_beats_flush
    int suits_for_special  # how many suits make a 2-3-5 special
    int lowest_prey  # the rank of the weakest leopard that it beats


@cython.final
cdef class Lookup:
    cdef Options options
    cdef RankedHands* ranked
    cdef readonly object ranking
