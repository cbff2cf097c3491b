"""A Zha Jin Hua server on asyncio, websockets and SQLite. docs/server.md has the protocol.

    python examples/server.py

This file is the protocol. server_room.py runs a table, and server_store.py keeps it on disk.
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
from pathlib import Path

from server_room import Client, Json, Refusal, Room, log
from server_store import Store, StoredRoom
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

import zjh

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

MAX_MESSAGE_BYTES = 4096
MAX_TEXT_LENGTH = 64
ROOMS = Path(__file__).parent / "rooms"


class Server:
    """Takes each client's messages to its room."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._menu = read_menu(options.rooms)
        self._store = Store(options.db)
        self._joining = asyncio.Lock()
        self._rooms: dict[str, Room] = {}
        self._damaged: set[str] = set()  # their rows are left alone, for someone to mend
        for stored in self._store.rooms():
            try:
                self._rooms[stored.name] = Room(stored, self._store, options)
            except (ValueError, TypeError, RecursionError) as error:
                log.error("table %r is damaged, and is not served: %s", stored.name, error)
                self._damaged.add(stored.name)

    def start_clocks(self) -> None:
        for room in self._rooms.values():
            room.set_clock()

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
        message: Json = {}
        try:
            message = decode(frame)
            kind = text_field(message, "type")
            if client.room is None:
                room, details = await self._enter(client, kind, message)
            else:
                async with (room := client.room).changing():
                    details = play(room, client.key, kind, message)
        except zjh.ZjhError as error:
            client.send({"type": "error", "id": message.get("id"), **describe(error, message)})
            return
        # Nothing has been awaited since the room's lock was released, so this is the stored state.
        client.send({"type": "ok", "id": message.get("id"), **details})
        if kind in ("watch", "resume"):
            room.publish(client)
        else:
            room.publish()

    async def _enter(self, client: Client, kind: str, message: Json) -> tuple[Room, Json]:
        if kind not in ("join", "resume", "watch"):
            raise Refusal("bad_message", "start with join, resume or watch")
        details: Json = {}
        if kind == "join":
            token = secrets.token_urlsafe(32)
            room = await self._join(message, key_of(token))
            client.key, details["token"] = key_of(token), token
        else:
            room = self._find_room(text_field(message, "table"))
            key = key_of(text_field(message, "token")) if kind == "resume" else None
            async with room.lock:  # a change may be on its way to the disk
                if key is not None and key not in room.players:
                    raise Refusal("bad_token", "nobody at this table has that token")
            client.key = key
        client.room = room
        room.clients.add(client)
        details["name"] = room.players.get(client.key)
        return room, {**details, "rules": room.table.rules.to_dict(), "sealed": room.extras.sealed}

    async def _join(self, message: Json, key: str) -> Room:
        name, table = text_field(message, "name"), text_field(message, "table")
        menu_name = text_field({"rules": "classic", **message}, "rules")
        if menu_name not in self._menu:
            known = ", ".join(self._menu)
            raise Refusal("against_the_rules", f"there are no rules {menu_name!r}; try {known}")
        rules, sealed = self._menu[menu_name], switch_field(message, "sealed")
        opened = dataclasses.replace(rules, reveal_compared=True)  # as a sealed table has them
        async with self._joining:  # or two players could each open the same table
            is_new = table not in self._rooms and table not in self._damaged
            room = (
                self._new_room(table, opened if sealed else rules, sealed)
                if is_new
                else self._find_room(table)
            )
            allowed = (rules, opened) if room.extras.sealed else (rules,)
            if ("rules" in message and room.table.rules not in allowed) or (
                "sealed" in message and sealed != room.extras.sealed
            ):
                raise Refusal("against_the_rules", f"table {table!r} has other rules")
            async with room.changing():
                room.seat(name)
                room.players[key] = name
            self._rooms[table] = room  # only now that it is stored
        return room

    def _find_room(self, name: str) -> Room:
        if name in self._damaged:
            raise Refusal("damaged_table", f"table {name!r} is damaged")
        if name not in self._rooms:
            raise Refusal("no_such_table", f"there is no table {name!r}")
        return self._rooms[name]

    def _new_room(self, name: str, rules: zjh.Rules, sealed: bool) -> Room:
        if len(self._rooms) >= self._options.max_tables:
            raise Refusal("server_full", "there is no room for another table")
        stored = StoredRoom(name, zjh.Table(rules).to_json(), extras=json.dumps({"sealed": sealed}))
        return Room(stored, self._store, self._options)


