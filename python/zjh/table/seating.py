"""The players of a table, who keep their chairs, chips and scores from game to game."""

from __future__ import annotations

from zjh.errors import RulesError, whole_number
from zjh.table.chairs import Chairs, Sitter
from zjh.table.checks import MOST_CHIPS, PlayerId, checked_player, checked_switch, number_within
from zjh.table.game import Game
from zjh.table.locks import Lock, locked
from zjh.table.refusals import refusal
from zjh.table.rules import Rules, checked_rules
from zjh.table.scores import Score, Scoreboard


class Seating:
    """The part of a `Table` that knows who sits where, and with how many chips."""

    def __init__(self, rules: Rules) -> None:
        self._lock = Lock()  # which the table's games share
        self._rules = checked_rules(rules)
        self._chairs = Chairs(rules.max_players)
        self._scores = Scoreboard()
        self._game: Game | None = None

    @property
    def rules(self) -> Rules:
        """The rules of every game at this table."""
        return self._rules

    @property
    def game(self) -> Game | None:
        """The latest game, running or over, or None before the first deal."""
        return self._game

    @property
    @locked
    def actor(self) -> PlayerId | None:
        """The player whose turn it is, or None when no game is running."""
        seat = None if self._game is None else self._game.actor
        return None if seat is None else self.player_at(seat)

    @property
    @locked
    def chairs(self) -> tuple[PlayerId | None, ...]:
        """Who sits in each chair, clockwise; None for an empty one."""
        return self._chairs.players()

    @property
    @locked
    def stacks(self) -> dict[PlayerId, int]:
        """Chips by player, in chair order. A game counts from the moment that it ends."""
        return {sitter.player: self._stack(sitter) for sitter in self._chairs}

    @property
    @locked
    def sitting_out(self) -> tuple[PlayerId, ...]:
        """The players who have called `sit_out`, in chair order."""
        return tuple(sitter.player for sitter in self._chairs if sitter.sitting_out)

    @property
    @locked
    def ready(self) -> tuple[PlayerId, ...]:
        """Those who sit in and have enough chips: the players of a deal made now, by seat."""
        return tuple(sitter.player for sitter in self._ready())

    @locked
    def scoreboard(self) -> dict[PlayerId, Score]:
        """The scores of everyone at the table, and of the last 100 who left it after a game.

        Under `rules.games` it has everyone. It never drops a player of a save older than version 3.
        """
        seated = {sitter.player: Score() for sitter in self._chairs}
        return seated | self._scores.read(self._game, self._rules.games is not None)

    @locked
    def seat_of(self, player: PlayerId) -> int | None:
        """The player's seat in the latest game, or None for anyone who was not dealt in."""
        sitter = self._chairs.find(player)
        return None if sitter is None else sitter.seat

    @locked
    def player_at(self, seat: int) -> PlayerId | None:
        """The inverse of `seat_of`. None if there is no such seat, or its player has left."""
        sitter = self._chairs.at_seat(whole_number("the seat", seat))
        return None if sitter is None else sitter.player

    # Coming and going

    @locked
    def join(self, player: PlayerId, chips: int, *, chair: int | None = None) -> int:
        """Sit down for the next game, in `chair` or else the first free one. Returns the chair."""
        player = checked_player(player)
        chips = (
            whole_number("chips", chips) if self._rules.credit else number_within("chips", chips, 1)
        )
        self._check_buy_in(player, chips)
        sitter = self._chairs.take(player, chips, chair)
        self._scores.arrive(player)
        self._players_changed()
        return sitter.chair

    @locked
    def top_up(self, player: PlayerId, chips: int) -> None:
        """Add chips. They play no part in a game that is already running."""
        sitter, chips = self._chairs.of(player), number_within("chips", chips, 1)
        self._check_buy_in(sitter.player, self._stack(sitter) + chips)
        sitter.chips_aside += chips
        self._players_changed()

    @locked
    def sit_out(self, player: PlayerId) -> None:
        """Forfeit the running game, and skip the next ones until `sit_in`."""
        sitter = self._chairs.of(player)
        sitter.sitting_out = True
        if self._game is not None and sitter.seat is not None:
            self._game.forfeit(sitter.seat)
        self._players_changed()

    @locked
    def sit_in(self, player: PlayerId) -> None:
        """Be dealt in again from the next game."""
        self._chairs.of(player).sitting_out = False
        self._players_changed()

    @locked
    def leave(self, player: PlayerId, *, now: bool = False) -> int:
        """Give up the chair, and return the player's chips.

        Refused during a game that they were dealt into, even after a fold: its end may still
        bring them a refund or cost them a bonus. With `now` they forfeit, and do without both.
        """
        sitter, game, now = self._chairs.of(player), self._game, checked_switch("now", now)
        chips = self._stack(sitter)
        if game is not None and sitter.seat is not None and not game.is_over:
            if not now:
                raise refusal("early_leave", player=sitter.player)
            game._act(sitter.seat, "leave")
            chips = sitter.chips_aside + game.stacks[sitter.seat]
        self._chairs.free(sitter)
        self._scores.depart(sitter.player, in_latest_game=sitter.seat is not None)
        self._players_changed()
        return chips

    def _check_buy_in(self, player: PlayerId, stack: int) -> None:
        if self._rules.max_buy_in is not None and stack > self._rules.max_buy_in:
            raise refusal("over_buy_in", player=player, chips=stack, limit=self._rules.max_buy_in)
        if abs(stack) > MOST_CHIPS:
            raise RulesError("a stack of more than 10**4000 chips could not be saved")

    def _ready(self) -> list[Sitter]:
        credit, least = self._rules.credit, self._rules._least_stack
        sitting_in = (sitter for sitter in self._chairs if not sitter.sitting_out)
        return [sitter for sitter in sitting_in if credit or self._stack(sitter) >= least]

    def _is_playing(self) -> bool:
        return self._game is not None and not self._game.is_over

    def _stack(self, sitter: Sitter) -> int:
        game = self._game
        if game is None or sitter.seat is None:
            return sitter.chips_aside
        in_the_game = game._betting.stacks if game.is_over else game._betting.starting_stacks
        return sitter.chips_aside + in_the_game[sitter.seat]

    def _players_changed(self) -> None:
        """Called after anything that may change who is `ready`."""
        raise NotImplementedError
