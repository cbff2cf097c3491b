"""Writes results as Parquet.

The first row group settles each column's type, and mixed values become text.
"""

from __future__ import annotations

import base64
import io
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from zjh.logs.libraries import arrow, library_named
from zjh.logs.pipeline import Log
from zjh.logs.sinks.carried import CarriedColumns, fitted
from zjh.logs.sinks.results import Results
from zjh.logs.sinks.words import RESULT_COLUMNS, output_names
from zjh_fast.logs.hands import Hands

_ROW_GROUP_BYTES = 8 << 20
_WORDS = ("hand", "category", "result")


class ParquetWriter:
    """The first row group settles the columns' types.

    `encode` may run on another thread than `write`, which gets its results in order.
    """

    def __init__(self, file: IO[bytes], log: Log, lang: str) -> None:
        self._names, self._lang = [*RESULT_COLUMNS, *output_names(log.columns)], lang
        self._carried = CarriedColumns(log)
        self.natives = self._carried.natives
        self._sink = _Sink(file)
        self._parquet: Any = None
        self._results, self._size = Results(), 0

    def encode(self, hands: Hands) -> Any:
        """Return a row group, once there are enough rows for one."""
        if not len(hands):
            return None
        self._results.add(hands)
        self._size += 16 * len(hands) + self._carried.add(hands)
        return self._row_group() if self._size >= _ROW_GROUP_BYTES else None

    def write(self, table: Any) -> None:
        if table is None:
            return
        self._parquet = self._parquet or self._open(table)
        schema = self._parquet.schema
        self._parquet.write_table(
            pa.Table.from_arrays(list(map(fitted, table.columns, schema)), schema=schema),
            row_group_size=max(len(table), 1),
        )

    def finish(self) -> None:
        if self._results.count or self._parquet is None:
            self.write(self._row_group())
        self._parquet.close()

    def close(self) -> None:
        """An unfinished file gets no footer, so that nothing takes it for a whole one."""
        self._sink.file = None
        if self._parquet is not None:
            self._parquet.close()

    def _row_group(self) -> Any:
        columns = self._results.columns(library_named("arrow"), self._lang, pick=arrow.coded)
        columns += self._carried.take()
        self._results, self._size = Results(self._results.count * 9 // 8), 0
        return pa.Table.from_arrays(columns, self._names)

    def _open(self, table: Any) -> Any:
        fields = [f.with_type(pa.string()) if f.type == pa.null() else f for f in table.schema]
        ids = [
            "deal",
            "seat",
            "strength",
            *(f.name for f in fields[6:] if _is_varied(table[f.name])),
        ]
        counted = [name for name in ids if pa.types.is_integer(table[name].type)]
        writer = pq.ParquetWriter(
            self._sink,
            pa.schema(fields),
            store_schema=False,
            use_dictionary=[name for name in self._names if name not in ids],
            column_encoding=dict.fromkeys(counted, "DELTA_BINARY_PACKED"),
            write_statistics=[f.name for f in fields if pa.types.is_primitive(f.type)],
            write_batch_size=1 << 14,
            write_page_checksum=True,
        )
        # Arrow's own note of the types would have our texts read back as dictionaries.
        types = pa.schema(f.with_type(pa.string()) if f.name in _WORDS else f for f in fields)
        writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(types.serialize())})
        return writer


def _is_varied(column: Any) -> bool:
    """Say whether a column is like one of ids, which is smaller without a dictionary."""
    if column.type not in (pa.int32(), pa.int64(), pa.string(), pa.large_string()):
        return False
    first = column[:20_000]
    return bool(10 * len(set(first.to_pylist())) > len(first))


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
