# cython: boundscheck=False, wraparound=False, cdivision=True
"""Estimated odds against any number of random hands, by dealing them.

Deals are made in numbered blocks, each from its own random stream, so the totals don't depend on
how the blocks are shared among threads. There is no deck to shuffle: a deal is a list of *draws*,
each a position among the cards then left. That makes every step the same for all the deals of a
block, so compilers can do many at once in vector registers.

All that a deal keeps of its hands is a set of *marks*, a bit for each kind of hand in it.
"""

from libc.stdint cimport int8_t, int16_t, uint8_t, uint16_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from zjh_fast.equity_spot cimport (
    EQUAL,
    KINDS,
    MAX_HANDS,
    MAX_LIVE,
    ORDINARY,
    SPECIAL_235,
    winners_with,
)
from zjh_fast.sampling_random cimport LANES, Random, draw_below, stream_of

cdef extern from "sampling_clones.h":
    pass

cdef enum:
    # Hands that tie with the player must be counted, not just noticed. They have the same ranks,
    # so their top cards differ in suit: each of the two kinds that can tie has a mark per suit.
    # No leopard can tie.
    MARKS = KINDS - 3 + 2 * 4
    FIRST_MARK = 1
    LOST = -1  # all the marks at once, which no later hand can change


cdef struct Dealer:
    int16_t mark_of_hand[MAX_HANDS]
    int16_t mark_of_kind[KINDS][4]  # by the suit of the hand's top card
    uint8_t marked_kind[MARKS]
    uint8_t draws[MAX_LIVE][BLOCK + LANES]  # padded, or the rows would compete for the cache
    uint16_t hands[BLOCK]  # of the seat being dealt
    int16_t marks[BLOCK]
    uint64_t by_marks[1 << MARKS]  # how many finished deals have each set


