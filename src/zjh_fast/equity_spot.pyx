# cython: boundscheck=False, wraparound=False, cdivision=True
"""Sorts the hands that an opponent could hold into the few kinds that a showdown tells apart.

Any hand stands for its whole kind, so every method of finding odds counts kinds and then asks the
evaluator's own showdown about examples. None of them knows the 2-3-5 exception or `cycle`.
"""

from libc.string cimport memset

from zjh_fast.lookup cimport (
    DECK_SIZE,
    entry_of,
    is_leopard,
    is_special,
    showdown_entries,
    strength_of,
)


cdef void survey(const Setting* setting, uint64_t hand, Spot* spot) noexcept nogil:
    """Fill in `spot` for a hand, given as a set of three cards that are not gone."""
    spot.cycle = setting.table.cycle
    spot.opponents = setting.opponents
    seat_players(setting, hand, spot)
    spot.live = list_cards(~(setting.gone | hand), spot.ids)
    sort_into_kinds(setting.table, spot)
    find_hopeful_kinds(spot)


cdef int list_cards(uint64_t cards, uint8_t* ids) noexcept nogil:
    cdef int card, count = 0

    for card in range(DECK_SIZE):
        if cards >> card & 1:
            ids[count] = card
            count += 1
    return count


cdef void seat_players(const Setting* setting, uint64_t hand, Spot* spot) noexcept nogil:
    cdef uint8_t ids[3]
    cdef int seat

    list_cards(hand, ids)
    spot.entries[0] = entry_of(setting.table, ids[0], ids[1], ids[2])
    for seat in range(setting.known_count):
        spot.entries[1 + seat] = setting.known[seat]
    spot.seated = 1 + setting.known_count


cdef void sort_into_kinds(const Table* table, Spot* spot) noexcept nogil:
    cdef unsigned strength = strength_of(spot.entries[0])
    cdef int a, b, c, kind
    cdef Entry entry

    memset(spot.size, 0, sizeof(spot.size))
    for a in range(spot.live):
        for b in range(a):
            for c in range(b):
                entry = entry_of(table, spot.ids[a], spot.ids[b], spot.ids[c])
                kind = kind_of(entry, strength)
                spot.kind[a][b][c] = kind
                spot.example[kind] = entry
                spot.size[kind] += 1


cdef inline int kind_of(Entry entry, unsigned strength) noexcept nogil:
    cdef int sort = SPECIAL_235 * is_special(entry) + THREE_ALIKE * is_leopard(entry)
    return sort + (strength_of(entry) >= strength) + (strength_of(entry) > strength)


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


cdef void index_every_order(Spot* spot) noexcept nogil:
    """Let `spot.kind` take three cards in any order, and give NOT_A_HAND for any other index."""
    cdef int a, b, c
    cdef uint8_t kind

    for a in range(spot.live):
        memset(spot.kind[a][a], NOT_A_HAND, (MAX_LIVE - a) * ROW)
        for b in range(a):
            memset(&spot.kind[a][b][b], NOT_A_HAND, ROW - b)
            for c in range(b):
                kind = spot.kind[a][b][c]
                spot.kind[a][c][b] = kind
                spot.kind[b][a][c] = spot.kind[b][c][a] = kind
                spot.kind[c][a][b] = spot.kind[c][b][a] = kind


cdef int winners_with(const Spot* spot, const uint8_t* kinds, int count) noexcept nogil:
    """How many share the pot when the random hands are of these kinds; 0 if the player loses."""
    cdef Entry entries[MAX_PLAYERS]
    cdef int seat, total = 0
    cdef unsigned winners

    for seat in range(spot.seated):
        entries[seat] = spot.entries[seat]
    for seat in range(count):
        entries[spot.seated + seat] = spot.example[kinds[seat]]
    winners = showdown_entries(entries, spot.seated + count, spot.cycle)
    for seat in range(spot.seated + count):
        total += winners >> seat & 1
    return total if winners & 1 else 0
