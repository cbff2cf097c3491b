"""The game as a PettingZoo environment, in which the agents take turns."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from zjh.errors import IllegalActionError, RulesError, ZjhError, quote, whole_number
from zjh.table.checks import listed
from zjh.table.game import Game
from zjh.table.moves import LegalAction
from zjh.table.rules import Rules
from zjh.table.shuffle import randomness
from zjh.table.views import View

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
_CARDS = 54
_PLAIN_KINDS = ("fold", "look", "call", "all_in", "shove")
_MOST_RAISES = 100
_LARGEST = float(np.finfo(np.float32).max)


def pettingzoo_env(rules: Rules, stacks: Iterable[int], *, render_mode: str | None = None) -> Any:
    """An AEC environment whose episode is one game. `docs/strategy.md` gives its spaces."""
    return OrderEnforcingWrapper(Environment(rules, stacks, render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    """`game` is the game under way, and `actions` says what each number of the action space is."""

    metadata: ClassVar = {"name": "zjh_v0", "render_modes": _MODES, "is_parallelizable": False}

    def __init__(self, rules: Rules, stacks: Iterable[int], render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_MODES):
            raise ZjhError(f"render_mode must be 'ansi', 'human' or None, not {quote(render_mode)}")
        self.render_mode = render_mode
        self._rng = random.Random()
        self.game = Game(rules, listed("stacks", stacks))
        if self.game.is_over:
            raise RulesError("the antes reach the cap, which leaves nothing to decide")
        view = self.game.view(0)
        self.possible_agents = [f"player_{seat.seat}" for seat in view.seats]
        self.actions: list[tuple[str, int | None]] = [
            *((kind, None) for kind in _PLAIN_KINDS),
            *(("compare", steps) for steps in range(1, len(view.seats))),
            *(("raise_to", stake) for stake in _raises(rules, view)),
        ]
        shape = self._features(view).shape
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
        """Deal a new game. The dealer is `options["dealer"]`, or else is drawn at random."""
        if seed is not None:
            self._rng = randomness(seed)
        dealer = (options or {}).get("dealer", self._rng.randrange(len(self.possible_agents)))
        self.game = Game(self.game.rules, self.game.starting_stacks, dealer, rng=self._rng)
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
        number = whole_number("the action", action)
        if not 0 <= number < len(self.actions):
            raise IllegalActionError(
                "unknown_action",
                f"there is no action {quote(number)}; they are 0 to {len(self.actions) - 1}",
            )
        kind, argument = self.actions[number]
        message: dict[str, Any] = {"kind": kind}
        if kind == "raise_to":
            message["stake"] = argument
        elif argument is not None:
            message["target"] = self._seats_from(self.game.actor)[argument]
        self.game.apply(self.game.actor, message)
        self._catch_up()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat = self.possible_agents.index(agent)
        view = self.game.view(seat)
        legal = view.legal_actions if seat == view.actor else ()
        seats = self._seats_from(seat)
        mask = [any(_allows(each, *action, seats) for each in legal) for action in self.actions]
        return {"observation": self._features(view), "action_mask": np.array(mask, np.int8)}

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

    def _seats_from(self, seat: int) -> list[int]:
        """Every seat in the order of play, starting with this one."""
        count = len(self.possible_agents)
        step = 1 if self.game.rules.direction == "clockwise" else -1
        return [(seat + step * steps) % count for steps in range(count)]

    def _features(self, view: View) -> NDArray[np.float32]:
        viewer, ante = view.viewer or 0, view.ante
        cards = np.zeros(_CARDS)
        if hand := view.hands[viewer]:
            cards[list(hand.cards)] = 1
        features = [*cards, view.round, view.stake / ante, view.pot / ante]
        for number in self._seats_from(viewer):
            seat = view.seats[number]
            features += [seat.is_in, seat.looked, number == view.dealer, number == view.actor]
            features += [seat.paid / ante, seat.stack / ante]
            features += [-1 if seat.bets_left is None else seat.bets_left]
        return np.array(features, np.float32)


def _raises(rules: Rules, view: View) -> list[int]:
    """The stakes that an agent may raise to: the ladder, or else every whole number of antes."""
    rungs: Iterable[int] | None = rules.stakes
    if rungs is None:
        if view.max_stake is None or view.max_stake > _MOST_RAISES * view.ante:
            raise RulesError(
                f"the environment needs stakes, or a max_stake_antes of at most {_MOST_RAISES}"
            )
        rungs = range(1, view.max_stake // view.ante + 1)
    return [rung * view.ante for rung in rungs if rung > 1]


def _allows(legal: LegalAction, kind: str, argument: int | None, seats: list[int]) -> bool:
    if legal.kind != kind or argument is None:
        return legal.kind == kind
    if legal.min_stake is None or legal.max_stake is None:
        return legal.target == seats[argument]
    return legal.min_stake <= argument <= legal.max_stake
