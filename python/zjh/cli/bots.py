"""The opponents of `zjh play`. A bot is given its own view, and nothing else of the game."""

import random
from typing import Any

import zjh
from zjh.table.actions import LegalAction
from zjh.table.views import View

# Exact odds against more opponents take longer than a turn should, and a bot needs only a hint.
_MOST_EXACT_OPPONENTS = 2
_SAMPLES = 4000

_BLUFFING = 0.08
_RAISING = 0.5
_STRONG_CHANCE = 0.6
_PATIENT_ROUNDS = 2


def choose(view: View, ranking: zjh.Ranking, rng: random.Random) -> dict[str, Any]:
    """The message that the viewer, whose turn it is, sends to `Game.apply`."""
    action = _choose_action(view, ranking, rng)
    if action.max_stake is not None:
        return {"kind": action.kind, "stake": min(2 * view.stake, action.max_stake)}
    return {"kind": action.kind, "target": action.target}


def _choose_action(view: View, ranking: zjh.Ranking, rng: random.Random) -> LegalAction:
    # Of the comparisons this keeps the cheapest, and of those one at random.
    actions = sorted(view.legal_actions, key=lambda action: (-action.cost, rng.random()))
    by_kind = {action.kind: action for action in actions}

    def first_of(*kinds: str) -> LegalAction:
        return next(by_kind[kind] for kind in kinds if kind in by_kind)

    stay = first_of("call", "compare", "all_in")
    hand = next(seat.hand for seat in view.seats if seat.seat == view.viewer)
    if hand is None:
        # The longer and dearer the game, the less a bot cares to stay blind.
        curious = rng.random() < 0.4 * view.round * view.stake / view.ante
        return by_kind["look"] if curious and "look" in by_kind else stay

    chance = _chance(hand, view, ranking, rng)
    if rng.random() < _BLUFFING:
        return first_of("raise_to", stay.kind)
    if chance * (view.pot + stay.cost) < stay.cost:
        return by_kind["fold"]
    if chance > _STRONG_CHANCE and rng.random() < _RAISING:
        return first_of("raise_to", stay.kind)
    return first_of("compare", stay.kind) if view.round > _PATIENT_ROUNDS else stay


def _chance(hand: zjh.Hand, view: View, ranking: zjh.Ranking, rng: random.Random) -> float:
    """The hand's share of the pot, marked down since those who stay in have better hands."""
    opponents = sum(seat.is_in for seat in view.seats) - 1
    if opponents <= _MOST_EXACT_OPPONENTS:
        odds = zjh.odds(hand, opponents=opponents, ranking=ranking)
    else:
        seed = rng.getrandbits(32)
        odds = zjh.odds(hand, opponents=opponents, ranking=ranking, samples=_SAMPLES, seed=seed)
    return float(odds.share ** ((view.round + 1) / 2))
