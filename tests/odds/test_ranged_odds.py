"""Odds against ranges, checked by enumeration on cut-down decks."""

import contextlib
import json
import random
import statistics
from itertools import combinations

import numpy as np
import pytest
from odds_oracles import RANKINGS, VARIANTS, cards, enumerated_ranges, figures, short_deck

import zjh
from zjh import Range
from zjh.cli import main
from zjh_fast.equity.counter import Opposition
from zjh_fast.equity.dealer import Pool
from zjh_fast.equity.duel import weigh_duels
from zjh_fast.equity.weighted import weigh_deals
from zjh_fast.lookup import lookup_for

ALL = RANKINGS | VARIANTS
any_ranking = pytest.mark.parametrize("ranking", ALL.values(), ids=ALL)


def random_range(rng, deck, size, weight=random.Random.random):
    return {hand: weight(rng) for hand in rng.sample(list(combinations(deck, 3)), size)}


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-11)


@any_ranking
@pytest.mark.parametrize(("opponents", "size"), [(1, 300), (2, 90), (3, 45)])
def test_a_hand_against_weighted_ranges(ranking, opponents, size):
    rng = random.Random(f"{ranking} {opponents}")
    hand, live, dead = short_deck(ranking, 12, rng)
    ranges = [random_range(rng, [*hand[:1], *live, *dead[:1]], size) for _ in range(opponents)]
    odds = zjh.odds(hand, dead=dead, ranking=ranking, against=ranges)
    alive = [{h: w for h, w in held.items() if dead[0] not in h} for held in ranges]
    assert (odds.exact, odds.stderr, odds.samples) == (True, 0, 0)
    assert figures(odds) == close_to(enumerated_ranges([{tuple(hand): 1}, *alive], ranking))


@any_ranking
def test_ranges_beside_known_and_random_hands(ranking):
    rng = random.Random(str(ranking))
    hand, live, dead = short_deck(ranking, 12, rng)
    held, anything = random_range(rng, live, 100), dict.fromkeys(combinations(live, 3), 1)
    odds = zjh.odds(hand, 3, dead, ranking, against=[held], known=[live[:3]])
    expected = enumerated_ranges([{tuple(hand): 1}, held, anything], ranking, [live[:3]])
    assert figures(odds) == close_to(expected)


@any_ranking
@pytest.mark.parametrize(("rivals", "known"), [(1, 0), (1, 1), (0, 1)])
def test_a_range_against_one(ranking, rivals, known):
    rng = random.Random(f"{ranking} {rivals} {known}")
    hand, live, dead = short_deck(ranking, 12, rng)
    own, *others = (random_range(rng, live, 110) for _ in range(1 + rivals))
    odds = zjh.odds(Range(own), dead=dead, ranking=ranking, against=others, known=[hand] * known)
    assert odds.exact
    assert figures(odds) == close_to(enumerated_ranges([own, *others], ranking, [hand] * known))


@any_ranking
def test_estimates_agree_with_enumeration(ranking):
    rng = random.Random(str(ranking))
    hand, live, dead = short_deck(ranking, 12, rng)
    ranges = [random_range(rng, [*hand, *live], 28, lambda r: r.random() ** 4) for _ in range(3)]
    odds = zjh.odds(Range(ranges[0]), dead=dead, ranking=ranking, against=ranges[1:], seed=1)
    assert (odds.exact, odds.samples) == (False, 100_000)
    assert odds.share == pytest.approx(enumerated_ranges(ranges, ranking)[3], abs=4 * odds.stderr)


@pytest.mark.parametrize("opponents", [1, 2, 3])
def test_ranges_of_every_hand_give_the_odds_against_random_hands(opponents):
    for hand in ("9c 9d 5h", "5d 3c 2h", "Kd Kc Kh"):
        ranged = zjh.odds(hand, ranking="yimu", against=["any"] * opponents)
        assert figures(ranged) == close_to(figures(zjh.odds(hand, opponents, ranking="yimu")))
    assert zjh.odds("9c 9d 5h", against=[None] * 5) == zjh.odds("9c 9d 5h", 5)


def test_a_tight_opponent_changes_the_odds_of_a_pair():
    assert round(zjh.odds("9c 9d 5h", against=[Range.top(0.2), None, None]).win, 2) == 0.14
    assert zjh.odds(Range("pair+"), against=["pair+"]).share == pytest.approx(0.5, rel=1e-13)


