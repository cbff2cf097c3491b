# cython: boundscheck=False, wraparound=False, cdivision=True
"""Exact odds against up to three random hands, by inclusion and exclusion.

A family is all the live hands of one kind. The showdown depends only on which families the
opponents come from, so the work is to count the ways to take one hand from each of some families
with no card in common.

Suppose that a family has N hands, of which n(c) hold card c, and n(c, d) hold both c and d. Its
ordered pairs with no card in common number N^2 - sum n(c)^2 + sum n(c, d)^2 - N. For two families,
each square becomes a product. The same counts tell how many hands avoid three given cards.

For three hands x, y and z, count the triples in which x avoids the other two, and include and
exclude by the cards that y and z share:

    nothing    +  for each x: the y that avoid it, times the z that avoid it
    a card     -  for each x and each other card: that product, among the hands with the card
    a pair     +  for each y, and each z with two of its cards: the x that avoid them both
    all three  -  for each y that is also a z: the x that avoid it
"""

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memchr, memset

from zjh_fast.equity.spot cimport KINDS, Spot, Tally, hands_among, winners_with
from zjh_fast.lookup cimport MAX_CARDS, hand_index

cdef enum:
    ROW = 56  # MAX_CARDS, rounded up to whole vectors of 16-bit lanes
    LANES = 16  # the bytes in a vector
    BYTE_ROW = 4 * LANES

# A window on this masks off what lies past the end of a row.
cdef uint8_t ONES_THEN_ZEROS[BYTE_ROW + LANES]
memset(ONES_THEN_ZEROS, 1, BYTE_ROW)


cdef struct Family:
    uint8_t kind
    int64_t size
    int16_t with_card[ROW]  # how many of its hands hold this card
    int16_t with_pair[MAX_CARDS][ROW]  # how many hold both of these


cdef struct Census:
    Family families[KINDS]
    const Family* hopeful[KINDS]  # those that leave the player a chance, smallest first
    int hopeful_count
    uint8_t kind[MAX_CARDS][MAX_CARDS][ROW]  # by three cards in any order; KINDS if no live hand


cdef struct Cards:
    int a, b, c


cdef bint count_by_overlaps(const Spot* spot, Tally* tally) noexcept nogil:
    """Add every deal to `tally`, once per order of the opponents. False if memory runs out."""
    cdef Census* census = <Census*>malloc(sizeof(Census))

    if census == NULL:
        return False
    if spot.opponents == 0:
        tally.deals[winners_with(spot, NULL, 0)] = 1
    elif spot.opponents == 1:
        tally_singles(spot, tally)
    elif spot.opponents == 2:
        take_census(spot, census)
        tally_pairs(spot, census, tally)
    else:
        take_census(spot, census)
        index_every_order(spot, census)
        tally_triples(spot, census, tally)
    tally_losses(spot, tally)
    free(census)
    return True


# The families


cdef void take_census(const Spot* spot, Census* census) noexcept nogil:
    cdef Family* family
    cdef int kind

    census.hopeful_count = 0
    for kind in range(KINDS):
        if spot.hopeful[kind]:
            family = &census.families[kind]
            family.kind, family.size = kind, spot.size[kind]
            count_by_pair(spot, family)
            count_by_card(family)
            enlist(census, family)


cdef void index_every_order(const Spot* spot, Census* census) noexcept nogil:
    cdef const uint8_t* kinds = &spot.kinds[0]
    cdef int a, b, c
    cdef uint8_t kind

    memset(census.kind, KINDS, sizeof(census.kind))
    for a in range(MAX_CARDS):
        for b in range(a):
            for c in range(b):
                kind = kinds[c]
                census.kind[a][b][c] = census.kind[a][c][b] = kind
                census.kind[b][a][c] = census.kind[b][c][a] = kind
                census.kind[c][a][b] = census.kind[c][b][a] = kind
            kinds += b


