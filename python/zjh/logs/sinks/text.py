"""Writes results as CSV or JSON Lines, which the core renders.

In JSON Lines, times and decimals are text. In CSV, a formula is also defused after a semicolon, a
tab or a line break, where a spreadsheet may start a cell. On a terminal, control codes are escaped.
"""

from __future__ import annotations

import codecs
import io
import sys
from typing import IO

from zjh.escaping import printable_lines
from zjh.logs.pipeline import Log
from zjh.logs.sinks.words import RESULT_COLUMNS, output_names, words_in
from zjh_fast.logs.hands import Hands
from zjh_fast.logs.render import Renderer, Text, csv_cell


class JsonLinesWriter:
    """`encode` may run on another thread than `write`, which gets its results in order."""

    is_json, natives = True, False

    def __init__(self, file: IO[bytes], log: Log, lang: str) -> None:
        self._file, self._is_terminal = file, file.isatty()
        self._names = output_names(log.columns)
        self._renderer = Renderer(
            *words_in(lang), self._names, self.is_json, log.options.keep_types
        )

    def encode(self, hands: Hands) -> Text:
        return self._renderer.render(hands)

    def write(self, text: Text) -> None:
        self._put(memoryview(text))

    def _put(self, rows: memoryview) -> None:
        if self._is_terminal:
            text = printable_lines(str(rows, "utf-8", "replace"))
            rows = memoryview(text.encode(sys.stdout.encoding, "backslashreplace"))
        while rows:  # an unbuffered standard output may take only a part
            rows = rows[self._file.write(rows) :]
        self._file.flush()

    def finish(self) -> None:
        """Complete the output, after the last rows."""

    def close(self) -> None:
        """Let go of the file, complete or not."""


class CsvWriter(JsonLinesWriter):
    """Excel reads UTF-8 only after a byte-order mark. With `bom=None`, ASCII goes without."""

    is_json = False

    def __init__(self, file: IO[bytes], log: Log, lang: str, bom: bool | None) -> None:
        super().__init__(file, log, lang)
        self._header = b",".join(map(csv_cell, [*RESULT_COLUMNS, *self._names])) + b"\n"
        self._bom = bom
        self._watching = bom is None and bool(self._names)
        self._owes_bom = False

    def write(self, text: Text) -> None:
        if not self._header:
            if self._watching and not text.is_ascii():
                self._watching, self._owes_bom = False, True
            super().write(text)
        elif rows := bytes(text):
            self._begin(rows)

    def finish(self) -> None:
        if self._header:
            self._begin(b"")
        if self._owes_bom and self._file.readable() and self._file.seekable():
            _prepend(self._file, codecs.BOM_UTF8)

    def _begin(self, rows: bytes) -> None:
        text, self._header = self._header + rows, b""
        if self._bom or (self._bom is None and not text.isascii()):
            text, self._watching = codecs.BOM_UTF8 + text, False
        self._put(memoryview(text))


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