def test_impossible_outcomes_are_exactly_zero():
    odds = zjh.odds("As Ah Ad", ranking="teen_patti", against=["any:0.3, pair:0.7"] * 3)
    assert figures(odds) == (1, 0, 0, 1)


@pytest.mark.parametrize("light", [1e-7, 1e-18, 1e-200])
def test_light_hands_decide_when_the_heavy_ones_clash(light):
    rng = random.Random(1)
    live = cards("As Ah Ad Ks Kh 9s 9h 5d 3c 2h 7c")
    heavy = {cards("As Ah Ad"): 0.7}
    ranges = [random_range(rng, live, 30, lambda r: light * r.random()) | heavy for _ in range(3)]
    ranges = [{tuple(sorted(hand)): weight for hand, weight in held.items()} for held in ranges]
    odds = zjh.odds("Qs Qh Qd", against=ranges)
    expected = enumerated_ranges([{cards("Qs Qh Qd"): 1}, *ranges], zjh.Ranking())
    assert figures(odds) == close_to(expected)


def test_the_standard_error_is_the_spread_of_estimates():
    against = ["top 3%", "top 3%, AAx:0.2", None]
    exact = zjh.odds("Qs Js Ts", against=against).share
    runs = [zjh.odds("Qs Js Ts", against=against, samples=2000, seed=seed) for seed in range(150)]
    scores = [(odds.share - exact) / odds.stderr for odds in runs]
    assert abs(statistics.mean(scores)) < 0.3
    assert 0.8 < statistics.stdev(scores) < 1.2


def extreme_range(rng):
    """A later term overrides an earlier one, so the light ones come first."""
    terms = rng.sample(["AAA", "222", "KKK", "AAx", "KKx", "QQx", "AKQs", "Axx"], 3)
    powers = sorted(rng.choices([0, 3, 6, 12, 100], k=2), reverse=True)
    return ", ".join(f"{term}:1e-{power}" for term, power in zip(terms, [*powers, 0], strict=True))


def test_the_standard_error_covers_the_exact_odds_of_extreme_ranges():
    rng, estimates = random.Random(16), 0
    for seed in range(120):
        hand = rng.choice(["Kc Kd Kh", "Qs Qh Qd", "Ks Kh 9d", "2c 3d 5h"])
        against = [extreme_range(rng) for _ in range(2)]
        with contextlib.suppress(zjh.RulesError):
            exact = zjh.odds(hand, against=against).share
            odds = zjh.odds(hand, against=against, samples=5000, seed=seed)
            assert odds.share == pytest.approx(exact, abs=4 * odds.stderr + 1e-9), against
            estimates += not odds.exact
    assert estimates > 80


CLASHING = ["AAA, 222:1e-6", "AAA, AAx, QQx:1e-12", "33x", "44x"]


def test_ranges_that_sampling_would_miss_are_counted_or_refused():
    odds = zjh.odds("Kc Kd Kh", against=CLASHING[:2], samples=100_000, seed=1)
    assert (round(odds.share, 3), odds.exact, odds.stderr) == (0.984, True, 0)
    batch = zjh.odds_batch(["Kc Kd Kh"], against=CLASHING[:2], samples=100_000, seed=1)
    assert batch.share.tolist() == [odds.share]
    for against in (CLASHING, [*CLASHING[:2], *[None] * 9]):
        with pytest.raises(zjh.RulesError, match="heavy hands of these ranges need the same cards"):
            zjh.odds("Kc Kd Kh", against=against, seed=1)


def test_ordinary_weights_keep_a_small_standard_error_at_a_full_table():
    for against in (["any:0.01, top 20%"] * 8, ["any:1e-9, KKK"] + ["pair+"] * 4):
        assert zjh.odds("Ks Kh 9d", against=against, samples=20_000, seed=1).stderr < 0.005


def test_ranges_that_all_but_exhaust_each_other():
    """Thirteen leopards take every rank, and dealing until nothing clashes would take ages."""
    odds = zjh.odds(Range("leopard"), against=["leopard"] * 12, samples=20_000, seed=1)
    assert odds.samples == 20_000
    assert odds.share == pytest.approx(1 / 13, abs=4 * odds.stderr)


def test_a_seed_repeats_an_estimate_on_any_threads():
    options = {"against": ["pair+"] * 4, "samples": 30_000, "seed": 5}
    alone = zjh.odds("Ks 9s 4s", **options, threads=1)
    assert alone == zjh.odds("Ks 9s 4s", **options, threads=3)
    assert alone != zjh.odds("Ks 9s 4s", **options | {"seed": 6})


