"""All the threads that zjh starts. No pool outlives its call, since none would survive a fork."""

from __future__ import annotations

import operator
import os
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from itertools import islice
from threading import Event, Lock
from typing import TYPE_CHECKING, TypeVar

from zjh_fast.errors import ZjhError, quote

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

_Item = TypeVar("_Item")
_BURST = 12  # items handed over at once: waking a thread for each would cost more than it saves
_BURSTS_AHEAD = 2


def thread_limit(threads: int | None) -> int:
    """A caller's `threads=`, checked; None is one for each CPU."""
    if threads is None:
        return usable_cpus()
    if isinstance(threads, bool) or not hasattr(threads, "__index__"):
        raise TypeError(f"threads must be a whole number or None, not {quote(threads)}")
    if threads < 1:
        raise ZjhError(f"threads must be at least 1, not {quote(threads)}")
    return operator.index(threads)


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_tasks(run: Callable[[int], None], count: int, threads: int) -> None:
    """Call `run` with each number below `count`. An exception on any thread stops them all."""
    helpers = min(threads, count) - 1
    if helpers <= 0:
        for task in range(count):
            run(task)
        return

    tasks = iter(range(count))
    lock, stopped = Lock(), Event()

    def next_task() -> int | None:
        with lock:
            return None if stopped.is_set() else next(tasks, None)

    def work() -> None:
        try:
            for task in iter(next_task, None):
                run(task)
        finally:
            stopped.set()

    with _pool(helpers) as pool:
        try:
            futures = [pool.submit(work) for _ in range(helpers)]
            work()
        finally:
            stopped.set()
    for future in futures:
        future.result()


def read_ahead(items: Generator[_Item, None, None]) -> Generator[_Item, None, None]:
    """The same items, made on a second thread, and any error in its turn."""
    with closing(items):
        yield from islice(items, _BURST)
        for item in items:  # a small input has ended by now, and needs no thread
            yield item
            yield from _in_bursts(items)


def _in_bursts(items: Generator[_Item, None, None]) -> Generator[_Item, None, None]:
    with _pool(1) as pool:
        pending = deque(pool.submit(_take_burst, items) for _ in range(_BURSTS_AHEAD))
        ending = None
        while ending is None:
            burst, ending = pending.popleft().result()
            pending.append(pool.submit(_take_burst, items))
            yield from burst
    if not isinstance(ending, StopIteration):
        raise ending


def _take_burst(items: Generator[_Item, None, None]) -> tuple[list[_Item], BaseException | None]:
    """The next items, and what ended them early, if anything: an error, or StopIteration."""
    burst: list[_Item] = []
    try:
        while len(burst) < _BURST:
            burst.append(next(items))
    except BaseException as ending:
        return burst, ending
    return burst, None


def _pool(threads: int) -> ThreadPoolExecutor:
    from concurrent.futures import ThreadPoolExecutor  # slow to import, and seldom needed

    return ThreadPoolExecutor(threads, thread_name_prefix="zjh")
