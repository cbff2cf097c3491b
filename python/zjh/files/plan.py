"""How one input is to be scanned, whatever its format."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from zjh.files.options import Options
from zjh_fast.scan.lines import Scanner

if TYPE_CHECKING:
    from zjh.frames.layout.cells import Row
    from zjh.frames.layout.columns import Layout


class Plan(NamedTuple):
    blocks: Iterator[bytes]  # of UTF-8, none of them empty
    layout: Layout | None = None  # None: one deal to a line, and nothing else
    first_line: int = 1
    delimiters: str = ","
    trim: bool = False  # the spaces around cells are padding
    converted: bool = False  # see converted.py
    place: str = "line"  # what messages call a position

    def scanner(self, options: Options, deals_before: int) -> Scanner:
        skip_bad, first_line = options.skip_bad, self.first_line
        if self.layout is None:
            return Scanner(
                options.notation,
                skip_bad=skip_bad,
                first_line=first_line,
                deals_before=deals_before,
            )
        from zjh_fast.scan.grid import GridScanner
        from zjh_fast.scan.gridrow import RowReader

        return GridScanner(
            RowReader(options.notation, self.layout, self.trim),
            self.delimiters,
            quotes=options.quotes,
            converted=self.converted,
            skip_bad=skip_bad,
            first_line=first_line,
            deals_before=deals_before,
        )


def plan_rows(rows: Iterator[Row], layout: Layout) -> Plan:
    """For rows whose cells are texts already, as a workbook's are."""
    from zjh.files.converted import csv_blocks

    return Plan(csv_blocks(rows), layout, converted=True, place="row")
