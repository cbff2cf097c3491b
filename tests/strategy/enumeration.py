"""A strategy's value and best responses, found by playing `Game` with every pair of hands.

It shares no code with the solver: no classes of hand, no sweep and no flat tree.
"""

import copy
from itertools import combinations

import numpy as np
from msgspec.structs import replace

import zjh


class Enumeration:
    """Seat 0 acts first. A value is a vector over the hero's hands, in antes."""

    def __init__(self, rules, stacks, strategy, deck):
        self.rules, self.stacks, self.strategy = rules, stacks, strategy
        cards = np.array(list(combinations(deck, 3)), np.uint8)
        self.hands = [zjh.Hand(hand, jokers=True) for hand in cards.tolist()]
        masks = (1 << cards.astype(np.int64)).sum(axis=1)
        self.first, self.second = np.nonzero(masks[:, None] & masks == 0)
        evaluator = zjh.Evaluator(rules.ranking)
        kinds = evaluator.compare_batch(cards[self.first], cards[self.second]).astype(int)
        if rules.bonus:
            bonus = np.array([rules.bonus.get(evaluator.category(h), 0) for h in self.hands])
            kinds += 3 * (bonus[self.first] * (bonus.max() + 1) + bonus[self.second])
        # Deals of a kind end alike, so one game stands for them all.
        _, self.samples, kind_of_deal = np.unique(kinds, return_index=True, return_inverse=True)
        self.deals = np.zeros((len(self.samples), len(cards), len(cards)))
        self.deals[kind_of_deal, self.first, self.second] = 1 / len(kinds)
        self.policies = {}

    def value(self, hero, responds):
        games = [
            zjh.Game(self.rules, self.stacks, 1, hands=[self.hands[a], self.hands[b]])
            for a, b in zip(self.first[self.samples], self.second[self.samples], strict=True)
        ]
        return self.values(games, (), hero, responds, np.ones(len(self.hands))).sum()

    def values(self, games, history, hero, responds, reach):
        game = games[0]
        if game.is_over:
            met = reach @ self.deals if hero else self.deals @ reach
            return np.array([each.payoffs[hero] / game.ante for each in games]) @ met
        chances = self.policy(game, history)
        values = []
        for action, chance in zip(game.legal_actions(), chances, strict=True):
            after = [copy.copy(each) for each in games]
            for each in after:
                each.apply(game.actor, action)
            rival = reach if game.actor == hero else reach * chance
            values.append(self.values(after, (*history, action), hero, responds, rival))
        values = np.array(values)
        if game.actor != hero:
            return values.sum(axis=0)
        if not responds:
            return (chances * values).sum(axis=0)
        if game.view(hero).seats[hero].looked:
            return values.max(axis=0)
        return values[values.sum(axis=1).argmax()]

    def policy(self, game, history):
        """By action and hand, what the strategy says for the actor's view."""
        if history not in self.policies:
            view, events = game.view(game.actor), game.events(game.actor)
            views = [view]
            if view.seats[game.actor].looked:
                views = [holding(view, hand) for hand in self.hands]
            chances = [list(self.strategy.probabilities(v, events).values()) for v in views]
            self.policies[history] = np.array(chances).T
        return self.policies[history]


def holding(view, hand):
    seats = [replace(seat, hand=hand) if seat.seat == view.viewer else seat for seat in view.seats]
    return replace(view, seats=tuple(seats))
