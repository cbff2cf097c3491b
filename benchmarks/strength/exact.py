"""Exact figures for a bot in a game of two, from the solver's tree with the bot's chances in it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import zjh
from zjh.strategy.solver import converge
from zjh.strategy.tree import Position, Tree
from zjh.table.betting import Betting
from zjh.table.forms import compiled_form
from zjh.table.moves import CODES
from zjh_fast.solve.cfr import Solver


class ExactGame:
    """All results are in antes a game, as a mean over the two seats."""

    def __init__(self, bot: zjh.Bot, rules: zjh.Rules, stacks: list[int]) -> None:
        self._bot, self._form = bot.with_rules(rules), compiled_form(rules, stacks)
        self._tree = tree = Tree(rules, stacks)
        _, firsts, self._by_class = np.unique(tree.classes.strengths, True, True)
        self._hands = [zjh.Hand(cards) for cards in tree.classes.cards[firsts].tolist()]
        self._chances = list(self._walk(0, tree.root, self._form.start(stacks, 1)))

    def best_gain(self) -> float:
        """Return what the best answer to the bot wins."""
        solver = self._solver()
        self._seat_bot(solver, 0, 1)
        return (solver.best_response(0) + solver.best_response(1)) / 2

    def loss_to_the_solver(self) -> float:
        """Return what the bot loses to the strategy that `solve` finds."""
        values = []
        for seat in (0, 1):
            converge(solver := self._solver(), 1e-3, 100_000, lambda share, words: None)
            self._seat_bot(solver, seat)
            values.append(solver.value())
        return (values[1] - values[0]) / 2

    def _solver(self) -> Solver:
        return Solver(self._tree.classes, self._tree.tiers, self._tree.nodes, self._tree.payoffs)

    def _seat_bot(self, solver: Solver, *seats: int) -> None:
        weights = solver.averages()
        for node, actor, chances in self._chances:
            if actor in seats:
                weights[node][:] = chances

    def _walk(
        self, node: int, position: Position, game: Betting
    ) -> Iterator[tuple[int, int, NDArray[np.float64]]]:
        """Yield each node with its actor, and the bot's weight for each action and class."""
        if not position.actions:
            return
        looked = game.looked[game.actor]
        rows = [self._row(position, game, hand) for hand in (self._hands if looked else [None])]
        yield node, game.actor, np.array(rows).T[:, self._by_class if looked else [0]]
        for action, child_node, child in position.branches(node):
            after = self._form.copy(game)
            if action is not None:
                number = action.min_stake or action.target or 0
                self._form.betting.play(after, game.actor, CODES[action.kind], number, action.cost)
            yield from self._walk(child_node, child, after)

    def _row(self, position: Position, game: Betting, hand: zjh.Hand | None) -> list[float]:
        moves = self._bot._network.chances(game, self._bot._deck, hand)
        chances = {(kind, number): chance for chance, kind, number in moves}
        row = [
            chances.get((CODES[it.kind], it.min_stake or it.target or 0), 0.0)
            for it in filter(None, position.actions)
        ]
        if None in position.actions:  # which is to stay blind
            row.append(max(0.0, 1 - row[0]))
        return row if any(row) else [1.0] * len(row)  # it never comes here
