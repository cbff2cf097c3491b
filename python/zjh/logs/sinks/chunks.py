"""`zjh.read_deals`: a log as chunks of arrays."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.logs.options import Names, Options, make_options
from zjh.logs.pipeline import Log
from zjh.logs.sinks.results import places_of
from zjh_fast.id_arrays import CardIdArray
from zjh_fast.logs.arrays import carried_texts
from zjh_fast.logs.hands import RECORD, Hands
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    from zjh.codecs import Codec


class BadDeal(NamedTuple):
    """A deal that could not be read.

    Attributes:
        deal: The deal's number, counted from 1.
        line: The line that has the fault; in a workbook or Parquet, the row.
        message: A sentence that names the file, the line and the cause.
    """

    deal: int
    line: int
    message: str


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
    gather: bool = True,
    split_lists: bool | Names = True,
    pattern: str | re.Pattern[str] | None = None,
    keep: Names | None = None,
) -> Iterator[DealChunk]:
    """Read a path, a folder, an open file, a frame or a list of them, in chunks of whole deals.

    Each argument is an option of `zjh eval`. Columns and sheets go by name, or by number
    from 1. `header` is the header's line, or False if there is none. A bad deal raises
    FileFormatError once the deals before it have been yielded, unless `skip_bad` is set.
    `notify` is told of anything left out, such as a title row; by default the "zjh" logger is.

    In plain text, hands are separated by `,`, `;`, `|`, their full-width forms, a tab, `vs` or
    spaces. A `#` starts a comment if it opens the line or follows a space.

    In CSV, the delimiter is a comma, semicolon, tab or pipe, a full-width form of one, or what a
    first line of `sep=` names. A database's `(3 rows)` is skipped. Quote a first cell that opens
    with `#` and a space. A cell may hold a printed pair such as `('K', 'D')`, and a table's only
    hand column may hold a whole deal in each cell. A byte-order mark overrides `encoding`, and a
    row with a damaged character is a bad deal. So is a deal with a card that the deck lacks.

    In JSON, a deal is an object or a list of hands, and the array of deals may be under keys such
    as `data.list`. An object of hands by player gives each row a `player` column, and a null there
    takes no seat. The ids `7` and `7.0` are the same.

    In Parquet, page checksums are verified, and a named pandas index is a column. So are folders
    such as `day=1` above the file. Delta Lake and Hudi tables are refused, since they keep replaced
    rows.

    In a workbook, an error or an uncalculated formula is never an empty seat. On Python 3.10, newer
    errors such as `#SPILL!` refuse the sheet.

    A `pattern` can also read a JSON logger's message, or packed hexadecimal. It is an error if no
    line matches. A damaged or truncated compressed file is an error too.
    """
    given = {name: value for name, value in locals().items() if name != "source"}
    return _chunks(source, make_options(**given))


def _chunks(source: Any, options: Options) -> Iterator[DealChunk]:
    with ExitStack() as stack:
        log = Log(source, options, stack)
        for hands in stack.enter_context(closing(log.deals())):
            if len(hands) or hands.faults:
                yield chunk_of(hands, log, log.columns)


def chunk_of(hands: Hands, log: Log, names: Collection[str]) -> DealChunk:
    """Return the hands as arrays, with the texts of the columns named."""
    records, origin = np.frombuffer(hands.records(), RECORD), hands.first_batch().origin
    places = zip(log.columns, log.places_in(origin.layout), strict=True)
    return DealChunk(
        cards=records["cards"].copy().view(CardIdArray),
        deal=records["deal"].copy(),
        seat=records["seat"].copy(),
        line=places_of(hands)[0],
        columns={n: carried_texts(hands, at) for at, n in enumerate(log.columns) if n in names},
        column_numbers={name: place + 1 for name, place in places if place >= 0},
        hand_columns=origin.layout.hand_columns if origin.kind != "games" else (),
        bad=[BadDeal(*fault) for fault in hands.faults],
        source=origin.name,
        place=origin.place,
        ranking=origin.ranking,
    )
