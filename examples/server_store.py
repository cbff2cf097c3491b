"""The example server's SQLite file. Other programs may read it while the server runs.

rooms   Each table's latest state: `players` by hashed token, and in `extras` its bots, pledges
        and seeds.
kept    The name and chips, by hashed token, of each player who lost a chair.
games   Each finished game. Its save names its players, and has the time of the deal in `meta`.
seats   Each player of such a game. A `payoff` beyond 64 bits is text, and `ended_at` is UTC.
        Games that an older server stored without players or times have no rows here.
"""

import contextlib
import sqlite3
from pathlib import Path
from typing import NamedTuple

import zjh

# An amount's column has no type, since SQLite would round a long number to fit one.
SCHEMA = """
    CREATE TABLE IF NOT EXISTS rooms (name TEXT PRIMARY KEY, saved TEXT, players TEXT);
    CREATE TABLE IF NOT EXISTS games (
        room TEXT, number INTEGER, saved TEXT, PRIMARY KEY (room, number)
    );
    CREATE TABLE IF NOT EXISTS seats (
        room TEXT, number INTEGER, seat INTEGER, player TEXT, payoff,
        ended_at TEXT DEFAULT CURRENT_TIMESTAMP, PRIMARY KEY (room, number, seat)
    );
    CREATE INDEX IF NOT EXISTS seats_by_player ON seats (player, ended_at);
    CREATE TABLE IF NOT EXISTS kept (room TEXT PRIMARY KEY, players TEXT);
"""
# Version 1.0 rounded long payoffs, so those are read again from their games.
EXACT_PAYOFFS = f"""
    BEGIN; CREATE TEMP TABLE rounded AS SELECT * FROM seats; DROP TABLE seats; {SCHEMA}
    INSERT INTO seats SELECT * FROM rounded;
    UPDATE seats SET payoff = coalesce((
        SELECT payoff_in(CAST(saved AS BLOB), seat) FROM games
        WHERE (room, number) = (seats.room, seats.number)
    ), payoff) WHERE typeof(payoff) = 'real';
    DROP TABLE rounded; COMMIT;
"""


class StoredRoom(NamedTuple):
    """All but the name are JSON."""

    name: str
    saved: str | bytes
    players: str | bytes = "{}"
    extras: str | bytes = "{}"


class Store:
    def __init__(self, path: Path) -> None:
        # A second server would overwrite the first. The lock has a file of its own, to let readers
        # into the database, and the operating system frees it however this process ends.
        self._lock = open_private(Path(f"{path.resolve()}-lock"))
        self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        self._db = db = open_private(path)
        db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; {SCHEMA}")
        if "extras" not in [column[1] for column in db.execute("PRAGMA table_info(rooms)")]:
            db.execute("ALTER TABLE rooms ADD COLUMN extras TEXT DEFAULT '{}'")
        if "NUMERIC" in [column[2] for column in db.execute("PRAGMA table_info(seats)")]:
            db.create_function("payoff_in", 2, payoff_in)
            db.executescript(EXACT_PAYOFFS)

    def close(self) -> None:
        self._db.close()
        self._lock.close()

    def rooms(self) -> list[tuple[StoredRoom, bytes | None]]:
        self._db.text_factory = bytes  # so that damaged text spoils its own row, not the query
        query = "SELECT rooms.*, kept.players FROM rooms LEFT JOIN kept ON room = name"
        rows = self._db.execute(query)
        return [(StoredRoom(name.decode(errors="replace"), *it), kept) for name, *it, kept in rows]

    def write(self, room: StoredRoom, kept: str | None, table: zjh.Table) -> None:
        """Store the room, its kept chips if they changed, and its game if that has ended."""
        with self._db as db:
            db.execute("REPLACE INTO rooms VALUES (?, ?, ?, ?)", room)
            if kept is not None:
                db.execute("REPLACE INTO kept VALUES (?, ?)", (room.name, kept))
            if (game := table.game) is None or not game.is_over:
                return
            key, saved = (room.name, table.games_dealt), game.to_json()
            # A game that has ended changes again if a player shows their hand.
            update = "UPDATE games SET saved = ? WHERE room = ? AND number = ?"
            if db.execute(update, (saved, *key)).rowcount == 0:
                db.execute("INSERT INTO games VALUES (?, ?, ?)", (*key, saved))
                db.executemany(
                    "INSERT INTO seats (room, number, seat, player, payoff) VALUES (?, ?, ?, ?, ?)",
                    [(*key, n, game.players[n], won) for n, won in enumerate(payoffs(game))],
                )


def payoffs(game: zjh.Game) -> list[int | str]:
    """Each is an integer if it fits SQLite's 64 bits, and otherwise its digits."""
    return [won if abs(won) < 2**63 else str(won) for won in game.payoffs]


def payoff_in(saved: bytes, seat: int) -> int | str | None:
    with contextlib.suppress(ValueError, TypeError):  # a damaged game must not stop the server
        return payoffs(zjh.Game.from_json(saved))[seat]


def open_private(path: Path) -> sqlite3.Connection:
    path.touch(mode=0o600)  # the database holds every card
    return sqlite3.connect(path, timeout=1)
