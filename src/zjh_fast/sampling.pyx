# cython: boundscheck=False, wraparound=False, cdivision=True
"""Estimated odds against any number of random hands, by dealing them.

Deals are made in numbered blocks, each from its own random stream, so the totals don't depend on
how the blocks are shared among threads. A block is dealt one seat at a time, and a deal is dropped
once the player has lost it.

A hand, or a deal so far, is one word: a bit for each live card, and above those a *mark* for each
kind of hand in it.
"""

from libc.stdint cimport uint8_t, uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from zjh_fast.equity_spot cimport (
    EQUAL,
    KINDS,
    MAX_LIVE,
    ORDINARY,
    SPECIAL_235,
    hands_among,
    index_every_order,
    winners_with,
)
from zjh_fast.sampling_random cimport Random, draw_three, stream_of


cdef extern from "bits.h" nogil:
    int lowest_bit "zjh_lowest_bit"(uint64_t bits)

cdef enum:
    MAX_HANDS = MAX_LIVE * (MAX_LIVE - 1) * (MAX_LIVE - 2) // 6

    # Hands that tie with the player must be counted, not just noticed. They have the same ranks,
    # so their top cards differ in suit: each of the two kinds that can tie has a mark per suit.
    # No leopard can tie. The mark after these, the word's top bit, is for a hopeless hand.
    MARKS = KINDS - 3 + 2 * 4

    # Picking whole hands beats shuffling until only one pick in this many is free of clashes.
    MOST_PICKS_PER_HAND = 6


cdef struct Dealer:
    uint64_t hands[MAX_HANDS]
    uint64_t hand_count
    uint64_t marks[KINDS][MAX_LIVE]  # by a hand's kind and top card
    uint8_t marked_kind[MARKS]
    uint64_t deals[BLOCK]  # those of the block that are not yet lost
    uint64_t waiting[BLOCK]  # those that still need a hand for the present seat
    uint64_t picks[BLOCK + 2]
    uint64_t by_marks[1 << MARKS]  # finished deals


