"""The batch calls, on one thread."""

from typing import Any

import numpy as np

import zjh
from deals import random_deals
from hot_paths.registry import Run, hot_path

SEATS = {"strength": 1, "category": 1, "compare": 2, "showdown": 6}
HANDS = 2_400_000


def evaluator_for(cards: str) -> zjh.Evaluator:
    if cards == "jokers":
        return zjh.Evaluator(zjh.Ranking(jokers=2))
    return zjh.Evaluator(codec="wanghu") if cards == "wanghu" else zjh.Evaluator()


def arrays_for(operation: str, evaluator: zjh.Evaluator, rows: int, **options: int) -> list[Any]:
    """The arguments of the operation's batch call, each of them contiguous."""
    deals = random_deals(rows, SEATS[operation], evaluator.ranking.deck, **options)
    if evaluator.codec:
        deals = evaluator.codec.encode_batch(deals)
    return [deals] if operation == "showdown" else list(np.ascontiguousarray(deals.swapaxes(0, 1)))


@hot_path("strength_batch_from_memory", 20_000_000, "strength", "ids")
def batch(operation: str, cards: str, rows: int) -> Run:
    evaluator = evaluator_for(cards)
    call, arrays = getattr(evaluator, f"{operation}_batch"), arrays_for(operation, evaluator, rows)
    return lambda: len(call(*arrays, threads=1))


for operation, seats in SEATS.items():
    for cards in ("ids", "wanghu", "jokers"):
        name = f"{operation}_batch_of_{cards}"
        hot_path(name, HANDS // seats, operation, cards, uses_kernel=True)(batch)


@hot_path("strength_batch_of_int64", 600_000, uses_kernel=True)
def wide_ids(rows: int) -> Run:
    evaluator, hands = zjh.Evaluator(), random_deals(rows, 1)[:, 0].astype(np.int64)
    return lambda: len(evaluator.strength_batch(hands, threads=1))


@hot_path("strength_batch_of_a_slice", 600_000)
def strided_ids(rows: int) -> Run:
    evaluator, hands = zjh.Evaluator(), random_deals(rows, 2)[:, 0]
    return lambda: len(evaluator.strength_batch(hands, threads=1))
