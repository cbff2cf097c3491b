"""Many games at once, as arrays."""

from __future__ import annotations

import os
import random
import weakref
from collections.abc import Callable, Iterable
from functools import partial
from threading import Lock
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zjh.errors import IllegalActionError, ZjhError, is_whole_number, quote
from zjh.strategy.core import core_seed, deck_of
from zjh.strategy.spaces import Spaces
from zjh.table.checks import number_within
from zjh.table.legality import price_of
from zjh.table.rules import Rules
from zjh_fast.id_arrays import CardIdArray
from zjh_fast.play.dealing import Policy
from zjh_fast.play.vector import Games
from zjh_fast.threads import run_tasks, thread_limit

MOST_GAMES = 2**22
_GAMES_FOR_A_THREAD = 2048  # fewer take less time than a thread takes to start


class VectorEnv:
    """Games that all start from `stacks`, and that one call steps together.

    A row of each array is a game. `step` rewrites the arrays in place, so copy what you keep. A
    `seed` gives the same games on any number of `threads`, which is one for each CPU by default.

    Attributes:
        actions: What each action's number means, as a kind and its argument.
        actor: The seat that is to act.
        observation: What that seat may know, as float32. `docs/simulation.md` lists the columns.
        action_mask: By action, 1 if it is legal and otherwise 0, as int8.
        done: Whether the last step ended the game. Its row then shows the next game already.
        payoffs: By seat, the chips won in the game that the last step ended, or else 0.
        hands: By seat and card, the ids of the running game. They are not for the agents' eyes.
        dealer: The dealer's seat, which is drawn for each game.

    Raises:
        RulesError: The amounts could overflow, or the rules have no fixed set of actions.
    """

    def __init__(
        self,
        rules: Rules,
        stacks: Iterable[int],
        games: int = 4096,
        *,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        self._spaces = spaces = Spaces(rules, stacks)
        games, seats = number_within("games", games, 1, MOST_GAMES), len(spaces.stacks)
        self._threads = max(1, min(thread_limit(threads), games // _GAMES_FOR_A_THREAD))
        self._lock = Lock()
        self.actions: list[tuple[str, int | None]] = spaces.actions[:]
        self.actor: NDArray[np.int64] = np.zeros(games, np.int64)
        self.observation: NDArray[np.float32] = np.zeros(
            (games, spaces.encoding.features), np.float32
        )
        self.action_mask: NDArray[np.int8] = np.zeros((games, len(self.actions)), np.int8)
        self.done: NDArray[np.bool_] = np.zeros(games, np.bool_)
        self.payoffs: NDArray[np.int64] = np.zeros((games, seats), np.int64)
        self.hands: NDArray[np.uint8] = np.zeros((games, seats, 3), np.uint8).view(CardIdArray)
        self.dealer: NDArray[np.int64] = np.zeros(games, np.int64)
        self._count = games
        self._games = Games(deck_of(rules.ranking), spaces.encoding, spaces.model, self)
        self._reseed(seed)
        self.reset()

    def __repr__(self) -> str:
        return f"<VectorEnv of {self._count:,} games of {len(self._spaces.stacks)} players>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a VectorEnv can't be copied or pickled; make one in each process")

    def reset(self, seed: int | None = None) -> None:
        """Drop the running games and deal new ones. A `seed` starts again as in a new one."""
        with self._lock:
            if seed is not None:
                self._reseed(seed)
            self._games.restart()
            self._has_moved = False

    def step(self, actions: ArrayLike) -> None:
        """Play an action's number in each game. A game that ends is paid out and dealt anew.

        Raises:
            IllegalActionError: An action is masked or unknown. No game has moved, and the error's
                `details["row"]` is the first such game.
        """
        given = np.asarray(actions)
        if given.shape != (self._count,):
            raise ZjhError(
                f"actions must have the shape ({self._count},), one for each game, "
                f"not {given.shape}"
            )
        if given.dtype.kind not in "iu" and not all(map(is_whole_number, given.tolist())):
            raise TypeError(f"actions must be integers, not {given.dtype}")
        if np.ma.is_masked(actions):
            raise TypeError("actions must be integers, but some are missing from a masked array")
        numbers = given.clip(-1, len(self._spaces.actions)) if given.dtype == object else given
        with self._lock:
            try:
                row = self._games.accept(np.require(numbers, np.int64, ["C", "A"]))
                if row < 0:
                    self._has_moved = True
                    return self._on_threads(self._games.step)
            except BaseException:
                self._games.step(0, self._count)  # so that Ctrl-C leaves no step half done
                raise
            self._refuse(row, int(given[row]))

    def _choices(self, policy: Policy, rng: random.Random | None) -> NDArray[np.int64]:
        """Return the action of a policy of the core in each game."""
        actions = np.empty(self._count, np.int64)
        with self._lock:
            seed = (rng or self._rng).getrandbits(64)
            self._on_threads(partial(self._games.choose, policy, seed, actions))
        return actions

    def _on_threads(self, work: Callable[[int, int], None]) -> None:
        size = self._count if self._threads == 1 else _GAMES_FOR_A_THREAD // 2
        tasks = -(-self._count // size)
        run_tasks(lambda task: work(task * size, (task + 1) * size), tasks, self._threads)

    def _refuse(self, row: int, action: int) -> NoReturn:
        game = self._games.state(row)
        try:
            price_of(self._spaces.form, game, game.actor, *self._spaces.step(game, action))
        except IllegalActionError as error:
            raise IllegalActionError(
                error.code,
                f"row {row}, action {quote(action)}: {error}",
                chinese=f"第 {row} 行的操作 {quote(action)}：{error.text('zh')}",
                details={**error.details, "row": row},
            ) from None
        raise ZjhError(f"the action of row {row} changed during the step")

    def _reseed(self, seed: int | None) -> None:
        self._rng = random.Random(core_seed(seed))
        self._games.reseed(self._rng.getrandbits(64))
        (_UNSEEDED.add if seed is None else _UNSEEDED.discard)(self)


_UNSEEDED: weakref.WeakSet[VectorEnv] = weakref.WeakSet()


def _after_fork() -> None:
    """Give a forked worker games of its own. Those that are under way go on."""
    for env in list(_UNSEEDED):
        env._lock = Lock()
        env._reseed(None)
        if not env._has_moved:
            env.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
