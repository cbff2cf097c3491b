"""What differs between pandas, polars and Arrow. Each module has the functions of `Library`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from zjh_fast.columns.values import Column

WHOLE = 255  # in place of an entry: the value is not split


class Library(Protocol):
    def columns(self, frame: Any) -> list[tuple[Any, Any]]:
        """Each column's name, and the column."""

    def flatten(self, name: str, column: Any) -> Iterator[tuple[str, Any]]:
        """A struct's fields under dotted names. A list of structs gives a list for each field."""

    def read(self, column: Any, exact: bool) -> Column | None:
        """The column for the core. Unless `exact`, only its texts matter."""

    def take(self, column: Any, rows: NDArray[np.int64], entries: NDArray[np.uint8] | None) -> Any:
        """The values in `rows`; of lists, the one entry given for each, if there is such a one."""

    def numbers(self, values: NDArray[Any], nullable: bool) -> Any:
        """A column of integers, in which -1 is a null if it is `nullable`."""

    def texts(self, words: Sequence[str]) -> Any:
        """A column of these texts, for `pick`."""

    def pick(self, texts: Any, codes: NDArray[Any]) -> Any:
        """The texts that the codes number, with a null for -1."""

    def frame(self, names: Sequence[Any], columns: Sequence[Any], like: Any) -> Any:
        """A frame of the same kind as `like`."""


def library_of(source: object) -> Library | None:
    """The library of a frame, or None for anything else."""
    # Nobody can hold a library's frame without having imported it.
    for name in ("pandas", "polars"):
        if name in sys.modules and isinstance(source, sys.modules[name].DataFrame):
            return cast(Library, import_module(f"{__name__}.{name}"))
    if type(source).__name__ in ("Series", "LazyFrame"):
        raise TypeError(
            "expected a frame: `collect` a lazy one, and give one column to `parse_hands`"
        )
    if hasattr(source, "__arrow_c_stream__"):
        return cast(Library, import_module(f"{__name__}.arrow"))
    return None


def is_whole_card(name: str, fields: dict[str, bool], is_listed: bool) -> bool:
    """Whether a struct stays whole, as a card. `fields` says of each whether it is a text."""
    from zjh_fast.columns.cardobjects import is_card_object

    has_named_suit = fields.get("suit") or fields.get("Suit")
    return bool(has_named_suit) and is_card_object(fields) and (is_listed or name[-1:].isdigit())
