"""One table of the example server: its state, its clock, and what each connection is told.

One rule makes it safe to kill: a change is on disk before anyone, its author included, hears of it.
"""

import argparse
import asyncio
import contextlib
import json
import logging
import sqlite3
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass, field
from datetime import datetime, timezone
from typing import Any

from server_store import EndedGame, Store, StoredRoom
from websockets.asyncio.server import ServerConnection, broadcast

import zjh

MAX_UNSENT_BYTES = 2**20

Json = dict[str, Any]
log = logging.getLogger("server")


class Refusal(zjh.ZjhError):
    """A request that the server refuses, where the library has no say."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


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


@dataclass
class Extras:
    """What is stored of a room, besides its table and its tokens. Players go by name."""

    bots: list[str] = field(default_factory=list)
    sealed: bool = False
    pledges: dict[str, str] = field(default_factory=dict)  # for the next seal
    seeds: dict[str, str] = field(default_factory=dict)  # for the pending one


class Room:
    """A table, the players' tokens, the connections to it and its clock."""

    def __init__(self, stored: StoredRoom, store: Store, options: argparse.Namespace) -> None:
        self.clients: set[Client] = set()
        self.lock = asyncio.Lock()
        self._stored = stored
        self._store = store
        self._options = options
        self._bot: zjh.Bot | None = None
        self._timed: object = None
        self._timer: asyncio.TimerHandle | None = None
        self._ringing: asyncio.Task[None] | None = None
        self._restore()

    def _restore(self) -> None:
        self.table = zjh.Table.from_json(self._stored.saved)
        self.extras = Extras(**json.loads(self._stored.extras))
        # Names by key. A connection holds only the key, so it loses its rights when the player
        # leaves, even if someone else then takes the name.
        self.players: dict[str | None, str] = {**json.loads(self._stored.players)}
        if {*self.players.values(), *self.extras.bots} != set(self.table.stacks):
            raise zjh.FileFormatError("its tokens are not those of its players")

    @contextlib.asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """Make one change and store it. If the library refuses it, nothing has changed."""
        async with self.lock:
            yield
            name, players, extras = self._stored.name, self.players, vars(self.extras)
            state = StoredRoom(name, self.table.to_json(), json.dumps(players), json.dumps(extras))
            try:
                await self._store.write(state, self._ended_game())
                self._stored = state
            except sqlite3.Error as error:
                log.error("table %r could not be stored: %s", name, error)
                self._restore()
                raise Refusal("not_stored", "the server could not store that") from None
            finally:
                self.set_clock()

    def _ended_game(self) -> EndedGame | None:
        game = self.table.game
        if game is None or not game.is_over:
            return None
        payoffs = list(zip(game.players or (), game.payoffs, strict=True))
        return EndedGame(self.table.games_dealt, game.to_json(), payoffs)

    # Coming and going

    def seat(self, name: str) -> None:
        rules, chips = self.table.rules, self._options.chips
        self.table.join(name, 0 if rules.credit else min(chips, rules.max_buy_in or chips))

    def unseat(self, name: str, *, now: bool) -> int:
        chips = self.table.leave(name, now=now)
        self.extras.pledges.pop(name, None)
        return chips

    # Dealing. At a sealed table that is: pledges, the seal, seeds, and only then the cards.

    def start_game(self) -> None:
        if not self.extras.sealed:
            self._deal()
        elif self.table.pending_seal is not None:
            raise Refusal("sealed", "the next game is sealed already, and waits for seeds")
        else:
            # A pledge serves once: whoever has seen its seed could fit the next deck to it.
            ready, pledges = self.table.ready, self.extras.pledges
            table = self.table.with_rules(reveal_compared=True)
            table.seal({name: pledges[name] for name in ready if name in pledges})
            self.table = table
            self.extras.pledges = {name: pledges[name] for name in pledges if name not in ready}
            self.extras.seeds = {}
            self._deal_if_seeded()

    def take_seed(self, name: str, seed: str) -> None:
        if self.table.pending_seal is None:
            raise Refusal("not_sealed", "no seal is waiting for seeds")
        if zjh.pledge(seed) != self._pledged().get(name):
            raise Refusal("bad_seed", "the seal has no pledge of yours for that seed")
        self.extras.seeds[name] = seed
        self._deal_if_seeded()

    def _pledged(self) -> dict[Any, str]:
        seal = self.table.pending_seal
        seats = zip(seal.players, seal.pledges, strict=True) if seal else ()
        return {name: pledge for name, pledge in seats if pledge}

    def _awaited_seeds(self) -> list[str]:
        return [name for name in self._pledged() if name not in self.extras.seeds]

    def _deal_if_seeded(self) -> None:
        if not self._awaited_seeds():
            self._deal(seeds=self.extras.seeds)

    def _deal(self, **sealing: Any) -> None:
        now = datetime.now(timezone.utc).isoformat(timespec="seconds")
        meta = {"table": self._stored.name, "game": self.table.games_dealt + 1, "at": now}
        self.table.deal(meta=meta, **sealing)

    # Telling

    def publish(self, *only: Client) -> None:
        """Send each client its own view, and the events that it has not had."""
        table = self.table
        stacks, sitting_out = table.stacks, table.sitting_out
        chairs = [
            name
            and {
                "name": name,
                "chips": stacks[name],
                "seat": table.seat_of(name),
                "sitting_out": name in sitting_out,
                "bot": name in self.extras.bots,
            }
            for name in table.chairs
        ]
        state = {"type": "state", "game": table.games_dealt, "chairs": chairs}
        state["finished"] = table.is_finished
        if table.game is not None and table.game.is_over:
            state["scores"] = {name: asdict(score) for name, score in table.scoreboard().items()}
        if self.extras.sealed:
            state["seal"] = table.pending_seal and table.pending_seal.to_dict()
            state["awaited"] = self._awaited_seeds()
        for client in only or self.clients:
            client.send({**state, **self._news_for(client)})

    def _news_for(self, client: Client) -> Json:
        table, game, name = self.table, self.table.game, self.players.get(client.key)
        if game is None:
            return {"view": None, "events": []}
        since = client.events_told if client.game_told == table.games_dealt else 0
        seat = None if name is None else table.seat_of(name)
        view, events = game.view(seat), game.events(seat, since)
        client.game_told, client.events_told = table.games_dealt, view.event_count
        news = {"view": view.to_dict(), "events": [event.to_dict() for event in events]}
        # The first receipt opens nothing, but shows before any bet whose seeds were used.
        if game.seal and (since == 0 or any(any(event.hands) for event in events)):
            news["receipt"] = game.receipt(seat)
        return news

    # The clock

    def _waiting_for(self) -> tuple[object, ...] | None:
        """Changes just when the clock must start again. A look or a reconnection buys no time."""
        table, game = self.table, self.table.game
        if table.pending_seal is not None:
            return ("seeds", table.pending_seal.serial)
        return None if game is None or game.is_over else ("turn", table.games_dealt, game.turn)

    def set_clock(self) -> None:
        waiting = self._waiting_for()
        if waiting == self._timed:
            return
        if self._timer is not None:
            self._timer.cancel()
        self._timed = waiting
        if waiting is not None:
            is_bot = self.table.actor in self.extras.bots
            seconds = self._options.bot_seconds if is_bot else self._options.turn_seconds
            self._timer = asyncio.get_running_loop().call_later(seconds, self._ring, waiting)

    def _ring(self, waiting: object) -> None:
        self._ringing = asyncio.create_task(self._move_on(waiting))

    async def _move_on(self, waiting: object) -> None:
        with contextlib.suppress(Refusal):
            async with self.changing():
                if waiting != self._waiting_for():
                    raise Refusal("stale_turn", "the player acted just in time")
                self._timed = None  # starts again after a bot's look, or if this can't be stored
                table, actor = self.table, self.table.actor
                if actor is None:
                    late = self._awaited_seeds()
                    table.unseal()
                    for name in late:
                        table.sit_out(name)
                elif actor in self.extras.bots:
                    self._bot = self._bot or zjh.Bot(table.rules)
                    table.apply(actor, self._bot(table.view(actor), table.events(actor)))
                else:
                    table.sit_out(actor)
            self.publish()
