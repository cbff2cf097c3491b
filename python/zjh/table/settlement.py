# cython: annotation_typing=False, infer_types=True, cdivision=True
"""Where the chips go when a game ends. It is plain and compiled, just as `betting` is."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zjh.table import betting


def pay_pot(game: betting.Betting, winners: int) -> None:
    """Pay the refunds, the rake and the winners, who are a bit for each seat. A void has none."""
    game.winners = winners
    count = paid_by_winners = 0
    for seat in range(game.seats):
        if winners >> seat & 1:
            count += 1
            paid_by_winners += game.paid[seat]

    # A void game gives everything back, and a winning all-in gives back what it did not match.
    has_refunds = not winners or (game.is_all_in and not game.room.all_in_wins_pot)
    pot = game.pot
    for seat in range(game.seats):
        game.refunds[seat] = game.prizes[seat] = 0
        if has_refunds and not game.has_left[seat]:
            game.refunds[seat] = max(0, game.paid[seat] - paid_by_winners)
            game.stacks[seat] += game.refunds[seat]
            pot -= game.refunds[seat]
    if not winners:
        game.rake = pot  # what was paid by those who have left
        return

    game.rake = rake_of(game, pot - paid_by_winners if game.room.rake_on_winnings else pot)
    share, odd_chips = (pot - game.rake) // count, (pot - game.rake) % count
    for place in range(game.seats):
        seat = game.order[place]
        if winners >> seat & 1:
            game.prizes[seat] = share + 1 if odd_chips > 0 else share
            game.stacks[seat] += game.prizes[seat]
            odd_chips -= 1


def rake_of(game: betting.Betting, chips: int) -> int:
    rate = game.room.rake_hundredths
    rake = chips // 10_000 * rate + chips % 10_000 * rate // 10_000  # in parts, to fit 64 bits
    return min(rake, game.room.rake_cap) if game.room.rake_cap else rake


def collect_bonus(game: betting.Betting, seat: int, category: int) -> bool:
    """Pay a seat its bonus, and return whether it has one. Ask each in the order of play."""
    if not game.room.bonus[category] or not game.winners or game.has_left[seat]:
        return False
    if not game.room.bonus_to_holders and game.winners != 1 << seat:
        return False
    bonus = game.room.bonus[category] * (game.ante if game.room.bonus_in_antes else 1)
    if game.room.bonus_matches_start and not game.room.credit:
        bonus = min(bonus, game.starting_stacks[seat])
    if game.room.bonus_matches_rest and not game.room.credit:
        bonus = min(bonus, game.starting_stacks[seat] - game.paid[seat] + game.refunds[seat])
    for payer in range(game.seats):
        if payer != seat and not game.has_left[payer]:
            amount = bonus if game.room.credit else min(bonus, game.stacks[payer])
            game.stacks[payer] -= amount
            game.stacks[seat] += amount
    return True
