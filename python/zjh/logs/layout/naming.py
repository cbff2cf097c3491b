"""Finds the columns that a user names, and names those that have no name of their own."""

from __future__ import annotations

from collections.abc import Sequence

from zjh.errors import FileFormatError
from zjh.logs.layout.cells import Kind
from zjh.logs.layout.labels import fold, listed
from zjh.logs.layout.seats import Seat, in_threes
from zjh_fast.options import option


def matching(name: str, labels: Sequence[str]) -> list[int]:
    """Return the columns with this name, in any letter case, or else the one with this number."""
    matches = [column for column, label in enumerate(labels) if label == name]
    matches = matches or [
        c for c, label in enumerate(labels) if label and fold(label) == fold(name)
    ]
    is_number = name.strip().isdecimal() and len(name) < 10 and 1 <= int(name) <= len(labels)
    return matches or ([int(name) - 1] if is_number else [])


def find(name: str, labels: Sequence[str], argument: str) -> int:
    """Return the one column that `name` means, which the option `argument` gave."""
    matches, place = matching(name, labels), option(argument)
    if len(matches) == 1:
        return matches[0]
    if matches:
        numbers = " and ".join(str(column + 1) for column in matches)
        raise FileFormatError(f"{place}: columns {numbers} are named {name!r}; give a number")
    known = f"the columns are {listed(labels, range(len(labels)))}"
    if not any(labels):
        known = f"with no header, columns go by their numbers, 1 to {len(labels)}"
    raise FileFormatError(f"{place}: there is no column {name!r}; {known}")


def find_key(key: str | tuple[str, ...] | None, labels: Sequence[str]) -> tuple[int, ...]:
    if isinstance(key, str):
        key = (key,) if fold(key) in map(fold, labels) else tuple(key.split("+"))
    return tuple(find(name, labels, "deal_column") for name in key or ())


def named_seats(
    hands: Sequence[str], labels: list[str], kinds: list[Kind], may_lack_some: bool
) -> list[Seat]:
    """Return the seats that `hands` names. A later file may lack some, which are then empty."""
    parts = [_parts_of(name, labels) for name in hands]
    is_there = [any(matching(part, labels) for part in seat) for seat in parts]
    named = [
        tuple(find(part, labels, "hands") for part in seat)
        if present or not (may_lack_some and any(is_there))
        else ()
        for seat, present in zip(parts, is_there, strict=True)
    ]
    singles = [seat[0] for seat in named if len(seat) == 1]
    seen = {kinds[column] for column in singles}
    if len(singles) < len(named) or Kind.CARD not in seen or Kind.HAND in seen:
        return named
    if len(singles) % 3:
        raise FileFormatError(
            f"{option('hands')} names {len(singles)} columns of single cards, "
            "and a hand takes three"
        )
    return in_threes(singles)


def _parts_of(name: str, labels: list[str]) -> list[str]:
    parts = name.split("+")
    return parts if len(parts) in (3, 6) and name not in labels else [name]


def distinct_names(labels: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    written = set(labels)
    for column, label in enumerate(labels):
        name = base = label or f"column_{column + 1}"
        copy = 1
        while name in names or (name != label and name in written):
            copy += 1
            name = f"{base}_{copy}"
        names[name] = None
    return tuple(names)
