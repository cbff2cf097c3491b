"""Odds, on one thread, and the solver."""

from typing import Any

import zjh
from hot_paths.registry import Run, hot_path

HAND = "Kc Td 4h"
RANGES = ["any:0.3, pair+", "any:0.1, top 60%"]


@hot_path("odds_against_two", 40, 2, [])
@hot_path("odds_against_three", 3, 3, [])
@hot_path("odds_against_four", 1, 4, [])
@hot_path("odds_against_two_ranges", 10, 2, RANGES)
def exact(opponents: int, ranges: list[str], calls: int) -> Run:
    options: dict[str, Any] = {"against": list(map(zjh.Range, ranges))} if ranges else {}
    return lambda: sum(zjh.odds(HAND, opponents, threads=1, **options).exact for _ in range(calls))


@hot_path("sampled_odds", 200_000, uses_kernel=True)
def sampled(deals: int) -> Run:
    return lambda: zjh.odds(HAND, 5, samples=deals, seed=1, threads=1).samples


@hot_path("sampled_odds_against_ranges", 2_000)
def sampled_with_ranges(deals: int) -> Run:
    against = list(map(zjh.Range, RANGES * 2))
    return lambda: zjh.odds(HAND, against=against, samples=deals, seed=1, threads=1).samples


@hot_path("solve", 10)
def solve(iterations: int) -> Run:
    rules = zjh.Rules.preset("yimu", stakes=(1, 2), max_rounds=2)
    options: dict[str, Any] = {"tolerance": 1e-4, "max_iterations": iterations, "progress": False}
    return lambda: zjh.solve(rules, [1000, 1000], **options).iterations
