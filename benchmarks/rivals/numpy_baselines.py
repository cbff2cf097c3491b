"""The best NumPy that we can write for each batch call.

Each looks hands up in an array, a cache-sized piece at a time. Unlike the calls that they are
timed against, they check nothing: not the range of an id, and not a card held twice.
"""

from itertools import permutations

import numpy as np

import zjh

PIECE = 1 << 16
LEOPARD = 1 << 14
SPECIAL = 1 << 15
STRENGTH = LEOPARD - 1


class NumpyEvaluator:
    def __init__(self, ranking):
        evaluator = zjh.Evaluator(ranking)
        self.cycle = evaluator.ranking.cycle
        hands = np.array(list(permutations(evaluator.ranking.deck, 3)))
        aces = np.broadcast_to([51, 50, 49], hands.shape)
        leopard = evaluator.category_batch(hands) == zjh.Category.LEOPARD
        special = evaluator.compare_batch(hands, aces, shared_cards=True) == 1

        self.cube = np.zeros((64, 64, 64), np.uint16)
        self.cube[tuple(hands.T)] = evaluator.strength_batch(hands)
        self.flat = self.cube.ravel()
        # Tables with a side of 256 are indexed by a hand's three bytes as they lie in memory.
        spread = np.zeros((64, 256, 256), np.uint16)
        spread[:, :64, :64] = self.cube
        self.spread = spread.flatten()
        categories = np.zeros(spread.shape, np.uint8)
        categories[tuple(hands.T)] = evaluator.category_batch(hands)
        self.categories = categories.ravel()
        spread[tuple(hands.T)] |= (leopard * LEOPARD + special * SPECIAL).astype(np.uint16)
        self.flagged = spread.ravel()

    def strength_by_indexing(self, cards):
        return self.cube[cards[:, 0], cards[:, 1], cards[:, 2]]

    def strength_by_take(self, cards):
        strengths = np.empty(len(cards), np.uint16)
        for piece in pieces(len(cards)):
            self.flat.take(positions(cards[piece]), out=strengths[piece], mode="wrap")
        return strengths

    def strength_by_words(self, cards):
        strengths = np.empty(len(cards), np.uint16)
        for piece in pieces(len(cards)):
            self.spread.take(words(cards[piece]), out=strengths[piece], mode="wrap")
        return strengths

    def category(self, cards):
        categories = np.empty(len(cards), np.uint8)
        for piece in pieces(len(cards)):
            self.categories.take(words(cards[piece]), out=categories[piece], mode="wrap")
        return categories

    def compare(self, a, b):
        outcomes = np.empty(len(a), np.int8)
        for piece in pieces(len(a)):
            ours, theirs = self.entries(a[piece]), self.entries(b[piece])
            outcome = (ours > theirs).view(np.int8) - (ours < theirs).view(np.int8)
            # The flag puts a 2-3-5 above everything, which is right only against a leopard.
            flags = ours ^ theirs
            outcome[np.flatnonzero((flags & (SPECIAL | LEOPARD)) == SPECIAL)] *= -1
            outcomes[piece] = outcome
        return outcomes

    def showdown(self, deals):
        winners = np.empty(len(deals), np.uint32)
        bits = (1 << np.arange(deals.shape[1], dtype=np.uint8))[:, None]
        for piece in pieces(len(deals), PIECE // 2):
            entries = np.ascontiguousarray(self.entries(deals[piece]).T)
            strengths = entries & STRENGTH
            cyclic = np.flatnonzero(np.bitwise_or.reduce(entries) >= SPECIAL | LEOPARD)
            if self.cycle == "knockout":
                strengths[:, cyclic] *= entries[:, cyclic] & LEOPARD == 0
            else:
                strengths[:, cyclic] *= entries[:, cyclic] >= SPECIAL
            best = (strengths == strengths.max(axis=0)).view(np.uint8)
            winners[piece] = np.bitwise_or.reduce(best * bits)
        return winners

    def entries(self, cards):
        return self.flagged.take(words(cards), mode="wrap").reshape(cards.shape[:-1])


def pieces(rows, size=PIECE):
    return (slice(start, start + size) for start in range(0, rows, size))


def positions(hands):
    """Shifts the three ids into one index."""
    index = hands[:, 0].astype(np.promote_types(hands.dtype, np.uint32))
    index <<= 6
    index |= hands[:, 1]
    index <<= 6
    index |= hands[:, 2]
    return index


def words(hands):
    """Reads each hand as one overlapping 32-bit word, less the byte of the next hand."""
    padded = np.empty(hands.size + 1, np.uint8)
    padded[:-1] = hands.ravel()
    index = np.ndarray(hands.size // 3, "<u4", padded, strides=3).astype(np.intp)
    index &= 0xFFFFFF
    return index
