"""Deals from one sheet of an xlsx workbook."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from itertools import dropwhile, islice, zip_longest
from typing import IO, Any
from zipfile import ZipFile

from zjh.errors import FileFormatError, quote
from zjh.extras import require
from zjh.files.header import divide, report, without_remarks
from zjh.files.options import SAMPLE_ROWS, Options
from zjh.files.plan import AnyPlan, Plan, plan_rows
from zjh.files.sources import hidden_cells
from zjh.files.streams import unpacking
from zjh.frames.layout.cells import Classifier, Kind, Row, fold
from zjh.frames.layout.columns import lay_out, no_hands_message
from zjh_fast.options import option

_Sheet = Callable[[], Iterator[Row]]  # gives its rows from the top


def plan_workbook(file: IO[bytes], options: Options) -> AnyPlan:
    calamine = require("python_calamine", "xlsx")
    # From 0.12 it warns unless it is told this, and Python 3.10 has only earlier versions.
    unmerged = {"load_merged_cells": False} if hasattr(calamine, "MergedCellsNotLoaded") else {}

    def load(name: str) -> _Sheet:
        hidden = hidden_cells.find_hidden_cells(archive, name, shared)
        return partial(_rows, workbook.get_sheet_by_name(name, **unmerged), hidden)

    with unpacking("xlsx"), ZipFile(file) as archive:
        hidden_cells.check_size(archive)
        shared = hidden_cells.shared_text_sizes(archive)
        file.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        sheet = _choose_sheet(workbook.sheet_names, load, options)
    sample = without_remarks(list(islice(sheet(), SAMPLE_ROWS)), Classifier(options.notation))
    if not sample:
        return Plan(iter(()))
    parts = divide(sample, options)
    if parts is None:
        raise FileFormatError(f"row {sample[0].line}: {no_hands_message(sample[0].cells, options)}")
    layout = lay_out(parts.header.cells if parts.header else (), parts.body, options)
    report(parts, layout, options, "row")
    left_out = max((row.line for row in (*parts.titles, parts.header) if row), default=0)
    return plan_rows(dropwhile(lambda row: row.line <= left_out, sheet()), layout)


def _choose_sheet(names: list[str], load: Callable[[str], _Sheet], options: Options) -> _Sheet:
    """The sheet named, or else the only one with cards in it, or else the first with anything."""
    if options.sheet is not None:
        return load(_find_sheet(options.sheet, names))
    with_cards = []
    chosen: _Sheet = lambda: iter(())  # noqa: E731
    for name in names:
        sheet = load(name)
        if _has_cards(sheet(), Classifier(options.notation)):
            with_cards.append(name)
        if with_cards == [name] or not any(chosen()):
            chosen = sheet
    if len(with_cards) > 1:
        listed = ", ".join(map(quote, with_cards))
        raise FileFormatError(f"sheets {listed} all hold hands; choose one with {option('sheet')}")
    return chosen


def _find_sheet(wanted: str, names: list[str]) -> str:
    for name in names:
        if fold(name) == fold(wanted):
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    listed = ", ".join(map(quote, names))
    raise FileFormatError(
        f"{option('sheet')}: there is no sheet {quote(wanted)}; the sheets are {listed}"
    )


def _has_cards(rows: Iterator[Row], classify: Classifier) -> bool:
    kinds = (list(map(classify, row.cells)) for row in islice(rows, SAMPLE_ROWS))
    return any(Kind.HAND in row or Kind.DAMAGED in row or row.count(Kind.CARD) > 2 for row in kinds)


def _rows(sheet: Any, hidden: hidden_cells.HiddenCells) -> Iterator[Row]:
    # calamine gives the empty rows above the first cell, but not the empty columns to its left.
    margin, rows = ([""] * sheet.start[1], sheet.iter_rows()) if sheet.start else ([], ())
    for line, (values, _) in enumerate(zip_longest(rows, range(max(hidden, default=0))), 1):
        cells = margin + [value if type(value) is str else _text(value) for value in values or ()]
        for column, text in hidden.get(line, {}).items():
            cells += [""] * (column - len(cells))
            cells[column - 1] = text
        is_comment = cells and cells[0].startswith("# ") and not "".join(cells[1:]).strip()
        if "".join(cells).strip() and not is_comment:
            yield Row(line, cells)


def _text(value: object) -> str:
    """A value as the sheet shows it. A workbook stores every number as a float."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(Decimal(repr(value))))  # the digits that were typed, then zeros
    return str(value)
