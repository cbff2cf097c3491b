"""From a number to the deal that it stands for."""

from zjh_fast.hand cimport Hand


def cards_at(order, Py_ssize_t count, deck):
    """The top `count` cards when `deck` is in its `order`-th order, counted from 0.

    Each digit of `order`, in the mixed radix 52, 51, 50, ..., takes one of the cards left.
    """
    cdef list left = list(deck), cards = []
    for _ in range(count):
        order, position = divmod(order, len(left))
        cards.append(left.pop(<Py_ssize_t>position))
    return cards


def hands_from(list cards, seats):
    """The hands by seat, when `cards` go out one at a time to `seats` in the order given."""
    cdef Py_ssize_t players = len(seats), place
    if len(cards) != 3 * players:
        raise ValueError(f"{players} seats take {3 * players} cards, not {len(cards)}")
    cdef list hands = [None] * players
    for place, seat in enumerate(seats):
        own = cards[place], cards[place + players], cards[place + 2 * players]
        hands[seat] = Hand(own, jokers=True)
    return tuple(hands)
