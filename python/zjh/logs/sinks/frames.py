"""`zjh.evaluate`: the rows of `zjh eval`, as a frame."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any, Literal

from zjh.errors import ZjhError, check_errors_option
from zjh.logs.libraries import Library, library_named, library_of
from zjh.logs.options import Names, make_options
from zjh.logs.pipeline import Log
from zjh.logs.sinks.results import Results
from zjh.logs.sinks.words import RESULT_COLUMNS, output_names, words_in
from zjh_fast.logs.arrays import carried_values
from zjh_fast.logs.hands import Hands

if TYPE_CHECKING:
    import os

    from zjh.codecs import Codec
    from zjh_fast.ranking import Ranking


def evaluate(
    source: Any,
    *,
    hands: Names | None = None,
    deal_column: Names | None = None,
    seat_column: str | int | None = None,
    codec: Codec | str | os.PathLike[str] | None = None,
    ranking: Ranking | str | None = None,
    errors: Literal["raise", "mark"] = "raise",
    lang: Literal["en", "zh"] = "en",
    gather: bool = True,
    split_lists: bool | Names = True,
    keep_types: bool = True,
    **options: Any,
) -> Any:
    """Return a row of results for each hand, in the order of the input, with its other columns.

    A pandas, polars or Arrow frame gives one of the same kind. A path, a folder, an open file or a
    list of those gives a `pyarrow.Table`. With `errors="mark"`, the rows of a bad deal have nulls,
    and their cause in an `error` column. With `keep_types=False`, a file's other columns are text.
    The other arguments are those of `read_deals`.

    `deal` is an int64, `seat` an int8 and `strength` an int16. A struct with no hand in it stays
    whole, and a named pandas index becomes a column. A column whose name is taken gets the prefix
    `input_`, one with no name is `column_N`, and a second `x` is `x_2`. `seat_column` may be a list
    beside the hands, such as `players.seat`.
    """
    check_errors_option(errors)
    words_in(lang)
    options |= {"hands": hands, "deal_column": deal_column, "seat_column": seat_column}
    options |= {"codec": codec, "ranking": ranking, "gather": gather, "split_lists": split_lists}
    checked = make_options(keep_types=keep_types, **options)
    mark, own_library = errors == "mark", library_of(source)
    if own_library and not keep_types:
        raise ZjhError("keep_types=False is for files; a frame's columns always keep their types")
    if isinstance(source, (list, tuple)) and any(map(library_of, source)):
        raise TypeError("expected one frame, not a list of them; concatenate them first")
    if isinstance(source, Mapping):
        raise TypeError("expected a frame or a path, not a mapping; `pyarrow.table` makes a frame")
    library = own_library or library_named("arrow")
    with ExitStack() as stack:
        log = Log(source, checked, stack)
        carried = _FrameColumns(log, library) if own_library else _FileColumns(log)
        ours = (*RESULT_COLUMNS, "error") if mark else RESULT_COLUMNS
        texts = list(map(str, carried.names))
        renamed = zip(carried.names, texts, output_names(texts, ours), strict=True)
        names = [name if new == text else new for name, text, new in renamed]
        parts = []
        for results, causes in _parts(log, carried, mark, library.ROWS_AT_ONCE):
            columns = results.columns(library, lang, nullable=mark) + carried.take(results)
            columns += [results.error_column(library, causes)] if mark else []
            parts.append(library.frame([*RESULT_COLUMNS, *names, *ours[6:]], columns, source))
    return library.joined(parts)


def _parts(
    log: Log, carried: _FrameColumns | _FileColumns, mark: bool, size: int
) -> Iterator[tuple[Results, dict[int, str]]]:
    """Yield the results, about `size` at a time, with the cause of each bad deal so far."""
    causes: dict[int, str] = {}
    room = min(carried.expected, size * 9 // 8)
    results = Results(room, places=carried.by_place)
    deals = log.deals(natives=carried.natives, mark=mark, in_input_order=True, ahead=True)
    with closing(deals):
        for hands in deals:
            for deal, _, message in hands.faults:
                causes[deal] = message
                if not mark:
                    log.options.note(message)
            if len(hands) and results.count >= size:
                yield results, causes
                results = Results(room, places=carried.by_place)
            if len(hands):
                results.add(hands)
                carried.add(hands)
    yield results, causes


class _FileColumns:
    """The other columns of files, as Arrow arrays."""

    expected, by_place = 0, False

    def __init__(self, log: Log) -> None:
        from zjh.logs.sinks.carried import CarriedColumns

        self._columns = CarriedColumns(log)
        self.names, self.natives = list[Any](log.columns), self._columns.natives
        self.add = self._columns.add

    def take(self, _: Results) -> list[Any]:
        return self._columns.take()


class _FrameColumns:
    """The other columns of a frame, taken from the frame itself by each hand's row."""

    natives = by_place = True

    def __init__(self, log: Log, library: Library) -> None:
        (origin,) = log.origins
        layout, leaves = origin.layout, origin.layout.leaves
        self.expected = len(origin.columns[0][1]) * len(layout.seats) if origin.columns else 0
        self.names: list[Any] = []
        self._library = library
        # Each has a column and whether it is split, or else its place among the carried values.
        self._sources: list[tuple[Any, bool] | int] = []
        plain = {c for c in layout.carried if c not in layout.split and leaves[c].path is not None}
        for root, (name, whole) in enumerate(origin.columns):
            own = [column for column, leaf in enumerate(leaves) if leaf.root == root]
            if own and plain.issuperset(own):  # so a struct with no hand in it stays whole
                self.names.append(name)
                self._sources.append((library.field(whole, ()), False))
                continue
            for column in filter(layout.roles.__contains__, own):
                path, is_split = leaves[column].path, column in layout.split
                self.names.append(layout.names[column] if path != () else name)
                self._sources.append(
                    layout.carried.index(column)
                    if path is None
                    else (library.field(whole, path), is_split)
                )
        self._values: dict[int, list[Any]] = {at: [] for at in self._sources if type(at) is int}

    def add(self, hands: Hands) -> None:
        for place, values in self._values.items():
            values += carried_values(hands, place)

    def take(self, results: Results) -> list[Any]:
        rows, items = results.places
        values, self._values = self._values, {place: [] for place in self._values}
        return [
            self._library.objects(values[source])
            if isinstance(source, int)
            else self._library.take(source[0], rows, items if source[1] else None)
            for source in self._sources
        ]
