"""Puts the outcome of a comparison into words. The table has already decided it."""

from zjh_fast.category import Category
from zjh_fast.errors import ZjhError, quote

cdef tuple RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
cdef tuple A23 = (12, 1, 0)
cdef tuple STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)

cdef dict WORDS = {
    "en": {
        "style": "ascii",
        "suits": ("diamonds", "clubs", "hearts", "spades"),
        "wins": "{winner} beats {loser}: {reason}",
        "ties": "{winner} ties with {loser}: {reason}",
        "special": "the special 2-3-5 beats a leopard",
        "category": "a {0} beats a {1}",
        "equal": "the ranks are equal, and suits do not count",
        "equal suit": "the ranks are equal, and so is the deciding suit",
        "suit": "the ranks are equal, and {0} beat {1}",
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
        "special": "特殊牌 2-3-5 大于豹子",
        "category": "{0}大于{1}",
        "equal": "点数相同，不比花色",
        "equal suit": "点数相同，决胜花色也相同",
        "suit": "点数相同，{0}大于{1}",
        "a23 lowest": "A-2-3 是最小的顺子",
        "a23 second": "A-2-3 是第二大的顺子，仅次于 Q-K-A",
        "a23 highest": "A-2-3 是最大的顺子",
        "rank": "同为{category}，比{part}，{0} 大于 {1}",
        "leopard parts": ("点数",),
        "pair parts": ("对子的点数", "单牌"),
        "other parts": ("最大的牌", "中间的牌", "最小的牌"),
    },
}


def explain_comparison(a, b, outcome, ranking, lang):
    """One sentence on why `compare(a, b)` is `outcome`."""
    if lang not in WORDS:
        raise ZjhError(f"lang must be 'en' or 'zh', not {quote(lang)}")
    words = WORDS[lang]
    winner, loser = (b, a) if outcome < 0 else (a, b)
    if outcome:
        reason = winning_reason(winner, loser, ranking, lang)
    elif ranking.suit_order is None or a.category is Category.LEOPARD:
        reason = words["equal"]
    else:
        reason = words["equal suit"]
    return words["wins" if outcome else "ties"].format(
        winner=winner.format(words["style"]), loser=loser.format(words["style"]), reason=reason
    )


cdef str winning_reason(winner, loser, ranking, lang):
    words = WORDS[lang]
    category = winner.category
    if category is not loser.category:
        if loser.category is Category.LEOPARD:
            return words["special"]
        return words["category"].format(name_of(category, lang), name_of(loser.category, lang))

    higher, lower = deciding_ranks(winner), deciding_ranks(loser)
    if higher == lower:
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


cdef tuple deciding_ranks(hand):
    """The ranks in the order that they are compared."""
    top, middle, low = [card >> 2 for card in hand.cards]
    if hand.category is Category.PAIR:
        return middle, low if top == middle else top
    return top, middle, low


cdef int deciding_suit(hand, ranking) except -1:
    ranks = deciding_ranks(hand)
    ace_plays_low = ranks == A23 and ranking.a23 == "lowest"
    rank = ranks[1] if ace_plays_low else ranks[0]
    letters = ["dchs"[card & 3] for card in hand.cards if card >> 2 == rank]
    return "dchs".index(min(letters, key=ranking.suit_order.index))
