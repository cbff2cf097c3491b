"""The checks of best hands, meetings and peeking: what they count, catch and leave alone."""

from itertools import combinations, permutations

import numpy as np
import power_study
import pytest
from power_study import flagged
from scipy import stats
from simulated_games import RULES, games
from simulated_logs import RIGGED_SEAT, SimulatedDeals, arranged, audit, best_at_the_table, fair

import zjh
from zjh.fairness import exact
from zjh.fairness.checks.best_hand import judge_best_hand
from zjh.fairness.checks.rates import Budget
from zjh.fairness.counts import Counter
from zjh_fast.audit.decisions import ACTIONS, decisions_in, redeal
from zjh_fast.lookup import lookup_for

DECKS = {
    "jokers": zjh.Ranking(jokers=2),
    "one joker": zjh.Ranking(jokers=1, a23=None),
    "wild ranks": zjh.Ranking.preset("teen_patti", wild_ranks="AK47"),
    "short": zjh.Ranking(lowest_rank="9"),
    "all wild": zjh.Ranking(lowest_rank="T", wild_ranks="TJQK", jokers=1),
}


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def names_by_seat(deals, *names):
    return np.tile(np.array(names, dtype=object), (deals, 1))


def by_name(listing):
    return {rate.name: rate for rate in listing.listed}


@pytest.mark.parametrize(("row", "logs"), [("best-hand", 20), ("meetings", 10), ("peeking", 2)])
def test_each_cheat_is_caught(row, logs):
    caught, wrongly_named = power_study.run(power_study.ROWS[row], logs)
    assert caught >= 0.9 * logs
    assert not wrongly_named


@pytest.mark.parametrize(("row", "logs"), [("fair", 30), ("fair-wild", 30), ("fair-skilled", 10)])
def test_fair_logs_are_flagged_within_alpha(row, logs):
    alarms, _ = power_study.run(power_study.ROWS[row], logs, alpha=0.2)
    assert alarms <= 0.2 * logs


def test_the_chance_of_the_best_hand_allows_for_ties_and_for_several_hands():
    """Over every way to seat some hands, each name holds a best one exactly as often as is fair."""
    hands = [zjh.parse_cards(text) for text in ("As Kh 9d", "Ah Kd 9c", "2c 4d 7h", "3c 4h 8s")]
    cards = np.array(list(permutations(hands)), dtype=np.uint8)
    # An audit would count these cards only once.
    deals, counter = SimulatedDeals(cards, zjh.Ranking.preset("yimu")), Counter()
    counter.add(deals, np.tile(np.int32([0, 1, 1, -1]), 24), deals.shown, deals.face_down)
    found = judge_best_hand({"player": counter.counts(["ann", "bot"])}, Budget(0.01, 1, 2))
    rates = {name: (r.trials, r.observed, r.expected) for name, r in by_name(found.players).items()}
    assert rates == {"ann": (24, 12, pytest.approx(12)), "bot": (24, 20, pytest.approx(20))}


def test_a_2_3_5_that_beats_a_leopard_is_the_best_hand():
    deal = [zjh.parse_cards("2c 3d 5h"), zjh.parse_cards("As Ah Ad")]
    seats = by_name(audit(np.array([deal], dtype=np.uint8)).best_hand.seats)
    assert (seats["0"].observed, seats["1"].observed) == (1, 0)


def test_bots_too_many_to_catch_alone_are_caught_as_a_group(rng):
    names, groups = names_by_seat(4_000, *"abcde"), names_by_seat(4_000, *"00100")
    names[:, RIGGED_SEAT] = [f"bot{number // 4}" for number in range(4_000)]
    found = audit(best_at_the_table(rng, 4_000, 5, share=0.06), names, groups).best_hand
    assert not found.players.flagged
    assert [rate.name for rate in found.groups.listed if rate.flagged] == ["1"]


def test_the_checks_share_alpha(rng):
    """The frequencies have half, and the best hand half of the rest, among five seats here."""
    seat = audit(best_at_the_table(rng, 2_000, 5)).best_hand.seats.listed[0]
    assert seat.p == pytest.approx(stats.binom.sf(seat.observed - 1, 2_000, 0.2) * 5 * 4)


def test_meetings_are_pairs_of_strong_hands(rng):
    cards = arranged(rng, 3_000, 4, more=1)
    found = audit(cards, names_by_seat(3_000, "ann", "bot", "bot", "bo")).meetings
    categories, players = zjh.Evaluator().category_batch(cards), by_name(found.players)
    for rate, seats in (
        (found.overall, {0, 1, 2, 3}),
        (players["bot"], {1, 2}),
        (players["bo"], {3}),
    ):
        strong = categories >= zjh.Category[rate.subject.upper()]
        pairs = [pair for pair in combinations(range(4), 2) if seats & set(pair)]
        assert rate.observed == sum(strong[:, pair].all(axis=1).sum() for pair in pairs) > 0


def test_moved_hands_leave_the_frequencies_clear(rng):
    report = audit(arranged(rng, 10_000, 5, more=0.5))
    assert report.meetings.overall.flagged
    assert not report.frequencies.flagged
    assert not report.meetings.seats.flagged


def test_a_player_who_is_set_up_is_named(rng):
    cards, names = fair(rng, 20_000, 3), names_by_seat(20_000, "a", "b", "c")
    cards[:2_000], names[:2_000, 0] = arranged(rng, 2_000, 3, more=2), "mark"
    names[:2_000, 1:] = [[f"bot{number}", f"shill{number}"] for number in range(2_000)]
    assert flagged(audit(cards, names).meetings) == {"mark"}


