"""The game as a PettingZoo environment, in which the agents take turns."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from zjh.errors import ZjhError, quote, whole_number
from zjh.strategy.spaces import Spaces
from zjh.table.game import Game
from zjh.table.rules import Rules
from zjh.table.shuffle import randomness

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError(
        "the environment needs PettingZoo: run `pip install pettingzoo`, "
        "or install zjh-fast with its [pettingzoo] extra"
    ) from error

_MODES = ("ansi", "human")
_LARGEST = float(np.finfo(np.float32).max)


def pettingzoo_env(rules: Rules, stacks: Iterable[int], *, render_mode: str | None = None) -> Any:
    """An AEC environment whose episode is one game. `docs/simulation.md` gives its spaces."""
    return OrderEnforcingWrapper(Environment(rules, stacks, render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    """`game` is the game under way, and `actions` says what each number of the action space is."""

    metadata: ClassVar = {"name": "zjh_v1", "render_modes": _MODES, "is_parallelizable": False}

    def __init__(self, rules: Rules, stacks: Iterable[int], render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_MODES):
            raise ZjhError(f"render_mode must be 'ansi', 'human' or None, not {quote(render_mode)}")
        self.render_mode = render_mode
        self._rng: random.Random | None = None  # the system's, so that forked workers differ
        self._spaces = Spaces(rules, stacks)
        self.game = Game(rules, self._spaces.stacks)
        self.possible_agents = [f"player_{seat}" for seat in range(len(self.game.stacks))]
        self.actions = self._spaces.actions[:]
        shape = (self._spaces.encoding.features,)
        self.action_spaces = {
            agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game. `options` may give its "dealer" and "hands"; the rest is drawn."""
        seeded, options = self._rng if seed is None else randomness(seed), options or {}
        rules, stacks, rng = self.game.rules, self.game.starting_stacks, randomness(seeded)
        dealer = options.get("dealer", rng.randrange(len(stacks)))
        self.game = Game(rules, stacks, dealer, hands=options.get("hands"), rng=rng)
        self._rng = seeded
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._catch_up()

    def step(self, action: int | None) -> None:
        """Act for `agent_selection`. A masked action is refused, and changes nothing."""
        if self.game.actor is None:
            self._was_dead_step(action)
            return
        step = self._spaces.step(self.game._betting, whole_number("the action", action))
        self.game._act(self.game.actor, *step)
        self._catch_up()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat = self.possible_agents.index(agent)
        game, encoding = self.game, self._spaces.encoding
        cards = game.all_hands()[seat] if seat in game._story().cards.seats_shown_to(seat) else ()
        row, mask = np.empty(encoding.features, np.float32), np.zeros(encoding.actions, np.int8)
        encoding.observe(game._betting, seat, cards, row, mask)
        return {"observation": row, "action_mask": mask}

    def render(self) -> str | None:
        """What a spectator sees, with a line for each seat."""
        if self.render_mode is None:
            return None
        view = self.game.view(None)
        lines = [f"round {view.round}, stake {view.stake}, pot {view.pot}"]
        for agent, seat in zip(self.possible_agents, view.seats, strict=True):
            state = ("looked" if seat.looked else "blind") if seat.is_in else "out"
            lines.append(f"{agent}: {state}, paid {seat.paid} {seat.hand or ''}".rstrip())
        text = "\n".join(lines)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _catch_up(self) -> None:
        game = self.game
        payoffs = game.payoffs or [0] * len(self.agents)
        self.rewards = {a: chips / game.ante for a, chips in zip(self.agents, payoffs, strict=True)}
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, game.is_over)
        self.agent_selection = self.agents[game.actor or 0]
        if self.render_mode == "human":
            self.render()
