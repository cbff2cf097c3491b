"""An agent's actions and observation, which both environments share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from zjh.errors import IllegalActionError, RulesError, quote
from zjh.table.betting import COMPARE, Betting
from zjh.table.forms import checked_stacks, compiled_form
from zjh.table.moves import KINDS, ActionKind
from zjh.table.rules import Rules, checked_rules
from zjh_fast.play.vector import Encoding

_MOST_RAISES = 100


class Spaces:
    """`actions` says what each number means, and `model` is a game as each one starts."""

    def __init__(self, rules: Rules, stacks: Iterable[int]) -> None:
        self.stacks = checked_stacks(checked_rules(rules), stacks)
        self.form = compiled_form(rules, self.stacks)
        self.model = model = self.form.start(self.stacks, 0)
        if model.reason:
            raise RulesError("the antes reach the cap, which leaves nothing to decide")
        stakes = _raises(rules, model)
        self.encoding = Encoding(model.seats, stakes)
        self.actions: list[tuple[str, int | None]] = [
            *((kind, None) for kind in KINDS[:COMPARE]),
            *(("compare", steps) for steps in range(1, model.seats)),
            *(("raise_to", stake) for stake in stakes),
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return Spaces, (self.form.rules, self.stacks)

    def step(self, game: Betting, action: int) -> tuple[ActionKind, int]:
        """Return the kind of the actor's action, and its stake or target."""
        if not 0 <= action < len(self.actions):
            last = len(self.actions) - 1
            raise IllegalActionError(
                "unknown_action",
                f"there is no action {quote(action)}; they are 0 to {last}",
                chinese=f"没有 {quote(action)} 这个操作；可用的是 0 至 {last}",
            )
        kind, number = self.encoding.decode(game, action)
        return KINDS[kind], number


def _raises(rules: Rules, game: Betting) -> list[int]:
    """The stakes that an agent may raise to: the ladder, or else every whole number of antes."""
    rungs: Iterable[int] | None = rules.stakes
    if rungs is None:
        if not 0 < game.max_stake <= _MOST_RAISES * game.ante:
            raise RulesError(
                f"the environment needs stakes, or a max_stake_antes of at most {_MOST_RAISES}"
            )
        rungs = range(1, game.max_stake // game.ante + 1)
    return [rung * game.ante for rung in rungs if rung > 1]
