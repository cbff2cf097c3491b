"""A player for empty seats. It is given its own view and events, and nothing else of a game."""

from __future__ import annotations

import copy
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from zjh import saving
from zjh.errors import RulesError, ZjhError, is_whole_number, quote, whole_number
from zjh.strategy import bot_file
from zjh.strategy.core import deck_of
from zjh.strategy.learning import LEAST_CHANCE
from zjh.table.events import Event
from zjh.table.forms import nearest_room
from zjh.table.moves import KINDS, LegalAction
from zjh.table.rules import RANKING_FIELDS, Rules, checked_rules
from zjh.table.shuffle import randomness
from zjh.table.views import View
from zjh_fast.bot.network import Network
from zjh_fast.bot.viewing import are_all, state_of
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from zjh.strategy.vector import VectorEnv

_LARGEST_POT = 2**45  # a larger one is counted in units of several chips
_NEEDS = "a bot needs game.view(seat) and game.events(seat) as they are, not {}"
_room_of = lru_cache(maxsize=64)(nearest_room)


class Bot:
    """A policy for any `Rules`: `game.apply(seat, bot(game.view(seat), game.events(seat)))`.

    It plays by the network that comes with zjh, and `train` makes a bot for one room. It keeps
    nothing between calls but its random numbers, so one bot can play many seats.

    Attributes:
        rules: The rules of its games.
    """

    _least_chance = LEAST_CHANCE

    def __init__(self, rules: Rules, seed: int | None = None) -> None:
        if not isinstance(rules, Rules):
            raise TypeError(f"a bot needs the Rules of its games, not {quote(rules)}")
        self._rng = _generator(seed)
        self._equip(rules, None)

    def _equip(self, rules: Rules, trained: bot_file.Weights | None) -> Bot:
        self.rules, self._trained = rules, trained
        self._weights = bot_file.shipped_weights() if trained is None else trained
        self._network = Network(self._weights, self._least_chance)
        self._room, self._deck = _room_of(rules), deck_of(rules.ranking)
        return self

    def __getstate__(self) -> dict[str, Any]:
        derived = ("_weights", "_network", "_room", "_deck")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._equip(self.rules, state.get("_trained"))

    def __repr__(self) -> str:
        return f"<Bot with {'the shipped' if self._trained is None else 'a trained'} network>"

    @classmethod
    def load(cls, path: saving.Path, seed: int | None = None) -> Bot:
        """Read a file that `save` wrote. It runs no code from the file.

        Raises:
            FileFormatError: The file is damaged, or is not a bot's file.
        """
        rules, weights = bot_file.read(path)
        return cls(rules, seed)._equip(rules, weights)

    def save(self, path: saving.Path) -> None:
        """Write the rules and the network. An old file is replaced only by a whole new one."""
        bot_file.write(path, self.rules, self._weights)

    def with_rules(self, rules: Rules) -> Bot:
        """Return a bot that plays by the same network in a room with these rules.

        Raises:
            RulesError: It was trained or loaded for another ranking.
        """
        self._check_ranking(checked_rules(rules).ranking)
        return self if rules is self.rules else copy.copy(self)._equip(rules, self._trained)

    def seeded(self, seed: int) -> Bot:
        """Return the same bot, with random numbers of its own that follow from the seed."""
        twin = copy.copy(self)
        twin._rng = _generator(seed)
        return twin

    def __call__(self, view: View, events: Sequence[Event]) -> dict[str, Any]:
        """Return the message for `apply`, from the actor's view and all their events so far."""
        moves, rest = self._moves(view, events), randomness(self._rng).random()
        for move in moves:
            if (rest := rest - move[0]) < 0:
                break
        offer, stake = _offer(view, move[1], move[2])
        message: dict[str, Any] = {"kind": offer.kind}
        if stake is not None:
            message["stake"] = stake
        elif offer.target is not None:
            message["target"] = offer.target
        if view.game is not None:
            message["game"], message["turn"] = view.game, view.turn
        return message

    def probabilities(self, view: View, events: Sequence[Event]) -> dict[LegalAction, float]:
        """Return the chance of each legal action of the viewer, whose turn it must be.

        Where one action stands for a range of stakes, it has the chance of a raise of any size.
        """
        moves = self._moves(view, events)
        chances, total = dict.fromkeys(view.legal_actions, 0.0), sum(move[0] for move in moves)
        for chance, kind, number in moves:
            chances[_offer(view, kind, number)[0]] += chance / total
        return chances

    def act(self, env: VectorEnv) -> NDArray[np.int64]:
        """Return its action in each game of a `VectorEnv`, for the seat that is to act.

        Its chances follow its own seed if it has one, or else that of the environment.
        """
        from zjh.strategy.vector import VectorEnv

        if not isinstance(env, VectorEnv):
            raise TypeError(f"act needs a VectorEnv, not {quote(env)}")
        return env._choices(self._in_core(env._spaces.form.rules), self._rng)

    def _in_core(self, rules: Rules) -> Network:
        self._check_ranking(rules.ranking)
        return self._network

    def _check_ranking(self, ranking: Ranking) -> None:
        """The shipped network was trained for every ranking."""
        for name in () if self._trained is None else RANKING_FIELDS:
            if (own := getattr(self.rules.ranking, name)) != (other := getattr(ranking, name)):
                raise RulesError(
                    f"this bot was trained for another ranking, whose {name} is {quote(own)} and "
                    f"not {quote(other)}; train one for these rules"
                )

    def _moves(self, view: View, events: Sequence[Event]) -> list[tuple[float, int, int]]:
        """Return the chance, the kind and the stake or target of each move that it may make."""
        if not isinstance(view, View) or not (type(events) is list or isinstance(events, Sequence)):
            raise TypeError(_NEEDS.format(quote(events if isinstance(view, View) else view)))
        if events and not isinstance(events[0], Event):
            raise TypeError(_NEEDS.format(quote(events[0])))
        if view.actor is None or view.viewer != view.actor or not view.legal_actions:
            raise ZjhError(
                f"a bot needs the actor's view, but the viewer is {view.viewer} "
                f"and the actor {view.actor}"
            )
        if not are_all(events, view.event_count):
            raise ZjhError(
                f"a bot needs all {view.event_count} events of the game, as from "
                f"game.events(seat), but got {len(events)}"
            )
        deck, unit = self._deck, 1 + view.pot // _LARGEST_POT
        if (ranking := vars(view).get("ranking", self.rules.ranking)) is not self.rules.ranking:
            self._check_ranking(ranking)
            deck = deck_of(ranking)
        game = state_of(self._room, view, events, unit)
        moves = self._network.chances(game, deck, view.seats[view.actor].hand)
        if unit == 1:
            return moves
        return [(it, kind, n * unit if KINDS[kind] == "raise_to" else n) for it, kind, n in moves]


def _generator(seed: int | None) -> random.Random | None:
    if seed is None:
        return None
    return random.Random(whole_number("seed", seed) if is_whole_number(seed) else seed)


def _offer(view: View, code: int, number: int) -> tuple[LegalAction, int | None]:
    """Return the view's action for a move, and the stake if it is a raise.

    Where huge amounts were rounded, the move itself may not be on offer, so take the nearest.
    """
    kind, offers = KINDS[code], view.legal_actions
    if kind == "raise_to":
        raises = [
            (offer, min(max(number, offer.min_stake), offer.max_stake))
            for offer in offers
            if offer.min_stake and offer.max_stake
        ]
        if raises:
            return min(raises, key=lambda it: abs(it[1] - number))
    for offer in offers:
        if offer.kind == kind and offer.target in (None, number):
            return offer, None
    return next(it for it in offers if it.kind != "raise_to"), None
