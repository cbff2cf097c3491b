"""The example server's SQLite file. Other programs may read it while the server runs."""

import asyncio
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE IF NOT EXISTS rooms (name TEXT PRIMARY KEY, saved TEXT, players TEXT);
    CREATE TABLE IF NOT EXISTS games (
        room TEXT, number INTEGER, saved TEXT, PRIMARY KEY (room, number)
    );
    CREATE TABLE IF NOT EXISTS seats (
        room TEXT, number INTEGER, seat INTEGER, player TEXT, payoff NUMERIC,
        ended_at TEXT DEFAULT CURRENT_TIMESTAMP, PRIMARY KEY (room, number, seat)
    );
    CREATE INDEX IF NOT EXISTS seats_by_player ON seats (player, ended_at);
"""


class StoredRoom(NamedTuple):
    """All but the name are JSON."""

    name: str
    saved: str | bytes
    players: str | bytes = "{}"
    extras: str | bytes = "{}"


class EndedGame(NamedTuple):
    number: int
    saved: str
    payoffs: Sequence[tuple[object, int]]  # by seat, with the player


class Store:
    """Writes run on a thread, so that other tables play while one waits."""

    def __init__(self, path: Path) -> None:
        # A second server would overwrite the first. The lock has a file of its own, to let readers
        # into the database, and the operating system frees it however this process ends.
        self._lock = open_private(Path(f"{path.resolve()}-lock"))
        self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._db = open_private(path)
        self._db.executescript(SCHEMA)
        if "extras" not in [column[1] for column in self._db.execute("PRAGMA table_info(rooms)")]:
            self._db.execute("ALTER TABLE rooms ADD COLUMN extras TEXT DEFAULT '{}'")

    def rooms(self) -> list[StoredRoom]:
        self._db.text_factory = bytes  # so that damaged text spoils its own row, not the query
        rows = self._db.execute("SELECT name, saved, players, extras FROM rooms")
        return [StoredRoom(name.decode(errors="replace"), *rest) for name, *rest in rows]

    async def write(self, room: StoredRoom, game: EndedGame | None) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._write, room, game)

    def _write(self, room: StoredRoom, game: EndedGame | None) -> None:
        with self._db as db:
            db.execute("REPLACE INTO rooms VALUES (?, ?, ?, ?)", room)
            if game is None:
                return
            key = (room.name, game.number)
            # A game that has ended changes again if a player shows their hand.
            update = "UPDATE games SET saved = ? WHERE room = ? AND number = ?"
            if db.execute(update, (game.saved, *key)).rowcount == 0:
                db.execute("INSERT INTO games VALUES (?, ?, ?)", (*key, game.saved))
                db.executemany(
                    "INSERT INTO seats (room, number, seat, player, payoff) VALUES (?, ?, ?, ?, ?)",
                    # As text, which the column makes a number: a Python int may not fit 64 bits.
                    [(*key, seat, name, str(won)) for seat, (name, won) in enumerate(game.payoffs)],
                )


def open_private(path: Path) -> sqlite3.Connection:
    path.touch(mode=0o600)  # the database holds every card
    return sqlite3.connect(path, check_same_thread=False, timeout=1)
