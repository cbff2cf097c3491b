"""Deals from one sheet of an xlsx workbook."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import IO, Any

from zjh.errors import FileFormatError, quote
from zjh.files.converted import csv_blocks
from zjh.files.extras import require
from zjh.files.layout.cells import Classifier, Kind, Row
from zjh.files.layout.columns import fold, lay_out, no_hands_message
from zjh.files.layout.header import divide, report, without_remarks
from zjh.files.options import SAMPLE_ROWS, Options
from zjh.files.plan import Plan
from zjh.files.sources.hidden_cells import HiddenCells, find_hidden_cells

_Grid = list[list[Any]]


def plan_workbook(file: IO[bytes], options: Options) -> Plan:
    hidden = find_hidden_cells(file)
    calamine = require("python_calamine", "xlsx")
    file.seek(0)
    try:
        grid = _choose_sheet(calamine.CalamineWorkbook.from_filelike(file), hidden, options)
    except calamine.CalamineError as error:
        raise FileFormatError(f"the workbook is damaged: {error}") from None
    sample = without_remarks(list(islice(_rows(grid), SAMPLE_ROWS)), Classifier(options.notation))
    if not sample:
        return Plan(iter(()))
    parts = divide(sample, options)
    if parts is None:
        raise FileFormatError(f"row {sample[0].line}: {no_hands_message(sample[0].cells, options)}")
    layout = lay_out(parts.header.cells if parts.header else (), parts.body, options)
    report(parts, layout, options, "row")
    left_out = [row.line for row in (*parts.titles, parts.header) if row]
    rows = dropwhile(lambda row: row.line <= max(left_out, default=0), _rows(grid))
    return Plan(csv_blocks(rows), layout, converted=True, place="row")


def _choose_sheet(workbook: Any, hidden: dict[str, HiddenCells], options: Options) -> _Grid:
    """The sheet named, or else the only one with cards in it."""
    names: list[str] = workbook.sheet_names
    if options.sheet is not None:
        return _load(workbook, _find_sheet(options.sheet, names), hidden)
    chosen: dict[str, _Grid] = {}
    first_filled: _Grid = []
    for name in names:
        grid = _load(workbook, name, hidden)
        if len(names) == 1 or _has_cards(grid, Classifier(options.notation)):
            chosen[name] = [] if chosen else grid
        first_filled = first_filled or grid
    if len(chosen) > 1:
        listed = ", ".join(map(quote, chosen))
        raise FileFormatError(f"sheets {listed} all hold hands; choose one with --sheet")
    return next(iter(chosen.values()), first_filled)


def _find_sheet(wanted: str, names: list[str]) -> str:
    for name in names:
        if fold(name) == fold(wanted):
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    listed = ", ".join(map(quote, names))
    raise FileFormatError(f"--sheet: there is no sheet {quote(wanted)}; the sheets are {listed}")


def _load(workbook: Any, name: str, hidden: dict[str, HiddenCells]) -> _Grid:
    grid: _Grid = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
    for (row, column), text in hidden.get(name, {}).items():
        if row > 0:
            grid.extend([] for _ in range(row - len(grid)))
            grid[row - 1] += [""] * (column - len(grid[row - 1]))
            grid[row - 1][column - 1] = text
    return grid


def _has_cards(grid: _Grid, classify: Classifier) -> bool:
    rows = (list(map(classify, row.cells)) for row in islice(_rows(grid), SAMPLE_ROWS))
    return any(Kind.HAND in row or Kind.DAMAGED in row or row.count(Kind.CARD) > 2 for row in rows)


def _rows(grid: _Grid) -> Iterator[Row]:
    for line, values in enumerate(grid, 1):
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        is_comment = cells and cells[0].startswith("# ") and not "".join(cells[1:]).strip()
        if "".join(cells).strip() and not is_comment:
            yield Row(line, cells)


def _text(value: object) -> str:
    """A value as the sheet shows it. A workbook stores every number as a float."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    return str(value)