@pytest.mark.parametrize(
    ("hand", "arguments", "error", "message"),
    [
        ("Kd Qd 2c", {"against": ["AAA", "AAA"]}, zjh.RulesError, "every deal repeats a card"),
        ("Kd Qd 2c", {"against": ["AAx:0.3, AAK"] * 3}, zjh.RulesError, "can't be dealt together"),
        ("Kd Qd 2c", {"against": ["AAx"] * 4}, zjh.RulesError, "65,536 tries gave no deal"),
        ("As Ah 2c", {"against": [None, "AAA"]}, zjh.RulesError, r"each hand of against\[1\]"),
        ("As Ah 2c", {"against": ["AAA"], "opponents": 5}, zjh.RulesError, r"against\[0\]"),
        (Range("AAA"), {"dead": "As Ah"}, zjh.RulesError, "each hand of the player's range"),
        (Range("AAA"), {"dead": "As Ah", "opponents": 2}, zjh.RulesError, "the player's range"),
        ("Kd Qd 2c", {"against": "99x+"}, TypeError, "a list of ranges"),
        ("Kd Qd 2c", {"against": Range("99x+")}, TypeError, "a list of ranges"),
        ("Kd Qd 2c", {"against": ["99x:0"]}, zjh.ZjhError, r"against\[0\]: the range is empty"),
        ("Kd Qd 2c", {"against": [None] * 17}, zjh.RulesError, "more than 16 ranges"),
        ("Kd Qd 2c", {"against": [None] * 2, "opponents": 1}, zjh.RulesError, "the 2 ranges"),
    ],
)
def test_bad_questions(hand, arguments, error, message):
    with pytest.raises(error, match=message):
        zjh.odds(hand, **arguments)


def test_a_batch_gives_each_hand_its_own_odds():
    against, hands = ["As Ks Qs, As Ks 2d:0.5", "pair+"], ["9c 9d 5h", "2d 2c 2h", "As 7h 7d"]
    batch = zjh.odds_batch(hands, ranking="yimu", against=against)
    expected = [zjh.odds(hand, ranking="yimu", against=against).share for hand in hands[:2]]
    assert batch.share[:2].tolist() == expected
    assert np.isnan(batch.share[2])
    with pytest.raises(zjh.RulesError, match="dealt together"):
        zjh.odds_batch(hands, against=["AAA", "AAA"])


def test_the_core_refuses_arrays_that_it_would_overrun():
    opposition = Opposition(lookup_for("classic"), [], 0, 1)
    with pytest.raises(ValueError, match="a weight for every hand"):
        weigh_deals(opposition, 0b111, (np.ones(22_100),))
    with pytest.raises(ValueError, match="a weight for every hand"):
        weigh_duels(opposition, np.ones(24_804), np.ones(3))
    with pytest.raises(ValueError, match="not a card"):
        Pool(np.array([[54, 1, 0]], np.uint8), np.ones(1))


def test_the_command(capsys):
    arguments = ["odds", "9c 9d 5h", "--against", "top 20%", "--opponents", "3"]
    assert main([*arguments, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    expected = zjh.odds("9c 9d 5h", against=[Range.top(0.2), None, None])
    assert (report["against"], report["odds"][0]["win"]) == (["top 20%"], expected.win)
    assert main([*arguments, "--lang", "zh"]) == 0
    assert "对手范围：top 20%" in capsys.readouterr().out
    assert main(["odds", "9c 9d 5h", "--against", "pear"]) == 1
    assert "--against: 'pear' is no term" in capsys.readouterr().err


def test_the_chart(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    room, chart = tmp_path / "room.json", tmp_path / "shares.svg"
    room.write_text('{"lowest_rank": "9"}')
    arguments = ["odds", "Ac Ad 9h", "--against", "pair+", "--ranking", str(room), "--plot"]
    assert main([*arguments, str(chart)]) == 0
    share = zjh.odds("Ac Ad 9h", ranking=VARIANTS["short"], against=["pair+"]).share
    assert f"Ac Ad 9h has {share:.1%}" in chart.read_text()
    with pytest.raises(SystemExit, match="2"):
        main([*arguments, str(tmp_path / "shares.txt")])
    assert "--plot writes a .png" in capsys.readouterr().err
