"""`zjh.audit`: hands a log's files, frames or games to an auditor, and returns its report."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any

from zjh.errors import FileFormatError, ZjhError, quote, whole_number
from zjh.fairness.auditor import Auditor, Settings
from zjh.fairness.report import Report
from zjh.fairness.saved_games import SavedGame, holds_saved_games, read_games
from zjh.files.chunks import DealChunk, read_deals
from zjh.files.folders import files_in
from zjh.files.options import make_options
from zjh.files.reader import BadDeal
from zjh.files.streams import Source, name_of, open_stream, unpacked
from zjh.frames.libraries import library_of
from zjh.table.game import Game

Columns = str | int | Iterable[str | int | None] | None

LISTED_IN_JSON = 1000


class RepeatedFileError(ZjhError):
    """Counting deals twice would make luck look like bias."""


def audit(
    source: Any,
    *,
    player_column: Columns = None,
    seat_column: Columns = None,
    group_column: Columns = None,
    winner_column: Columns = None,
    winner_as: str | None = None,
    shown_only: bool = False,
    alpha: float = Settings.alpha,
    limit: int = LISTED_IN_JSON,
    lang: str = "en",
    **reading: Any,
) -> Report:
    """Check that a log was dealt, judged and played fairly.

    `source` is a frame, a path, a folder, an open file or a list of them, or else any number of
    `Game`s. The other arguments are the flags of `zjh audit`, with those of `read_deals` among
    them, such as `ranking` and `deal_column`. A list of columns has one for each seat. The rows of
    a frame's deal may lie anywhere; those of a file's need `gather=True` for that.
    """
    settings = Settings(
        alpha=alpha,
        limit=whole_number("limit", limit),
        row_per_hand=reading.get("deal_column") is not None,
        player_column=_joined(player_column),
        seat_column=_joined(seat_column),
        group_column=_joined(group_column),
        winner_column=_joined(winner_column),
        winner_as=winner_as,
        shown_only=shown_only,
        lang=lang,
    )
    make_options(**reading)  # saved games never reach the reader, which would refuse a misspelling
    items = iter(source if _is_collection(source) else [source])
    first = list(islice(items, 1))
    if not (first and isinstance(first[0], Game)):
        if settings.row_per_hand and first and library_of(first[0]):
            reading.setdefault("gather", True)
        return audit_sources([*first, *items], settings, reading)
    auditor = Auditor(settings)
    auditor.add_games("<games>", _numbered(chain(first, items)))
    return auditor.report(["<games>"])


def audit_sources(
    sources: Sequence[Any],
    settings: Settings,
    reading: dict[str, Any],
    advance: Callable[[int], None] = lambda _: None,
) -> Report:
    """`reading` is for `read_deals`, and `advance` is told how many bytes have been read."""
    auditor, starts = Auditor(settings), _starts(files_in(sources))

    def chunks(source: Any) -> Iterator[DealChunk]:
        with open(source, "rb") if _is_file(source) else nullcontext() as file:
            for chunk in read_deals(file or source, skip_bad=True, **reading):
                advance(starts.get(chunk.source, 0) + (file.tell() if file else 0))
                yield chunk

    def games(source: Source) -> Iterator[SavedGame | BadDeal]:
        name = name_of(source)
        with ExitStack() as stack, _naming_errors(name):
            stream = open_stream(source, stack)
            for game in read_games(unpacked(stream), name, reading.get("encoding")):
                advance(starts.get(name, 0) + stream.bytes_read)
                yield game

    if settings.row_per_hand:  # a deal may run on into the next file
        auditor.add_chunks(chunks(sources[0] if len(sources) == 1 else sources))
        return auditor.report(list(map(_name, sources)))
    for source in sources:
        with ExitStack() as stack:
            has_games = False
            if reading.get("hands") is None and not library_of(source):
                source, has_games = _sniffed(source, reading.get("encoding"), stack)
            if has_games:
                for file in files_in(source):
                    auditor.add_games(name_of(file), games(file))
            else:
                auditor.add_chunks(chunks(source))
    return auditor.report(list(map(_name, sources)))


def _sniffed(source: Source, encoding: str | None, stack: ExitStack) -> tuple[Any, bool]:
    """The source, still to be read from its start, and whether it holds saved games."""
    for first in files_in(source)[:1]:
        with _naming_errors(name_of(first)):
            stream = unpacked(open_stream(first, stack))
            has_games = holds_saved_games(stream, encoding)
        if _is_file(first):
            return source, has_games
        # A pipe can't be opened again, but the stream has kept what was looked at.
        return SimpleNamespace(read=stream.read, name=name_of(source)), has_games
    return source, False


def _is_file(source: object) -> bool:
    return isinstance(source, (str, os.PathLike)) and os.path.isfile(source)


def _name(source: Any) -> str:
    return "<frame>" if library_of(source) else name_of(source)


@contextmanager
def _naming_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (FileFormatError, UnicodeError) as error:
        raise FileFormatError(f"{name}: {error}") from None


def _starts(sources: Sequence[Any]) -> dict[str, int]:
    """How many bytes come before each file. One that is there twice is refused."""
    starts, seen, size = {}, set(), 0
    for path in (source for source in sources if isinstance(source, (str, os.PathLike))):
        status = os.stat(path)
        identity = (status.st_dev, status.st_ino or os.path.realpath(path))
        if identity in seen:
            raise RepeatedFileError(
                f"{quote(name_of(path))} is given twice, and its deals would count double"
            )
        seen.add(identity)
        starts[name_of(path)], size = size, size + status.st_size
    return starts


def _is_collection(source: object) -> bool:
    return isinstance(source, (list, tuple, Iterator)) and not hasattr(source, "read")


def _numbered(games: Iterable[object]) -> Iterator[SavedGame]:
    for number, game in enumerate(games, 1):
        if not isinstance(game, Game):
            raise TypeError(f"item {number} must be a Game like the first, not {quote(game)}")
        yield SavedGame(number, number, game, {})


def _joined(columns: Columns) -> str | None:
    if columns is None or isinstance(columns, str):
        return columns
    if not isinstance(columns, Iterable):
        return str(columns)
    return ",".join("" if column is None else str(column) for column in columns)
