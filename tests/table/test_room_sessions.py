"""What a server needs round its games: sessions, leaving, voiding, views by player and seals."""

import copy
import json
import pickle
import random
from typing import get_args

import pytest
from table_helpers import HANDS, everything, new_game, play_at_random, seen_by
from test_table_sessions import assert_refused, new_table, win_by_folds

import zjh
from zjh.table import refusals


def reloaded(table):
    loaded = zjh.Table.from_json(table.to_json())
    assert loaded.to_json() == table.to_json()
    return loaded


def lines(table):
    return {name: tuple(score.to_dict().values()) for name, score in table.scoreboard().items()}


def test_a_session_ends_after_its_games_and_void_ones_do_not_count():
    table = new_table(games=2)
    for winner in ("ann", None, "bo"):
        assert (table.is_finished, table.can_deal) == (False, True)
        game = table.deal()
        assert not table.is_finished
        game.void() if winner is None else win_by_folds(table, winner)
        table = reloaded(table)
    assert (table.is_finished, table.can_deal, table.games_dealt) == (True, False, 3)
    assert_refused(table, "table_finished", table.deal)
    assert lines(table) == {
        "ann": (2, 1, 10, 20, -10),
        "bo": (2, 1, 10, 20, -10),
        "cy": (2, 0, -20, -10, -10),
    }


def test_the_scoreboard_keeps_leavers_and_ignores_top_ups():
    table = new_table(players=["ann", 7, "7"])
    table.deal()
    table.leave(7, now=True)
    assert lines(table) == {"ann": (0,) * 5, "7": (0,) * 5}
    table.top_up("ann", 500)
    table.join(7, 300)
    win_by_folds(table, "ann")
    table.deal()
    win_by_folds(table, 7)
    table.leave("ann")
    assert lines(reloaded(table)) == {
        "ann": (2, 1, 10, 20, -10),
        7: (2, 1, 10, 20, -10),
        "7": (2, 0, -20, -10, -10),
    }


@pytest.mark.parametrize(
    ("direction", "dealers"), [("clockwise", "di ann cy"), ("counterclockwise", "ann di cy")]
)
def test_the_deal_rotates_by_chair_past_those_who_have_gone(direction, dealers):
    table = new_table(players=["ann", "bo", "cy", "di"], next_dealer="rotate", direction=direction)
    table.deal(dealer=2).void()
    table.sit_out("bo")
    table.leave("cy")
    table.join("cy", 1000, chair=2)
    for dealer in dealers.split():
        table = reloaded(table)
        game = table.deal()
        assert game.players[game.dealer] == dealer
        win_by_folds(table, "ann")


def test_under_credit_anyone_is_dealt_in():
    table = new_table(players=["ann"], chips=0, credit=True, min_stack=50)
    table.join("bo", -30)
    assert table.ready == ("ann", "bo")
    table.deal()
    win_by_folds(table, "ann")
    table.deal()
    table.sit_out("bo")
    assert reloaded(table).stacks == {"ann": 20, "bo": -50}


def test_a_player_who_leaves_now_takes_their_stack_and_pays_no_bonus():
    table = new_table(players=["ann", "bo"], bonus={"leopard": 5})
    game = table.deal(dealer=0, hands=HANDS[:2])
    game.raise_to(1, 30)
    table.top_up("bo", 5)
    assert table.leave("bo", now=True) == 965
    assert (game.payoffs, table.stacks) == ((40, -40), {"ann": 1040})
    assert [event.kind for event in game.events(None)[4:6]] == ["leave", "forfeit"]
    assert everything(reloaded(table).game) == everything(game)


def test_a_player_who_leaves_after_folding_gets_no_refund_and_no_bonus():
    table = new_table(players=["ann", "bo"], bonus={"leopard": 5}, bonus_to="holders")
    table.join("cy", 15)
    game = table.deal(dealer=2, hands=[HANDS[0], HANDS[2], HANDS[1]])
    game.raise_to(0, 50)
    game.call(1)
    table.sit_out("ann")
    assert table.leave("ann", now=True) == 940
    table.join("ann", 77)
    table = reloaded(table)
    table.game.all_in(2)
    assert table.stacks == {"ann": 77, "bo": 985, "cy": 90}
    assert seen_by(table.game, None) == [1, 2]


