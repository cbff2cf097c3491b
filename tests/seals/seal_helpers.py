import secrets
from pathlib import Path
from typing import NamedTuple

import zjh

SAVED = Path(__file__).parent / "saved"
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


def dealt(names=NAMES, **changes):
    table = table_of(names, **changes)
    seal, seeds = seal_for(table, names)
    return Dealt(table, table.deal(seeds=seeds), seal.to_dict(), seeds)


def dealt_without_ann():
    """A game from the release, which could leave a pledged seed out."""
    game = zjh.Game.from_json((SAVED / "without-game-v2.json").read_bytes())
    seeds = {name: bytes([seat] * 32).hex() for seat, name in enumerate(NAMES)}
    return Dealt(None, game, game.seal.to_dict(), seeds)


def folded(*arguments, **options):
    deal = dealt(*arguments, **options)
    while not deal.game.is_over:
        deal.game.fold(deal.game.actor)
    return deal


def put(value, path, new):
    *parents, last = path
    for key in parents:
        value = value[key]
    value[last] = new(value[last]) if callable(new) else new


def paths_in(value, longest_list, path=()):
    inside = isinstance(value, list) and enumerate(value[:longest_list])
    inside = value.items() if isinstance(value, dict) else inside or ()
    below = ([(*path, key), *paths_in(it, longest_list, (*path, key))] for key, it in inside)
    return [each for paths in below for each in paths]
