"""Deals from a Parquet file or a folder of parts, a batch of rows at a time."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from zjh.errors import FileFormatError, quote
from zjh.files.folders import files_in, partition_of
from zjh.files.options import Options
from zjh.files.plan import AnyPlan, Plan
from zjh.frames.layout.columns import check_width
from zjh.frames.libraries import arrow
from zjh.frames.typed import Batch, TypedPlan

_BATCH_BYTES = 4 << 20
_BATCH_ROWS = 1 << 16
_STREAMED = {"buffer_size": 1 << 16, "pre_buffer": False}

_Parts = dict[Any, dict[str, Any]]  # by path, or None for a lone file: its partition columns
_Key = tuple[str, int]  # a column's name, and how many before it have the same


def plan_parquet(file: IO[bytes], options: Options) -> AnyPlan:
    return _plan({None: {}}, file, options)


def plan_folder(folder: str | os.PathLike[str], options: Options) -> AnyPlan:
    """A partition column is of integers if that changes none of its values."""
    parts: _Parts = {part: partition_of(part) for part in files_in(folder)}
    if not parts:
        raise FileFormatError("the folder holds no Parquet file")
    texts = {
        name
        for partition in parts.values()
        for name, value in partition.items()
        if not re.fullmatch("0|-?[1-9][0-9]{0,17}", "0" if value is None else value)
    }
    for partition in parts.values():
        partition |= {n: int(v) for n, v in partition.items() if v is not None and n not in texts}
    return _plan(parts, None, options)


def _plan(parts: _Parts, file: IO[bytes] | None, options: Options) -> AnyPlan:
    """Parts may differ in their columns, and in their order, so columns go by name."""
    first_parts: dict[tuple[_Key, ...], Any] = {}  # with each set of columns
    is_flat, rows = True, 0
    for part, partition in parts.items():
        with _opened(part, file) as parquet:
            schema, rows = parquet.schema_arrow, rows + parquet.metadata.num_rows
            check_width(len(schema))
            empty = [pa.nulls(0, kind) for kind in schema.types]
            first_parts.setdefault(tuple(_columns(schema.names, empty, partition)), part)
            is_flat &= all(map(arrow.is_flat, schema.types))
    if not rows:
        return Plan(iter(()))
    keys = list(dict.fromkeys(chain(*first_parts)))
    batches = _batches(parts, file, keys)
    read = arrow.read_flat if is_flat and not options.keep_types else arrow.read
    plan = TypedPlan([name for name, _ in keys], batches, options, read=read, is_sheet=is_flat)
    for key in (keys[seat[0]] for seat in plan.layout.seats):
        if part := next((part for held, part in first_parts.items() if key not in held), None):
            options.notify(f"{part} has no column {quote(key[0])}: taken for an empty seat")
    return plan


def _columns(names: list[str], arrays: list[Any], partition: dict[str, Any]) -> dict[_Key, Any]:
    columns, met = {}, Counter[str]()
    for whole in zip(names, arrays, strict=True):
        for name, array in arrow.flatten(*whole):
            columns[name, met[name]] = array
            met[name] += 1
    count = len(arrays[0]) if arrays else 0
    return columns | {(name, 0): [v] * count for name, v in partition.items() if name not in met}


def _batches(parts: _Parts, file: IO[bytes] | None, keys: list[_Key]) -> Iterator[Batch]:
    short: set[str] = set()
    for part, partition in parts.items():
        line = 1
        with _opened(part, file) as parquet:
            for group in range(parquet.num_row_groups):
                size = _rows_to_a_batch(part or file, parquet.metadata, group, short)
                for batch in parquet.iter_batches(size, [group], use_threads=False):
                    batch.validate(full=True)
                    columns = _columns(batch.schema.names, batch.columns, partition)
                    lines = range(line, line := line + len(batch))
                    yield Batch(list(map(columns.get, keys)), lines, {}, batch.nbytes, part)


def _rows_to_a_batch(file: Any, metadata: Any, group: int, short: set[str]) -> int:
    """A few bytes can stand for a long text in every row, so the dictionaries count too.

    Reading a large one is slow, so the columns that have shown one of short texts join `short`.
    """
    about = metadata.row_group(group)
    leaves = [about.column(at) for at in range(about.num_columns)]
    size = sum(leaf.total_uncompressed_size + 16 * leaf.num_values for leaf in leaves)
    texts = {leaf.path_in_schema for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"} - short
    with pq.ParquetFile(file, metadata=metadata, read_dictionary=list(texts), **_STREAMED) as coded:
        for first in islice(coded.iter_batches(1, [group], use_threads=False), 1):
            found = chain.from_iterable(map(arrow.dictionaries, first.columns))
            for leaf, (count, longest) in zip(leaves, found, strict=False):
                size += longest * leaf.num_values
                if count > 1000 and longest <= 64:
                    short.add(leaf.path_in_schema)
    return int(max(1, min(_BATCH_ROWS, about.num_rows * _BATCH_BYTES // max(size, 1))))


@contextmanager
def _opened(part: str | None, file: IO[bytes] | None) -> Iterator[Any]:
    try:
        with pq.ParquetFile(part or file, **_STREAMED) as parquet:
            yield parquet
    except MemoryError:
        raise FileFormatError("there is too little memory for the Parquet file's rows") from None
    except (pa.ArrowException, OSError) as error:
        what = f"{part} is no Parquet file, or" if part else "the Parquet file"
        raise FileFormatError(f"{what} is damaged or truncated: {error}") from None
