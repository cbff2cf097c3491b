from libc.stdint cimport int64_t, uint8_t, uint64_t

from zjh_fast.lookup cimport MAX_HANDS, MAX_SEATS, Entry, RankedHands, is_prey, is_special

cdef enum:
    MAX_PLAYERS = MAX_SEATS
    MAX_LIVE = 51  # the largest deck, less the player's hand
    PADDING = 64  # after `Spot.kinds`, so that it can be read in whole vectors

# An opponent's hand is of one of nine kinds: a sort, plus how its strength stands to the player's.
cdef enum:
    ORDINARY = 0
    SPECIAL_235 = 3
    PREY = 6

    WEAKER = 0
    EQUAL = 1
    STRONGER = 2

    KINDS = 9


cdef struct Setting:
    # All that is known of a table but the player's own hand.
    const RankedHands* ranked
    uint64_t gone  # the dead cards, those of the known hands, and all ids outside the deck
    Entry known[MAX_PLAYERS]
    int known_count
    int opponents  # those with random hands


cdef struct Spot:
    # One hand in a Setting.
    int cycle
    int opponents
    int seated  # the player, then the opponents whose hands are known
    Entry entries[MAX_PLAYERS]
    int live
    uint8_t ids[MAX_LIVE]  # of the live cards, lowest first
    int64_t size[KINDS]  # how many live hands are of each kind
    Entry example[KINDS]
    bint hopeful[KINDS]  # whether the player can win with such a hand at the table
    uint8_t kinds[MAX_HANDS + PADDING]  # by hand_index; KINDS for a hand that is not live


cdef struct Tally:
    # Deals by how many winners share the pot with the player among them; 0 for those lost.
    uint64_t deals[MAX_PLAYERS + 1]


cdef void sort_live_hands(const Setting* setting, uint64_t hand, Spot* spot) noexcept nogil
cdef int list_cards(uint64_t cards, uint8_t* ids) noexcept nogil
cdef int seat_players(const Setting* setting, uint64_t hand, Entry* entries) noexcept nogil
cdef int winners_with(const Spot* spot, const uint8_t* kinds, int count) noexcept nogil


cdef inline int sort_of(Entry entry) noexcept nogil:
    return SPECIAL_235 * is_special(entry) + PREY * is_prey(entry)


cdef inline int64_t hands_among(int64_t cards) noexcept nogil:
    return cards * (cards - 1) * (cards - 2) // 6
