"""Puts the outcome of a comparison into words. The look-up has already decided it."""

cimport cython

from zjh_fast.category import Category
from zjh_fast.hand import format_card
from zjh_fast.language import Language, phrase

cdef tuple RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
cdef tuple A23 = (12, 1, 0)
cdef tuple STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)

cdef tuple SUITS = (phrase("diamonds"), phrase("clubs"), phrase("hearts"), phrase("spades"))
cdef dict A23_REASONS = {
    "lowest": phrase("A-2-3 is the lowest straight"),
    "second": phrase("A-2-3 is the second straight, just under Q-K-A"),
    "highest": phrase("A-2-3 is the highest straight"),
}
# What is compared within a category, in order.
cdef tuple THREE_CARDS = (phrase("top card"), phrase("middle card"), phrase("low card"))
cdef dict PARTS = {
    Category.LEOPARD: (phrase("rank"),),
    Category.PAIR: (phrase("pair's rank"), phrase("odd card")),
}


def explain_comparison(lookup, a, b, outcome, lang):
    """One sentence on why `compare` gave `outcome`. Each side is a Hand and its Category."""
    say = Language(lang)
    cdef Played winner, loser
    winner, loser = [Played(lookup, *side) for side in ((b, a) if outcome < 0 else (a, b))]
    hands = describe(winner, say), describe(loser, say)
    if outcome:
        return say("{} beats {}: {}", *hands, winning_reason(winner, loser, lookup.ranking, say))
    if lookup.ranking.suit_order is None or winner.category is Category.LEOPARD:
        reason = say("the ranks are equal, and suits do not count")
    else:
        reason = say("the ranks are equal, and so is the deciding suit")
    return say("{} ties with {}: {}", *hands, reason)


def holding_order(lookup, cards):
    """Three ids in the order that they are compared. A wild card goes where its stand-in would."""
    ranking = lookup.ranking
    suit_order = ranking.suit_order or "shcd"
    played = lookup.played_as(cards)
    ranks = [card >> 2 for card in played]
    ace_plays_low = ranking.a23 == "lowest" and tuple(sorted(ranks, reverse=True)) == A23

    def place(pair):
        card, stand_in = pair
        rank = stand_in >> 2
        height = -1 if ace_plays_low and rank == A23[0] else rank
        suit = suit_order.index("dchs"[stand_in & 3])
        return -ranks.count(rank), -height, lookup.is_wild(card), suit

    return [card for card, _ in sorted(zip(cards, played), key=place)]


@cython.internal
cdef class Played:
    """A hand, with its wild cards taken as what they stand for."""

    cdef object hand, category
    cdef list cards  # descending
    cdef int wild_cards

    def __cinit__(self, lookup, hand, category):
        self.hand, self.category = hand, category
        self.cards = sorted(lookup.played_as(hand.cards), reverse=True)
        self.wild_cards = sum(map(lookup.is_wild, hand.cards))


cdef str describe(Played played, say):
    text = played.hand.format(say.card_style)
    if not played.wild_cards:
        return text
    stand_ins = [format_card(card, say.card_style) for card in played.cards]
    return say("{} (as {})", text, " ".join(stand_ins))


cdef str winning_reason(Played winner, Played loser, ranking, say):
    category = winner.category
    if category is not loser.category:
        if loser.category is not Category.LEOPARD:
            return say("a {} beats a {}", say.category(category), say.category(loser.category))
        if ranking.special_235_beats == "AAA":
            return say("the special 2-3-5 beats three aces")
        return say("the special 2-3-5 beats a leopard")

    higher, lower = deciding_ranks(winner), deciding_ranks(loser)
    if higher == lower:
        if winner.wild_cards != loser.wild_cards and ranking.wild_ties == "natural":
            return say("the ranks are equal, and the hand with fewer wild cards wins")
        suits = [say(SUITS[deciding_suit(hand, ranking)]) for hand in (winner, loser)]
        return say("the ranks are equal, and {} beat {}", *suits)
    if category in STRAIGHTS and A23 in (higher, lower):
        return say(A23_REASONS[ranking.a23])

    step = [ours == theirs for ours, theirs in zip(higher, lower)].index(False)
    return say(
        "each is a {category}, and the {part} decides, {higher} over {lower}",
        category=say.category(category),
        part=say(PARTS.get(category, THREE_CARDS)[step]),
        higher=RANKS[higher[step]],
        lower=RANKS[lower[step]],
    )


cdef tuple deciding_ranks(Played played):
    """The ranks in the order that they are compared."""
    top, middle, low = [card >> 2 for card in played.cards]
    if played.category is Category.PAIR:
        return middle, low if top == middle else top
    return top, middle, low


cdef int deciding_suit(Played played, ranking) except -1:
    ranks = deciding_ranks(played)
    ace_plays_low = ranks == A23 and ranking.a23 == "lowest"
    rank = ranks[1] if ace_plays_low else ranks[0]
    letters = ["dchs"[card & 3] for card in played.cards if card >> 2 == rank]
    return "dchs".index(min(letters, key=ranking.suit_order.index))
