"""Seeded games among players of mixed styles, of whom some pairs may work together."""

import random
from bisect import bisect_left
from functools import cache
from itertools import combinations
from typing import NamedTuple

import zjh
from zjh.table.moves import CODES

RULES = zjh.Rules.preset("yimu", stakes=(1, 2, 5, 10), max_rounds=8)


class Style(NamedTuple):
    blind: float  # the chance of staying blind on a turn
    wants: float  # the share of hands that it folds at first
    raises: float
    compares: float
    bluffs: float
    reads: float  # how much a bet by someone who has looked puts it off
    adapts: float = 0  # how much it minds whether its rivals are known to be tight or loose


STRONG, WEAK = Style(0.1, 0.6, 0.6, 0.4, 0.05, 0.25, 1), Style(0.6, 0.05, 0.05, 0.1, 0.3, 0)
TIMID, WILD = Style(0.1, 0.7, 0.1, 0.1, 0, 0.2), Style(0.5, 0.1, 0.9, 0.5, 0.4, 0)
_RANGES = (0.05, 0.6), (0.25, 0.7), (0.15, 0.7), (0.2, 0.6), (0.02, 0.15), (0, 0.2)


class Turn(NamedTuple):
    """What a cheat knows while their partner is in."""

    wish: str  # what they would do if honest
    is_first: bool  # of the pair; in dumping, the one who loses
    own: float  # the share of hands that are weaker
    mates: float
    has_looked: bool
    both_looked: bool
    rivals: int
    round: int
    luck: float


# Each cheat returns what to do in place of the honest wish, or None. "spare" is a comparison with
# anyone but the partner.


def weaker_folds(turn):
    return "fold" if turn.both_looked and turn.own < turn.mates else None


def weaker_lies_low(turn):
    if turn.both_looked and turn.own < turn.mates:
        return "fold" if turn.wish == "fold" or turn.round > 1 else "call"
    return "call" if turn.both_looked and turn.wish == "fold" and turn.luck < 0.5 else None


def builds_the_pot(turn):
    if turn.both_looked and turn.mates > max(turn.own, 0.75):
        return "raise_to" if turn.rivals > 1 and turn.round < 4 else "fold"
    return None


def calls_then_folds(turn):
    if turn.is_first:
        return "fold" if turn.rivals == 1 and turn.round > 2 else "call"
    return "call" if turn.wish == "fold" else None


def loses_a_comparison(turn):
    if turn.is_first and turn.own < turn.mates:
        return "compare" if turn.rivals == 1 and turn.round > 2 else "call"
    return None


def feeds_when_alone(turn):
    if turn.rivals > 1:
        return "call" if turn.wish == "fold" and turn.round == 1 else None
    if turn.is_first:
        return "raise_to" if turn.luck < 0.6 else "fold"
    return "call"


def never_raises(turn):
    return {"raise_to": "call", "compare": "spare"}.get(turn.wish)


def checks_it_down(turn):
    if turn.rivals > 1:
        return "spare" if turn.wish == "compare" else None
    return None if turn.wish == "fold" else "call"


def concedes(turn):
    if turn.rivals > 1:
        return "spare" if turn.wish == "compare" else None
    return "fold" if turn.luck < 0.5 else "compare"


def both_raise(turn):
    return "raise_to" if turn.rivals > 1 and turn.round < 3 else None


def squeezes_the_last(turn):
    return "raise_to" if turn.rivals == 2 else None


def one_raises_one_follows(turn):
    if turn.rivals > 1 and turn.round < 3:
        return "raise_to" if turn.is_first else "call"
    return None


CHEATS = {
    "sharing": (weaker_folds, weaker_lies_low, builds_the_pot),
    "dumping": (calls_then_folds, loses_a_comparison, feeds_when_alone),
    "soft_play": (never_raises, checks_it_down, concedes),
    "sandwich": (both_raise, squeezes_the_last, one_raises_one_follows),
}


class Pair(NamedTuple):
    """Two players who are seated together in the share `together` of the games from `start` on."""

    players: tuple[str, str]
    cheat: object = None  # None for friends who play honestly
    share: float = 0  # of their games, in which they cheat
    together: float = 1 / 16
    start: float = 0


