"""A look through a sheet's XML before calamine loads it, for what calamine hides.

It allocates a sheet as a full rectangle and copies a shared text into every cell, so a small file
can cost as much as a huge one. And it reads an error or an uncalculated formula as an empty cell,
which would pass for an empty seat.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from zjh.errors import FileFormatError
from zjh.logs.layout.kinds import check_width

MAX_WORKBOOK_BYTES = 1 << 30
MAX_SHARED_TEXT_BYTES = 256 << 20
MAX_CELLS = 50_000_000
MAX_SPARSE_CELLS = 10_000_000  # where under a tenth of them are filled

HiddenCells = dict[int, dict[int, str]]  # by row, then column, from 1


def check_size(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise _too_large("the workbook unpacks to", MAX_WORKBOOK_BYTES)


def shared_text_sizes(archive: ZipFile) -> list[int]:
    try:
        content = _open(archive, "xl/sharedStrings.xml")
    except KeyError:
        return []
    return [len("".join(text.itertext()).encode()) for text in _elements(content, "si")]


def find_hidden_cells(archive: ZipFile, sheet: str, shared: list[int]) -> HiddenCells:
    """Check a sheet against the limits, and return the text of the cells that would be misread."""
    hidden: HiddenCells = {}
    line = height = width = filled = text_bytes = 0
    for row in _elements(_open(archive, _part_of(archive, sheet)), "row"):
        line, column = int(row.get("r", line + 1)), 0
        space = row.tag.removesuffix("row")
        for cell in row:
            place = cell.get("r", "")
            letters = place.rstrip("0123456789")
            column = _column_number(letters[:8]) if place else column + 1
            if not len(cell):
                continue
            cell_line = int(place[len(letters) :] or line)
            height, width, filled = max(height, cell_line), max(width, column), filled + 1
            value = cell.findtext(space + "v")
            if value and cell.get("t") == "s":
                text_bytes += shared[int(value)]
            elif text := _hidden_text(cell.get("t", "n"), value, cell.findtext(space + "f")):
                hidden.setdefault(cell_line, {})[column] = text
        _check_extent(height, width, MAX_CELLS, "")
        if text_bytes > MAX_SHARED_TEXT_BYTES:
            raise _too_large("a sheet's text comes to", MAX_SHARED_TEXT_BYTES)
    if 10 * filled < height * width:
        _check_extent(height, width, MAX_SPARSE_CELLS, " where most are empty")
    return hidden


def _hidden_text(kind: str, value: str | None, formula: str | None) -> str | None:
    if kind == "e":
        return value or "#VALUE!"
    if kind == "n" and value and len(value) > 15 and value.isdecimal():
        return value  # a float would lose its last digits
    is_calculated = value or kind == "inlineStr" or (kind == "str" and value == "")
    return None if formula is None or is_calculated else f"={formula}"


def _part_of(archive: ZipFile, sheet: str) -> str:
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    parts = {
        entry.get("name"): posixpath.normpath(posixpath.join("/xl", targets[link]))[1:]
        for entry in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in entry.attrib.items()
        if attribute.endswith("}id")
    }
    return parts[sheet]


def _open(archive: ZipFile, part: str) -> IO[bytes]:
    return archive.open({name.lower(): name for name in archive.namelist()}[part.lower()])


def _elements(content: IO[bytes], name: str) -> Iterator[Element]:
    with content:
        for _, element in iterparse(content):
            if element.tag.rpartition("}")[2] == name:
                yield element
                element.clear()


def _check_extent(height: int, width: int, limit: int, where: str) -> None:
    check_width(width)
    if height * width > limit:
        raise FileFormatError(
            f"a sheet spans {height:,} rows and {width:,} columns, and the limit is "
            f"{limit:,} cells{where}; clear any stray cells, or save it as CSV"
        )


def _too_large(fact: str, limit: int) -> FileFormatError:
    return FileFormatError(f"{fact} more than the limit of {limit >> 20:,} MiB; save it as CSV")


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
