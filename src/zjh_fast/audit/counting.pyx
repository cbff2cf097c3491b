# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Adds up what each group of hands was dealt, for the audit's statistical checks.

A holding is the hands that one group has in one deal. A player holds one hand, but the whole log
holds them all, and the group "bot" may hold several.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from zjh_fast.logs.hands cimport LOSE, Hand, Hands, count_of, hands_in, is_stand_in
from zjh_fast.lookup cimport MAX_CARDS, MAX_SEATS, category_of


cdef enum:
    CATEGORIES = 6
    KINDS = 4  # of strong hand

cdef struct Sums:
    int64_t categories[CATEGORIES]
    int64_t deals, shared_deals, neighbours
    double best_trials, best, best_fair, pairings
    double trials[KINDS]
    double met[KINDS]
    double fair[KINDS]
    double squares[KINDS]
    double surplus[KINDS]
    int64_t cards[MAX_CARDS]

cdef struct Odds:
    uint8_t is_strong[CATEGORIES][KINDS]
    double chance[KINDS]
    double chance_beside[KINDS]
    double together[KINDS]
    double best[MAX_SEATS + 1][MAX_SEATS + 1][MAX_SEATS + 1]

# Of a deal or a holding. `strong` has a byte for each kind, so that one sum counts them all.
cdef struct Total:
    int hands, best
    uint32_t strong

# The two structs, as NumPy's types.
SUMS = np.dtype([
    ("categories", "i8", CATEGORIES),
    *[(name, "i8") for name in ("deals", "shared_deals", "neighbours")],
    *[(name, "f8") for name in ("best_trials", "best", "best_fair", "pairings")],
    *[(name, "f8", KINDS) for name in ("trials", "met", "fair", "squares", "surplus")],
    ("cards", "i8", MAX_CARDS),
])
ODDS = np.dtype([
    ("is_strong", "u1", (CATEGORIES, KINDS)),
    *[(name, "f8", KINDS) for name in ("chance", "chance_beside", "together")],
    ("best", "f8", (MAX_SEATS + 1,) * 3),
])


def unpack(Hands hands not None):
    """Return arrays of the hands: cards, deal, seat, category, is best, is shown, is face down."""
    cdef Py_ssize_t at, count = count_of(hands)
    arrays = np.empty((count, 3), "u1"), np.empty(count, "i8"), np.empty((5, count), "u1")
    cdef uint8_t[:, ::1] cards = arrays[0], small = arrays[2]
    cdef int64_t[::1] deal = arrays[1]
    cdef Hand hand
    with nogil:
        for at in range(count):
            hand = hands_in(hands)[at]
            cards[at, 0], cards[at, 1], cards[at, 2] = hand.cards[0], hand.cards[1], hand.cards[2]
            deal[at], small[0, at], small[1, at] = hand.deal, hand.seat, category_of(hand.entry)
            small[2, at], small[3, at] = hand.result != LOSE, hand.entry != 0
            small[4, at] = hand.entry == 0 and not is_stand_in(&hand)
    return (*arrays[:2], *arrays[2][:2], *arrays[2][2:].view(np.bool_))


def count_hands(
    uint8_t[::1] sums not None,
    int64_t[::1] hands not None,
    const uint8_t[::1] odds not None,
    const int32_t[::1] groups not None,
    const int64_t[::1] starts not None,
    const uint8_t[::1] counted not None,
    const uint8_t[:, ::1] cards not None,
    const uint8_t[::1] categories not None,
    const uint8_t[::1] best not None,
):
    """Add the hands that are `counted` to the `sums` and `hands` of their groups. -1 is no group.

    `sums` and `odds` are the bytes of `SUMS` and `ODDS`. `starts` has the first hand of each deal,
    and then the number of hands. The other arrays are by hand.
    """
    if (len(sums), len(odds), cards.shape[1]) != (len(hands) * sizeof(Sums), sizeof(Odds), 3):
        raise ValueError("the sums, the odds or the cards have the wrong size")
    cdef Py_ssize_t count = min(len(groups), len(counted), len(cards), len(categories), len(best))
    cdef const Odds* fair = <const Odds*>&odds[0]
    cdef Sums* rows = <Sums*>&sums[0]
    cdef Sums* row
    cdef Total deal
    cdef Total held[MAX_SEATS]
    cdef int32_t holders[MAX_SEATS + 1]
    cdef uint32_t strong[CATEGORIES]
    cdef Py_ssize_t number, at, holding, holdings, card
    cdef int32_t group
    cdef int category
    for category in range(CATEGORIES):
        strong[category] = sum([fair.is_strong[category][at] << 8 * at for at in range(KINDS)])
    with nogil:
        for number in range(starts.shape[0] - 1):
            deal, holdings = Total(0, 0, 0), 0
            for at in range(max(starts[number], 0), min(starts[number + 1], count)):
                if not counted[at] or deal.hands == MAX_SEATS:
                    continue
                group, category = groups[at], min(categories[at], CATEGORIES - 1)
                take(&deal, best[at], strong[category])
                if not 0 <= group < hands.shape[0]:
                    continue
                row = rows + group
                row.categories[category] += 1
                for card in range(3):
                    row.cards[min(cards[at, card], MAX_CARDS - 1)] += 1
                holders[holdings], holding = group, 0
                while holders[holding] != group:
                    holding += 1
                if holding == holdings:
                    held[holding], holdings = Total(0, 0, 0), holdings + 1
                take(held + holding, best[at], strong[category])
            for holding in range(holdings):
                hands[holders[holding]] += held[holding].hands
                add_holding(rows + holders[holding], held[holding], deal, fair)


cdef inline void take(Total* total, bint is_best, uint32_t strong) noexcept nogil:
    total.hands += 1
    total.best += is_best != 0
    total.strong += strong


cdef inline void add_holding(Sums* row, Total held, Total deal, const Odds* odds) noexcept nogil:
    cdef double chance = odds.best[deal.hands][deal.best][held.hands]
    row.deals += 1
    row.shared_deals += held.hands > 1
    row.neighbours += held.hands * (held.hands - 1)
    if chance < 1:
        row.best_trials += 1
        row.best += held.best > 0
        row.best_fair += chance

    # Two hands of one holding are one pairing, and each has half of it.
    cdef double halves = (held.hands - 1) * 0.5, beside = deal.hands - held.hands + halves
    cdef double mine, theirs, among_mine
    cdef int kind
    row.pairings += held.hands * beside
    for kind in range(KINDS):
        theirs = <int>(deal.strong - held.strong >> 8 * kind & 255)
        row.surplus[kind] += held.hands * (theirs - beside * odds.chance[kind])
    if not held.strong:  # as for three hands in four
        return
    for kind in range(KINDS):
        mine = <int>(held.strong >> 8 * kind & 255)
        theirs = <int>(deal.strong - held.strong >> 8 * kind & 255)
        among_mine = mine * (mine - 1) * 0.5
        row.surplus[kind] += mine * halves
        row.trials[kind] += mine * beside
        row.met[kind] += mine * theirs + among_mine
        row.fair[kind] += mine * beside * odds.chance_beside[kind]
        # A hand that meets k strong hands counts k times at a stroke, and adds k² here.
        row.squares[kind] += (mine * mine * theirs + among_mine * (2 * mine - 1) * (1 / 3.0)) * (
            1 + odds.together[kind] * (deal.hands - 2)
        )
