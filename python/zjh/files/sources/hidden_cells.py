"""A look through a workbook's XML before calamine loads it, for the two things that it hides.

It allocates a sheet as a full rectangle, so one far cell can cost as much as a huge file. And it
reads an error or an uncalculated formula as an empty cell, which would pass for an empty seat.
"""

from __future__ import annotations

import html
import posixpath
import re
import zipfile
import zlib
from typing import IO
from xml.etree import ElementTree

from zjh.errors import FileFormatError
from zjh.files.layout.columns import check_width
from zjh.files.options import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS

HiddenCells = dict[tuple[int, int], str]  # by row and column, from 1

_CELL = rb"""<(?:\w+:)?c(?=\s)(?=[^<>]*?\sr=["']([A-Za-z]{1,8})(\d{1,18})["'])"""
_FILLED = re.compile(_CELL + rb"[^<>]*(?<!/)>")
_ERROR = re.compile(_CELL + rb"""[^<>]*\st=["']e["'][^<>]*>(?:<[^<>]*>[^<#]*){1,3}(#[^<]*)<""")
_UNCALCULATED = re.compile(
    _CELL + rb"""(?![^<>]*\st=["']str)[^<>]*><f\b[^<>]*>([^<]*)(?:</f>)?(?:<v ?/>|<v></v>)?</c>"""
)
_OVERLAP = 16 * 1024  # more than the longest formula


def find_hidden_cells(file: IO[bytes]) -> dict[str, HiddenCells]:
    """Check the limits, and return the hidden cells of each sheet by its name."""
    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > MAX_WORKBOOK_BYTES:
                raise FileFormatError(
                    f"the workbook unpacks to {size >> 20:,} MiB, and the limit is "
                    f"{MAX_WORKBOOK_BYTES >> 20:,}; save it as CSV"
                )
            if "xl/workbook.xml" not in archive.namelist():
                raise FileFormatError("the file is a zip archive but no xlsx workbook; unpack it")
            hidden = {}
            for member in archive.infolist():
                with archive.open(member) as content:
                    hidden[member.filename] = _hidden_in_part(content)
            return {name: hidden.get(part, {}) for name, part in _sheet_parts(archive).items()}
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        EOFError,
        KeyError,
        RuntimeError,
    ) as error:
        raise FileFormatError(f"the workbook is damaged or truncated: {error}") from None


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: posixpath.normpath(posixpath.join("/xl", targets[link]))[1:]
        for sheet in sheets
        for attribute, link in sheet.attrib.items()
        if attribute.endswith("}id")
    }


def _hidden_in_part(content: IO[bytes]) -> HiddenCells:
    hidden: HiddenCells = {}
    height = width = 0
    text = b""
    while block := content.read(1 << 20):
        text = text[-_OVERLAP:] + block
        if cells := _FILLED.findall(text):
            columns, rows = map(set, zip(*cells, strict=True))
            width = max(width, *map(_column_number, columns))
            height = max(height, *map(int, rows))
            _check_extent(height, width)
        for pattern, sign, prefix in ((_ERROR, b">#", ""), (_UNCALCULATED, b"<f", "=")):
            for column, row, value in pattern.findall(text) if sign in text else ():
                shown = prefix + html.unescape(value.decode("utf-8", "replace"))
                hidden[int(row), _column_number(column)] = shown
    return hidden


def _check_extent(height: int, width: int) -> None:
    check_width(width)
    if height * width > MAX_WORKBOOK_CELLS:
        raise FileFormatError(
            f"a sheet spans {height:,} rows and {width:,} columns, and the limit is "
            f"{MAX_WORKBOOK_CELLS:,} cells; clear any stray cells, or save it as CSV"
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
