# cython: boundscheck=False, wraparound=False, cdivision=True
"""A hand against up to three weighted ranges, exactly.

These are the sums of `overlaps`, with weights in place of counts. Each opponent has families of
their own, and one more for their whole range, since the weight of all deals is not known ahead.

Where the heavy hands clash, rounding would drown the light ones. So a range is split by weight,
and its parts are summed apart.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport calloc, free

from zjh_fast.equity.counter cimport Opposition
from zjh_fast.equity.holders cimport WIDTH, Cards, Holders, avoiding, pairs_within, weights_of
from zjh_fast.equity.spot cimport KINDS, MAX_PLAYERS, Spot, sort_live_hands, winners_with
from zjh_fast.lookup cimport hand_index

cdef enum:
    MOST = 3
    WHOLE = KINDS  # the family of all a range's hands
    PAIRS = WIDTH * (WIDTH - 1) // 2

MOST_EXACT_RANGES = MOST


cdef struct Family:
    # Cards have their numbers among the live ones.
    Holders holders
    int size
    double* hands  # for each pair of cards, a row of weights by the third; only for three ranges


cdef struct Work:
    Spot spot
    const double* ranges[MOST]
    Family families[MOST][KINDS + 1]
    double in_both[KINDS + 1]  # by family, the deals that give two opponents the same hand
    double deals[MAX_PLAYERS + 1]


def weigh_deals(Opposition opposition not None, uint64_t hand, tuple ranges not None):
    """The weight of the deals by how many winners share with the hand; at 0, of those it loses."""
    cdef bint done
    cdef int seat, kind
    opposition.check(hand, exact=True)
    if not 1 <= len(ranges) <= MOST or len(ranges) != opposition.setting.opponents:
        raise ValueError("each of one to three opponents needs a range")
    cdef Work* work = <Work*>calloc(1, sizeof(Work))
    if work == NULL:
        raise MemoryError
    try:
        for seat in range(len(ranges)):
            work.ranges[seat] = weights_of(ranges[seat])
        with nogil:
            sort_live_hands(&opposition.setting, hand, &work.spot)
            done = weigh(work)
        if not done:
            raise MemoryError
        return work.deals
    finally:
        for seat in range(MOST):
            for kind in range(KINDS + 1):
                free(work.families[seat][kind].hands)
        free(work)


cdef bint weigh(Work* work) noexcept nogil:
    """Return false if memory runs out."""
    cdef uint8_t kinds[MOST]
    cdef int seat, winners

    for seat in range(work.spot.opponents):
        if not gather_families(work, seat):
            return False
        kinds[seat] = WHOLE
    work.deals[0] = weight_of_deals(work, kinds)
    try_each_family(work, kinds, 0)
    for winners in range(1, MAX_PLAYERS + 1):
        work.deals[0] -= work.deals[winners]
    return True


cdef void try_each_family(Work* work, uint8_t* kinds, int seat) noexcept nogil:
    cdef int kind, winners

    if not 0 <= seat < min(work.spot.opponents, <int>MOST):  # with bounds that GCC can see
        winners = winners_with(&work.spot, kinds, seat)
        if winners:
            work.deals[winners] += weight_of_deals(work, kinds)
        return
    for kind in range(KINDS):
        if work.families[seat][kind].size:
            kinds[seat] = kind
            try_each_family(work, kinds, seat + 1)


cdef double weight_of_deals(const Work* work, const uint8_t* kinds) noexcept nogil:
    cdef const Family* x = &work.families[0][kinds[0]]
    if work.spot.opponents == 1:
        return x.holders.weight
    cdef const Family* y = &work.families[1][kinds[1]]
    if work.spot.opponents == 2:
        return disjoint_pairs(x, y, work.in_both[kinds[0]] if kinds[0] == kinds[1] else 0)
    cdef const Family* z = &work.families[2][kinds[2]]
    if x.size > z.size:
        x, z = z, x
    if y.size > z.size:
        y, z = z, y
    return disjoint_triples(x, y, z) if x.size and y.size else 0


# The families


cdef bint gather_families(Work* work, int seat) noexcept nogil:
    """Only the kinds that leave the player a chance get a family."""
    cdef const Spot* spot = &work.spot
    cdef Family* families = work.families[seat]
    cdef const double* by_low_card
    cdef double weight, both
    cdef int a, b, c, kind, first

    for kind in range(KINDS + 1):
        if spot.opponents == MOST and (kind == WHOLE or spot.hopeful[kind]):
            families[kind].hands = <double*>calloc(PAIRS * WIDTH, sizeof(double))
            if families[kind].hands == NULL:
                return False
    for a in range(spot.live):
        for b in range(a):
            first = hand_index(spot.ids[a], spot.ids[b], 0)
            by_low_card = work.ranges[seat] + first
            for c in range(b):
                weight = by_low_card[spot.ids[c]]
                if weight == 0:
                    continue
                add_hand(&families[WHOLE], Cards(a, b, c), weight)
                kind = spot.kinds[first + spot.ids[c]]
                if spot.hopeful[kind]:
                    add_hand(&families[kind], Cards(a, b, c), weight)
                if seat == 1:
                    both = weight * work.ranges[0][first + spot.ids[c]]
                    work.in_both[WHOLE] += both
                    work.in_both[kind] += both
    for kind in range(KINDS + 1):
        if families[kind].size:
            sum_by_card(&families[kind].holders)
    return True


cdef inline void add_hand(Family* family, Cards hand, double weight) noexcept nogil:
    family.size += 1
    family.holders.with_pair[hand.a][hand.b] += weight
    family.holders.with_pair[hand.a][hand.c] += weight
    family.holders.with_pair[hand.b][hand.c] += weight
    if family.hands != NULL:
        by_third_card(family, hand.a, hand.b)[hand.c] = weight
        by_third_card(family, hand.a, hand.c)[hand.b] = weight
        by_third_card(family, hand.b, hand.c)[hand.a] = weight


cdef inline double* by_third_card(const Family* family, int high, int low) noexcept nogil:
    return family.hands + (high * (high - 1) // 2 + low) * WIDTH


cdef void sum_by_card(Holders* holders) noexcept nogil:
    """Also fills in the pairs in their other order. A card is in two of its hand's pairs."""
    cdef double cards = 0
    cdef int a, b

    for a in range(WIDTH):
        for b in range(a):
            holders.with_pair[b][a] = holders.with_pair[a][b]
    for a in range(WIDTH):
        for b in range(WIDTH):
            holders.with_card[b] += holders.with_pair[a][b] / 2
    for a in range(WIDTH):
        cards += holders.with_card[a]
    holders.weight = cards / 3


