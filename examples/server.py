"""A Zha Jin Hua server on asyncio, websockets and SQLite. docs/table.md shows how to run it.

This file handles the requests that docs/protocol.md lists. server_room.py runs a table, and
server_store.py keeps it on disk.
"""

import argparse
import asyncio
import contextlib
import dataclasses
import hashlib
import json
import re
import secrets
import signal
import sqlite3
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import msgspec
from server_room import Client, Json, Refusal, Room, log
from server_store import Store, StoredRoom
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

import zjh

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

# An emoji may be newer than Python, and be joined to others, or to a flag's tags, by unprintables.
PICTURE = "[\u2190-\u2bff\U0001f000-\U0001faff]\ufe0f?"
EMOJI = re.compile(f"{PICTURE}(\u200d{PICTURE}|[\U000e0020-\U000e007f])*")
Hex = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]


class Server:
    """Takes each client's messages to its room."""

    def __init__(self, store: Store, options: argparse.Namespace) -> None:
        self._store, self._options, self._menu = store, options, read_menu(options.rooms)
        self._rooms: dict[str, Room] = {}
        self._damaged: set[str] = set()  # their rows are left alone, for someone to mend
        for stored, kept in store.rooms():
            try:
                self._rooms[stored.name] = Room(stored, kept, store, options)
            except (ValueError, TypeError, RecursionError) as error:
                log.error("table %r is damaged, and is not served: %s", stored.name, error)
                self._damaged.add(stored.name)

    async def run(self) -> None:
        options, stop = self._options, asyncio.Event()
        limits = {"origins": [None, *options.origin], "max_size": 4096, "compression": None}
        async with serve(self._handle, options.host, options.port, **limits) as listener:
            with contextlib.suppress(NotImplementedError):  # Windows has no such handlers
                for number in (signal.SIGINT, signal.SIGTERM):
                    asyncio.get_running_loop().add_signal_handler(number, stop.set)
            port = next(iter(listener.sockets)).getsockname()[1]
            print(f"listening on ws://{options.host}:{port}", flush=True)
            # The clocks run only while a player can connect to take their turn.
            for room in self._rooms.values():
                room.set_clock()
            await stop.wait()
            for room in self._rooms.values():
                room.stop_clock()

    async def _handle(self, socket: ServerConnection) -> None:
        client = Client(socket)
        try:
            with contextlib.suppress(ConnectionClosed):
                async for frame in socket:
                    self._answer(client, frame)
        finally:
            if (room := client.room) is not None:
                room.clients.discard(client)
                if client.key in room.players:
                    room.last_seen[client.key] = time.monotonic()
                    room.publish()

    def _answer(self, client: Client, frame: str | bytes) -> None:
        message, is_entering = {}, client.room is None
        try:
            message = decode(frame)
            if is_entering:
                reply = self._enter(client, text(message, "type"), message)
            else:
                with client.room.changing():
                    reply = play(client.room, client.key, text(message, "type"), message)
        except zjh.ZjhError as error:
            if not isinstance(error, Refusal):
                error = Refusal("against_the_rules", str(error))
            words = error.text("zh" if message.get("lang") == "zh" else "en")
            reply = {"code": error.code, "message": words, "details": error.details}
            client.send(json.dumps({"type": "error", "id": message.get("id"), **reply}))
        else:
            client.send(json.dumps({"type": "ok", "id": message.get("id"), **reply}))
            client.room.publish(client if is_entering else None)

    def _enter(self, client: Client, kind: str, message: Json) -> Json:
        reply, since = {}, None
        if kind == "join":
            reply["token"] = secrets.token_urlsafe(32)
            room = self._join(message, key := key_of(reply["token"]))
        elif kind in ("resume", "watch"):
            room = self._find_room(text(message, "table"))
            key = key_of(text(message, "token")) if kind == "resume" else None
            if key is not None and room.name_of(key) is None:
                raise Refusal("bad_token", "nobody at this table has that token")
            since = field(message, "since", tuple[int, int] | None)
            room.table.events(None, since)  # refuses a cursor that is ahead of the table
        else:
            raise Refusal("bad_message", "start with join, resume or watch")
        client.room, client.key, client.cursor = room, key, since
        room.clients.add(client)
        rules = as_played(room.table.rules, sealed := room.extras.sealed)
        return {**reply, "name": room.name_of(key), "rules": rules.to_dict(), "sealed": sealed}

    def _join(self, message: Json, key: str) -> Room:
        name, table = text(message, "name"), text(message, "table")
        if (rules := self._menu.get(field(message, "rules", str, "classic"))) is None:
            raise Refusal("against_the_rules", f"the rules must be one of {', '.join(self._menu)}")
        if table in self._rooms or table in self._damaged:
            room = self._find_room(table)
        elif len(self._rooms) >= self._options.max_tables:
            raise Refusal("server_full", "there is no room for another table")
        else:
            extras = json.dumps({"sealed": field(message, "sealed", bool, False)})
            stored = StoredRoom(table, zjh.Table(rules).to_json(), extras=extras)
            room = Room(stored, None, self._store, self._options)
        sealed = room.extras.sealed
        differ = as_played(rules, sealed) != as_played(room.table.rules, sealed)
        if ("rules" in message and differ) or field(message, "sealed", bool, sealed) != sealed:
            raise Refusal("against_the_rules", f"table {table!r} has other rules")
        with room.changing():
            room.seat(name, key)
        self._rooms[table] = room  # only now that it is stored
        return room

    def _find_room(self, name: str) -> Room:
        if name in self._damaged:
            raise Refusal("damaged_table", f"table {name!r} is damaged")
        if name not in self._rooms:
            raise Refusal("no_such_table", f"there is no table {name!r}")
        return self._rooms[name]


