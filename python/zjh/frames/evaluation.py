"""A frame as a source of deals, and its own columns beside the results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from zjh.frames.libraries import Library
from zjh.frames.results import Arrays
from zjh.frames.typed import Batch, Form, TypedChoices, TypedPlan
from zjh.frames.words import output_names
from zjh_fast.scan.results import Origins


class FramePlan(TypedPlan):
    """Rows count from 0, by position."""

    def __init__(self, frame: Any, library: Library, choices: TypedChoices) -> None:
        self._library = library
        self._columns = library.columns(frame)
        self._fields = [list(library.flatten(str(name), column)) for name, column in self._columns]
        names = [name for fields in self._fields for name, _ in fields]
        columns = [column for fields in self._fields for _, column in fields]
        batch = Batch(columns, range(len(columns[0]) if columns else 0), {})
        super().__init__(names, iter([batch]), choices, read=library.read, is_frame=True)
        self.expected_hands = len(batch.lines) * len(self.layout.seats)  # or more, in lists
        # The columns that are not split all come from the same rows, so one stands for them all.
        whole = [column for column in self.layout.carried if column not in self.split]
        self._traced = [*whole[:1], *sorted(self.split)]
        self.forms: dict[str, Form] = {self.layout.names[c]: "origin" for c in self._traced}

    def carried_columns(self, arrays: Arrays, ours: Sequence[str]) -> tuple[list[Any], list[Any]]:
        """Their names, and a value for each hand. A struct stays whole if all of it is carried."""
        origins = [arrays.origins(o) for o in arrays.results.carried if isinstance(o, Origins)]
        entries = {c: entries for c, (_, entries) in zip(self._traced, origins, strict=True)}
        carried, first = set(self.layout.carried), 0
        kept: list[tuple[Any, Any, Any]] = []
        for (name, column), fields in zip(self._columns, self._fields, strict=True):
            places = range(first, first := first + len(fields))
            if carried.issuperset(places) and self.split.isdisjoint(places):
                kept.append((name, column, None))
                continue
            for at, (inner, values) in zip(places, fields, strict=True):
                if at in carried:
                    kept.append((inner, values, entries[at] if at in self.split else None))
        texts = [str(name) for name, _, _ in kept]
        renamed = zip(kept, texts, output_names(texts, ours), strict=True)
        names = [name if new == text else new for (name, _, _), text, new in renamed]
        return names, [self._library.take(column, origins[0][0], at) for _, column, at in kept]
