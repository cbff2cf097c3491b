"""One table of the example server: its state, its clock, and what each connection is told.

One rule makes it safe to kill: a change is on disk before anyone, its author included, hears of it.
Nothing is awaited during a change, so no two changes overlap and there are no locks.

A player whose turn runs out forfeits, and sits out until they send `sit_in`. Looking or
reconnecting adds no time, but a restart gives a full turn.

At a full table, a newcomer gets the chair of whoever has been away longest, for at least
--away-seconds, and is in no running game. That player keeps their name, token and chips. After
`resume`, they may `sit_in` when there is a chair, or `leave` with the chips. Chips above
`max_buy_in` wait until they leave.
"""

import asyncio
import contextlib
import functools
import json
import logging
import math
import sqlite3
import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

import msgspec
from server_store import Store, StoredRoom
from websockets.asyncio.server import ServerConnection, broadcast

import zjh
from zjh import IllegalActionError as Refusal

MAX_UNSENT_BYTES = 2**20

Json = dict[str, Any]
log = logging.getLogger("server")


@dataclass(eq=False)
class Client:
    socket: ServerConnection
    room: "Room | None" = None
    key: str | None = None  # the hash of a player's token; None for a spectator
    cursor: tuple[int, int] | None = None  # how much it has been told

    def send(self, text: str) -> None:
        """Never waits, so that a client who stops reading holds up nobody."""
        if self.socket.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self.socket.transport.abort()
        else:
            broadcast([self.socket], text)


class Extras(msgspec.Struct):
    bots: list[str] = []
    sealed: bool = False
    pledges: dict[str, str] = {}  # by name, for the next seal
    seeds: dict[str, str] = {}  # by name, for the waiting seal


