# cython: boundscheck=False, wraparound=False, cdivision=True
"""Exact odds against up to three random hands, by inclusion and exclusion.

A family is all the live hands of one kind. The showdown depends only on which families the
opponents come from, so the work is to count the ways to take one hand from each of some families
with no card in common. docs/odds.md derives the sums.
"""

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memset

from zjh_fast.equity_spot cimport (
    KINDS,
    MAX_LIVE,
    ROW,
    Spot,
    Tally,
    hands_among,
    index_every_order,
    winners_with,
)


cdef struct Family:
    uint8_t kind
    int64_t size
    int16_t with_card[ROW]  # how many of its hands hold this card
    int16_t with_pair[MAX_LIVE][ROW]  # how many hold both of these


cdef struct Cards:
    int a, b, c


cdef void count_by_overlaps(Spot* spot, Tally* tally) noexcept nogil:
    """Add every deal to `tally`, once for each order of the opponents."""
    cdef Family families[KINDS]
    cdef const Family* hopeful[KINDS]
    cdef int count

    if spot.opponents == 0:
        tally.deals[winners_with(spot, NULL, 0)] += 1
        return
    if spot.opponents == 1:
        tally_singles(spot, tally)
        return
    take_census(spot, families)
    count = list_hopeful(spot, families, hopeful)
    if spot.opponents == 2:
        tally_pairs(spot, hopeful, count, tally)
    else:
        index_every_order(spot)
        tally_triples(spot, hopeful, count, tally)
    tally_losses(spot, tally)


# The families


cdef void take_census(const Spot* spot, Family* families) noexcept nogil:
    cdef int kind, a, b, c
    cdef Family* family

    memset(families, 0, KINDS * sizeof(Family))
    for a in range(spot.live):
        for b in range(a):
            for c in range(b):
                family = &families[spot.kind[a][b][c]]
                family.with_pair[a][b] += 1
                family.with_pair[a][c] += 1
                family.with_pair[b][c] += 1
    for kind in range(KINDS):
        families[kind].kind = kind
        families[kind].size = spot.size[kind]
        if spot.hopeful[kind]:
            complete_census(&families[kind], spot.live)


cdef void complete_census(Family* family, int live) noexcept nogil:
    """Mirror the counts by pair, and sum them by card."""
    cdef int a, b
    cdef int16_t pairs

    for a in range(live):
        for b in range(a):
            family.with_pair[b][a] = family.with_pair[a][b]
    for a in range(live):
        pairs = 0
        for b in range(ROW):
            pairs += family.with_pair[a][b]
        family.with_card[a] = pairs // 2  # a card is in two of its hand's pairs


cdef int list_hopeful(
    const Spot* spot, const Family* families, const Family** hopeful
) noexcept nogil:
    """List the families that leave the player a chance, smallest first."""
    cdef int kind, place, count = 0

    for kind in range(KINDS):
        if spot.hopeful[kind]:
            place = count
            while place > 0 and hopeful[place - 1].size > families[kind].size:
                hopeful[place] = hopeful[place - 1]
                place -= 1
            hopeful[place] = &families[kind]
            count += 1
    return count


# From counts to outcomes


cdef void tally_singles(const Spot* spot, Tally* tally) noexcept nogil:
    cdef uint8_t kind

    for kind in range(KINDS):
        if spot.size[kind]:
            tally.deals[winners_with(spot, &kind, 1)] += spot.size[kind]


cdef void tally_pairs(
    const Spot* spot, const Family** families, int count, Tally* tally
) noexcept nogil:
    cdef uint8_t kinds[2]
    cdef int i, j, winners, orders

    for i in range(count):
        for j in range(i, count):
            kinds[0], kinds[1] = families[i].kind, families[j].kind
            winners = winners_with(spot, kinds, 2)
            if winners:
                orders = 1 if i == j else 2
                tally.deals[winners] += orders * disjoint_pairs(families[i], families[j], spot.live)


cdef void tally_triples(
    const Spot* spot, const Family** families, int count, Tally* tally
) noexcept nogil:
    cdef uint8_t kinds[3]
    cdef int i, j, k, winners, orders

    for i in range(count):
        for j in range(i, count):
            for k in range(j, count):
                kinds[0], kinds[1], kinds[2] = families[i].kind, families[j].kind, families[k].kind
                winners = winners_with(spot, kinds, 3)
                if winners:
                    orders = 1 if i == k else 3 if i == j or j == k else 6
                    tally.deals[winners] += orders * disjoint_triples(
                        spot, families[i], families[j], families[k]
                    )


cdef void tally_losses(const Spot* spot, Tally* tally) noexcept nogil:
    """Every deal that has not been counted is lost."""
    cdef int64_t deals = 1
    cdef int seat, winners

    for seat in range(spot.opponents):
        deals *= hands_among(spot.live - 3 * seat)
    for winners in range(1, spot.seated + spot.opponents + 1):
        deals -= tally.deals[winners]
    tally.deals[0] = deals


