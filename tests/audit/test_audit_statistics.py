import itertools

import numpy as np
import pytest
import simulated_logs
from scipy import stats
from simulated_logs import RIGGED_SEAT, SimulatedDeals, audit, fair, study

import reference
import zjh
from zjh.fairness import exact, significance
from zjh.fairness.counts import Counter
from zjh.fairness.deals import Deals
from zjh.fairness.results import ENOUGH_HANDS

HANDS_BY_CATEGORY = np.array([16_440, 3_744, 720, 1_096, 48, 52])


@pytest.fixture
def rng():
    return np.random.default_rng(2024)


def counts_of(cards, groups):
    """Counts for (deals, seats, 3) cards, with a group for each hand."""
    deals, seats, _ = cards.shape
    groups = np.broadcast_to(groups, (deals, seats)).ravel()
    return counted(cards.reshape(-1, 3), groups, np.arange(deals).repeat(seats))


def counted(hands, groups, deals):
    counter, dealt = Counter(), SimulatedDeals(hands[:, np.newaxis])
    Deals.__init__(dealt, zjh.Ranking(), hands, deals, dealt.seat)
    counter.add(dealt, groups.astype(np.int32), dealt.shown, dealt.face_down)
    return counter.counts(range(groups.max() + 1))


def many_logs(rng, logs, deals, seats):
    """Counts with a whole fair log in each group."""
    return counts_of(fair(rng, logs * deals, seats), np.arange(logs).repeat(deals)[:, np.newaxis])


def test_the_chances_are_the_published_ones():
    assert (exact.category_chances() * 22_100).round(9).tolist() == HANDS_BY_CATEGORY.tolist()
    assert ENOUGH_HANDS * exact.category_chances().min() >= 5


@pytest.mark.parametrize("category", list(zjh.Category)[1:])
def test_correlations_equal_those_of_every_pair_of_hands(category):
    hands = itertools.combinations(range(52), 3)
    name = category.name.lower()
    bits = np.array([sum(1 << c for c in h) for h in hands if reference.category(h) == name])
    both = np.count_nonzero(bits[:, np.newaxis] & bits == 0) / (22_100 * 18_424)
    chance = len(bits) / 22_100
    expected = (both - chance**2) / (chance - chance**2)
    assert exact.category_correlations()[category] == pytest.approx(expected)


def doubled_tail(distribution, count):
    return np.minimum(1, 2 * np.minimum(distribution.cdf(count), distribution.sf(count - 1)))


@pytest.mark.parametrize("deals", [1, 7, 5_000])
def test_a_seat_gets_exact_binomial_tests(rng, deals):
    counts = counts_of(fair(rng, deals, 3), np.arange(3))
    expected = doubled_tail(stats.binom(deals, HANDS_BY_CATEGORY / 22_100), counts.categories)
    assert significance.categories(counts).p == pytest.approx(expected)
    expected = doubled_tail(stats.binom(deals, 3 / 52), counts.cards)
    assert significance.card_sets(counts.cards, counts.fair_cards, counts, 1).p == pytest.approx(
        expected
    )


@pytest.mark.parametrize("cards_in_set", [1, 4])
@pytest.mark.parametrize("sizes", [[1], [17], [2] * 9, [1, 1, 1, 5, 17, 17, 2, 9]])
def test_no_count_of_cards_gets_less_than_its_true_p(rng, sizes, cards_in_set):
    hands, deals = np.concatenate([fair(rng, 1, n)[0] for n in sizes]), np.arange(len(sizes))
    counts, chances = counted(hands, 0 * deals.repeat(sizes), deals.repeat(sizes)), np.ones(1)
    for size in sizes:
        in_deal = stats.hypergeom(52, cards_in_set, 3 * size).pmf(range(cards_in_set + 1))
        chances = np.convolve(chances, in_deal)
    possible = np.flatnonzero(chances)
    true_p = np.minimum(1, 2 * np.minimum(chances.cumsum(), chances[::-1].cumsum()[::-1]))[possible]
    expected = counts.fair_cards[:, :1] * cards_in_set
    tests = significance.card_sets(possible[np.newaxis], expected, counts, cards_in_set)
    near_the_mean = abs(possible - tests.expected[0]) < 1
    assert (tests.p[0] >= np.where(near_the_mean, 0.03, true_p * (1 - 1e-9))).all()
    assert tests.p.min() < 0.2


@pytest.mark.parametrize(("seats", "deals"), [(1, 950), (5, 250), (12, 250)])
def test_the_spread_of_fair_cards_has_uniform_p_at_any_table_size(rng, seats, deals):
    p = significance.spread(many_logs(rng, 300, deals, seats)).p.ravel()
    assert stats.kstest(p, "uniform").pvalue > 0.01


