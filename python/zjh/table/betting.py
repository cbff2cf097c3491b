"""Chips, turns and prices: the part of a game that everyone can see.

`Betting` decides what is legal and words every refusal. It is never given a card, so neither a
legal action nor an error can give one away.
"""

from collections.abc import Iterable, Mapping, Set

from zjh.errors import IllegalActionError, RulesError
from zjh.table.actions import LegalAction
from zjh.table.checks import number_within, quote, whole_number
from zjh.table.rules import Rules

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
        self.ante = rules.ante or self._cut_to_cap(max(1, shortest * rules.ante_percent // 100))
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
        """One call at `stake`."""
        return self._cut_to_cap(2 * stake if self.looked[seat] else stake, self.paid[seat])

    def compare_price(self, seat: int, target: int) -> int:
        rules = self.rules
        factor = rules.final_compare_factor if len(self.seats_in) == 2 else rules.compare_factor
        if not self.looked[target]:
            factor *= rules.blind_target_factor
        return self.bet_price(seat, self.stake * factor)

    def _cut_to_cap(self, price: int, paid: int = 0) -> int:
        return price if self.cap is None else min(price, self.cap - paid)

    # What is legal

    def bets_left(self, seat: int) -> int | None:
        return None if self.rules.max_bets is None else self.rules.max_bets - self.bets[seat]

    def legal_actions(self, seat: int) -> tuple[LegalAction, ...]:
        if self.actor is None or seat not in self.seats_in:
            return ()
        may_look = not self.looked[seat] and self.round > self.rules.blind_rounds
        if seat != self.actor:
            return (_LOOK,) if may_look and self.rules.look_out_of_turn else ()
        paying = self._paying_actions(seat) or [LegalAction("all_in", self.stacks[seat])]
        return (_LOOK, *paying, _FOLD) if may_look else (*paying, _FOLD)

    def _paying_actions(self, seat: int) -> list[LegalAction]:
        """The calls, raises and comparisons that are allowed and that the stack covers."""
        actions = []
        stack = self.stacks[seat]
        if self.bets_left(seat) != 0 and (price := self.bet_price(seat, self.stake)) <= stack:
            actions.append(LegalAction("call", price))
            lowest, highest = self.stake + 1, self._highest_stake(seat)
            if lowest <= highest:
                price = self.bet_price(seat, lowest)
                actions.append(LegalAction("raise_to", price, None, lowest, highest))
        if self._may_compare(seat):
            for target in sorted(self.seats_in):
                if target != seat and (price := self.compare_price(seat, target)) <= stack:
                    actions.append(LegalAction("compare", price, target))
        return actions

    def _highest_stake(self, seat: int) -> int:
        """The highest stake that is within the limit and that the player can pay for."""
        stack = self.stacks[seat]
        if self.max_stake is not None and self.bet_price(seat, self.max_stake) <= stack:
            return self.max_stake
        return stack // 2 if self.looked[seat] else stack

    def _may_compare(self, seat: int) -> bool:
        return (
            self.round >= self.rules.compare_from_round
            or len(self.seats_in) == 2
            or self.bets_left(seat) == 0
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
        return self._check_covered(seat, self.compare_price(seat, target))

    def check_all_in(self, seat: int) -> int:
        if actions := self._paying_actions(seat):
            raise IllegalActionError(
                "all_in_not_needed",
                f"seat {seat} can still {actions[0].kind}, so may not go all in",
            )
        return self.stacks[seat]

    def _check_bets_left(self, seat: int) -> None:
        if self.bets_left(seat) == 0:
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
    if not isinstance(stacks, Iterable) or isinstance(stacks, (str, bytes, Mapping, Set)):
        raise TypeError(f"stacks must list each seat's chips, not {quote(stacks)}")
    given = list(stacks)
    if not 2 <= len(given) <= rules.max_players:
        raise RulesError(f"these rules are for 2 to {rules.max_players} players, not {len(given)}")
    checked = tuple(whole_number(f"the stack of seat {s}", stack) for s, stack in enumerate(given))
    least = rules.ante or 1
    for seat, stack in enumerate(checked):
        if stack < least:
            raise RulesError(f"seat {seat} has {quote(stack)} chips, and the ante takes {least}")
    return checked


def _bad_stake(seat: int, stake: int, why: str) -> IllegalActionError:
    return IllegalActionError("bad_stake", f"seat {seat} can't raise to {quote(stake)}: {why}")
