"""Several inputs as one run of deals, for `zjh eval`, `zjh audit`, `read_deals` and `evaluate`."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from os.path import isdir, isfile
from typing import TYPE_CHECKING, Any, NamedTuple

from zjh.errors import CardError, FileFormatError, quote
from zjh.files.options import MAX_GATHERED_BYTES, Options
from zjh.files.reader import BadDeal, DealReader, Heading
from zjh.frames.libraries import library_of
from zjh_fast.options import option
from zjh_fast.scan.handrows import HandRows
from zjh_fast.threads import read_ahead

if TYPE_CHECKING:
    from zjh.frames.arrow_results import Shelved
    from zjh.frames.typed import Batch, Form
    from zjh_fast.scan.grouper import Grouper

_WIDE_ROW_BYTES = 512


class Step(NamedTuple):
    """Whole deals, the bad ones among them, and how far the reading has come."""

    rows: HandRows
    bad: list[BadDeal]
    heading: Heading
    bytes_read: int
    bytes_shelved: int


class Inputs:
    """Deals count on through the inputs, and every input's columns have a place."""

    def __init__(self, source: Any, options: Options, stack: ExitStack) -> None:
        sources = list(source) if isinstance(source, (list, tuple)) else [source]
        self.options = options
        self.columns: dict[str, bool] = {}  # whether each is typed in every input that has it
        self.split: set[str] = set()
        self.shelf: deque[Shelved] = deque()  # the batches from which typed values are taken
        self.readers: list[Any] = []
        self._rows_shelved = self._bytes_shelved = 0
        self._cannot_hang = all(_is_on_disk(item) or library_of(item) for item in sources)
        self._error = CardError if any(map(library_of, sources)) else FileFormatError
        self._key_size = 0
        headings = []
        for item in sources:
            # Files are opened again in their turn, since there may be thousands. A pipe can't be.
            if self.readers and _is_on_disk(item):
                with DealReader(item, replace(options, notify=lambda _: None)) as reader:
                    self.readers.append(item)
            else:
                self.readers.append(reader := stack.enter_context(DealReader(item, options)))
            self.columns |= {
                n: reader.is_typed and self.columns.get(n, True) for n in reader.columns
            }
            self.split |= reader.split
            self._key_size = max(self._key_size, len(reader.key + reader.seat))
            headings.append(reader.heading)
        if not options.hands and (moved := _moved_seat(headings)):
            options.notify(f"{moved}; to keep each column's seat, name them with {option('hands')}")

    def steps(
        self, forms: Mapping[str, Form], *, mark: bool = False, ahead: bool = False
    ) -> Generator[Step, None, None]:
        """The deals, carrying the columns in `forms`. The first bad one raises, unless skipped.

        With `ahead`, each step is read while the one before it is used, unless reading could hang.
        """
        steps = self._until_bad(self._steps(forms, mark), mark)
        with closing(steps):
            yield from islice(steps, 1)
            # A step keeps the batch that it came from, so dozens of wide ones would fill memory.
            is_narrow = self._bytes_shelved <= _WIDE_ROW_BYTES * self._rows_shelved
            yield from read_ahead(steps) if ahead and self._cannot_hang and is_narrow else steps

    def _until_bad(self, steps: Iterator[Step], mark: bool) -> Generator[Step, None, None]:
        for step in steps:
            if step.bad and not (self.options.skip_bad or mark):
                yield step._replace(bad=[])
                raise self._error(step.bad[0].message)
            yield step

    def _steps(self, forms: Mapping[str, Form], mark: bool) -> Iterator[Step]:
        options, width, grouper = self.options, len(forms), None
        # The grouper reads keys as text, so they get cells of their own unless all cells are that.
        is_all_text = list(forms.items()) == [(name, "text") for name in self.columns]
        extra = 0 if is_all_text else self._key_size
        if mark or self._key_size:
            from zjh_fast.scan.grouper import Grouper

            settings = {"skip_bad": options.skip_bad, "gather": options.gather, "mark": mark}
            grouper = Grouper(width + extra, **settings)
        deals = bytes_read = 0
        while self.readers:
            item = self.readers.pop(0)
            with item if isinstance(item, DealReader) else DealReader(item, options) as reader:
                keys = reader.key + reader.seat
                cells = [width + at if extra else [*forms].index(k) for at, k in enumerate(keys)]
                seat_cell = cells.pop() if reader.seat else -1
                for rows, heading in reader.rows(
                    [*forms.items(), *((name, "text") for name in (keys + [""] * extra)[:extra])],
                    lambda batch: self._shelve(batch, reader.columns, forms),
                    skip_bad=options.skip_bad or bool(grouper),
                    keep_rows=bool(grouper),
                    deals_before=deals,
                ):
                    progress = bytes_read + reader.bytes_read, self._bytes_shelved
                    if grouper is None:
                        yield Step(rows, list(map(heading.blame, rows.faults)), heading, *progress)
                        continue
                    grouper.push(rows, heading, cells, seat_cell, reader.seats)
                    yield from _grouped(grouper, progress)
                    _check_held(grouper.size + self._bytes_shelved * options.gather, heading)
                deals, bytes_read = reader.last_deal, bytes_read + reader.bytes_read
        if grouper:
            grouper.finish()
            yield from _grouped(grouper, (bytes_read, self._bytes_shelved))
            for note in grouper.notes():
                options.notify(note)

    def _shelve(self, batch: Batch, columns: Mapping[str, int], forms: Mapping[str, Form]) -> int:
        first = self._rows_shelved
        if "origin" in forms.values():
            self._rows_shelved += len(batch.lines)
            self._bytes_shelved += batch.size
            by_name = {name: batch.columns[column] for name, column in columns.items()}
            self.shelf.append((first, self._rows_shelved, by_name))
        return first


def _moved_seat(headings: list[Heading]) -> str | None:
    """The first hand column that has another seat than in an earlier input."""
    seats: dict[str, int] = {}
    for heading in headings:
        for seat, name in enumerate(heading.hand_columns):
            if (before := seats.setdefault(name, seat)) != seat:
                return f"{heading.name}: {quote(name)} is seat {seat} here, but {before} before"
    return None


def _grouped(grouper: Grouper, progress: tuple[int, int]) -> Iterator[Step]:
    for rows, heading in iter(grouper.pull, None):
        yield Step(rows, [BadDeal(*fault) for fault in rows.faults], heading, *progress)


def _check_held(size: int, heading: Heading) -> None:
    if size > MAX_GATHERED_BYTES:
        raise FileFormatError(
            f"{heading.name}: the rows to gather take over {MAX_GATHERED_BYTES / 2**30:g} GiB, the "
            f"limit; divide the log by day or room, or sort it by deal and do without "
            f"{option('gather', True)}"
        )


def _is_on_disk(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and (isfile(source) or isdir(source))
