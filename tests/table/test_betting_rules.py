"""One test to a rule of docs/betting.md: the start, prices and actions."""

import pytest
from table_helpers import HANDS, assert_refused, call_times, costs, kinds, new_game

import zjh
from zjh import LegalAction

# The start


@pytest.mark.parametrize(("shortest", "ante"), [(500, 20), (124, 4), (125, 5), (24, 1), (2, 1)])
def test_the_ante_is_four_percent_of_the_shortest_stack_rounded_down_but_at_least_one(
    shortest, ante
):
    game = new_game(stacks=[900, shortest], ante=None)
    assert (game.ante, game.stake, game.pot) == (ante, ante, 2 * ante)
    assert game.stacks == (900 - ante, shortest - ante)


def test_ante_percent_sets_the_share():
    assert new_game(stacks=[900, 250], ante=None, ante_percent=10).ante == 25


def test_a_fixed_ante_ignores_the_stacks():
    assert new_game(stacks=[900, 5000], ante=7).ante == 7


def test_a_percentage_ante_is_cut_to_the_cap():
    game = new_game(stacks=[5000, 5000], ante=None, cap=30)
    assert (game.ante, game.payoffs) == (30, (30, -30))


@pytest.mark.parametrize("preset", ["classic", "yimu"])
def test_a_stack_below_the_ante_cannot_be_dealt_in(preset):
    with pytest.raises(zjh.RulesError, match="seat 1 has 9 chips, and the ante takes 10"):
        new_game(preset, stacks=[100, 9])


@pytest.mark.parametrize(("preset", "most"), [("classic", 5), ("yimu", 6)])
def test_from_two_to_max_players_play(preset, most):
    rules = zjh.Rules.preset(preset)
    assert len(zjh.Game(rules, [100] * most).stacks) == most
    for players in (0, 1, most + 1):
        with pytest.raises(zjh.RulesError, match=f"2 to {most} players, not {players}"):
            zjh.Game(rules, [100] * players)


def test_a_room_may_seat_seventeen():
    game = zjh.Game(zjh.Rules(max_players=17), [100] * 17)
    assert len({card for hand in game.all_hands() for card in hand.cards}) == 51


