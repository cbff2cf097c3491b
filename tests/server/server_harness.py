"""The example server as a real process on loopback, and real clients for it."""

import contextlib
import itertools
import json
import socket
import subprocess
import sys
from pathlib import Path

from websockets.sync.client import connect

SERVER = Path(__file__).parents[2] / "examples" / "server.py"
PATIENCE = 20  # seconds; reached only by a test that is failing


class Client:
    """Keeps every frame that it was sent."""

    def __init__(self, connection):
        self.socket = connection
        self.frames = []
        self.state = None
        self._ids = itertools.count()

    def receive(self):
        frame = json.loads(self.socket.recv(PATIENCE))
        self.frames.append(frame)
        if frame["type"] == "state":
            self.state = frame
        return frame

    def reply(self):
        """The next reply, having also read the state that follows an "ok"."""
        while (frame := self.receive())["type"] == "state":
            pass
        if frame["type"] == "ok":
            assert self.receive()["type"] == "state"
        return frame

    def request(self, **message):
        number = next(self._ids)
        self.socket.send(json.dumps({**message, "id": number}))
        reply = self.reply()
        assert reply["id"] == number
        return reply

    def ok(self, **message):
        reply = self.request(**message)
        assert reply["type"] == "ok", reply
        return reply

    def refused(self, **message):
        reply = self.request(**message)
        assert reply["type"] == "error", reply
        assert reply.keys() == {"type", "id", "code", "message", "details"}
        return reply["code"]

    def catch_up(self):
        """Read all that has been sent so far: a refusal comes after it, and changes nothing."""
        self.refused(type="nothing")
        return self.state

    @property
    def view(self):
        return self.catch_up()["view"]

    def action(self, kind, **fields):
        state = self.catch_up()
        turn = {"game": state["game"], "turn": state["view"]["turn"]}
        return {"type": "act", "kind": kind, **turn, **fields}

    def random_action(self, rng):
        actions = self.state["view"]["legal_actions"]
        [action] = rng.choices(actions, [4 if a["kind"] == "call" else 1 for a in actions])
        turn = {"game": self.state["game"], "turn": self.state["view"]["turn"]}
        return {"type": "act", **action, "stake": action["min_stake"], **turn}

    def deal(self):
        self.ok(type="deal", game=self.catch_up()["game"] + 1)

    def chips(self):
        return {chair["name"]: chair["chips"] for chair in self.catch_up()["chairs"] if chair}


class Server:
    def __init__(self, folder):
        self.db = folder / "server.sqlite"
        self.errors = folder / "stderr.txt"
        self.process = None
        self._sockets = contextlib.ExitStack()

    def command(self, *options):
        return [sys.executable, str(SERVER), "--port", "0", "--db", str(self.db), *options]

    def start(self, *options):
        with self.errors.open("a") as errors:
            self.process = subprocess.Popen(
                self.command(*options), stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self.url = self.process.stdout.readline().removeprefix("listening on ").strip()
        assert self.url.startswith("ws://127.0.0.1:"), self.errors.read_text()

    def kill(self):
        """No signal handler runs, and nothing is flushed."""
        if self.process is not None:
            self.process.kill()
            self.process.communicate()
            self.process = None
        self._sockets.close()

    def open_socket(self):
        return socket.create_connection(("127.0.0.1", int(self.url.rpartition(":")[2])), PATIENCE)

    def connect(self, origin=None):
        # Given a socket, the client uses no proxy that the environment may name.
        options = {"origin": origin, "max_queue": 10**6, "close_timeout": 0.2}
        opened = connect(self.url, sock=self.open_socket(), **options)
        return Client(self._sockets.enter_context(opened))

    def join(self, name, table="t", rules="yimu"):
        client = self.connect()
        client.token = client.ok(type="join", table=table, name=name, rules=rules)["token"]
        return client

    def resume(self, old, table="t"):
        client = self.connect()
        client.token = old.token
        client.ok(type="resume", table=table, token=old.token)
        return client

    def watch(self, table="t"):
        client = self.connect()
        client.ok(type="watch", table=table)
        return client


def actor(players):
    """The client whose turn it is, or None. Their order is that of the seats."""
    seat = players[0].view["actor"]
    if seat is None:
        return None
    players[seat].catch_up()
    return players[seat]


def play_out(players, rng):
    while client := actor(players):
        client.ok(**client.random_action(rng))
