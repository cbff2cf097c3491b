"""Finds what repeated calls leave behind: Python's blocks, the C heap's bytes, and references."""

import ctypes
import gc
import platform
import sys
from array import array

import numpy as np


class _MallocInfo(ctypes.Structure):
    _fields_ = (
        ("before", ctypes.c_size_t * 4),
        ("hblkhd", ctypes.c_size_t),  # bytes in blocks that have their own mapping
        ("between", ctypes.c_size_t * 2),
        ("uordblks", ctypes.c_size_t),  # bytes in all other blocks
        ("after", ctypes.c_size_t * 2),
    )


_mallinfo2 = None
if platform.libc_ver()[0] == "glibc":
    _mallinfo2 = getattr(ctypes.CDLL(None), "mallinfo2", None)
if _mallinfo2:
    _mallinfo2.restype = _MallocInfo

SEES_THE_C_HEAP = _mallinfo2 is not None
_SMALLEST_MALLOC = 32


def _heap_bytes():
    return (info := _mallinfo2()).uordblks + info.hblkhd if _mallinfo2 else 0


def _objects_in_reach(calls):
    """The calls' arguments and results, zjh's own modules, and all that these refer to."""
    modules = {name: getattr(module, "__dict__", None) for name, module in sys.modules.items()}
    layer = [names for name, names in modules.items() if name.startswith("zjh")]
    foreign = set(map(id, modules.values())) - set(map(id, layer)) | {id(sys.modules)}
    layer += [*calls, *(call() for call in calls), None, True, False, (), *range(-1, 256)]
    found = {}
    while layer:
        layer = [found.setdefault(id(item), item) for item in layer if id(item) not in found]
        layer = gc.get_referents(*(item for item in layer if id(item) not in foreign))
    # NumPy's own `empty` keeps a reference to its default dtype, which costs no memory.
    return [item for item in found.values() if not isinstance(item, np.dtype)]


def _repeat(calls, rounds):
    for call in calls:
        for _ in range(rounds):
            call()


def _tidy_up():
    # The cache of attribute look-ups keeps thousands of the names that it was given.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    gc.collect()
    gc.collect()  # without the GIL, some cycles go only in a second collection


def _measure(calls, rounds):
    watched = _objects_in_reach(calls)
    _tidy_up()
    counts_before = array("q", map(sys.getrefcount, watched))
    blocks, heap = sys.getallocatedblocks(), _heap_bytes()
    _repeat(calls, rounds)
    _tidy_up()
    blocks, heap = sys.getallocatedblocks() - blocks, _heap_bytes() - heap
    counts_after = array("q", map(sys.getrefcount, watched))

    # A call that leaks does so every round, whereas caches and free lists settle.
    noise = rounds // 2
    found = [
        f"{after - before:+} references to {type(item).__name__} {item!r:.80}"
        for item, before, after in zip(watched, counts_before, counts_after, strict=True)
        if abs(after - before) > noise
    ]
    if blocks > noise:
        found.append(f"{blocks} Python blocks")
    if heap > noise * _SMALLEST_MALLOC:
        found.append(f"{heap} bytes of the C heap")
    return found


def leaks(calls, total):
    """What `total` calls, shared equally among `calls`, leave behind. Empty if nothing."""
    rounds = -(-total // len(calls))
    _repeat(calls, 50)
    # A leak shows every time, but a table that happened to grow does not grow again.
    # Two tables may grow in turn, so it must show three times.
    return _measure(calls, rounds) and _measure(calls, rounds) and _measure(calls, rounds)
