"""Seeded games between skilled players, some of whom may peek."""

import random
from bisect import bisect
from functools import cache
from itertools import combinations

import zjh

# How often each player stays blind for another turn, and how good a hand they want.
STYLES = {"ann": (0.1, 0.55), "bo": (0.4, 0.45), "cy": (0.7, 0.35), "di": (0.4, 0.6)}
RULES = zjh.Rules.preset("yimu")


@cache
def _strengths(ranking):
    hands = list(combinations(ranking.deck, 3))
    return sorted(zjh.Evaluator(ranking).strength_batch(hands).tolist())


def games(seed, count, rules=RULES, peekers=(), from_round=1, leaving=0.0, favourite=None):
    """`peekers` see every card at half of their decisions. A player leaves, or the game is void,
    with the chance `leaving` at each turn of a player who has seen a weak hand. In a third of
    the games, `favourite` is given the best hand."""
    rng = random.Random(seed)
    for number in range(count):
        players = rng.sample(list(STYLES), len(STYLES))
        meta = {"is_bot": {player: player in peekers for player in players}}
        cards = rng.sample(rules.ranking.deck, 12)
        hands = [zjh.Hand(cards[start : start + 3], jokers=True) for start in range(0, 12, 3)]
        if favourite and number % 3 == 0:
            best, seat = zjh.Evaluator(rules.ranking).showdown(hands)[0], players.index(favourite)
            hands[best], hands[seat] = hands[seat], hands[best]
        game = zjh.Game(rules, [10_000] * 4, number % 4, hands=hands, players=players, meta=meta)
        _play(game, rng, peekers, from_round, leaving)
        yield game


def _play(game, rng, peekers, from_round, leaving):
    every, evaluator = _strengths(game.rules.ranking), zjh.Evaluator(game.rules.ranking)
    worth = [bisect(every, evaluator.strength(hand)) / len(every) for hand in game.all_hands()]
    looked, boldness, playing = set(), [0] * len(worth), set(range(len(worth)))
    while (seat := game.actor) is not None:
        stays_blind, wants = STYLES[game.players[seat]]
        rivals = sorted(playing - {seat})
        legal = {(action.kind, action.target): action for action in game.legal_actions()}
        if ("look", None) in legal and rng.random() > stays_blind:
            game.look(seat)
            looked.add(seat)
            legal = {(action.kind, action.target): action for action in game.legal_actions()}
        if seat in looked and worth[seat] < 0.5 and rng.random() < leaving:
            game.void() if rng.random() < 0.5 else game.forfeit(seat)
            playing.remove(seat)
            continue

        # All that an honest player goes by: their own hand if seen, and how the others have bet.
        own = worth[seat] if seat in looked else rng.uniform(0.5, 0.9)
        margin = own - 1 + (1 - wants) * 0.8 ** sum(boldness[rival] for rival in rivals)
        if game.players[seat] in peekers and game.round >= from_round and rng.random() < 0.5:
            margin = rng.uniform(0, 0.4) if worth[seat] >= max(worth[r] for r in rivals) else -1
        wishes = [("call", None), *legal]
        if margin < 0:
            wishes.insert(0, ("fold", None))
        elif game.round > 2:
            wishes.insert(0, ("compare", min(rivals, key=boldness.__getitem__)))
        elif margin > 0.25:
            wishes.insert(0, ("raise_to", None))
        action = legal[next(wish for wish in wishes if wish in legal and wish[0] != "look")]
        game.apply(seat, action)

        boldness[seat] += (seat in looked) + (action.kind == "raise_to")
        if action.kind == "fold":
            playing.remove(seat)
        elif action.kind == "compare":
            playing -= {event.loser for event in game.events(None)}
