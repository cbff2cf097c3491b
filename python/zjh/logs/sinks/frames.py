"""`zjh.evaluate`: the rows of `zjh eval`, as a frame."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Literal

from zjh.errors import ZjhError, check_errors_option
from zjh.logs.libraries import library_named, library_of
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
    library, causes = own_library or library_named("arrow"), dict[int, str]()
    with ExitStack() as stack:
        log = Log(source, checked, stack)
        collect = _of_a_frame if own_library else _of_files
        results, names, carried = collect(log, mark, causes)
    ours = (*RESULT_COLUMNS, "error") if mark else RESULT_COLUMNS
    texts = list(map(str, names))
    renamed = zip(names, texts, output_names(texts, ours), strict=True)
    names = [name if new == text else new for name, text, new in renamed]
    columns = results.columns(library, lang, nullable=mark) + carried
    if mark:
        columns.append(results.error_column(library, causes))
    return library.frame([*RESULT_COLUMNS, *names, *ours[6:]], columns, source)


def _deals(log: Log, natives: bool, mark: bool, causes: dict[int, str]) -> Iterator[Hands]:
    for hands in log.deals(natives=natives, mark=mark, in_input_order=True, ahead=True):
        for deal, _, message in hands.faults:
            causes[deal] = message
            if not mark:
                log.options.note(message)
        if len(hands):
            yield hands


def _of_files(log: Log, mark: bool, causes: dict[int, str]) -> tuple[Results, list[Any], list[Any]]:
    from zjh.logs.sinks.carried import CarriedColumns, joined

    results, carried, pieces = Results(), CarriedColumns(log), []
    for hands in _deals(log, carried.natives, mark, causes):
        results.add(hands)
        pieces.append(carried.of(hands))
    pieces = pieces or [[library_named("arrow").texts([])] * len(log.columns)]
    return results, log.columns, [joined(list(column)) for column in zip(*pieces, strict=True)]


def _of_a_frame(
    log: Log, mark: bool, causes: dict[int, str]
) -> tuple[Results, list[Any], list[Any]]:
    """A struct stays whole if all of it is carried and nothing in it is split."""
    (origin,) = log.origins
    layout, leaves, library = origin.layout, origin.layout.leaves, origin.library
    assert library is not None
    length = len(origin.columns[0][1]) if origin.columns else 0
    results = Results(length * len(layout.seats), places=True)
    by_player: dict[int, list[Any]] = {c: [] for c in layout.carried if leaves[c].path is None}
    for hands in _deals(log, True, mark, causes):
        results.add(hands)
        for column, values in by_player.items():
            values += carried_values(hands, layout.carried.index(column))
    rows, items = results.places
    kept, unsplit = [], set(layout.carried) - layout.split
    for root, (name, whole) in enumerate(origin.columns):
        own = [column for column, leaf in enumerate(leaves) if leaf.root == root]
        if unsplit.issuperset(own) and by_player.keys().isdisjoint(own):
            kept.append((name, library.take(whole, rows, None)))
            continue
        for column in filter(layout.roles.__contains__, own):
            if (path := leaves[column].path) is None:
                kept.append((layout.names[column], library.objects(by_player[column])))
            else:
                taken = items if column in layout.split else None
                kept.append(
                    (layout.names[column], library.take(library.field(whole, path), rows, taken))
                )
    return results, [name for name, _ in kept], [column for _, column in kept]
