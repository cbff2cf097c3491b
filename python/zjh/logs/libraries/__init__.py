"""What differs between pandas, polars and Arrow. Each module has the functions of `Library`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from zjh_fast.columns.values import Column


class Library(Protocol):
    ROWS_AT_ONCE: int  # of a result; a longer one is made in parts

    def columns(self, frame: Any) -> list[tuple[Any, Any]]:
        """Return each column's name, and the column."""

    def read(self, column: Any, exact: bool) -> Column | None:
        """Return the column for the core. Unless `exact`, only its texts and lists matter."""

    def field(self, column: Any, path: Sequence[str]) -> Any:
        """Return a field of a struct. A list of structs gives a list of their fields."""

    def take(self, column: Any, rows: NDArray[Any], items: NDArray[np.uint8] | None) -> Any:
        """Return the values in `rows`. Of each list, take only its one of `items`, if it has it."""

    def objects(self, values: list[Any]) -> Any:
        """Return a column of Python's values."""

    def numbers(self, values: NDArray[Any], nullable: bool) -> Any:
        """Return a column of integers, in which -1 is a null if it is `nullable`."""

    def texts(self, words: Sequence[str]) -> Any:
        """Return a column of these texts, for `pick`."""

    def pick(self, texts: Any, codes: NDArray[Any]) -> Any:
        """Return the texts that the codes number, with a null for -1."""

    def frame(self, names: Sequence[Any], columns: Sequence[Any], like: Any) -> Any:
        """Return a frame of the same kind as `like`."""

    def joined(self, frames: Sequence[Any]) -> Any:
        """Return the parts of a result as one frame."""


def library_of(source: object) -> Library | None:
    """Return the library of a frame, or None for anything else."""
    # Nobody can hold a library's frame without having imported it.
    for name in ("pandas", "polars"):
        module = sys.modules.get(name)
        if module is not None and isinstance(source, module.DataFrame):
            return library_named(name)
    if type(source).__name__ in ("Series", "LazyFrame"):
        raise TypeError(
            "expected a frame: `collect` a lazy one, and give one column to `parse_hands`"
        )
    return library_named("arrow") if hasattr(source, "__arrow_c_stream__") else None


def library_named(name: str) -> Library:
    return cast(Library, import_module(f"{__name__}.{name}"))
