"""Runs a generator on a second thread, some way ahead of its consumer."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")
_BURST = 12  # items handed over at once: waking a thread for each would cost more than it saves
_BURSTS_AHEAD = 2


def read_ahead(items: Generator[_Item, None, None]) -> Generator[_Item, None, None]:
    """The same items, and any error in its turn. Closing it waits for the thread to stop."""
    with closing(items):
        yield from islice(items, _BURST)
        for item in items:  # a small input has ended by now, and needs no thread
            yield item
            yield from _on_a_thread(items)


def _on_a_thread(items: Generator[_Item, None, None]) -> Generator[_Item, None, None]:
    from queue import SimpleQueue
    from threading import Thread

    wanted: SimpleQueue[bool] = SimpleQueue()
    made: SimpleQueue[tuple[list[_Item], BaseException | None]] = SimpleQueue()

    def produce() -> None:
        while wanted.get():
            made.put(_take_burst(items))

    for _ in range(_BURSTS_AHEAD):
        wanted.put(True)
    thread = Thread(target=produce, name="zjh-reader", daemon=True)
    thread.start()
    try:
        ending = None
        while ending is None:
            burst, ending = made.get()
            wanted.put(True)
            yield from burst
        if not isinstance(ending, StopIteration):
            raise ending
    finally:
        wanted.put(False)
        thread.join()


def _take_burst(items: Generator[_Item, None, None]) -> tuple[list[_Item], BaseException | None]:
    """The next items, and what ended them early, if anything: an error, or StopIteration."""
    burst: list[_Item] = []
    try:
        while len(burst) < _BURST:
            burst.append(next(items))
    except BaseException as ending:
        return burst, ending
    return burst, None