cdef void count_by_pair(const Spot* spot, Family* family) noexcept nogil:
    """A pair of cards is in at most 52 hands, so the counting is done in bytes."""
    cdef uint8_t with_lower[MAX_CARDS][BYTE_ROW]
    cdef uint8_t with_top[BYTE_ROW]
    cdef const uint8_t* kinds
    cdef int a, b, width = 0

    memset(with_lower, 0, sizeof(with_lower))
    memset(family.with_pair, 0, sizeof(family.with_pair))
    for a in range(MAX_CARDS):
        kinds = spot.kinds + hand_index(a, 0, 0)
        if memchr(kinds, family.kind, a * (a - 1) // 2) == NULL:
            continue  # most families have only a few top cards
        memset(with_top, 0, BYTE_ROW)
        for b in range(a):
            with_lower[a][b] = count_row(kinds, b, family.kind, with_top, with_lower[b])
            kinds += b
        for b in range(BYTE_ROW):
            with_lower[a][b] += with_top[b]
        width = a + 1
    for a in range(width):
        for b in range(a):
            family.with_pair[a][b] = family.with_pair[b][a] = with_lower[a][b]


cdef inline uint8_t count_row(
    const uint8_t* kinds, int b, uint8_t kind, uint8_t* with_a, uint8_t* with_b
) noexcept nogil:
    """Count the hands of a kind that two cards a and b head, in all and by their third card."""
    cdef const uint8_t* in_row = ONES_THEN_ZEROS + BYTE_ROW - b
    cdef uint8_t held, total = 0
    cdef size_t c, whole_vectors = (<size_t>b + LANES - 1) // LANES * LANES

    for c in range(whole_vectors):
        held = (kinds[c] == kind) & in_row[c]
        total += held
        with_a[c] += held
        with_b[c] += held
    return total


cdef void count_by_card(Family* family) noexcept nogil:
    cdef int16_t pairs[ROW]
    cdef int a, b

    memset(pairs, 0, sizeof(pairs))
    for a in range(MAX_CARDS):
        for b in range(ROW):
            pairs[b] += family.with_pair[a][b]
    for b in range(ROW):
        family.with_card[b] = pairs[b] // 2  # a card is in two of its hand's pairs


cdef void enlist(Census* census, const Family* family) noexcept nogil:
    cdef int place = census.hopeful_count

    while place > 0 and census.hopeful[place - 1].size > family.size:
        census.hopeful[place] = census.hopeful[place - 1]
        place -= 1
    census.hopeful[place] = family
    census.hopeful_count += 1


# From counts to outcomes


cdef void tally_singles(const Spot* spot, Tally* tally) noexcept nogil:
    cdef uint8_t kind

    for kind in range(KINDS):
        if spot.size[kind]:
            tally.deals[winners_with(spot, &kind, 1)] += spot.size[kind]


cdef void tally_pairs(const Spot* spot, Census* census, Tally* tally) noexcept nogil:
    cdef const Family** families = census.hopeful
    cdef uint8_t kinds[2]
    cdef int i, j, winners, orders, count = census.hopeful_count

    for i in range(count):
        for j in range(i, count):
            kinds[0], kinds[1] = families[i].kind, families[j].kind
            winners = winners_with(spot, kinds, 2)
            if winners:
                orders = 1 if i == j else 2
                tally.deals[winners] += orders * disjoint_pairs(families[i], families[j])


cdef void tally_triples(const Spot* spot, Census* census, Tally* tally) noexcept nogil:
    cdef const Family** families = census.hopeful
    cdef uint8_t kinds[3]
    cdef int i, j, k, winners, orders, count = census.hopeful_count

    for i in range(count):
        for j in range(i, count):
            for k in range(j, count):
                kinds[0], kinds[1], kinds[2] = families[i].kind, families[j].kind, families[k].kind
                winners = winners_with(spot, kinds, 3)
                if winners:
                    orders = 1 if i == k else 3 if i == j or j == k else 6
                    tally.deals[winners] += orders * disjoint_triples(
                        census, families[i], families[j], families[k]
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


cdef int64_t disjoint_pairs(const Family* xs, const Family* ys) noexcept nogil:
    """Count the (x, y) that have no card in common."""
    cdef int64_t by_card = dot(xs.with_card, ys.with_card)
    cdef int64_t by_hand = xs.size if xs == ys else 0
    cdef int64_t by_pair = 0
    cdef int a

    for a in range(MAX_CARDS):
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
    const Census* census, const Family* xs, const Family* ys, const Family* zs
) noexcept nogil:
    """Count the (x, y, z) with no card in common. Only xs and ys are walked.

    Each term counts the triples where x avoids both of the others, once for each set of 0, 1, 2
    or 3 cards that y and z share.
    """
    cdef int64_t total = 0
    cdef int a, b, c
    cdef Cards hand

    for a in range(MAX_CARDS):
        for b in range(a):
            if not (xs.with_pair[a][b] or ys.with_pair[a][b]):
                continue
            for c in range(b):
                hand = Cards(a, b, c)
                if census.kind[a][b][c] == xs.kind:
                    total += avoiding(census, ys, hand) * avoiding(census, zs, hand)
                    total -= sharing_a_card(census, hand, ys, zs)
                if census.kind[a][b][c] == ys.kind:
                    total += sharing_a_pair(census, xs, hand, zs)
                    total -= avoiding(census, xs, hand) if ys == zs else 0
    return total


cdef inline int64_t sharing_a_card(
    const Census* census, Cards x, const Family* ys, const Family* zs
) noexcept nogil:
    """Count the (y, z, card of both) that avoid this x."""
    cdef int16_t y_holders[ROW]
    cdef int16_t z_holders[ROW]

    avoiding_by_card(census, ys, x, y_holders)
    if ys == zs:
        return dot(y_holders, y_holders)
    avoiding_by_card(census, zs, x, z_holders)
    return dot(y_holders, z_holders)


cdef inline int64_t sharing_a_pair(
    const Census* census, const Family* xs, Cards y, const Family* zs
) noexcept nogil:
    """Count the (x, z, pair of both y and z) where x avoids this y, and z's third card too."""
    cdef int16_t x_holders[ROW]
    cdef int16_t third_cards[ROW]
    cdef int card

    avoiding_by_card(census, xs, y, x_holders)
    for card in range(ROW):
        third_cards[card] = completions(census, zs.kind, y, card)
    return pairs_within(zs, y) * avoiding(census, xs, y) - dot(x_holders, third_cards)


cdef inline int64_t avoiding(const Census* census, const Family* family, Cards hand) noexcept nogil:
    """Count the family's hands that hold none of these cards."""
    return (
        family.size
        - (family.with_card[hand.a] + family.with_card[hand.b] + family.with_card[hand.c])
        + pairs_within(family, hand)
        - (census.kind[hand.a][hand.b][hand.c] == family.kind)
    )


cdef inline void avoiding_by_card(
    const Census* census, const Family* family, Cards hand, int16_t* holders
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
            + completions(census, kind, hand, card)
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
    const Census* census, uint8_t kind, Cards hand, int card
) noexcept nogil:
    """Count the hand's pairs that `card` makes into a hand of this kind."""
    return (
        (census.kind[hand.a][hand.b][card] == kind)
        + (census.kind[hand.a][hand.c][card] == kind)
        + (census.kind[hand.b][hand.c][card] == kind)
    )