class Room:
    """A table, the players' tokens, the connections to it and its clock."""

    def __init__(self, stored: StoredRoom, kept: bytes | None, store: Store, options: Namespace):
        self.clients: set[Client] = set()
        self.last_seen: dict[str, float] = {}  # by key, when a player's connection closed
        # By key, the name and chips of those who lost a chair. Replaced, never changed in place.
        self.kept = msgspec.json.decode(kept or "{}", type=dict[str, tuple[str, int]])
        self._stored, self._store, self._options = stored, store, options
        self._timed, self._timer, self._loaded = None, None, time.monotonic()
        self._restore()

    def _restore(self) -> None:
        self.table = zjh.Table.from_json(self._stored.saved)
        self.extras = msgspec.json.decode(self._stored.extras, type=Extras)
        # Names by key. A connection holds only the key, so it loses its rights when the player
        # leaves, even if someone else then takes the name.
        self.players = msgspec.json.decode(self._stored.players, type=dict[str, str])
        if {*self.players.values(), *self.extras.bots} != set(self.table.stacks):
            raise zjh.FileFormatError("its tokens are not those of its players")

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """Make one change and store it. If any part of it fails, nothing has changed."""
        kept = self.kept
        try:
            yield
            parts = (msgspec.json.encode(it).decode() for it in (self.players, self.extras))
            state = StoredRoom(self._stored.name, self.table.to_json(), *parts)
            newly_kept = None if self.kept is kept else json.dumps(self.kept)
            self._store.write(state, newly_kept, self.table)
            self._stored = state
        except Exception as error:
            self.kept = kept
            self._restore()
            if isinstance(error, sqlite3.Error):
                log.error("table %r could not be stored: %s", self._stored.name, error)
                raise Refusal("not_stored", "the server could not store that") from None
            raise
        finally:
            self.set_clock()

    # Coming and going

    def name_of(self, key: str | None) -> str | None:
        return self.kept[key][0] if key in self.kept else self.players.get(key)

    def seat(self, name: str, key: str | None) -> None:
        """Give a chair to a newcomer, to a player who lost theirs, or with no key to a bot."""
        rules = self.table.rules
        if any(name == its and key != owner for owner, (its, _) in self.kept.items()):
            raise Refusal("already_joined", f"{name!r} belongs to a player who is away")
        if key is not None and None not in self.table.chairs:
            self._free_a_chair()
        if (chips := self._take_kept(key)) is None:
            chips = 0 if rules.credit else min(self._options.chips, rules.max_buy_in or math.inf)
        elif rules.max_buy_in and chips > rules.max_buy_in:  # the rest waits until they leave
            self.kept[key], chips = (name, chips - rules.max_buy_in), rules.max_buy_in
        self.table.join(name, chips)
        if key is not None:
            self.players[key] = name

    def _free_a_chair(self) -> None:
        """Take it from whoever has been away longest, unless they are in the running game."""
        table, gone = self.table, self.players.keys() - {client.key for client in self.clients}
        for seen, key in sorted((self.last_seen.get(key, self._loaded), key) for key in gone):
            name = self.players[key]
            is_playing = table.actor is not None and table.seat_of(name) is not None
            if time.monotonic() - seen >= self._options.away_seconds and not is_playing:
                chips = self.unseat(key, now=False)
                self.kept = {**self.kept, key: (name, chips)}
                return

    def unseat(self, key: str, *, now: bool) -> int:
        """Return all of a player's chips. Leaving `now` must not let them dodge a bonus."""
        chips = self._take_kept(key) or 0
        if (name := self.players.pop(key, None)) is not None:
            self.extras.pledges.pop(name, None)
            self.last_seen.pop(key, None)
            chips += self.table.leave(name, now=now and not self.table.rules.bonus)
        return chips

    def _take_kept(self, key: str | None) -> int | None:
        if key not in self.kept:
            return None
        self.kept = self.kept.copy()
        return self.kept.pop(key)[1]

    # Dealing. At a sealed table that is: pledges, the seal, seeds, and only then the cards.

    def start_game(self) -> None:
        if not self.extras.sealed:
            return self._deal()
        # This is refused while a seal waits. `seal` refuses a deal for which nobody has pledged.
        self.table = table = self.table.with_rules(reveal_compared=True)
        pledges, self.extras.seeds = self.extras.pledges, {}
        # A pledge serves once: whoever has seen its seed could fit the next deck to it.
        table.seal({name: pledges.pop(name) for name in table.ready if name in pledges})

    def take_seed(self, name: str, seed: str) -> None:
        if (seal := self.table.pending_seal) is None:
            raise Refusal("not_sealed", "no seal is waiting for seeds")
        if (name, zjh.pledge(seed)) not in zip(seal.players, seal.pledges, strict=True):
            raise Refusal("bad_seed", "the seal has no pledge of yours for that seed")
        self.extras.seeds[name] = seed
        if not self._awaited_seeds():
            self._deal(self.extras.seeds)

    def _awaited_seeds(self) -> list[str]:
        seal = self.table.pending_seal
        seats = zip(seal.players, seal.pledges, strict=True) if seal else ()
        return [name for name, pledge in seats if pledge and name not in self.extras.seeds]

    def _deal(self, seeds: dict[str, str] | None = None) -> None:
        now = datetime.now(timezone.utc).isoformat(timespec="seconds")
        meta = {"table": self._stored.name, "game": self.table.games_dealt + 1, "at": now}
        self.table.deal(meta=meta, seeds=seeds)

    # Telling

    def publish(self, entering: Client | None = None) -> None:
        """Send each client the room's state, its own view, and the events that it has not had."""
        table, game, updates = self.table, self.table.game, functools.cache(self.table.updates)
        state = json.dumps(self._state(), default=lambda it: it.to_dict())
        for client in [entering] if entering and entering.key is None else self.clients:
            name, receipt = self.players.get(client.key), ""
            if game is not None and game.seal is not None:
                events = table.events(name, client.cursor)
                if client is entering or any(it.kind == "deal" or any(it.hands) for it in events):
                    proof = game.receipt(name and table.seat_of(name))
                    # Version 1.0 could deal a seal with no seed at all, which proves nothing.
                    receipt = f'"receipt":{json.dumps(proof)},' if any(proof["seeds"]) else ""
            client.send(f"{state[:-1]},{receipt}{updates(client.cursor)[name][1:]}")
            client.cursor = table.cursor

    def _state(self) -> Json:
        table, bots = self.table, self.extras.bots
        here = {*bots, *(self.players.get(client.key) for client in self.clients)}
        seated = {
            name: {"name": name, "chips": chips, "seat": table.seat_of(name), "bot": name in bots}
            | {"sitting_out": name in table.sitting_out, "connected": name in here}
            for name, chips in table.stacks.items()
        }
        state = {"type": "state", "game": table.games_dealt, "finished": table.is_finished}
        state["chairs"] = [seated.get(name) for name in table.chairs]
        state["seconds_left"] = self._timed and round(max(0, self._deadline - time.monotonic()), 3)
        if table.game is not None and table.game.is_over:
            state["scores"] = table.scoreboard()
        if self.extras.sealed:
            state |= {"seal": table.pending_seal, "awaited": self._awaited_seeds()}
        return state

    # The clock

    def set_clock(self) -> None:
        """Start it again for each turn and each seal. A look or a reconnection buys no time."""
        table = self.table
        turn = table.actor and {"game": table.games_dealt, "turn": table.game.turn}
        if (waiting := table.pending_seal or turn) != self._timed:
            self.stop_clock()
            self._timed, is_bot = waiting, table.actor in self.extras.bots
            seconds = self._options.bot_seconds if is_bot else self._options.turn_seconds
            self._deadline = time.monotonic() + seconds
            self._timer = waiting and asyncio.get_running_loop().call_later(seconds, self._ring)

    def stop_clock(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _bot(self) -> zjh.Bot:
        """A stored table may have bots and another ranking than --bot. It keeps the shipped bot."""
        with contextlib.suppress(zjh.RulesError):
            return self.bot_to_seat()
        return zjh.Bot(self.table.rules)

    def bot_to_seat(self) -> zjh.Bot:
        trained, rules = self._options.bot, self.table.rules
        return zjh.Bot(rules) if trained is None else trained.with_rules(rules)

    def _ring(self) -> None:
        table, actor, turn = self.table, self.table.actor, self._timed
        self._timed = None  # so it starts again after a bot's look, or if this can't be stored
        with contextlib.suppress(Refusal), self.changing():
            if actor is None:
                late = self._awaited_seeds()
                table.unseal()
                for name in late:
                    table.sit_out(name)
            elif actor in self.extras.bots:
                table.apply(actor, self._bot()(table.view(actor), table.events(actor)))
            elif table.timeout(actor, **turn):
                table.sit_out(actor)
        self.publish()
