"""A log of one input or many, as one run of judged deals. Every way to read a log starts here."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from zjh.errors import CardError, FileFormatError, quote
from zjh.logs.layout.labels import fold
from zjh.logs.layout.layout import Layout, Precedent
from zjh.logs.libraries import library_of
from zjh.logs.options import MAX_GATHERED_BYTES, Options
from zjh.logs.reader import Origin, Reader
from zjh.logs.sources.folders import parts_of
from zjh_fast.logs.hands import Hands
from zjh_fast.options import option
from zjh_fast.threads import read_ahead

if TYPE_CHECKING:
    from zjh_fast.logs.copies import RowCopies

# A batch's reader, its hands, and where it has each of the log's columns.
_Rows = tuple[Reader, Hands, list[int]]


class Log:
    """Deals count on through the inputs, and every input's other columns have a place.

    Attributes:
        columns: The names of the columns beside the hands, in all the inputs.
        origins: What is known of each input.
        bytes_read: How far the reading has come.
        copies: An audit sets it, to drop and count the rows that come again in their deal.
    """

    def __init__(self, source: Any, options: Options, stack: ExitStack) -> None:
        self.options, self.bytes_read = options, 0
        self.origins: list[Origin] = []
        self.copies: RowCopies | None = None
        self._precedent = Precedent()
        self._is_gathering = options.gather and options.deal_column is not None
        self._inputs: list[Reader | tuple[Any, Any]] = []
        parts = parts_of(source)
        self._error = CardError if any(library_of(file) for file, _ in parts) else FileFormatError
        for file, partition in parts:
            # Files are opened again in their turn, since there may be thousands. A pipe can't be.
            if self._inputs and _is_on_disk(file):
                quiet = replace(options, notify=lambda _: None)
                with Reader(file, partition, quiet, self._precedent) as reader:
                    self._inputs.append((file, partition))
            else:
                reader = stack.enter_context(Reader(file, partition, options, self._precedent))
                self._inputs.append(reader)
            self.origins.append(reader.origin)
        # A pipe could hang a second thread, and a replay holds the GIL and so would gain nothing.
        self.can_read_ahead = all(_is_on_disk(file) or library_of(file) for file, _ in parts)
        self.can_read_ahead &= all(origin.kind != "games" for origin in self.origins)
        spelled: dict[str, str] = {}
        for layout in (origin.layout for origin in self.origins):
            for key, column in _carried_by_key(layout).items():
                spelled.setdefault(key, layout.names[column])
        self.columns, self._keys = list(spelled.values()), list(spelled)
        self._check_kept()
        self._say_what_is_seated()

    def places_in(self, layout: Layout) -> list[int]:
        """Return where an input has each of the log's columns, or -1."""
        places = _carried_by_key(layout)
        return [places.get(key, -1) for key in self._keys]

    def deals(
        self,
        *,
        values: Collection[str] | None = None,
        natives: bool = False,
        mark: bool = False,
        in_input_order: bool = False,
        ahead: bool = False,
    ) -> Generator[Hands, None, None]:
        """Yield whole deals, of which the first bad one raises, unless it is skipped or marked.

        Args:
            values: The columns whose values the sink reads, or None for all.
            natives: The sink takes what it can from the batches' `native` columns.
            mark: A bad deal's rows are yielded, as stand-ins.
            in_input_order: Gathered hands come in the order of their rows, and not deal by deal.
            ahead: Each batch is read while the one before it is used, unless reading could hang.
        """
        ahead = ahead and self.can_read_ahead
        rows = self._rows(values, natives)
        if ahead and self._is_gathering:  # the sink waits until all is gathered, so a CPU is free
            rows = read_ahead(rows)
        judged = self._judged(rows, natives, mark, in_input_order)
        with closing(rows), closing(read_ahead(judged) if ahead else judged) as steps:
            for hands in steps:
                if hands.faults and not (self.options.skip_bad or mark):
                    deal, _, message = hands.faults[0]
                    hands.stop_before(deal)
                    yield hands
                    raise self._error(message)
                yield hands

    def _judged(
        self, rows: Iterable[_Rows], natives: bool, mark: bool, in_input_order: bool
    ) -> Generator[Hands, None, None]:
        options, is_gathering, grouper, held = self.options, self._is_gathering, None, 0
        if options.deal_column is not None or options.seat_column is not None:
            from zjh_fast.logs.grouper import Grouper

            grouper = Grouper(
                gather=options.gather, mark=mark, error=self._error, copies=self.copies
            )
        for reader, hands, places in rows:
            (batch,), layout = hands.batches, reader.layout
            if reader.origin.kind == "games" and not options.replay:
                yield hands
                continue
            if grouper is None:
                batch.arrange(places, layout.split, False)
                hands.settle(mark)
                yield hands
                continue
            if self.copies:
                self.copies.stamp(hands, set(places) - {-1, *layout.deal_columns})
            grouper.push(hands, layout, reader.options.notation.max_seats)
            batch.arrange(places, layout.split, is_gathering)
            if is_gathering:
                if grouper.faults and not (options.skip_bad or mark):
                    raise self._error(next(iter(grouper.faults.values()))[1])
                held += batch.size + _size_of_rows(batch, natives, reader)
                batch.native = batch.native if natives else None
                _check_held(held + grouper.size, reader.origin)
                yield Hands((batch,))  # so that progress shows, and Ctrl-C is heard
            yield from grouper.release(False)
        if grouper is not None:
            yield from grouper.release(True, in_input_order and is_gathering)

    def _rows(self, values: Collection[str] | None, natives: bool) -> Generator[_Rows, None, None]:
        deals = bytes_before = 0
        while self._inputs:
            item = self._inputs.pop(0)
            reader = (
                item if isinstance(item, Reader) else Reader(*item, self.options, self._precedent)
            )
            with reader:
                layout, leaves = reader.layout, reader.layout.leaves
                is_native = natives and reader.origin.library is not None
                places = [
                    place
                    if place >= 0
                    and (values is None or name in values)
                    and not (is_native and leaves[place].path is not None)
                    else -1
                    for name, place in zip(self.columns, self.places_in(layout), strict=True)
                ]
                for hands in reader.hands(deals, [place for place in places if place >= 0]):
                    self.bytes_read, deals = bytes_before + reader.bytes_read, reader.last_deal
                    yield reader, hands, places
                bytes_before += reader.bytes_read

    def _check_kept(self) -> None:
        known = {fold(name) for origin in self.origins for name in origin.layout.names}
        for name in self.options.keep if known else ():
            is_parent = any(other.startswith(f"{fold(name)}.") for other in known)
            if fold(name) not in known and not (name.isdecimal() or is_parent):
                raise FileFormatError(f"{option('keep')}: no column is named {quote(name)}")

    def _say_what_is_seated(self) -> None:
        seated: dict[str, str] = {}
        for layout in (o.layout for o in self.origins if o.kind in ("grid", "records")):
            used = [seat for seat in layout.seats if seat and seat[0] < len(layout.leaves)]
            label = layout.names.__getitem__ if layout.has_header else lambda c: str(c + 1)
            for name in ("+".join(map(label, seat)) for seat in used):
                seated.setdefault(fold(name), name)
        if seated and not self.options.hands:
            columns = f"column{'s' * (len(seated) > 1)} {', '.join(map(quote, seated.values()))}"
            self.options.note(f"the hands are read from the {columns}", is_routine=True)


def _carried_by_key(layout: Layout) -> dict[str, int]:
    """Columns are matched between inputs in any letter case, unless one input has two such."""
    names = [layout.names[column] for column in layout.carried]
    folded = Counter(map(fold, names))
    keys = (fold(name) if folded[fold(name)] == 1 else name for name in names)
    return dict(zip(keys, layout.carried, strict=True))


def _size_of_rows(batch: Any, natives: bool, reader: Reader) -> int:
    """The bytes of a Parquet file's own columns that this batch's share keeps in memory."""
    if not natives or reader.is_frame or reader.origin.library is None:
        return 0
    _, columns = batch.native
    return int(sum(column.nbytes for column in columns) * len(batch) // len(columns[0]))


def _check_held(size: int, origin: Origin) -> None:
    if size > MAX_GATHERED_BYTES:
        raise FileFormatError(
            f"{origin.name}: the rows to gather take over {MAX_GATHERED_BYTES / 2**30:g} GiB, the "
            f"limit; divide the log by day or room, or if each deal's rows are adjacent, give "
            f"{option('gather', False)}"
        )


def _is_on_disk(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isfile(source)
