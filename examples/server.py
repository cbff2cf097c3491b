"""A Zha Jin Hua server on asyncio, websockets and SQLite. docs/server.md has the protocol.

    python examples/server.py

One rule makes it safe to kill: a change is on disk before anyone, its author included, hears of it.
"""

import argparse
import asyncio
import contextlib
import hashlib
import json
import logging
import secrets
import signal
import sqlite3
import sys
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed

import zjh
from zjh import IllegalActionError

MAX_MESSAGE_BYTES = 4096
MAX_UNSENT_BYTES = 2**20
MAX_TEXT_LENGTH = 64

Json = dict[str, Any]
log = logging.getLogger("server")


class Store:
    """The SQLite file. Writes run on a thread, so that other tables play while one waits."""

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)  # it holds every card
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._db = sqlite3.connect(path, check_same_thread=False, timeout=1)
        self._db.executescript("""
            PRAGMA locking_mode = EXCLUSIVE; -- a second server would overwrite the first
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = FULL;
            CREATE TABLE IF NOT EXISTS rooms (name TEXT PRIMARY KEY, saved TEXT, players TEXT);
            CREATE TABLE IF NOT EXISTS games (
                room TEXT, number INTEGER, saved TEXT, PRIMARY KEY (room, number)
            );
        """)

    def rooms(self) -> list[tuple[str, str, str]]:
        return self._db.execute("SELECT name, saved, players FROM rooms").fetchall()

    async def write(self, room: tuple[str, str, str], game: tuple[str, int, str] | None) -> None:
        def transaction() -> None:
            with self._db:
                self._db.execute("REPLACE INTO rooms VALUES (?, ?, ?)", room)
                if game is not None:
                    self._db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?)", game)

        await asyncio.get_running_loop().run_in_executor(self._thread, transaction)


@dataclass(eq=False)
class Client:
    """One connection, and how much of the latest game it has been told."""

    socket: ServerConnection
    room: "Room | None" = None
    key: str | None = None  # the hash of a player's token; None for a spectator
    game_told: int = 0
    events_told: int = 0

    def send(self, message: Json) -> None:
        """Never waits, so that a client who stops reading holds up nobody."""
        if self.socket.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self.socket.transport.abort()
        else:
            broadcast([self.socket], json.dumps(message, separators=(",", ":")))


class Room:
    """A table, the players' tokens, the connections to it and its turn timer."""

    def __init__(self, name: str, saved: str, players: str, store: Store, seconds: float) -> None:
        self.name = name
        self.clients: set[Client] = set()
        self.lock = asyncio.Lock()
        self._store = store
        self._turn_seconds = seconds
        self._timed_turn: tuple[int, int] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timeout: asyncio.Task[None] | None = None
        self._stored = (saved, players)
        self._restore()

    def _restore(self) -> None:
        self.table = zjh.Table.from_json(self._stored[0])
        # Names by key. A connection holds only the key, so it loses its rights when the player
        # leaves, even if someone else then takes the name.
        self.players: dict[str | None, str] = json.loads(self._stored[1])
        self._set_timer()

    @contextlib.asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """Make one change and store it. If the library refuses it, nothing has changed."""
        async with self.lock:
            yield
            table, game = self.table, self.table.game
            state = (table.to_json(), json.dumps(self.players))
            ended = (
                (self.name, table.games_dealt, game.to_json()) if game and game.is_over else None
            )
            try:
                await self._store.write((self.name, *state), ended)
            except sqlite3.Error as error:
                log.error("table %r could not be stored: %s", self.name, error)
                self._restore()
                raise IllegalActionError("not_stored", "the server could not store that") from None
            self._stored = state
            self._set_timer()

    def publish(self, *only: Client) -> None:
        """Send each client its own view, and the events that it has not had."""
        table, game = self.table, self.table.game
        stacks, sitting_out = table.stacks, table.sitting_out
        chairs = [
            None
            if name is None
            else {
                "name": name,
                "chips": stacks[name],
                "seat": table.seat_of(name),
                "sitting_out": name in sitting_out,
            }
            for name in table.chairs
        ]
        for client in only or self.clients:
            state: Json = {"type": "state", "game": table.games_dealt, "chairs": chairs}
            if game is None:
                client.send({**state, "view": None, "events": []})
                continue
            name = self.players.get(client.key)
            seat = None if name is None else table.seat_of(name)
            since = client.events_told if client.game_told == table.games_dealt else 0
            view, events = game.view(seat), [event.to_dict() for event in game.events(seat, since)]
            client.game_told, client.events_told = table.games_dealt, view.event_count
            client.send({**state, "view": view.to_dict(), "events": events})

    def _current_turn(self) -> tuple[int, int] | None:
        game = self.table.game
        return None if game is None or game.is_over else (self.table.games_dealt, game.turn)

    def _set_timer(self) -> None:
        """Start the clock for a new turn. A look or a reconnection buys no time."""
        turn = self._current_turn()
        if turn == self._timed_turn:
            return
        if self._timer is not None:
            self._timer.cancel()
        self._timed_turn = turn
        if turn is not None:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(self._turn_seconds, self._ring, turn)

    def _ring(self, turn: tuple[int, int]) -> None:
        self._timeout = asyncio.create_task(self._time_out(turn))

    async def _time_out(self, turn: tuple[int, int]) -> None:
        with contextlib.suppress(IllegalActionError):
            async with self.changing():
                actor = self.table.actor
                if actor is None or turn != self._current_turn():
                    raise IllegalActionError("stale_turn", "the player acted just in time")
                self._timed_turn = None  # so that the clock starts again if this can't be stored
                self.table.sit_out(actor)
            self.publish()


