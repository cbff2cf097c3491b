"""The figures of a simulation: a row of numbers for each game, and their means over the games."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.table.cards import CATEGORY_NAMES
from zjh.table.game import Game
from zjh.table.moves import REASONS

ENDINGS = tuple(reason for reason in REASONS if reason and reason != "void")
# By game and column: payoffs by seat and by place, rake, pot, turns, and a 1 for the ending and for
# the winning category. `record` in the core's `dealing.pyx` writes the same.
Rows = NDArray[Any]


class Estimate(NamedTuple):
    """A mean over the games of a simulation.

    Attributes:
        mean: The mean for one game.
        stderr: Its standard error.
    """

    mean: float
    stderr: float


@dataclass(frozen=True, slots=True)
class Simulation:
    """The result of `simulate`. A figure that has too few games behind it is NaN.

    Attributes:
        games: How many games were played.
        seed: The seed that repeats the run.
        mean: By policy, the mean of the chips won in a game.
        stderr: The standard error of each `mean`.
        seat_mean: The same mean by policy, and then by seat after the dealer. Seat 0 acts first,
            and the last seat deals.
        seat_stderr: The standard error of each `seat_mean`.
        places: By seat after the dealer, the chips won there, whichever policy plays it.
        rake: The chips that the house takes.
        pot: The chips that are paid in, with the antes and before any refund.
        turns: The length of a game. A look is no turn.
        endings: By a game's `reason`, the share of the games that end so.
        winning_hands: By a category's name, the share of the games that such a hand wins.
    """

    games: int
    seed: int
    mean: tuple[float, ...]
    stderr: tuple[float, ...]
    seat_mean: tuple[tuple[float, ...], ...]
    seat_stderr: tuple[tuple[float, ...], ...]
    places: tuple[Estimate, ...]
    rake: Estimate
    pot: Estimate
    turns: Estimate
    endings: dict[str, Estimate] = field(hash=False)
    winning_hands: dict[str, Estimate] = field(hash=False)

    def to_dict(self) -> dict[str, Any]:
        """Return every field as plain JSON values, with None in place of NaN."""
        return {it.name: _plain(getattr(self, it.name)) for it in fields(self)}


def _plain(value: object) -> object:
    if isinstance(value, Estimate):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _plain(inner) for name, inner in value.items()}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def blank_rows(games: int, seats: int, dtype: type) -> Rows:
    """Return rows for whole turns of the deal. Those past the last game stay zero."""
    width = 2 * seats + 3 + len(ENDINGS) + len(CATEGORY_NAMES)
    return np.zeros((games + -games % seats, width), dtype)


def row_of(game: Game) -> list[int]:
    betting, payoffs, reason = game._betting, game.payoffs, game.reason
    category = game.rules._evaluator.category(game.all_hands()[game.winners[0]])
    return [
        *payoffs,
        *(payoffs[seat] for seat in betting.order[: betting.seats]),
        *(betting.rake, betting.pot, betting.turn),
        *(int(ending == reason) for ending in ENDINGS),
        *(int(held == category) for held in range(len(CATEGORY_NAMES))),
    ]


class Totals:
    """Sums and sums of squares by dealer. They are integers, so their order can't change them."""

    def __init__(self, seats: int) -> None:
        self._seats, self.games = seats, 0
        self._sums = np.stack([blank_rows(seats, seats, object)] * 2)

    def sums_of(self, rows: Rows) -> Rows:
        """Return what `add` takes, from rows whose first game is dealt by seat 0."""
        turns = rows.reshape(-1, self._seats * rows.shape[1])
        is_exact = rows.dtype == object
        squares = (turns * turns).sum(0) if is_exact else np.einsum("ij,ij->j", turns, turns)
        whole = [*map(int, turns.sum(0).tolist()), *map(int, squares.tolist())]
        return np.array(whole, object).reshape(self._sums.shape)

    def add(self, sums: Rows, games: int) -> None:
        self._sums += sums
        self.games += games

    def result(self, seed: int, clockwise: bool) -> Simulation:
        seats, games, (sums, squares) = self._seats, self.games, self._sums

        def when_placed(seat: int, place: int) -> Estimate:
            dealer = (seat - (place + 1) * (1 if clockwise else -1)) % seats
            count = games // seats + (dealer < games % seats)
            return _estimate(count, sums[dealer, seat], squares[dealer, seat])

        columns = [_estimate(games, *it) for it in zip(sums.sum(0), squares.sum(0), strict=True)]
        placed = [[when_placed(seat, place) for place in range(seats)] for seat in range(seats)]
        rake, pot, turns, *shares = columns[2 * seats :]
        return Simulation(
            games=games,
            seed=seed,
            mean=tuple(it.mean for it in columns[:seats]),
            stderr=tuple(it.stderr for it in columns[:seats]),
            seat_mean=tuple(tuple(it.mean for it in row) for row in placed),
            seat_stderr=tuple(tuple(it.stderr for it in row) for row in placed),
            places=tuple(columns[seats : 2 * seats]),
            rake=rake,
            pot=pot,
            turns=turns,
            endings=dict(zip(ENDINGS, shares, strict=False)),
            winning_hands=dict(zip(CATEGORY_NAMES, shares[len(ENDINGS) :], strict=True)),
        )


def _estimate(count: int, total: int, squares: int) -> Estimate:
    if count < 2:
        return Estimate(total / count if count else math.nan, math.nan)
    spread = max(0, count * squares - total**2)  # the core rounds squares above 2**53
    return Estimate(total / count, math.sqrt(spread / (count**2 * (count - 1))))