def play(room: Room, key: str | None, kind: str, message: Json) -> Json:
    """Carry out a player's request, and return what its reply adds."""
    table, extras, name = room.table, room.extras, room.players.get(key)
    if name is None:
        raise Refusal("not_a_player", "a spectator may only watch")
    if kind == "act":
        if "game" not in message or "turn" not in message:
            raise Refusal("bad_message", 'an action needs "game" and "turn"')
        table.apply(name, message)
    elif kind == "deal":
        if type(message.get("game")) is not int:
            raise Refusal("bad_message", 'a deal needs a whole number in "game"')
        if message["game"] != table.games_dealt + 1:
            raise Refusal("stale_game", f"the next is {table.games_dealt + 1}")
        room.start_game()
    elif kind == "pledge":
        if not extras.sealed:
            raise Refusal("not_sealed", "this is not a sealed table")
        extras.pledges[name] = hex_field(message, "pledge")
    elif kind == "seed":
        room.take_seed(name, hex_field(message, "seed"))
    elif kind == "sit_out":
        table.sit_out(name)
    elif kind == "sit_in":
        table.sit_in(name)
    elif kind == "leave":
        chips = room.unseat(name, now=switch_field(message, "now"))
        del room.players[key]
        return {"chips": chips}
    elif kind == "add_bot":
        room.seat(bot := text_field(message, "name"))
        extras.bots.append(bot)
    elif kind == "remove_bot":
        if (bot := text_field(message, "name")) not in extras.bots:
            raise Refusal("unknown_player", f"there is no bot {bot!r} at the table")
        room.unseat(bot, now=False)
        extras.bots.remove(bot)
    else:
        raise Refusal("bad_message", f"a player can't send {kind!r}")
    return {}


def describe(error: zjh.ZjhError, request: Json) -> Json:
    if isinstance(error, zjh.IllegalActionError):
        text = error.text("zh" if request.get("lang") == "zh" else "en")
        return {"code": error.code, "message": text, "details": error.details}
    code = getattr(error, "code", "against_the_rules")
    return {"code": code, "message": str(error), "details": {}}


def read_menu(folder: Path) -> dict[str, zjh.Rules]:
    """The rules that a table may be opened with: the presets, and each TOML file by its stem."""
    menu = {name: zjh.Rules.preset(name) for name in ("classic", "yimu")}
    for path in sorted(path for path in folder.iterdir() if path.suffix == ".toml"):
        try:
            menu[path.stem] = zjh.Rules.from_dict(tomllib.loads(path.read_text("utf-8-sig")))
        except (ValueError, TypeError) as error:
            sys.exit(f"{path}: {error}")
    return menu


def decode(frame: str | bytes) -> Json:
    try:
        message = json.loads(frame)
    except (ValueError, RecursionError):
        raise Refusal("bad_message", "the message is not JSON") from None
    if not isinstance(message, dict) or type(message.get("id", 0)) not in (int, str):
        raise Refusal("bad_message", 'send an object; its "id" is an integer or text')
    return message


def text_field(message: Json, field: str) -> str:
    value = message.get(field)
    if not (isinstance(value, str) and 0 < len(value) <= MAX_TEXT_LENGTH and value.isprintable()):
        raise Refusal(
            "bad_message", f'"{field}" must be 1 to {MAX_TEXT_LENGTH} printable characters'
        )
    return value


def switch_field(message: Json, field: str) -> bool:
    if not isinstance(value := message.get(field, False), bool):
        raise Refusal("bad_message", f'"{field}" must be true or false')
    return value


def hex_field(message: Json, field: str) -> str:
    if not (isinstance(value := message.get(field), str) and re.fullmatch("[0-9a-f]{64}", value)):
        raise Refusal("bad_message", f'"{field}" must be 64 lower-case hex digits')
    return value


def key_of(token: str) -> str:
    """Only this hash is stored, so a copy of the database lets nobody play as someone else."""
    return hashlib.sha256(token.encode()).hexdigest()


async def run(options: argparse.Namespace) -> None:
    server = Server(options)
    async with serve(
        server.handle, options.host, options.port, max_size=MAX_MESSAGE_BYTES, compression=None
    ) as listener:
        # Python 3.10 would raise Ctrl-C inside any running task. Windows has no such handlers.
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGINT, listener.close)
        port = next(iter(listener.sockets)).getsockname()[1]
        print(f"listening on ws://{options.host}:{port}", flush=True)
        server.start_clocks()  # not before: nobody could have come back to take their turn
        await listener.wait_closed()


def main() -> None:
    parser = argparse.ArgumentParser(
        description="A Zha Jin Hua server.", formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on")
    add("--port", type=int, default=8765, help="0 picks a free one")
    add("--db", type=Path, default="zjh-server.sqlite", help="where the tables are kept")
    add("--rooms", type=Path, default=ROOMS, help="a folder of rules, as TOML files")
    add("--chips", type=int, default=1000, help="what a player gets on joining")
    add("--turn-seconds", type=float, default=30, help="the time allowed for a turn")
    add("--bot-seconds", type=float, default=1, help="a bot's pause before each action")
    add("--max-tables", type=int, default=1000, help="the most tables that may be opened")
    options = parser.parse_args()
    if not (options.chips > 0 and options.turn_seconds > 0 and 0 <= options.port < 2**16):
        parser.error("--chips and --turn-seconds must be above 0, and --port from 0 to 65535")
    if not options.bot_seconds > 0:
        parser.error("--bot-seconds must be above 0")
    try:
        asyncio.run(run(options))
    except KeyboardInterrupt:
        pass  # Everything that was acknowledged is stored already.
    except sqlite3.Error as error:
        sys.exit(f"{options.db}: {error}")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
