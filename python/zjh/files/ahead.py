"""Runs a generator on a second thread, a few items ahead of its consumer."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")
_DEPTH = 4


def read_ahead(items: Generator[_Item, None, None]) -> Generator[_Item, None, None]:
    """The same items, and any error in its turn. Closing it waits for the thread to stop."""
    with closing(items):
        yield from islice(items, _DEPTH)  # a small input is not worth a thread
        for item in items:
            yield item
            yield from _on_a_thread(items)


def _on_a_thread(items: Generator[_Item, None, None]) -> Generator[_Item, None, None]:
    from queue import SimpleQueue
    from threading import Thread

    wanted: SimpleQueue[bool] = SimpleQueue()
    made: SimpleQueue[_Item | BaseException] = SimpleQueue()

    def produce() -> None:
        try:
            while wanted.get():
                made.put(next(items))
        except BaseException as ending:  # StopIteration too
            made.put(ending)

    for _ in range(_DEPTH):
        wanted.put(True)
    thread = Thread(target=produce, name="zjh-reader", daemon=True)
    thread.start()
    try:
        while not isinstance(item := made.get(), BaseException):
            wanted.put(True)
            yield item
        if not isinstance(item, StopIteration):
            raise item
    finally:
        wanted.put(False)
        thread.join()
