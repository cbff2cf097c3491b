"""Simple strategies, and what each wins from a table of bots."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

import zjh

# The columns of an observation. See docs/simulation.md.
ROUND, STAKE, LOOKED = 54, 55, 58
LAST_RESORTS = ("call", "compare", "all_in", "shove", "look", "fold")


@dataclass(frozen=True)
class Simple:
    """Plays `blind` until it looks, and then `strong`, `middling` or `weak` by its hand.

    A plan is a list of kinds, of which it takes the first that is legal. "raise" is to the highest
    stake and "nudge" to the lowest. "open" is a raise if nobody has raised, and "limp" is a call in
    the first round.
    """

    blind: str = "call"
    looks_in: float = 1  # this round
    looks_if_raised: bool = False
    strong: str = "raise"
    strong_share: float = 1  # the top share of hands
    middling: str = "compare"
    middling_share: float = 0
    weak: str = "fold"

    def act(self, env: zjh.VectorEnv, ranking: zjh.Ranking) -> NDArray[np.int64]:
        """Return its action in each game, where seat 0 is to act."""
        seen = env.observation
        is_raised = seen[:, STAKE] > 1
        looks = (seen[:, ROUND] >= self.looks_in) | (is_raised & self.looks_if_raised)
        stronger = _stronger(ranking)[tuple(env.hands[:, 0].T)]
        is_blind = seen[:, LOOKED] == 0
        cases = (
            is_blind & looks,
            is_blind,
            stronger < self.strong_share,
            stronger < self.middling_share,
        )
        plans = f"look {self.blind}", self.blind, self.strong, self.middling
        return np.select(cases, [_planned(env, it) for it in plans], _planned(env, self.weak))


def _planned(env: zjh.VectorEnv, plan: str) -> NDArray[np.int64]:
    chosen, seen = np.full(len(env.actor), -1), env.observation
    is_due = {"open": seen[:, STAKE] == 1, "limp": seen[:, ROUND] == 1}
    kinds = {"raise": "raise_to", "nudge": "raise_to", "open": "raise_to", "limp": "call"}
    for word in (*plan.split(), *LAST_RESORTS):
        numbers = [n for n, (kind, _) in enumerate(env.actions) if kind == kinds.get(word, word)]
        for number in numbers if word == "nudge" else reversed(numbers):
            is_open = (chosen < 0) & (env.action_mask[:, number] > 0) & is_due.get(word, True)
            chosen[is_open] = number
    return chosen


@cache
def _stronger(ranking: zjh.Ranking) -> NDArray[np.float64]:
    """Return by three card ids the share of the hands that are stronger."""
    hands = np.array(list(combinations(ranking.deck, 3)), np.uint8)
    strengths = zjh.Evaluator(ranking).strength_batch(hands)
    shares = 1 - np.searchsorted(np.sort(strengths), strengths, "right") / len(hands)
    by_cards = np.zeros((54, 54, 54))
    for order in permutations(hands.T):
        by_cards[order] = shares
    return by_cards


def _strategies() -> Iterator[tuple[str, Simple]]:
    for plan in ("call", "raise", "nudge", "compare", "shove", "open compare", "shove raise"):
        yield f"never look, {plan}", Simple(plan, looks_in=np.inf)
        for share in (1, 0.5, 0.25, 0.1, 0.03):
            yield f"top {share:.0%} {plan}", Simple(strong=plan, strong_share=share)
    for plan in ("raise", "limp raise", "nudge", "shove raise"):
        for middling in ("compare", "call"):
            player = Simple(strong=plan, strong_share=0.08, middling=middling, middling_share=0.25)
            yield f"top 8% {plan}, top 25% {middling}", player
    for plan in ("open fold", "limp open fold", "limp fold"):
        yield f"top 10% raise, others {plan}", Simple(strong_share=0.1, weak=plan)
    for blind in ("call", "raise", "nudge", "compare"):
        for looks_in in (2, 3, 6):
            for if_raised in (False, True):
                name = f"blind {blind}, look in round {looks_in}" + " or if raised" * if_raised
                yield name, Simple(blind, looks_in, if_raised, strong_share=0.1, middling_share=0.3)


STRATEGIES = dict(_strategies())


def winnings(
    player: Simple, bot: zjh.Bot, rules: zjh.Rules, stacks: list[int], games: int, seed: int = 1
) -> zjh.Estimate:
    """Return the chips that it wins in seat 0. Each row plays as many games, long or short."""
    rows = min(games, 1000)
    env = zjh.VectorEnv(rules, stacks, rows, seed=seed, threads=1)
    left, won = np.full(rows, games // rows), []
    while left.any():
        actions = np.where(env.actor == 0, player.act(env, rules.ranking), bot.act(env))
        env.step(actions)
        counted = env.done & (left > 0)
        won.append(env.payoffs[counted, 0])
        left -= counted
    payoffs = np.concatenate(won)
    return zjh.Estimate(payoffs.mean(), payoffs.std(ddof=1) / len(payoffs) ** 0.5)
