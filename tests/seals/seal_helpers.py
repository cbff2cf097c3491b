import secrets
from typing import NamedTuple

import zjh

NAMES = ("ann", 7, "张三")


class Dealt(NamedTuple):
    table: zjh.Table
    game: zjh.Game
    seal: dict
    seeds: dict


def table_of(names=NAMES, **changes):
    table = zjh.Table(zjh.Rules.from_dict({"preset": "yimu", **changes}))
    for name in names:
        table.join(name, 1000)
    return table


def seal_for(table, names):
    seeds = {name: secrets.token_hex(32) for name in names}
    return table.seal({name: zjh.pledge(seed) for name, seed in seeds.items()}), seeds


def dealt(names=NAMES, without=(), **changes):
    table = table_of(names, **changes)
    seal, seeds = seal_for(table, names)
    game = table.deal(seeds={n: seeds[n] for n in names if n not in without}, without=without)
    return Dealt(table, game, seal.to_dict(), seeds)


def folded(*arguments, **options):
    deal = dealt(*arguments, **options)
    while not deal.game.is_over:
        deal.game.fold(deal.game.actor)
    return deal
