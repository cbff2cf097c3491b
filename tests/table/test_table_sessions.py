"""From game to game."""

import copy
import gc
import json
import random
import tracemalloc
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table_helpers import HANDS, message_for, play_at_random

import zjh


def new_table(preset="yimu", players=("ann", "bo", "cy"), chips=1000, seed=0, **changes):
    table = zjh.Table(zjh.Rules.preset(preset, **changes), rng=random.Random(seed))
    for player in players:
        table.join(player, chips)
    return table


def win_by_folds(table, player):
    for seat in range(len(table.game.stacks)):
        if seat != table.seat_of(player):
            table.game.forfeit(seat)


def assert_refused(table, code, action, *arguments, **options):
    before = table.to_json()
    with pytest.raises(zjh.IllegalActionError) as caught:
        action(*arguments, **options)
    assert caught.value.code == code
    assert table.to_json() == before


def test_players_keep_their_chairs_and_seats_number_only_those_dealt_in():
    table = new_table(players=["ann", "bo"])
    assert table.join("di", 500, chair=4) == 4
    assert table.join(7, 500) == 2
    table.sit_out("bo")
    game = table.deal()
    assert table.chairs == ("ann", "bo", 7, None, "di", None)
    assert [table.seat_of(player) for player in ("ann", "bo", 7, "di", "7")] == [
        0,
        None,
        1,
        2,
        None,
    ]
    assert [table.player_at(seat) for seat in range(4)] == ["ann", 7, "di", None]
    assert (table.game, table.games_dealt, game.starting_stacks) == (game, 1, (1000, 500, 500))


def test_stacks_take_in_a_game_the_moment_it_ends():
    table = new_table()
    table.deal()
    assert table.stacks == {"ann": 1000, "bo": 1000, "cy": 1000}
    win_by_folds(table, "bo")
    assert table.stacks == {"ann": 990, "bo": 1020, "cy": 990}
    assert table.deal().starting_stacks == (990, 1020, 990)


def test_a_top_up_during_a_game_waits_for_the_next():
    table = new_table()
    game = table.deal()
    table.top_up("ann", 200)
    assert game.stacks[0] == 990
    win_by_folds(table, "bo")
    assert table.deal().starting_stacks == (1190, 1020, 990)


def test_a_player_who_joins_during_a_game_watches_it_and_may_leave():
    table = new_table()
    table.deal()
    table.join("di", 300)
    assert table.seat_of("di") is None
    assert table.leave("di") == 300


def test_sitting_out_forfeits_and_skips_games_until_sitting_in():
    table = new_table()
    game = table.deal()
    table.sit_out("bo")
    assert (game.view(None).seats[1].is_in, table.sitting_out) == (False, ("bo",))
    win_by_folds(table, "ann")
    table.deal()
    table.sit_in("bo")
    assert table.seat_of("bo") is None
    win_by_folds(table, "ann")
    assert table.deal().starting_stacks == (1030, 990, 980)


def test_leaving_waits_for_the_end_of_the_game_even_after_a_fold():
    table = new_table(bonus={"leopard": 5})
    table.deal(hands=HANDS[:3])
    table.sit_out("bo")
    assert_refused(table, "game_running", table.leave, "bo")
    win_by_folds(table, "ann")
    assert table.leave("bo") == 940
    assert (table.chairs[1], table.player_at(1)) == (None, None)


def test_a_player_who_leaves_and_comes_back_has_no_claim_on_the_old_seat():
    table = new_table()
    table.deal()
    win_by_folds(table, "bo")
    table.leave("bo")
    table.join("bo", 50)
    assert (table.seat_of("bo"), table.stacks["bo"]) == (None, 50)


@pytest.mark.parametrize(("preset", "least"), [("classic", 25), ("yimu", 10)])
def test_a_stack_below_min_stack_or_the_ante_is_not_dealt_in(preset, least):
    table = new_table(preset, ["ann"])
    table.join("bo", least - 1)
    assert not table.can_deal
    with pytest.raises(zjh.RulesError, match=f"at least {least} chips; this table has 1"):
        table.deal()
    table.top_up("bo", 1)
    assert table.can_deal
    assert table.deal().starting_stacks == (1000, least)


def test_the_winner_deals_next_though_the_seats_shift():
    for seed in range(10):
        table = new_table(players=["ann", "bo", "cy", "di"], seed=seed)
        table.deal()
        win_by_folds(table, "cy")
        table.leave("ann")
        assert table.deal().dealer == table.seat_of("cy") == 1


@pytest.mark.parametrize(
    ("direction", "old", "new"),
    [("clockwise", 0, 2), ("clockwise", 2, 0), ("counterclockwise", 1, 0)],
)
def test_of_several_winners_the_first_after_the_old_dealer_deals(direction, old, new):
    table = new_table(cap=10, direction=direction)
    assert table.deal(dealer=old, hands=["Ks 8h 3d", "2c 4d 9s", "Kh 8c 3s"]).winners == (0, 2)
    assert table.deal().dealer == new


@pytest.mark.parametrize("absence", [None, "leave", "sit_out"])
def test_the_dealer_is_drawn_for_the_first_game_or_without_the_winner(absence):
    dealers = Counter()
    for seed in range(150):
        table = new_table(seed=seed)
        if absence:
            table.join("di", 1000)
            table.deal()
            win_by_folds(table, "di")
            getattr(table, absence)("di")
        dealers[table.deal().dealer] += 1
    assert min(dealers[seat] for seat in range(3)) > 30


