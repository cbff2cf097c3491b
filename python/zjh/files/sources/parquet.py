"""Deals from a Parquet file, a batch of rows at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from zjh.errors import FileFormatError
from zjh.files.converted import csv_blocks, lay_out_named
from zjh.files.extras import require
from zjh.files.layout.cells import Row
from zjh.files.layout.columns import check_width
from zjh.files.options import SAMPLE_ROWS, Options
from zjh.files.plan import Plan
from zjh.files.sources.records import plan_records, record_of
from zjh_fast.scan.lines import MAX_LINE_BYTES

_BATCH_CELLS = 1 << 16


def plan_parquet(file: IO[bytes], options: Options) -> Plan:
    require("pyarrow.parquet", "parquet")
    batches = _batches(file)
    first = next(batches, None)
    if first is None:
        return Plan(iter(()))
    batches = chain([first], batches)
    if not all(map(_is_flat, first.schema.types)):
        values = chain.from_iterable(batch.to_pylist() for batch in batches)
        records = (record_of(line, value) for line, value in enumerate(values, 1))
        return plan_records(records, options, "row")
    sample = list(_rows(_texts(first.slice(0, SAMPLE_ROWS)), 1))
    layout = lay_out_named(first.schema.names, sample, options)
    return Plan(_blocks(batches), layout, converted=True, place="row")


def _batches(file: IO[bytes]) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        width = len(parquet.schema_arrow)
        check_width(width)
        size = max(SAMPLE_ROWS, _BATCH_CELLS // max(width, 1))
        for batch in parquet.iter_batches(size, use_threads=False):
            batch.validate(full=True)
            if batch.num_rows:
                yield batch
    except (pa.ArrowException, OSError) as error:
        raise FileFormatError(f"the Parquet file is damaged or truncated: {error}") from None


def _is_flat(kind: Any) -> bool:
    """Whether Arrow itself can write every value of this type as text."""
    from pyarrow import types

    if types.is_dictionary(kind):
        return _is_flat(kind.value_type)
    is_text = types.is_string(kind) or types.is_large_string(kind) or str(kind) == "string_view"
    return is_text or types.is_decimal(kind) or types.is_null(kind) or types.is_primitive(kind)


def _texts(batch: Any) -> list[Any]:
    return [column.cast("string").fill_null("") for column in batch.columns]


def _rows(texts: list[Any], first_line: int) -> Iterator[Row]:
    rows = zip(*(column.to_pylist() for column in texts), strict=True)
    return (Row(line, list(cells)) for line, cells in enumerate(rows, first_line))


def _blocks(batches: Iterator[Any]) -> Iterator[bytes]:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv

    line = 1
    for batch in batches:
        texts = _texts(batch)
        longest = sum(2 * pc.max(pc.binary_length(column)).as_py() + 3 for column in texts)
        if longest > MAX_LINE_BYTES - 64:
            yield from csv_blocks(_rows(texts, line))  # which checks each row's length
        else:
            columns = [pa.array(range(line, line + len(batch))), pa.nulls(len(batch)), *texts]
            sink = pa.BufferOutputStream()
            table = pa.table(columns, names=[""] * len(columns))
            pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=False))
            yield sink.getvalue().to_pybytes()
        line += len(batch)
