"""One call at a time, each on different cards."""

from collections.abc import Callable
from typing import Any

import zjh
from deals import random_deals
from hot_paths.registry import Run, hot_path

HandMaker = Callable[[list[int]], Any]


def as_text(cards: list[int]) -> str:
    return " ".join(map(zjh.format_card, cards))


def as_chinese(cards: list[int]) -> str:
    return "".join(zjh.format_card(card, "chinese") for card in cards)


def dealt(count: int, seats: int, make_hand: HandMaker, codec: str | None = None) -> list[Any]:
    deals = random_deals(count, seats)
    if codec:
        deals = zjh.Codec.preset(codec).encode_batch(deals)
    return [list(map(make_hand, deal)) for deal in deals.tolist()]


@hot_path("strength_of_list", 20_000, list)
@hot_path("strength_of_hand", 20_000, lambda cards: zjh.Hand(cards))
@hot_path("strength_of_text", 10_000, as_text)
@hot_path("strength_of_chinese", 10_000, as_chinese)
def strength(make_hand: HandMaker, count: int) -> Run:
    evaluator, hands = zjh.Evaluator(), [hand for (hand,) in dealt(count, 1, make_hand)]
    return lambda: len([evaluator.strength(hand) for hand in hands])


@hot_path("compare_lists", 20_000)
def compare(count: int) -> Run:
    evaluator, deals = zjh.Evaluator(), dealt(count, 2, list)
    return lambda: len([evaluator.compare(a, b) for a, b in deals])


@hot_path("showdown_of_lists", 10_000, list, None)
@hot_path("showdown_of_wanghu_bytes", 10_000, bytes, "wanghu")
def showdown(make_hand: HandMaker, codec: str | None, count: int) -> Run:
    evaluator, deals = zjh.Evaluator(codec=codec), dealt(count, 5, make_hand, codec)
    return lambda: len([evaluator.showdown(deal) for deal in deals])


@hot_path("make_hand", 20_000)
def make_hand(count: int) -> Run:
    hands = [hand for (hand,) in dealt(count, 1, list)]
    return lambda: len([zjh.Hand(hand) for hand in hands])


@hot_path("decode", 50_000)
def decode(count: int) -> Run:
    codec = zjh.Codec.preset("wanghu")
    numbers = codec.encode_batch(random_deals(count, 1)[:, 0, 0]).tolist()
    return lambda: len([codec.decode(number) for number in numbers])


@hot_path("strength_batch_of_16", 4_000)
def small_batches(count: int) -> Run:
    evaluator, arrays = zjh.Evaluator(), list(random_deals(16 * count, 1).reshape(-1, 16, 3))
    # Keeping the results would make the count depend on what earlier paths left in the heap.
    return lambda: sum([len(evaluator.strength_batch(array)) for array in arrays]) // 16
