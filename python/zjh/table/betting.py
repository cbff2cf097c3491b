"""Chips, turns and prices: the part of a game that everyone can see.

`Betting` decides what is legal and words every refusal. It is never given a card, so neither a
legal action nor an error can give one away.
"""

from collections.abc import Iterable
from functools import lru_cache

from zjh.errors import IllegalActionError, RulesError, quote
from zjh.table.actions import LegalAction
from zjh.table.checks import listed, number_within, whole_number
from zjh.table.rules import Rules

# Listing actions is the busiest job here, and the same few immutable values come up all the time.
_action = lru_cache(maxsize=4096)(LegalAction)
_LOOK = LegalAction("look")
_FOLD = LegalAction("fold")


class Betting:
    """The public state of one game, with the antes paid. The `check_` methods change nothing."""

    def __init__(self, rules: Rules, stacks: Iterable[int], dealer: int) -> None:
        self.rules = rules
        self.starting_stacks = _checked_stacks(rules, stacks)
        players = len(self.starting_stacks)
        self.dealer = number_within("the dealer's seat", dealer, 0, players - 1)
        step = 1 if rules.direction == "clockwise" else -1
        self.order = [(self.dealer + step * place) % players for place in range(1, players + 1)]

        shortest = min(self.starting_stacks)
        self.cap = shortest if isinstance(rules.cap, str) else rules.cap
        ante = rules.ante or max(1, shortest * rules.ante_percent // 100)
        self.ante = ante if self.cap is None else min(ante, self.cap)
        self.max_stake = self.ante * rules.max_stake_antes if rules.max_stake_antes else self.cap

        self.stacks = [stack - self.ante for stack in self.starting_stacks]
        self.paid = [self.ante] * players
        self.bets = [0] * players
        self.looked = [False] * players
        self.seats_in = list(self.order)  # in the order of play
        self.stake = self.ante
        self.actor: int | None = self.order[0]
        self.turn = 0
        self.round = 1

    @property
    def pot(self) -> int:
        return 0 if self.actor is None else sum(self.paid)

    # Prices

    def bet_price(self, seat: int, stake: int) -> int:
        """One call at `stake`, cut to what the player has left below the cap."""
        price = 2 * stake if self.looked[seat] else stake
        if self.cap is not None and self.paid[seat] + price > self.cap:
            return self.cap - self.paid[seat]
        return price

    def _compare_prices(self, seat: int) -> tuple[int, int]:
        """The prices against a blind target and against one who has looked."""
        rules = self.rules
        factor = rules.final_compare_factor if len(self.seats_in) == 2 else rules.compare_factor
        stake = self.stake * factor
        return self.bet_price(seat, stake * rules.blind_target_factor), self.bet_price(seat, stake)

    # What is legal

    def bets_left(self, seat: int) -> int | None:
        return None if self.rules.max_bets is None else self.rules.max_bets - self.bets[seat]

    def legal_actions(self, seat: int) -> tuple[LegalAction, ...]:
        may_look = not self.looked[seat] and self.round > self.rules.blind_rounds
        if seat != self.actor:
            playing = self.actor is not None and seat in self.seats_in
            return (_LOOK,) if playing and may_look and self.rules.look_out_of_turn else ()
        paying = self._paying_actions(seat) or [_action("all_in", self.stacks[seat])]
        return (_LOOK, *paying, _FOLD) if may_look else (*paying, _FOLD)

    def _paying_actions(self, seat: int) -> list[LegalAction]:
        """The calls, raises and comparisons that are allowed and that the stack covers."""
        actions = []
        stack, stake = self.stacks[seat], self.stake
        if (
            self.bets[seat] != self.rules.max_bets
            and (price := self.bet_price(seat, stake)) <= stack
        ):
            actions.append(_action("call", price))
            highest = self.max_stake
            if highest is None or self.bet_price(seat, highest) > stack:
                highest = stack // 2 if self.looked[seat] else stack
            if highest > stake:
                price = self.bet_price(seat, stake + 1)
                actions.append(_action("raise_to", price, None, stake + 1, highest))
        if self._may_compare(seat):
            prices, looked = self._compare_prices(seat), self.looked
            for target in sorted(self.seats_in):
                if target != seat and (price := prices[looked[target]]) <= stack:
                    actions.append(_action("compare", price, target))
        return actions

    def _may_compare(self, seat: int) -> bool:
        return (
            self.round >= self.rules.compare_from_round
            or len(self.seats_in) == 2
            or self.bets[seat] == self.rules.max_bets
        )

    # Refusals. Each check of a paying action returns its price.

    def check_seat(self, seat: int) -> int:
        seat = whole_number("the seat", seat)
        if not 0 <= seat < len(self.stacks):
            raise IllegalActionError(
                "no_such_seat",
                f"there is no seat {quote(seat)}; the seats are 0 to {len(self.stacks) - 1}",
            )
        return seat

    def check_running(self) -> None:
        if self.actor is None:
            raise IllegalActionError("game_over", "the game is over")

    def check_in(self, seat: int) -> int:
        seat = self.check_seat(seat)
        self.check_running()
        if seat not in self.seats_in:
            raise IllegalActionError("player_out", f"seat {seat} is out of this game")
        return seat

    def check_turn(self, seat: int) -> int:
        if type(seat) is int and seat == self.actor:
            return seat
        seat = self.check_in(seat)
        if seat != self.actor:
            raise IllegalActionError(
                "not_your_turn", f"it is the turn of seat {self.actor}, not of seat {seat}"
            )
        return seat

    def check_look(self, seat: int) -> None:
        if self.looked[seat]:
            raise IllegalActionError("already_looked", f"seat {seat} has already looked")
        if self.round <= self.rules.blind_rounds:
            raise IllegalActionError(
                "too_early", f"seat {seat} may not look before round {self.rules.blind_rounds + 1}"
            )

    def check_call(self, seat: int) -> int:
        self._check_bets_left(seat)
        return self._check_covered(seat, self.bet_price(seat, self.stake))

    def check_raise(self, seat: int, stake: int) -> int:
        self._check_bets_left(seat)
        if stake <= self.stake:
            raise _bad_stake(seat, stake, f"the stake is already {self.stake}")
        if self.max_stake is not None and stake > self.max_stake:
            raise _bad_stake(seat, stake, f"the limit is {self.max_stake}")
        return self._check_covered(seat, self.bet_price(seat, stake))

    def check_compare(self, seat: int, target: int) -> int:
        if target == seat or target not in self.seats_in:
            raise IllegalActionError(
                "bad_target",
                f"seat {seat} can't compare with seat {quote(target)}: "
                "the target must be another player who is in",
            )
        if not self._may_compare(seat):
            raise IllegalActionError(
                "too_early",
                f"seat {seat} may not compare before round {self.rules.compare_from_round}",
            )
        return self._check_covered(seat, self._compare_prices(seat)[self.looked[target]])

    def check_all_in(self, seat: int) -> int:
        if actions := self._paying_actions(seat):
            raise IllegalActionError(
                "all_in_not_needed",
                f"seat {seat} can still {actions[0].kind}, so may not go all in",
            )
        return self.stacks[seat]

    def _check_bets_left(self, seat: int) -> None:
        if self.bets[seat] == self.rules.max_bets:
            raise IllegalActionError(
                "no_bets_left", f"seat {seat} has reached the limit of {self.rules.max_bets} bets"
            )

    def _check_covered(self, seat: int, price: int) -> int:
        if price > self.stacks[seat]:
            raise IllegalActionError(
                "not_enough_chips",
                f"that costs {quote(price)}, and seat {seat} has {self.stacks[seat]}",
            )
        return price

    # Changes

    def pay(self, seat: int, price: int) -> None:
        self.stacks[seat] -= price
        self.paid[seat] += price

    def others_in(self, seat: int) -> list[int]:
        """The others who are in, in the order in which they play after `seat`, who is in."""
        place = self.seats_in.index(seat)
        return self.seats_in[place + 1 :] + self.seats_in[:place]

    def next_turn(self, seat: int) -> tuple[int, int]:
        """Who acts after `seat`, who may be out by now, and in which round."""
        for later in self.order[self.order.index(seat) + 1 :]:
            if later in self.seats_in:
                return later, self.round
        return self.seats_in[0], self.round + 1


def _checked_stacks(rules: Rules, stacks: Iterable[int]) -> tuple[int, ...]:
    checked = listed("stacks", stacks)
    if not 2 <= len(checked) <= rules.max_players:
        raise RulesError(
            f"these rules are for 2 to {rules.max_players} players, not {len(checked)}"
        )
    least = rules.ante or 1
    for seat, stack in enumerate(checked):
        if type(stack) is not int:
            stack = checked[seat] = whole_number(f"the stack of seat {seat}", stack)
        if stack < least:
            raise RulesError(f"seat {seat} has {quote(stack)} chips, and the ante takes {least}")
    return tuple(checked)


def _bad_stake(seat: int, stake: int, why: str) -> IllegalActionError:
    return IllegalActionError("bad_stake", f"seat {seat} can't raise to {quote(stake)}: {why}")