@pytest.mark.parametrize(
    ("direction", "order"), [("clockwise", [2, 3, 0, 1]), ("counterclockwise", [0, 3, 2, 1])]
)
def test_the_player_after_the_dealer_acts_first_and_the_dealer_last(direction, order):
    game = new_game(stacks=[1000] * 4, dealer=1, direction=direction)
    for turn, seat in enumerate(order * 2):
        assert (game.actor, game.turn, game.round) == (seat, turn, turn // 4 + 1)
        game.call(seat)


def test_turns_skip_those_who_are_out_and_rounds_go_on_without_the_first_and_last():
    game = new_game(stacks=[1000] * 4)
    game.fold(0)
    call_times(game, 2)
    game.fold(3)
    assert (game.actor, game.round) == (1, 2)
    call_times(game, 2)
    assert (game.actor, game.round) == (1, 3)


# Looking, calling and raising


def test_a_look_is_free_and_the_turn_goes_on():
    game = new_game()
    game.look(0)
    assert (game.actor, game.turn, game.pot) == (0, 0, 30)
    assert "look" not in kinds(game.legal_actions())
    assert_refused(game, "already_looked", game.look, 0)


def test_a_call_costs_the_stake_when_blind_and_twice_that_after_looking():
    game = new_game()
    game.call(0)
    game.look(1)
    game.call(1)
    assert game.stacks == (980, 970, 990)


def test_a_raise_sets_the_stake_and_costs_one_call_at_it():
    game = new_game()
    game.raise_to(0, 15)
    game.look(1)
    game.raise_to(1, 40)
    assert (game.stake, game.stacks) == (40, (975, 910, 990))
    assert costs(game, "call") == [40]


@pytest.mark.parametrize("stake", [-20, 0, 9, 10, 101, 10**5000], ids=lambda n: hex(n)[:8])
def test_a_raise_must_be_above_the_stake_and_within_ten_antes(stake):
    game = new_game()
    assert_refused(game, "bad_stake", game.raise_to, 0, stake)


def test_the_limit_is_on_the_stake_so_a_player_who_has_looked_pays_twice_it():
    game = new_game()
    game.look(0)
    game.raise_to(0, 100)
    assert game.stacks[0] == 790
    assert "raise_to" not in kinds(game.legal_actions())


def test_without_max_stake_antes_the_stake_may_rise_to_the_cap():
    game = new_game(max_stake_antes=None, cap=300)
    assert LegalAction("raise_to", 11, None, 11, 300) in game.legal_actions()
    assert_refused(game, "bad_stake", game.raise_to, 0, 301)


def test_without_any_limit_the_stake_may_rise_to_what_the_stack_covers():
    game = new_game(stacks=[1001, 50], max_stake_antes=None, cap=None)
    assert LegalAction("raise_to", 11, None, 11, 991) in game.legal_actions()
    game.look(0)
    assert LegalAction("raise_to", 22, None, 11, 495) in game.legal_actions()
    assert_refused(game, "not_enough_chips", game.raise_to, 0, 496)


def test_a_price_is_cut_to_what_is_left_below_the_cap():
    game = new_game(cap=25)
    game.look(0)
    assert {action.cost for action in game.legal_actions()} == {0, 15}
    assert LegalAction("raise_to", 15, None, 11, 100) in game.legal_actions()


def test_an_action_needs_a_stack_that_covers_it():
    game = new_game("yimu", stacks=[29, 1000])
    assert kinds(game.legal_actions()) == ["look", "call", "raise_to", "fold"]
    assert_refused(game, "not_enough_chips", game.compare, 0, 1)
    game.look(0)
    assert_refused(game, "not_enough_chips", game.call, 0)


def test_chips_are_exact_beyond_the_reach_of_a_float():
    game = new_game(stacks=[10**30 + 25, 10**31], ante=None)
    assert game.ante == 4 * 10**28 + 1


def test_max_bets_counts_calls_and_raises_and_leaves_look_compare_and_fold():
    game = new_game("yimu", max_bets=2)
    game.raise_to(0, 20)
    call_times(game, 5)
    assert kinds(game.legal_actions()) == ["look", "compare", "compare", "fold"]
    assert_refused(game, "no_bets_left", game.call, 0)
    assert_refused(game, "no_bets_left", game.raise_to, 0, 30)


def test_yimu_allows_ten_bets_each():
    game = new_game("yimu")
    call_times(game, 30)
    assert_refused(game, "no_bets_left", game.call, 0)


def test_blind_rounds_forbid_looking():
    game = new_game(blind_rounds=2)
    for _ in range(6):
        assert "look" not in kinds(game.legal_actions())
        assert_refused(game, "too_early", game.look, game.actor)
        game.call(game.actor)
    game.look(0)


def test_a_look_waits_for_the_turn():
    game = new_game()
    assert game.view(1).legal_actions == ()
    assert_refused(game, "not_your_turn", game.look, 1)


def test_look_out_of_turn_starts_when_the_actors_round_is_past_the_blind_rounds():
    game = new_game(look_out_of_turn=True, blind_rounds=1)
    game.call(0)
    game.fold(1)
    assert_refused(game, "too_early", game.look, 0)
    game.call(2)
    assert game.view(2).legal_actions == (LegalAction("look"),)
    game.look(2)
    assert (game.actor, game.turn) == (0, 3)
    assert_refused(game, "player_out", game.look, 1)


# Comparing


def test_classic_allows_a_comparison_on_the_first_turn_with_any_other_player():
    game = new_game()
    assert [a.target for a in game.legal_actions() if a.kind == "compare"] == [1, 2]


def test_compare_from_round_holds_comparisons_back():
    game = new_game("yimu")
    for _ in range(3):
        assert_refused(game, "too_early", game.compare, game.actor, (game.actor + 1) % 3)
        game.call(game.actor)
    game.compare(0, 1)


def test_two_players_may_compare_in_any_round():
    game = new_game("yimu", compare_from_round=9)
    game.fold(0)
    game.compare(1, 2)
    assert game.winners == (1,)


def test_a_player_with_no_bets_left_may_compare_in_any_round():
    game = new_game("yimu", compare_from_round=9, max_bets=1)
    call_times(game, 3)
    assert costs(game, "compare") == [20, 20]


@pytest.mark.parametrize(
    ("players", "challenger_looked", "target_looked", "price"),
    [
        (3, False, True, 10 * 3),
        (3, True, True, 20 * 3),
        (3, False, False, 10 * 3 * 7),
        (2, False, True, 10 * 5),
        (2, True, False, 20 * 5 * 7),
    ],
)
def test_a_comparison_costs_the_challengers_call_times_the_factors(
    players, challenger_looked, target_looked, price
):
    factors = {"compare_factor": 3, "final_compare_factor": 5, "blind_target_factor": 7}
    game = new_game(stacks=[1000] * players, look_out_of_turn=True, **factors)
    for seat, looked in enumerate([challenger_looked, target_looked]):
        if looked:
            game.look(seat)
    assert LegalAction("compare", price, 1) in game.legal_actions()
    game.compare(0, 1)
    assert game.view(None).seats[0].paid == 10 + price


@pytest.mark.parametrize(("dealer", "challenger", "target"), [(2, 0, 1), (0, 1, 0)])
def test_the_weaker_hand_is_out_whoever_challenged(dealer, challenger, target):
    game = new_game(dealer=dealer)
    game.compare(challenger, target)
    assert [seat.is_in for seat in game.view(None).seats] == [True, False, True]
    assert game.actor == 2


@pytest.mark.parametrize("challenger", [0, 1])
def test_the_challenger_loses_a_tie(challenger):
    game = new_game("yimu", [99, 99], dealer=1 - challenger, hands=["Qs 9h 4d", "Qh 9c 4s"])
    game.compare(challenger, 1 - challenger)
    assert game.winners == (1 - challenger,)


@pytest.mark.parametrize(("special", "winner"), [("offsuit", 0), (None, 1)])
def test_a_comparison_follows_the_ranking(special, winner):
    ranking = zjh.Ranking(special_235=special)
    game = new_game(stacks=[99, 99], hands=["2s 3h 5d", HANDS[0]], ranking=ranking)
    game.compare(0, 1)
    assert game.winners == (winner,)


def test_a_comparison_is_not_a_bet_and_a_blind_winner_stays_blind():
    game = new_game(max_bets=1)
    game.compare(0, 1)
    game.call(2)
    assert game.view(0).hands[0] is None
    assert costs(game, "call") == [10]


@pytest.mark.parametrize("target", [1, 0, 3, -1])
def test_the_target_is_another_player_who_is_in(target):
    game = new_game()
    game.fold(0)
    assert_refused(game, "bad_target", game.compare, 1, target)


# Going all in


def test_all_in_is_legal_only_when_no_call_raise_or_comparison_is():
    game = new_game("yimu", stacks=[20, 1000, 1000])
    assert_refused(game, "all_in_not_needed", game.all_in, 0)
    game.look(0)
    assert game.legal_actions() == (LegalAction("all_in", 10), LegalAction("fold"))


def test_one_affordable_comparison_rules_out_all_in():
    game = new_game(stacks=[35, 1000, 1000], cap=None, max_bets=1)
    game.call(0)
    game.look(1)
    call_times(game, 2)
    assert game.legal_actions()[1:] == (LegalAction("compare", 10, 1), LegalAction("fold"))
    assert_refused(game, "all_in_not_needed", game.all_in, 0)


def test_all_in_may_be_for_no_chips():
    game = new_game("yimu", stacks=[10, 1000])
    assert LegalAction("all_in", 0) in game.legal_actions()
    game.all_in(0)
    assert game.payoffs == (10, -10)


@pytest.mark.parametrize(
    ("direction", "targets"), [("clockwise", [2, 3, 0]), ("counterclockwise", [0, 3, 2])]
)
def test_all_in_challenges_in_the_order_of_play_with_an_event_for_each(direction, targets):
    hands = [HANDS[1], HANDS[0], HANDS[2], HANDS[3]]
    game = new_game("yimu", [99, 14, 99, 99], hands=hands, direction=direction)
    game.call(game.actor)
    game.all_in(1)
    events = [event for event in game.events(None) if event.kind == "all_in"]
    assert [(e.target, e.loser) for e in events] == [(target, target) for target in targets]
    assert [e.amount for e in events] == [4, 0, 0]


def test_all_in_stops_at_the_first_loss_and_the_game_goes_on():
    hands = [HANDS[1], HANDS[2], HANDS[0], HANDS[3]]
    game = new_game("yimu", [14, 99, 99, 99], hands=hands)
    game.all_in(0)
    assert [seat.is_in for seat in game.view(None).seats] == [False, False, True, True]
    assert (game.actor, game.pot) == (2, 44)


def test_all_in_loses_a_tie():
    game = new_game("yimu", [12, 99], hands=["Qs 9h 4d", "Qh 9c 4s"])
    game.all_in(0)
    assert game.payoffs == (-12, 12)


# Folding and forfeiting


def test_chips_paid_stay_in_the_pot_after_a_fold():
    game = new_game()
    game.raise_to(0, 50)
    call_times(game, 2)
    game.fold(0)
    assert (game.pot, game.stacks[0]) == (180, 940)
    assert_refused(game, "player_out", game.call, 0)


def test_a_forfeit_moves_the_turn_only_if_it_was_that_players():
    game = new_game(stacks=[1000] * 4)
    game.forfeit(1)
    assert (game.actor, game.turn) == (0, 0)
    game.forfeit(0)
    assert (game.actor, game.turn) == (2, 1)


def test_a_forfeit_out_of_turn_can_end_the_game():
    game = new_game(stacks=[99, 99])
    game.forfeit(1)
    assert (game.winners, game.reason, game.turn) == ((0,), "fold", 0)


def test_a_forfeit_does_nothing_for_a_player_who_is_out_or_a_game_that_is_over():
    game = new_game()
    for seat, idle in [(0, 0), (1, 2)]:
        game.fold(seat)
        before = game.to_json(), game.events(None)
        game.forfeit(idle)
        assert (game.to_json(), game.events(None)) == before
