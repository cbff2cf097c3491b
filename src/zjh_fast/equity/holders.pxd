# Weighted hands, summed by the cards that they hold. A range reaches the core as an array of
# weights, with a place for every hand_index.

from zjh_fast.lookup cimport MAX_HANDS

cdef enum:
    WIDTH = 54  # the most cards in a deck


cdef struct Cards:
    int a, b, c  # descending


cdef struct Holders:
    double weight
    double with_card[WIDTH]
    double with_pair[WIDTH][WIDTH]  # the higher card first


cdef inline double pairs_within(const Holders* holders, Cards hand) noexcept nogil:
    return (
        holders.with_pair[hand.a][hand.b]
        + holders.with_pair[hand.a][hand.c]
        + holders.with_pair[hand.b][hand.c]
    )


cdef inline double avoiding(const Holders* holders, Cards hand, double itself) noexcept nogil:
    """The weight of the hands that hold none of these cards. `itself` is this hand's own."""
    cdef const double* with_card = &holders.with_card[0]
    cdef double by_card = with_card[hand.a] + with_card[hand.b] + with_card[hand.c]
    return holders.weight - by_card + pairs_within(holders, hand) - itself


cdef inline const double* weights_of(const double[::1] weights) except NULL:
    if weights.shape[0] != MAX_HANDS:
        raise ValueError("a range needs a weight for every hand")
    return &weights[0]
