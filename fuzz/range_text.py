"""The text of a range: it is a clear error, or hands of the deck whose odds add up."""

import math

import zjh

SEEDS = [
    text.encode()
    for text in (
        "99x+, AKx",
        "pair+:0.5; leopard:2, AAA:0",
        "22x-99x, 9-9-5, Kxxs",
        "对9以上，金花：50%",
        "top 20%, As Kh Qd:1e-9",
        "黑桃456、RJ As Ah+",
    )
]
WORDS = [
    *"+-~:,;%xso，：＋、前对",
    *["top ", "any", "high card", "straight_flush", "豹子", "以上", "10", "1e308", "1e-320", "nan"],
]
RANKINGS = [
    zjh.Ranking(),
    zjh.Ranking.preset("yimu", jokers=2, wild_ranks="2"),
    zjh.Ranking.preset("teen_patti", lowest_rank="9"),
]


def check(data):
    text = data.decode(errors="surrogateescape")
    ranking = RANKINGS[len(data) % len(RANKINGS)]
    try:
        held = zjh.Range(text, ranking)
    except zjh.ZjhError as error:
        assert 0 < len(str(error).encode()) < 2000
        return

    assert len(zjh.Range(f"{text},{text}", ranking)) == len(held) > 0
    weakest = next(iter(held))
    assert set(weakest) <= set(ranking.deck)
    assert 0 < held[weakest] < math.inf
    try:
        odds = zjh.odds(held, ranking=ranking, against=[held])
    except zjh.RulesError:
        assert len(held) < 1500  # otherwise two of its hands have no card in common
    else:
        assert math.isclose(odds.share, 0.5, abs_tol=1e-6)
        assert math.isclose(odds.win + odds.tie + odds.lose, 1)
