"""What each of the actor's choices is worth, in pots gained over folding.

It looks one round ahead, and supposes that a comparison then settles the game. The prices of that
future are estimates: what is legal now comes from the view.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from zjh.strategy.beliefs import Belief
from zjh.table.moves import LegalAction
from zjh.table.rules import Rules
from zjh.table.views import SeatView, View

_FINISHING = 0.55  # the part of the last comparison's price that the actor expects to pay
_COLLECTING = 0.4  # the part of the rivals' next bets that the actor counts on
_BLIND_OPTIMISM = 2  # staying blind also keeps later prices low
_BLIND_LEVELS = 4  # hands that stand for all that a blind player may hold
_RAISE_FACTORS = (2, 4, 10)
_MOST_TARGETS = 4


class Outlook:
    def __init__(self, rules: Rules, view: View, seat: int, beliefs: Mapping[int, Belief]) -> None:
        self.rules, self.view = rules, view
        self.own, self.image = view.seats[seat], beliefs[seat]
        self.rivals = [(s, beliefs[s.seat]) for s in view.seats if s.is_in and s.seat != seat]
        self.worths = {rival.seat: belief.worth for rival, belief in self.rivals}
        self.field = sum(self.worths.values())
        self.after_rake = 1 - float(rules.rake_percent) / 100

    def is_cheap_blind(self, cost: int) -> bool:
        share = self.image.best_of / (self.image.best_of + self.field)
        return cost / self.view.pot <= _BLIND_OPTIMISM * share

    def blind_levels(self) -> list[float]:
        root = 1 / self.image.best_of
        return [((step + 0.5) / _BLIND_LEVELS) ** root for step in range(_BLIND_LEVELS)]

    def choices(self) -> list[LegalAction]:
        """Every way to stay in, but only a few of the raises and comparisons."""
        actions = self.view.legal_actions
        comparisons = [action for action in actions if action.kind == "compare"]
        comparisons.sort(key=lambda action: action.cost)
        others = [action for action in actions if action.kind in ("call", "all_in", "shove")]
        return [*others, *self._raises(), *comparisons[:_MOST_TARGETS]]

    def _raises(self) -> list[LegalAction]:
        offers = [
            (action, action.min_stake, action.max_stake)
            for action in self.view.legal_actions
            if action.min_stake and action.max_stake
        ]
        raises = {}
        for factor in _RAISE_FACTORS if offers else ():
            wish = factor * self.view.stake
            action, least, most = next((o for o in reversed(offers) if o[1] <= wish), offers[0])
            stake = min(max(wish, least), most)
            raises[stake] = replace(action, cost=self._price(self.own, stake), min_stake=stake)
        return list(raises.values())

    def value(self, action: LegalAction, levels: Sequence[float]) -> float:
        """The mean over the levels that the actor may hold."""
        return sum([self._value_at(level, action) for level in levels]) / len(levels)

    def _value_at(self, level: float, action: LegalAction) -> float:
        view, total = self.view, self.own.paid + action.cost
        if action.kind == "all_in" and self.rules.all_in_wins == "matched":
            prize = sum(min(seat.paid, total) for seat in view.seats)
            return self._showdown(level, action.cost, prize)
        is_last = action.kind == "all_in" or (action.kind == "compare" and len(self.rivals) == 1)
        if is_last or (total == view.cap and action.kind != "shove"):
            return self._showdown(level, action.cost, view.pot)
        return self._play_on(level, action)

    def _showdown(self, level: float, cost: int, prize: int) -> float:
        wins = math.prod([belief.below(level) for _, belief in self.rivals])
        return wins * self.after_rake * ((prize + cost) / self.view.pot) - cost / self.view.pot

    def _play_on(self, level: float, action: LegalAction) -> float:
        pot, stake = self.view.pot, action.min_stake or self.view.stake
        is_shove = action.kind == "shove"
        field = self.field + self._image_after(action).worth
        survives = wins = 1.0
        collected = 0.0
        for seat, belief in self.rivals:
            below = belief.below(level)
            if seat.seat == action.target or seat.shoved:
                wins *= below
                survives = below
                continue
            seen = action.cost if is_shove else self._price(seat, stake, looked=True)
            price = seen / (pot + action.cost + seen)
            folds, pays = belief.response(level, price, field - self.worths[seat.seat])
            blind = 0 if seat.looked or is_shove else belief.stays_blind
            beaten = blind * below + (1 - blind) * (folds + pays)
            paid = (1 - blind) * pays * (seen / pot)
            paid += blind * below * (self._price(seat, stake) / pot) if blind else 0
            wins *= beaten
            collected += paid / (beaten or 1)
        cost = action.cost / pot
        if is_shove:
            return wins * self.after_rake * (1 + collected + cost) - cost
        gain = wins * self.after_rake * (1 + _COLLECTING * collected + cost) - cost
        if self.view.round == self.rules.max_rounds:
            return gain
        finish = self._price(self.own, stake * self.rules.final_compare_factor, spent=action.cost)
        return gain - (survives - wins) * _FINISHING * (finish / pot)

    def _image_after(self, action: LegalAction) -> Belief:
        """How the actor's range will look to the others."""
        if not self.own.looked:
            return self.image
        view = self.view
        price = action.cost / (view.pot + action.cost)
        return self.image.after(action.kind, price, self.field, view.stake > view.ante)

    def _price(self, seat: SeatView, stake: int, looked: bool = False, spent: int = 0) -> int:
        price = stake * self.rules.seen_factor if looked or seat.looked else stake
        if self.rules.limit_prices and self.view.max_stake is not None:
            price = min(price, self.view.max_stake)
        if self.view.cap is not None:
            price = min(price, self.view.cap - seat.paid - spent)
        return price if self.rules.credit else min(price, seat.stack - spent)
