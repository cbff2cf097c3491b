# cython: boundscheck=False, wraparound=False, cdivision=True
"""A weighted range against another, exactly, in one pass from the weakest hand to the strongest.

The rival's hands are kept in the nine families of `spot`. As the pass reaches a strength, the
hands that have it move from the stronger families to the equal ones, and then to the weaker.
"""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from zjh_fast.equity.counter cimport Opposition
from zjh_fast.equity.holders cimport WIDTH, Cards, Holders, avoiding, weights_of
from zjh_fast.equity.spot cimport EQUAL, KINDS, MAX_PLAYERS, STRONGER, WEAKER, Setting, sort_of
from zjh_fast.lookup cimport (
    MAX_HANDS,
    MAX_STRENGTH,
    Entry,
    hand_index,
    strength_of,
    winners_with_first,
)


cdef struct Listed:
    Cards cards
    Entry entry
    double own, rival  # its weight in each range
    Listed* next_equal


cdef struct Duel:
    const Setting* setting
    Listed hands[MAX_HANDS]
    Listed* by_strength[MAX_STRENGTH + 1]
    Holders families[KINDS]
    int size[KINDS]
    Entry example[KINDS]
    double deals[MAX_PLAYERS + 1]


def weigh_duels(Opposition opposition not None, own, rival=None):
    """The weight of the deals by how many winners share with the first range; at 0, of its losses.

    Without a rival, it meets the known hands alone.
    """
    cdef const double* own_weights = weights_of(own)
    cdef const double* rival_weights = NULL
    if rival is not None:
        rival_weights = weights_of(rival)
    if opposition.setting.opponents != (rival is not None):
        raise ValueError("each opponent needs a range")
    cdef Duel* duel = <Duel*>calloc(1, sizeof(Duel))
    if duel == NULL:
        raise MemoryError
    try:
        duel.setting = &opposition.setting
        with nogil:
            list_by_strength(duel, own_weights, rival_weights)
            pass_upwards(duel)
        return duel.deals
    finally:
        free(duel)


cdef void list_by_strength(Duel* duel, const double* own, const double* rival) noexcept nogil:
    cdef Listed* hand
    cdef uint64_t one = 1
    cdef int a, b, c, index

    for a in range(WIDTH):
        for b in range(a):
            for c in range(b):
                index = hand_index(a, b, c)
                if duel.setting.gone & (one << a | one << b | one << c):
                    continue
                hand = &duel.hands[index]
                hand.cards, hand.entry = Cards(a, b, c), duel.setting.ranked.by_hand[index]
                hand.own, hand.rival = own[index], 0 if rival == NULL else rival[index]
                hand.next_equal = duel.by_strength[strength_of(hand.entry)]
                duel.by_strength[strength_of(hand.entry)] = hand


cdef void pass_upwards(Duel* duel) noexcept nogil:
    cdef const Listed* hands
    cdef int strength

    # In ascending order, which leaves as each sort's example the one that stays stronger longest.
    for strength in range(MAX_STRENGTH + 1):
        shift(duel, duel.by_strength[strength], STRONGER, 1)
    for strength in range(MAX_STRENGTH + 1):
        hands = duel.by_strength[strength]
        shift(duel, hands, STRONGER, -1)
        shift(duel, hands, EQUAL, 1)
        meet_rivals(duel, hands)
        shift(duel, hands, EQUAL, -1)
        shift(duel, hands, WEAKER, 1)


cdef void shift(Duel* duel, const Listed* hand, int standing, int sign) noexcept nogil:
    """Add the rival's hands of one strength to their families, or take them out."""
    cdef int kind

    while hand != NULL:
        if hand.rival:
            kind = sort_of(hand.entry) + standing
            add_weight(&duel.families[kind], hand.cards, sign * hand.rival)
            duel.size[kind] += sign
            if sign > 0:
                duel.example[kind] = hand.entry
        hand = hand.next_equal


cdef inline void add_weight(Holders* holders, Cards hand, double weight) noexcept nogil:
    holders.weight += weight
    holders.with_card[hand.a] += weight
    holders.with_card[hand.b] += weight
    holders.with_card[hand.c] += weight
    holders.with_pair[hand.a][hand.b] += weight
    holders.with_pair[hand.a][hand.c] += weight
    holders.with_pair[hand.b][hand.c] += weight


cdef void meet_rivals(Duel* duel, const Listed* hand) noexcept nogil:
    cdef const Setting* setting = duel.setting
    cdef Entry entries[MAX_PLAYERS + 1]
    cdef int seat, kind, winners, seated = 1 + setting.known_count
    cdef double itself

    for seat in range(setting.known_count):
        entries[1 + seat] = setting.known[seat]
    while hand != NULL:
        entries[0] = hand.entry
        if not setting.opponents:
            duel.deals[winners_with_first(entries, seated, setting.ranked.cycle)] += hand.own
        for kind in range(KINDS):
            if hand.own and duel.size[kind]:
                entries[seated] = duel.example[kind]
                winners = winners_with_first(entries, seated + 1, setting.ranked.cycle)
                itself = hand.rival if kind == sort_of(hand.entry) + EQUAL else 0
                duel.deals[winners] += hand.own * avoiding(&duel.families[kind], hand.cards, itself)
        hand = hand.next_equal
