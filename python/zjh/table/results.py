"""How a game ended: who won its showdown, and what the settlement paid."""

import operator
from typing import Literal

from msgspec import Struct

from zjh.table.betting import BY_VOID, Betting
from zjh.table.forms import RulesForm
from zjh_fast.hand import Hand

TransferKind = Literal["refund", "rake", "win", "bonus"]
# The kind, the seat (None for the rake), the chips, and who collects a bonus.
Transfer = tuple[TransferKind, int | None, int, int | None]


class Result(Struct, frozen=True, gc=False):
    """The defaults describe a game that has not ended."""

    winners: tuple[int, ...] = ()
    payoffs: tuple[int, ...] = ()
    collectors: tuple[int, ...] = ()  # of a bonus
    bonuses: tuple[Transfer, ...] = ()


def settle(form: RulesForm, game: Betting, hands: tuple[Hand, ...]) -> Result:
    """Pay out a game whose betting has ended."""
    evaluator, seats, is_in = form.rules._evaluator, game.seats, game.is_in
    if game.reason == BY_VOID:
        winners = []
    elif game.players_in == 1:
        winners = [is_in.index(True)]
    else:
        left_in = [seat for seat in range(seats) if is_in[seat]]
        winners = [left_in[place] for place in evaluator.showdown([hands[s] for s in left_in])]
    form.settlement.pay_pot(game, sum([1 << seat for seat in winners]))

    stacks, collectors = game.stacks[:seats], []
    bonuses: list[Transfer] = []
    order = game.order[:seats] if form.has_bonus else ()
    for seat in order:
        if form.settlement.collect_bonus(game, seat, evaluator.category(hands[seat])):
            before, stacks, has_left = stacks, game.stacks[:seats], game.has_left
            payers = [payer for payer in order if payer != seat and not has_left[payer]]
            bonuses += [("bonus", payer, before[payer] - stacks[payer], seat) for payer in payers]
            collectors.append(seat)
    payoffs = tuple(map(operator.sub, stacks, game.starting_stacks))
    return Result(tuple(winners), payoffs, tuple(collectors), tuple(bonuses))


def transfers(game: Betting, result: Result) -> list[Transfer]:
    """Return every payment of the settlement, in the order in which it was made."""
    order, refunds, prizes = game.order[: game.seats], game.refunds, game.prizes
    paid: list[Transfer] = [("refund", s, refunds[s], None) for s in order if refunds[s]]
    if game.rake:
        paid.append(("rake", None, game.rake, None))
    paid += [("win", seat, prizes[seat], None) for seat in order if seat in result.winners]
    return [*paid, *result.bonuses]