# The sums


cdef double disjoint_pairs(const Family* xs, const Family* ys, double by_hand) noexcept nogil:
    cdef double by_card = dot(xs.holders.with_card, ys.holders.with_card)
    cdef double by_pair = 0
    cdef int a

    for a in range(WIDTH):
        by_pair += dot(xs.holders.with_pair[a], ys.holders.with_pair[a])
    return xs.holders.weight * ys.holders.weight - by_card + by_pair / 2 - by_hand


cdef double disjoint_triples(const Family* xs, const Family* ys, const Family* zs) noexcept nogil:
    """Only xs and ys are walked."""
    cdef double x, y, total = 0
    cdef int a, b, c

    for a in range(WIDTH):
        for b in range(a):
            if not (xs.holders.with_pair[a][b] or ys.holders.with_pair[a][b]):
                continue
            for c in range(b):
                x, y = by_third_card(xs, a, b)[c], by_third_card(ys, a, b)[c]
                if x:
                    total += x * terms_of_x(Cards(a, b, c), ys, zs)
                if y:
                    total += y * terms_of_y(xs, Cards(a, b, c), zs)
    return total


cdef inline double terms_of_x(Cards x, const Family* ys, const Family* zs) noexcept nogil:
    """The (y, z) that avoid this x, less once for each card that they share."""
    cdef double y_holders[WIDTH]
    cdef double z_holders[WIDTH]

    avoiding_by_card(ys, x, y_holders)
    avoiding_by_card(zs, x, z_holders)
    return clear_of(ys, x) * clear_of(zs, x) - dot(y_holders, z_holders)


cdef inline double terms_of_y(const Family* xs, Cards y, const Family* zs) noexcept nogil:
    """The (x, z) where x avoids both, once for each pair that z shares, less once if it is y."""
    cdef double x_holders[WIDTH]
    cdef double third_cards[WIDTH]
    cdef double sharing = pairs_within(&zs.holders, y) - by_third_card(zs, y.a, y.b)[y.c]

    avoiding_by_card(xs, y, x_holders)
    completions(zs, y, third_cards)
    return sharing * clear_of(xs, y) - dot(x_holders, third_cards)


cdef inline double clear_of(const Family* family, Cards hand) noexcept nogil:
    return avoiding(&family.holders, hand, by_third_card(family, hand.a, hand.b)[hand.c])


cdef inline void avoiding_by_card(const Family* family, Cards hand, double* held) noexcept nogil:
    """Weigh, for every card, the family's hands that hold it and none of these cards."""
    cdef const Holders* holders = &family.holders
    cdef int card

    completions(family, hand, held)
    for card in range(WIDTH):
        held[card] += (
            holders.with_card[card]
            - holders.with_pair[hand.a][card]
            - holders.with_pair[hand.b][card]
            - holders.with_pair[hand.c][card]
        )
    held[hand.a] = held[hand.b] = held[hand.c] = 0


cdef inline void completions(const Family* family, Cards hand, double* made) noexcept nogil:
    """Weigh, for every card, the family's hands that it makes with two of these cards."""
    cdef const double* with_ab = by_third_card(family, hand.a, hand.b)
    cdef const double* with_ac = by_third_card(family, hand.a, hand.c)
    cdef const double* with_bc = by_third_card(family, hand.b, hand.c)
    cdef int card

    for card in range(WIDTH):
        made[card] = with_ab[card] + with_ac[card] + with_bc[card]


cdef inline double dot(const double* left, const double* right) noexcept nogil:
    """Six sums side by side, since a compiler may not reorder one."""
    cdef double[6] sums = [0, 0, 0, 0, 0, 0]
    cdef int start, lane

    for start in range(0, WIDTH, 6):
        for lane in range(6):
            sums[lane] += left[start + lane] * right[start + lane]
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5]
