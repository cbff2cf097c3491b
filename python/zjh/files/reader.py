"""One input of any format, as rows of hands."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from zjh.errors import FileFormatError, quote
from zjh.extras import require
from zjh.files.formats import plan_for
from zjh.files.options import Options
from zjh.files.plan import Plan
from zjh.files.streams import name_of, open_stream
from zjh.frames.libraries import library_of
from zjh_fast.ranking import Ranking
from zjh_fast.scan.handrows import HandRows

if TYPE_CHECKING:
    from zjh.frames.typed import Batch, Form, TypedPlan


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


class Heading(NamedTuple):
    """What is known of the input that some rows come from."""

    name: str
    place: str  # what messages call a position
    ranking: Ranking
    column_numbers: Mapping[str, int]
    hand_columns: tuple[str, ...]
    key_name: str
    seat_name: str

    def where(self, line: int) -> str:
        return f"{self.name}: {self.place} {line}"

    def blame(self, fault: tuple[int, int, str]) -> BadDeal:
        return BadDeal(*fault[:2], f"{self.where(fault[1])}: {fault[2]}")


class DealReader:
    """An input with its format and columns worked out. Use it in `with`."""

    def __init__(self, source: Any, options: Options) -> None:
        library = library_of(source)
        self._name = name = "<frame>" if library else name_of(source)
        notify = options.notify
        options = replace(options, notify=lambda text: notify(f"{name}: {text}"))
        self.plan = self._plan(source, options)
        self.is_typed = not isinstance(self.plan, Plan)
        self._options = replace(
            options, ranking=options.ranking or getattr(self.plan, "ranking", None)
        )
        layout = self.plan.layout
        names, carried = (layout.names, layout.carried) if layout else ((), ())
        self.columns = {names[column]: column for column in carried}
        self.split = {names[column] for column in getattr(self.plan, "split", ())}
        self.key = [names[column] for column in layout.deal_columns] if layout else []
        self.seat = [names[c] for c in [layout.seat_column] if c is not None] if layout else []
        self.seats = len(layout.seats) if layout else 1
        self.last_deal = 0
        self.heading = Heading(
            name,
            getattr(self.plan, "place", "line"),
            self._options.ranking or Ranking(),
            {name: column + 1 for name, column in self.columns.items()},
            layout.hand_columns if layout else (),
            quote("+".join(self.key)),
            quote("".join(self.seat)),
        )

    def _plan(self, source: Any, options: Options) -> Plan | TypedPlan:
        with ExitStack() as stack, self._naming_errors():
            if library := library_of(source):
                from zjh.frames.evaluation import FramePlan

                plan: Plan | TypedPlan = FramePlan(source, library, options)
            elif isinstance(source, (str, os.PathLike)) and os.path.isdir(source):
                require("pyarrow.parquet", "parquet")
                from zjh.files.sources.parquet import plan_folder

                plan = plan_folder(source, options)
            else:
                self._input = open_stream(source, stack)
                plan = plan_for(self._input, options, stack)
            self._stack = stack.pop_all()
        return plan

    @property
    def bytes_read(self) -> int:
        return self._input.bytes_read if hasattr(self, "_input") else 0

    def rows(
        self,
        cells: Sequence[tuple[str, Form]],
        shelve: Callable[[Batch], int],
        **settings: Any,
    ) -> Iterator[tuple[HandRows, Heading]]:
        """A deal to a row of the input, carrying these cells; an absent one for an unknown name.

        `shelve` is shown each batch of typed columns, and gives the number of its first row.
        """
        known = [(self.columns[name], form) for name, form in cells if name in self.columns]
        if isinstance(self.plan, Plan):
            order = {name: place for place, name in enumerate(self.columns)}
            places = [order.get(name, -1) for name, _ in cells]
            scanned = self._text_rows(self.plan, **settings)
        else:
            counted = iter(range(len(known)))
            places = [next(counted) if name in self.columns else -1 for name, _ in cells]
            scanned = self._typed_rows(self.plan, known, shelve, **settings)
        with self._naming_errors():
            for rows, heading in scanned:
                yield rows if places == list(range(rows.width)) else rows.arranged(places), heading

    def _text_rows(self, plan: Plan, **settings: Any) -> Iterator[tuple[HandRows, Heading]]:
        scanner = plan.scanner(self._options, **settings)
        for block in chain(plan.blocks, [b""]):
            scanner.push(block)
            for rows in iter(scanner.pull, None):
                if settings["keep_rows"] and plan.layout is None:
                    rows.add_stand_ins()
                yield rows, self.heading
        self.last_deal = scanner.deal
        for note in scanner.notes():
            self._options.notify(note)

    def _typed_rows(
        self,
        plan: TypedPlan,
        cells: Sequence[tuple[int, Form]],
        shelve: Callable[[Batch], int],
        **settings: Any,
    ) -> Iterator[tuple[HandRows, Heading]]:
        scanner, heading = plan.scanner(self._options.notation, cells, **settings), self.heading
        for batch in plan.batches:
            if batch.part not in (None, heading.name):
                heading = heading._replace(name=str(batch.part))
            plan.push(scanner, cells, batch, shelve(batch))
            yield from ((rows, heading) for rows in iter(scanner.pull, None))
        self.last_deal = scanner.deal

    def __enter__(self) -> DealReader:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except FileFormatError as error:
            raise FileFormatError(f"{self._name}: {error}") from None
        except UnicodeError as error:  # from a text file that the caller opened, or an odd codec
            raise FileFormatError(f"{self._name}: the text cannot be decoded: {error}") from None
