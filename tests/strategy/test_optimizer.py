"""The optimizer fits a layer whose inputs are much alike, as those of the bot's network are."""

import numpy as np

from zjh.strategy.optimizer import Optimizer
from zjh_fast.bot.network import SHAPE


def error_after_fitting():
    rng, width = np.random.default_rng(1), SHAPE[-1]
    axes = np.linalg.qr(rng.standard_normal((width, width)))[0]
    mixing = axes * np.geomspace(1, 30, width)
    right = rng.standard_normal(SHAPE) * 0.2
    weights, gradient = np.zeros((2, *SHAPE), np.float32)
    optimizer = Optimizer(weights, gradient)
    for rate in np.geomspace(0.02, 0.002, 300):
        inputs = mixing @ rng.standard_normal((width, 256))
        gradient += inputs @ inputs.T @ (right - weights)
        optimizer.step(float(rate))
        assert not gradient.any()
    return np.linalg.norm(weights - right) / np.linalg.norm(right)


def test_finding_the_axes_beats_plain_adam(monkeypatch):
    with_axes = error_after_fitting()
    monkeypatch.setattr(np.linalg, "eigh", lambda spreads: (None, 0 * spreads + np.eye(SHAPE[-1])))
    assert with_axes < 0.9 * error_after_fitting() < 0.5


def test_a_gradient_of_zero_leaves_the_weights_nearly_as_they_were():
    weights = np.ones(SHAPE, np.float32)
    optimizer = Optimizer(weights, np.zeros(SHAPE, np.float32))
    for _ in range(50):
        optimizer.step(0.001)
    assert np.allclose(weights, 1, atol=0.001)