class Server:
    """Takes each client's messages to its room."""

    def __init__(self, store: Store, options: argparse.Namespace) -> None:
        self._store = store
        self._options = options
        self._rooms = {row[0]: Room(*row, store, options.turn_seconds) for row in store.rooms()}

    async def handle(self, socket: ServerConnection) -> None:
        client = Client(socket)
        try:
            with contextlib.suppress(ConnectionClosed):
                async for frame in socket:
                    await self._answer(client, frame)
        finally:
            if client.room is not None:
                client.room.clients.discard(client)

    async def _answer(self, client: Client, frame: str | bytes) -> None:
        request_id = None
        try:
            message = decode(frame)
            request_id = message.get("id")
            kind = text_field(message, "type")
            if client.room is None:
                room, details = await self._enter(client, kind, message)
            else:
                room, details = client.room, await self._play(client, client.room, kind, message)
        except zjh.ZjhError as error:
            code = getattr(error, "code", "against_the_rules")
            client.send({"type": "error", "id": request_id, "code": code, "message": str(error)})
            return
        # Nothing has been awaited since the room's lock was released, so this is the stored state.
        client.send({"type": "ok", "id": request_id, **details})
        if kind in ("watch", "resume"):
            room.publish(client)
        else:
            room.publish()

    async def _enter(self, client: Client, kind: str, message: Json) -> tuple[Room, Json]:
        if kind not in ("join", "resume", "watch"):
            raise IllegalActionError("bad_message", "start with join, resume or watch")
        details = {}
        if kind == "join":
            name, token = text_field(message, "name"), secrets.token_urlsafe(32)
            room = self._open_room(message)
            async with room.changing():
                room.table.join(name, self._options.chips)
                room.players[key_of(token)] = name
            client.key, details["token"] = key_of(token), token
        else:
            room = self._find_room(message)
            key = key_of(text_field(message, "token")) if kind == "resume" else None
            async with room.lock:  # a change may be on its way to the disk
                if key is not None and key not in room.players:
                    raise IllegalActionError("bad_token", "nobody at this table has that token")
            client.key = key
        client.room = room
        room.clients.add(client)
        name_now = room.players.get(client.key)
        return room, {**details, "name": name_now, "rules": room.table.rules.to_dict()}

    async def _play(self, client: Client, room: Room, kind: str, message: Json) -> Json:
        async with room.changing():
            table, name = room.table, room.players.get(client.key)
            if name is None:
                raise IllegalActionError("not_a_player", "a spectator may only watch")
            if kind == "act":
                if "game" not in message or "turn" not in message:
                    raise IllegalActionError("bad_message", 'an action needs "game" and "turn"')
                table.apply(name, message)
            elif kind == "deal":
                if type(message.get("game")) is not int:
                    raise IllegalActionError("bad_message", 'a deal needs a whole number in "game"')
                if message["game"] != table.games_dealt + 1:
                    raise IllegalActionError("stale_game", f"the next is {table.games_dealt + 1}")
                table.deal()
            elif kind == "sit_out":
                table.sit_out(name)
            elif kind == "sit_in":
                table.sit_in(name)
            elif kind == "leave":
                chips = table.leave(name)
                del room.players[client.key]
                return {"chips": chips}
            else:
                raise IllegalActionError("bad_message", f"a player can't send {kind!r}")
        return {}

    def _find_room(self, message: Json) -> Room:
        name = text_field(message, "table")
        if name not in self._rooms:
            raise IllegalActionError("no_such_table", f"there is no table {name!r}")
        return self._rooms[name]

    def _open_room(self, message: Json) -> Room:
        name = text_field(message, "table")
        rules = zjh.Rules.preset(text_field({"rules": "classic", **message}, "rules"))
        if name not in self._rooms:
            if len(self._rooms) >= self._options.max_tables:
                raise IllegalActionError("server_full", "there is no room for another table")
            saved = zjh.Table(rules).to_json()
            self._rooms[name] = Room(name, saved, "{}", self._store, self._options.turn_seconds)
        elif "rules" in message and rules != self._rooms[name].table.rules:
            raise IllegalActionError("against_the_rules", f"table {name!r} has other rules")
        return self._rooms[name]


