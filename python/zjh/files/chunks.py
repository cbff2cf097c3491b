"""Files of deals as chunks of arrays."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from zjh.files.options import Options
from zjh.files.reader import BadDeal, DealReader, make_options
from zjh.files.streams import Source

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from zjh.codecs import Codec


@dataclass(frozen=True, eq=False)
class DealChunk:
    """Whole deals from a file, with one row for each of their H hands."""

    cards: NDArray[np.uint8]
    """(H, 3) card ids, in the order written."""
    deal: NDArray[np.int64]
    """Each hand's deal, counted from 1 with the bad ones included."""
    seat: NDArray[np.uint8]
    """Each hand's seat, from 0. An empty seat has no row."""
    line: NDArray[np.int64]
    """The line on which each hand's row begins; in a workbook or Parquet, the row."""
    columns: Mapping[str, list[str]]
    """The file's other columns, with a text for each hand."""
    column_numbers: Mapping[str, int]
    """Where each of those stands among all the file's columns, from 1."""
    hand_columns: tuple[str, ...]
    """The names of the hand columns by seat; empty where the file gives none."""
    bad: list[BadDeal]
    """The deals that `skip_bad` left out."""

    def __len__(self) -> int:
        return len(self.deal)


def read_deals(
    source: Source,
    *,
    encoding: str | None = None,
    hands: str | int | Iterable[str | int] | None = None,
    deal_column: str | int | None = None,
    codec: Codec | str | os.PathLike[str] | None = None,
    hexadecimal: bool = False,
    delimiter: str | None = None,
    quotes: bool | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    skip_bad: bool = False,
    notify: Callable[[str], None] | None = None,
) -> Iterator[DealChunk]:
    """Read a path or an open file as `zjh eval` does, and yield its deals in chunks.

    Each argument is the option of the same name. Columns and sheets go by name, or by number
    from 1. `header` is the header's line, or False if there is none. A bad deal raises
    FileFormatError once the deals before it have been yielded, unless `skip_bad` is set.
    `notify` is told of anything left out, such as a title row; by default the "zjh" logger is.
    """
    options = make_options(
        encoding=encoding,
        hands=hands,
        deal_column=deal_column,
        codec=codec,
        hexadecimal=hexadecimal,
        delimiter=delimiter,
        quotes=quotes,
        header=header,
        sheet=sheet,
        skip_bad=skip_bad,
        notify=notify,
    )
    return _chunks(source, options)


def _chunks(source: Source, options: Options) -> Iterator[DealChunk]:
    import numpy as np

    with DealReader(source, options) as reader:
        for rows, bad in reader.batches():
            if len(rows) or bad:
                yield DealChunk(
                    cards=np.frombuffer(rows.cards(), np.uint8).reshape(-1, 3),
                    deal=np.frombuffer(rows.deals(), np.int64),
                    seat=np.frombuffer(rows.seats(), np.uint8),
                    line=np.frombuffer(rows.lines(), np.int64),
                    columns={name: rows.texts(at) for at, name in enumerate(reader.columns)},
                    column_numbers=reader.column_numbers,
                    hand_columns=reader.hand_columns,
                    bad=bad,
                )
