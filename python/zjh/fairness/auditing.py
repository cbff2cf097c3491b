"""`zjh.audit`: hands a log's files, frames or games to an auditor, and returns its report."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any

import numpy as np

from zjh.errors import ZjhError, quote, whole_number
from zjh.fairness.auditor import Auditor, Settings
from zjh.fairness.deals import Deals
from zjh.fairness.report import Report
from zjh.fairness.saved_games import SavedGame
from zjh.logs.layout.naming import matching
from zjh.logs.libraries import library_of
from zjh.logs.options import Options, make_options
from zjh.logs.pipeline import Log
from zjh.logs.sinks.chunks import BadDeal, chunk_of
from zjh.logs.sources.folders import files_in
from zjh.logs.sources.streams import name_of
from zjh.table.game import Game
from zjh_fast.logs.hands import RECORD, Hands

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
    them, such as `ranking` and `deal_column`. A list of columns has one for each seat.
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
    options = make_options(**reading)
    items = iter(source if _is_collection(source) else [source])
    first = list(islice(items, 1))
    if not (first and isinstance(first[0], Game)):
        return audit_sources([*first, *items], settings, options)
    auditor = Auditor(settings)
    auditor.add_games("<games>", _numbered(chain(first, items)))
    return auditor.report(["<games>"])


def audit_sources(
    sources: Sequence[Any],
    settings: Settings,
    options: Options,
    advance: Callable[[int], None] = lambda _: None,
) -> Report:
    """Audit a log. `advance` is told how many of its bytes have been read."""
    auditor = Auditor(settings)
    _refuse_repeats(files_in(sources))
    names = {
        part for name in settings.columns.values() for part in (name, *re.split("[,，]", name))
    }
    options = replace(options, skip_bad=True, in_use=tuple(filter(str.strip, names)))
    with ExitStack() as stack:
        log = Log(sources, options, stack)
        wanted = _columns_named(log, options.in_use)

        def judged() -> Iterator[Hands]:
            for hands in stack.enter_context(closing(log.deals(values=wanted, ahead=True))):
                advance(log.bytes_read)
                if len(hands) or hands.faults:
                    yield hands

        for (name, kind), run in groupby(judged(), _name_and_kind):
            if kind == "games":
                auditor.add_games(name, _games_in(run))
            else:
                auditor.add_deals(_deals_in(hands, log, wanted, settings) for hands in run)
    return auditor.report(["<frame>" if library_of(s) else name_of(s) for s in sources])


def _name_and_kind(hands: Hands) -> tuple[str, str]:
    origin = hands.first_batch().origin
    return origin.name, origin.kind


def _columns_named(log: Log, names: Sequence[str]) -> set[str]:
    """The log's columns that the audit reads, with any that has the keys of an object of hands."""
    wanted = set()
    for layout in (origin.layout for origin in log.origins):
        used = {layout.player_column, *chain(*(matching(name, layout.names) for name in names))}
        places = zip(log.columns, log.places_in(layout), strict=True)
        wanted |= {name for name, place in places if place in used}
    return wanted


def _deals_in(hands: Hands, log: Log, wanted: set[str], settings: Settings) -> Deals:
    layout = hands.first_batch().origin.layout
    by_place = dict(zip(log.places_in(layout), log.columns, strict=True))
    return Deals(
        chunk_of(hands, log, wanted),
        row_per_hand=settings.row_per_hand,
        split={by_place[column] for column in layout.split},
        player_column=None if layout.player_column is None else by_place[layout.player_column],
    )


def _games_in(run: Iterable[Hands]) -> Iterator[SavedGame | BadDeal]:
    """The games of one file, which counts its deals from 1."""
    before = None
    for hands in run:
        records = np.frombuffer(hands.records(), RECORD)
        entries: list[SavedGame | BadDeal] = [BadDeal(*fault) for fault in hands.faults]
        for batch, row, deal in records[records["seat"] == 0][["batch", "row", "deal"]].tolist():
            line, game, added, _ = hands.batches[batch].native[row]
            entries.append(SavedGame(deal, line, game, added))
        for entry in sorted(entries, key=lambda entry: entry.deal):
            before = entry.deal - 1 if before is None else before
            yield entry._replace(deal=entry.deal - before)


def _refuse_repeats(sources: Sequence[Any]) -> None:
    seen = set()
    for path in (source for source in sources if isinstance(source, (str, os.PathLike))):
        status = os.stat(path)
        identity = (status.st_dev, status.st_ino or os.path.realpath(path))
        if identity in seen:
            raise RepeatedFileError(
                f"{quote(name_of(path))} is given twice, and its deals would count double"
            )
        seen.add(identity)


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
