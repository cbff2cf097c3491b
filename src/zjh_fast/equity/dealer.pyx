# cython: boundscheck=False, wraparound=False, cdivision=True
"""Estimated odds where hands come from weighted ranges, by sequential importance sampling.

Dealing afresh whenever two hands clash would all but never finish when ranges overlap. So each
hand is drawn from what is left of its range, and the deal counts in proportion to how much was
left at each step. That gives every deal the product of its hands' weights.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from zjh_fast.equity.counter cimport Opposition
from zjh_fast.equity.holders cimport WIDTH
from zjh_fast.equity.splitmix cimport splitmix_next, splitmix_place
from zjh_fast.equity.spot cimport MAX_PLAYERS, Setting, list_cards
from zjh_fast.lookup cimport Entry, entry_of, winners_with_first


cdef extern from "include/bits.h" nogil:
    int lowest_bit "zjh_lowest_bit"(uint64_t bits)

cdef enum:
    # Enough for every hand, and for a word begun at each halving of a double.
    MAX_WORDS = 1500
    DRAWS_PER_BLOCK_BITS = 40


cdef struct Words:
    # A range as bit sets, with hands of like weight in each word, the heaviest first.
    int count
    uint64_t filled[MAX_WORDS]
    double weight[MAX_WORDS]  # of the word's first hand
    int start[MAX_WORDS]  # that hand's row
    const uint64_t* holding  # for each card, `count` words of the hands that hold it
    const uint8_t* cards
    const double* weights


@cython.final
cdef class Pool:
    """A range, ready to be dealt from. Immutable."""

    cdef Words words
    cdef object arrays  # keeps what `words` points to alive

    def __cinit__(self, const uint8_t[:, ::1] cards not None, const double[::1] weights not None):
        """Takes rows of three ids, and their weights in descending order."""
        cdef Words* words = &self.words
        cdef Py_ssize_t rows = weights.shape[0]
        if rows == 0 or cards.shape[0] != rows or cards.shape[1] != 3:
            raise ValueError("each weight needs a hand")
        words.cards, words.weights = &cards[0, 0], &weights[0]
        cut_into_words(words, rows)
        cdef uint64_t[::1] holding = memoryview(bytearray(8 * WIDTH * words.count)).cast("Q")
        index_by_card(words, &holding[0])
        self.arrays = cards, weights, holding


cdef int cut_into_words(Words* words, Py_ssize_t rows) except -1:
    cdef int row, word = -1
    for row in range(rows):
        if word < 0 or words.filled[word] >> 63 or words.weights[row] < words.weight[word] / 2:
            word += 1
            if word == MAX_WORDS:
                raise ValueError("too many hands")
            words.start[word], words.weight[word] = row, words.weights[row]
        words.filled[word] = words.filled[word] << 1 | 1
    words.count = word + 1
    return 0


cdef int index_by_card(Words* words, uint64_t* holding) except -1:
    cdef int word, bit, place, card
    for word in range(words.count):
        for bit in range(count_bits(words.filled[word])):
            for place in range(3):
                card = words.cards[3 * (words.start[word] + bit) + place]
                if card >= WIDTH:
                    raise ValueError("not a card")
                holding[card * words.count + word] |= <uint64_t>1 << bit
    words.holding = holding
    return 0


cdef struct Dealer:
    const Setting* setting
    const Words* ranges[MAX_PLAYERS]
    int range_count
    int own  # which of the ranges is the player's
    uint64_t random
    double weight_left[MAX_PLAYERS]  # by range, summed over the tries that came to it
    Py_ssize_t turns[MAX_PLAYERS]  # how many did
    uint64_t left[MAX_WORDS]  # the hands of the range in use that no dealt card rules out


def sample_ranges(
    Opposition opposition not None,
    tuple pools not None,
    int own,
    uint64_t seed,
    uint64_t block,
    Py_ssize_t deals,
    Py_ssize_t tries,
):
    """Deals from the pools in their order, and any hand to the other opponents.

    The pools hold no card that is gone. Returns how many deals the tries gave; and by how many
    winners share with pool `own`, the sums of their weights and of the weights' squares; and by
    pool, the mean weight that the earlier hands left of it.
    """
    cdef Dealer dealer
    cdef double[MAX_PLAYERS + 1] sums, squares
    cdef double weight
    cdef Py_ssize_t made = 0
    cdef int seat, winners = 0

    if not 0 <= own < len(pools) <= 1 + opposition.setting.opponents:
        raise ValueError("too many ranges")
    dealer.setting, dealer.range_count, dealer.own = &opposition.setting, len(pools), own
    for seat in range(dealer.range_count):
        if not isinstance(pools[seat], Pool):
            raise TypeError("not a Pool")
        dealer.ranges[seat] = &(<Pool>pools[seat]).words
        dealer.weight_left[seat], dealer.turns[seat] = 0, 0
    dealer.random = splitmix_place(seed, block << DRAWS_PER_BLOCK_BITS)
    for seat in range(MAX_PLAYERS + 1):
        sums[seat] = squares[seat] = 0
    with nogil:
        while made < deals and tries > 0:
            tries -= 1
            weight = deal(&dealer, &winners)
            if weight > 0:
                made += 1
                sums[winners] += weight
                squares[winners] += weight * weight
    left = [dealer.weight_left[seat] / max(dealer.turns[seat], 1) for seat in range(len(pools))]
    return made, sums, squares, left


cdef double deal(Dealer* dealer, int* winners) noexcept nogil:
    """Make one deal and return its weight: 0 if some range had no hand left."""
    cdef const Setting* setting = dealer.setting
    cdef const Words* words
    cdef const uint8_t* cards
    cdef Entry entries[MAX_PLAYERS]
    cdef uint64_t dealt = 0, unseen = 0, hand
    cdef double weight = 1, factor = 0
    cdef int seat, row

    for seat in range(dealer.range_count):
        words = dealer.ranges[seat]
        if seat == 0 or words != dealer.ranges[seat - 1]:
            memcpy(dealer.left, words.filled, words.count * sizeof(uint64_t))
            unseen = dealt
        rule_out(words, unseen, dealer.left)
        row = draw_hand(words, dealer.left, &dealer.random, &factor)
        dealer.turns[seat] += 1
        if row < 0:
            return 0
        dealer.weight_left[seat] += factor
        weight *= factor
        cards = words.cards + 3 * row
        entries[seat] = entry_of(setting.ranked, cards[0], cards[1], cards[2])
        hand = <uint64_t>1 << cards[0] | <uint64_t>1 << cards[1] | <uint64_t>1 << cards[2]
        dealt, unseen = dealt | hand, hand
    entries[0], entries[dealer.own] = entries[dealer.own], entries[0]
    seat = 1 + setting.opponents
    if seat > dealer.range_count:
        deal_any_hands(dealer, dealt, entries)
    memcpy(entries + seat, setting.known, setting.known_count * sizeof(Entry))
    winners[0] = winners_with_first(entries, seat + setting.known_count, setting.ranked.cycle)
    return weight


cdef inline void rule_out(const Words* words, uint64_t cards, uint64_t* left) noexcept nogil:
    cdef const uint64_t* holding
    cdef int word, count = words.count

    while cards:
        holding = words.holding + lowest_bit(cards) * count
        for word in range(count):
            left[word] &= ~holding[word]
        cards &= cards - 1


cdef inline int draw_hand(
    const Words* words, const uint64_t* left, uint64_t* random, double* factor
) noexcept nogil:
    """The row of a hand that is left, or -1. Sets `factor` to its weight over its chance."""
    cdef int sizes[MAX_WORDS]
    cdef double up_to[MAX_WORDS]
    cdef double total = 0, point
    cdef int word, row, _, last = words.count - 1

    for word in range(words.count):
        sizes[word] = count_bits(left[word])
    for word in range(words.count):
        total += sizes[word] * words.weight[word]
        up_to[word] = total
    point = fraction(random) * total
    word = 0
    while word < last and up_to[word] <= point:
        word += 1
    if sizes[word] == 0:
        return -1

    cdef uint64_t hands = left[word]
    for _ in range(<int>(fraction(random) * sizes[word])):
        hands &= hands - 1
    row = words.start[word] + lowest_bit(hands)
    factor[0] = total * (words.weights[row] / words.weight[word])
    return row


cdef void deal_any_hands(Dealer* dealer, uint64_t dealt, Entry* entries) noexcept nogil:
    """These come last, when as many cards are left in every deal, and so need no weight."""
    cdef uint8_t live[WIDTH]
    cdef uint8_t cards[3]
    cdef int seat, card, place, left = list_cards(~(dealer.setting.gone | dealt), live)

    for seat in range(dealer.range_count, 1 + dealer.setting.opponents):
        for card in range(3):
            place = <int>(fraction(&dealer.random) * left)
            left -= 1
            cards[card], live[place] = live[place], live[left]
        entries[seat] = entry_of(dealer.setting.ranked, cards[0], cards[1], cards[2])


cdef inline double fraction(uint64_t* random) noexcept nogil:
    """From 0 up to 1. With 48 bits, no product with a count rounds up to that count."""
    return <long long>(splitmix_next(random) >> 16) / 281474976710656.0


cdef inline int count_bits(uint64_t bits) noexcept nogil:
    """In shifts and sums alone, which every vector unit has."""
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    bits += bits >> 8
    bits += bits >> 16
    return (bits + (bits >> 32)) & 0x7F
