"""One test to a rule of docs/betting.md on who sees which cards, and the JSON that shows them."""

import json

import pytest
from table_helpers import HANDS, assert_refused, call_times, new_game, seen_by, viewers

import zjh


def sights(game):
    """The seats whose hands are seen by a spectator, then by each seat. Events must agree."""
    for viewer in viewers(game):
        shown = {s for e in game.events(viewer) for s, hand in enumerate(e.hands) if hand}
        assert sorted(shown) == seen_by(game, viewer)
    return [seen_by(game, viewer) for viewer in viewers(game)]


def test_everyone_starts_blind():
    assert sights(new_game()) == [[], [], [], []]


def test_a_look_shows_a_player_their_own_hand_and_a_fold_does_not_take_it_away():
    game = new_game()
    game.look(0)
    game.fold(0)
    assert sights(game) == [[], [0], [], []]
    assert game.view(0).hands == (zjh.Hand(HANDS[0]), None, None)


def test_a_blind_fold_shows_nothing_while_the_game_runs():
    game = new_game()
    game.fold(0)
    assert sights(game) == [[], [], [], []]


@pytest.mark.parametrize(("option", "sees"), [(True, [1]), (False, [])])
def test_a_comparison_shows_at_most_the_losers_hand_to_the_loser(option, sees):
    game = new_game(loser_sees_own_hand=option, reveal_compared=True)
    game.compare(0, 1)
    assert sights(game) == [[], [], sees, []]


def test_each_loser_to_an_all_in_sees_their_own_hand():
    hands = [HANDS[1], HANDS[2], HANDS[0], HANDS[3]]
    game = new_game(stacks=[14, 99, 99, 99], hands=hands, cap=None)
    game.all_in(0)
    assert sights(game) == [[], [0], [1], [], []]


@pytest.mark.parametrize("preset", ["classic", "yimu"])
def test_a_win_by_folds_shows_each_player_only_their_own_hand(preset):
    game = new_game(preset)
    game.fold(0)
    game.fold(1)
    assert sights(game) == [[], [0], [1], [2]]


def test_a_forced_showdown_is_public_but_for_those_who_were_out():
    game = new_game(max_rounds=1)
    game.fold(0)
    call_times(game, 2)
    assert sights(game) == [[1, 2], [0, 1, 2], [1, 2], [1, 2]]


def test_only_the_comparison_of_the_last_two_is_public():
    game = new_game()
    game.compare(0, 1)
    game.compare(2, 0)
    assert sights(game) == [[0, 2], [0, 2], [0, 1, 2], [0, 2]]


def test_only_the_last_comparison_of_an_all_in_is_public():
    game = new_game(stacks=[14, 99, 99], cap=None)
    game.all_in(0)
    assert sights(game) == [[0, 2], [0, 2], [0, 1, 2], [0, 2]]


def test_a_hand_that_collects_a_bonus_is_public():
    game = new_game(dealer=0, bonus={"leopard": 1})
    game.fold(1)
    game.fold(2)
    assert sights(game) == [[0], [0], [0, 1], [0, 2]]


def test_reveal_compared_shows_the_hands_that_met_and_is_not_passed_along():
    game = new_game(stacks=[1000] * 4, reveal_compared=True)
    game.compare(0, 1)
    game.compare(2, 0)
    game.fold(3)
    assert sights(game) == [[], [0, 1, 2], [0, 1], [0, 2], [3]]


@pytest.mark.parametrize("viewer", [-1, 3])
def test_a_viewer_must_have_a_seat(viewer):
    game = new_game()
    assert_refused(game, "no_such_seat", game.view, viewer)
    assert_refused(game, "no_such_seat", game.events, viewer)


@pytest.mark.parametrize("viewer", [True, "0", 0.0])
def test_a_viewer_is_a_whole_number(viewer):
    with pytest.raises(TypeError, match="seat must be a whole number"):
        new_game().view(viewer)


def test_since_continues_where_a_view_left_off():
    game = new_game()
    since = game.view(0).event_count
    assert game.events(0, since) == []
    game.look(0)
    game.call(0)
    assert [(e.index, e.kind) for e in game.events(0, since)] == [(4, "look"), (5, "call")]
    with pytest.raises(zjh.ZjhError, match="since must be at least 0, not -1"):
        game.events(0, -1)


def test_a_view_stays_as_it_was():
    game = new_game()
    view = game.view(0)
    before = json.dumps(view.to_dict())
    game.look(0)
    game.call(0)
    assert json.dumps(view.to_dict()) == before


def test_the_json_of_a_view():
    game = new_game("yimu", [100, 30])
    game.look(0)
    blank = {"cost": 0, "target": None, "min_stake": None, "max_stake": None}
    seat = {"paid": 10, "is_in": True, "bets_left": 10}
    assert game.view(0).to_dict() == {
        "version": 1,
        "game": None,
        "viewer": 0,
        "turn": 0,
        "round": 1,
        "actor": 0,
        "dealer": 1,
        "ante": 10,
        "stake": 10,
        "max_stake": 100,
        "cap": None,
        "pot": 20,
        "seats": [
            {
                **seat,
                "seat": 0,
                "stack": 90,
                "looked": True,
                "hand": ["As", "Ah", "Ad"],
                "category": "leopard",
            },
            {**seat, "seat": 1, "stack": 20, "looked": False, "hand": None, "category": None},
        ],
        "legal_actions": [
            {**blank, "kind": "call", "cost": 20},
            {**blank, "kind": "raise_to", "cost": 22, "min_stake": 11, "max_stake": 45},
            {**blank, "kind": "compare", "cost": 40, "target": 1},
            {**blank, "kind": "fold"},
        ],
        "event_count": 4,
        "is_over": False,
        "reason": None,
        "winners": [],
        "payoffs": [],
        "rake": 0,
    }


def test_the_json_of_events():
    game = new_game(
        "yimu",
        [15, 100],
        dealer=0,
        rake_percent=10,
        rake_on="pot",
        bonus_matched=False,
        bonus={"leopard": 2},
    )
    game.raise_to(1, 30)
    game.all_in(0)
    events = [event.to_dict() for event in game.events(None)]
    assert [(e["kind"], e["seat"], e["amount"]) for e in events] == [
        ("deal", 0, 0),
        ("ante", 1, 10),
        ("ante", 0, 10),
        ("raise_to", 1, 30),
        ("all_in", 0, 5),
        ("reveal", None, 0),
        ("refund", 1, 25),
        ("rake", None, 3),
        ("win", 0, 27),
        ("bonus", 1, 20),
        ("end", None, 0),
    ]
    assert events[4] == {
        "index": 4,
        "kind": "all_in",
        "turn": 1,
        "round": 1,
        "stake": 30,
        "seat": 0,
        "amount": 5,
        "target": 1,
        "loser": 1,
        "reason": None,
        "hands": [None, None],
    }
    assert events[5]["hands"] == [["As", "Ah", "Ad"], ["Ks", "Qs", "Js"]]
    assert events[-1]["reason"] == "all_in"
