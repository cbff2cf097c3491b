"""Shares long work among threads, in pieces short enough for Ctrl-C to get between them."""

import threading
from collections.abc import Sequence

from zjh.equity.question import Question
from zjh_fast.batch.runner import kernel
from zjh_fast.equity.counter import DEALS_PER_BLOCK, figures_of
from zjh_fast.threads import run_tasks, thread_limit

# Fewer deals would not repay the start of a thread, and more would delay Ctrl-C.
_FEWEST_BLOCKS_PER_TASK = 8
_MOST_BLOCKS_PER_TASK = 512  # against one opponent, and in proportion against more


def estimate(question: Question, hands: Sequence[int]) -> list[list[float]]:
    """Each hand's figures, from the same seed."""
    threads = thread_limit(question.threads)
    blocks = _divide_up(question.samples, DEALS_PER_BLOCK)
    fair_share = max(_divide_up(blocks * len(hands), threads), _FEWEST_BLOCKS_PER_TASK)
    blocks_per_task = min(fair_share, _MOST_BLOCKS_PER_TASK // question.random_hands)
    tasks_per_hand = _divide_up(blocks, blocks_per_task)
    tallies: dict[int, list[int]] = {}
    lock = threading.Lock()

    def sample(task: int) -> None:
        row, part = divmod(task, tasks_per_hand)
        first_block = part * blocks_per_task
        deals = min(
            blocks_per_task * DEALS_PER_BLOCK, question.samples - first_block * DEALS_PER_BLOCK
        )
        tally = question.opposition.sample(kernel(), hands[row], question.seed, first_block, deals)
        with lock:
            if row in tallies:
                tally = [old + new for old, new in zip(tallies[row], tally, strict=True)]
            tallies[row] = tally

    run_tasks(sample, len(hands) * tasks_per_hand, threads)
    return [figures_of(tallies[row], exact=False) for row in range(len(hands))]


def _divide_up(total: int, size: int) -> int:
    return -(-total // size)
