"""Typed columns on their way to the core, whether from a frame, Parquet or parsed JSON."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from zjh.errors import FileFormatError, quote
from zjh.frames.layout.cells import Classifier, Kind, Row, fold
from zjh.frames.layout.columns import Choices, Layout, check_width, lay_out
from zjh_fast.columns.values import Column, ObjectColumn
from zjh_fast.options import option
from zjh_fast.scan.shown import sample_texts
from zjh_fast.scan.typed import ColumnScanner

if TYPE_CHECKING:
    from zjh_fast.ranking import Ranking
    from zjh_fast.scan.notation import Notation

SAMPLE_ROWS = 1000
SAMPLE_BYTES = 8 << 20
_CHOICES = ("notation", "notify", "deal_column", "seat_column")

# A cell is carried as text, as a JSON value, or as the place of the value in its column.
Form = Literal["text", "json", "origin"]


class TypedChoices(Choices, Protocol):
    @property
    def split_lists(self) -> bool | tuple[str, ...]: ...
    @property
    def skip_bad(self) -> bool: ...


class Batch(NamedTuple):
    """Some rows of a source, as columns of whatever library holds them."""

    columns: list[Any]  # None for one that these rows lack
    lines: Sequence[int]
    complaints: dict[int, str]  # by row: why it could not be read
    size: int = 0  # in bytes, roughly
    part: str | None = None  # the file, in a folder


def read_objects(column: list[Any], exact: bool = True) -> Column:
    return ObjectColumn(column)


class TypedPlan:
    """Works out from the first rows which columns hold hands, and which lists are split.

    `read(column, exact)` gives a column to the core. Unless `exact`, only its texts matter.
    """

    def __init__(
        self,
        names: Sequence[str],
        batches: Iterator[Batch],
        choices: TypedChoices,
        *,
        read: Callable[[Any, bool], Column | None] = read_objects,
        layout: Layout | None = None,
        place: str = "row",
        is_frame: bool = False,
        is_sheet: bool = False,
    ) -> None:
        check_width(len(names))
        self.place, self._is_frame = place, is_frame
        self.ranking: Ranking | None = None  # if the source has one of its own
        self._read, self._is_sheet = read, is_sheet
        self._sample = [] if layout else _take_sample(batches, read, not choices.skip_bad)
        self.batches = chain([batch for batch, _ in self._sample], batches)
        self.layout = layout or _lay_out(names, self._sample, choices, is_frame)
        self.split = self._split_columns(choices) if layout is None else frozenset()
        self._checks = self.layout.by_content or bool(self.layout.never_filled) or not is_frame
        del self._sample

    def scanner(
        self, notation: Notation, cells: Sequence[tuple[int, Form]], **settings: Any
    ) -> ColumnScanner:
        return ColumnScanner(
            notation,
            self.layout,
            [(column, form, column in self.split) for column, form in cells],
            checks=self._checks,
            is_limited=not self._is_frame,
            is_sheet=self._is_sheet,
            **settings,
        )

    def push(
        self, scanner: ColumnScanner, cells: Sequence[tuple[int, Form]], batch: Batch, first: int
    ) -> None:
        """Give the scanner as much of a batch as it needs. `first` numbers the first row."""
        exact = {*chain(*self.layout.seats), *self.split}
        exact |= {column for column, form in cells if form != "origin"}
        columns = [
            self._read(column, at in exact)
            if column is not None and (self._checks or at in exact)
            else None
            for at, column in enumerate(batch.columns)
        ]
        scanner.push(columns, batch.lines, batch.complaints, first)

    def _split_columns(self, choices: TypedChoices) -> frozenset[int]:
        """Those named, or else those whose lists in the sample all have an entry for each seat."""
        layout, wanted = self.layout, choices.split_lists
        seats = {layout.seat_column} if layout.seat_column is not None else set()
        if isinstance(wanted, tuple) or not wanted:
            return frozenset(seats | {_carried_column(name, layout) for name in wanted or ()})
        cells = [(column, "origin", True) for column in layout.carried]
        trial = ColumnScanner(choices.notation, layout, cells, skip_bad=True, checks=False)
        for batch, columns in self._sample:
            rows = min(len(batch.lines), SAMPLE_ROWS)
            complaints = {row: text for row, text in batch.complaints.items() if row < rows}
            trial.push(columns, range(rows), complaints)
            for _ in iter(trial.pull, None):
                pass
        # With no list to go by, those beside the hands in a list of players will have one each.
        players = layout.names[layout.seats[-1][0]].rpartition(".")[0]
        return frozenset(seats).union(
            column
            for column, (fits, misfits) in zip(layout.carried, trial.fits(), strict=True)
            if not misfits and column not in layout.deal_columns
            if fits or (players and layout.names[column].rpartition(".")[0] == players)
        )


_Sample = list[tuple[Batch, list[Column | None]]]


def _take_sample(
    batches: Iterator[Batch], read: Callable[[Any, bool], Column | None], stops: bool
) -> _Sample:
    sample: _Sample = []
    rows = size = 0
    for batch in batches:
        heads = [None if c is None else read(c[:SAMPLE_ROWS], True) for c in batch.columns]
        sample.append((batch, heads))
        rows, size = rows + len(batch.lines), size + batch.size
        if rows >= SAMPLE_ROWS or size > SAMPLE_BYTES or (batch.complaints and stops):
            break
    return sample


def _lay_out(
    names: Sequence[str], sample: _Sample, choices: TypedChoices, is_frame: bool
) -> Layout:
    """A column called `hands` holds the hands, unless others are named."""
    rows: list[Row] = []
    for batch, columns in sample:
        count = min(len(batch.lines), SAMPLE_ROWS - len(rows))
        texts = [
            [""] * count if column is None else sample_texts(column, count, choices.notation)
            for column in columns
        ]
        cells = zip(*texts, strict=True)
        rows += [Row(at, list(row)) for at, row in enumerate(cells) if at not in batch.complaints]
    if is_frame:  # a call may be over in the time that a thousand rows take to classify
        by_blanks = {tuple(map(bool, row.cells)): row for row in rows}
        rows = rows[:: len(rows) // 100 or 1] + list(by_blanks.values()) * (len(rows) >= 200)
    implied = () if choices.hands else tuple(name for name in names if fold(name) == "hands")
    if not implied:
        return lay_out(names, rows, choices)
    given = {name: getattr(choices, name) for name in _CHOICES}
    layout = lay_out(names, rows, SimpleNamespace(**given, hands=implied))
    classify = Classifier(choices.notation)
    for column in sorted({*layout.carried} - layout.not_hands):
        if any(classify(row.cell(column)) is Kind.HAND for row in rows):
            name = layout.names[column]
            choices.notify(
                f"{quote(name)} holds cards too, but was carried as text; if they are a hand in "
                f"the deal, give {option('hands', f'{name},{implied[0]}')}"
            )
    empty = (c for c in layout.carried if not any(row.cell(c) for row in rows))
    return replace(layout, never_filled=frozenset(empty))


def _carried_column(name: str, layout: Layout) -> int:
    for column in layout.carried:
        if fold(layout.names[column]) == fold(name):
            return column
    raise FileFormatError(f"{option('split_lists')}: no column beside the hands is {quote(name)}")
