"""A player for empty seats. It is given its own view and events, and nothing else of a game."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

from zjh.equity.single import odds
from zjh.errors import ZjhError, is_whole_number, quote, whole_number
from zjh.strategy.beliefs import read_beliefs
from zjh.strategy.outlook import Outlook
from zjh.table.events import Event
from zjh.table.moves import LegalAction
from zjh.table.rules import Rules
from zjh.table.views import View

# The chances of looking where staying blind is cheap, and where a rival has looked besides.
_CURIOSITY, _CURIOSITY_BESIDE_SEEN = 0.15, 0.85
_SLOW_PLAY = 0.8  # the chance of a call in place of a first-round raise, so calls aren't all weak
_NOISE = 0.02  # of the pot, added to each action's value, so that close choices vary
_PATIENT_ROUNDS = 12  # later it looks and compares, since some rules never end a game
_NEEDS = "a bot needs game.view(seat) and game.events(seat) as they are, not {}"


class Bot:
    """A policy for any `Rules`: `game.apply(seat, bot(game.view(seat), game.events(seat)))`.

    It keeps nothing between calls but its random numbers, so one bot can play many seats.
    """

    def __init__(self, rules: Rules, seed: int | None = None) -> None:
        if not isinstance(rules, Rules):
            raise TypeError(f"a bot needs the Rules of its games, not {quote(rules)}")
        self.rules = rules
        self._rng = random.Random(whole_number("seed", seed) if is_whole_number(seed) else seed)

    def seeded(self, seed: int) -> Bot:
        """The same bot with other random numbers."""
        return type(self)(self.rules, seed)

    def __call__(self, view: View, events: Sequence[Event]) -> dict[str, Any]:
        """The message for `apply`, from the actor's view and all their events so far."""
        if not isinstance(view, View) or not isinstance(events, Sequence):
            raise TypeError(_NEEDS.format(quote(events if isinstance(view, View) else view)))
        if events and not isinstance(events[0], Event):
            raise TypeError(_NEEDS.format(quote(events[0])))
        if view.actor is None or view.viewer != view.actor:
            raise ZjhError(
                f"a bot needs the actor's view, but the viewer is {view.viewer} "
                f"and the actor {view.actor}"
            )
        if [event.index for event in events] != list(range(view.event_count)):
            raise ZjhError(
                f"a bot needs all {view.event_count} events of the game, as from "
                f"game.events(seat), but got {len(events)}"
            )
        outlook = Outlook(self.rules, view, view.actor, read_beliefs(events, view.ante))
        action = self._choose(outlook, {action.kind: action for action in view.legal_actions})
        fields = {"kind": action.kind, "stake": action.min_stake, "target": action.target}
        if view.game is not None:
            fields |= {"game": view.game, "turn": view.turn}
        return {name: value for name, value in fields.items() if value is not None}

    def _choose(self, outlook: Outlook, by_kind: dict[str, LegalAction]) -> LegalAction:
        view, hand, rng = outlook.view, outlook.own.hand, self._rng
        call, is_patient = by_kind.get("call"), view.round <= _PATIENT_ROUNDS
        if "look" in by_kind:
            is_beside_seen = any(seat.looked for seat, _ in outlook.rivals)
            is_curious = rng.random() < (_CURIOSITY_BESIDE_SEEN if is_beside_seen else _CURIOSITY)
            if call and is_patient and not is_curious and outlook.is_cheap_blind(call.cost):
                return call
            return by_kind["look"]

        levels = [odds(hand, ranking=self.rules.ranking).share] if hand else outlook.blind_levels()
        choices = outlook.choices()
        if not is_patient and "compare" in by_kind:
            choices = [action for action in choices if action.kind == "compare"]
        values = [outlook.value(action, levels) + rng.uniform(0, _NOISE) for action in choices]
        if max(values) <= 0:
            return by_kind["fold"]
        best = choices[values.index(max(values))]
        opens = best.kind == "raise_to" and view.round == 1 and view.stake == view.ante
        return call if call and opens and rng.random() < _SLOW_PLAY else best
