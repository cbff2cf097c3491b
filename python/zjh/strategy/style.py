"""A kind of player, in a few numbers."""

from __future__ import annotations

import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

from zjh.errors import RulesError, ZjhError, quote
from zjh.strategy.core import deck_of
from zjh.table.checks import number_within
from zjh.table.events import Event
from zjh.table.moves import KINDS, LegalAction
from zjh.table.rules import Rules
from zjh.table.shuffle import randomness
from zjh.table.views import View
from zjh_fast.lookup import lookup_for
from zjh_fast.play.style import StylePolicy
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from zjh.strategy.vector import VectorEnv

_PRESETS: dict[str, dict[str, Any]] = {
    "tight": {},
    "loose": {"blind": 0.5, "plays": 0.65, "raises": 0.15, "compares": 0.25, "bluffs": 0.1},
    "aggressive": {
        "blind": 0.4,
        "plays": 0.45,
        "raises": 0.35,
        "compares": 0.2,
        "bluffs": 0.2,
        "blind_raises": 0.25,
        "shoves": 0.15,
    },
    "blind": {"blind": 0.9, "plays": 0.4, "compares": 0.15, "blind_raises": 0.1},
}
STYLE_NAMES = tuple(_PRESETS)
_MOST_PATIENCE = 10**9


@dataclass(frozen=True, kw_only=True)
class Style:
    """A policy that plays by its own hand and by chance. The core can run it.

    It plays legally under any rules. The defaults are the `tight` preset.

    Attributes:
        blind: The chance of staying blind on a turn.
        plays: The top share of hands that it keeps after a look. It folds the others.
        raises: The top share of hands that it plays as strong: it raises, and answers a shove.
        compares: The chance of challenging a random player on a turn, where that is legal.
        bluffs: The share of the hands below `plays` that it plays as strong ones.
        blind_raises: The chance of a raise in place of a blind call.
        shoves: The chance of a shove in place of a strong hand's bet, where that is legal.
        patience: After this round it always looks and compares, so that games end.
        ranking: The ranking to judge a hand by in a view that was read from JSON. The view of a
            `Game` or a `Table` brings its own.
    """

    blind: float = 0.2
    plays: float = 0.3
    raises: float = 0.1
    compares: float = 0.4
    bluffs: float = 0.05
    blind_raises: float = 0.0
    shoves: float = 0.02
    patience: int = 30
    ranking: Ranking | str = field(default="classic", repr=False)

    def __post_init__(self) -> None:
        values = vars(self)
        for name in (it.name for it in fields(Style) if it.type == "float"):
            if isinstance(values[name], bool) or not isinstance(values[name], Real):
                raise TypeError(f"{name} must be a number from 0 to 1, not {quote(values[name])}")
            if not 0 <= values[name] <= 1:
                raise RulesError(f"{name} must be from 0 to 1, not {quote(values[name])}")
            values[name] = float(values[name])
        values["patience"] = number_within("patience", self.patience, 0, _MOST_PATIENCE)
        values["ranking"] = lookup_for(self.ranking).ranking

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_policy"}

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Style:
        """Return the style "tight", "loose", "aggressive" or "blind", with any fields changed."""
        if name not in STYLE_NAMES:
            raise RulesError(f"there is no style {quote(name)}; there are: {', '.join(_PRESETS)}")
        return cls(**_PRESETS[name] | changes)

    def seeded(self, seed: int) -> Style:
        """Return the same style, with random numbers of its own that follow from the seed."""
        twin = copy.copy(self)
        vars(twin)["_rng"] = randomness(seed)
        return twin

    def __call__(self, view: View, events: Sequence[Event] = ()) -> dict[str, Any]:
        """Return the message for `apply`, from the actor's view. It needs no events."""
        if not isinstance(view, View):
            raise TypeError(f"a style needs game.view(seat) as it is, not {quote(view)}")
        if view.actor is None or view.viewer != view.actor:
            raise ZjhError(
                f"a style needs the actor's view, but the viewer is {view.viewer} "
                f"and the actor {view.actor}"
            )
        ranking, hand = vars(view).get("ranking", self.ranking), view.seats[view.actor].hand
        if hand is not None and not set(hand).issubset(ranking.deck):
            raise ZjhError(f"{hand} is not of this style's deck; give it the room's ranking=")
        message, rng = {"kind": "fold"}, self._random()
        for kind in self._policy.ranked_kinds(
            deck_of(ranking), hand, view.round, rng.getrandbits(64)
        ):
            offers = [action for action in view.legal_actions if action.kind == KINDS[kind]]
            if offers and (chosen := _message(offers, view, rng)):
                message = chosen
                break
        return message if view.game is None else {**message, "game": view.game, "turn": view.turn}

    def act(self, env: VectorEnv) -> NDArray[np.int64]:
        """Return its action in each game of a `VectorEnv`, for the seat that is to act.

        Its chances follow the seed from `seeded`, or else that of the environment.
        """
        from zjh.strategy.vector import VectorEnv

        if not isinstance(env, VectorEnv):
            raise TypeError(f"act needs a VectorEnv, not {quote(env)}")
        return env._choices(self._policy, vars(self).get("_rng"))

    def _in_core(self, rules: Rules) -> StylePolicy:
        return self._policy

    @cached_property
    def _policy(self) -> StylePolicy:
        return StylePolicy(self)

    def _random(self) -> random.Random:
        return randomness(vars(self).get("_rng"))


def _message(offers: list[LegalAction], view: View, rng: random.Random) -> dict[str, Any] | None:
    """Pick among the offers of one kind, as `next_stake` and `any_target` do in the core."""
    first = offers[0]
    if first.min_stake and first.max_stake:
        stake = max(first.min_stake, min(2 * view.stake, first.max_stake)) // view.ante * view.ante
        return {"kind": "raise_to", "stake": stake} if stake > view.stake else None
    if first.kind == "compare":
        return {"kind": "compare", "target": rng.choice(offers).target}
    return {"kind": first.kind}
