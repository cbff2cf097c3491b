"""Where the chips go when a game ends."""

import operator
from typing import NamedTuple

from zjh.table.betting import Betting
from zjh.table.events import EventLog


class Result(NamedTuple):
    """How a game ended. The defaults describe one that has not."""

    reason: str | None = None
    winners: tuple[int, ...] = ()
    payoffs: tuple[int, ...] = ()
    rake: int = 0


def settle(
    betting: Betting, log: EventLog, reason: str, winners: list[int], matched: bool, bonus: int
) -> Result:
    """Empty the pot into the stacks.

    `winners` are in the order of play. With `matched`, the one winner takes from each player no
    more than they paid themselves. `bonus` is the chips that each other player then owes them.
    """
    pot = sum(betting.paid)
    if matched:
        pot -= _refund_above(betting.paid[winners[0]], betting, log)
    rake = _take_rake(pot, betting, log)
    _share(pot - rake, winners, betting, log)
    if bonus:
        _collect_bonus(bonus, winners[0], betting, log)
    payoffs = tuple(map(operator.sub, betting.stacks, betting.starting_stacks))
    return Result(reason, tuple(sorted(winners)), payoffs, rake)


def _refund_above(limit: int, betting: Betting, log: EventLog) -> int:
    refunded = 0
    for seat in betting.order:
        excess = betting.paid[seat] - limit
        if excess > 0:
            betting.stacks[seat] += excess
            refunded += excess
            log.add("refund", seat, excess)
    return refunded


def _take_rake(pot: int, betting: Betting, log: EventLog) -> int:
    rake = pot * betting.rules.rake_percent // 100
    if betting.rules.rake_cap is not None:
        rake = min(rake, betting.rules.rake_cap)
    if rake:
        log.add("rake", amount=rake)
    return rake


def _share(pot: int, winners: list[int], betting: Betting, log: EventLog) -> None:
    share, odd_chips = divmod(pot, len(winners))
    for place, seat in enumerate(winners):
        amount = share + 1 if place < odd_chips else share
        betting.stacks[seat] += amount
        log.add("win", seat, amount)


def _collect_bonus(bonus: int, winner: int, betting: Betting, log: EventLog) -> None:
    for seat in betting.order:
        if seat != winner:
            amount = min(bonus, betting.stacks[seat])
            betting.stacks[seat] -= amount
            betting.stacks[winner] += amount
            log.add("bonus", seat, amount, target=winner)
