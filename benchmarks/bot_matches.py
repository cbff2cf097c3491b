"""Simple strategies against a table of bots: what each wins, in antes a game.

Usage: python benchmarks/bot_matches.py [--games N] [--rules PRESET...] [--only TEXT]
"""

import argparse
import random
from dataclasses import dataclass, replace
from functools import cache

import zjh

# Percentiles of hands. Every pair is above the first, and every high card below it.
PAIR, TOP_HALF, TOP_40, TOP_10, TOP_8, TOP_3, NEVER = 74.38, 50, 60, 90, 92, 97, 101

percentile = cache(zjh.percentile)


@dataclass(frozen=True)
class Simple:
    """Plays `blind` until it looks. Then it plays `strong`, `middling` or `weak` by its hand."""

    blind: str = "call"
    looks_in: float = 1  # this round
    looks_if_raised: bool = False
    strong: str = "raise"
    strong_from: float = 0
    middling: str = "compare"
    middling_from: float = NEVER
    weak: str = "fold"
    bluffs: float = 0  # the part of its weak hands that it plays as strong ones
    ranking: object = None

    def __call__(self, view, events):
        hand = view.hands[view.viewer]
        if hand is None:
            looks = view.round >= self.looks_in or (self.looks_if_raised and is_raised(view))
            return act(view, "look" if looks else self.blind)
        level = percentile(hand, self.ranking)
        if level >= self.strong_from or level < self.bluffs * PAIR:
            return act(view, self.strong)
        return act(view, self.middling if level >= self.middling_from else self.weak)


@dataclass(frozen=True)
class AtRandom:
    rng: random.Random

    def __call__(self, view, events):
        return self.rng.choice(view.legal_actions)


def is_raised(view):
    return view.stake > view.ante


def act(view, plan):
    """The action that a plan names, or the nearest legal one."""
    if plan == "limp, raise":
        plan = "call" if view.round == 1 else "raise"
    elif plan == "steal":  # bets once, unless someone else has raised
        plan = "fold" if is_raised(view) else "raise"
    elif plan == "limp, steal":
        plan = "fold" if is_raised(view) else "call" if view.round == 1 else "raise"
    elif plan == "raise, compare":
        plan = "compare" if is_raised(view) else "raise"
    elif plan == "call if cheap":
        plan = "fold" if is_raised(view) else "call"
    cheapest_last = sorted(view.legal_actions, key=lambda action: -action.cost)
    actions = {action.kind: action for action in cheapest_last}
    if plan in ("raise", "double") and "raise_to" in actions:
        most = max(action.max_stake or 0 for action in view.legal_actions)
        return {"kind": "raise_to", "stake": most if plan == "raise" else min(most, 2 * view.stake)}
    return next(actions[kind] for kind in (plan, "call", "compare", "all_in") if kind in actions)


BLIND = float("inf")
STRATEGIES = {
    "never look, always call": Simple("call", BLIND),
    "never look, raise the most": Simple("raise", BLIND),
    "never look, double the stake": Simple("double", BLIND),
    "never look, compare at once": Simple("compare", BLIND),
    "never look, raise then compare": Simple("raise, compare", BLIND),
    "look, always call": Simple(strong="call"),
    "look, always raise the most": Simple(),
    "look, always double the stake": Simple(strong="double"),
    "look, limp then raise the most": Simple(strong="limp, raise"),
    "look, always compare": Simple(strong="compare"),
    "look, raise once then fold": Simple(strong_from=TOP_10, weak="steal"),
    "look, limp, raise once then fold": Simple(strong_from=TOP_10, weak="limp, steal"),
    "fold below a pair, else raise the most": Simple(strong_from=PAIR),
    "fold below a pair, else call": Simple(strong_from=PAIR, strong="call"),
    "fold below a pair, else compare": Simple(strong_from=PAIR, strong="compare"),
    "fold below a pair, else limp then raise": Simple(strong_from=PAIR, strong="limp, raise"),
    "fold below a pair, else raise then compare": Simple(strong_from=PAIR, strong="raise, compare"),
    "top 10% raise the most": Simple(strong_from=TOP_10),
    "top 10% double the stake": Simple(strong_from=TOP_10, strong="double"),
    "top 10% raise, and as many bluffs": Simple(strong_from=TOP_10, bluffs=0.13),
    "top 10% raise, pairs compare": Simple(strong_from=TOP_10, middling_from=PAIR),
    "top 10% limp then raise": Simple(strong_from=TOP_10, strong="limp, raise"),
    "top 10% raise, top half call if cheap": Simple(
        strong_from=TOP_10, middling="call if cheap", middling_from=TOP_HALF
    ),
    "top 8% limp then raise, top 40% call if cheap": Simple(
        strong_from=TOP_8, strong="limp, raise", middling="call if cheap", middling_from=TOP_40
    ),
    "top 3% raise the most": Simple(strong_from=TOP_3),
    "top 3% raise, top half compare": Simple(strong_from=TOP_3, middling_from=TOP_HALF),
    "top 3% raise, pairs compare": Simple(strong_from=TOP_3, middling_from=PAIR),
    "blind 2 rounds, then pairs raise": Simple(looks_in=3, strong_from=PAIR),
    "blind until raised, then top 10% raise": Simple(
        looks_in=6, looks_if_raised=True, strong_from=TOP_10
    ),
    "blind 2 rounds, then raise once or fold": Simple(
        looks_in=3, looks_if_raised=True, strong_from=TOP_10, weak="steal"
    ),
    "blind 1 round, top 10% raise, pairs compare": Simple(
        looks_in=2, looks_if_raised=True, strong_from=TOP_10, middling_from=PAIR
    ),
    "raise blind, then top 10% raise, pairs compare": Simple(
        "raise", 2, True, strong_from=TOP_10, middling_from=PAIR
    ),
    "double blind, then top 10% raise, pairs compare": Simple(
        "double", 2, True, strong_from=TOP_10, middling_from=PAIR
    ),
    "compare blind until raised, then top 10% raise": Simple(
        "compare", 6, True, strong_from=TOP_10, middling_from=PAIR
    ),
}


def match(rules, policy, games, seed=1, players=4, chips=1000):
    """The policy's mean and its standard error, in antes, against bots in the other seats."""
    stacks = [chips] * players
    bots = [zjh.Bot(rules)] * (players - 1)
    result = zjh.simulate(rules, [policy, *bots], stacks, games=games, seed=seed, progress=False)
    ante = zjh.Game(rules, stacks, 0).view(None).ante
    return result.mean[0] / ante, result.stderr[0] / ante


def policies(rules, seed):
    simple = {name: replace(plan, ranking=rules.ranking) for name, plan in STRATEGIES.items()}
    return simple | {"any legal action, at random": AtRandom(random.Random(seed))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--chips", type=int, default=1000)
    parser.add_argument("--rules", nargs="+", default=["classic", "yimu"])
    parser.add_argument("--only", default="", help="the strategies whose names hold this text")
    args = parser.parse_args()
    rooms = [zjh.Rules.preset(name) for name in args.rules]
    print("| Strategy |", " | ".join(args.rules), "|")
    print("|---|" + "--:|" * len(rooms))
    for name in policies(rooms[0], args.seed):
        if args.only in name:
            figures = [
                match(
                    r, policies(r, args.seed)[name], args.games, args.seed, args.players, args.chips
                )
                for r in rooms
            ]
            cells = " | ".join(f"{mean:+.2f} ± {error:.2f}" for mean, error in figures)
            print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
