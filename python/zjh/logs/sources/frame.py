"""Columns that a library holds: a whole frame, or some rows of a Parquet file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from zjh.logs.libraries import Library
from zjh.logs.options import SAMPLE_ROWS
from zjh.logs.sources.source import Needs, Source
from zjh_fast.logs.batch import Batch

_ROWS_AT_ONCE = 8192


def open_frame(named: Sequence[tuple[Any, Any]], library: Library) -> Source:
    """A frame's rows count from 0, by position."""
    columns = [column for _, column in named]
    return typed_source([str(name) for name, _ in named], columns, iter([columns]), library, 0)


def typed_source(
    names: Sequence[str],
    first: Sequence[Any],
    slices: Iterator[Sequence[Any]],
    library: Library,
    first_row: int,
) -> Source:
    """`slices` gives the columns of some rows at a time, and `first` has the sample."""
    heads = [library.read(column[:SAMPLE_ROWS], True) for column in first]
    length = min(len(first[0]), SAMPLE_ROWS) if first else 0
    sample = Batch.load(heads, 0, range(first_row, first_row + length))
    models = [getattr(head, "model", None) for head in heads]
    step = _ROWS_AT_ONCE // (1 + sample.size // (length * 512 + 4096))  # fewer of wide rows

    def read(needs: Needs) -> Iterator[Batch]:
        row = first_row
        for columns in slices:
            loaded = [
                library.read(column, at in needs.exact) if at in needs.searched else None
                for at, column in enumerate(columns)
            ]
            length = len(columns[0]) if columns else 0
            for start in range(0, length, step + 1):
                end = min(start + step + 1, length)
                batch = Batch.load(loaded, start, range(row + start, row + end))
                batch.native = (row, columns)
                yield batch
            row += length

    return Source("records", names, [sample] if length else [], read, "row", library, models)
