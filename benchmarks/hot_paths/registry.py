"""What a hot path is, and the list of them all."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

Run = Callable[[], int]
"""Does the work once, and returns how many items it did."""

Prepare = TypeVar("Prepare", bound=Callable[..., Run])


@dataclass(frozen=True)
class HotPath:
    name: str
    group: str
    items: int
    prepare: Callable[[int], Run]  # may write its input to the current folder
    uses_kernel: bool
    needs: tuple[str, ...]


HOT_PATHS: dict[str, HotPath] = {}


def hot_path(
    name: str, items: int, *arguments: Any, uses_kernel: bool = False, needs: tuple[str, ...] = ()
) -> Callable[[Prepare], Prepare]:
    """List `function(*arguments, items)` as a hot path. `needs` names optional libraries."""

    def register(function: Prepare) -> Prepare:
        group = function.__module__.rpartition(".")[2]
        prepare = partial(function, *arguments)
        HOT_PATHS[name] = HotPath(name, group, items, prepare, uses_kernel, needs)
        return function

    return register
