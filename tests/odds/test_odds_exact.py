"""The exact odds, against enumeration on short decks and identities on the whole one."""

from itertools import permutations
from math import comb, prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from odds_oracles import RANKINGS, all_but, cards, enumerated, every_ranking, exactly, figures

import reference
import zjh

# Twelve live cards each, chosen so that ties, leopards and 2-3-5 are common.
SHORT_DECKS = {
    "5d 3c 2h": "5c 5h 5s 3d 3h 3s 2d 2c 2s Ad Ac Ah",
    "5d 3d 2h": "5c 5h 5s 3c 3h 3s 2d 2c 2s 9d 9c 9h",
    "5s 3s 2s": "5d 5c 5h 3d 3c 3h 2d 2c 2h 4d Ac 7h",
    "9d 9c 9h": "5c 5h 5s 3d 3h 3s 2d 2c Ad Ac Ah As",
    "Kh 9c 6d": "Kd Kc Ks 9d 9h 9s 6c 6h 6s 5d 3c 2h",
    "Qh Qc 3s": "Qd Qs 3d 3c 5d 5c 5h 2d 2s 8d 8c 8h",
    "Ah 3c 2d": "Ad Ac As 3d 3h 3s 2c 2h 2s 4d 5c Kh",
}


def check(hand, live, random_hands, ranking, known=()):
    dead = all_but(hand, live, *known)
    odds = zjh.odds(hand, random_hands + len(known), dead, ranking, known=known)
    assert (odds.exact, odds.stderr, odds.samples) == (True, 0, 0)
    assert figures(odds) == exactly(enumerated(hand, live, random_hands, ranking, known))


@every_ranking
@pytest.mark.parametrize("hand", SHORT_DECKS)
def test_one_to_four_opponents_match_enumeration(hand, ranking):
    for opponents in (1, 2, 4):
        check(cards(hand), cards(SHORT_DECKS[hand]), opponents, ranking)
    check(cards(hand), cards(SHORT_DECKS[hand])[:11], 3, ranking)


@pytest.mark.parametrize(
    ("hand", "more", "ranking", "opponents"),
    [
        ("5d 3c 2h", "7d", "equal-void", 4),
        ("Kh 9c 6d", "5s", "equal-knockout", 4),
        ("5d 3c 2h", "As 4d 4c", "equal-void", 5),
        ("Ah 3c 2d", "5d 5h 5s", "equal-knockout", 5),
    ],
)
def test_larger_decks_match_enumeration(hand, more, ranking, opponents):
    check(cards(hand), cards(f"{SHORT_DECKS[hand]} {more}"), opponents, RANKINGS[ranking])


rankings = st.builds(
    zjh.Ranking,
    suit_order=st.sampled_from([None, None, "shcd", "cdsh"]),
    a23=st.sampled_from(["lowest", "second", "highest"]),
    straight_beats_flush=st.booleans(),
    special_235=st.sampled_from(["offsuit", "rainbow", None]),
    cycle=st.sampled_from(["knockout", "promote", "void"]),
)
LOW_CARDS = [card for card in range(52) if reference.rank(card) in (2, 3, 4, 5, 14)]


@settings(max_examples=150)
@given(st.permutations(LOW_CARDS), rankings, st.integers(0, 2), st.integers(0, 3))
def test_any_ranking_with_known_hands_matches_enumeration(deck, ranking, known, random_hands):
    known_hands = [deck[3 + 3 * seat : 6 + 3 * seat] for seat in range(known)]
    check(deck[:3], deck[-10:], random_hands if known else random_hands or 1, ranking, known_hands)


@pytest.mark.parametrize(
    ("cycle", "winner"),
    [("knockout", "Kd Kc 9h"), ("promote", "5d 3c 2h"), ("void", "Ad Ac Ah")],
)
def test_known_hands_alone_are_a_showdown(cycle, winner):
    ranking = zjh.Ranking.preset("classic", cycle=cycle)
    for hand, *known in permutations(["Kd Kc 9h", "5d 3c 2h", "Ad Ac Ah"]):
        assert zjh.odds(hand, ranking=ranking, known=known).win == (hand == winner)


def test_four_equal_hands_share_the_pot():
    odds = zjh.odds("Ks 9h 6c", known=["Kh 9c 6d", "Kc 9d 6s", "Kd 9s 6h"], ranking="yimu")
    assert figures(odds) == (0, 1, 0, 0.25)


def test_two_player_deals_hold_450528_ties():
    ties = zjh.odds_batch(opponents=1, ranking="teen_patti").tie * comb(49, 3)
    assert len(ties) * comb(49, 3) == 407_170_400
    assert ties.round().sum() == 450_528


@pytest.mark.parametrize(
    ("ranking", "opponents"),
    [("classic", 1), ("classic", 2), ("equal-void", 2), ("equal-rainbow", 2), ("yimu", 3)],
)
def test_pot_share_averages_one_over_the_players(ranking, opponents):
    batch = zjh.odds_batch(opponents=opponents, ranking=RANKINGS[ranking])
    assert len(batch.share) == 22_100
    assert batch.share.mean() == pytest.approx(1 / (opponents + 1), rel=1e-13)


@every_ranking
@pytest.mark.parametrize("opponents", [4, 5])
def test_pot_share_averages_one_over_the_players_on_a_short_deck(ranking, opponents):
    live = [*LOW_CARDS[: 18 if opponents == 5 else 16], *LOW_CARDS[18:]]
    batch = zjh.odds_batch(opponents=opponents, dead=all_but(live), ranking=ranking)
    assert batch.share.mean() == pytest.approx(1 / (opponents + 1), rel=1e-13)


@pytest.mark.parametrize(("hand", "ranking"), [("Kc 9d 5h", "classic"), ("9c 9d 5h", "yimu")])
def test_the_sweep_agrees_with_inclusion_and_exclusion(hand, ranking):
    """Four random opponents are three, averaged over every hand that the fourth could hold."""
    live = [card for card in range(52) if card not in cards(hand)]
    live = live[:8] + live[11:17] + live[25:31] + live[-2:]
    dead = all_but(cards(hand), live)
    fourth = zjh.odds_batch(dead=[*dead, *cards(hand)]).hands
    parts = [figures(zjh.odds(hand, 4, dead, ranking, known=[held])) for held in fourth]
    whole = figures(zjh.odds(hand, 4, dead, ranking))
    assert whole == pytest.approx(np.mean(parts, axis=0), rel=1e-12)


@pytest.mark.parametrize("opponents", range(1, 6))
def test_counts_on_the_whole_deck_do_not_overflow(opponents):
    """Only three aces beat three kings here, and at most one opponent can hold them."""
    odds = zjh.odds("Kd Kc Kh", opponents, ranking="teen_patti")
    lose = opponents * 4 / comb(49, 3)
    assert figures(odds) == exactly([1 - lose, 0, lose, 1 - lose])


@pytest.mark.parametrize("opponents", range(1, 6))
def test_a_promoted_235_wins_or_ties_when_anyone_holds_a_leopard(opponents):
    """With the other fives dead, no hand can tie, so inclusion and exclusion by rank gives it."""
    ways_by_rank = [4] * 10 + [1] * 2
    chance, choices = 0, np.poly([-ways for ways in ways_by_rank])
    for held in range(1, opponents + 1):
        hands = prod(comb(46 - 3 * seat, 3) for seat in range(held))
        seatings = prod(range(opponents - held + 1, opponents + 1))
        chance -= (-1) ** held * choices[held] * seatings / hands
    assert zjh.odds("5d 3c 2h", opponents, "5c 5h 5s", "yimu").win == pytest.approx(chance, 1e-13)