cdef bint sample_deals(
    Spot* spot, uint64_t seed, uint64_t first_block, uint64_t deals, Tally* tally
) noexcept nogil:
    """Add so many random deals to `tally`. Return false if memory runs out."""
    cdef Dealer* dealer = <Dealer*>malloc(sizeof(Dealer))
    cdef uint64_t block
    cdef Random random

    if dealer == NULL:
        return False
    assign_marks(spot, dealer)
    list_hands(spot, dealer)
    if seats_to_pick(spot) < spot.opponents:
        index_every_order(spot)
    memset(dealer.by_marks, 0, sizeof(dealer.by_marks))
    for block in range((deals + BLOCK - 1) // BLOCK):
        random = stream_of(seed, first_block + block)
        deal_block(spot, dealer, &random, min(<uint64_t>BLOCK, deals - block * BLOCK))
    tally_marks(spot, dealer, deals, tally)
    free(dealer)
    return True


# Words


cdef inline uint64_t bit(int position) noexcept nogil:
    return <uint64_t>1 << position


cdef inline uint64_t cards_in(uint64_t word) noexcept nogil:
    return word & (bit(MAX_LIVE) - 1)


cdef inline bint is_hopeless(uint64_t word) noexcept nogil:
    return word >> (MAX_LIVE + MARKS)


cdef inline uint64_t hand_word(
    const Spot* spot, const Dealer* dealer, int a, int b, int c
) noexcept nogil:
    return bit(a) | bit(b) | bit(c) | dealer.marks[spot.kind[a][b][c]][max(a, b, c)]


cdef void assign_marks(const Spot* spot, Dealer* dealer) noexcept nogil:
    cdef int kind, top, mark, first_mark = 0
    cdef bint ties

    for kind in range(KINDS):
        ties = kind == ORDINARY + EQUAL or kind == SPECIAL_235 + EQUAL
        for top in range(spot.live):
            if spot.hopeful[kind]:
                mark = first_mark + (spot.ids[top] & 3 if ties else 0)
                dealer.marked_kind[mark] = kind
            else:
                mark = MARKS
            dealer.marks[kind][top] = bit(MAX_LIVE + mark)
        if spot.hopeful[kind]:
            first_mark += 4 if ties else 1


cdef void list_hands(const Spot* spot, Dealer* dealer) noexcept nogil:
    cdef int a, b, c, count = 0

    for a in range(spot.live):
        for b in range(a):
            for c in range(b):
                dealer.hands[count] = hand_word(spot, dealer, a, b, c)
                count += 1
    dealer.hand_count = count


cdef void tally_marks(
    const Spot* spot, const Dealer* dealer, uint64_t deals, Tally* tally
) noexcept nogil:
    cdef uint8_t kinds[MARKS]
    cdef int marks, mark, count

    tally.deals[0] += deals
    for marks in range(1 << MARKS):
        if dealer.by_marks[marks]:
            count = 0
            for mark in range(MARKS):
                if marks >> mark & 1:
                    kinds[count] = dealer.marked_kind[mark]
                    count += 1
            tally.deals[0] -= dealer.by_marks[marks]
            tally.deals[winners_with(spot, kinds, count)] += dealer.by_marks[marks]


# Dealing


cdef void deal_block(const Spot* spot, Dealer* dealer, Random* random, size_t count) noexcept nogil:
    cdef int picked = seats_to_pick(spot)
    cdef size_t i

    memset(dealer.deals, 0, count * sizeof(uint64_t))
    for _ in range(picked):
        count = pick_for_seat(dealer, random, count)
    if picked < spot.opponents:
        count = shuffle_for_seats(spot, dealer, random, count, spot.opponents - picked)
    for i in range(count):
        dealer.by_marks[dealer.deals[i] >> MAX_LIVE] += 1


cdef int seats_to_pick(const Spot* spot) noexcept nogil:
    cdef int seats = 0

    while (
        seats < spot.opponents
        and MOST_PICKS_PER_HAND * hands_among(spot.live - 3 * seats) >= hands_among(spot.live)
    ):
        seats += 1
    return seats


cdef size_t pick_for_seat(Dealer* dealer, Random* random, size_t count) noexcept nogil:
    """Add a random hand to each deal, picking again if it clashes. Return how many are not lost.

    Clashes and losses can't be predicted, so every deal is written to both lists, and a list
    grows only if the deal belongs there.
    """
    cdef size_t i, again, kept = 0
    cdef uint64_t deal, hand
    cdef bint clashes

    memcpy(dealer.waiting, dealer.deals, count * sizeof(uint64_t))
    while count:
        draw_picks(dealer, random, count)
        again = 0
        for i in range(count):
            deal, hand = dealer.waiting[i], dealer.picks[i]
            clashes = cards_in(deal & hand) != 0
            dealer.waiting[again] = deal
            again += clashes
            dealer.deals[kept] = deal | hand
            kept += (clashes | is_hopeless(hand)) ^ 1
        count = again
    return kept


cdef inline void draw_picks(Dealer* dealer, Random* shared, size_t count) noexcept nogil:
    cdef Random random = shared[0]  # a copy can stay in registers
    cdef uint64_t limit = dealer.hand_count
    cdef uint16_t drawn[3]
    cdef size_t i, j

    for i in range(0, count, 3):
        draw_three(&random, limit, limit, limit, drawn)
        for j in range(3):
            dealer.picks[i + j] = dealer.hands[drawn[j]]
    shared[0] = random


cdef size_t shuffle_for_seats(
    const Spot* spot, Dealer* dealer, Random* random, size_t count, int seats
) noexcept nogil:
    """Finish each deal from the cards that it leaves. Return how many are not lost."""
    cdef size_t i, kept = 0

    for i in range(count):
        dealer.deals[kept] = finish_deal(spot, dealer, random, dealer.deals[i], seats)
        kept += not is_hopeless(dealer.deals[kept])
    return kept


cdef inline uint64_t finish_deal(
    const Spot* spot, const Dealer* dealer, Random* random, uint64_t deal, int seats
) noexcept nogil:
    cdef uint8_t deck[MAX_LIVE]
    cdef uint16_t picks[3]
    cdef uint64_t unused = ~deal & (bit(spot.live) - 1)
    cdef int a, b, c, size = 0

    while unused:
        deck[size] = lowest_bit(unused)
        unused &= unused - 1
        size += 1
    while seats and not is_hopeless(deal):
        draw_three(random, size, size - 1, size - 2, picks)
        a = take_card(deck, size, picks[0])
        b = take_card(deck, size - 1, picks[1])
        c = take_card(deck, size - 2, picks[2])
        deal |= hand_word(spot, dealer, a, b, c)
        size -= 3
        seats -= 1
    return deal


cdef inline int take_card(uint8_t* deck, int size, int position) noexcept nogil:
    cdef int card = deck[position]
    deck[position] = deck[size - 1]
    return card
