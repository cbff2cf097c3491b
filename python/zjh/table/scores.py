"""How each player has done over a table's games."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

from zjh.errors import FileFormatError, quote, whole_number
from zjh.table import saved
from zjh.table.checks import PlayerId, checked_player, number_within
from zjh.table.game import Game


@dataclass(frozen=True, slots=True)
class Score:
    """One player's line on a scoreboard.

    Attributes:
        games: How many finished games the player was dealt into. Void games do not count.
        wins: How many of those games they won, alone or in a tie.
        net: The sum of their payoffs.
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
        return {name: getattr(self, name) for name in _FIELDS}


_FIELDS = tuple(field.name for field in dataclasses.fields(Score))


def scores_after(game: Game | None, scores: Mapping[PlayerId, Score]) -> dict[PlayerId, Score]:
    """The new scores of a game's players. A running or void game has none."""
    if game is None or not game.winners:
        return {}
    return {
        player: _add(scores.get(player, Score()), game.payoffs[seat], seat in game.winners)
        for seat, player in enumerate(game.players or ())
        if player is not None
    }


def _add(score: Score, payoff: int, won: bool) -> Score:
    payoffs = (score.best, score.worst, payoff) if score.games else (payoff,)
    return Score(score.games + 1, score.wins + won, score.net + payoff, max(payoffs), min(payoffs))


def write_scores(scores: Mapping[PlayerId, Score]) -> list[saved.Record]:
    return [{"player": player, **score.to_dict()} for player, score in scores.items()]


def read_scores(values: list[object]) -> dict[PlayerId, Score]:
    scores = {}
    for number, value in enumerate(values, 1):
        with saved.reading(f"score {number}"):
            record = saved.checked_object(value, ("player", *_FIELDS))
            player = checked_player(record["player"])
            if player in scores:
                raise FileFormatError(f"{quote(player)} has a score already")
            games = number_within("games", record["games"], 1)
            wins = number_within("wins", record["wins"], 0, games)
            chips = (whole_number(name, record[name]) for name in ("net", "best", "worst"))
            scores[player] = Score(games, wins, *chips)
    return scores
