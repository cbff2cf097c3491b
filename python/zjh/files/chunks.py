"""Files of deals as chunks of arrays."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from zjh.files.inputs import Inputs
from zjh.files.options import Names, Options, make_options
from zjh.files.reader import BadDeal
from zjh_fast.ranking import Ranking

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
    source: str = "<input>"
    """What messages call the input in which these deals begin."""
    place: str = "line"
    """What messages call a position in it."""
    ranking: Ranking = field(default_factory=Ranking)
    """The ranking that was given, or else a saved game's own."""

    def __len__(self) -> int:
        return len(self.deal)


def read_deals(
    source: Any,
    *,
    encoding: str | None = None,
    hands: Names | None = None,
    deal_column: Names | None = None,
    codec: Codec | str | os.PathLike[str] | None = None,
    hexadecimal: bool = False,
    delimiter: str | None = None,
    quotes: bool | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    skip_bad: bool = False,
    notify: Callable[[str], None] | None = None,
    ranking: Ranking | str | None = None,
    seat_column: str | int | None = None,
    gather: bool = False,
    split_lists: bool | Names = False,
) -> Iterator[DealChunk]:
    """Read a path, an open file, a frame or a list of them as `zjh eval` does, in chunks of deals.

    Each argument is the option of the same name. Columns and sheets go by name, or by number
    from 1. `header` is the header's line, or False if there is none. A bad deal raises
    FileFormatError once the deals before it have been yielded, unless `skip_bad` is set.
    `notify` is told of anything left out, such as a title row; by default the "zjh" logger is.
    """
    given = {name: value for name, value in locals().items() if name != "source"}
    return _chunks(source, make_options(**given))


def _chunks(source: Any, options: Options) -> Iterator[DealChunk]:
    import numpy as np

    with ExitStack() as stack:
        inputs = Inputs(source, options, stack)
        steps = inputs.steps(dict.fromkeys(inputs.columns, "text"))
        for rows, bad, heading, *_ in stack.enter_context(closing(steps)):
            if len(rows) or bad:
                yield DealChunk(
                    cards=np.frombuffer(rows.cards(), np.uint8).reshape(-1, 3),
                    deal=np.frombuffer(rows.deals(), np.int64),
                    seat=np.frombuffer(rows.seats(), np.uint8),
                    line=np.frombuffer(rows.lines(), np.int64),
                    columns={name: rows.texts(at) for at, name in enumerate(inputs.columns)},
                    column_numbers=heading.column_numbers,
                    hand_columns=heading.hand_columns,
                    bad=bad,
                    source=heading.name,
                    place=heading.place,
                    ranking=heading.ranking,
                )
