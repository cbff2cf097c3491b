"""The layout of a log, as a value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from zjh.logs.layout.labels import fold

if TYPE_CHECKING:
    from zjh.logs.layout.fields import Field
    from zjh.logs.layout.seats import Seat

# How the row kernel looks at a column beside the hands.
Role = Literal[
    "carried",  # the user has said what it is
    "watched",  # a hand there is a fault
    "ids",  # as watched, but H123 is an id
    "items",  # a list with an item for each player, of which each is watched by itself
    "unseen",  # it was empty in the sample, so single cards are watched for too
    "unused",  # it has no name, and must stay empty
]


@dataclass(frozen=True)
class Layout:
    """What the columns are for, once nested fields have a column each. They count from 0."""

    names: tuple[str, ...] = ()  # each is different
    seats: tuple[Seat, ...] = ()
    roles: Mapping[int, Role] = field(default_factory=dict)
    listed: frozenset[int] = frozenset()  # lists with an item for each player
    split: frozenset[int] = frozenset()  # lists of which each hand carries its own item
    deal_columns: tuple[int, ...] = ()  # rows that agree in all of these are one deal
    seat_column: int | None = None
    player_column: int | None = None  # the keys of an object of hands
    fields: Sequence[Field] = ()  # a tree for each of the source's own columns
    has_header: bool = False
    is_lines: bool = False  # the only column holds a whole deal, and perhaps a comment

    @property
    def carried(self) -> list[int]:
        return [column for column, role in self.roles.items() if role != "unused"]

    @property
    def leaves(self) -> list[Field]:
        return [leaf for root in self.fields for leaf in root.leaves()]

    @property
    def hand_columns(self) -> tuple[str, ...]:
        """Each seat's name. It is empty for a seat that only another file has."""
        names = (self.names[seat[0]] if seat else "" for seat in self.seats)
        return tuple(names) if self.has_header else ()


LINES = Layout(("hands",), ((0,),), is_lines=True)


@dataclass
class Precedent:
    """What the earlier inputs had, by name, so that a later one seats its columns alike."""

    seats: list[frozenset[str]] = field(default_factory=list)
    columns: set[str] = field(default_factory=set)

    def align(self, seats: list[Seat], labels: list[str]) -> list[Seat]:
        own = {frozenset(fold(labels[column]) for column in seat): seat for seat in seats}
        if len(own) < len(seats) or (self.seats and own.keys().isdisjoint(self.seats)):
            return seats
        self.seats += [names for names in own if names not in self.seats]
        return [own.get(names, ()) for names in self.seats]