def test_the_spread_is_not_tested_on_small_counts(rng):
    assert np.isnan(significance.spread(many_logs(rng, 1, 900, 1)).p).all()
    # Plenty of each card, but the one card left out of a deal is all that varies.
    assert np.isnan(significance.spread(many_logs(rng, 1, 2_000, 17)).p).all()


def test_a_full_table_widens_the_category_tests(rng):
    cards = fair(rng, 2_000, 17)
    together = significance.categories(counts_of(cards, 0))
    apart = significance.categories(counts_of(cards.reshape(-1, 1, 3), 0))
    inflation = 1 + 16 * exact.category_correlations()[0]
    assert together.sigma[0, 0] == pytest.approx(apart.sigma[0, 0] / inflation**0.5, abs=0.002)


def test_one_leopard_in_a_few_hands_is_luck_but_five_are_not(rng):
    cards = fair(rng, 12, 1)
    cards[0] = [48, 49, 50]
    assert audit(cards).verdict == "too_little_data"
    cards[:5, 0] = np.arange(0, 20, 4)[:, np.newaxis] + [0, 1, 2]
    report = audit(cards)
    assert report.verdict == "flagged"
    assert report.frequencies.overall.most_unusual.subject == "leopard"


@pytest.mark.parametrize(("seats", "share"), [(1, 1), (2, 0.5)])
def test_the_correction_spends_exactly_its_share_of_alpha(rng, seats, share):
    """Each test's share is its raw p over its corrected p. Lone hands leave no other check."""
    cards, players = fair(rng, 3_000, 2), np.tile(np.array(["a", "b"], dtype=object), (3_000, 1))
    cards[:600, 0], players[:10, 1] = [51, 50, 49], "c"
    found = audit(cards.reshape(-1, seats, 3), players, limit=5).frequencies
    groups = [listing.listed for listing in found.scopes.values()]
    assert found.tests == sum(len(group.tests) for scope in groups for group in scope)
    total = 0
    for scope in groups:
        tests = [test for group in scope for test in group.tests]
        shares = {t.check: 2 * stats.norm.sf(abs(t.sigma)) / t.p for t in tests if 1e-250 < t.p < 1}
        shares.setdefault("spread", 6 * shares["category"])
        total += sum(shares[test.check] for test in tests)
    assert total == pytest.approx(share)


@pytest.mark.parametrize(("deals", "seats", "players"), [(1_000, 5, 0), (1_000, 3, 6)])
def test_fair_logs_are_flagged_at_about_the_stated_rate(deals, seats, players):
    flagged, _ = study(fair, 800, deals, seats, players, alpha=0.1)
    assert 0.05 <= flagged <= 0.1


def test_many_players_with_few_hands_raise_no_more_alarms():
    flagged, _ = study(fair, 200, 300, 5, players=500, alpha=0.1)
    assert flagged <= 0.1


@pytest.mark.parametrize("dealer", [simulated_logs.better_of_two, simulated_logs.best_at_the_table])
def test_a_rigged_seat_is_caught(dealer):
    _, caught = study(dealer, 20, 15_000, 5, alpha=0.01)
    assert caught >= 0.95


def test_only_the_rigged_seat_is_blamed(rng):
    seats = audit(simulated_logs.better_of_two(rng, 20_000, 5)).frequencies.seats
    assert [seat.name for seat in seats.listed if seat.verdict == "flagged"] == [str(RIGGED_SEAT)]


def test_a_rigged_player_is_found_among_thousands(rng):
    cards, names = fair(rng, 40_000, 5), simulated_logs.seat_players(rng, 40_000, 5, 20_000)
    cards[-600:] = simulated_logs.better_of_two(rng, 600, 5, share=1)
    names[-600:, RIGGED_SEAT] = "高进"
    players = audit(cards, names).frequencies.players
    assert (players.count, players.flagged) == (len(set(names.ravel())), 1)
    assert (players.listed[0].name, players.listed[0].hands) == ("高进", 600)


def test_one_name_for_many_seats_is_not_a_bias(rng):
    names = np.tile(np.array(["ann", *["bot"] * 13], dtype=object), (3_000, 1))
    assert audit(fair(rng, 3_000, 14), names).verdict == "clear"


def flagged_checks(cards):
    return {test.check for test in audit(cards).frequencies.overall.tests if test.flagged}


def test_a_naive_shuffle_is_caught(rng):
    assert "spread" in flagged_checks(simulated_logs.naive_shuffle(rng, 10_000, 5))


def test_a_missing_card_is_caught(rng):
    cards = fair(rng, 400, 5)
    assert "card" in flagged_checks(cards[(cards != 30).all(axis=(1, 2))])


def test_a_deck_that_is_not_reshuffled_is_too_even(rng):
    assert flagged_checks(fair(rng, 500, 16).reshape(-1, 4, 3)) == {"spread"}
