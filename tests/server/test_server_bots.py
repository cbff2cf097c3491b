"""The example server with a bot's file."""

import subprocess
from pathlib import Path

from server_harness import PATIENCE

YIMU_BOT = str(Path(__file__).parents[1] / "strategy" / "saved" / "yimu-v1.bot")


def play_a_game(client):
    client.deal()
    while not (view := client.state["view"])["is_over"]:
        if view["actor"] == view["viewer"]:
            client.ok(**client.action("fold"))
        else:
            client.receive()
    kinds = {event["kind"] for frame in client.frames for event in frame.get("events", ())}
    assert "forfeit" not in kinds


def test_a_trained_bot_is_seated_only_under_its_own_ranking(stopped_server):
    server = stopped_server
    server.start()
    older = server.join("ann", "older", "classic")
    older.ok(type="add_bot", name="bo")
    older.ok(type="add_bot", name="cy")
    server.kill()

    server.start("--bot", YIMU_BOT, "--bot-seconds", "0.001")
    older = server.resume(older, "older")
    assert "another ranking" in older.request(type="add_bot", name="di")["message"]
    assert set(older.chips()) == {"ann", "bo", "cy"}
    play_a_game(older)  # its bots are still the shipped ones
    ann = server.join("ann")
    ann.ok(type="add_bot", name="bo")
    ann.ok(type="add_bot", name="cy")
    play_a_game(ann)


def test_a_damaged_bot_stops_the_start(stopped_server, tmp_path):
    (path := tmp_path / "room.bot").write_bytes(Path(YIMU_BOT).read_bytes()[:-1])
    stopped_server.errors.touch()
    command = stopped_server.command("--bot", str(path))
    ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert ended.returncode == 1 and "room.bot: this bot's file is damaged" in ended.stderr
