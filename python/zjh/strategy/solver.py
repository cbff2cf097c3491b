"""Finds the equilibrium of a two-player game."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Protocol

from zjh.errors import ZjhError, quote
from zjh.strategy.progress import Report, progress_bar
from zjh.strategy.solved import Strategy
from zjh.strategy.tree import Tree
from zjh.table.checks import checked_switch, number_within
from zjh.table.rules import Rules
from zjh.table.shuffle import randomness
from zjh_fast.solve.cfr import Solver

# The core reckons in 32-bit floats, so nothing finer than this share of a payoff can be trusted.
_PRECISION = 1e-6
_FIRST_CHECK = 16


class Learner(Protocol):
    @property
    def iterations(self) -> int: ...
    def iterate(self) -> None: ...
    def fill_in(self) -> None: ...
    def best_response(self, player: int) -> float: ...


def solve(
    rules: Rules,
    stacks: Iterable[int],
    *,
    tolerance: float = 1e-3,
    max_iterations: int = 100_000,
    seed: int | None = None,
    progress: bool = True,
) -> Strategy:
    """A strategy for both players that is exploitable by at most `tolerance` antes a game.

    `stacks` are the first actor's and the dealer's. After `max_iterations` the strategy is
    returned as it is, with the exploitability that it has reached. `seed` fixes the choices that
    it makes as a policy; solving draws nothing at random.
    """
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real):
        raise TypeError(f"tolerance must be a number of antes, not {quote(tolerance)}")
    max_iterations = number_within("max_iterations", max_iterations, 1)
    progress = checked_switch("progress", progress)
    rng = None if seed is None else randomness(seed)
    tree = Tree(rules, stacks)
    largest = abs(tree.payoffs).max()
    if not tolerance >= (finest := float(f"{largest * _PRECISION:.1g}")):
        raise ZjhError(
            f"where {largest:g} antes can change hands, tolerance must be at least {finest:g}, "
            f"not {quote(tolerance)}"
        )
    solver = Solver(tree.classes, tree.tiers, tree.nodes, tree.payoffs)
    with progress_bar(progress) as report:
        exploitability = converge(solver, tolerance, max_iterations, report)
    return Strategy(tree, solver, exploitability, rng)


def converge(solver: Learner, tolerance: float, max_iterations: int, report: Report) -> float:
    """Iterate until the exploitability is small enough, and return it.

    A check costs more than an iteration, so each one is used to guess when the next is due.
    """
    due, needed, words = _FIRST_CHECK, math.inf, "Solving"
    while True:
        while solver.iterations < min(due, max_iterations):
            solver.iterate()
            report(solver.iterations / needed, words)
        solver.fill_in()
        exploitability = max(0.0, (solver.best_response(0) + solver.best_response(1)) / 2)
        if exploitability <= tolerance or solver.iterations == max_iterations:
            return exploitability
        # Exploitability falls no faster than with about the square of the iterations.
        needed = due * max(math.sqrt(exploitability / tolerance), 1.05)
        due = math.ceil(min(needed, 4 * due))
        words = f"Solving: exploitable by {exploitability:.2g} antes"
