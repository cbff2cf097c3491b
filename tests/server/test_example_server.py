"""examples/server.py, through its socket. Each test has a server and a database of its own."""

import contextlib
import json
import os
import random
import re
import signal
import sqlite3
import subprocess
import sys
import threading
import time

import pytest
from server_harness import PATIENCE, SERVER, actor, play_out
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.uri import parse_uri

import zjh

NAMES = ["ann", "bo", "张三"]
CARD = re.compile(r"\b[2-9TJQKA][shdc]\b")


def start_game(server, names=NAMES, **table):
    players = [server.join(name, **table) for name in names]
    players[0].deal()
    return players


def stored_games(server):
    server.kill()
    with contextlib.closing(sqlite3.connect(server.db)) as db:
        return {
            n: zjh.Game.from_json(saved)
            for n, saved in db.execute("SELECT number, saved FROM games")
        }


def all_events(client, game):
    states = [f for f in client.frames if f["type"] == "state" and f["game"] == game]
    return [event for state in states for event in state["events"]]


@pytest.mark.parametrize("rules", ["classic", "yimu"])
def test_whole_games_with_no_hidden_card_in_any_frame(server, rules):
    players = [server.join(name, rules=rules) for name in NAMES]
    spectator, rng = server.watch(), random.Random(0)
    for _ in range(4):
        players[0].deal()
        play_out(players, rng)
    chips = spectator.chips()
    for client in players:
        client.catch_up()

    games = stored_games(server)
    assert list(games) == [1, 2, 3, 4]
    assert games[4].rules == zjh.Rules.preset(rules)
    assert list(chips.values()) == list(games[4].stacks)
    assert sum(chips.values()) == 300_000
    for seat, client in [(None, spectator), *enumerate(players)]:
        for number, game in games.items():
            assert all_events(client, number) == [event.to_dict() for event in game.events(seat)]
        for frame in client.frames:
            allowed = set()
            if frame.get("view"):
                events = games[frame["game"]].events(seat)[: frame["view"]["event_count"]]
                allowed = {card for e in events for hand in e.hands if hand for card in hand.cards}
                assert frame["view"]["is_over"] or len(allowed) <= (0 if seat is None else 3)
            text = json.dumps({**frame, "token": None})
            assert set(map(zjh.parse_card, CARD.findall(text))) == allowed


def test_tables_are_apart(server):
    here, there = start_game(server), start_game(server, table="u", rules="classic")
    before = there[0].view
    play_out(here, random.Random(0))
    assert there[0].view == before
    assert server.connect().refused(type="resume", table="u", token=here[0].token) == "bad_token"


def test_a_token_brings_back_the_seat_the_cards_and_the_events(server):
    players = start_game(server)
    old = actor(players)
    old.ok(**old.action("look"))
    view = old.view
    old.socket.close()
    new = server.resume(old)
    assert (new.view, all_events(new, 1)) == (view, all_events(old, 1))
    new.ok(**new.action("call"))
    assert len({player.token for player in players}) == 3
    assert len(old.token) >= 43  # 256 bits
    server.kill()
    assert not any(old.token.encode() in path.read_bytes() for path in server.db.parent.iterdir())


def test_a_name_gives_no_rights_without_its_token(server):
    old, bo = server.join("ann"), server.join("bo")
    assert server.connect().refused(type="join", table="t", name="ann") == "already_joined"
    assert old.ok(type="leave")["chips"] == 100_000
    new = server.join("ann")
    bo.deal()
    play_out([new, bo], random.Random(0))
    assert old.view == server.watch().view
    assert old.refused(type="sit_out") == "not_a_player"
    assert server.connect().refused(type="resume", table="t", token=old.token) == "bad_token"


def test_sitting_out_and_leaving(server):
    ann, *others = start_game(server)
    assert ann.refused(type="leave") == "game_running"
    ann.ok(type="sit_out")
    others[0].ok(type="sit_out")
    assert ann.ok(type="leave")["chips"] == 99_990
    assert others[1].refused(type="deal", game=2) == "against_the_rules"
    others[0].ok(type="sit_in")
    others[1].deal()


