"""The lock that lets several threads call one game or table."""

import functools
from _thread import RLock
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

_Owner = TypeVar("_Owner")
_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")


class Lock(RLock):  # type: ignore[misc]
    """A re-entrant lock. A copy or a pickle of its owner gets a new one."""

    __slots__ = ()

    def __reduce__(self) -> tuple[type["Lock"], tuple[()]]:
        return Lock, ()


def locked(
    method: Callable[Concatenate[_Owner, _Arguments], _Result],
) -> Callable[Concatenate[_Owner, _Arguments], _Result]:
    """Run a method while holding its owner's `_lock`."""

    @functools.wraps(method)
    def run(self: Any, /, *arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        with self._lock:
            return method(self, *arguments, **options)

    return run
