"""The ranking in plain Python, written from the rules and sharing nothing with the core.

A hand is any three card ids. A ranking is anything with the fields of `zjh.Ranking`.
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


def category(hand, a23="lowest"):
    """Of three suited cards, at face value."""
    suited = len(set(map(suit, hand))) == 1
    if ranks(hand) in STRAIGHTS or (a23 and ranks(hand) == (14, 3, 2)):
        return "straight_flush" if suited else "straight"
    if suited:
        return "flush"
    return {1: "leopard", 2: "pair", 3: "high_card"}[len(set(ranks(hand)))]


@cache
def _shape(hand, a23):
    """The category, the order within it, and the suits of which the best breaks a tie."""
    kind = category(hand, a23)
    order = tuple(value for value, _ in Counter(ranks(hand)).most_common())
    deciding_rank = order[0]
    if kind in ("straight", "straight_flush"):
        ladder = list(STRAIGHTS)
        ladder.insert({"lowest": 0, "second": 10, "highest": 11, None: 0}[a23], (14, 3, 2))
        if order == (14, 3, 2) and a23 == "lowest":
            deciding_rank = 3
        order = (ladder.index(order),)
    suits = [suit(card) for card in hand if rank(card) == deciding_rank and kind != "leopard"]
    return kind, order, suits


def _face_value(hand, ranking):
    kind, order, suits = _shape(tuple(hand), ranking.a23)
    ladder = CATEGORIES
    if ranking.straight_beats_flush:
        ladder = ["high_card", "pair", "flush", "straight", "straight_flush", "leopard"]
    best_suit = min(map(ranking.suit_order.index, suits), default=0) if ranking.suit_order else 0
    return ladder.index(kind), order, -best_suit


def deck(ranking):
    lowest = "23456789T".index(ranking.lowest_rank) + 2
    return [card for card in range(52) if rank(card) >= lowest] + [52, 53][: ranking.jokers]


def all_hands(ranking):
    return list(combinations(deck(ranking), 3))


def naturals(hand, ranking):
    return tuple(c for c in hand if c < 52 and "23456789TJQKA"[c // 4] not in ranking.wild_ranks)


def played(hand, ranking):
    """The strongest hand that the wild cards can make, found by trying every substitution."""
    kept = naturals(hand, ranking)
    return kept if len(kept) == 3 else _best_completion(tuple(sorted(kept)), ranking)


@cache
def _best_completion(kept, ranking):
    others = [card for card in deck(ranking) if card < 52 and card not in kept]
    hands = (tuple(sorted(kept + more)) for more in combinations(others, 3 - len(kept)))
    return max(hands, key=lambda hand: _face_value(hand, ranking))


def category_under(hand, ranking):
    return category(played(hand, ranking), ranking.a23)


def sort_key(hand, ranking):
    if not ranking.wild_ranks and not ranking.jokers:
        return _face_value(hand, ranking)
    kind, order, best_suit = _face_value(played(hand, ranking), ranking)
    purity = len(naturals(hand, ranking)) if ranking.wild_ties == "natural" else 0
    return kind, order, purity, best_suit


def strengths(ranking):
    """The strength of each of the deck's hands, in order."""
    keys = [sort_key(hand, ranking) for hand in all_hands(ranking)]
    dense = {key: strength for strength, key in enumerate(sorted(set(keys)), start=1)}
    return [dense[key] for key in keys]


def is_special(hand, ranking):
    suits_that_count = {"offsuit": (2, 3), "rainbow": (3,), None: ()}[ranking.special_235]
    kept = naturals(hand, ranking)
    return ranks(kept) == (5, 3, 2) and len(set(map(suit, kept))) in suits_that_count


def is_prey(hand, ranking):
    """Whether a special 2-3-5 beats the hand."""
    top, _, low = ranks(played(hand, ranking))
    return top == low and (ranking.special_235_beats == "any" or top == 14)


def showdown(hands, ranking):
    """The winners' positions, ascending."""
    everyone = set(range(len(hands)))
    specials = {seat for seat in everyone if is_special(hands[seat], ranking)}
    leopards = {seat for seat in everyone if is_prey(hands[seat], ranking)}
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
