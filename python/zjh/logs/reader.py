"""One input of any format: its source, its layout, and its rows through the row kernel.

The guesses of `layout/` are imported only where they are needed, so that plain lines start quickly.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any

from zjh.errors import FileFormatError, ZjhError, quote
from zjh.logs.faults import RowFaults
from zjh.logs.layout.layout import LINES, Layout, Precedent
from zjh.logs.libraries import library_of
from zjh.logs.options import Options
from zjh.logs.sources.formats import open_source
from zjh.logs.sources.frame import open_frame
from zjh.logs.sources.source import Needs
from zjh.logs.sources.streams import Stream, name_of, open_stream
from zjh_fast.evaluator import Evaluator
from zjh_fast.logs.batch import Batch
from zjh_fast.logs.hands import Hands
from zjh_fast.logs.rows import RowKernel
from zjh_fast.logs.shown import cell_texts
from zjh_fast.options import option
from zjh_fast.ranking import Ranking

if TYPE_CHECKING:
    from zjh.logs.libraries import Library


@dataclass(frozen=True, eq=False)
class Origin:
    """What is known of the input that a batch came from."""

    name: str
    place: str  # what messages call a position in it
    kind: str
    layout: Layout
    ranking: Ranking
    library: Library | None
    columns: Sequence[tuple[Any, Any]]  # of a frame: each one's name, and the column

    def where(self, line: int) -> str:
        return f"{self.name}: {self.place} {line}"


class Reader:
    """An input whose format and layout are known. Use it in `with`."""

    def __init__(
        self, source: Any, partition: Mapping[str, Any], options: Options, precedent: Precedent
    ) -> None:
        library = library_of(source)
        self.is_frame = library is not None
        self._name = name = "<frame>" if library else name_of(source)
        self._stream: Stream | None = None
        columns: Sequence[tuple[Any, Any]] = ()
        note = options.note
        options = replace(options, notify=lambda text: note(f"{name}: {text}"))
        with ExitStack() as stack, self._naming_errors():
            if library:
                columns = library.columns(source)
                self._source = open_frame(columns, library)
            else:
                self._stream = open_stream(source, stack)
                self._source = open_source(self._stream, options, partition)
            self.options = self._source.options or options
            self.layout = self._lay_out(precedent)
            self._source.sample = ()
            self._stack = stack.pop_all()
        kind, place, ranking = self._source.kind, self._source.place, options.ranking or Ranking()
        self.origin = Origin(name, place, kind, self.layout, ranking, self._source.library, columns)
        self.last_deal = 0

    def _lay_out(self, precedent: Precedent) -> Layout:
        source = self._source
        if source.kind == "lines":
            return LINES
        if source.kind == "games" and not self.options.replay:
            return Layout()
        from zjh.logs.layout.columns import lay_out

        try:
            return lay_out(
                source.header,
                source.sample,
                self.options,
                precedent if source.kind != "games" else Precedent(),
                is_grid=source.kind == "grid",
                models=source.models,
            )
        except FileFormatError as error:
            if not source.sample:  # with no rows, nothing can be read wrongly
                return Layout()
            first = source.sample[0]
            if len(first.complaints) == len(first):
                raise FileFormatError(f"line {first.line(0)}: {first.complaints[0]}") from None
            raise FileFormatError(f"{error}{self._advice(first)}") from None

    @property
    def bytes_read(self) -> int:
        return self._stream.bytes_read if self._stream else 0

    def hands(self, deals_before: int, wanted: Sequence[int]) -> Iterator[Hands]:
        """Yield each batch's hands, a deal to a row. The `wanted` columns are loaded whole."""
        source, layout, options = self._source, self.layout, self.options
        if source.kind == "games" and not options.replay:
            self.last_deal = deals_before
            yield from self._records()
            return
        faults = RowFaults(source, layout, options)
        kernel = RowKernel(options.notation, layout, faults.explain)
        kernel.deal, has_advised = deals_before, False
        flat = None
        if source.kind in ("records", "games"):
            from zjh.logs.layout.fields import flattener

            flat = flattener(layout.fields, options.notation, watches=not options.hands)
        ranked = cache(lambda ranking: (replace(self.origin, ranking=ranking), Evaluator(ranking)))
        with self._naming_errors():
            for batch in source.read(self._needs(wanted)):
                if flat:
                    batch = flat.flatten(batch)
                    self._note_left_out(flat.left_out)
                if source.kind == "games":
                    games = [row.game for row in batch.native]
                    batch.origin, evaluator = ranked(
                        games[0].rules.ranking if games[0] else Ranking()
                    )
                    batch.rank_by(evaluator, [g.winners if g and g.is_over else () for g in games])
                else:
                    batch.origin, evaluator = ranked(self.origin.ranking)
                    batch.rank_by(evaluator)
                    faults.check_ending(batch)
                hands = kernel.read(batch)
                if options.is_audit:
                    self._refuse_doubts(hands, faults.doubtful_lines)
                if hands.faults and not has_advised:
                    (deal, line, message), has_advised = hands.faults[0], True
                    hands.faults[0] = deal, line, message + self._advice(batch, line)
                self.last_deal = kernel.deal
                yield hands

    def _records(self) -> Iterator[Hands]:
        """Yield batches of saves with no hands, for a sink that replays them itself."""
        with self._naming_errors():
            for batch in self._source.read(Needs((), (), ())):
                batch.origin = self.origin
                yield Hands((batch,))

    def _refuse_doubts(self, hands: Hands, lines: set[int]) -> None:
        """An audit lists bad deals as findings, which a row that is only unclear must not be."""
        (batch,) = hands.batches
        if self.options.pattern:
            lines = lines | set(map(batch.line, batch.complaints))
        for _, line, message in hands.faults:
            if line in lines:
                cause = message.removeprefix(f"{self._name}: ")
                raise FileFormatError(cause + self._advice(batch, line))

    def _needs(self, wanted: Sequence[int]) -> Needs:
        layout = self.layout
        roots = [leaf.root for leaf in layout.leaves]
        if not roots:
            return Needs((), (), ())
        seated = [column for column in chain(*layout.seats) if column < len(roots)]
        flat_seats = [column for column in seated if not layout.fields[roots[column]].children]
        exact = [*wanted, *layout.deal_columns, *flat_seats]
        exact += [] if layout.seat_column is None else [layout.seat_column]
        # A frame's text is sound already, so there only the search for hands and saves is left.
        searched = [
            column
            for column, role in layout.roles.items()
            if role != "carried" or not self.is_frame or layout.names[column].endswith("format")
        ]
        searched += [*exact, *seated, *layout.split]
        return Needs(*({roots[c] for c in of} for of in (searched, exact, layout.deal_columns)))

    def _note_left_out(self, left_out: list[tuple[int, str]]) -> None:
        while left_out:
            line, name = left_out.pop(0)
            self.options.note(
                f"{self._source.place} {line}: {quote(name)} is not carried, since the first "
                f"records lack it; to carry it, give {option('keep', name)}"
            )

    def _advice(self, batch: Batch, line: int | None = None) -> str:
        """Return a pattern for the batch's lines, if hands are among other text in them.

        `line` is that of a bad row. Without it, the layout could not be decided.
        """
        notation, text = self.options.notation, batch.text
        if text is None or self._source.kind == "games":
            return ""
        rows = [row for row in range(len(batch)) if line in (None, batch.line(row))][:20]
        cells = chain(*(cell_texts(batch, c, rows, notation) for c in range(batch.width)))
        from zjh.logs.layout.cells import Classifier, Kind

        classify = Classifier(notation)
        is_free_text = not self._source.header and (line is None or notation.numbered)
        if not (is_free_text or notation.hexadecimal or Kind.LABELLED in map(classify, cells)):
            return ""
        from zjh.logs.advice import suggestion

        start = max((line or 0) - batch.first_line - 100, 0)
        lines = bytes(text).splitlines()[start : start + 1000]
        return suggestion([line.decode(errors="replace") for line in lines], classify)

    def __enter__(self) -> Reader:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except ZjhError as error:
            raise FileFormatError(f"{self._name}: {error}") from None
        except UnicodeError as error:  # from a text file that the caller opened, or an odd codec
            raise FileFormatError(f"{self._name}: the text cannot be decoded: {error}") from None
