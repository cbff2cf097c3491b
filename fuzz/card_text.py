"""Card text: it is cards or a CardError, and every reader of it agrees."""

import numpy as np

import zjh
from zjh_fast.text.nulls import is_null
from zjh_fast.text.pairs import card_of

SEEDS = [
    text.encode()
    for text in (
        "As Kh Qd",
        "2c3d5h",
        "SA H10 D1",
        "A♠️ 10♥ Ｑ♦",
        "黑桃A 红桃K 方块Q",
        "梅花456",
        "♠A K Q",
        "['As', 'Kh', 'Qd']",
        "大王 As 2c",
        "BJ Red Joker 🂡",
        "the Five of Diamonds, SPADE_A, 0H",
        "S13 H11 14D",
        "[('K', 'D'), {'rank': 12, 'suit': 'clubs'}, 🃉]",
        "ace,spades",
    )
]
WORDS = [
    *"♠♤♥♡❤♣♧♦♢Ａ１０，、【】王🃏\ufe0f\ufeff\u200b\u3000\xa0",
    *["黑桃", "红桃", "紅心", "梅花", "草花", "方块", "方片", "方塊", "10", "joker", " " * 60],
    *[
        "11",
        "14",
        "BJ",
        "RJ",
        "SJ",
        "小王",
        "🂡",
        "🃞",
        " of ",
        "Ace",
        "ten",
        "spades",
        "HEART_",
        "null",
    ],
]
MARKED = [255, 255, 255]
SJ = zjh.parse_card("SJ")  # which a deck with jokers may refuse, as the name of one


def attempt(function, text, **options):
    try:
        return function(text, **options)
    except zjh.CardError as error:
        assert 0 < len(str(error).encode()) < 2000
        return None


def row_of(column):
    [row] = zjh.parse_hands(column, errors="mark").tolist()
    return row


def check_pair(rank, suit):
    """Two names that are a card apart are the same card together, but for `Jack D`."""
    card = attempt(card_of, (rank, suit), jokers=True)
    together = attempt(zjh.parse_card, f"{rank} {suit}", jokers=True)
    assert card is None or together in (card, None)


def check(data):
    text = data.decode(errors="surrogateescape")
    cards, hand = attempt(zjh.parse_cards, text), attempt(zjh.Hand, text)
    card = attempt(zjh.parse_card, text)
    is_hand = hand is not None

    if cards is not None:
        among_jokers = attempt(zjh.parse_cards, text, jokers=True)
        assert among_jokers == cards or (among_jokers is None and SJ in cards)
        assert not (cards and is_null(text))
        # Where the count is wrong, 11 to 14 may be read as one rank each, which gives fewer cards.
        assert hand == zjh.Hand(cards) if len(cards) == 3 else hand is None or len(cards) > 3
        assert card == cards[0] if len(cards) == 1 else card is None or len(cards) == 2
    if (with_jokers := attempt(zjh.Hand, text, jokers=True)) != hand:
        assert SJ in hand if with_jokers is None else hand is None and max(with_jokers.cards) > 51
    check_pair(*text.partition(",")[::2])
    for style in ("ascii", "symbols", "chinese") if cards else ():
        assert zjh.parse_cards(" ".join(zjh.format_card(card, style) for card in cards)) == cards

    expected = row_of([data])
    assert zjh.Hand(expected) == hand if is_hand else expected == MARKED
    if cards and len(cards) == 3:
        assert expected == list(cards)
    assert row_of([text]) == expected
    assert (attempt(zjh.parse_hands, [data]) is not None) == is_hand
    # NumPy drops trailing zeros. Its buffers have no terminator to hide a read past the end.
    if not data.endswith(b"\0"):
        assert row_of(np.array([text])) == row_of(np.array([data])) == expected
