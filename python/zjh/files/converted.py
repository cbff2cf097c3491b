"""Rows from JSON, workbooks and Parquet, rewritten as CSV so that one scanner checks them all.

Each row opens with two more cells: its place in the original, and any complaint about it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from zjh.errors import quote
from zjh.files.layout.cells import Classifier, Kind, Row
from zjh.files.layout.columns import Layout, fold, lay_out
from zjh.files.options import BLOCK_BYTES, Options
from zjh_fast.scan.lines import MAX_LINE_BYTES

TOO_LONG = f"the record is longer than the limit of {MAX_LINE_BYTES >> 20} MiB"


class Complaint(NamedTuple):
    """Stands for a row that could not be converted."""

    line: int
    message: str


def lay_out_named(names: Sequence[str], rows: Sequence[Row], options: Options) -> Layout:
    """The layout of records whose fields have names. One called `hands` holds the hands."""
    implied = () if options.hands else tuple(name for name in names if fold(name) == "hands")
    if not implied:
        return lay_out(names, rows, options)
    layout = lay_out(names, rows, replace(options, hands=implied))
    classify = Classifier(options.notation)
    for column in layout.carried:
        if any(classify(row.cell(column)) is Kind.HAND for row in rows):
            name = layout.names[column]
            options.notify(
                f"{quote(name)} holds cards too, but was carried as text; if they are a hand in "
                f"the deal, give --hands {name},{implied[0]}"
            )
    return layout


def csv_blocks(rows: Iterable[Row | Complaint]) -> Iterator[bytes]:
    block = bytearray()
    try:
        for row in rows:
            block += _csv_line(row)
            if len(block) >= BLOCK_BYTES or isinstance(row, Complaint):
                yield bytes(block)
                block.clear()
    except ValueError:
        if block:
            yield bytes(block)  # the deals before the fault still count
        raise
    if block:
        yield bytes(block)


def _csv_line(row: Row | Complaint) -> bytes:
    cells = [row.message, ""] if isinstance(row, Complaint) else ["", *row.cells, ""]
    quoted = '","'.join([cell.replace('"', '""') for cell in cells])
    line = f'{row.line},"{quoted}"\n'.encode("utf-8", "surrogatepass")
    return line if len(line) <= MAX_LINE_BYTES else _csv_line(Complaint(row.line, TOO_LONG))
