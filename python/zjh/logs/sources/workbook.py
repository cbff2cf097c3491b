"""Deals from one sheet of an xlsx workbook."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import dropwhile, islice, zip_longest
from typing import IO, Any
from zipfile import ZipFile

from zjh.errors import FileFormatError, quote
from zjh.extras import require
from zjh.logs.layout.cells import Classifier, Kind, Row
from zjh.logs.layout.labels import fold
from zjh.logs.options import BLOCK_BYTES, SAMPLE_ROWS, Options
from zjh.logs.sources import hidden_cells
from zjh.logs.sources.header import divide
from zjh.logs.sources.source import Needs, Source, source_of
from zjh.logs.sources.streams import unpacking
from zjh_fast.columns.values import ObjectColumn
from zjh_fast.logs.batch import Batch
from zjh_fast.options import option

_Sheet = Callable[[], Iterator[Row]]  # gives its rows from the top


class _Rounded(str):
    """A number with more digits than a spreadsheet keeps."""


def open_workbook(file: IO[bytes], options: Options) -> Source:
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
    first = list(islice(sheet(), SAMPLE_ROWS))
    parts = divide(first, options, Classifier(options.notation), "row")
    left_out = max((row.line for row in (*parts.titles, parts.header) if row), default=0)

    def read(needs: Needs) -> Iterator[Batch]:
        return _batches(dropwhile(lambda row: row.line <= left_out, sheet()), needs)

    header = parts.header.cells if parts.header else ()
    source = source_of("grid", header, read(Needs((), (), ())), options, place="row")
    return replace(source, read=read)


def _batches(rows: Iterator[Row], needs: Needs) -> Iterator[Batch]:
    for first in rows:
        taken, size = [first], 0
        while size < BLOCK_BYTES and (row := next(rows, None)):
            taken.append(row)
            size += 16 * len(row.cells) + sum(map(len, row.cells))
        columns = list(map(list, zip_longest(*(row.cells for row in taken))))
        for ids in (columns[column] for column in needs.ids if column < len(columns)):
            ids[:] = [float(cell) if type(cell) is _Rounded else cell for cell in ids]
        yield Batch.load(list(map(ObjectColumn, columns)), 0, [row.line for row in taken])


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
    hands = {Kind.HAND, Kind.DAMAGED, Kind.LABELLED}
    return any(hands.intersection(row) or row.count(Kind.CARD) > 2 for row in kinds)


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
        digits = str(int(Decimal(repr(value))))  # those that were typed, then zeros
        return _Rounded(digits) if abs(value) >= 1e15 else digits
    return str(value)
