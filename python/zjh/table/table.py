"""A table: it deals one game after another to its players, and tells each what they may know."""

from __future__ import annotations

import copy
import dataclasses
import random
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from zjh.errors import RulesError, quote, whole_number
from zjh.table import restoring, saved
from zjh.table.cards import checked_codec
from zjh.table.chairs import Sitter
from zjh.table.checks import PlayerId, meta_text, number_within
from zjh.table.events import Event
from zjh.table.game import Game
from zjh.table.locks import locked
from zjh.table.moves import read_number
from zjh.table.refusals import refusal
from zjh.table.rules import Rules, checked_changes
from zjh.table.scores import Scoreboard
from zjh.table.seating import Seating
from zjh.table.shuffle import randomness
from zjh.table.updates import Since, first_event, messages
from zjh.table.views import View
from zjh.table.wire import optional_codec
from zjh_fast.codec import Codec

if TYPE_CHECKING:
    from zjh.table.seals import Seal, SealedDeck


class Table(Seating):
    """A table with `rules.max_players` chairs, which keeps its latest game and no earlier one.

    A player is named by a string or an integer. `rng`, a generator or a seed, replaces the
    operating system's randomness, for tests and simulation. With a `codec`, every integer card that
    goes in or comes out is the server's own. Threads may share a table and its games.
    """

    def __init__(
        self,
        rules: Rules,
        *,
        rng: random.Random | int | None = None,
        codec: Codec | str | None = None,
    ) -> None:
        super().__init__(rules)
        self._codec = None if codec is None else checked_codec(codec, rules.ranking)
        self._rng = None if rng is None else randomness(rng)
        self._games_dealt = 0
        self._dealer_chair: int | None = None
        self._games_void = 0  # before the latest game
        self._seals_made = 0
        self._sealed: SealedDeck | None = None
        self._seal_voided = False

    def __repr__(self) -> str:
        return f"<Table of {len(self.stacks)} players, {self._games_dealt} games dealt>"

    @locked
    def __copy__(self) -> Table:
        """A table of its own. Its `rng` starts where this one's is, and moves alone."""
        stateless = isinstance(self._rng, random.SystemRandom)
        return copy.deepcopy(self, {id(self._rng): self._rng} if stateless else {})

    @property
    def games_dealt(self) -> int:
        """The number of the latest game, counted from 1. Void games have numbers too."""
        return self._games_dealt

    @property
    @locked
    def can_deal(self) -> bool:
        """Whether a game is due, and at least two players are ready for it."""
        return not self._is_playing() and not self.is_finished and len(self._ready()) >= 2

    @property
    @locked
    def is_finished(self) -> bool:
        """Whether all of `rules.games` have been played to their end."""
        if self._rules.games is None or self._game is None:
            return False
        unplayed = self._games_void + (not self._game.winners)
        return self._games_dealt - unplayed >= self._rules.games

    @property
    @locked
    def pending_seal(self) -> Seal | None:
        """The seal of the next deal, unless none was made or a change of players voided it."""
        return None if self._sealed is None else self._sealed.seal

    @locked
    def view(self, player: PlayerId | None) -> View | None:
        """The latest game as a player may know it, or None before the first deal.

        With None, or a player who was not dealt in, it is a spectator's.
        """
        seat = None if player is None else self._chairs.of(player).seat
        return None if self._game is None else self._game.view(seat)

    @locked
    def events(self, player: PlayerId | None, since: Since = 0) -> list[Event]:
        """The latest game's events after `since`, for the same viewer as in `view`.

        `since` is a cursor, as for `updates`, or the index of an event of the latest game.
        """
        seat = None if player is None else self._chairs.of(player).seat
        first = first_event(since, self._cursor())
        return [] if self._game is None else self._game.events(seat, first)

    @property
    def cursor(self) -> tuple[int, int]:
        """How far play has come: the `game` and the `event_count` of a view made now."""
        with self._lock:
            return self._cursor()

    def _cursor(self) -> tuple[int, int]:
        return self._games_dealt, 0 if self._game is None else len(self._game._story().log)

    def updates(self, since: Since = None) -> dict[PlayerId | None, str]:
        """Return the message for each player at the table, and under None that for spectators.

        A message is the JSON text of `{"view": ..., "events": [...]}`. Its events are those after
        the cursor `since`. None, or a cursor from an earlier game, gives all of this game's.
        """
        with self._lock:
            texts = messages(self._game, first_event(since, self._cursor()))
            by_player: dict[PlayerId | None, str] = {
                it.player: texts[it.seat] for it in self._chairs
            }
        by_player[None] = texts[None]
        return by_player

    def apply(self, player: PlayerId, message: object) -> None:
        """Act on a player's decoded JSON, such as `{"kind": "call", "game": 7, "turn": 3}`.

        The player copies "game" and "turn" from their view, so that a late or repeated message is
        refused. A `show` needs neither, and a `look` or `fold` out of turn needs only "game".
        A `LegalAction` must be on offer now, at the same cost.
        """
        with self._lock:
            sitter = self._chairs.of(player)
            if isinstance(message, dict) and "game" in message:
                number = read_number(message, "game")
                if number != self._games_dealt:
                    raise refusal("stale_game", sent=number, game=self._games_dealt)
            if self._game is None or sitter.seat is None:
                raise refusal("not_dealt_in", player=sitter.player)
            self._game._apply(sitter.seat, message, at_table=True)

    @locked
    def timeout(self, player: PlayerId, *, game: int, turn: int) -> bool:
        """Forfeit for a player whose time ran out, and return True.

        If it is not that player's `turn` of that `game` now, do nothing and return False.
        """
        timed, seat = (whole_number("game", game), whole_number("turn", turn)), self.seat_of(player)
        latest = self._game
        if latest is None or seat is None or seat != latest.actor:
            return False
        if timed != (self._games_dealt, latest.turn):
            return False
        latest._act(seat, "timeout")
        return True

    @locked
    def seal(self, pledges: Mapping[Any, str | bytes], *, dealer: int | None = None) -> Seal:
        """Shuffle for the next game and commit to the deck, given players' `zjh.pledge`s.

        Send the seal to everyone, and only then ask for their seeds. It replaces any earlier one.

        Raises:
            IllegalActionError: There is no pledge, or one is not valid.
            RulesError: A player could lose to a hand that is never opened to them. Three or more
                players need `reveal_compared=True` or `show_at_end="all"`.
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
        self._seal_voided = False
        return self._sealed.seal

    @locked
    def unseal(self) -> None:
        """Give up the seal that waits or was voided, if any. Only then may a plain deal follow."""
        self._sealed, self._seal_voided = None, False

    @locked
    def deal(
        self,
        *,
        dealer: int | None = None,
        hands: Iterable[Any] | None = None,
        rng: random.Random | int | None = None,
        meta: dict[str, Any] | None = None,
        seeds: Mapping[Any, str | bytes] | None = None,
    ) -> Game:
        """Start a game among those who sit in and have enough chips, seated in chair order.

        `dealer` (a seat), `hands` and `rng` make a known deal, as they do for `Game`, and `meta`
        is saved with the game. After `seal`, each player who pledged must be in `seeds`. After a
        change of players has voided a seal, call `seal` again or `unseal` first.
        """
        ready, sealed = self._next_players(), None
        meta_text(meta)  # refused before a dealer is drawn
        if self._sealed is not None:
            for name, given in (("dealer", dealer), ("hands", hands), ("rng", rng)):
                if given is not None:
                    raise refusal("sealed", argument=name)
            sealed = self._sealed.deal({} if seeds is None else seeds)
            dealer, hands = sealed.seal.dealer, sealed.hands
        elif seeds is not None:
            raise refusal("no_seal_pending")
        elif self._seal_voided:
            raise refusal("seal_voided")
        rng = randomness(self._rng if rng is None else rng)
        game = Game(
            self._rules,
            [self._stack(sitter) for sitter in ready],
            self._next_dealer(ready, rng) if dealer is None else dealer,
            hands=hands,
            rng=rng,
            players=[sitter.player for sitter in ready],
            meta=meta,
            codec=self._codec,
        )
        game._sealed, game._lock, game._number = sealed, self._lock, self._games_dealt + 1
        self._move_on_to(game, ready)
        return game

    @locked
    def with_rules(self, /, **changes: Any) -> Table:
        """Return a copy of this table, with its players, chips and scores, under changed rules.

        Use the copy from then on. It is refused while a game runs or a seal waits.
        """
        if self._is_playing():
            raise refusal("game_running", game=self._games_dealt)
        if self._sealed is not None:
            raise refusal("seal_waits")
        rules, table = dataclasses.replace(self._rules, **checked_changes(changes)), copy.copy(self)
        for player, stack in self.stacks.items():
            if stack < 0 and not rules.credit:
                raise RulesError(f"{quote(player)} has {quote(stack)} chips, which needs credit")
        table._codec = self._codec and checked_codec(self._codec, rules.ranking)
        table._rules, table._chairs = rules, table._chairs.resized(rules.max_players)
        if self._dealer_chair is not None and self._dealer_chair >= rules.max_players:
            # The deal passes to the same chair from here as from the one that has gone.
            table._dealer_chair = rules.max_players - 1 if rules.direction == "clockwise" else 0
        return table

    def _move_on_to(self, game: Game, ready: list[Sitter]) -> None:
        self._scores.move_past(self._game, self._rules.games is not None)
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
                ""
                if self._rules.credit
                else f" with at least {quote(self._rules._least_stack)} chips"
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
        if game is not None and (winners := game.winners):
            first = min(winners, key=game._betting.order.index)
            if (winner := self._chairs.at_seat(first)) in ready:
                return ready.index(winner)
        return rng.randrange(len(ready))

    def _players_changed(self) -> None:
        if self._sealed and self._sealed.players != self.ready:
            self._sealed, self._seal_voided = None, True

    # Saving

    @locked
    def to_json(self) -> str:
        """The players and the latest game. It holds every card: keep it on the server."""
        scores, departed, always_scored = self._scores.to_saved()
        players = [
            saved.SavedPlayer(it.player, it.chair, it.chips_aside, it.seat, it.sitting_out)
            for it in self._chairs
        ]
        document = saved.SavedTable(
            format="zjh-table",
            version=3,
            rules=self._rules._saved,
            games_dealt=self._games_dealt,
            games_void=self._games_void,
            dealer_chair=self._dealer_chair,
            players=players,
            scores=scores,
            departed=departed,
            always_scored=always_scored,
            game=self._game and self._game._to_saved(),
            seals_made=self._seals_made,
            seal=None if self._sealed is None else self._sealed.to_record(),
            seal_voided=self._seal_voided,
        )
        return saved.encode(document)

    @classmethod
    def from_json(
        cls,
        text: str | bytes,
        *,
        rng: random.Random | int | None = None,
        max_size: int = saved.MAX_SIZE,
        codec: Codec | str | None = None,
    ) -> Table:
        """Load a saved table and replay its game. Damage of any kind is a `FileFormatError`.

        A save holds neither `rng` nor `codec`, so pass them again.
        """
        rng, codec = None if rng is None else randomness(rng), optional_codec(codec)
        value = saved.decode(text, max_size)
        with saved.reading("saved table"):
            it = saved.read_document(value, saved.SavedTable)
            rules = saved.read_rules(it.rules, it.version)
        table = cls(rules, rng=rng, codec=codec)
        with saved.reading("saved table"):
            table._restore(it)
        return table

    def _restore(self, it: saved.SavedTable) -> None:
        self._game = game = restoring.latest_game(it, self._rules, self._codec)
        if game is not None:
            game._lock = self._lock
        self._chairs = restoring.chairs(it, self._rules, game)
        self._scores = Scoreboard.from_saved(it, (game and game.players) or ())
        self._games_dealt, self._games_void = it.games_dealt, it.games_void
        self._dealer_chair, self._seals_made = it.dealer_chair, it.seals_made
        self._seal_voided = restoring.has_voided_seal(it, game)
        if it.seal is not None:
            players = [sitter.player for sitter in self._next_players()]
            self._sealed = restoring.waiting_seal(it, self._rules, players)