def test_a_void_game_gives_back_all_but_what_leavers_paid_and_shows_nothing():
    table = new_table(bonus={"leopard": 5}, bonus_to="holders", show_at_end="all", rake_cap=1)
    game = table.deal(dealer=2, hands=HANDS[:3])
    game.raise_to(0, 40)
    game.call(1)
    assert table.leave("bo", now=True) == 950
    game.void()
    assert (game.reason, game.winners, game.payoffs, game.rake) == ("void", (), (0, -50, 0), 50)
    assert (seen_by(game, None), seen_by(game, 2)) == ([], [2])
    assert everything(reloaded(table).game) == everything(game)
    assert_refused(table, "game_over", game.void)
    assert table.deal().starting_stacks == (1000, 1000)


def test_views_and_events_by_player():
    table = new_table()
    assert (table.view("ann"), table.events("ann")) == (None, [])
    table.sit_out("ann")
    game = table.deal(dealer=0)
    table.apply("cy", game.legal_actions()[0])
    assert (table.view("cy"), table.events("cy", 3)) == (game.view(1), game.events(1, 3))
    assert table.view("ann") == table.view(None) == game.view(None)
    assert_refused(table, "unknown_player", table.view, "di")


@pytest.mark.parametrize("codec", ["wanghu", zjh.Codec.preset("wanghu")])
def test_cards_in_the_servers_numbers(codec):
    game = new_game(stacks=[99, 99], hands=["As Kh RJ", "2d 3d 9c"], ranking=zjh.Ranking(jokers=2))
    game.look(0)
    seats = game.view(0).to_dict(codec=codec)["seats"]
    assert (sorted(seats[0]["hand"]), seats[1]["hand"]) == ([0x2D, 0x31, 0x4F], None)
    assert game.events(0)[-1].to_dict(codec=codec)["hands"] == [seats[0]["hand"], None]


def test_players_and_meta_are_saved_and_reach_no_client():
    table, meta = new_table(players=["ann", 7]), {"at": "2026-03-01T20:15", "房间": [1, 2.5, None]}
    game = table.deal(meta=meta)
    expected = copy.deepcopy(meta)
    meta["房间"].clear()
    game.meta.clear()
    loaded = zjh.Game.from_json(game.to_json())
    assert (loaded.players, loaded.meta) == (("ann", 7), expected)
    sent = json.dumps([game.view(0).to_dict(), *(event.to_dict() for event in game.events(0))])
    assert "2026" not in sent
    assert '"ann"' not in sent


CYCLE = {}
CYCLE["self"] = CYCLE


@pytest.mark.parametrize(
    "meta",
    [[1], {1: 2}, {"a": [{1: 2}]}, {"a": {1}}, {"a": float("nan")}, {"a": 10**5000}, CYCLE],
    ids=range(7),
)
def test_meta_that_json_would_not_keep_is_refused_before_anything_is_drawn(meta):
    table, untouched = new_table(), new_table()
    with pytest.raises((TypeError, zjh.ZjhError), match="meta"):
        table.deal(meta=meta)
    assert table.deal().to_json() == untouched.deal().to_json()


def test_numbers_too_long_to_save_are_refused_on_entry():
    table = new_table(chips=10**4000)
    for call in (
        lambda: table.join("di", 10**4000 + 1),
        lambda: table.join(10**4300, 5),
        lambda: table.top_up("ann", 1),
        lambda: zjh.Game(table.rules, [10**4300, 99]),
        lambda: zjh.Rules(max_bets=10**4300),
        lambda: zjh.Rules.preset("yimu", credit=True, ante=10**3000, seen_factor=10**3000),
    ):
        with pytest.raises(zjh.RulesError, match="save"):
            call()
    for _ in range(3):
        play_at_random(table.deal(), random.Random(0))
    assert sum(reloaded(table).stacks.values()) == 3 * 10**4000


def test_a_copy_of_a_table_has_a_generator_of_its_own():
    table = new_table()
    twin = copy.copy(table)
    assert twin.deal().to_json() == table.deal().to_json()


