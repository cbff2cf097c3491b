"""Writes results as Parquet, from the core's arrays."""

from __future__ import annotations

import base64
import io
from functools import lru_cache
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from zjh.files import writers
from zjh.files.inputs import Inputs, Step
from zjh.frames.arrow_results import ARROW, carried_columns, fitted
from zjh.frames.libraries.arrow import coded
from zjh.frames.results import Arrays
from zjh.frames.words import RESULT_COLUMNS
from zjh_fast.evaluator import Evaluator
from zjh_fast.scan.results import Results


class ParquetWriter(writers.Writer):
    """The first row group settles the columns' types."""

    typed_form = "origin"

    def __init__(self, file: IO[bytes], inputs: Inputs, lang: str) -> None:
        super().__init__(file, inputs, lang)
        self._inputs, self._lang = inputs, lang
        self._evaluator = lru_cache(1)(Evaluator)
        self._sink = _Sink(file)
        self._parquet: Any = None
        self._shelved = 0
        self._results = Results(self.forms.values())

    def write(self, step: Step) -> None:
        self._results.add(self._evaluator(step.heading.ranking), step.rows)
        size = self._results.size + step.bytes_shelved - self._shelved
        if size >= writers._ROW_GROUP_BYTES and self._results.count:
            self._shelved = step.bytes_shelved
            self._write_row_group()

    def finish(self) -> None:
        if self._results.count or self._parquet is None:
            self._write_row_group()
        self._parquet.close()

    def close(self) -> None:
        """An unfinished file gets no footer, so that nothing takes it for a whole one."""
        self._sink.file = None
        if self._parquet is not None:
            self._parquet.close()

    def _write_row_group(self) -> None:
        arrays = Arrays(self._results)
        self._results = Results(self.forms.values(), expected=self._results.count * 9 // 8)
        inputs, shelf = self._inputs, self._inputs.shelf
        columns = arrays.result_columns(ARROW, self._lang, pick=coded)
        columns += carried_columns(arrays, list(self.forms), inputs.split, shelf.copy(), coded)
        table = ARROW.frame([*RESULT_COLUMNS, *self._names], columns, None)
        self._parquet = self._parquet or self._open(table)
        schema = self._parquet.schema
        self._parquet.write_table(
            pa.Table.from_arrays(list(map(fitted, table.columns, schema)), schema=schema),
            row_group_size=max(len(table), 1),
        )
        while shelf and not inputs.options.gather and shelf[0][1] <= arrays.last_origin():
            shelf.popleft()

    def _open(self, table: Any) -> Any:
        fields = [f.with_type(pa.string()) if f.type == pa.null() else f for f in table.schema]
        texts = {*RESULT_COLUMNS[1:]}
        texts |= {
            new
            for new, form in zip(self._names, self.forms.values(), strict=True)
            if form == "text"
        }
        writer = pq.ParquetWriter(
            self._sink,
            pa.schema(fields),
            store_schema=False,
            use_dictionary=[
                n for n in table.schema.names[1:] if n in RESULT_COLUMNS or _repeats(table[n])
            ],
            column_encoding={"deal": "DELTA_BINARY_PACKED"},
            write_statistics=[name for name in table.schema.names if name not in texts],
            write_batch_size=1 << 14,
        )
        # Arrow's own note of the types would have our texts read back as dictionaries.
        types = pa.schema(
            f.with_type(getattr(f.type, "value_type", f.type)) if f.name in texts else f
            for f in fields
        )
        writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(types.serialize())})
        return writer


def _repeats(column: Any) -> bool:
    """Whether a dictionary is worth trying. A column of ids is smaller without one."""
    return not pa.types.is_dictionary(column.type) or 20 * len(column.chunk(0).dictionary) < len(
        column
    )


class _Sink(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self.file: IO[bytes] | None = file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        rest = memoryview(data)
        while rest and self.file:
            rest = rest[self.file.write(rest) :]
        return len(data)
