"""A table: players who keep their chairs and chips from one game to the next."""

from __future__ import annotations

import copy
import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from zjh.errors import FileFormatError, IllegalActionError, RulesError, quote
from zjh.table import saved
from zjh.table.actions import read_number
from zjh.table.checks import checked_switch, number_within, whole_number
from zjh.table.game import Game
from zjh.table.rules import Rules, checked_rules
from zjh.table.shuffle import randomness

PlayerId = str | int

_SAVED_FIELDS = ("rules", "games_dealt", "players", "game")
_PLAYER_FIELDS = ("player", "chair", "chips_aside", "seat", "sitting_out")


@dataclass(slots=True)
class _Player:
    player: PlayerId
    chair: int
    # The chips outside the latest game. Those in it are read from the game, so there is no moment
    # at which a result has to be copied over, and no way to copy it twice or not at all.
    chips_aside: int
    seat: int | None = None
    sitting_out: bool = False


class Table:
    """A table with `rules.max_players` chairs, which keeps its latest game and no earlier one.

    A player is named by a string or an integer. `rng` replaces the operating system's randomness,
    for tests and simulation.
    """

    def __init__(self, rules: Rules, *, rng: random.Random | None = None) -> None:
        self._rules = checked_rules(rules)
        self._rng = None if rng is None else randomness(rng)
        self._players: dict[PlayerId, _Player] = {}
        self._game: Game | None = None
        self._games_dealt = 0

    def __repr__(self) -> str:
        return f"<Table of {len(self._players)} players, {self._games_dealt} games dealt>"

    def __copy__(self) -> Table:
        """A table of its own, which shares only `rng` with this one."""
        return copy.deepcopy(self, {id(self._rng): self._rng})

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def game(self) -> Game | None:
        """The latest game, running or over, or None before the first deal."""
        return self._game

    @property
    def games_dealt(self) -> int:
        """The number of the latest game, counted from 1."""
        return self._games_dealt

    @property
    def actor(self) -> PlayerId | None:
        """The player whose turn it is, or None when no game is running."""
        seat = None if self._game is None else self._game.actor
        return None if seat is None else self.player_at(seat)

    @property
    def chairs(self) -> tuple[PlayerId | None, ...]:
        """Who sits in each chair, clockwise; None for an empty one."""
        sitting = {entry.chair: entry.player for entry in self._players.values()}
        return tuple(sitting.get(chair) for chair in range(self._rules.max_players))

    @property
    def stacks(self) -> dict[PlayerId, int]:
        """Chips by player, in chair order. A game counts from the moment that it ends."""
        return {entry.player: self._stack(entry) for entry in self._by_chair()}

    @property
    def sitting_out(self) -> tuple[PlayerId, ...]:
        return tuple(entry.player for entry in self._by_chair() if entry.sitting_out)

    @property
    def can_deal(self) -> bool:
        """Whether no game is running and at least two players are ready for one."""
        return not self._is_playing() and len(self._ready()) >= 2

    def seat_of(self, player: PlayerId) -> int | None:
        """The player's seat in the latest game, or None for anyone who was not dealt in."""
        entry = self._players.get(_checked_id(player))
        return None if entry is None else entry.seat

    def player_at(self, seat: int) -> PlayerId | None:
        """The inverse of `seat_of`. None if there is no such seat, or its player has left."""
        entry = self._entry_at(whole_number("the seat", seat))
        return None if entry is None else entry.player

    # Coming and going

    def join(self, player: PlayerId, chips: int, *, chair: int | None = None) -> int:
        """Sit down for the next game, in `chair` or else the first free one. Returns the chair."""
        player = _checked_id(player)
        return self._sit_down(player, number_within("chips", chips, 1), chair).chair

    def top_up(self, player: PlayerId, chips: int) -> None:
        """Add chips. They play no part in a game that is already running."""
        self._entry(player).chips_aside += number_within("chips", chips, 1)

    def sit_out(self, player: PlayerId) -> None:
        """Forfeit the running game, and skip the next ones until `sit_in`."""
        entry = self._entry(player)
        entry.sitting_out = True
        if self._game is not None and entry.seat is not None:
            self._game.forfeit(entry.seat)

    def sit_in(self, player: PlayerId) -> None:
        """Be dealt in again from the next game."""
        self._entry(player).sitting_out = False

    def leave(self, player: PlayerId) -> int:
        """Give up the chair, and return the player's chips.

        Refused during a game that they were dealt into, even after a fold: its end may still
        bring them a refund or cost them a bonus.
        """
        entry = self._entry(player)
        if entry.seat is not None and self._is_playing():
            raise IllegalActionError(
                "game_running", f"{quote(player)} can't leave until the game has ended"
            )
        del self._players[entry.player]
        return self._stack(entry)

    def _sit_down(self, player: PlayerId, chips: int, chair: int | None) -> _Player:
        chairs = self.chairs
        if player in self._players:
            raise IllegalActionError("already_joined", f"{quote(player)} is already at the table")
        if None not in chairs:
            raise IllegalActionError(
                "table_full", f"{quote(player)} can't join: all {len(chairs)} chairs are taken"
            )
        chair = chairs.index(None) if chair is None else whole_number("the chair", chair)
        if not 0 <= chair < len(chairs):
            raise IllegalActionError(
                "no_such_chair",
                f"there is no chair {quote(chair)}; the chairs are 0 to {len(chairs) - 1}",
            )
        if chairs[chair] is not None:
            raise IllegalActionError("chair_taken", f"chair {chair} is taken")
        entry = self._players[player] = _Player(player, chair, chips)
        return entry

    # Playing

    def apply(self, player: PlayerId, message: object) -> None:
        """`Game.apply` for a player. A message whose "game" is not `games_dealt` is refused.

        Turns count from 0 in every game, so only "game" and "turn" together make a repeat harmless.
        """
        seat = self._entry(player).seat
        if isinstance(message, dict) and "game" in message:
            number = read_number(message, "game")
            if number != self._games_dealt:
                raise IllegalActionError(
                    "stale_game",
                    f"the message is for game {quote(number)}, not {self._games_dealt}",
                )
        if self._game is None or seat is None:
            raise IllegalActionError("not_dealt_in", f"{quote(player)} has not been dealt in")
        self._game.apply(seat, message)

    def deal(
        self,
        *,
        dealer: int | None = None,
        hands: Iterable[Any] | None = None,
        rng: random.Random | None = None,
    ) -> Game:
        """Start a game among those who sit in and have enough chips, seated in chair order.

        The last winner deals if they are among them; otherwise the dealer is drawn. `dealer` (a
        seat), `hands` and `rng` make a known deal, as they do for `Game`.
        """
        if self._is_playing():
            raise IllegalActionError("game_running", f"game {self._games_dealt} has not ended")
        ready = self._ready()
        if len(ready) < 2:
            raise RulesError(
                f"a game needs 2 players who sit in with at least {self._least_stack()} chips; "
                f"this table has {len(ready)}"
            )
        rng = randomness(self._rng if rng is None else rng)
        if dealer is None:
            winner = self._last_winner()
            dealer = ready.index(winner) if winner in ready else rng.randrange(len(ready))
        stacks = [self._stack(entry) for entry in ready]
        game = Game(self._rules, stacks, dealer, hands=hands, rng=rng)

        for entry in self._players.values():
            entry.chips_aside, entry.seat = self._stack(entry), None
        for seat, entry in enumerate(ready):
            entry.chips_aside, entry.seat = 0, seat
        self._game = game
        self._games_dealt += 1
        return game

    def _last_winner(self) -> _Player | None:
        """The winner of the latest game, or of several the first after its dealer."""
        game = self._game
        if game is None:
            return None
        return self._entry_at(next(seat for seat in game._betting.order if seat in game.winners))

    def _ready(self) -> list[_Player]:
        least = self._least_stack()
        return [e for e in self._by_chair() if not e.sitting_out and self._stack(e) >= least]

    def _least_stack(self) -> int:
        return max(self._rules.min_stack, self._rules.ante or 1)

    def _is_playing(self) -> bool:
        return self._game is not None and not self._game.is_over

    def _stack(self, entry: _Player) -> int:
        game = self._game
        if game is None or entry.seat is None:
            return entry.chips_aside
        return (
            entry.chips_aside + (game.stacks if game.is_over else game.starting_stacks)[entry.seat]
        )

    def _by_chair(self) -> list[_Player]:
        return sorted(self._players.values(), key=lambda entry: entry.chair)

    def _entry(self, player: PlayerId) -> _Player:
        entry = self._players.get(_checked_id(player))
        if entry is None:
            raise IllegalActionError("unknown_player", f"{quote(player)} is not at the table")
        return entry

    def _entry_at(self, seat: int) -> _Player | None:
        return next((entry for entry in self._players.values() if entry.seat == seat), None)

    # Saving

    def to_json(self) -> str:
        """The players and the latest game. It holds every card: keep it on the server."""
        return saved.encode(
            {
                **saved.header(saved.TABLE_FORMAT),
                "rules": self._rules.to_dict(),
                "games_dealt": self._games_dealt,
                "players": [{f: getattr(e, f) for f in _PLAYER_FIELDS} for e in self._by_chair()],
                "game": None if self._game is None else self._game._to_record(),
            }
        )

    @classmethod
    def from_json(
        cls,
        text: str | bytes,
        *,
        rng: random.Random | None = None,
        max_size: int = saved.MAX_SIZE,
    ) -> Table:
        """Load a saved table and replay its game. Damage of any kind is a `FileFormatError`."""
        rng = None if rng is None else randomness(rng)
        value = saved.decode(text, max_size)
        with saved.reading("saved table"):
            record = saved.checked_document(value, saved.TABLE_FORMAT, _SAVED_FIELDS)
            table = cls(saved.read_rules(record["rules"]), rng=rng)
            table._restore_game(record["game"], record["games_dealt"])
            for number, player in enumerate(saved.checked_list(record, "players"), 1):
                with saved.reading(f"player {number}"):
                    table._restore_player(player)
            table._check_seating()
        return table

    def _restore_game(self, value: object, games_dealt: object) -> None:
        self._games_dealt = number_within("games_dealt", games_dealt, 0)
        self._game = None if value is None else Game._from_record(value)
        if (self._game is None) != (self._games_dealt == 0):
            has = "no game" if self._game is None else "a game"
            raise FileFormatError(f"games_dealt is {quote(games_dealt)}, but there is {has}")
        if self._game is not None and self._game.rules != self._rules:
            raise FileFormatError("the game's rules are not the table's")

    def _restore_player(self, value: object) -> None:
        record = saved.checked_object(value, _PLAYER_FIELDS)
        entry = self._sit_down(
            _checked_id(record["player"]),
            number_within("chips_aside", record["chips_aside"], 0),
            whole_number("the chair", record["chair"]),
        )
        entry.sitting_out = checked_switch("sitting_out", record["sitting_out"])
        if record["seat"] is not None:
            if self._game is None:
                raise FileFormatError(f"seat {quote(record['seat'])} is given, but no game")
            entry.seat = self._game._betting.check_seat(record["seat"])
            still_in = self._is_playing() and entry.seat in self._game._betting.seats_in
            if entry.sitting_out and still_in:
                raise FileFormatError(f"seat {entry.seat} is sitting out, yet still in the game")

    def _check_seating(self) -> None:
        """Refuse seats that would count a game's chips twice, or give them to nobody."""
        seats = [entry.seat for entry in self._by_chair() if entry.seat is not None]
        if seats != sorted(set(seats)):
            raise FileFormatError(f"seats must rise with the chairs, but they are {seats}")
        if self._game is not None and self._is_playing() and len(seats) < len(self._game.stacks):
            raise FileFormatError(
                f"the game has {len(self._game.stacks)} seats, but only {seats} have players"
            )


def _checked_id(player: object) -> PlayerId:
    if isinstance(player, str):
        return player
    try:
        return whole_number("player", player)
    except TypeError:
        raise TypeError(f"a player is named by a str or an int, not {quote(player)}") from None
