"""Plays policies against each other, and measures what each wins."""

from __future__ import annotations

import math
import random
import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from zjh.errors import IllegalActionError, RulesError, ZjhError, quote
from zjh.strategy.progress import progress_bar
from zjh.table.checks import checked_switch, listed, number_within
from zjh.table.events import Event
from zjh.table.game import Game
from zjh.table.rules import Rules
from zjh.table.views import View

# Answers with a message for `Game.apply`, or with one of the view's legal actions.
Policy = Callable[[View, list[Event]], object]

# Some rules let two players call each other for ever.
_MOST_TURNS = 10_000


class PolicyError(ZjhError):
    """A policy raised an error, broke the rules or would not end a game.

    Attributes:
        policy: The index of that policy.
        game: The game, just as the policy found it.
    """

    policy: int
    game: Game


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
    """

    games: int
    seed: int
    mean: tuple[float, ...]
    stderr: tuple[float, ...]
    seat_mean: tuple[tuple[float, ...], ...]
    seat_stderr: tuple[tuple[float, ...], ...]


def simulate(
    rules: Rules,
    policies: Iterable[Policy],
    stacks: Iterable[int],
    *,
    games: int = 10_000,
    seed: int | None = None,
    progress: bool = True,
) -> Simulation:
    """Play `games` games, each from the same `stacks`, with the dealer rotating.

    `seed` fixes the deals, whoever plays them. A policy that has a method `seeded(seed)` is
    replaced by what that returns, so that the seed fixes its choices too.
    """
    policies, stacks = listed("policies", policies), listed("stacks", stacks)
    games = number_within("games", games, 1)
    seed = secrets.randbits(63) if seed is None else number_within("seed", seed, 0)
    if len(policies) != len(stacks):
        raise RulesError(f"{len(policies)} policies need {len(policies)} stacks, not {len(stacks)}")
    rng = random.Random(seed)
    players = [_seated(seat, policy, rng.getrandbits(63)) for seat, policy in enumerate(policies)]

    seats = len(players)
    totals = [_Tally() for _ in players]
    by_place = [[_Tally() for _ in players] for _ in players]
    with progress_bar(checked_switch("progress", progress)) as report:
        for number in range(games):
            game = Game(rules, stacks, number % (seats or 1), rng=rng)
            _play(game, players, f"game {number + 1} of seed {seed}")
            step = 1 if rules.direction == "clockwise" else -1
            for seat, payoff in enumerate(game.payoffs):
                totals[seat].add(payoff)
                by_place[seat][((seat - game.dealer) * step - 1) % seats].add(payoff)
            report(number / games, "Simulating")
    return Simulation(
        games=games,
        seed=seed,
        mean=tuple(tally.mean for tally in totals),
        stderr=tuple(tally.stderr for tally in totals),
        seat_mean=tuple(tuple(tally.mean for tally in places) for places in by_place),
        seat_stderr=tuple(tuple(tally.stderr for tally in places) for places in by_place),
    )


def _seated(seat: int, policy: Any, seed: int) -> Policy:
    if isinstance(policy, type):
        raise TypeError(f"policy {seat} is the class {policy.__name__}; give an instance of it")
    if not callable(policy):
        raise TypeError(f"policy {seat} must be callable as (view, events), not {quote(policy)}")
    seated: Policy = policy.seeded(seed) if hasattr(policy, "seeded") else policy
    return seated


def _play(game: Game, policies: Sequence[Policy], name: str) -> None:
    def failure(seat: int, what: str) -> PolicyError:
        error = PolicyError(f"in {name}, at turn {game.turn}, policy {seat} {what}")
        error.policy, error.game = seat, game
        return error

    told: list[list[Event]] = [[] for _ in policies]
    while (seat := game.actor) is not None:
        if game.turn >= _MOST_TURNS:
            raise failure(seat, "is still playing; limit the game with max_rounds or max_bets")
        view = game.view(seat)
        told[seat] += game.events(seat, len(told[seat]))
        try:
            answer = policies[seat](view, told[seat].copy())
        except Exception as error:
            raise failure(seat, f"raised {type(error).__name__}: {error}") from error
        try:
            game.apply(seat, answer)
        except IllegalActionError as error:
            raise failure(seat, f"answered {quote(answer)}: {error}") from error


@dataclass(slots=True)
class _Tally:
    """Sums of whole chips, which no rounding can spoil."""

    count: int = 0
    total: int = 0
    squares: int = 0

    def add(self, chips: int) -> None:
        self.count += 1
        self.total += chips
        self.squares += chips * chips

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else math.nan

    @property
    def stderr(self) -> float:
        if self.count < 2:
            return math.nan
        spread = self.count * self.squares - self.total**2
        return math.sqrt(spread / (self.count**2 * (self.count - 1)))