def test_a_kill_in_mid_game_loses_nothing(server):
    players = start_game(server)
    for kind in ("call", "look", "call"):
        client = actor(players)
        client.ok(**(last := client.action(kind)))
    before = [player.view for player in players]
    server.kill()
    server.start()
    seat = players.index(client)
    players = [server.resume(player) for player in players]
    assert [player.view for player in players] == before
    assert players[seat].refused(**last) == "stale_turn"
    play_out(players, random.Random(0))
    assert sum(players[0].chips().values()) == 300_000


def test_kills_at_random_moments_lose_no_acknowledged_action_and_no_chip(server):
    players, rng, acknowledged = start_game(server), random.Random(0), []
    for _ in range(5):
        threading.Timer(rng.uniform(0.05, 0.25), server.process.kill).start()
        with pytest.raises(ConnectionClosed):
            while True:
                if (client := actor(players)) is None:
                    players[0].deal()
                    continue
                message = client.random_action(rng)
                client.socket.send(json.dumps(message))
                while (reply := client.receive())["type"] == "state":
                    pass
                assert reply["type"] == "ok"
                acknowledged.append((message["game"], message["turn"], message["kind"]))
        server.kill()
        server.start()
        players = [server.resume(player) for player in players]
        assert sum(players[0].chips().values()) == 300_000
    play_out(players, rng)

    games = stored_games(server)
    stored = {(n, e.turn, e.kind) for n, game in games.items() for e in game.events(None)}
    assert acknowledged
    assert set(acknowledged) <= stored
    assert all(games[n].stacks == games[n + 1].starting_stacks for n in range(1, len(games)))


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_an_action_that_cannot_be_stored_is_not_acknowledged_shown_or_kept(server):
    import resource

    client = actor(start_game(server))
    before = client.view
    # With no file allowed to grow, SQLite fails as it does on a full disk.
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1024, limits[1]))
    assert client.refused(**client.action("look")) == "not_stored"
    assert client.view == server.resume(client).view == before
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    client.ok(**client.action("look"))


def test_the_turn_timer_forfeits_and_runs_again_after_a_restart(stopped_server):
    server = stopped_server
    server.start()
    players = start_game(server)
    late = players.index(actor(players))
    server.kill()
    server.start("--turn-seconds", "0.3")
    spectator = server.watch()
    while not spectator.state["view"]["is_over"]:
        spectator.receive()
    forfeits = [it["seat"] for it in all_events(spectator, 1) if it["reason"] == "timeout"]
    assert forfeits == [late, (late + 1) % 3]
    sitting_out = [
        chair["seat"] for chair in spectator.state["chairs"] if chair and chair["sitting_out"]
    ]
    assert sitting_out == sorted(forfeits)


def test_each_turn_has_its_own_clock_and_other_messages_do_not_wind_it(stopped_server):
    stopped_server.start("--turn-seconds", "1")
    players = start_game(stopped_server, NAMES[:2])
    first = actor(players)
    time.sleep(0.3)
    started = time.monotonic()
    first.ok(**first.action("call"))
    while not first.state["view"]["is_over"] and time.monotonic() < started + PATIENCE:
        first.ok(type="sit_in")
        time.sleep(0.02)
    assert time.monotonic() - started > 0.95
    assert first.state["view"]["winners"] == [players.index(first)]


def test_repeated_messages_count_once(server):
    players = start_game(server, NAMES[:2])
    client = actor(players)
    fold = client.action("fold")
    for kind, code in [("look", "already_looked"), ("call", "stale_turn")]:
        text = json.dumps(client.action(kind))
        client.socket.send(text)
        client.socket.send(text)
        assert [client.reply().get("code") for _ in range(2)] == [None, code]
    other = actor(players)
    other.ok(**other.action("fold"))
    assert client.refused(type="deal", game=1) == "stale_game"
    assert client.refused(type="deal") == client.refused(type="deal", game="2") == "bad_message"
    client.deal()
    assert actor(players).refused(**fold) == "stale_game"


def test_the_same_action_from_two_connections_at_once_counts_once(server):
    first = actor(start_game(server))
    clients, text = [first, server.resume(first)], json.dumps(first.action("call"))
    for client in clients:
        client.socket.send(text)
    assert {client.reply().get("code") for client in clients} == {None, "stale_turn"}