def decode(frame: str | bytes) -> Json:
    try:
        message = json.loads(frame)
    except (ValueError, RecursionError):
        raise IllegalActionError("bad_message", "the message is not JSON") from None
    if not isinstance(message, dict) or type(message.get("id", 0)) not in (int, str):
        raise IllegalActionError("bad_message", 'send an object; its "id" is an integer or text')
    return message


def text_field(message: Json, field: str) -> str:
    value = message.get(field)
    if not (isinstance(value, str) and 0 < len(value) <= MAX_TEXT_LENGTH and value.isprintable()):
        raise IllegalActionError(
            "bad_message", f'"{field}" must be 1 to {MAX_TEXT_LENGTH} printable characters'
        )
    return value


def key_of(token: str) -> str:
    """Only this hash is stored, so a copy of the database lets nobody play as someone else."""
    return hashlib.sha256(token.encode()).hexdigest()


async def run(options: argparse.Namespace) -> None:
    server = Server(Store(options.db), options)
    async with serve(
        server.handle, options.host, options.port, max_size=MAX_MESSAGE_BYTES, compression=None
    ) as listener:
        # Python 3.10 would raise Ctrl-C inside any running task. Windows has no such handlers.
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGINT, listener.close)
        port = next(iter(listener.sockets)).getsockname()[1]
        print(f"listening on ws://{options.host}:{port}", flush=True)
        await listener.wait_closed()


def main() -> None:
    parser = argparse.ArgumentParser(
        description="A Zha Jin Hua server.", formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on")
    add("--port", type=int, default=8765, help="0 picks a free one")
    add("--db", type=Path, default="zjh-server.sqlite", help="where the tables are kept")
    add("--chips", type=int, default=1000, help="what a player gets on joining")
    add("--turn-seconds", type=float, default=30, help="the time allowed for a turn")
    add("--max-tables", type=int, default=1000, help="the most tables that may be opened")
    options = parser.parse_args()
    if not (options.chips > 0 and options.turn_seconds > 0 and 0 <= options.port < 2**16):
        parser.error("--chips and --turn-seconds must be above 0, and --port from 0 to 65535")
    try:
        asyncio.run(run(options))
    except KeyboardInterrupt:
        pass  # Everything that was acknowledged is stored already.
    except (sqlite3.Error, zjh.FileFormatError) as error:
        sys.exit(f"{options.db}: {error}")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
