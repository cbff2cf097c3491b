"""The hands of a deal, from the number that stands for it or from a save."""

from libc.stdint cimport uint64_t

from zjh_fast.hand cimport Hand


def cards_at(order, Py_ssize_t count, deck):
    """The top `count` cards when `deck` is in its `order`-th order, counted from 0.

    Each digit of `order`, in the mixed radix 52, 51, 50, ..., takes one of the cards left.
    """
    cdef list left = list(deck), cards = []
    cdef Py_ssize_t size = len(left), digit, digits
    cdef uint64_t radix, part
    while len(cards) < count:
        # Nine digits fit a word, so the long number is divided only once for each nine.
        digits, radix = min(9, count - len(cards)), 1
        for digit in range(digits):
            radix *= size - digit
        order, part = divmod(order, <object>radix)
        for _ in range(digits):
            cards.append(left.pop(part % size))
            part //= size
            size -= 1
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


def hands_of_deal(list hands, dict ids, deck):
    """The hands of a valid deal whose cards are names in `ids`, as in a save, or else None."""
    cdef uint64_t one = 1, left = (one << len(deck)) - 1 << <int>deck[0]
    cdef list dealt = [], own
    for names in hands:
        if type(names) is not list or len(names) != 3:
            return None
        own = [ids.get(name) if type(name) is str else None for name in <list>names]
        for card in own:
            if card is None or not left >> <int>card & 1:
                return None
            left ^= one << <int>card
        dealt.append(Hand(own, jokers=True))
    return tuple(dealt)
