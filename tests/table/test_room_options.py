"""The betting options of real rooms, with prices and payouts worked out by hand."""

import json

import pytest
from table_helpers import (
    HANDS,
    HERE,
    assert_refused,
    call_times,
    costs,
    everything,
    kinds,
    new_game,
    seen_by,
    start_case,
)

import zjh

ROOM_CASES = [json.loads(line) for line in (HERE / "rooms.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", ROOM_CASES, ids=lambda case: case["about"])
def test_whole_game_saved_at_every_step(case):
    game = start_case(case)
    for step in case["steps"]:
        paid = game.view(None).seats[step["seat"]].paid
        game.apply(step["seat"], step["action"])
        assert game.view(None).seats[step["seat"]].paid - paid == step["pays"]
        before, game = everything(game), zjh.Game.from_json(game.to_json())
        assert everything(game) == before
    assert (list(game.winners), list(game.payoffs)) == (case["winners"], case["payoffs"])
    assert seen_by(game, None) == case["spectator_sees"]


def raises(game):
    return [(a.min_stake, a.max_stake, a.cost) for a in game.legal_actions() if a.min_stake]


def targets(game):
    return [action.target for action in game.legal_actions() if action.kind == "compare"]


def test_a_ladder_lists_each_higher_rung_that_the_player_can_pay_for():
    game = new_game("yimu", [1000, 120, 1000], stakes=(1, 2, 3, 5, 10))
    assert raises(game) == [(20, 20, 20), (30, 30, 30), (50, 50, 50), (100, 100, 100)]
    assert "the stakes are 10, 20, 30, 50, 100" in assert_refused(
        game, "bad_stake", game.raise_to, 0, 40
    )
    game.raise_to(0, 20)
    game.look(1)
    assert raises(game) == [(30, 30, 60), (50, 50, 100)]
    assert_refused(game, "not_enough_chips", game.raise_to, 1, 100)


def test_a_cap_that_is_the_only_limit_cuts_the_ladder():
    game = new_game("yimu", stakes=(2, 5, 50), max_stake_antes=None, cap=55)
    assert raises(game) == [(20, 20, 20), (50, 50, 45)]


def test_the_seen_factor_prices_calls_raises_and_comparisons():
    game = new_game("yimu", [100, 1000], seen_factor=3)
    game.look(0)
    assert (costs(game, "call"), costs(game, "compare"), raises(game)) == (
        [30],
        [60],
        [(11, 30, 33)],
    )


def test_limited_prices_cut_the_call_before_a_comparison_multiplies_it():
    game = new_game("yimu", [1000, 110], limit_prices=True)
    game.raise_to(0, 70)
    game.look(1)
    assert (costs(game, "call"), raises(game)) == ([100], [(71, 100, 100)])
    game.call(1)
    game.look(0)
    assert costs(game, "compare") == [200]


@pytest.mark.parametrize(
    ("word", "blind", "seen", "blind_of_two", "seen_of_two"),
    [
        ("always", True, True, True, True),
        ("last_two", False, False, True, True),
        ("blind_only", True, False, True, False),
        ("blind_or_last_two", True, False, True, True),
    ],
)
def test_who_may_challenge_a_blind_player(word, blind, seen, blind_of_two, seen_of_two):
    for players, expected in [(3, (blind, seen)), (2, (blind_of_two, seen_of_two))]:
        game = new_game(stacks=[1000] * players, blind_targets=word, look_out_of_turn=True)
        for allowed in expected:
            assert (1 in targets(game)) == allowed
            if not allowed:
                assert_refused(game, "blind_target", game.compare, 0, 1)
            if not game.view(None).seats[0].looked:
                game.look(0)
        game.look(1)
        assert 1 in targets(game)


def test_with_no_bets_left_anyone_may_be_challenged_in_any_round():
    game = new_game(max_bets=1, blind_targets="last_two", compare_from_round=9)
    call_times(game, 3)
    assert targets(game) == [1, 2]


def test_an_all_in_challenges_blind_players_too():
    game = new_game("yimu", [10, 99, 99], blind_targets="last_two")
    game.all_in(0)
    assert game.winners == (0,)


def test_the_last_two_can_be_made_to_wait():
    game = new_game("yimu", [99, 99], last_two_compare_early=False)
    assert_refused(game, "too_early", game.compare, 0, 1)
    call_times(game, 2)
    assert targets(game) == [1]


def test_a_shove_waits_for_its_round_and_must_be_in_the_rules():
    game = new_game("yimu")
    assert_refused(game, "not_allowed", game.shove, 0)
    game = new_game("yimu", shove_from_round=2)
    assert_refused(game, "too_early", game.shove, 0)
    call_times(game, 3)
    assert costs(game, "shove") == [980]


def test_a_shove_is_no_less_than_a_call_and_counts_only_those_who_are_in():
    game = new_game("yimu", [500, 25, 300], shove_from_round=1)
    assert costs(game, "shove") == [15]
    game.look(0)
    assert_refused(game, "shove_too_small", game.shove, 0)
    game.forfeit(1)
    assert costs(game, "shove") == [290]


def test_after_a_shove_there_is_only_looking_shoving_and_folding():
    game = new_game("yimu", [500, 200, 300], shove_from_round=1)
    game.shove(0)
    view = game.view(1)
    assert kinds(view.legal_actions) == ["look", "shove", "fold"]
    assert (view.shove_price, view.stake, view.seats[0].bets_left) == (190, 10, 10)
    assert [seat.shoved for seat in view.seats] == [True, False, False]
    for action, *number in [(game.call,), (game.raise_to, 20), (game.all_in,)]:
        assert_refused(game, "shove_pending", action, 1, *number)
    assert_refused(game, "shove_pending", game.compare, 1, 0)
    game.fold(1)
    game.look(2)
    assert costs(game, "shove") == [190]
    game.shove(2)
    assert (game.reason, game.payoffs, seen_by(game, None)) == ("shove", (210, -10, -200), [0, 2])


def test_neither_the_cap_nor_the_last_round_cuts_a_shove_short():
    game = new_game("yimu", cap=100, max_rounds=1, max_bets=1, shove_from_round=1)
    game.raise_to(0, 30)
    game.call(1)
    assert costs(game, "shove") == [60]
    game.shove(2)
    game.shove(0)
    assert (game.actor, game.round) == (1, 2)
    game.fold(1)
    assert (game.reason, game.payoffs) == ("shove", (110, -40, -70))


def test_a_shove_stands_when_its_maker_forfeits_and_wins_unseen_if_all_fold():
    game = new_game("yimu", shove_from_round=1)
    game.shove(0)
    game.forfeit(0)
    game.shove(1)
    game.fold(2)
    assert (game.reason, game.payoffs, seen_by(game, None)) == ("fold", (-1000, 1010, -10), [])


def test_folding_out_of_turn():
    game = new_game(fold_out_of_turn=True)
    assert kinds(game.view(2).legal_actions) == ["fold"]
    game.apply(2, {"kind": "fold", "turn": 0})
    assert (game.actor, game.turn, game.view(2).legal_actions) == (0, 0, ())
    assert_refused(game, "player_out", game.fold, 2)


def test_under_credit_every_price_and_bonus_is_paid():
    game = new_game("yimu", [0, -50], credit=True, bonus={"leopard": 9}, bonus_matched=True)
    game.look(0)
    assert raises(game) == [(11, 100, 22)]
    game.raise_to(0, 100)
    game.compare(1, 0)
    assert game.stacks == (300, -350)


@pytest.mark.parametrize(("word", "seen"), [("compared", []), ("in", [2]), ("all", [0, 1, 2])])
def test_what_a_win_by_folds_shows(word, seen):
    game = new_game(show_at_end=word)
    game.fold(0)
    game.fold(1)
    assert seen_by(game, None) == seen


def test_a_hand_is_shown_once_after_the_end_and_earlier_events_stay():
    game = new_game(stacks=[99, 99], allow_show=True)
    assert_refused(game, "too_early", game.show, 0)
    game.fold(0)
    told = game.events(None)
    assert (kinds(game.view(0).legal_actions), game.legal_actions()) == (["show"], ())
    game.apply(0, {"kind": "show", "turn": game.turn})
    *earlier, shown = game.events(None)
    assert (earlier, shown.kind, shown.hands) == (told, "show", (zjh.Hand(HANDS[0]), None))
    assert (seen_by(game, None), seen_by(game, 1), game.payoffs) == ([0], [0, 1], (-10, 10))
    assert_refused(game, "already_shown", game.show, 0)
    assert everything(zjh.Game.from_json(game.to_json())) == everything(game)
    game = new_game(cap=10)
    assert_refused(game, "not_allowed", game.show, 0)


@pytest.mark.parametrize(("percent", "rake"), [(0.29, 58), (1.15, 230), (2.5, 500), (0.57, 114)])
@pytest.mark.parametrize("scale", [1, 10**30])
def test_a_fractional_rake_is_exact(percent, rake, scale):
    ante = 10_000 * scale
    assert (
        new_game(stacks=[ante] * 2, ante=ante, rake_percent=percent, rake_on="pot").rake
        == rake * scale
    )


def test_rake_on_winnings_leaves_out_what_all_the_winners_paid():
    hands = ["Ks 8h 3d", "2c 4d 9s", "Kh 8c 3s"]
    game = new_game("yimu", hands=hands, cap=10, rake_percent=50, rake_on="winnings")
    assert (game.rake, game.payoffs) == (5, (3, -10, 2))


def test_holders_collect_in_the_order_of_play_as_far_as_stacks_go():
    bonus = {"leopard": 30, "straight_flush": 15}
    game = new_game(
        "yimu",
        [20, 20, 50],
        bonus=bonus,
        bonus_unit="chips",
        bonus_to="holders",
        bonus_matched=False,
    )
    game.fold(0)
    game.fold(1)
    paid = [(e.seat, e.target, e.amount) for e in game.events(None) if e.kind == "bonus"]
    assert paid == [(1, 0, 10), (2, 0, 30), (0, 1, 15), (2, 1, 15)]
    assert (game.stacks, seen_by(game, None)) == ((35, 30, 25), [0, 1])


def test_a_matched_bonus_is_cut_to_what_the_collector_had_before_the_pot():
    game = new_game("yimu", [37, 500, 500], bonus={"leopard": 10}, bonus_matched=True)
    game.forfeit(1)
    game.forfeit(2)
    assert game.payoffs == (74, -37, -37)


@pytest.mark.parametrize(
    ("ranking", "hand"),
    [(zjh.Ranking(jokers=2), "9s 9h RJ"), (zjh.Ranking(wild_ranks="2"), "9s 9h 2c")],
)
def test_a_wild_hand_collects_the_bonus_of_what_it_makes(ranking, hand):
    game = new_game(stacks=[99, 99], hands=[hand, HANDS[1]], ranking=ranking, bonus={"豹子": 3})
    game.compare(0, 1)
    assert game.payoffs == (40, -40)
    assert everything(zjh.Game.from_json(game.to_json())) == everything(game)


@pytest.mark.parametrize(("changes", "players"), [({"jokers": 2}, 18), ({"lowest_rank": "9"}, 8)])
def test_a_full_table_is_dealt_the_whole_of_its_deck(changes, players):
    ranking = zjh.Ranking(**changes)
    game = zjh.Game(zjh.Rules(ranking=ranking, max_players=players), [99] * players)
    assert sorted(card for hand in game.all_hands() for card in hand.cards) == list(ranking.deck)


@pytest.mark.parametrize(
    ("changes", "hand"),
    [({}, "9s 9h RJ"), ({"jokers": 1}, "9s 9h RJ"), ({"lowest_rank": "9"}, "9s 9h 8d")],
)
def test_a_known_deal_must_come_from_the_deck(changes, hand):
    with pytest.raises(zjh.CardError, match="the hand of seat 1"):
        new_game(stacks=[99, 99], hands=[HANDS[0], hand], ranking=zjh.Ranking(**changes))


def test_by_default_rake_leaves_no_winner_behind():
    game = new_game("yimu", rake_percent=10)
    game.look(0)
    game.raise_to(0, 100)
    game.fold(1)
    game.fold(2)
    assert (game.rake, game.payoffs) == (2, (18, -10, -10))


def test_by_default_a_bonus_is_cut_to_the_stack_that_the_collector_began_with():
    game = new_game("yimu", [37, 500, 500], bonus={"leopard": 10})
    game.forfeit(1)
    game.forfeit(2)
    assert game.payoffs == (94, -47, -47)


def test_a_raise_by_one_rung():
    game = new_game("yimu", stakes=(1, 2, 5), raise_by="one_rung")
    for seat, rungs in enumerate([[20], [50], []]):
        assert [it.min_stake for it in game.legal_actions() if it.kind == "raise_to"] == rungs
        if seat == 0:
            assert "which is 20" in assert_refused(game, "bad_stake", game.raise_to, 0, 50)
        if rungs:
            game.raise_to(seat, rungs[0])


def test_a_blind_player_may_not_compare_until_they_look_or_have_no_bets_left():
    game = new_game("yimu", [999, 999], blind_may_compare=False, max_bets=1)
    assert_refused(game, "must_look", game.compare, 0, 1)
    game.call(0)
    game.look(1)
    assert costs(game, "compare") == [40]
    game.call(1)
    assert costs(game, "compare") == [20]


def test_only_the_last_two_may_shove():
    game = new_game("yimu", shove_from_round=1, shove_with="last_two")
    assert "only two" in assert_refused(game, "too_early", game.shove, 0)
    game.fold(0)
    game.shove(1)
    game.shove(2)
    assert game.reason == "shove"


@pytest.mark.parametrize(
    ("changes", "other"),
    [
        ({"raise_by": "one_rung"}, "stakes"),
        ({"shove_with": "last_two"}, "shove_from_round"),
        ({"max_buy_in": 24}, "min_stack"),
    ],
)
def test_an_option_that_needs_another_names_it(changes, other):
    with pytest.raises(zjh.RulesError, match=f"{next(iter(changes))}.*{other}"):
        zjh.Rules(**changes)
