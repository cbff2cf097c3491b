"""Names as logs write them: "dealer" for the column dealer_hand, and name1 beside hand1."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

Stem = frozenset[str]

# A word, also in camelCase; a number; or any other letter by itself, as Chinese has no spaces.
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_]")


def parts(name: str) -> Stem:
    found = _PART.findall(unicodedata.normalize("NFKC", name))
    return frozenset(part.casefold().lstrip("0") or "0" for part in found)


def stems(names: Sequence[str]) -> list[Stem]:
    """What tells each of some columns from the others: its parts, less those that all have."""
    every = [parts(name) for name in names]
    shared = frozenset.intersection(*every) if every else frozenset()
    return [found - shared for found in every]


def in_order_of(hand_columns: Sequence[str], columns: Sequence[str]) -> Sequence[str]:
    """The columns by seat: each with the hand column of like name if all have one, or as given."""
    given = [column for column in columns if column.strip()]
    by_stem, seats = dict(zip(stems(given), given, strict=True)), stems(hand_columns)
    distinct = len(by_stem) == len(given) and len(set(seats)) == len(seats) == len(columns)
    if distinct and by_stem.keys() <= set(seats):
        return [by_stem.get(stem, "") for stem in seats]
    return columns


def column_called(text: str, columns: Sequence[str]) -> str | None:
    """The only column that the text names by its stem, if there is one."""
    words = parts(text)
    found = [
        name for name, stem in zip(columns, stems(columns), strict=True) if stem and stem <= words
    ]
    if not found and len(start := _squashed(text)) > 1 and not start.isdigit():
        found = [name for name in columns if _squashed(name).startswith(start)]
    return found[0] if len(found) == 1 else None


def _squashed(name: str) -> str:
    return "".join(_PART.findall(unicodedata.normalize("NFKC", name))).casefold()
