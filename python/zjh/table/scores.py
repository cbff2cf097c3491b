"""How each player has done over a table's games."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from zjh.errors import FileFormatError, quote
from zjh.table.checks import PlayerId
from zjh.table.game import Game
from zjh.table.saved import SavedScore, SavedTable

DEPARTED_KEPT = 100


@dataclass(frozen=True, slots=True)
class Score:
    """One player's line on a scoreboard.

    Attributes:
        games: How many finished games the player was dealt into. Void games do not count.
        wins: How many of those games they won, alone or in a tie.
        net: The sum of their payoffs, with what they lost by leaving a game that was then voided.
        best: Their highest payoff in one game; 0 before the first game.
        worst: Their lowest payoff in one game; 0 before the first game.
    """

    games: int = 0
    wins: int = 0
    net: int = 0
    best: int = 0
    worst: int = 0

    def to_dict(self) -> dict[str, int]:
        """Plain JSON values."""
        return dataclasses.asdict(self)


@dataclass
class Scoreboard:
    """The scores before a table's latest game, which is added whenever they are read."""

    _lines: dict[PlayerId, SavedScore] = field(default_factory=dict)
    _departed: dict[PlayerId, None] = field(default_factory=dict)  # in the order of leaving
    _always_scored: dict[PlayerId, None] = field(default_factory=dict)  # those of an older save

    def read(self, latest: Game | None, keep_all: bool) -> dict[PlayerId, Score]:
        lines, expired = self._lines | self._after(latest), set(self._expired(keep_all))
        return {
            player: Score(line.games, line.wins, line.net, line.best, line.worst)
            for player, line in lines.items()
            if player not in expired
        }

    def move_past(self, game: Game | None, keep_all: bool) -> None:
        self._lines |= self._after(game)
        for player in self._expired(keep_all):
            self._lines.pop(player, None)
            del self._departed[player]

    def arrive(self, player: PlayerId) -> None:
        self._departed.pop(player, None)

    def depart(self, player: PlayerId, *, in_latest_game: bool) -> None:
        if (in_latest_game or player in self._lines) and player not in self._always_scored:
            self._departed[player] = None

    def _expired(self, keep_all: bool) -> list[PlayerId]:
        return [] if keep_all else list(self._departed)[:-DEPARTED_KEPT]

    def _after(self, game: Game | None) -> dict[PlayerId, SavedScore]:
        """Return the lines that a game changes. A running game has no payoffs yet."""
        if game is None:
            return {}
        lines, winners = {}, game.winners
        for seat, (player, won) in enumerate(zip(game.players or (), game.payoffs, strict=False)):
            if player is None or not (winners or won):
                continue
            old = self._lines.get(player) or SavedScore(player, 0, 0, 0, 0, 0)
            if winners:
                best, worst = (max(old.best, won), min(old.worst, won)) if old.games else (won, won)
                wins = old.wins + (seat in winners)
                lines[player] = SavedScore(player, old.games + 1, wins, old.net + won, best, worst)
            else:  # they left a game that was then voided
                lines[player] = replace(old, net=old.net + won)
        return lines

    def to_saved(self) -> tuple[list[SavedScore], list[PlayerId], list[PlayerId]]:
        return list(self._lines.values()), list(self._departed), list(self._always_scored)

    @classmethod
    def from_saved(cls, table: SavedTable, latest_players: Iterable[PlayerId | None]) -> Scoreboard:
        lines: dict[PlayerId, SavedScore] = {}
        for number, line in enumerate(table.scores, 1):
            if lines.setdefault(line.player, line) is not line:
                raise FileFormatError(f"score {number}: {quote(line.player)} has a score already")
            if line.wins > line.games:
                raise FileFormatError(f"score {number}: it has more wins than games")
        always = table.always_scored
        if table.version < 3:
            always = [*lines, *(player for player in latest_players if player is not None)]
        if seated := {sitter.player for sitter in table.players}.intersection(table.departed):
            raise FileFormatError(f"{quote(seated.pop())} has departed, and yet has a chair")
        return cls(lines, dict.fromkeys(table.departed), dict.fromkeys(always))
