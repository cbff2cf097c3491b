"""The ranking in plain Python, written from the rules and sharing nothing with the core.

A hand is any three card ids. A ranking is anything with the five fields of `zjh.Ranking`.
"""

from collections import Counter
from functools import cache
from itertools import combinations

ALL_HANDS = list(combinations(range(52), 3))
CATEGORIES = ["high_card", "pair", "straight", "flush", "straight_flush", "leopard"]
# From the lowest, each as the ranks of its top card, then the other two.
STRAIGHTS = [(top, top - 1, top - 2) for top in range(4, 15)]


def rank(card):
    return card // 4 + 2


def suit(card):
    return "dchs"[card % 4]


def ranks(hand):
    return tuple(sorted(map(rank, hand), reverse=True))


def category(hand):
    suited = len(set(map(suit, hand))) == 1
    if ranks(hand) in STRAIGHTS or ranks(hand) == (14, 3, 2):
        return "straight_flush" if suited else "straight"
    if suited:
        return "flush"
    return {1: "leopard", 2: "pair", 3: "high_card"}[len(set(ranks(hand)))]


@cache
def _shape(hand, a23):
    """The category, the order within it, and the suits of which the best breaks a tie."""
    kind = category(hand)
    order = tuple(value for value, _ in Counter(ranks(hand)).most_common())
    deciding_rank = order[0]
    if kind in ("straight", "straight_flush"):
        ladder = list(STRAIGHTS)
        ladder.insert({"lowest": 0, "second": 10, "highest": 11}[a23], (14, 3, 2))
        if order == (14, 3, 2) and a23 == "lowest":
            deciding_rank = 3
        order = (ladder.index(order),)
    suits = [suit(card) for card in hand if rank(card) == deciding_rank and kind != "leopard"]
    return kind, order, suits


def sort_key(hand, ranking):
    kind, order, suits = _shape(tuple(hand), ranking.a23)
    ladder = CATEGORIES
    if ranking.straight_beats_flush:
        ladder = ["high_card", "pair", "flush", "straight", "straight_flush", "leopard"]
    best_suit = min(map(ranking.suit_order.index, suits), default=0) if ranking.suit_order else 0
    return ladder.index(kind), order, -best_suit


def strengths(ranking):
    """The strength of each of ALL_HANDS, in order."""
    keys = [sort_key(hand, ranking) for hand in ALL_HANDS]
    dense = {key: strength for strength, key in enumerate(sorted(set(keys)), start=1)}
    return [dense[key] for key in keys]


def is_special(hand, ranking):
    suits_that_count = {"offsuit": (2, 3), "rainbow": (3,), None: ()}[ranking.special_235]
    return ranks(hand) == (5, 3, 2) and len(set(map(suit, hand))) in suits_that_count


def showdown(hands, ranking):
    """The winners' positions, ascending."""
    everyone = set(range(len(hands)))
    specials = {seat for seat in everyone if is_special(hands[seat], ranking)}
    leopards = {seat for seat in everyone if category(hands[seat]) == "leopard"}
    contenders = everyone
    if specials and leopards:
        if ranking.cycle == "knockout":
            contenders = everyone - leopards
        elif ranking.cycle == "promote" or everyone == specials | leopards:
            contenders = specials
    keys = {seat: sort_key(hands[seat], ranking) for seat in contenders}
    return tuple(sorted(seat for seat in keys if keys[seat] == max(keys.values())))


def compare(a, b, ranking):
    return {(0,): 1, (0, 1): 0, (1,): -1}[showdown([a, b], ranking)]
