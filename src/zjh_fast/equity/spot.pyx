# cython: boundscheck=False, wraparound=False, cdivision=True
"""Sorts the hands that an opponent could hold into the few kinds that a showdown tells apart.

Any hand stands for its whole kind, so every method of exact odds counts kinds and then asks the
evaluator's own showdown about examples. None of them knows the 2-3-5 exception or `cycle`.
"""

from libc.stdint cimport int16_t
from libc.string cimport memchr, memset

from zjh_fast.lookup cimport (
    MAX_CARDS,
    MAX_HANDS,
    SUITED_CARDS,
    entry_of,
    hand_index,
    strength_of,
    winners_with_first,
)


cdef void sort_live_hands(const Setting* setting, uint64_t hand, Spot* spot) noexcept nogil:
    """Fill in `spot` for a hand, given as a set of three cards that are not gone."""
    spot.cycle = setting.ranked.cycle
    spot.opponents = setting.opponents
    spot.seated = seat_players(setting, hand, spot.entries)
    spot.live = list_cards(~(setting.gone | hand), spot.ids)
    sort_into_kinds(setting.ranked, setting.gone | hand, spot)
    find_hopeful_kinds(spot)


cdef int list_cards(uint64_t cards, uint8_t* ids) noexcept nogil:
    cdef int card, count = 0

    for card in range(MAX_CARDS):
        if cards >> card & 1:
            ids[count] = card
            count += 1
    return count


cdef int seat_players(const Setting* setting, uint64_t hand, Entry* entries) noexcept nogil:
    """List the player's hand and then the other known ones, and return how many they are."""
    cdef uint8_t ids[3]
    cdef int seat

    list_cards(hand, ids)
    entries[0] = entry_of(setting.ranked, ids[0], ids[1], ids[2])
    for seat in range(setting.known_count):
        entries[1 + seat] = setting.known[seat]
    return 1 + setting.known_count


cdef void sort_into_kinds(const RankedHands* ranked, uint64_t gone, Spot* spot) noexcept nogil:
    """Sorts the whole look-up, which takes whole vectors, and then strikes out what is gone."""
    cdef const Entry* entries = &ranked.by_hand[0]
    cdef const uint8_t* first
    cdef int16_t strength = strength_of(spot.entries[0])
    cdef int index, card, kind
    cdef int hands = MAX_HANDS if ranked.deck >> SUITED_CARDS else hands_among(SUITED_CARDS)

    for index in range(hands):
        spot.kinds[index] = kind_of(entries[index], strength)
    memset(spot.kinds + hands, KINDS, sizeof(spot.kinds) - hands)
    for card in range(MAX_CARDS):
        if (gone & ranked.deck) >> card & 1:
            strike_out(spot.kinds, card)
    for kind in range(KINDS):
        first = <const uint8_t*>memchr(spot.kinds, kind, hands)
        spot.size[kind] = 0
        if first != NULL:
            spot.size[kind] = count_kind(first, spot.kinds + hands - first, kind)
            spot.example[kind] = entries[first - spot.kinds]


cdef inline uint8_t kind_of(Entry entry, int16_t strength) noexcept nogil:
    cdef int16_t rival = strength_of(entry)
    cdef int16_t sort = sort_of(entry)
    return sort + (rival >= strength) + (rival > strength) + KINDS * (entry == 0)


cdef void strike_out(uint8_t* kinds, int card) noexcept nogil:
    """Strike out the hands that hold this card as their top, middle or low one."""
    cdef int top, middle, index

    memset(kinds + hand_index(card, 0, 0), KINDS, card * (card - 1) // 2)
    for top in range(card + 1, MAX_CARDS):
        memset(kinds + hand_index(top, card, 0), KINDS, card)
        index = hand_index(top, card + 1, card)
        for middle in range(card + 1, top):
            kinds[index] = KINDS
            index += middle


cdef int count_kind(const uint8_t* kinds, int count, uint8_t kind) noexcept nogil:
    """Counts in bytes, the narrowest lanes of a vector, and adds them up before they overflow."""
    cdef uint8_t lanes[PADDING]
    cdef int lane, index = 0, total = 0, stop

    while index < count:
        memset(lanes, 0, PADDING)
        stop = min(index + 255 * PADDING, count)
        while index < stop:
            for lane in range(PADDING):
                lanes[lane] += (kinds + index)[lane] == kind
            index += PADDING
        for lane in range(PADDING):
            total += lanes[lane]
    return total


cdef void find_hopeful_kinds(Spot* spot) noexcept nogil:
    """Try each mix of kinds. More hands of a kind can change a share, but not who loses."""
    cdef uint8_t present[KINDS]
    cdef uint8_t mixed[KINDS]
    cdef int kind, mix, i, count, present_count = 0

    for kind in range(KINDS):
        spot.hopeful[kind] = False
        if spot.size[kind]:
            present[present_count] = kind
            present_count += 1
    for mix in range(1, 1 << present_count):
        count = 0
        for i in range(present_count):
            if mix >> i & 1:
                mixed[count] = present[i]
                count += 1
        if count <= spot.opponents and winners_with(spot, mixed, count):
            for i in range(count):
                spot.hopeful[mixed[i]] = True


cdef int winners_with(const Spot* spot, const uint8_t* kinds, int count) noexcept nogil:
    """How many share the pot when the random hands are of these kinds; 0 if the player loses."""
    cdef Entry entries[MAX_PLAYERS]
    cdef int seat

    for seat in range(spot.seated):
        entries[seat] = spot.entries[seat]
    for seat in range(count):
        entries[spot.seated + seat] = spot.example[kinds[seat]]
    return winners_with_first(entries, spot.seated + count, spot.cycle)