def play(room: Room, key: str | None, kind: str, message: Json) -> Json:
    """Carry out a player's request, and return what its reply adds."""
    table, extras, name = room.table, room.extras, room.name_of(key)
    if name is None:
        raise Refusal("not_a_player", "a spectator may only watch")
    if kind == "leave":
        return {"chips": room.unseat(key, now=field(message, "now", bool, False))}
    if key not in room.players:
        if kind != "sit_in":
            raise Refusal("not_a_player", "your chair was given away; send sit_in or leave")
        room.seat(name, key)
    elif kind == "act":
        table.apply(name, message)
    elif kind == "deal":
        if field(message, "game", int) != table.games_dealt + 1:
            raise Refusal("stale_game", f"the next is {table.games_dealt + 1}")
        room.start_game()
    elif kind == "pledge":
        if not extras.sealed:
            raise Refusal("not_sealed", "this is not a sealed table")
        extras.pledges[name] = field(message, "pledge", Hex)
    elif kind == "seed":
        room.take_seed(name, field(message, "seed", Hex))
    elif kind == "sit_out":
        table.sit_out(name)
    elif kind == "sit_in":
        table.sit_in(name)
    elif kind == "add_bot":
        room.seat(bot := text(message, "name"), None)
        extras.bots.append(bot)
    elif kind == "remove_bot":
        if (bot := text(message, "name")) not in extras.bots:
            raise Refusal("unknown_player", f"there is no bot {bot!r} at the table")
        table.leave(bot)
        extras.bots.remove(bot)
    else:
        raise Refusal("bad_message", f"a player can't send {kind!r}")
    return {}


def as_played(rules: zjh.Rules, sealed: bool) -> zjh.Rules:
    """The rules of a table's next deal, which a player's Witness must be given."""
    return dataclasses.replace(rules, reveal_compared=True) if sealed else rules


def read_menu(folder: Path) -> dict[str, zjh.Rules]:
    """The rules that a table may be opened with: the presets, and each TOML file by its stem."""
    menu = {name: zjh.Rules.preset(name) for name in ("classic", "yimu", "经典", "一木")}
    for path in sorted(path for path in folder.iterdir() if path.suffix == ".toml"):
        try:
            menu[path.stem] = zjh.Rules.from_dict(tomllib.loads(path.read_text("utf-8-sig")))
        except (ValueError, TypeError) as error:
            sys.exit(f"{path}: {error}")
    return menu


def decode(frame: str | bytes) -> Json:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(frame), dict):
            field(message, "id", int | str, 0)
            return message
    raise Refusal("bad_message", 'send a JSON object; its "id" is an integer or text')


def field(message: Json, name: str, kind: Any, default: object = None) -> Any:
    try:
        return msgspec.convert(message.get(name, default), kind)
    except ValueError as error:
        raise Refusal("bad_message", f'"{name}": {error}') from None


def text(message: Json, name: str) -> str:
    value = field(message, name, str)
    if not (0 < len(value) <= 64 and EMOJI.sub("", value).isprintable()):
        raise Refusal("bad_message", f'"{name}" must be 1 to 64 printable characters')
    return value


def key_of(token: str) -> str:
    """Only this hash is stored, so a copy of the database lets nobody play as someone else."""
    return hashlib.sha256(token.encode()).hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on")
    add("--port", type=int, default=8765, help="0 picks a free one")
    add("--origin", action="append", default=[], help="a web page's origin that may connect")
    add("--db", type=Path, default="zjh-server.sqlite", help="where the tables are kept")
    add("--rooms", type=Path, default=Path(__file__).parent / "rooms", help="rules, as TOML files")
    add("--chips", type=int, default=1000, help="what a player gets on joining")
    add("--turn-seconds", type=float, default=30, help="the time allowed for a turn")
    add("--bot-seconds", type=float, default=1, help="a bot's pause before each action")
    add("--away-seconds", type=float, default=300, help="how long an absent player's chair is safe")
    add("--max-tables", type=int, default=1000, help="the most tables that may be opened")
    options = parser.parse_args()
    amounts = (options.chips, options.turn_seconds, options.bot_seconds, options.away_seconds)
    if not (all(0 < it < float("inf") for it in amounts) and 0 <= options.port < 2**16):
        parser.error("--chips and all seconds must be above 0, and --port from 0 to 65535")
    try:
        with contextlib.suppress(KeyboardInterrupt), contextlib.closing(Store(options.db)) as store:
            asyncio.run(Server(store, options).run())
    except sqlite3.Error as error:
        sys.exit(f"{options.db}: {error}")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
