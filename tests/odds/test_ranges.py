"""Which hands a range names."""

import pickle
from collections import Counter

import pytest
from odds_oracles import VARIANTS

import reference
import zjh
from zjh import Range


@pytest.mark.parametrize(
    ("text", "hands"),
    [
        ("any", 22_100),
        ("xxx", 22_100),
        ("pair", 3744),
        ("pair+", 22_100 - 16_440),
        ("straight flush", 48),
        ("straight-flush+", 100),
        ("high_card", 16_440),
        ("99x", 12 * 6 * 4),
        ("99x+", 6 * 288 + 720 + 1096 + 100),
        ("22x-44x", 3 * 288),
        ("99A", 24),
        ("9-9-5", 24),
        ("1010x", 288),
        ("AAA", 4),
        ("AKx", 11 * 64),
        ("AKxs", 11 * 4),
        ("akxo", 11 * 60),
        ("Kxx", 55 * 64),
        ("235o", 60),
        ("As Kh Qd", 1),
        ("AsKhQd, 黑桃456; 99x", 290),
        ("As Ah Kd+", 3 * 4 + 720 + 1096 + 100),
        ("leopard, AAA:0", 48),
        ("top 100%", 22_100),
    ],
)
def test_sizes(text, hands):
    assert len(Range(text)) == hands


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("对9", "99x"),
        ("对10以上", "TTx+"),
        ("对子＋，豹子Ａ：０.５", "pair+, AAA:0.5"),
        ("金花、顺金", "flush, straight_flush"),
        ("前20%", "top 20%"),
        ("对9及以上", "99x+"),
        ("对2到对8", "22x-88x"),
        (" 99X + : 50% ,\n", "99x+:0.5"),
        ("x99", "99"),
    ],
)
def test_spellings(typed, plain):
    assert Range(typed) == Range(plain)


def test_a_plus_is_every_hand_at_least_as_strong():
    for ranking in ("classic", "teen_patti"):
        strength = zjh.Evaluator(ranking).strength
        least = strength("4d 3d 2c") if ranking == "teen_patti" else strength("Ad 3d 2c")
        expected = {zjh.Hand(hand) for hand in reference.ALL_HANDS if strength(hand) >= least}
        assert set(Range("straight+", ranking)) == expected


def test_wild_cards_count_as_what_they_stand_for():
    ranking = VARIANTS["jokers"]
    assert "9s 5h RJ" in Range("995", ranking)
    assert "9s 9h RJ" not in Range("99x", ranking)
    assert "9s BJ RJ" in Range("999", ranking)
    assert [len(Range(name, ranking)) for name in ("pair", "leopard")] == [5016, 260]
    assert list(Range("9s 5h RJ")) == [zjh.Hand("9s 5h RJ", jokers=True)]


def test_a_top_share_keeps_equal_hands_together():
    strength = zjh.Evaluator("yimu").strength
    counts = Counter(map(strength, Range.top(0.2, ranking="yimu")))
    everyone = Counter(map(strength, reference.ALL_HANDS))
    assert counts == {key: count for key, count in everyone.items() if key >= min(counts)}
    assert counts.total() - counts[min(counts)] < 4420 <= counts.total()
    assert Range.top(1e-9) == Range("AAA")


def test_a_range_follows_the_ranking_of_the_call_unless_it_has_its_own():
    def share(held):
        return zjh.odds("Ks 9s 4s", ranking="teen_patti", against=[held]).share

    assert share(Range("straight+")) == share(Range("straight+", "teen_patti")) == 0
    assert share(Range("straight+", "classic")) > 0


def test_mappings_and_lists():
    held = Range({"As Kh Qd": 2, (0, 1, 2): 0.5, zjh.Hand("9s 9h 9d"): 0, "KKK": 1})
    assert (len(held), held["Qd Kh As"], held["2d 2c 2h"], held.get("9s 9h 9d")) == (
        6,
        2,
        0.5,
        None,
    )
    assert Range(dict(held)) == Range(held) == pickle.loads(pickle.dumps(held)) == held
    assert Range(["As Kh Qd", "AAA"]) == Range("As Kh Qd, AAA")
    assert "nonsense" not in held


@pytest.mark.parametrize(
    ("hands", "error", "message"),
    [
        ("", zjh.ZjhError, "empty"),
        ({}, zjh.ZjhError, "empty"),
        ("99x:0", zjh.ZjhError, "empty"),
        ("99x:-1", zjh.ZjhError, "weight of '99x' must be finite and not negative, but is -1"),
        ("99x:nan", zjh.ZjhError, "finite"),
        ("99x:much", zjh.ZjhError, "must be a number, not 'much'"),
        ({"As Kh Qd": -0.5}, zjh.ZjhError, "weight of 'As Kh Qd' .* -0.5"),
        ({"As Kh Qd": 10**400}, zjh.ZjhError, "finite"),
        ({"As Kh Qd": "1"}, TypeError, "must be a number"),
        ("99x, pear+", zjh.CardError, "'pear' is no term"),
        ("As As Kd", zjh.DuplicateCardError, "As"),
        ("99xs", zjh.ZjhError, "'99xs' names no hand"),
        ("top 0%", zjh.ZjhError, "above 0"),
        (5, TypeError, "not 5"),
    ],
)
def test_bad_ranges(hands, error, message):
    with pytest.raises(error, match=message):
        Range(hands)


def test_bad_shares_and_cards_outside_the_deck():
    with pytest.raises(zjh.ZjhError, match=r"at most 1 \(100%\), not 20"):
        Range.top(20)
    with pytest.raises(zjh.CardError, match=r"against\[1\]: 2d is not in this deck"):
        zjh.odds("As Kh Qd", ranking=VARIANTS["short"], against=[None, Range("9s 9h 2d")])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("99x+ AKx", "needs commas"),
        ("对9 金花", "needs commas"),
        ("22x-88x flush+", "needs commas"),
        ("top 20%+", "can't take a"),
        ("top 10%-20%", "write a band as top 20%, top 10%:0"),
        ("top 101%", "not '101%'"),
    ],
)
def test_a_slip_is_told_its_cause(text, cause):
    with pytest.raises(zjh.ZjhError, match=cause):
        Range(text)


def test_a_band_of_top_shares():
    assert set(Range("top 20%, top 10%:0")) == set(Range.top(0.2)) - set(Range.top(0.1))