# Honest pairs who might be mistaken for cheats, and their styles in each half of the log.
FRIENDS = [
    Pair(("p10", "p11")),
    Pair(("p12", "p13")),  # strong against weak
    Pair(("p14", "p15")),  # one turns wild
    Pair(("p16", "p17"), together=1 / 8, start=0.5),  # both turn wild when they begin to meet
    Pair(("p18", "p19"), together=1 / 8, start=0.5),  # both turn timid then
    Pair(("p20", "p21")),  # two tight players who each adapt to the other
    Pair(("p22", "p23")),  # and two loose ones
    Pair(("p24", "p25")),  # one who adapts far more than anyone else, and a tight player
    Pair(("p26", "p27")),  # the same, and a loose player
]
FRIENDS_STYLES = {
    "p12": [STRONG] * 2,
    "p13": [WEAK] * 2,
    **dict.fromkeys(("p14", "p16", "p17"), (TIMID, WILD)),
    **dict.fromkeys(("p18", "p19"), (WILD, TIMID)),
    **dict.fromkeys(("p20", "p21"), [STRONG._replace(wants=0.7)] * 2),
    **dict.fromkeys(("p22", "p23"), [WILD._replace(raises=0.5, bluffs=0.15, adapts=1)] * 2),
    **dict.fromkeys(("p24", "p26"), [STRONG._replace(wants=0.5, adapts=3)] * 2),
    "p25": [TIMID] * 2,
    "p27": [WILD] * 2,
}


def games(seed, count, players, pairs=(), seats=5, styles=None, rules=RULES):
    """The players are "p0", "p1" and so on. `styles` fixes some, for each half of the log."""
    rng = random.Random(seed)
    names = [f"p{number}" for number in range(players)]
    drawn = {
        name: [Style(*(rng.uniform(*of) for of in _RANGES), adapts=rng.random() < 0.5)] * 2
        for name in names
    }
    drawn |= styles or {}
    for number in range(count):
        table, draw, plots = rng.sample(names, seats), rng.random(), {}
        for pair in pairs:
            if 0 <= draw < pair.together and number >= pair.start * count:
                table = list(dict.fromkeys([*pair.players, *table]))[:seats]
                rng.shuffle(table)
            draw -= pair.together
        for (first, second), cheat, share, _, _ in pairs:
            if first in table and second in table and rng.random() < share:
                one, other = table.index(first), table.index(second)
                plots |= {one: (cheat, other, True), other: (cheat, one, False)}
        meta = {"cheating": [table[seat] for seat in plots]} if plots else None
        game = zjh.Game(rules, [10_000] * seats, number % seats, rng=rng, players=table, meta=meta)
        _play(game, rng.random, [drawn[name][2 * number // count] for name in table], plots)
        yield game


@cache
def _strengths(ranking):
    strength = zjh.Evaluator(ranking).strength
    return strength, sorted(
        zjh.Evaluator(ranking).strength_batch([*combinations(ranking.deck, 3)]).tolist()
    )


def _play(game, chance, styles, plots):
    strength, every = _strengths(game.rules.ranking)
    worth = [bisect_left(every, strength(hand)) / len(every) for hand in game.all_hands()]
    # Views and lists of legal actions would take most of the time.
    state, price, bets = game._betting, game._form.betting.price, [0] * len(worth)
    stakes = [rung * state.ante for rung in game.rules.stakes or (2, 4, 7, 10)]

    def tries(kind, number=0):
        if (cost := price(state, seat, CODES[kind], number)) >= 0:
            game._play(seat, kind, number, cost)
        return cost >= 0

    while (seat := state.actor) >= 0:
        style, is_in = styles[seat], state.is_in
        looked = state.looked[seat] or (chance() > style.blind and tries("look"))
        rivals = [other for other in range(len(worth)) if is_in[other] and other != seat]
        danger = sum([bets[rival] for rival in rivals]) * style.reads + 0.1 * (state.round - 1)
        known = style.adapts * (sum([styles[rival].wants for rival in rivals]) / len(rivals) - 0.47)
        wants = 1 - (1 - style.wants - 0.3 * known) / (
            1 + danger + 0.1 * (state.stake / state.ante - 1)
        )
        if not looked:
            wish = "raise_to" if chance() < style.bluffs else "call"
        elif worth[seat] < wants and chance() > style.bluffs:
            wish = "fold"
        elif state.round > 1 and worth[seat] < 0.95 and chance() < style.compares:
            wish = "compare"
        else:
            is_bold = worth[seat] > 0.75 + 0.3 * known and chance() < style.raises
            wish = "raise_to" if is_bold else "call"
        if seat in plots and is_in[plots[seat][1]]:
            cheat, mate, is_first = plots[seat]
            known = worth[seat], worth[mate], looked, looked and state.looked[mate]
            wish = cheat(Turn(wish, is_first, *known, len(rivals), state.round, chance())) or wish
            if wish == "spare":
                rivals.remove(mate)
                wish = "compare" if rivals else "call"
        number = 0
        if wish == "compare":  # players who read bets challenge whoever has bet the least
            at_random = rivals[int(chance() * len(rivals))]
            number = min(rivals, key=bets.__getitem__) if style.reads > 0.1 else at_random
        elif wish == "raise_to":
            number = next((stake for stake in stakes if stake > state.stake), 0)
        if not tries(wish, number):
            wish = next(kind for kind in ("call", "fold") if tries(kind))
        bets[seat] += looked * (1 + (wish == "raise_to"))
