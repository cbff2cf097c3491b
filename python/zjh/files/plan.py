"""How one input is to be scanned: as text, or as typed columns."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from zjh.files.options import BLOCK_BYTES, Options
from zjh_fast.scan.lines import Scanner

if TYPE_CHECKING:
    from zjh.frames.layout.cells import Row
    from zjh.frames.layout.columns import Layout
    from zjh.frames.typed import Batch, TypedPlan


class Plan(NamedTuple):
    """For text."""

    blocks: Iterator[bytes]  # of UTF-8, none of them empty
    layout: Layout | None = None  # None: one deal to a line, and nothing else
    first_line: int = 1
    delimiters: str = ","
    trim: bool = False  # the spaces around cells are padding

    def scanner(self, options: Options, *, keep_rows: bool, **settings: Any) -> Scanner:
        if self.layout is None:
            return Scanner(options.notation, first_line=self.first_line, **settings)
        from zjh_fast.scan.grid import GridScanner
        from zjh_fast.scan.gridrow import RowReader

        reader = RowReader(options.notation, self.layout, self.trim)
        settings |= {"quotes": options.quotes, "first_line": self.first_line}
        return GridScanner(reader, self.delimiters, keep_rows=keep_rows, **settings)


AnyPlan = Union[Plan, "TypedPlan"]


def plan_rows(rows: Iterator[Row], layout: Layout) -> TypedPlan:
    """For rows whose cells are texts already, as a workbook's are."""
    from zjh.frames.typed import TypedPlan

    return TypedPlan(layout.names, _batches(rows), Options(), layout=layout, is_sheet=True)


def _batches(rows: Iterator[Row]) -> Iterator[Batch]:
    from zjh.frames.typed import Batch

    while True:
        taken, size = [], 0
        for row in rows:
            taken.append(row)
            if (size := size + len(row.cells) + sum(map(len, row.cells))) > BLOCK_BYTES:
                break
        if not taken:
            return
        columns = list(map(list, zip_longest(*(row.cells for row in taken))))
        yield Batch(columns, [row.line for row in taken], {}, size)
