"""Writes results as CSV, JSON Lines or Parquet. The core renders the rows."""

from __future__ import annotations

import codecs
import io
from collections.abc import Sequence
from typing import IO

from zjh.files.extras import require
from zjh_fast.scan.render import csv_cell

RESULT_COLUMNS = ("deal", "seat", "hand", "category", "strength", "result")
_ROW_GROUP_BYTES = 32 << 20


def output_names(carried: Sequence[str]) -> list[str]:
    """What carried columns are called in the output. Spreadsheets and SQL ignore case."""
    taken = {*RESULT_COLUMNS, *(name.lower() for name in carried)}
    names = []
    for name in carried:
        if name.lower() in RESULT_COLUMNS:
            while name.lower() in taken:
                name = f"input_{name}"
            taken.add(name.lower())
        names.append(name)
    return names


class Writer:
    """Writes rendered rows as they are, which makes JSON Lines."""

    takes_json = True

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def write(self, rows: memoryview) -> None:
        while rows:  # an unbuffered standard output may take only a part
            rows = rows[self._file.write(rows) :]
        self._file.flush()

    def finish(self) -> None:
        """Complete the output, after the last rows."""

    def close(self) -> None:
        """Let go of the file, complete or not."""


class CsvWriter(Writer):
    """Excel reads UTF-8 only after a byte-order mark. With `bom=None`, ASCII goes without."""

    takes_json = False

    def __init__(self, file: IO[bytes], names: Sequence[str], bom: bool | None) -> None:
        super().__init__(file)
        self._header = b",".join(map(csv_cell, [*RESULT_COLUMNS, *names])) + b"\n"
        self._bom = bom
        self._watching = bom is None and bool(names)
        self._owes_bom = False

    def write(self, rows: memoryview) -> None:
        if not self._header:
            if self._watching and not rows.tobytes().isascii():
                self._watching, self._owes_bom = False, True
            super().write(rows)
        elif rows:
            self._begin(rows.tobytes())

    def finish(self) -> None:
        if self._header:
            self._begin(b"")
        if self._owes_bom and self._file.readable() and self._file.seekable():
            _prepend(self._file, codecs.BOM_UTF8)

    def _begin(self, rows: bytes) -> None:
        text, self._header = self._header + rows, b""
        if self._bom or (self._bom is None and not text.isascii()):
            text, self._watching = codecs.BOM_UTF8 + text, False
        super().write(memoryview(text))


def _prepend(file: IO[bytes], prefix: bytes) -> None:
    """Shift the whole file along, a block at a time."""
    end = file.seek(0, io.SEEK_END)
    while end:
        start = file.seek(max(end - (1 << 20), 0))
        block = file.read(end - start)
        file.seek(start + len(prefix))
        file.write(block)
        end = start
    file.seek(0)
    file.write(prefix)


class ParquetWriter(Writer):
    """Arrow reads the rendered JSON Lines, so that every format has the very same values."""

    def __init__(self, file: IO[bytes], names: Sequence[str]) -> None:
        parquet = require("pyarrow.parquet", "parquet")
        import pyarrow as pa

        super().__init__(file)
        types = ["int64", "int8", "string", "string", "int16", "string"] + ["string"] * len(names)
        self._schema = pa.schema(list(zip([*RESULT_COLUMNS, *names], types, strict=True)))
        self._parquet = parquet.ParquetWriter(file, self._schema)
        self._waiting = bytearray()

    def write(self, rows: memoryview) -> None:
        self._waiting += rows
        if len(self._waiting) >= _ROW_GROUP_BYTES:
            self._write_row_group()

    def finish(self) -> None:
        if self._waiting:
            self._write_row_group()

    def close(self) -> None:
        self._parquet.close()

    def _write_row_group(self) -> None:
        from pyarrow import json

        text, self._waiting = self._waiting, bytearray()
        table = json.read_json(
            io.BytesIO(text),
            json.ReadOptions(block_size=len(text), use_threads=False),
            json.ParseOptions(explicit_schema=self._schema),
        )
        self._parquet.write_table(table)
