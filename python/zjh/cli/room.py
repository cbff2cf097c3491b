"""A room's rules in a few lines: those that disputes turn on."""

import json
from collections.abc import Iterator
from typing import Any

from zjh.table.rules import PRESET_NAMES, Rules
from zjh.table.views import View
from zjh_fast.language import Language, phrase
from zjh_fast.ranking import CHINESE_NAMES, Ranking

_SUITS = {
    "s": phrase("spades"),
    "h": phrase("hearts"),
    "c": phrase("clubs"),
    "d": phrase("diamonds"),
}
_A23 = {
    "lowest": phrase("A-2-3 is the lowest straight"),
    "second": phrase("A-2-3 is the second straight, just under Q-K-A"),
    "highest": phrase("A-2-3 is the highest straight"),
    None: phrase("A-2-3 is no straight"),
}


def describe_room(rules: Rules, view: View, say: Language) -> list[str]:
    """`view` has the limits in chips, which may depend on the players' stacks."""
    return [
        _preset_and_changes(rules, say),
        say("Hands: {}.", say("; ").join(_order_of_hands(rules.ranking, say))),
        say("Betting: {}.", say("; ").join(_betting(rules, view, say))),
    ]


def _preset_and_changes(rules: Rules, say: Language) -> str:
    """Name the nearest preset, and every setting that differs, as the room's file spells it."""
    own = _settings(rules).items()
    presets = {name: _settings(Rules.preset(name)) for name in PRESET_NAMES}
    name = min(presets, key=lambda name: sum(presets[name][key] != value for key, value in own))
    changes = [f"{key}={json.dumps(value)}" for key, value in own if presets[name][key] != value]
    if say.is_chinese:
        name = next(chinese for chinese, english in CHINESE_NAMES.items() if english == name)
    if not changes:
        return say("Rules: {}.", name)
    return say("Rules: {}, with {}.", name, say(", ").join(changes))


def _settings(rules: Rules) -> dict[str, Any]:
    settings = rules.to_dict()
    return {**settings.pop("ranking"), **settings}


def _order_of_hands(ranking: Ranking, say: Language) -> Iterator[str]:
    if ranking.lowest_rank != "2":
        yield say("the deck runs from {} to A", ranking.lowest_rank.replace("T", "10"))
    ranks = [rank.replace("T", "10") for rank in ranking.wild_ranks]
    if wild := [phrase("BJ"), phrase("RJ")][: ranking.jokers] + ranks:
        yield say("the wild cards are {}", say(", ").join(map(say, wild)))
    if ranking.straight_beats_flush:
        yield say("a straight beats a flush")
    yield say(_A23[ranking.a23])
    beaten = say("three aces") if ranking.special_235_beats == "AAA" else say("a leopard")
    if ranking.special_235 == "offsuit":
        yield say("a 2-3-5 that is not all of one suit beats {}", beaten)
    elif ranking.special_235 == "rainbow":
        yield say("a 2-3-5 of three suits beats {}", beaten)
    else:
        yield say("a 2-3-5 is an ordinary hand")
    if ranking.suit_order is None:
        yield say("suits do not count")
    else:
        yield say("suits break ties, {}", " > ".join(say(_SUITS[s]) for s in ranking.suit_order))


def _betting(rules: Rules, view: View, say: Language) -> Iterator[str]:
    yield say("a call costs {} times the stake after a look", rules.seen_factor)
    if view.max_stake is not None:
        yield say("the stake goes up to {}", view.max_stake)
    if view.cap is not None:
        yield say("nobody pays more than {}", view.cap)
    if rules.max_rounds is not None:
        yield say("a showdown is forced after round {}", rules.max_rounds)
    if rules.rake_percent and rules.rake_on == "pot":
        yield say("the rake is {}% of the pot", rules.rake_percent)
    elif rules.rake_percent:
        yield say("the rake is {}% of the winnings", rules.rake_percent)
    if rules.rake_percent and rules.rake_cap is not None:
        yield say("the rake is at most {}", rules.rake_cap)
