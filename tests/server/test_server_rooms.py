"""Whole sessions in the rooms of examples/rooms/, with people and with bots."""

import contextlib
import random
import sqlite3
import subprocess

import pytest
from server_harness import PATIENCE, actor, play_out

import zjh

NAMES = ["ann", "bo", "张三", "di", "ed"]


def games_of(server):
    with contextlib.closing(sqlite3.connect(server.db)) as db:
        rows = db.execute("SELECT saved FROM games ORDER BY number")
        return [zjh.Game.from_json(saved) for [saved] in rows]


def session(server, room, games, start=100_000):
    """Play, check the books against the stored games, and return the players and those games."""
    players, rng = [server.join(name, rules=room) for name in NAMES], random.Random(0)
    assert players[0].chips() == dict.fromkeys(NAMES, start)
    for _ in range(games):
        assert not players[0].catch_up()["finished"]
        players[0].deal()
        play_out(players, rng)
    played, state = games_of(server), players[0].catch_up()
    assert len(played) == games
    for seat, name in enumerate(NAMES):
        net = sum(game.payoffs[seat] for game in played)
        assert (state["scores"][name]["games"], state["scores"][name]["net"]) == (games, net)
        assert players[0].chips()[name] == start + net
    return players, played


def test_the_friends_room(server):
    players, games = session(server, "friends", 8, start=0)
    assert [game.dealer for game in games] == [(games[0].dealer + n) % 5 for n in range(8)]
    assert min(players[0].chips().values()) < 0
    assert players[0].state["finished"]
    players[0].refused(type="deal", game=9)

    players[1].ok(**players[1].action("show"))
    assert players[0].view["seats"][1]["hand"] is not None
    assert games_of(server)[-1].events(None)[-1].kind == "show"


def test_the_joker_room(server):
    players, games = session(server, "jokers", 12)
    assert players[0].state["finished"]
    assert len(games[0].rules.ranking.deck) == 54
    for game in games:
        assert all(game.view(None).hands[seat] for seat in game.winners)


def test_the_coin_room(server):
    players, rng = [server.join(name, rules="coins") for name in NAMES], random.Random(0)
    brought, taken = 500_000, 0
    for _ in range(6):
        players[0].deal()
        play_out(players, rng)
        for seat, (name, chips) in enumerate(players[0].chips().items()):
            if chips < 100:  # too few to be dealt in, so they buy in again
                taken += players[seat].ok(type="leave")["chips"]
                players[seat], brought = server.join(name, rules="coins"), brought + 100_000
    assert not players[0].catch_up()["finished"]

    players[0].deal()
    leaver = actor(players)
    assert leaver.refused(type="leave", now="yes") == "bad_message"
    leaver.ok(type="sit_out")
    play_out(players, rng)
    taken += sum(it.ok(type="leave")["chips"] for it in players)
    games = games_of(server)
    assert [game.players for game in games] == [tuple(NAMES)] * 7
    assert brought - taken == sum(game.rake for game in games) > 0


def test_rooms_of_ones_own(stopped_server, tmp_path):
    (room := tmp_path / "包间.toml").write_text('preset = "yimu"\nante = 7\n', "utf-8-sig")
    stopped_server.start("--rooms", str(tmp_path))
    client = stopped_server.connect()
    assert client.refused(type="join", table="t", name="a", rules="coins") == "against_the_rules"
    assert client.ok(type="join", table="t", name="a", rules="包间")["rules"]["ante"] == 7
    stopped_server.kill()

    room.write_text("antee = 7\n")
    command = stopped_server.command("--rooms", str(tmp_path))
    failed = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert failed.returncode == 1
    assert failed.stderr.startswith(f"{room}: there is no rule 'antee'")


def test_a_refusal_in_chinese_with_its_values(server):
    players = [server.join(name) for name in NAMES[:2]]
    players[0].deal()
    client = actor(players)
    reply = client.request(**client.action("raise_to", stake=5), lang="zh")
    assert (reply["code"], reply["message"].isascii()) == ("bad_stake", False)
    assert 5 in reply["details"].values()


@pytest.mark.parametrize("room", ["classic", "friends", "coins", "jokers"])
def test_bots_play_their_own_turns_and_outlast_a_restart(stopped_server, room):
    server = stopped_server
    server.start("--bot-seconds", "100")
    ann = server.join("ann", rules=room)
    for name in ("小一", "小二"):
        ann.ok(type="add_bot", name=name)
    assert ann.refused(type="add_bot", name="ann") == "already_joined"
    assert ann.refused(type="remove_bot", name="ann") == "unknown_player"
    ann.deal()
    assert ann.refused(type="remove_bot", name="小一") == "game_running"
    server.kill()

    server.start("--bot-seconds", "0.001")
    ann, rng = server.resume(ann), random.Random(0)
    while not ann.state["view"]["is_over"]:
        if ann.state["view"]["actor"] == 0:
            ann.ok(**ann.random_action(rng))
        else:
            ann.receive()
    [game] = games_of(server)
    kinds = {event.kind for event in game.events(None) if event.seat in (1, 2)}
    assert "forfeit" not in kinds
    assert kinds & {"call", "raise_to", "compare", "fold"}
    ann.ok(type="remove_bot", name="小一")
    chairs = [(chair["name"], chair["bot"]) for chair in ann.state["chairs"] if chair]
    assert chairs == [("ann", False), ("小二", True)]
