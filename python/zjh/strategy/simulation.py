"""Plays policies against each other, and measures what each wins."""

from __future__ import annotations

import random
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from threading import Lock
from typing import Any

from zjh.errors import IllegalActionError, RulesError, ZjhError, quote
from zjh.strategy.bot import Bot
from zjh.strategy.core import core_policy, deck_of
from zjh.strategy.figures import Rows, Simulation, Totals, blank_rows, row_of
from zjh.strategy.progress import progress_bar
from zjh.table.checks import checked_switch, listed, number_within
from zjh.table.events import Event
from zjh.table.forms import checked_stacks, compiled_form
from zjh.table.game import Game
from zjh.table.moves import ARGUMENT_NAMES, KINDS
from zjh.table.rules import Rules, checked_rules
from zjh.table.views import View
from zjh_fast.play.dealing import Simulator
from zjh_fast.threads import run_tasks, thread_limit

# Answers with a message for `Game.apply`, or with one of the view's legal actions.
Policy = Callable[[View, list[Event]], object]

# Some rules let two players call each other for ever.
_MOST_TURNS = 10_000
# A block of games is this many turns of the deal. In the core it takes a few milliseconds.
_DEALS_IN_CORE, _DEALS_IN_PYTHON = 1024, 8


class PolicyError(ZjhError):
    """A policy raised an error, broke the rules or would not end a game.

    Attributes:
        policy: The index of that policy.
        game: The game, just as the policy found it.
    """

    policy: int
    game: Game


def simulate(
    rules: Rules,
    policies: Iterable[Policy],
    stacks: Iterable[int],
    *,
    games: int = 10_000,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Simulation:
    """Play `games` games, each from the same `stacks`, with the dealer rotating.

    `seed` fixes the deals, whoever plays them. A policy that has a method `seeded(seed)` is
    replaced by what that returns, so that the seed fixes its choices too.

    If every policy is a `Style` or a `Bot`, the games run in the core, on `threads` threads: by
    default one for each CPU. The result does not depend on their number.

    Raises:
        PolicyError: A policy failed, or a game reached 10,000 turns.
        RulesError: The games would run in the core, where these amounts could overflow; or a bot
            was trained for another ranking.
    """
    return simulate_rooms([(rules, policies)], stacks, games, seed, threads, progress)[0]


def simulate_rooms(
    rooms: Sequence[tuple[Rules, Iterable[Policy]]],
    stacks: Iterable[int],
    games: int,
    seed: int | None,
    threads: int | None,
    progress: bool,
) -> list[Simulation]:
    """Return a result for each room, and for two rooms a third: the second less the first.

    A room is its rules and its players. They play the same deals, so the difference is taken game
    by game.
    """
    stacks = listed("stacks", stacks)
    games, threads = number_within("games", games, 1), thread_limit(threads)
    seed = secrets.randbits(63) if seed is None else number_within("seed", seed, 0)
    matches = [_Match(rules, listed("policies", them), stacks, seed) for rules, them in rooms]
    seats, in_core = len(stacks), all(match.simulator for match in matches)
    size = seats * (_DEALS_IN_CORE if in_core else _DEALS_IN_PYTHON)
    totals, lock = [Totals(seats) for _ in range(2 * len(rooms) - 1)], Lock()
    stuck: list[tuple[int, int]] = []  # the game and the room

    def run(block: int) -> None:
        first, count, rows = block * size, min(size, games - block * size), []
        for room, match in enumerate(matches):
            rows.append(blank_rows(count, seats, float if in_core else object))
            if (played := match.fill(first, rows[-1][:count])) < count:
                stuck.append((first + played, room))
                raise _Stuck
        rows += [later - rows[0] for later in rows[1:]]
        sums = list(map(totals[0].sums_of, rows))
        with lock:
            for total, more in zip(totals, sums, strict=True):
                total.add(more, count)
            report(totals[0].games / games, "Simulating")

    with progress_bar(checked_switch("progress", progress)) as report, suppress(_Stuck):
        run_tasks(run, -(-games // size), threads if in_core else 1)
    if stuck:
        number, room = min(stuck)  # the same on any number of threads
        matches[room].replay(number)  # which raises the PolicyError
    clockwise = [rules.direction == "clockwise" for rules, _ in (*rooms, rooms[0])]
    return [total.result(seed, way) for total, way in zip(totals, clockwise, strict=False)]


class _Stuck(Exception):
    """Stops the threads, when the core could not finish a game."""


class _Match:
    """The numbered games of some policies in one room."""

    def __init__(self, rules: Rules, policies: list[Policy], stacks: list[int], seed: int) -> None:
        if (count := len(policies)) != len(stacks):
            raise RulesError(f"{count} policies need {count} stacks, not {len(stacks)}")
        self._rules, self._stacks = checked_rules(rules), checked_stacks(rules, stacks)
        rng = random.Random(seed)
        self._seed, self._deals, self._deck = seed, rng.getrandbits(64), deck_of(rules.ranking)
        self._players = [
            _seated(seat, it, rules, rng.getrandbits(63)) for seat, it in enumerate(policies)
        ]
        in_core = tuple(filter(None, (core_policy(it, rules) for it in self._players)))
        self.simulator = None
        if len(in_core) == len(policies):
            model = compiled_form(rules, self._stacks).start(self._stacks, 0)
            self.simulator = Simulator(self._deck, model, in_core, self._deals, _MOST_TURNS)

    def fill(self, first: int, rows: Rows) -> int:
        """Play a game for each row, and return how many could be finished."""
        if self.simulator and rows.dtype != object:
            return self.simulator.run(first, rows)
        for row in range(len(rows)):
            rows[row] = row_of(self.play(first + row, self._players))
        return len(rows)

    def play(self, number: int, policies: Sequence[Policy]) -> Game:
        seats = len(self._stacks)
        hands = self._deck.hands(self._deals, number, seats)
        game = Game(self._rules, self._stacks, number % seats, hands=hands)
        _play(game, policies, f"game {number + 1} of seed {self._seed}")
        return game

    def replay(self, number: int) -> Game:
        """Make in a `Game` the moves that the core makes in one of its games."""
        assert self.simulator is not None
        messages = (
            {"kind": KINDS[kind], ARGUMENT_NAMES.get(KINDS[kind], "number"): argument}
            for kind, argument in self.simulator.moves(number)
        )
        return self.play(number, [lambda view, events: next(messages)] * len(self._stacks))


def _seated(seat: int, policy: Any, rules: Rules, seed: int) -> Policy:
    if isinstance(policy, type):
        raise TypeError(f"policy {seat} is the class {policy.__name__}; give an instance of it")
    if not callable(policy):
        raise TypeError(f"policy {seat} must be callable as (view, events), not {quote(policy)}")
    if isinstance(policy, Bot):
        policy = policy.with_rules(rules)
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
