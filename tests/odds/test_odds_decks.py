"""The odds under wild cards, short decks and the other rankings that rooms set."""

import json
import random
from math import comb

import numpy as np
import pytest
from odds_oracles import VARIANTS, cards, enumerated, every_variant, exactly, figures, short_deck

import zjh
from zjh.cli import main


@every_variant
@pytest.mark.parametrize("seed", range(3))
def test_exact_odds_match_enumeration(ranking, seed):
    hand, live, dead = short_deck(ranking, 12, random.Random(seed))
    for opponents in (1, 2, 3):
        odds = zjh.odds(hand, opponents, dead, ranking)
        assert figures(odds) == exactly(enumerated(hand, live, opponents, ranking))
    odds = zjh.odds(hand, 3, dead, ranking, known=[live[:3]])
    assert figures(odds) == exactly(enumerated(hand, live[3:], 2, ranking, [live[:3]]))


@every_variant
def test_four_opponents_are_exact_without_wild_cards(ranking):
    hand, live, dead = short_deck(ranking, 12, random.Random(4))
    odds = zjh.odds(hand, 4, dead, ranking, seed=1)
    assert odds.exact == (not ranking.jokers and not ranking.wild_ranks)
    expected = [float(figure) for figure in enumerated(hand, live, 4, ranking)]
    assert figures(odds) == pytest.approx(expected, abs=1e-14 if odds.exact else 0.0025)


@every_variant
def test_shares_average_one_half_over_the_deck(ranking):
    batch = zjh.odds_batch(ranking=ranking)
    assert len(batch.share) == comb(len(ranking.deck), 3)
    assert batch.share.mean() == pytest.approx(1 / 2, rel=1e-12)


@every_variant
def test_estimates_agree_with_exact_odds_on_the_whole_deck(ranking):
    exact = zjh.odds("Qs Qd 9h", 3, ranking=ranking)
    estimate = zjh.odds("Qs Qd 9h", 3, ranking=ranking, samples=300_000, seed=2)
    assert exact.exact
    assert estimate.share == pytest.approx(exact.share, abs=4 * estimate.stderr)


def test_only_three_aces_fear_the_special_235():
    ranking = VARIANTS["only-aces"]
    assert zjh.odds("5d 3c 2h", ranking=ranking).win == 4 / comb(49, 3)
    for hand, wins in (("Kd Kc Kh", True), ("Ad Ac Ah", False)):
        odds = zjh.odds(hand, 7, ranking=ranking, known=["5d 3c 2h"], samples=5000, seed=1)
        assert (odds.win > 0.9) == wins


def test_two_jokers_seat_an_eighteenth_player():
    assert zjh.odds("RJ BJ As", 17, ranking=VARIANTS["jokers"], samples=1000, seed=1).win > 0.9
    with pytest.raises(zjh.RulesError, match="from 1 to 7, not 8"):
        zjh.odds("As Kh Qd", 8, ranking=VARIANTS["short"])


def test_a_batch_keeps_jokers_while_it_renames_suits():
    ranking = zjh.Ranking.preset("yimu", jokers=2)
    hands = np.array([cards("9s 4h 2c"), (53, 30, 9), (52, 53, 7)])
    batch = zjh.odds_batch(hands, 2, ranking=ranking)
    assert batch.share.tolist() == [zjh.odds(hand, 2, ranking=ranking).share for hand in hands]


@pytest.mark.parametrize(
    ("ranking", "arguments", "message"),
    [
        ("short", {"hand": "As Kh 2d"}, "2d is not in this deck"),
        ("short", {"dead": "8s"}, "dead: 8s is not in this deck"),
        ("short", {"known": ["9c 9d 3h"]}, r"known\[0\]: 3h is not in this deck"),
        ("one-joker", {"dead": "RJ"}, "RJ is not in this deck"),
        ("no-a23", {"hand": zjh.Hand("As Kh RJ", jokers=True)}, "joker"),
        ("jokers", {"hand": "As Kh RJ", "dead": "RJ"}, "RJ is in the hand"),
    ],
)
def test_cards_outside_the_deck_are_refused(ranking, arguments, message):
    with pytest.raises(zjh.CardError, match=message):
        zjh.odds(**{"hand": "As Kh Qd", **arguments}, ranking=VARIANTS[ranking])


def test_a_batch_marks_cards_outside_the_deck():
    hands = np.array([[51, 50, 49], [51, 50, 3], [52, 51, 50]])
    batch = zjh.odds_batch(hands, ranking=VARIANTS["short"], errors="mark")
    assert np.isnan(batch.share).tolist() == [False, True, True]
    with pytest.raises(zjh.CardError, match="row 1: 2s is not in this deck"):
        zjh.odds_batch(hands, ranking=VARIANTS["short"])


def test_percentiles_count_the_hands_of_the_deck():
    assert zjh.percentile("2d 2c 3h") == 100 * 16_440 / 22_100
    assert zjh.percentile("9d 9c Th", VARIANTS["short"]) == 100 * 960 / 2024
    assert zjh.percentile("5d 3c 2h", "yimu") == 0


def test_the_command_reads_a_ranking_from_a_file(tmp_path, capsys):
    path = tmp_path / "room.json"
    path.write_text('{"jokers": 2, "wild_ranks": "2"}')
    assert main(["odds", "9s 9h 2d", "--dead", "RJ", "--ranking", str(path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["category"], report["dead"]) == ("leopard", ["RJ"])
    assert [row["exact"] for row in report["odds"]] == [True, True, True, False, False]
