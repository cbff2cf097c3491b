"""Card text: it is cards or a CardError, and every reader of it agrees."""

import numpy as np

import zjh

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
    )
]
WORDS = [
    *"♠♤♥♡❤♣♧♦♢Ａ１０，、【】王🃏\ufe0f\ufeff\u200b\u3000\xa0",
    *["黑桃", "红桃", "紅心", "梅花", "草花", "方块", "方片", "方塊", "10", "joker", " " * 60],
]
MARKED = [255, 255, 255]


def attempt(function, text):
    try:
        return function(text)
    except zjh.CardError as error:
        assert 0 < len(str(error).encode()) < 2000
        return None


def row_of(column):
    [row] = zjh.parse_hands(column, errors="mark").tolist()
    return row


def check(data):
    text = data.decode(errors="surrogateescape")
    cards = attempt(zjh.parse_cards, text)
    is_hand = cards is not None and len(cards) == 3

    assert attempt(zjh.Hand, text) == (zjh.Hand(cards) if is_hand else None)
    assert attempt(zjh.parse_card, text) == (cards[0] if cards and len(cards) == 1 else None)
    for style in ("ascii", "symbols", "chinese") if cards else ():
        assert zjh.parse_cards(" ".join(zjh.format_card(card, style) for card in cards)) == cards

    expected = list(cards) if is_hand else MARKED
    assert row_of([text]) == row_of([data]) == expected
    assert (attempt(zjh.parse_hands, [data]) is not None) == is_hand
    # NumPy drops trailing zeros. Its buffers have no terminator to hide a read past the end.
    if not data.endswith(b"\0"):
        assert row_of(np.array([text])) == row_of(np.array([data])) == expected
