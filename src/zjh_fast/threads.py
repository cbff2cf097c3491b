"""All the threads that zjh starts. None outlives its call, since none would survive a fork.

They are plain threads, because a `ThreadPoolExecutor` refuses work once the main thread has
returned. Where Python refuses to start a thread as well, the caller's thread does the work.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread, local
from typing import TypeVar

from zjh_fast.errors import ZjhError, quote, whole_number

_Item = TypeVar("_Item")
_BURSTS_AHEAD = 2
_SECONDS_PER_WAIT = 0.1  # on Windows, Ctrl-C does not end a wait


class _Stopped(BaseException):
    """Ends a helper's task, when the call that it serves has failed or been interrupted."""


class _ThisThread(local):
    stopped: Event | None = None  # only a helper has one


_this_thread = _ThisThread()


def thread_limit(threads: int | None) -> int:
    """A caller's `threads=`, checked; None is one for each CPU."""
    if threads is None:
        return usable_cpus()
    threads = whole_number("threads", threads)
    if threads < 1:
        raise ZjhError(f"threads must be at least 1, not {quote(threads)}")
    return threads


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def leave_if_stopped() -> None:
    """A long task calls this between its steps, since Ctrl-C reaches only the main thread."""
    if _this_thread.stopped is not None and _this_thread.stopped.is_set():
        raise _Stopped


def run_tasks(run: Callable[[int], None], count: int, threads: int) -> None:
    """Call `run` with each number below `count`. An exception on any thread stops them all."""
    if min(threads, count) <= 1:
        for task in range(count):
            leave_if_stopped()
            run(task)
        return

    tasks = iter(range(count))
    lock, stopped = Lock(), Event()
    failures: list[BaseException] = []

    def next_task() -> int | None:
        with lock:
            return None if stopped.is_set() else next(tasks, None)

    def work() -> None:
        for task in iter(next_task, None):
            run(task)

    def assist() -> None:
        _this_thread.stopped = stopped
        try:
            work()
        except BaseException as failure:
            failures.append(failure)  # before any _Stopped that it causes
            stopped.set()

    helpers: list[_Helper] = []
    try:
        for _ in range(min(threads, count) - 1):
            helpers.append(_Helper(assist))
        work()
        for helper in helpers:
            helper.wait()
    finally:
        stopped.set()
        for helper in helpers:
            helper.wait()
    if failures:
        raise failures[0]


def read_ahead(items: Generator[_Item, None, None], burst: int = 4) -> Generator[_Item, None, None]:
    """The same items, made on a second thread, and any error in its turn.

    They are handed over `burst` at a time, since waking a thread for each small one would cost more
    than it saves. Three bursts may be in memory.
    """
    with closing(items):
        yield from islice(items, burst)
        for item in items:  # a small input has ended by now, and needs no thread
            yield item
            yield from _in_bursts(items, burst)


def _in_bursts(items: Generator[_Item, None, None], size: int) -> Generator[_Item, None, None]:
    lock, stopped = Lock(), Event()
    wanted: SimpleQueue[bool] = SimpleQueue()
    made: SimpleQueue[tuple[list[_Item], BaseException | None]] = SimpleQueue()

    def serve() -> None:
        # An idle helper leaves, or a reader who never comes back would keep the program alive.
        with lock, suppress(Empty):
            while not stopped.is_set() and wanted.get(timeout=_SECONDS_PER_WAIT):
                made.put(_take_burst(items, size, stopped))

    for _ in range(_BURSTS_AHEAD):
        wanted.put(True)
    helper = ending = None
    try:
        while ending is None:
            if helper is None or not helper.is_running:
                helper = _Helper(serve)
                if not helper.has_started and made.empty():
                    wanted.get()
                    made.put(_take_burst(items, size, stopped))
            try:
                burst, ending = made.get(timeout=_SECONDS_PER_WAIT)
            except Empty:
                continue
            wanted.put(True)
            yield from burst
    finally:
        stopped.set()
        wanted.put(False)
        with lock:  # the helper must leave `items`, even if Ctrl-C came as it was being started
            pass
        if helper is not None:
            helper.wait()
    if not isinstance(ending, StopIteration):
        raise ending


def _take_burst(
    items: Generator[_Item, None, None], size: int, stopped: Event
) -> tuple[list[_Item], BaseException | None]:
    """The next items, and what ended them early, if anything: an error, or StopIteration."""
    burst: list[_Item] = []
    try:
        while len(burst) < size and not stopped.is_set():
            burst.append(next(items))
    except BaseException as ending:
        return burst, ending
    return burst, None


class _Helper:
    """Starts `work` on a thread, unless Python refuses, as it may at shutdown or at a limit."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._done = done = Event()

        def run() -> None:
            try:
                work()
            finally:
                done.set()

        self._thread = Thread(target=run, name="zjh")
        self.has_started = False
        if not sys.is_finalizing():  # before 3.12, the start would then wait for ever
            with suppress(RuntimeError):
                self._thread.start()
                self.has_started = True

    @property
    def is_running(self) -> bool:
        return self.has_started and not self._done.is_set()

    def wait(self) -> None:
        if self.has_started:
            # Before 3.13, Ctrl-C in `join` makes a running thread pass for a finished one.
            while not self._done.wait(_SECONDS_PER_WAIT):
                pass
            self._thread.join()
