"""One test to a rule of docs/betting.md: how a game ends, and who is paid."""

import pytest
from table_helpers import HANDS, assert_refused, call_times, new_game

import zjh

TIED = ["Ks 8h 3d", "Kh 8c 3s", "Kc 8d 3h"]


def test_the_last_player_in_takes_the_pot_whatever_the_cards():
    game = new_game()
    assert (game.reason, game.winners, game.payoffs) == (None, (), ())
    game.fold(0)
    game.fold(1)
    assert (game.reason, game.winners, game.payoffs) == ("fold", (2,), (-10, -10, 20))
    assert_refused(game, "game_over", game.call, 2)


def test_the_shortest_stack_before_the_antes_is_the_cap():
    game = new_game(stacks=[1000, 1000, 45])
    game.raise_to(0, 34)
    assert not game.is_over
    game.raise_to(1, 35)
    assert (game.reason, game.payoffs) == ("cap", (55, -45, -10))


def test_a_fixed_cap_forces_a_showdown_of_those_who_are_in():
    game = new_game(cap=20)
    game.fold(0)
    game.call(1)
    assert (game.reason, game.winners) == ("cap", (1,))


def test_a_comparison_that_reaches_the_cap_is_settled_first_even_if_the_payer_is_out():
    game = new_game(cap=20, hands=["2s 3h 5d", "9h 9c 4d", "As Ah Ad"])
    game.compare(0, 1)
    assert (game.reason, game.winners) == ("cap", (2,))  # no 2-3-5 is left to beat the leopard


def test_a_last_comparison_that_reaches_the_cap_is_no_showdown_so_a_tie_is_lost():
    game = new_game("yimu", [99, 99], hands=TIED[:2], cap=20)
    game.compare(0, 1)
    assert (game.reason, game.winners) == ("compare", (1,))


def test_antes_that_reach_the_cap_end_the_game_at_once():
    game = new_game(stacks=[1000, 10, 1000])
    assert (game.reason, game.turn, game.payoffs) == ("cap", 0, (20, -10, -10))


def test_a_showdown_takes_the_place_of_the_first_turn_past_max_rounds():
    game = new_game(max_rounds=2)
    call_times(game, 5)
    assert not game.is_over
    game.call(2)
    assert (game.reason, game.round, game.turn, game.winners) == ("max_rounds", 2, 6, (0,))


def test_a_forfeit_on_the_last_turn_brings_the_showdown():
    game = new_game(max_rounds=1)
    call_times(game, 2)
    game.forfeit(2)
    assert game.reason == "max_rounds"


def test_the_cap_comes_before_max_rounds():
    game = new_game(stacks=[99, 99], max_rounds=1, cap=30)
    game.call(0)
    game.raise_to(1, 20)
    assert game.reason == "cap"


@pytest.mark.parametrize(("cycle", "winner"), [("knockout", 2), ("promote", 0), ("void", 1)])
def test_a_forced_showdown_follows_the_cycle(cycle, winner):
    hands = ["2s 3h 5d", "As Ah Ad", "Ks Kh 9d"]
    assert new_game(cap=10, hands=hands, ranking=zjh.Ranking(cycle=cycle)).winners == (winner,)


@pytest.mark.parametrize(
    ("direction", "dealer", "payoffs"),
    [
        ("clockwise", 3, (4, 3, 3, -10)),
        ("clockwise", 0, (3, 4, 3, -10)),
        ("counterclockwise", 0, (3, 3, 4, -10)),
    ],
)
def test_tied_winners_share_and_odd_chips_go_in_the_order_of_play(direction, dealer, payoffs):
    game = new_game("yimu", [99] * 4, dealer, [*TIED, "2c 4d 9s"], cap=10, direction=direction)
    assert (game.winners, game.payoffs) == ((0, 1, 2), payoffs)


def test_two_odd_chips_go_one_each():
    game = new_game("yimu", [99] * 4, 1, [*TIED, "2c 4d 9s"], ante=11, cap=11)
    assert game.payoffs == (4, 3, 4, -11)


def short_stack_all_in(**changes):
    """Seat 0 has paid 25 in all, seat 1 has paid 60 and is in, and seat 2 paid 60 and folded."""
    game = new_game("yimu", [25, 400, 400], **changes)
    game.call(0)
    game.raise_to(1, 50)
    game.call(2)
    game.forfeit(2)
    game.all_in(0)
    return game


def test_a_winning_all_in_takes_only_what_it_matched_even_from_those_who_folded():
    game = short_stack_all_in()
    assert (game.reason, game.payoffs) == ("all_in", (50, -25, -25))


def test_all_in_wins_pot_gives_it_everything():
    assert short_stack_all_in(all_in_wins="pot").payoffs == (120, -60, -60)


def test_nothing_is_refunded_when_the_all_in_loses():
    game = new_game("yimu", [45, 400], hands=[HANDS[1], HANDS[0]])
    game.call(0)
    game.call(1)
    game.look(0)
    game.call(0)
    game.call(1)
    game.all_in(0)
    assert game.payoffs == (-45, 45)


def test_nothing_is_refunded_when_a_short_stack_wins_by_a_fold():
    game = new_game("yimu", [20, 400])
    game.call(0)
    game.raise_to(1, 100)
    game.forfeit(1)
    assert game.payoffs == (110, -110)


@pytest.mark.parametrize(
    ("percent", "rake_cap", "rake"), [(5, None, 1), (3, None, 0), (50, 4, 4), (100, None, 30)]
)
def test_rake_is_rounded_down_and_capped(percent, rake_cap, rake):
    game = new_game(cap=10, rake_percent=percent, rake_on="pot", rake_cap=rake_cap)
    assert (game.rake, game.payoffs) == (rake, (20 - rake, -10, -10))


def test_rake_is_taken_after_refunds():
    game = short_stack_all_in(rake_percent=10, rake_on="pot")
    assert (game.rake, game.payoffs) == (7, (43, -25, -25))


def test_a_bonus_comes_from_everyone_dealt_in_as_far_as_their_stacks_go():
    game = new_game("yimu", [99, 99, 17], dealer=0, bonus={"leopard": 3})
    game.fold(1)
    game.fold(2)
    assert game.payoffs == (57, -40, -17)


def test_a_bonus_is_outside_the_cap_and_the_rake():
    game = new_game(cap=10, rake_percent=10, rake_on="pot", bonus={zjh.Category.LEOPARD: 5})
    assert (game.rake, game.payoffs) == (3, (117, -60, -60))


def test_a_bonus_can_be_paid_from_a_refund():
    assert short_stack_all_in(bonus={"leopard": 99}, bonus_matched=False).stacks == (825, 0, 0)


def test_only_the_winners_own_category_earns_a_bonus():
    assert new_game(cap=10, bonus={"straight_flush": 5}).payoffs == (20, -10, -10)


def test_winners_who_share_get_no_bonus():
    game = new_game("yimu", hands=[*TIED[:2], "2c 4d 9s"], cap=10, bonus={"high_card": 5})
    assert game.payoffs == (5, 5, -10)
