"""A table: players who keep their chairs and chips from one game to the next."""

from __future__ import annotations

import copy
import random
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from zjh.errors import RulesError, quote, whole_number
from zjh.table import saved
from zjh.table.actions import read_number
from zjh.table.chairs import Chairs, Sitter
from zjh.table.checks import (
    MOST_CHIPS,
    PlayerId,
    checked_player,
    checked_switch,
    meta_text,
    number_within,
)
from zjh.table.events import Event
from zjh.table.game import Game
from zjh.table.refusals import refusal
from zjh.table.restoring import restore
from zjh.table.rules import Rules, checked_rules
from zjh.table.scores import Score, scores_after, write_scores
from zjh.table.shuffle import randomness
from zjh.table.views import View

if TYPE_CHECKING:
    from zjh.table.seals import Seal, SealedDeck


class Table:
    """A table with `rules.max_players` chairs, which keeps its latest game and no earlier one.

    A player is named by a string or an integer. `rng`, a generator or a seed, replaces the
    operating system's randomness, for tests and simulation.
    """

    def __init__(self, rules: Rules, *, rng: random.Random | int | None = None) -> None:
        self._rules = checked_rules(rules)
        self._rng = None if rng is None else randomness(rng)
        self._chairs = Chairs(rules.max_players)
        self._game: Game | None = None
        self._games_dealt = 0
        self._dealer_chair: int | None = None
        # These two leave out the latest game, which is read when they are, as its chips are.
        self._games_void = 0
        self._scores: dict[PlayerId, Score] = {}
        self._seals_made = 0
        self._sealed: SealedDeck | None = None

    def __repr__(self) -> str:
        return f"<Table of {len(self.stacks)} players, {self._games_dealt} games dealt>"

    def __copy__(self) -> Table:
        """A table of its own. Its `rng` starts where this one's is, and moves alone."""
        stateless = isinstance(self._rng, random.SystemRandom)
        return copy.deepcopy(self, {id(self._rng): self._rng} if stateless else {})

    @property
    def rules(self) -> Rules:
        """The rules of every game at this table."""
        return self._rules

    @property
    def game(self) -> Game | None:
        """The latest game, running or over, or None before the first deal."""
        return self._game

    @property
    def games_dealt(self) -> int:
        """The number of the latest game, counted from 1. Void games have numbers too."""
        return self._games_dealt

    @property
    def actor(self) -> PlayerId | None:
        """The player whose turn it is, or None when no game is running."""
        seat = None if self._game is None else self._game.actor
        return None if seat is None else self.player_at(seat)

    @property
    def chairs(self) -> tuple[PlayerId | None, ...]:
        """Who sits in each chair, clockwise; None for an empty one."""
        return self._chairs.players()

    @property
    def stacks(self) -> dict[PlayerId, int]:
        """Chips by player, in chair order. A game counts from the moment that it ends."""
        return {sitter.player: self._stack(sitter) for sitter in self._chairs}

    @property
    def sitting_out(self) -> tuple[PlayerId, ...]:
        """The players who have called `sit_out`, in chair order."""
        return tuple(sitter.player for sitter in self._chairs if sitter.sitting_out)

    @property
    def ready(self) -> tuple[PlayerId, ...]:
        """Those who sit in and have enough chips: the players of a deal made now, by seat."""
        return tuple(sitter.player for sitter in self._ready())

    @property
    def can_deal(self) -> bool:
        """Whether a game is due, and at least two players are ready for it."""
        return not self._is_playing() and not self.is_finished and len(self._ready()) >= 2

    @property
    def is_finished(self) -> bool:
        """Whether all of `rules.games` have been played to their end."""
        if self._rules.games is None or self._game is None or not self._game.winners:
            return False
        return self._games_dealt - self._games_void >= self._rules.games

    @property
    def pending_seal(self) -> Seal | None:
        """The seal of the next deal, unless none was made or a change of players voided it."""
        return None if self._sealed is None else self._sealed.seal

    def scoreboard(self) -> dict[PlayerId, Score]:
        """By player, for everyone at the table and everyone who has left it after a game."""
        seated = {sitter.player: Score() for sitter in self._chairs}
        return seated | self._scores | scores_after(self._game, self._scores)

    def seat_of(self, player: PlayerId) -> int | None:
        """The player's seat in the latest game, or None for anyone who was not dealt in."""
        sitter = self._chairs.find(player)
        return None if sitter is None else sitter.seat

    def player_at(self, seat: int) -> PlayerId | None:
        """The inverse of `seat_of`. None if there is no such seat, or its player has left."""
        sitter = self._chairs.at_seat(whole_number("the seat", seat))
        return None if sitter is None else sitter.player

    def view(self, player: PlayerId | None) -> View | None:
        """The latest game as a player may know it, or None before the first deal.

        With None, or a player who was not dealt in, it is a spectator's.
        """
        seat = None if player is None else self._chairs.of(player).seat
        return None if self._game is None else self._game.view(seat)

    def events(self, player: PlayerId | None, since: int = 0) -> list[Event]:
        """The latest game's events for the same viewer as in `view`."""
        seat = None if player is None else self._chairs.of(player).seat
        return [] if self._game is None else self._game.events(seat, since)

    # Coming and going

    def join(self, player: PlayerId, chips: int, *, chair: int | None = None) -> int:
        """Sit down for the next game, in `chair` or else the first free one. Returns the chair."""
        player = checked_player(player)
        chips = (
            whole_number("chips", chips) if self._rules.credit else number_within("chips", chips, 1)
        )
        _check_savable(chips)
        sitter = self._chairs.take(player, chips, chair)
        self._void_a_stale_seal()
        return sitter.chair

    def top_up(self, player: PlayerId, chips: int) -> None:
        """Add chips. They play no part in a game that is already running."""
        sitter, chips = self._chairs.of(player), number_within("chips", chips, 1)
        _check_savable(self._stack(sitter) + chips)
        sitter.chips_aside += chips
        self._void_a_stale_seal()

    def sit_out(self, player: PlayerId) -> None:
        """Forfeit the running game, and skip the next ones until `sit_in`."""
        sitter = self._chairs.of(player)
        sitter.sitting_out = True
        if self._game is not None and sitter.seat is not None:
            self._game.forfeit(sitter.seat)
        self._void_a_stale_seal()

    def sit_in(self, player: PlayerId) -> None:
        """Be dealt in again from the next game."""
        self._chairs.of(player).sitting_out = False
        self._void_a_stale_seal()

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
        self._void_a_stale_seal()
        return chips

    # Playing

    def apply(self, player: PlayerId, message: object) -> None:
        """`Game.apply` for a player. A message whose "game" is not `games_dealt` is refused.

        Turns count from 0 in every game, so only "game" and "turn" together make a repeat harmless.
        """
        sitter = self._chairs.of(player)
        if isinstance(message, dict) and "game" in message:
            number = read_number(message, "game")
            if number != self._games_dealt:
                raise refusal("stale_game", sent=number, game=self._games_dealt)
        if self._game is None or sitter.seat is None:
            raise refusal("not_dealt_in", player=sitter.player)
        self._game.apply(sitter.seat, message)

    def seal(self, pledges: Mapping[Any, str | bytes], *, dealer: int | None = None) -> Seal:
        """Shuffle for the next game and commit to the deck, given players' `zjh.pledge`s.

        Send the seal to everyone, and only then ask for their seeds. It replaces any earlier one.
        """
        from zjh.table.seals import SealedDeck

        ready = self._next_players()
        if dealer is None:
            dealer = self._next_dealer(ready, randomness(self._rng))
        self._sealed = SealedDeck.shuffle(
            self._rules,
            [sitter.player for sitter in ready],
            number_within("the dealer's seat", dealer, 0, len(ready) - 1),
            pledges,
            serial=self._seals_made + 1,
            game=self._games_dealt + 1,
        )
        self._seals_made += 1
        return self._sealed.seal

    def deal(
        self,
        *,
        dealer: int | None = None,
        hands: Iterable[Any] | None = None,
        rng: random.Random | int | None = None,
        meta: dict[str, Any] | None = None,
        seeds: Mapping[Any, str | bytes] | None = None,
        without: Iterable[PlayerId] | None = None,
    ) -> Game:
        """Start a game among those who sit in and have enough chips, seated in chair order.

        `dealer` (a seat), `hands` and `rng` make a known deal, as they do for `Game`, and `meta`
        is saved with the game. After `seal`, each player who pledged must be in `seeds`, or else
        in `without`.
        """
        ready, sealed = self._next_players(), None
        meta_text(meta)  # refused before a dealer is drawn
        if self._sealed is not None:
            for name, given in (("dealer", dealer), ("hands", hands), ("rng", rng)):
                if given is not None:
                    raise refusal("sealed", argument=name)
            sealed = self._sealed.deal(
                {} if seeds is None else seeds, () if without is None else without
            )
            dealer, hands = sealed.seal.dealer, sealed.hands
        elif seeds is not None or without is not None:
            raise refusal("no_seal_pending")
        rng = randomness(self._rng if rng is None else rng)
        game = Game(
            self._rules,
            [self._stack(sitter) for sitter in ready],
            self._next_dealer(ready, rng) if dealer is None else dealer,
            hands=hands,
            rng=rng,
            players=[sitter.player for sitter in ready],
            meta=meta,
        )
        game._sealed = sealed
        self._move_on_to(game, ready)
        return game

    def _move_on_to(self, game: Game, ready: list[Sitter]) -> None:
        self._scores |= scores_after(self._game, self._scores)
        self._games_void += self._game is not None and self._game.reason == "void"
        for sitter in self._chairs:
            sitter.chips_aside, sitter.seat = self._stack(sitter), None
        for seat, sitter in enumerate(ready):
            sitter.chips_aside, sitter.seat = 0, seat
        self._game, self._sealed = game, None
        self._dealer_chair = ready[game.dealer].chair
        self._games_dealt += 1

    def _next_players(self) -> list[Sitter]:
        if self._is_playing():
            raise refusal("game_running", game=self._games_dealt)
        if self.is_finished:
            raise refusal("table_finished", games=self._rules.games)
        ready = self._ready()
        if len(ready) < 2:
            chips = (
                "" if self._rules.credit else f" with at least {quote(self._least_stack())} chips"
            )
            raise RulesError(
                f"a game needs 2 players who sit in{chips}; this table has {len(ready)}"
            )
        return ready

    def _next_dealer(self, ready: list[Sitter], rng: random.Random) -> int:
        """The seat after the last dealer's chair, or the last winner's, or else a random one."""
        rules, game, last = self._rules, self._game, self._dealer_chair
        if rules.next_dealer == "rotate" and last is not None:
            step = 1 if rules.direction == "clockwise" else -1
            distances = [(step * (sitter.chair - last) - 1) % rules.max_players for sitter in ready]
            return distances.index(min(distances))
        if game is not None and game.winners:
            first = next(seat for seat in game._betting.order if seat in game.winners)
            if (winner := self._chairs.at_seat(first)) in ready:
                return ready.index(winner)
        return rng.randrange(len(ready))

    def _void_a_stale_seal(self) -> None:
        if self._sealed and self._sealed.players != self.ready:
            self._sealed = None

    def _ready(self) -> list[Sitter]:
        credit, least = self._rules.credit, self._least_stack()
        sitting_in = (sitter for sitter in self._chairs if not sitter.sitting_out)
        return [sitter for sitter in sitting_in if credit or self._stack(sitter) >= least]

    def _least_stack(self) -> int:
        return max(self._rules.min_stack, self._rules.ante or 1)

    def _is_playing(self) -> bool:
        return self._game is not None and not self._game.is_over

    def _stack(self, sitter: Sitter) -> int:
        game = self._game
        if game is None or sitter.seat is None:
            return sitter.chips_aside
        in_the_game = game.stacks if game.is_over else game.starting_stacks
        return sitter.chips_aside + in_the_game[sitter.seat]

    # Saving

    def to_json(self) -> str:
        """The players and the latest game. It holds every card: keep it on the server."""
        return saved.encode(
            {
                **saved.header(saved.TABLE_FORMAT),
                "rules": self._rules.to_dict(),
                "games_dealt": self._games_dealt,
                "games_void": self._games_void,
                "dealer_chair": self._dealer_chair,
                "players": [sitter.to_record() for sitter in self._chairs],
                "scores": write_scores(self._scores),
                "game": self._game and self._game._to_record(),
                "seals_made": self._seals_made,
                "seal": self._sealed and self._sealed.to_record(),
            }
        )

    @classmethod
    def from_json(
        cls,
        text: str | bytes,
        *,
        rng: random.Random | int | None = None,
        max_size: int = saved.MAX_SIZE,
    ) -> Table:
        """Load a saved table and replay its game. Damage of any kind is a `FileFormatError`."""
        rng = None if rng is None else randomness(rng)
        value = saved.decode(text, max_size)
        with saved.reading("saved table"):
            record = saved.checked_document(value, saved.TABLE_FORMAT)
            table = cls(saved.read_rules(record["rules"], record["version"]), rng=rng)
            restore(table, record)
        return table


def _check_savable(stack: int) -> None:
    if abs(stack) > MOST_CHIPS:
        raise RulesError("a stack of more than 10**4000 chips could not be saved with its winnings")