def test_the_chance_beside_a_strong_hand_is_that_of_every_pair():
    ranking = zjh.Ranking.preset("teen_patti", lowest_rank="9", jokers=2)
    hands = np.array(list(combinations(ranking.deck, 3)))
    categories = zjh.Evaluator(ranking).category_batch(hands)
    # Straights beat flushes here.
    strong = hands[np.isin(categories, [2, 4, 5])]
    bits = (1 << strong).sum(axis=1)
    pairs = np.count_nonzero(bits[:, np.newaxis] & bits == 0)
    found = exact.strong_hands(ranking, zjh.Category.STRAIGHT)
    assert found.chance == len(strong) / 2_600
    assert found.chance_beside == pytest.approx(pairs / len(strong) / 1_771)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ranking", DECKS.values(), ids=DECKS)
def test_every_deck_is_clear_when_fair_and_flagged_when_rigged(rng, ranking):
    for seats in (3, len(ranking.deck) // 3):
        report = audit(fair(rng, 30_000 // seats, seats, ranking), ranking=ranking)
        assert report.verdict == "clear", report.findings
    counted = report.to_dict()["frequencies"]["overall"]["cards"]
    assert [zjh.parse_card(card, jokers=True) for card in counted] == list(ranking.deck)
    rigged = audit(best_at_the_table(rng, 2_000, 4, 0.2, ranking), ranking=ranking).best_hand
    assert [rate.name for rate in rigged.seats.listed if rate.flagged] == [str(RIGGED_SEAT)]


def test_a_log_of_shown_hands_accuses_no_careful_player(rng):
    cards = fair(rng, 40_000, 2)
    shown = cards[(zjh.Evaluator().strength_batch(cards) > [1_100, 700]).all(axis=1)]
    report = audit(shown, names_by_seat(len(shown), "careful", "loose"))
    assert report.verdict == "flagged"
    assert (report.best_hand, report.meetings) == (None, None)
    (finding,) = report.findings
    assert "leaves out hands" in finding
    assert "careful" not in str(report)
    assert "can't be used to accuse anyone" in repr(report)


def test_a_bot_that_always_has_a_strong_hand_is_no_log_of_shown_hands(rng):
    cards = fair(rng, 8_000, 2)
    cards = cards[zjh.Evaluator().category_batch(cards[:, 1]) > 0]
    report = audit(cards, names_by_seat(len(cards), "ann", "bot"))
    assert flagged(report.best_hand) == {"bot"}
    assert not flagged(report.meetings)


def test_only_decisions_that_an_unseen_hand_bears_on_count():
    hands = ["As Ah Ad", "Ks Qs Js", "9h 9c 4d", "2c 3d 7h"]
    game = zjh.Game(zjh.Rules.preset("classic"), [1_000] * 4, 3, hands=hands)
    game.look(0)
    game.call(0)
    game.compare(1, 2)
    game.fold(3)
    game.call(0)  # every hand still in has been looked at or compared
    game.fold(1)
    decisions = decisions_in([(0, 4, game.ante, game._steps)])
    cards = np.array([hand.cards for hand in game.all_hands()], dtype=np.uint8)
    ahead, fair, _ = redeal(decisions, cards, np.array([0, 4]), lookup_for(game.rules.ranking), 0)
    tested = decisions[~np.isnan(ahead)][["seat", "action", "seen", "playing"]].tolist()
    assert tested == [
        (0, ACTIONS.index("call"), 0b0001, 0b1111),
        (1, ACTIONS.index("compare"), 0b0001, 0b1111),
        (3, ACTIONS.index("fold"), 0b0111, 0b1011),
    ]
    assert ahead[:3].tolist() == [1, 1, 0]
    assert fair[:3] == pytest.approx([1, 0.5, 0], abs=0.2)


def test_a_player_who_answers_the_bets_of_cheats_is_not_named():
    report = zjh.audit(games(1, 1_500, peekers={"ann", "bo", "di"}), group_column="is_bot")
    assert (flagged(report.peeking), report.peeking.direct) == ({"ann", "bo", "di"}, True)
    assert [rate.name for rate in report.peeking.groups.listed if rate.flagged] == ["true"]


def test_peeking_after_the_first_round_is_found_and_told_with_a_doubt():
    report = zjh.audit(games(1, 1_500, peekers={"bo"}, from_round=2))
    assert (flagged(report.peeking), report.peeking.direct) == ({"bo"}, False)
    assert "it may be an opponent" in report.findings[0]


def test_a_crooked_deal_is_not_called_peeking():
    report = zjh.audit(games(1, 1_500, favourite="cy"))
    assert flagged(report.best_hand) == {"cy"}
    assert not report.peeking.flagged
    assert report.peeking.players.count == 3


def test_holding_wild_cards_is_not_peeking():
    """Whoever sees them in their own hand knows that the others lack them."""
    ranking = zjh.Ranking(lowest_rank="T", jokers=2)
    rules = zjh.Rules.from_dict(RULES.to_dict() | {"ranking": ranking})
    assert zjh.audit(games(1, 1_500, rules)).verdict == "clear"
    assert flagged(zjh.audit(games(1, 1_500, rules, peekers={"bo"})).peeking) == {"bo"}
