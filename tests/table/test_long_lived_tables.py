"""A table that runs for long: its scoreboard, its buy-ins, and changes of its rules."""

import pytest
from table_helpers import HERE

import zjh


def table_of(*players, chips=1000, **changes):
    table = zjh.Table(zjh.Rules.preset("yimu", **changes), rng=1)
    for player in players:
        table.join(player, chips)
    return table


def reloaded(table):
    return zjh.Table.from_json(table.to_json())


def host_guests(table, guests):
    for guest in guests:
        table.join(guest, 100)
        table.deal().forfeit(table.seat_of(guest))
        table.leave(guest)


def test_the_scoreboard_keeps_the_last_100_who_left_so_a_save_stops_growing():
    table = table_of("host")
    host_guests(table, range(1000, 1150))
    size, table = len(table.to_json()), reloaded(table)
    host_guests(table, [*range(1150, 1500), 1410])
    table.join("passer-by", 100), table.leave("passer-by")
    assert table.scoreboard().keys() == {"host", *range(1400, 1500)}
    assert (table.scoreboard()["host"].games, table.scoreboard()[1410].games) == (501, 2)
    assert len(table.to_json()) < size * 1.02
    assert reloaded(table).scoreboard() == table.scoreboard()


def test_a_session_of_so_many_games_keeps_everyone():
    table = table_of("host", games=500)
    host_guests(table, range(120))
    assert len(reloaded(table).scoreboard()) == 121


def test_every_score_of_an_older_save_is_kept():
    table = zjh.Table.from_json((HERE / "saved" / "guests-table-v2.json").read_bytes())
    assert table.scoreboard().keys() == {"host", *range(110)}
    table = reloaded(table)
    host_guests(table, [0, *range(200, 320)])
    assert table.scoreboard().keys() == {"host", *range(110), *range(220, 320)}


def test_a_player_who_left_a_void_game_has_that_loss_and_no_game():
    table = table_of("ann", "bo", "cy")
    game = table.deal(dealer=2)
    game.call(0)
    assert table.leave("ann", now=True) == 980
    game.void()
    expected = {"ann": zjh.Score(net=-20), "bo": zjh.Score(), "cy": zjh.Score()}
    assert table.scoreboard() == expected
    table.deal()
    assert reloaded(table).scoreboard() == expected


def test_a_buy_in_is_limited_but_winnings_are_not():
    table = table_of("ann", "bo", chips=500, max_buy_in=500)
    table.deal(dealer=0).fold(1)
    before = table.to_json()
    for call, player, chips in [(table.join, "cy", 501), (table.top_up, "bo", 11)]:
        with pytest.raises(zjh.IllegalActionError, match="may bring is 500") as caught:
            call(player, chips)
        assert caught.value.code == "over_buy_in"
    assert table.to_json() == before
    table.top_up("bo", 10)
    assert reloaded(table).stacks == {"ann": 510, "bo": 500}


def test_changed_rules_keep_the_players_chips_and_scores():
    table = table_of("ann", "bo")
    game = table.deal(dealer=0)
    with pytest.raises(zjh.IllegalActionError, match="has not ended"):
        table.with_rules(ante=5)
    game.fold(1)
    before, changed = table.to_json(), reloaded(table.with_rules(ante=5, max_players=2))
    assert (changed.stacks, changed.scoreboard()) == (table.stacks, table.scoreboard())
    assert (changed.chairs, changed.updates()) == (("ann", "bo"), table.updates())
    assert (changed.deal().ante, changed.games_dealt) == (5, 2)
    assert table.to_json() == before
    assert table.with_rules(games=1).is_finished


def test_rules_that_the_table_could_not_play_under_are_refused():
    table = table_of("ann", chips=-5, credit=True)
    table.join("bo", 0, chair=4)
    with pytest.raises(zjh.RulesError, match="'bo' sits in chair 4"):
        table.with_rules(max_players=4)
    with pytest.raises(zjh.RulesError, match="'ann' has -5 chips"):
        table.with_rules(credit=False)