def test_what_a_table_refuses():
    table = new_table(max_players=4)
    assert_refused(table, "already_joined", table.join, "ann", 5)
    assert_refused(table, "chair_taken", table.join, "di", 5, chair=0)
    assert_refused(table, "no_such_chair", table.join, "di", 5, chair=-1)
    table.join("di", 5)
    assert_refused(table, "table_full", table.join, "ed", 5)
    for action in (table.leave, table.sit_out, table.sit_in):
        assert_refused(table, "unknown_player", action, "ed")
    assert_refused(table, "unknown_player", table.top_up, "ed", 5)
    table.deal()
    assert not table.can_deal
    assert_refused(table, "game_running", table.deal)


def test_apply_finds_the_seat_and_refuses_a_message_for_another_game():
    table = new_table(players=["ann", "bo"])
    message = {"kind": "fold", "game": 1, "turn": 0}
    assert_refused(table, "not_dealt_in", table.apply, "bo", {"kind": "fold"})
    table.deal(dealer=0)
    table.join("cy", 5)
    assert_refused(table, "not_dealt_in", table.apply, "cy", message)
    assert_refused(table, "unknown_player", table.apply, "di", message)
    assert_refused(table, "bad_message", table.apply, "bo", {**message, "game": True})
    assert_refused(table, "bad_message", table.apply, "bo", "game")
    table.apply("bo", message)
    assert table.actor is None
    table.deal()
    assert table.actor == "bo"
    assert_refused(table, "stale_game", table.apply, "bo", message)


def test_bad_arguments_change_nothing():
    table = new_table(players=["ann", 1])
    table.deal()
    win_by_folds(table, "ann")
    before = table.to_json()
    for error, call in [
        (zjh.RulesError, lambda: table.join("di", 0)),
        (zjh.RulesError, lambda: table.top_up("ann", -5)),
        (TypeError, lambda: table.top_up("ann", 1.5)),
        (TypeError, lambda: table.top_up(True, 5)),
        (TypeError, lambda: table.join(None, 5)),
        (zjh.RulesError, lambda: table.deal(dealer=2)),
        (zjh.DuplicateCardError, lambda: table.deal(hands=[HANDS[0]] * 2)),
    ]:
        with pytest.raises(error):
            call()
    assert table.to_json() == before


@settings(max_examples=25)
@given(st.sampled_from(["classic", "yimu"]), st.integers(0, 2**32))
def test_no_chip_is_lost_over_a_session_with_a_restart_after_every_step(preset, seed):
    rng = random.Random(seed)
    table = new_table(preset, [], rake_percent=5, bonus={"pair": 2})
    brought = 0
    for _ in range(120):
        player, chips, game = rng.choice(["ann", "bo", "张三", 4]), rng.randint(1, 200), table.game
        move = rng.choice(["play"] * 8 + ["join", "join", "sit_in", "top_up", "sit_out", "leave"])
        try:
            if move == "play" and table.can_deal:
                table.deal(rng=rng)
                brought -= game.rake if game else 0
            elif move == "play" and game and not game.is_over:
                game.apply(game.actor, message_for(rng.choice(game.legal_actions())))
            elif move in ("join", "top_up"):
                getattr(table, move)(player, chips)
                brought += chips
            elif move != "play":
                brought -= getattr(table, move)(player) or 0
        except zjh.IllegalActionError:
            pass
        before = table.to_json(), table.stacks, table.chairs, table.sitting_out
        table = zjh.Table.from_json(table.to_json())
        assert (table.to_json(), table.stacks, table.chairs, table.sitting_out) == before
        assert sum(table.stacks.values()) + (table.game.rake if table.game else 0) == brought


def test_memory_does_not_grow_with_the_games_played():
    table, rng = new_table(chips=10**9), random.Random(0)

    def held_after(games):
        for _ in range(games):
            play_at_random(table.deal(), rng)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = held_after(100), held_after(2000)
    finally:
        tracemalloc.stop()
    assert late - early < 2000 * 4  # less than half a pointer to a game


def test_a_saved_player_cannot_sit_out_and_still_be_in():
    table = zjh.Table(zjh.Rules.preset("yimu"))
    table.join("ann", 100)
    table.join("bo", 100)
    table.deal()
    record = json.loads(table.to_json())
    record["players"][1]["sitting_out"] = True
    with pytest.raises(zjh.FileFormatError, match="player 2: seat 1 is sitting out, yet still in"):
        zjh.Table.from_json(json.dumps(record))


@pytest.mark.parametrize("rng", [None, random.SystemRandom()])
def test_a_copy_of_a_game_or_a_table_plays_on_alone(rng):
    table = zjh.Table(zjh.Rules.preset("yimu"), rng=rng)
    for player in ("ann", "bo"):
        table.join(player, 100)
    game, saved = table.deal(), table.to_json()
    for copied in (copy.copy(game), copy.copy(table).game):
        copied.fold(copied.actor)
        assert sorted(copied.stacks) == [90, 110]
    assert (table.to_json(), game.stacks) == (saved, (90, 90))
