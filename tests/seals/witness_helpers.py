from typing import NamedTuple

from seal_helpers import NAMES, table_of

import zjh
from both_verifiers import Witness

OTHERS = {"张三": "cd" * 32}


class Told(NamedTuple):
    receipt: dict
    view: dict
    events: list


def told(game, seat=0):
    events = [event.to_dict() for event in game.events(seat)]
    return Told(game.receipt(seat), game.view(seat).to_dict(), events)


def seated(language, names=NAMES, **changes):
    table = table_of(names, **changes)
    return table, Witness(language, "ann", table.rules.to_dict())


def seal_with(table, pledge):
    """Ann is in seat 0, and acts first."""
    pledges = {"ann": pledge} | {it: zjh.pledge(OTHERS[it]) for it in OTHERS if it in table.ready}
    return table.seal(pledges, dealer=len(table.ready) - 1).to_dict()


def deal(table, me):
    seed = me.reveal(seal_with(table, me.pledge()))
    return table.deal(seeds={"ann": seed} | {it: OTHERS[it] for it in OTHERS if it in table.ready})