cdef bint sample_deals(
    const Spot* spot, uint64_t seed, uint64_t first_block, uint64_t deals, Tally* tally
) noexcept nogil:
    """Add so many random deals to `tally`. Return false if memory runs out."""
    cdef Dealer* dealer = <Dealer*>calloc(1, sizeof(Dealer))
    cdef uint64_t block
    cdef Random random

    if dealer == NULL:
        return False
    mark_hands(spot, dealer)
    for block in range((deals + BLOCK - 1) // BLOCK):
        random = stream_of(seed, first_block + block)
        deal_block_for_cpu(spot, dealer, &random, min(<uint64_t>BLOCK, deals - block * BLOCK))
    tally_marks(spot, dealer, deals, tally)
    free(dealer)
    return True


# The marks


cdef void mark_hands(const Spot* spot, Dealer* dealer) noexcept nogil:
    cdef int a, b, index = 0

    assign_marks(spot, dealer)
    for a in range(spot.live):
        for b in range(a):
            for _ in range(b):
                dealer.mark_of_hand[index] = dealer.mark_of_kind[spot.kinds[index]][spot.ids[a] & 3]
                index += 1


cdef void assign_marks(const Spot* spot, Dealer* dealer) noexcept nogil:
    cdef int kind, suit, bit = -1
    cdef bint ties

    for kind in range(KINDS):
        ties = kind == ORDINARY + EQUAL or kind == SPECIAL_235 + EQUAL
        for suit in range(4):
            if spot.hopeful[kind] and (ties or suit == 0):
                bit += 1
                dealer.marked_kind[bit] = kind
            dealer.mark_of_kind[kind][suit] = 1 << bit if spot.hopeful[kind] else LOST


cdef void tally_marks(
    const Spot* spot, const Dealer* dealer, uint64_t deals, Tally* tally
) noexcept nogil:
    cdef uint8_t kinds[MARKS]
    cdef int marks, bit, count

    tally.deals[0] += deals
    for marks in range(1 << MARKS):
        if dealer.by_marks[marks]:
            count = 0
            for bit in range(MARKS):
                if marks >> bit & 1:
                    kinds[count] = dealer.marked_kind[bit]
                    count += 1
            tally.deals[0] -= dealer.by_marks[marks]
            tally.deals[winners_with(spot, kinds, count)] += dealer.by_marks[marks]


# A block of deals


cdef void deal_block_for_cpu "zjh_deal_block"(
    const void* spot, void* dealer, void* random, Py_ssize_t count
) noexcept nogil:
    deal_block(<const Spot*>spot, <Dealer*>dealer, <Random*>random, count)


cdef void deal_block(
    const Spot* spot, Dealer* dealer, Random* random, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t seat, draw, group, groups

    memset(dealer.marks, 0, sizeof(dealer.marks))
    for seat in range(spot.opponents):
        if seat and worth_dropping(dealer, count, seat, spot.opponents):
            count = drop_lost(dealer, count, 3 * seat)
        groups = (count + LANES - 1) // LANES  # any deals past the count are never tallied
        for draw in range(3 * seat, 3 * seat + 3):
            draw_below(random, spot.live - draw, dealer.draws[draw], groups)
        for group in range(groups):
            find_hands(dealer, group * LANES, 3 * seat)
        for group in range(groups):
            mark_deals(dealer, group * LANES)
    count_finished(dealer, count)


cdef bint worth_dropping(
    const Dealer* dealer, Py_ssize_t count, Py_ssize_t seat, Py_ssize_t seats
) noexcept nogil:
    """Whether dealing on to the lost deals would cost more than moving the others."""
    cdef uint16_t lost = 0
    cdef Py_ssize_t deal

    for deal in range(count):
        lost += dealer.marks[deal] == LOST
    return 2 * lost * (seats - seat) > count + (count - lost) * seat


cdef Py_ssize_t drop_lost(Dealer* dealer, Py_ssize_t count, Py_ssize_t drawn) noexcept nogil:
    """Close up the deals that are not lost, and return how many they are."""
    cdef uint16_t kept[BLOCK]
    cdef uint8_t draws[BLOCK]
    cdef Py_ssize_t deal, draw, remaining = 0

    for deal in range(count):
        kept[remaining] = deal
        remaining += dealer.marks[deal] != LOST
    for deal in range(remaining):
        dealer.marks[deal] = dealer.marks[kept[deal]]
    for draw in range(drawn):
        for deal in range(remaining):
            draws[deal] = dealer.draws[draw][kept[deal]]
        memcpy(dealer.draws[draw], draws, remaining)
    return remaining


cdef inline void find_hands(Dealer* dealer, Py_ssize_t first, Py_ssize_t drawn) noexcept nogil:
    """Work out which hand the next three draws make, in each of LANES deals."""
    cdef int8_t cards[3][LANES]
    cdef Py_ssize_t i, lane

    for i in range(3):
        find_cards(dealer, first, drawn + i, cards[i])
    for lane in range(LANES):
        dealer.hands[first + lane] = index_of(cards[0][lane], cards[1][lane], cards[2][lane])


cdef inline void find_cards(
    const Dealer* dealer, Py_ssize_t first, Py_ssize_t draw, int8_t* cards
) noexcept nogil:
    """Put the earlier cards back, last first. Each moves up the positions from its own on."""
    cdef int8_t places[LANES]  # counted from 1, because vectors have > but not always >=
    cdef Py_ssize_t lane

    for lane in range(LANES):
        places[lane] = dealer.draws[draw][first + lane] + 1
    while draw:
        draw -= 1
        for lane in range(LANES):
            places[lane] += places[lane] > <int8_t>dealer.draws[draw][first + lane]
    for lane in range(LANES):
        cards[lane] = places[lane] - 1


cdef inline uint16_t index_of(uint8_t a, uint8_t b, uint8_t c) noexcept nogil:
    """A hand's place in `mark_of_hand`. Every step fits 16 bits, so a vector holds more of them."""
    cdef uint8_t high = max(a, b, c), low = min(a, b, c)
    cdef uint8_t middle = a + b + c - high - low
    cdef uint16_t pairs_below_high = <uint16_t>(high * (high - 1)) // 2
    cdef uint16_t pairs_below_middle = <uint16_t>(middle * (middle - 1)) // 2
    return <uint16_t>(pairs_below_high * (high - 2)) // 3 + pairs_below_middle + low


cdef inline void mark_deals(Dealer* dealer, Py_ssize_t first) noexcept nogil:
    cdef int16_t marks[LANES]
    cdef Py_ssize_t lane

    for lane in range(LANES):
        marks[lane] = dealer.mark_of_hand[dealer.hands[first + lane]]
    for lane in range(LANES):
        dealer.marks[first + lane] |= marks[lane]


cdef void count_finished(Dealer* dealer, Py_ssize_t count) noexcept nogil:
    """Nearly every deal that is not lost has the first mark alone, so those are counted apart."""
    cdef int16_t plain = 0
    cdef Py_ssize_t deal

    for deal in range(count):
        plain += dealer.marks[deal] == FIRST_MARK
    dealer.by_marks[FIRST_MARK] += plain
    for deal in range(count):
        if dealer.marks[deal] > FIRST_MARK:
            dealer.by_marks[dealer.marks[deal]] += 1
