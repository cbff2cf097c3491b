# cython: boundscheck=False, wraparound=False, cdivision=True
"""Estimated odds against any number of random hands, which a kernel deals and judges.

Deals are made in numbered blocks, each from its own generators, so the totals don't depend on how
the blocks are shared among threads.
"""

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from zjh_fast.batch.runner cimport (
    GENERATORS,
    GROUP_DEALS,
    VOID_DEAL,
    Position,
    Random,
    derive_terms,
)
from zjh_fast.equity.splitmix cimport splitmix_next, splitmix_place
from zjh_fast.equity.spot cimport list_cards, seat_players


cdef void sample_deals(
    const Kernel* kernel,
    const Setting* setting,
    uint64_t hand,
    uint64_t seed,
    uint64_t first_block,
    uint64_t deals,
    Tally* tally,
) noexcept nogil:
    """Tally so many of a seed's deals, from the start of a block."""
    cdef Position position
    cdef Random random
    cdef uint64_t block

    position.ranked = setting.ranked
    position.random_hands = setting.opponents
    position.seated_count = seat_players(setting, hand, position.seated)
    position.live_count = list_cards(~(setting.gone | hand), position.live)
    derive_terms(setting.ranked, &position.terms)

    memset(tally, 0, sizeof(Tally))
    for block in range((deals + BLOCK - 1) // BLOCK):
        seed_generators(&random, seed, first_block + block)
        deal_block(kernel, &position, &random, min(<uint64_t>BLOCK, deals - block * BLOCK), tally)


cdef void deal_block(
    const Kernel* kernel, const Position* position, Random* random, size_t deals, Tally* tally
) noexcept nogil:
    """Each round makes up for the void deals of the one before."""
    cdef uint8_t winners[BLOCK]
    cdef size_t voided

    while deals:
        kernel.sample(position, random, (deals + GROUP_DEALS - 1) // GROUP_DEALS, winners)
        voided = count_equal(winners, deals, VOID_DEAL)
        add_to_tally(winners, deals, deals - voided, tally)
        deals = voided


cdef void add_to_tally(
    const uint8_t* winners, size_t deals, size_t uncounted, Tally* tally
) noexcept nogil:
    """Few deals have many winners, so a vector pass for each number beats one scalar pass."""
    cdef uint8_t sharing = 0
    cdef size_t found

    while uncounted:
        found = count_equal(winners, deals, sharing)
        tally.deals[sharing] += found
        uncounted -= found
        sharing += 1


cdef inline uint16_t count_equal(const uint8_t* values, size_t count, uint8_t value) noexcept nogil:
    cdef uint16_t total = 0
    cdef size_t index

    for index in range(count):
        total += values[index] == value
    return total


cdef void seed_generators(Random* random, uint64_t seed, uint64_t block) noexcept nogil:
    """Each block takes its own stretch of the seed's SplitMix64 sequence."""
    cdef uint64_t place = splitmix_place(seed, 3 * GENERATORS * block)
    cdef int generator

    for generator in range(GENERATORS):
        random.a[generator] = splitmix_next(&place)
        random.b[generator] = splitmix_next(&place)
        random.c[generator] = splitmix_next(&place)
    random.counter = 1