def test_malformed_messages_are_refused_and_play_goes_on(server):
    players = start_game(server)
    client, stranger, spectator = actor(players), server.connect(), server.watch()
    before, call = client.view, client.action("call")
    frames = ["", "{", "null", "[]", "[" * 4000, b"\xff\x00", "{}", '{"type": []}', '{"id": NaN}']
    for sender in (client, stranger, spectator):
        for frame in frames:
            sender.socket.send(frame)
            assert sender.reply()["code"] == "bad_message"
    for code, changes in [
        ("bad_message", {"turn": None}),
        ("bad_message", {"game": True}),
        ("bad_message", {"kind": "raise_to", "stake": 20.5}),
        ("bad_message", {"type": "join", "table": "u", "name": "twice"}),
        ("bad_stake", {"kind": "raise_to", "stake": 10**400}),
        ("unknown_action", {"kind": "forfeit"}),
        ("unknown_action", {"kind": "\ud800"}),
    ]:
        assert client.refused(**{**call, **changes}) == code
    assert client.refused(type="act", kind="call") == "bad_message"
    assert next(p for p in players if p is not client).refused(**call) == "not_your_turn"
    assert spectator.refused(**call) == "not_a_player"
    assert stranger.refused(**call) == "bad_message"
    for name in ("", "x" * 65, "a\nb", "\ud800", 7, None):
        assert stranger.refused(type="join", table="t", name=name) == "bad_message"
        assert stranger.refused(type="join", table=name, name="x") == "bad_message"
    assert stranger.refused(type="join", table="u", name="x", rules="texas") == "against_the_rules"
    for rules in ("texas", "classic"):
        refusal = stranger.refused(type="join", table="t", name="x", rules=rules)
        assert refusal == "against_the_rules"
    assert stranger.refused(type="watch", table="u") == "no_such_table"
    assert client.view == before
    client.ok(**call)


def test_an_oversized_message_closes_only_that_connection(server):
    client = actor(start_game(server))
    with pytest.raises(ConnectionClosed) as closed:
        client.request(**client.action("fold"), padding="x" * 5000)
    assert closed.value.rcvd.code == 1009
    client = server.resume(client)
    client.ok(**client.action("call"))


def test_a_client_that_stops_reading_is_dropped(server):
    players, protocol = start_game(server), ClientProtocol(parse_uri(server.url))
    with server.open_socket() as deaf:
        protocol.send_request(protocol.connect())
        deaf.sendall(b"".join(protocol.data_to_send()))
        while not protocol.events_received():
            protocol.receive_data(deaf.recv(4096))
        protocol.send_text(json.dumps({"id": "x" * 4000}).encode())  # each reply repeats the id
        frame = b"".join(protocol.data_to_send())
        with pytest.raises(ConnectionError):
            for _ in range(20_000):
                deaf.sendall(frame)
    play_out(players, random.Random(0))


def test_the_number_of_tables_is_limited(stopped_server):
    stopped_server.start("--max-tables", "1")
    stopped_server.join("ann")
    assert stopped_server.connect().refused(type="join", table="u", name="bo") == "server_full"


def test_a_second_server_cannot_share_the_database(server):
    server.kill()
    server.start()  # on a database that exists, so that starting writes nothing
    second = subprocess.run(server.command(), capture_output=True, text=True, timeout=PATIENCE)
    assert (second.returncode, second.stderr) == (1, f"{server.db}: database is locked\n")


@pytest.mark.skipif(os.name != "posix", reason="needs file modes and SIGINT")
@pytest.mark.skipif(signal.getsignal(signal.SIGINT) is signal.SIG_IGN, reason="a background job")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_database_is_private_and_a_signal_closes_it(server, stop):
    start_game(server)
    assert {path.stat().st_mode & 0o777 for path in server.db.parent.glob("*.sqlite*")} == {0o600}
    server.process.send_signal(stop)
    assert server.process.wait(PATIENCE) == 0
    assert not list(server.db.parent.glob("*-wal"))  # all of it is in the one file


def test_the_load_run_plays_and_reports():
    script = SERVER.parents[1] / "benchmarks" / "server_load.py"
    command = [sys.executable, str(script), "--tables", "2", "--actions", "30", "--json"]
    report = json.loads(subprocess.check_output(command, timeout=60))
    assert (report["tables"], report["actions"]) == (2, 60)
    assert 0 < report["latency_ms"]["p50"] <= report["latency_ms"]["max"]
