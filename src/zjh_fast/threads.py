"""Shares a range of rows among threads."""

import operator
import os
from collections.abc import Callable
from itertools import pairwise

from zjh_fast.errors import ZjhError, quote

# A thread takes about 0.1 ms to start and join, in which a kernel ranks some 400,000 hands.
_HANDS_WORTH_A_THREAD = 1 << 20


def thread_count(threads: int | None, hands: int) -> int:
    """How many threads to use: at most `threads`, or one a CPU, and none that would not pay."""
    if threads is not None:
        if isinstance(threads, bool) or not hasattr(threads, "__index__"):
            raise TypeError(f"threads must be a whole number or None, not {quote(threads)}")
        if threads < 1:
            raise ZjhError(f"threads must be at least 1, not {quote(threads)}")
    worthwhile = hands // _HANDS_WORTH_A_THREAD
    if worthwhile < 2:
        return 1
    return min(worthwhile, usable_cpus() if threads is None else operator.index(threads))


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def sum_over_rows(count: Callable[[int, int], int], rows: int, threads: int) -> int:
    """Adds up `count(start, stop)` over equal shares of the rows. The caller does the first."""
    if threads == 1:
        return count(0, rows)
    from concurrent.futures import ThreadPoolExecutor

    first, *others = pairwise(rows * share // threads for share in range(threads + 1))
    # A pool that outlived the call would not survive a fork.
    with ThreadPoolExecutor(len(others)) as pool:
        pending = [pool.submit(count, *share) for share in others]
        return count(*first) + sum(result.result() for result in pending)