# Two hands


cdef int64_t disjoint_pairs(const Family* xs, const Family* ys, int live) noexcept nogil:
    """Count the (x, y) that have no card in common."""
    cdef int64_t by_card = dot(xs.with_card, ys.with_card)
    cdef int64_t by_hand = xs.size if xs == ys else 0
    cdef int64_t by_pair = 0
    cdef int a

    for a in range(live):
        by_pair += dot(xs.with_pair[a], ys.with_pair[a])
    return xs.size * ys.size - by_card + by_pair // 2 - by_hand


cdef inline int32_t dot(const int16_t* left, const int16_t* right) noexcept nogil:
    cdef int32_t total = 0
    cdef int card

    for card in range(ROW):
        total += left[card] * right[card]
    return total


# Three hands


cdef int64_t disjoint_triples(
    const Spot* spot, const Family* xs, const Family* ys, const Family* zs
) noexcept nogil:
    """Count the (x, y, z) with no card in common. Only xs and ys are walked.

    Each term counts the triples where x avoids both of the others, once for each set of 0, 1, 2
    or 3 cards that y and z share.
    """
    cdef int64_t total = 0
    cdef int a, b, c
    cdef uint8_t kind

    for a in range(spot.live):
        for b in range(a):
            if not (xs.with_pair[a][b] or ys.with_pair[a][b]):
                continue
            for c in range(b):
                kind = spot.kind[a][b][c]
                if kind == xs.kind:
                    total += avoiding(spot, ys, Cards(a, b, c)) * avoiding(spot, zs, Cards(a, b, c))
                    total -= sharing_a_card(spot, Cards(a, b, c), ys, zs)
                if kind == ys.kind:
                    total += sharing_a_pair(spot, xs, Cards(a, b, c), zs)
                    total -= avoiding(spot, xs, Cards(a, b, c)) if ys == zs else 0
    return total


cdef inline int64_t sharing_a_card(
    const Spot* spot, Cards x, const Family* ys, const Family* zs
) noexcept nogil:
    """Count the (y, z, card of both) that avoid this x."""
    cdef int16_t y_holders[ROW]
    cdef int16_t z_holders[ROW]

    avoiding_by_card(spot, ys, x, y_holders)
    if ys == zs:
        return dot(y_holders, y_holders)
    avoiding_by_card(spot, zs, x, z_holders)
    return dot(y_holders, z_holders)


cdef inline int64_t sharing_a_pair(
    const Spot* spot, const Family* xs, Cards y, const Family* zs
) noexcept nogil:
    """Count the (x, z, pair of both y and z) where x avoids this y, and z's third card too."""
    cdef int16_t x_holders[ROW]
    cdef int16_t third_cards[ROW]
    cdef int card

    avoiding_by_card(spot, xs, y, x_holders)
    for card in range(ROW):
        third_cards[card] = completions(spot, zs.kind, y, card)
    return pairs_within(zs, y) * avoiding(spot, xs, y) - dot(x_holders, third_cards)


cdef inline int64_t avoiding(const Spot* spot, const Family* family, Cards hand) noexcept nogil:
    """Count the family's hands that hold none of these cards."""
    return (
        family.size
        - (family.with_card[hand.a] + family.with_card[hand.b] + family.with_card[hand.c])
        + pairs_within(family, hand)
        - (spot.kind[hand.a][hand.b][hand.c] == family.kind)
    )


cdef inline void avoiding_by_card(
    const Spot* spot, const Family* family, Cards hand, int16_t* holders
) noexcept nogil:
    """Count, for every card, the family's hands that hold it and none of these cards."""
    cdef uint8_t kind = family.kind
    cdef int card

    for card in range(ROW):
        holders[card] = (
            family.with_card[card]
            - family.with_pair[hand.a][card]
            - family.with_pair[hand.b][card]
            - family.with_pair[hand.c][card]
            + completions(spot, kind, hand, card)
        )
    holders[hand.a] = holders[hand.b] = holders[hand.c] = 0


cdef inline int64_t pairs_within(const Family* family, Cards hand) noexcept nogil:
    """Count the family's hands, once for each of this hand's three pairs that they hold."""
    return (
        family.with_pair[hand.a][hand.b]
        + family.with_pair[hand.a][hand.c]
        + family.with_pair[hand.b][hand.c]
    )


cdef inline uint8_t completions(
    const Spot* spot, uint8_t kind, Cards hand, int card
) noexcept nogil:
    """Count the hand's pairs that `card` makes into a hand of this kind."""
    return (
        (spot.kind[hand.a][hand.b][card] == kind)
        + (spot.kind[hand.a][hand.c][card] == kind)
        + (spot.kind[hand.b][hand.c][card] == kind)
    )
