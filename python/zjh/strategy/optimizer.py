"""Turns gradients into changes of a network's weights, by the method called SOAP.

It is Adam, applied to each matrix in the basis of its gradients' principal axes. The inputs of a
layer are much alike from game to game, and so are the outputs for neighbouring levels of hand. In
that basis, the small differences that mark a rare situation are learned as fast as the common part.
"""

import numpy as np

from zjh.strategy.bot_file import Weights
from zjh_fast.bot.network import SHAPE

# The share of each running mean that is kept when a new gradient is added to it.
_MEAN_KEPT, _SQUARE_KEPT, _SPREAD_KEPT = 0.8, 0.99, 0.99
_DECAY = 0.003  # of the weights, against the rate
_TINY = 1e-20  # keeps the means of unused weights from becoming slow subnormal numbers
_EARLY_TURNS = (5, 15, 40)  # the steps at which the axes are found first
_STEPS_BETWEEN_TURNS, _STEPS_BETWEEN_SPREADS = 100, 4


class Optimizer:
    """Changes `weights` in place, and clears `gradient` each time."""

    def __init__(self, weights: Weights, gradient: Weights) -> None:
        self._weights, self._gradient = weights.reshape(SHAPE), gradient.reshape(SHAPE)
        self._mean, self._square = np.zeros((2, *SHAPE), np.float32)
        # These two have a part for the rows of each matrix, and then one for the columns.
        self._spreads = np.zeros((2, *SHAPE), np.float32)
        self._axes = self._spreads + np.eye(SHAPE[-1], dtype=np.float32)
        self._steps = 0

    def step(self, rate: float) -> None:
        """Move uphill, by about `rate` along each axis."""
        self._steps += 1
        if self._steps <= _EARLY_TURNS[-1] or self._steps % _STEPS_BETWEEN_SPREADS == 0:
            self._add_to_spreads()
        if self._steps in _EARLY_TURNS or self._steps % _STEPS_BETWEEN_TURNS == 0:
            mean = self._from_axes(self._mean)
            self._axes = np.linalg.eigh(self._spreads)[1]
            self._mean = self._onto_axes(mean)
        slopes = self._onto_axes(self._gradient)
        self._mean += (1 - _MEAN_KEPT) * (slopes - self._mean) + _TINY
        self._square += max(1 - _SQUARE_KEPT, 1 / self._steps) * (slopes**2 - self._square) + _TINY
        self._weights *= 1 - rate * _DECAY
        self._weights += self._from_axes(rate * self._mean / (np.sqrt(self._square) + 1e-3))
        self._gradient[:] = 0

    def _add_to_spreads(self) -> None:
        transposed = _transposed(self._gradient).copy()
        self._spreads *= _SPREAD_KEPT
        self._spreads[0] += self._gradient @ transposed + _TINY
        self._spreads[1] += transposed @ self._gradient + _TINY

    def _onto_axes(self, matrices: Weights) -> Weights:
        turned: Weights = _transposed(self._axes[0]) @ matrices @ self._axes[1]
        return turned

    def _from_axes(self, matrices: Weights) -> Weights:
        turned: Weights = self._axes[0] @ matrices @ _transposed(self._axes[1])
        return turned


def _transposed(matrices: Weights) -> Weights:
    return matrices.swapaxes(1, 2)
