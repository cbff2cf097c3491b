"""Chips and turns: the part of a game that everyone can see.

`Betting` has no cards and no log, so it is cheap to copy and to step. It takes every action on
trust: `legality` says which may be taken, and at what price.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Literal

from zjh.errors import RulesError, quote
from zjh.table.checks import LARGEST_NUMBER, listed, number_within, savable_number
from zjh.table.moves import LegalAction, StepKind
from zjh.table.rules import Rules

Reason = Literal["fold", "compare", "all_in", "cap", "max_rounds", "shove", "void"]


class Betting:
    """The public state of one game, with the antes paid.

    After `play`, a comparison waits in `duel` until `decide` is told who lost it. The game is over
    when `actor` is None: then `reason` says why, and the pot goes to the best of `seats_in`.
    """

    def __init__(self, rules: Rules, stacks: Iterable[int], dealer: int) -> None:
        self.rules = rules
        self.starting_stacks = _checked_stacks(rules, stacks)
        players = len(self.starting_stacks)
        self.dealer = number_within("the dealer's seat", dealer, 0, players - 1)
        self.order = _order_of_play(players, self.dealer, rules.direction)

        shortest = min(self.starting_stacks)
        self.cap = shortest if isinstance(rules.cap, str) else rules.cap
        ante = rules.ante or max(1, shortest * rules.ante_percent // 100)
        self.ante = ante = ante if self.cap is None else min(ante, self.cap)
        antes = rules.max_stake_antes
        self.max_stake = min(ante * antes, LARGEST_NUMBER) if antes else self.cap
        self.ladder = tuple([ante * rung for rung in rules.stakes]) if rules.stakes else ()

        self.stacks = [stack - ante for stack in self.starting_stacks]
        self.paid = [ante] * players
        self.bets = [0] * players
        self.looked = [False] * players
        self.seats_in = list(self.order)  # in the order of play
        # The same two as a bit for each seat, which pick out the comparisons on offer quickly.
        self.looked_mask, self.in_mask = 0, (1 << players) - 1
        self.stake = ante
        self.actor: int | None = self.order[0]
        self.turn = 0
        self.round = 1
        self.reason: Reason | None = None

        self.duel: tuple[int, int] | None = None  # the challenger and the target
        self.all_in_by: int | None = None  # while that player has not lost
        self.shove_price: int | None = None
        self.shoved: tuple[int, ...] = ()
        self.left: tuple[int, ...] = ()
        self.shown: tuple[int, ...] = ()
        if ante == self.cap:
            self._end("cap", ends_turn=False)

    def copy(self) -> Betting:
        twin = Betting.__new__(Betting)
        twin.__dict__ = self.__dict__.copy()
        twin.stacks, twin.paid, twin.bets = self.stacks[:], self.paid[:], self.bets[:]
        twin.looked, twin.seats_in = self.looked[:], self.seats_in[:]
        return twin

    @property
    def pot(self) -> int:
        return 0 if self.actor is None else sum(self.paid)

    def take(self, action: LegalAction) -> None:
        """Play one of the actor's legal actions; a raise goes to its lowest stake."""
        assert self.actor is not None
        self.play(self.actor, action.kind, action.cost, action.min_stake or action.target or 0)

    def play(self, seat: int, kind: StepKind, cost: int = 0, number: int = 0) -> None:
        """Pay for an action and carry it out. `number` is a raise's stake, or the target."""
        if cost:
            self.stacks[seat] -= cost
            self.paid[seat] += cost
        if kind == "compare":
            self.duel = seat, number
        elif kind == "call" or kind == "raise_to":
            self.bets[seat] += 1
            self.stake = number or self.stake
            self._pass_turn(seat, self.seats_in.index(seat) + 1)
        elif kind == "look":
            self.looked[seat] = True
            self.looked_mask |= 1 << seat
        elif kind == "fold" or kind == "forfeit":
            self._put_out(seat)
        elif kind == "all_in":
            self.all_in_by = seat
            self._challenge_next(seat)
        elif kind == "shove":
            self.shove_price = cost
            self.shoved += (seat,)
            self._pass_turn(seat, self.seats_in.index(seat) + 1)
        elif kind == "leave":
            self.left += (seat,)
            if seat in self.seats_in:
                self._put_out(seat)
        elif kind == "show":
            self.shown += (seat,)

    def decide(self, loser: int) -> None:
        """Settle `duel`. An all-in that wins it may start the next one."""
        assert self.duel is not None
        challenger, seats_in = self.duel[0], self.seats_in
        reason: Reason = "compare" if self.all_in_by is None else "all_in"
        self.duel = None
        place = seats_in.index(loser)
        del seats_in[place]
        self.in_mask ^= 1 << loser
        if loser == challenger:
            self.all_in_by = None
        if len(seats_in) == 1:
            self._end(reason)
        elif self.all_in_by is not None:
            self._challenge_next(challenger)
        else:
            following = place if loser == challenger else seats_in.index(challenger) + 1
            self._pass_turn(challenger, following)

    def void(self) -> None:
        self._end("void", ends_turn=False)

    def _challenge_next(self, seat: int) -> None:
        seats_in = self.seats_in
        self.duel = seat, seats_in[(seats_in.index(seat) + 1) % len(seats_in)]

    def _put_out(self, seat: int) -> None:
        place = self.seats_in.index(seat)
        del self.seats_in[place]
        self.in_mask ^= 1 << seat
        if len(self.seats_in) == 1:
            self._end("fold", ends_turn=seat == self.actor)
        elif seat == self.actor:
            self._pass_turn(seat, place)

    def _pass_turn(self, seat: int, place: int) -> None:
        """End the turn of `seat`, with two or more still in. The next is at `place` among them."""
        next_round = self.round
        if place == len(self.seats_in):
            place, next_round = 0, next_round + 1
        actor, last_round = self.seats_in[place], self.rules.max_rounds
        if self.shoved:
            if actor in self.shoved:  # the shove has gone all the way round
                return self._end("shove")
        elif self.paid[seat] == self.cap:
            return self._end("cap")
        elif last_round is not None and next_round > last_round:
            return self._end("max_rounds")
        self.actor, self.round = actor, next_round
        self.turn += 1

    def _end(self, reason: Reason, *, ends_turn: bool = True) -> None:
        self.reason, self.actor = reason, None
        self.turn += ends_turn


@cache
def _order_of_play(players: int, dealer: int, direction: str) -> tuple[int, ...]:
    step = 1 if direction == "clockwise" else -1
    return tuple((dealer + step * place) % players for place in range(1, players + 1))


def _checked_stacks(rules: Rules, stacks: Iterable[int]) -> tuple[int, ...]:
    checked = listed("stacks", stacks)
    if not 2 <= len(checked) <= rules.max_players:
        raise RulesError(
            f"these rules are for 2 to {rules.max_players} players, not {len(checked)}"
        )
    least = rules.ante or 1
    for seat, stack in enumerate(checked):
        if type(stack) is not int or stack < least or stack > LARGEST_NUMBER:
            stack = checked[seat] = savable_number(f"the stack of seat {seat}", stack)
            if stack < least and not rules.credit:
                raise RulesError(
                    f"seat {seat} has {quote(stack)} chips, and the ante takes {quote(least)}"
                )
    return tuple(checked)
