"""What every format gives the rest of the pipeline."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from zjh.logs.options import SAMPLE_ROWS, Options
from zjh_fast.logs.batch import Batch

if TYPE_CHECKING:
    from zjh.logs.libraries import Library

_SAMPLE_BYTES = 8 << 20

Kind = Literal[
    "lines",  # one column of text, with a whole deal in each row
    "grid",  # columns of text
    "records",  # typed columns, which may be nested
    "games",  # records of saved games, which have been replayed
]


class Needs(NamedTuple):
    """Which of a source's columns are read, for the sources that need not load them all."""

    searched: Collection[int]  # only the texts and lists in these matter
    exact: Collection[int]  # every value matters, so a time or a decimal comes as its text
    ids: Collection[int]  # those of the exact ones that say which rows are one deal


@dataclass
class Source:
    """One input, as batches of columns."""

    kind: Kind
    header: Sequence[str]  # the names of the columns; empty if a grid has none
    sample: Sequence[Batch]  # the first rows, which `read` gives again
    read: Callable[[Needs], Iterator[Batch]]
    place: str = "line"  # what messages call a position
    library: Library | None = None  # which holds each batch's `native` columns
    models: Sequence[Any] = ()  # a value of each column's type, if the types are known
    options: Options | None = None  # if the source settles some of them


def source_of(
    kind: Kind, header: Sequence[str], batches: Iterator[Batch], options: Options, **more: Any
) -> Source:
    """Return a source of batches that have all their columns, the first of which are its sample."""
    sample: list[Batch] = []
    rows = size = 0
    for batch in batches if kind != "lines" else ():
        sample.append(batch)
        rows, size = rows + len(batch), size + batch.size + len(batch.text or b"")
        if (
            rows >= SAMPLE_ROWS
            or size > _SAMPLE_BYTES
            or (batch.complaints and not options.skip_bad)
        ):
            break
    first = list(sample)
    return Source(kind, header, sample, lambda _: chain(drained(first), batches), **more)


def drained(items: list[Any]) -> Iterator[Any]:
    """Yield the items, and let go of each."""
    while items:
        yield items.pop(0)


def nothing() -> Source:
    return Source("lines", (), (), lambda _: iter(()))
