"""A Parquet file, a batch of rows at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from zjh.errors import FileFormatError
from zjh.logs.layout.kinds import check_width
from zjh.logs.libraries import arrow, library_named
from zjh.logs.options import SAMPLE_ROWS
from zjh.logs.sources.frame import typed_source
from zjh.logs.sources.source import Source, drained

_BATCH_BYTES = 4 << 20
_BATCH_ROWS = 1 << 16
_STREAMED = {"buffer_size": 1 << 16, "pre_buffer": False, "page_checksum_verification": True}
_NAMELESS_INDEX = re.compile(r"__index_level_\d+__|__null_dask_index__")


def open_parquet(file: IO[bytes], partition: Mapping[str, Any]) -> Source:
    with _reading():
        parquet = pq.ParquetFile(file, **_STREAMED)
        schema = parquet.schema_arrow
    check_width(len(schema))
    stored = [at for at, name in enumerate(schema.names) if not _NAMELESS_INDEX.fullmatch(name)]
    index = _range_index(schema, parquet.metadata.num_rows)
    constants = {name: value for name, value in partition.items() if name not in schema.names}

    def columns_of(batch: Any, start: int) -> list[Any]:
        numbers = [rows[start : start + len(batch)] for rows in index.values()]
        return [
            *(arrow.numbers(np.arange(n.start, n.stop, n.step), False) for n in numbers),
            *map(batch.column, stored),
            *(pa.repeat(value, len(batch)) for value in constants.values()),
        ]

    batches, first = _batches(parquet, file), list[tuple[Any, int]]()
    while sum(len(batch) for batch, _ in first) < SAMPLE_ROWS and (some := next(batches, None)):
        first.append(some)
        if sum(batch.nbytes for batch, _ in first) > 2 * _BATCH_BYTES:
            break
    head = pa.Table.from_batches([batch for batch, _ in first], schema)[:SAMPLE_ROWS]
    names = [*index, *(schema.names[at] for at in stored), *constants]
    slices = (columns_of(*some) for some in chain(drained(first), batches))
    return typed_source(names, columns_of(head, 0), slices, library_named("arrow"), 1)


def _range_index(schema: Any, length: int) -> dict[str, range]:
    """pandas stores an index of evenly spaced numbers as a note, and not as a column."""
    try:
        notes = (schema.pandas_metadata or {}).get("index_columns", [])
        named = [note for note in notes if isinstance(note, dict) and note["name"] is not None]
        ranges = {str(n["name"]): range(n["start"], n["stop"], n["step"]) for n in named}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise FileFormatError("the Parquet file's note on its pandas index is damaged") from None
    return {name: rows for name, rows in ranges.items() if len(rows) == length}


def _batches(parquet: Any, file: IO[bytes]) -> Iterator[tuple[Any, int]]:
    """Each batch, and how many rows come before it."""
    short: set[str] = set()
    start = 0
    with _reading():
        for group in range(parquet.num_row_groups):
            size = _rows_to_a_batch(file, parquet.metadata, group, short)
            for batch in parquet.iter_batches(size, [group], use_threads=False):
                yield batch, start
                start += len(batch)


def _rows_to_a_batch(file: IO[bytes], metadata: Any, group: int, short: set[str]) -> int:
    """A few bytes can stand for a long text in every row, so the dictionaries count too.

    Reading a large one is slow, so the columns that have shown one of short texts join `short`.
    """
    about = metadata.row_group(group)
    leaves = [about.column(at) for at in range(about.num_columns)]
    size = sum(leaf.total_uncompressed_size + 16 * leaf.num_values for leaf in leaves)
    texts = [leaf for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
    texts = [leaf for leaf in texts if leaf.path_in_schema not in short]
    # pyarrow can't read a delta encoding as a dictionary, so there the first text stands for all.
    coded = [t.path_in_schema for t in texts if not any("DELTA" in name for name in t.encodings)]
    with pq.ParquetFile(file, metadata=metadata, read_dictionary=coded, **_STREAMED) as probe:
        for first in islice(probe.iter_batches(1, [group], use_threads=False), bool(texts)):
            found = chain.from_iterable(map(_longest_texts, first.columns))
            for leaf, (count, longest) in zip(leaves, found, strict=False):
                size += longest * leaf.num_values
                if count > 1000 and longest <= 64:
                    short.add(leaf.path_in_schema)
    return int(max(1, min(_BATCH_ROWS, about.num_rows * _BATCH_BYTES // max(size, 1))))


def _longest_texts(array: Any) -> Iterator[tuple[int, int]]:
    """For each column that Parquet makes of an array, how many texts it has, and the longest."""
    kind = array.type
    if pa.types.is_struct(kind):
        for field in array.flatten():
            yield from _longest_texts(field)
    elif arrow.is_list(kind) or pa.types.is_map(kind):
        yield from _longest_texts(array.values)
    elif pa.types.is_dictionary(kind) and kind.value_type in (pa.string(), pa.binary()):
        ends = np.frombuffer(array.dictionary.buffers()[1], np.int32, len(array.dictionary) + 1)
        yield len(ends) - 1, int(np.diff(ends).max(initial=0))
    else:
        yield 0, array.nbytes // max(len(array), 1)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise FileFormatError("there is too little memory for the Parquet file's rows") from None
    except (pa.ArrowException, OSError) as error:
        raise FileFormatError(f"the Parquet file is damaged or truncated: {error}") from None
