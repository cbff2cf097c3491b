"""Deals from a Parquet file or a folder of parts, a batch of rows at a time."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from zjh.errors import FileFormatError
from zjh.files.extras import require
from zjh.files.folders import files_in, partition_of
from zjh.files.options import Options
from zjh.files.plan import AnyPlan, Plan
from zjh.frames.layout.columns import check_width
from zjh.frames.typed import Batch, TypedPlan

pq = require("pyarrow.parquet", "parquet")
import pyarrow as pa  # noqa: E402

from zjh.frames.libraries import arrow  # noqa: E402

_BATCH_BYTES = 4 << 20
_BATCH_ROWS = 1 << 16

_Key = tuple[str, int]  # a column's name, and how many before it have the same


def plan_parquet(file: IO[bytes], options: Options) -> AnyPlan:
    require("pyarrow.parquet", "parquet")
    return _plan({None: {}}, file, options)


def plan_folder(folder: str | os.PathLike[str], options: Options) -> AnyPlan:
    """A partition column is of integers if that changes none of its values."""
    parts: dict[Any, dict[str, Any]] = {part: partition_of(part) for part in files_in(folder)}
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


def _plan(parts: dict[Any, dict[str, Any]], file: IO[bytes] | None, options: Options) -> AnyPlan:
    """Parts may differ in their columns, and in their order, so columns go by name."""
    keys: dict[_Key, None] = {}
    is_flat, rows = True, 0
    for part, partition in parts.items():
        with _opened(part, file) as (parquet, _):
            schema, rows = parquet.schema_arrow, rows + parquet.metadata.num_rows
            check_width(len(schema))
            empty = [pa.nulls(0, kind) for kind in schema.types]
            keys |= dict.fromkeys(_columns(schema.names, empty, partition))
            is_flat &= all(map(arrow.is_flat, schema.types))
    if not rows:
        return Plan(iter(()))
    batches = (b for part in parts for b in _batches(part, file, parts[part], list(keys)))
    read = arrow.read_flat if is_flat and not options.keep_types else arrow.read
    return TypedPlan([name for name, _ in keys], batches, options, read=read, is_sheet=is_flat)


def _columns(names: list[str], arrays: list[Any], partition: dict[str, Any]) -> dict[_Key, Any]:
    columns, met = {}, Counter[str]()
    for whole in zip(names, arrays, strict=True):
        for name, array in arrow.flatten(*whole):
            columns[name, met[name]] = array
            met[name] += 1
    count = len(arrays[0]) if arrays else 0
    return columns | {(name, 0): [v] * count for name, v in partition.items() if name not in met}


def _batches(
    part: str | None, file: IO[bytes] | None, partition: dict[str, Any], keys: list[_Key]
) -> Iterator[Batch]:
    line = 1
    with _opened(part, file) as (parquet, coded):
        for group in range(parquet.num_row_groups):
            size = _rows_to_a_batch(coded, group)
            for batch in parquet.iter_batches(size, [group], use_threads=False):
                batch.validate(full=True)
                columns = _columns(batch.schema.names, batch.columns, partition)
                lines = range(line, line := line + len(batch))
                yield Batch(list(map(columns.get, keys)), lines, {}, batch.nbytes, part)


def _rows_to_a_batch(coded: Any, group: int) -> int:
    """A few bytes of a dictionary can stand for a long text in every row, so look at those first."""
    about = coded.metadata.row_group(group)
    leaves = [about.column(at) for at in range(about.num_columns)]
    size = sum(leaf.total_uncompressed_size + 8 * leaf.num_values for leaf in leaves)
    for first in coded.iter_batches(1, [group], use_threads=False):
        longest = [length for column in first.columns for length in arrow.longest_texts(column)]
        size += sum(n * leaf.num_values for n, leaf in zip(longest, leaves, strict=False))
        break
    return int(max(1, min(_BATCH_ROWS, about.num_rows * _BATCH_BYTES // max(size, 1))))


@contextmanager
def _opened(part: str | None, file: IO[bytes] | None) -> Iterator[tuple[Any, Any]]:
    """The file, and the same with its texts left in their dictionaries."""
    try:
        with pq.ParquetFile(part or file, buffer_size=1 << 20, pre_buffer=False) as parquet:
            about = parquet.metadata
            texts = [
                leaf.path
                for leaf in map(about.schema.column, range(about.num_columns))
                if leaf.physical_type == "BYTE_ARRAY"
            ]
            settings = {"metadata": about, "buffer_size": 1 << 16, "pre_buffer": False}
            with pq.ParquetFile(part or file, read_dictionary=texts, **settings) as coded:
                yield parquet, coded
    except MemoryError:
        raise FileFormatError(
            "there is not enough memory for the rows of this Parquet file"
        ) from None
    except (pa.ArrowException, OSError) as error:
        what = f"{part} is no Parquet file, or" if part else "the Parquet file"
        raise FileFormatError(f"{what} is damaged or truncated: {error}") from None
