# cython: boundscheck=False, wraparound=False, cdivision=True
"""The odds, as Python calls them. `zjh.equity` checks the arguments and runs the threads.

A hand is passed as its set of cards: an integer with bit i set for card i.
"""

from itertools import permutations

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from zjh_fast.batch.runner cimport Kernel, kernel_named
from zjh_fast.equity.overlaps cimport MOST_BY_OVERLAPS, count_by_overlaps
from zjh_fast.equity.sweep cimport MOST_BY_SWEEP, count_by_sweep
from zjh_fast.equity.spot cimport MAX_PLAYERS, Setting, Spot, Tally, hands_among, sort_live_hands
from zjh_fast.hand cimport Hand
from zjh_fast.lookup cimport MAX_CARDS, MAX_HANDS, SUITED_CARDS, Lookup, strength_of
from zjh_fast.equity.sampling cimport BLOCK, sample_deals

MOST_EXACT_OPPONENTS = MOST_BY_SWEEP
# Wild cards give the sweep too many prospects to tell apart.
MOST_EXACT_WITH_WILD_CARDS = MOST_BY_OVERLAPS
DEALS_PER_BLOCK = BLOCK

cdef enum:
    FIGURES = 5  # win, tie, lose, share and standard error

cdef uint64_t DIAMONDS = 0x1111111111111


@cython.final
cdef class Opposition:
    """Known hands, dead cards and a number of random hands, under one ranking. Immutable."""

    def __cinit__(self, Lookup lookup not None, known, uint64_t dead, int random_hands):
        cdef Hand hand
        if not 0 <= random_hands < MAX_PLAYERS - len(known):
            raise ValueError("too many opponents")
        self.lookup = lookup
        self.setting.ranked = lookup.ranked
        self.setting.opponents = random_hands
        self.setting.gone = dead | ~lookup.ranked.deck
        for hand in known:
            if hand is None:
                raise TypeError("a known hand must be a Hand")
            self.check(hand.bits, exact=False)
            self.setting.known[self.setting.known_count] = lookup.ranked.by_hand[hand.index]
            self.setting.known_count += 1
            self.setting.gone |= hand.bits
        if count_cards(~self.setting.gone) < 3 + 3 * random_hands:
            raise ValueError("too few cards")

    def count(self, uint64_t hand):
        """Every deal, tallied by how many winners share with the hand; at 0, those it loses."""
        cdef Tally tally
        cdef bint done
        self.check(hand, exact=True)
        with nogil:
            done = count_exactly(&self.setting, hand, &tally)
        if not done:
            raise MemoryError
        return tally.deals

    def count_each(self, const uint64_t[::1] hands, double[:, ::1] figures):
        """Write each hand's exact figures to its row."""
        cdef Tally tally
        cdef Py_ssize_t row
        if figures.shape[0] != hands.shape[0] or figures.shape[1] != FIGURES:
            raise ValueError("each hand needs one row of figures")
        for row in range(hands.shape[0]):
            self.check(hands[row], exact=True)
        with nogil:
            for row in range(hands.shape[0]):
                if not count_exactly(&self.setting, hands[row], &tally):
                    raise MemoryError
                summarize(&tally, True, &figures[row, 0])

    def sample(
        self, str kernel, uint64_t hand, uint64_t seed, uint64_t first_block, uint64_t deals
    ):
        """A tally like `count`'s, of so many of a seed's deals from the start of a block."""
        cdef Tally tally
        cdef const Kernel* dealer = kernel_named(
            kernel if self.setting.ranked.by_formula else "scalar"
        )
        self.check(hand, exact=False)
        with nogil:
            sample_deals(dealer, &self.setting, hand, seed, first_block, deals, &tally)
        return tally.deals

    def standardize(self, uint64_t[::1] hands):
        """Replace each hand with the lowest that differs only by suits that nothing tells apart."""
        cdef int renaming[4]
        cdef Py_ssize_t row
        cdef const uint64_t[::1] originals
        if self.setting.ranked.suits_count or hands.shape[0] == 0:
            return
        originals = hands.copy()
        for suits in permutations(range(4)):
            renaming = suits
            if rename_suits(self.setting.gone, renaming) == self.setting.gone:
                with nogil:
                    for row in range(hands.shape[0]):
                        hands[row] = min(hands[row], rename_suits(originals[row], renaming))

    cdef int check(self, uint64_t hand, bint exact) except -1:
        """The counting trusts these for its bounds. Users get better messages before this."""
        if hand >> MAX_CARDS or count_cards(hand) != 3 or hand & self.setting.gone:
            raise ValueError("not three live cards")
        if exact and self.setting.opponents > MOST_BY_SWEEP:
            raise ValueError("too many opponents to count")
        return 0


def figures_of(deals, bint exact):
    """Win, tie, lose, share and the share's standard error, from a tally."""
    cdef Tally tally
    cdef double figures[FIGURES]
    tally.deals = deals
    summarize(&tally, exact, figures)
    return figures


def percentile(Lookup lookup not None, Hand hand not None):
    """The percentage of the deck's hands that have a lower strength."""
    cdef unsigned rival, strength = strength_of(lookup.ranked.by_hand[hand.index])
    cdef int index, weaker = 0
    with nogil:
        for index in range(MAX_HANDS):
            rival = strength_of(lookup.ranked.by_hand[index])
            weaker += 0 < rival < strength
    return 100.0 * weaker / hands_among(count_cards(lookup.ranked.deck))


cdef bint count_exactly(const Setting* setting, uint64_t hand, Tally* tally) noexcept nogil:
    """Return false if memory runs out."""
    cdef Spot* spot = <Spot*>malloc(sizeof(Spot))  # on the heap, to spare a thread's stack
    cdef bint done

    if spot == NULL:
        return False
    memset(tally, 0, sizeof(Tally))
    sort_live_hands(setting, hand, spot)
    if setting.opponents <= MOST_BY_OVERLAPS:
        done = count_by_overlaps(spot, tally)
    else:
        done = count_by_sweep(spot, tally)
    free(spot)
    return done


cdef void summarize(const Tally* tally, bint exact, double* figures) noexcept nogil:
    cdef uint64_t deals, tied = 0
    cdef double pots = 0, squares = 0
    cdef int winners

    for winners in range(1, MAX_PLAYERS + 1):
        tied += tally.deals[winners] if winners > 1 else 0
        pots += <double>tally.deals[winners] / winners
        squares += <double>tally.deals[winners] / (winners * winners)
    deals = tally.deals[0] + tally.deals[1] + tied
    figures[0] = <double>tally.deals[1] / deals
    figures[1] = <double>tied / deals
    figures[2] = <double>tally.deals[0] / deals
    figures[3] = pots / deals
    figures[4] = 0 if exact else standard_error(pots, squares, deals)


cdef double standard_error(double pots, double squares, double deals) noexcept nogil:
    """An added win and loss keep a run that saw only one outcome from claiming no error."""
    cdef double mean = (pots + 1) / (deals + 2)
    cdef double variance = (squares + 1) / (deals + 2) - mean * mean
    return sqrt(max(variance, 0.0) / deals)


cdef int count_cards(uint64_t cards) noexcept nogil:
    cdef int card, count = 0

    for card in range(MAX_CARDS):
        count += cards >> card & 1
    return count


cdef inline uint64_t rename_suits(uint64_t cards, const int* renaming) noexcept nogil:
    cdef uint64_t renamed = cards >> SUITED_CARDS << SUITED_CARDS  # jokers stay as they are
    cdef int suit

    for suit in range(4):
        renamed |= (cards >> suit & DIAMONDS) << renaming[suit]
    return renamed
