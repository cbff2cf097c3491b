"""Writes results as CSV or JSON Lines, which the core renders, or as Parquet, from its arrays."""

from __future__ import annotations

import codecs
import io
from functools import lru_cache
from typing import IO, TYPE_CHECKING

from zjh.files.inputs import Inputs, Step
from zjh.frames.words import RESULT_COLUMNS, output_names, words_in
from zjh_fast.evaluator import Evaluator
from zjh_fast.scan.render import Renderer, csv_cell

if TYPE_CHECKING:
    from zjh.frames.typed import Form


_ROW_GROUP_BYTES = 8 << 20


class Writer:
    """JSON Lines. `forms` says how it wants each column carried."""

    typed_form: Form = "json"

    def __init__(self, file: IO[bytes], inputs: Inputs, lang: str) -> None:
        self._file = file
        self._names = names = output_names(list(inputs.columns))
        self.forms: dict[str, Form] = {
            name: self.typed_form if is_typed and inputs.options.keep_types else "text"
            for name, is_typed in inputs.columns.items()
        }
        words, json = words_in(lang), self.typed_form == "json"
        self._renderer = lru_cache(1)(
            lambda ranking: Renderer(Evaluator(ranking), *words, names, json)
        )

    def write(self, step: Step) -> None:
        self._put(self._renderer(step.heading.ranking).render(step.rows))

    def finish(self) -> None:
        """Complete the output, after the last rows."""

    def close(self) -> None:
        """Let go of the file, complete or not."""

    def _put(self, text: memoryview) -> None:
        while text:  # an unbuffered standard output may take only a part
            text = text[self._file.write(text) :]
        self._file.flush()


class CsvWriter(Writer):
    """Excel reads UTF-8 only after a byte-order mark. With `bom=None`, ASCII goes without."""

    typed_form = "text"

    def __init__(self, file: IO[bytes], inputs: Inputs, lang: str, bom: bool | None) -> None:
        super().__init__(file, inputs, lang)
        self._header = b",".join(map(csv_cell, [*RESULT_COLUMNS, *self._names])) + b"\n"
        self._bom = bom
        self._watching = bom is None and bool(self._names)
        self._owes_bom = False

    def _put(self, rows: memoryview) -> None:
        if not self._header:
            if self._watching and not rows.tobytes().isascii():
                self._watching, self._owes_bom = False, True
            super()._put(rows)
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
        super()._put(memoryview(text))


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