def test_an_integer_seeds_a_generator():
    rules, stacks = zjh.Rules(), [99, 99]
    hands = zjh.Game(rules, stacks, rng=random.Random(0)).all_hands()
    assert zjh.Game(rules, stacks, rng=0).all_hands() == hands
    table = zjh.Table(zjh.Rules.preset("yimu"), rng=0)
    for player in ("ann", "bo", "cy"):
        table.join(player, 1000)
    seeded = new_table(seed=0)
    for _ in range(2):
        assert table.deal().to_json() == seeded.deal().to_json()
        table.game.void()
        seeded.game.void()


def test_a_list_in_a_refusal_is_a_list_in_its_details():
    game = zjh.Game(zjh.Rules.preset("yimu", stakes=(1, 2, 5)), [500, 500], dealer=1)
    with pytest.raises(zjh.IllegalActionError, match=r"the stakes are 10, 20, 50$") as caught:
        game.raise_to(0, 30)
    assert caught.value.details == {"seat": 0, "stake": 30, "stakes": [10, 20, 50]}
    with pytest.raises(zjh.IllegalActionError, match="there are: look, call, ") as caught:
        game.apply(0, {"kind": "check"})
    assert caught.value.details["kinds"][:2] == ["look", "call"]


def test_a_refusal_has_chinese_words_and_its_values():
    game = new_game("yimu", [50, 99])
    with pytest.raises(zjh.IllegalActionError) as caught:
        game.raise_to(0, 60)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.details == {"seat": 0, "cost": 60, "stack": 40}
    assert error.text("zh") == "需要付 60，0号位只有 40"
    assert error.text("en") == str(error) == "that costs 60, and seat 0 has 40"
    with pytest.raises(zjh.ZjhError, match="'en' or 'zh'"):
        error.text("cn")
    assert zjh.IllegalActionError("stale_turn", "a server's own").text("zh") == "a server's own"


def test_every_code_has_a_refusal():
    assert {code for code, _ in refusals.WORDS.values()} == set(get_args(refusals.Code))


SEED = bytes(range(32))


def test_a_seal_survives_saving_before_and_after_its_deal():
    table = new_table()
    seal = table.seal({"ann": zjh.pledge(SEED)})
    table = reloaded(table)
    assert table.pending_seal == seal
    assert_refused(table, "missing_seed", table.deal)
    assert_refused(table, "sealed", table.deal, seeds={"ann": SEED}, hands=HANDS[:3])
    game = table.deal(seeds={"ann": SEED})
    game.look(game.actor)
    loaded = reloaded(table)
    assert (loaded.pending_seal, loaded.game.seal, game.dealer) == (None, seal, seal.dealer)
    for viewer in (None, 0, 1, 2):
        assert loaded.game.receipt(viewer) == game.receipt(viewer)
    loaded.game.void()
    assert zjh.verify(loaded.game.receipt(0), seal=seal, seed=SEED).hands[0] == game.all_hands()[0]


@pytest.mark.parametrize(
    ("change", "voids"),
    [
        (lambda table: table.join("ed", 99), True),
        (lambda table: table.leave("cy"), True),
        (lambda table: table.sit_out("cy"), True),
        (lambda table: table.top_up("di", 99), True),
        (lambda table: table.join("ed", 1), False),
        (lambda table: table.top_up("ann", 99), False),
    ],
)
def test_a_change_of_players_voids_a_seal_and_the_next_shows_it(change, voids):
    table = new_table()
    table.join("di", 1)
    table.seal({"ann": zjh.pledge(SEED)})
    change(table)
    table = reloaded(table)
    assert (table.pending_seal is None) == voids
    if voids:
        assert_refused(table, "not_sealed", table.deal, seeds={"ann": SEED})
    assert table.seal({"ann": zjh.pledge(SEED)}).serial == 2


def test_a_game_that_was_not_sealed_has_no_receipt():
    table = new_table()
    assert_refused(table, "not_sealed", table.deal().receipt, 0)
    assert_refused(table, "game_running", table.seal, {})


def test_a_sealed_game_saved_with_other_hands_is_refused():
    table = new_table()
    table.seal({"ann": zjh.pledge(SEED)})
    record = json.loads(table.deal(seeds={"ann": SEED}).to_json())
    record["hands"].reverse()
    with pytest.raises(zjh.FileFormatError, match="not those of the seal"):
        zjh.Game.from_json(json.dumps(record))
