"""The example server's database: old ones, damaged ones, and readers while it runs."""

import contextlib
import json
import random
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from server_harness import PATIENCE, SERVER, play_out

import zjh

SAVED = Path(__file__).parent / "saved"


def sql(server, statement, *values):
    with contextlib.closing(sqlite3.connect(server.db)) as db, db:
        return db.execute(statement, values).fetchall()


def as_in(old, new):
    """`new` without the keys that `old` lacks."""
    if isinstance(old, dict):
        return {key: as_in(old[key], new[key]) for key in old}
    return [as_in(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


def test_a_version_1_database_opens_whole_and_plays_on(stopped_server):
    server, tables = stopped_server, {}
    shutil.copyfile(SAVED / "server-v1.db", server.db)
    server.start()
    for table, players in json.loads((SAVED / "server-v1.json").read_text()).items():
        tables[table] = [server.connect() for _ in players]
        for client, then in zip(tables[table], players, strict=True):
            client.ok(type="resume", table=table, token=then["token"])
            assert as_in(then["state"], client.state) == then["state"]
    tables["ended"][0].ok(type="sit_in")
    play_out(tables["running"], random.Random(0))
    tables["ended"][0].deal()
    play_out(tables["ended"], random.Random(0))

    # Games that ended under version 1 have no time, and get no made-up one.
    assert sql(server, "SELECT room, number, player FROM seats ORDER BY room, seat") == [
        *[("ended", 2, name) for name in ("cy", "ed")],
        *[("running", 2, name) for name in ("ann", "bo", "张三")],
    ]
    games = [zjh.Game.from_json(saved) for [saved] in sql(server, "SELECT saved FROM games")]
    assert [game.is_over for game in games] == [True] * 4
    server.kill()
    server.start()
    assert server.watch("running").state["game"] == 2
    assert server.errors.read_text() == ""


def test_a_version_2_database_opens_whole_and_plays_on(stopped_server):
    server, tables, rng = stopped_server, {}, random.Random(0)
    shutil.copyfile(SAVED / "server-v2.db", server.db)
    seats = sql(server, "SELECT * FROM seats")
    assert {type(row[4]) for row in seats} == {int, float}
    server.start()
    for table, players in json.loads((SAVED / "server-v2.json").read_text()).items():
        tables[table] = [server.connect() for _ in players]
        for client, then in zip(tables[table], players, strict=True):
            client.rules = client.ok(type="resume", table=table, token=then["token"])["rules"]
            assert as_in(then["state"], client.state) == then["state"]
    now = sql(server, "SELECT seats.*, saved FROM seats JOIN games USING (room, number)")
    assert [row[:4] + row[5:6] for row in now] == [row[:4] + row[5:] for row in seats]
    assert all(int(row[4]) == zjh.Game.from_json(row[6]).payoffs[row[2]] for row in now)
    play_out(tables["running"], rng)

    # No seed took part in this game, so nothing presents it as sealed.
    play_out(tables["unseeded"], rng)
    assert not any("receipt" in frame for it in tables["unseeded"] for frame in it.frames)
    ann, bo, _ = players = tables["waiting"]
    seal = ann.catch_up()["seal"]
    bo.ok(type="seed", seed="01" * 32)
    play_out(players, rng)
    assert zjh.verify(ann.catch_up()["receipt"], seal=seal, seed=bytes(32)).seeded == ("ann", "bo")
    for ann, *_ in (tables["unseeded"], players):
        me = zjh.Witness("ann", ann.rules)
        ann.ok(type="pledge", pledge=me.pledge())
        ann.deal()
        ann.ok(type="seed", seed=me.reveal(ann.state["seal"]))
    assert server.errors.read_text() == ""


def test_a_damaged_game_keeps_its_rounded_payoffs_and_stops_no_upgrade(stopped_server):
    shutil.copyfile(SAVED / "server-v2.db", stopped_server.db)
    sql(stopped_server, "UPDATE games SET saved = CAST(x'ff' AS TEXT) WHERE room = 'rich'")
    before = sql(stopped_server, "SELECT * FROM seats")
    stopped_server.start()
    assert sql(stopped_server, "SELECT * FROM seats") == before


def test_amounts_of_any_size_are_stored_exactly(stopped_server):
    stopped_server.start("--chips", str(10**30 + 75))
    for table in ("classic", "yimu"):
        players = [stopped_server.join(name, table, table) for name in ("ann", "bo")]
        players[0].deal()
        players[0].ok(type="sit_out")
    payoffs = sql(stopped_server, "SELECT payoff FROM seats WHERE player = 'bo' ORDER BY room")
    assert payoffs == [(str(4 * 10**28 + 3),), (10,)]


def test_the_manuals_query_finds_a_players_games_of_yesterday_while_the_server_runs(server):
    manual = (SERVER.parents[1] / "docs" / "table.md").read_text("utf-8")
    [query] = re.findall(r"^```sql\n(.*?)^```", manual, re.M | re.S)
    players = [server.join(name) for name in ("ann", "bo")]
    for _ in range(3):
        players[0].deal()
        play_out(players, random.Random(0))
    age = "SELECT max(abs(julianday() - julianday(ended_at))) FROM seats"
    assert sql(server, age)[0][0] < 0.01
    for number, shift in [(1, "-2 days"), (2, "-1 day")]:
        moved = "datetime('now', 'localtime', 'start of day', ?, '+12 hours', 'utc')"
        sql(server, f"UPDATE seats SET ended_at = {moved} WHERE number = ?", shift, number)

    [(room, number, _, payoff, saved)] = sql(server, query)
    game = zjh.Game.from_json(saved)
    assert (room, number, payoff, game.players) == ("t", 2, game.payoffs[0], ("ann", "bo"))
    assert (game.meta["table"], game.meta["game"]) == ("t", 2)
    assert "seats_by_player" in str(sql(server, f"EXPLAIN QUERY PLAN {query}"))
    with contextlib.closing(sqlite3.connect(server.db)) as reader:
        reader.execute("SELECT * FROM seats").fetchone()  # a long report holds up no game
        players[0].deal()


@pytest.mark.parametrize(
    "damage",
    [
        "saved = substr(saved, 1, 50)",
        "saved = NULL",
        "saved = CAST(x'ff' || saved AS TEXT)",
        "players = '[]'",
        "players = '{}'",
        "extras = 'null'",
    ],
)
def test_a_damaged_table_is_named_and_kept_and_the_rest_are_served(server, damage):
    server.join("ann", "bad"), (bo := server.join("bo"))
    server.kill()
    sql(server, f"UPDATE rooms SET {damage} WHERE name = 'bad'")
    row = "SELECT hex(saved), players, extras FROM rooms WHERE name = 'bad'"
    before = sql(server, row)
    server.start()
    assert server.errors.read_text().startswith("table 'bad' is damaged, and is not served: ")
    for kind in ("join", "watch"):
        assert server.connect().refused(type=kind, table="bad", name="cy") == "damaged_table"
    assert server.resume(bo).chips() == {"bo": 100_000}
    assert sql(server, row) == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_join_that_is_not_stored_opens_no_table(stopped_server):
    import resource

    server = stopped_server
    server.start("--max-tables", "1")
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1024, limits[1]))
    assert server.connect().refused(type="join", table="t", name="ann") == "not_stored"
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    assert server.connect().refused(type="watch", table="t") == "no_such_table"
    server.join("ann", "u")


def test_players_who_open_a_table_at_once_sit_at_the_same_one(server):
    clients = [server.connect() for _ in range(4)]
    for number, client in enumerate(clients):
        client.socket.send(json.dumps({"type": "join", "table": "t", "name": f"p{number}"}))
    assert [client.reply()["type"] for client in clients] == ["ok"] * 4
    assert len(server.watch().chips()) == 4


def test_a_server_that_cannot_listen_times_nobody_out(server):
    players = [server.join(name) for name in ("ann", "bo")]
    players[0].deal()
    server.kill()
    before = sql(server, "SELECT * FROM rooms")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = server.command("--port", str(taken.getsockname()[1]), "--turn-seconds", "1e-9")
        failed = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert sql(server, "SELECT * FROM rooms") == before
