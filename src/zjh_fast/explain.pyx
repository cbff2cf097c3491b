"""Puts the outcome of a comparison into words. The look-up has already decided it."""

cimport cython

from zjh_fast.category import Category
from zjh_fast.errors import ZjhError, quote
from zjh_fast.hand import format_card

cdef tuple RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
cdef tuple A23 = (12, 1, 0)
cdef tuple STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)

cdef dict WORDS = {
    "en": {
        "style": "ascii",
        "suits": ("diamonds", "clubs", "hearts", "spades"),
        "wins": "{winner} beats {loser}: {reason}",
        "ties": "{winner} ties with {loser}: {reason}",
        "special any": "the special 2-3-5 beats a leopard",
        "special AAA": "the special 2-3-5 beats three aces",
        "category": "a {0} beats a {1}",
        "equal": "the ranks are equal, and suits do not count",
        "equal suit": "the ranks are equal, and so is the deciding suit",
        "suit": "the ranks are equal, and {0} beat {1}",
        "natural": "the ranks are equal, and the hand with fewer wild cards wins",
        "wild": "{0} (as {1})",
        "a23 lowest": "A-2-3 is the lowest straight",
        "a23 second": "A-2-3 is the second straight, just under Q-K-A",
        "a23 highest": "A-2-3 is the highest straight",
        "rank": "each is a {category}, and the {part} decides, {0} over {1}",
        "leopard parts": ("rank",),
        "pair parts": ("pair's rank", "odd card"),
        "other parts": ("top card", "middle card", "low card"),
    },
    "zh": {
        "style": "chinese",
        "suits": ("方块", "梅花", "红桃", "黑桃"),
        "wins": "{winner} 胜 {loser}：{reason}",
        "ties": "{winner} 与 {loser} 打平：{reason}",
        "special any": "特殊牌 2-3-5 大于豹子",
        "special AAA": "特殊牌 2-3-5 大于 AAA",
        "category": "{0}大于{1}",
        "equal": "点数相同，不比花色",
        "equal suit": "点数相同，决胜花色也相同",
        "suit": "点数相同，{0}大于{1}",
        "natural": "点数相同，癞子少的一方胜",
        "wild": "{0}（当作 {1}）",
        "a23 lowest": "A-2-3 是最小的顺子",
        "a23 second": "A-2-3 是第二大的顺子，仅次于 Q-K-A",
        "a23 highest": "A-2-3 是最大的顺子",
        "rank": "同为{category}，比{part}，{0} 大于 {1}",
        "leopard parts": ("点数",),
        "pair parts": ("对子的点数", "单牌"),
        "other parts": ("最大的牌", "中间的牌", "最小的牌"),
    },
}


def explain_comparison(lookup, a, b, outcome, lang):
    """One sentence on why `compare` gave `outcome`. Each side is a Hand and its Category."""
    if lang not in WORDS:
        raise ZjhError(f"lang must be 'en' or 'zh', not {quote(lang)}")
    words = WORDS[lang]
    cdef Played winner, loser
    winner, loser = [Played(lookup, *side) for side in ((b, a) if outcome < 0 else (a, b))]
    if outcome:
        reason = winning_reason(winner, loser, lookup.ranking, lang)
    elif lookup.ranking.suit_order is None or winner.category is Category.LEOPARD:
        reason = words["equal"]
    else:
        reason = words["equal suit"]
    return words["wins" if outcome else "ties"].format(
        winner=describe(winner, words), loser=describe(loser, words), reason=reason
    )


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


cdef str describe(Played played, words):
    text = played.hand.format(words["style"])
    if not played.wild_cards:
        return text
    stand_ins = [format_card(card, words["style"]) for card in played.cards]
    return words["wild"].format(text, " ".join(stand_ins))


cdef str winning_reason(Played winner, Played loser, ranking, lang):
    words = WORDS[lang]
    category = winner.category
    if category is not loser.category:
        if loser.category is Category.LEOPARD:
            return words[f"special {ranking.special_235_beats}"]
        return words["category"].format(name_of(category, lang), name_of(loser.category, lang))

    higher, lower = deciding_ranks(winner), deciding_ranks(loser)
    if higher == lower:
        if winner.wild_cards != loser.wild_cards and ranking.wild_ties == "natural":
            return words["natural"]
        suits = [words["suits"][deciding_suit(hand, ranking)] for hand in (winner, loser)]
        return words["suit"].format(*suits)
    if category in STRAIGHTS and A23 in (higher, lower):
        return words[f"a23 {ranking.a23}"]

    step = [ours == theirs for ours, theirs in zip(higher, lower)].index(False)
    parts = words.get(f"{category.english} parts", words["other parts"])
    return words["rank"].format(
        RANKS[higher[step]], RANKS[lower[step]], category=name_of(category, lang), part=parts[step]
    )


cdef str name_of(category, lang):
    return category.chinese if lang == "zh" else category.english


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
