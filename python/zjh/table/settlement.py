"""Where the chips go when a game ends."""

import operator
from collections.abc import Sequence
from typing import Literal, NamedTuple

from zjh.table.betting import Betting, Reason
from zjh_fast.category import Category

TransferKind = Literal["refund", "rake", "win", "bonus"]
# The kind, the seat (None for the rake), the chips, and who collects a bonus.
Transfer = tuple[TransferKind, int | None, int, int | None]


class Result(NamedTuple):
    """How a game ended. The defaults describe one that has not."""

    reason: Reason | None = None
    winners: tuple[int, ...] = ()
    payoffs: tuple[int, ...] = ()
    rake: int = 0
    stacks: Sequence[int] = ()
    transfers: Sequence[Transfer] = ()
    collectors: Sequence[int] = ()  # of a bonus


def settle(betting: Betting, winners: Sequence[int], categories: Sequence[Category] = ()) -> Result:
    """The payout of a game that is over. `betting` is left as it is.

    `winners` are in the order of play, and none for a void game. `categories` are those of the
    hands, by seat, and matter only to a bonus.
    """
    stacks = betting.stacks[:]
    transfers: list[Transfer] = []
    pot = sum(betting.paid)
    if betting.all_in_by is not None or not winners:
        pot -= _refund(betting, winners, stacks, transfers)
    before_the_pot = stacks[:]

    # With no winners, what is left is what those who left a void game had paid.
    rake = _rake(betting, winners, pot) if winners else pot
    if rake:
        transfers.append(("rake", None, rake, None))
    for place, seat in enumerate(winners):
        share, odd_chips = divmod(pot - rake, len(winners))
        amount = share + 1 if place < odd_chips else share
        stacks[seat] += amount
        transfers.append(("win", seat, amount, None))

    collectors = _collectors(betting, winners, categories) if categories else ()
    for seat in collectors:
        _collect_bonus(betting, seat, categories[seat], before_the_pot[seat], stacks, transfers)
    payoffs = tuple(map(operator.sub, stacks, betting.starting_stacks))
    return Result(
        betting.reason, tuple(sorted(winners)), payoffs, rake, stacks, transfers, collectors
    )


def _refund(
    betting: Betting, winners: Sequence[int], stacks: list[int], transfers: list[Transfer]
) -> int:
    """Give back what the winner of an all-in did not match, or in a void game everything."""
    if winners and betting.rules.all_in_wins == "pot":
        return 0
    matched = betting.paid[winners[0]] if winners else 0
    refunded = 0
    for seat in betting.order:
        excess = betting.paid[seat] - matched
        if excess > 0 and seat not in betting.left:
            stacks[seat] += excess
            refunded += excess
            transfers.append(("refund", seat, excess, None))
    return refunded


def _rake(betting: Betting, winners: Sequence[int], pot: int) -> int:
    rules = betting.rules
    if not rules.rake_percent:
        return 0
    if rules.rake_on == "winnings":
        pot -= sum(betting.paid[seat] for seat in winners)
    rake = pot * round(rules.rake_percent * 100) // 10_000
    return rake if rules.rake_cap is None else min(rake, rules.rake_cap)


def _collectors(
    betting: Betting, winners: Sequence[int], categories: Sequence[Category]
) -> list[int]:
    rules = betting.rules
    if not winners or (rules.bonus_to == "winner" and len(winners) > 1):
        return []
    seats = winners if rules.bonus_to == "winner" else betting.order
    return [seat for seat in seats if categories[seat] in rules.bonus and seat not in betting.left]


def _collect_bonus(
    betting: Betting,
    collector: int,
    category: Category,
    own_stack: int,
    stacks: list[int],
    transfers: list[Transfer],
) -> None:
    rules = betting.rules
    bonus = rules.bonus[category] * (betting.ante if rules.bonus_unit == "antes" else 1)
    if rules.bonus_matched == "start":
        own_stack = betting.starting_stacks[collector]
    if rules.bonus_matched and not rules.credit:
        bonus = min(bonus, own_stack)
    for seat in betting.order:
        if seat != collector and seat not in betting.left:
            amount = bonus if rules.credit else min(bonus, stacks[seat])
            stacks[seat] -= amount
            stacks[collector] += amount
            transfers.append(("bonus", seat, amount, collector))
