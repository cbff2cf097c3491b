"""Players who come, go and come back, and what the others are told of them."""

import random
import time

import pytest
from server_harness import actor, play_out
from websockets.exceptions import InvalidStatus

import zjh

EVERY_BONUS = ", ".join(f"{category.name.lower()} = 5" for category in zjh.Category)


def start(server, tmp_path, rules, *options):
    (tmp_path / "room.toml").write_text(f'preset = "yimu"\n{rules}')
    server.start("--rooms", str(tmp_path), *options)


def connected(client):
    return [chair["name"] for chair in client.state["chairs"] if chair and chair["connected"]]


def go_away(client, witness):
    witness.catch_up()
    before = connected(witness)
    client.socket.close()
    while connected(witness) == before:
        witness.receive()
    time.sleep(0.01)


def test_everyone_is_told_who_is_connected(server):
    ann, bo = server.join("ann"), server.join("bo")
    server.resume(bo).socket.close()  # one of two connections
    go_away(bo, ann)
    assert connected(ann) == ["ann"]
    server.resume(bo)
    ann.catch_up()
    assert connected(ann) == ["ann", "bo"]


def test_everyone_is_told_when_the_turn_runs_out(server):
    players = [server.join(name) for name in ("ann", "bo")]
    assert players[1].state["seconds_left"] is None
    players[0].deal()
    time.sleep(0.3)
    client = actor(players)
    client.ok(**client.action("look"))
    assert 5 < server.watch().state["seconds_left"] <= client.state["seconds_left"] <= 29.7
    client.ok(**client.action("fold"))
    assert client.state["seconds_left"] is None


def test_a_client_that_comes_back_with_its_cursor_gets_what_it_missed(server):
    ann, bo = players = [server.join(name) for name in ("ann", "bo")]
    ann.deal()
    since = [1, ann.view["event_count"]]
    play_out(players, random.Random(0))
    for start in (since[1], 0):
        back = server.connect()
        back.ok(type="resume", table="t", token=ann.token, since=since)
        indexes = [event["index"] for event in back.state["events"]]
        assert indexes == list(range(start, ann.view["event_count"]))
        bo.request(type="deal", game=2)
    for code, cursor in [("bad_cursor", [3, 0]), ("bad_cursor", [1, -1]), ("bad_message", "1")]:
        assert server.connect().refused(type="watch", table="t", since=cursor) == code


def test_names_with_joined_emoji(server):
    scotland = "🏴" + "".join(chr(0xE0000 + ord(it)) for it in "gbsct") + "\U000e007f"
    names = [
        "👨\u200d👩\u200d👧",
        "🏳\ufe0f\u200d🌈小明",
        "👩🏽\u200d⚕\ufe0f",
        scotland,
        "\U0001fae8",
    ]
    assert list([server.join(name) for name in names][-1].chips()) == names
    for hidden in ("ann\u200d", "a\u200dnn", "\u202enna", "ann\U000e0067", "😀\n"):
        assert server.connect().refused(type="join", table="t", name=hidden) == "bad_message"


def test_only_a_page_from_a_known_origin_may_connect(stopped_server):
    for known in ([], ["https://a.example", "https://b.example"]):
        stopped_server.start(*(word for it in known for word in ("--origin", it)))
        for origin in ("https://a.example.org", "http://a.example", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                stopped_server.connect(origin)
        for origin in (None, *known):
            assert stopped_server.connect(origin).refused(type="deal") == "bad_message"
        stopped_server.kill()


def test_leaving_dodges_no_bonus(stopped_server, tmp_path):
    start(stopped_server, tmp_path, f"bonus = {{ {EVERY_BONUS} }}")
    ann, bo, _ = (stopped_server.join(name, rules="room") for name in ("ann", "bo", "cy"))
    ann.deal()
    ann.ok(type="sit_out")
    assert ann.refused(type="leave", now=True) == "game_running"
    bo.ok(type="sit_out")
    assert ann.ok(type="leave", now=True)["chips"] == 1000 - 10 - 50

    ann, _, _ = (stopped_server.join(name, "no bonus") for name in ("ann", "bo", "cy"))
    ann.deal()
    assert ann.ok(type="leave", now=True)["chips"] == 1000 - 10


def test_a_newcomer_gets_the_chair_of_a_player_who_has_gone_and_the_chips_wait(
    stopped_server, tmp_path
):
    server, rules = stopped_server, "max_players = 2\nmax_buy_in = 1000"
    start(server, tmp_path, rules, "--away-seconds", "0.001")
    ann, bo = (server.join(name, rules="room") for name in ("ann", "bo"))
    assert server.connect().refused(type="join", table="t", name="cy") == "table_full"
    ann.deal()
    go_away(bo, ann)
    assert server.connect().refused(type="join", table="t", name="cy") == "table_full"  # in a game
    ann.ok(type="sit_out")
    assert server.connect().refused(type="join", table="t", name="ann") == "already_joined"
    assert ann.chips() == {"ann": 990, "bo": 1010}
    server.join("cy", rules="room")
    assert ann.chips() == {"ann": 990, "cy": 1000}
    server.kill()

    start(server, tmp_path, rules, "--away-seconds", "100")
    assert server.connect().refused(type="join", table="t", name="bo") == "already_joined"
    bo = server.resume(bo)
    assert (bo.frames[0]["name"], bo.view["viewer"]) == ("bo", None)
    assert bo.refused(type="deal", game=2) == "not_a_player"
    assert bo.refused(type="sit_in") == "table_full"  # the others have not been away long
    assert server.resume(ann).ok(type="leave")["chips"] == 990
    bo.ok(type="sit_in")
    assert bo.chips() == {"bo": 1000, "cy": 1000}  # the rest is above max_buy_in
    assert bo.ok(type="leave")["chips"] == 1010
    server.kill()
    start(server, tmp_path, rules)
    assert server.connect().refused(type="resume", table="t", token=bo.token) == "bad_token"
