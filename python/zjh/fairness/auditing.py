"""`zjh.audit`: hands a log's files, frames or games to an auditor, and returns its report."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any

from zjh.errors import ZjhError, quote, whole_number
from zjh.fairness.auditor import Auditor
from zjh.fairness.logged_deals import LoggedDeals
from zjh.fairness.replayed import Entry, entries_in, played
from zjh.fairness.report import Report
from zjh.fairness.settings import Settings
from zjh.logs.layout.naming import matching
from zjh.logs.libraries import library_of
from zjh.logs.options import Options, make_options
from zjh.logs.pipeline import Log
from zjh.logs.sinks.chunks import BadDeal
from zjh.logs.sources.folders import files_in
from zjh.logs.sources.streams import name_of
from zjh.table.game import Game
from zjh_fast.logs.copies import RowCopies
from zjh_fast.logs.hands import Hands

Columns = str | int | Iterable[str | int | None] | None

LISTED_IN_JSON = 1000


class RepeatedFileError(ZjhError):
    """A file that is named twice was surely meant to be another."""


def audit(
    source: Any,
    *,
    player_column: Columns = None,
    seat_column: Columns = None,
    group_column: Columns = None,
    winner_column: Columns = None,
    winner_as: str | None = None,
    payoff_column: Columns = None,
    folded_column: Columns = None,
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
        player_column=_joined(player_column),
        seat_column=_joined(seat_column),
        group_column=_joined(group_column),
        winner_column=_joined(winner_column),
        winner_as=winner_as,
        payoff_column=_joined(payoff_column),
        folded_column=_joined(folded_column),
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
    in_use = tuple(filter(str.strip, names))
    options = replace(options, skip_bad=True, in_use=in_use, is_audit=True, replay=False)
    has_names = settings.player_column is not None or settings.seat_column is not None
    with ExitStack() as stack:
        log = Log(sources, options, stack)
        log.copies = copies = RowCopies(has_names)
        # It takes the whole record to know a copy, unless an id and a name say whose hand it is.
        has_ids = options.deal_column is not None and options.gather
        wanted = _columns_named(log, in_use) if has_ids and has_names else None

        def judged() -> Iterator[Hands]:
            for hands in stack.enter_context(closing(log.deals(values=wanted, ahead=True))):
                advance(log.bytes_read)
                if len(hands) or hands.faults or _name_and_kind(hands)[1] == "games":
                    yield hands

        records: list[int] = []
        for (name, kind), run in groupby(judged(), _name_and_kind):
            auditor.start_file()
            if kind == "games":
                auditor.add_games(name, _games_in(run, options, records))
            else:
                _add_deals(auditor, name, run, log, settings.player_column)
    auditor.repeats.add_copies(copies.deals, copies.rows)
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


def _add_deals(
    auditor: Auditor, file: str, run: Iterable[Hands], log: Log, player_column: str | None
) -> None:
    """Add the deals of one file, which counts its own from 1."""
    before = None
    for hands in run:
        deals = LoggedDeals(hands, log, player_column) if len(hands) else None
        if before is None:
            firsts = deals.deal[:1].tolist() if deals else []
            before = min([*firsts, *(deal for deal, _, _ in hands.faults)]) - 1
        auditor.add_impossible(file, [BadDeal(n - before, at, why) for n, at, why in hands.faults])
        if deals:
            deals.deal -= before
            auditor.add_deals(deals)


def _games_in(run: Iterable[Hands], options: Options, before: list[int]) -> Iterator[Entry]:
    """The games of one file. `before` has the number of records in each earlier file of saves."""
    earlier, records = sum(before), 0
    for batch in (hands.first_batch() for hands in run):
        yield from entries_in(batch, options, earlier + records, records)
        records += len(batch)
    before.append(records)


def _refuse_repeats(sources: Sequence[Any]) -> None:
    seen = set()
    for path in (source for source in sources if isinstance(source, (str, os.PathLike))):
        status = os.stat(path)
        identity = (status.st_dev, status.st_ino or os.path.realpath(path))
        if identity in seen:
            raise RepeatedFileError(f"{quote(name_of(path))} is given twice; name it once")
        seen.add(identity)


def _is_collection(source: object) -> bool:
    return isinstance(source, (list, tuple, Iterator)) and not hasattr(source, "read")


def _numbered(games: Iterable[object]) -> Iterator[Entry]:
    for number, game in enumerate(games, 1):
        if not isinstance(game, Game):
            raise TypeError(f"item {number} must be a Game like the first, not {quote(game)}")
        yield played(game, number, number, number, {})


def _joined(columns: Columns) -> str | None:
    if columns is None or isinstance(columns, str):
        return columns
    if not isinstance(columns, Iterable):
        return str(columns)
    return ",".join("" if column is None else str(column) for column in columns)
