"""Parsed JSON records as columns, which are the keys of the first records in the order met."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from zjh.errors import FileFormatError, ZjhError, quote
from zjh.files.options import BLOCK_BYTES, Options
from zjh.files.plan import AnyPlan, Plan
from zjh.frames.layout.cells import Classifier, Kind
from zjh.frames.layout.columns import check_decoded
from zjh.frames.typed import SAMPLE_BYTES, SAMPLE_ROWS, Batch, TypedPlan
from zjh_fast.columns.records import flatten, to_columns
from zjh_fast.columns.values import ObjectColumn
from zjh_fast.options import option
from zjh_fast.ranking import Ranking
from zjh_fast.scan.cells import MAX_COLUMNS
from zjh_fast.scan.shown import sample_texts

_BATCH_ROWS = 256


class Run(NamedTuple):
    """Records that follow one another."""

    lines: list[int]
    values: list[Any]
    complaints: dict[int, str]  # by place in the run: why one could not be read
    size: int
    columns: list[list[Any]] | None = None  # in place of values, once the keys are known


def fields_of(value: Any) -> dict[str, Any]:
    """A record's fields, if any holds something. One that is not an object is its own hands."""
    try:
        fields = flatten(value if isinstance(value, dict) else {"hands": value})
    except ZjhError:  # which is reported when the record is read
        return {}
    return fields if any(field not in (None, "") for field in fields.values()) else {}


def text_of(value: Any, options: Options) -> str:
    return sample_texts(ObjectColumn([value]), 1, options.notation)[0]


def plan_records(
    runs: Iterator[Run], options: Options, expect: Callable[[tuple[str, ...]], None]
) -> AnyPlan:
    """`expect` is told the columns' names."""
    first = next(_joined(runs, SAMPLE_ROWS, SAMPLE_BYTES, options), None)
    if first is None:
        return Plan(iter(()))
    sample = list(map(fields_of, first.values[:SAMPLE_ROWS]))
    names = tuple(dict.fromkeys(chain.from_iterable(sample)))
    if not names:
        cause = first.complaints.get(0) or _why_no_fields(first.values[0])
        raise FileFormatError(f"line {first.lines[0]}: {cause}")
    check_decoded(names, "the keys")
    expect(names)
    runs = chain([first], _joined(runs, _BATCH_ROWS, BLOCK_BYTES, options))
    if (game := next(filter(None, map(_saved_game, first.values[:SAMPLE_ROWS])), None)) is not None:
        runs = _checked_games(runs, game, options)
        options = replace(options, ranking=options.ranking or _ranking_of(game))
    plan = TypedPlan(names, _batches(runs, names, options), options, place="line")
    plan.ranking = options.ranking
    return plan


def _why_no_fields(value: Any) -> str:
    try:
        flatten(value if isinstance(value, dict) else {"hands": value})
    except ZjhError as error:
        return str(error)
    return f"the record {quote(value)} has no hand"


def _joined(runs: Iterator[Run], rows: int, most_bytes: int, options: Options) -> Iterator[Run]:
    """Runs of a useful length. The deals before a fault in the document still count."""
    whole = Run([], [], {}, 0)
    try:
        for run in runs:
            if run.columns:
                yield from [whole, run] if whole.lines else [run]
                whole = Run([], [], {}, 0)
                continue
            if whole.lines:
                whole.complaints.update(
                    (len(whole.lines) + at, why) for at, why in run.complaints.items()
                )
                whole.lines.extend(run.lines)
                whole.values.extend(run.values)
                run = whole._replace(size=whole.size + run.size)
            whole = run
            if (
                len(run.lines) >= rows
                or run.size > most_bytes
                or (run.complaints and not options.skip_bad)
            ):
                yield run
                whole = Run([], [], {}, 0)
    except FileFormatError:
        if whole.lines and rows < SAMPLE_ROWS:
            yield whole
        raise
    if whole.lines:
        yield whole


def _batches(runs: Iterator[Run], names: tuple[str, ...], options: Options) -> Iterator[Batch]:
    known, mentioned = set(names), set[str]()
    for lines, values, complaints, size, ready in runs:
        columns, others = (ready, {}) if ready else to_columns(values, names)
        for row, fields in others.items():
            classify = Classifier(options.notation)
            if isinstance(fields, ZjhError):
                complaints[row] = str(fields)
                continue
            late = [name for name in fields if name not in known and fields[name] is not None]
            kinds = (
                {} if options.hands else {n: classify(text_of(fields[n], options)) for n in late}
            )
            hands = [name for name in kinds if kinds[name] in (Kind.HAND, Kind.DAMAGED)]
            cards = [name for name in kinds if kinds[name] is Kind.CARD]
            if hands := hands or (cards if len(cards) >= 3 else []):
                complaints[row] = f"{quote(hands[0])} holds a hand, but no earlier record has it"
                continue
            for name in late:
                if name not in mentioned and len(mentioned) < MAX_COLUMNS:
                    mentioned.add(name)
                    note = f"{quote(name)} is not carried: the first records lack it"
                    options.notify(f"line {lines[row]}: {note}")
        yield Batch(columns, lines, complaints, size)


def _saved_game(value: Any) -> dict[str, Any] | None:
    """The record if `Game.to_json` wrote it, or the game in one of `Table.to_json`."""
    if isinstance(value, dict) and value.get("format") == "zjh-table":
        value = value.get("game")
    is_game = isinstance(value, dict) and value.get("format") == "zjh-game"
    return value if is_game and isinstance(value.get("rules"), dict) else None


def _ranking_of(game: dict[str, Any]) -> Ranking:
    try:
        return Ranking.from_dict(game["rules"].get("ranking"))
    except ZjhError as error:
        raise FileFormatError(f"the saved game's ranking can't be read: {error}") from None


def _checked_games(runs: Iterator[Run], first: dict[str, Any], options: Options) -> Iterator[Run]:
    has_noted, written = False, first["rules"].get("ranking")
    for run in runs:
        for row, game in enumerate(map(_saved_game, run.values)):
            if game is None:
                continue
            may_differ = not options.ranking and game["rules"].get("ranking") != written
            if may_differ and _ranking_of(game) != _ranking_of(first):
                cause = "the game's ranking is not the first game's; keep each in its own file"
                run.complaints[row] = f"{cause}, or judge all by one with {option('ranking')}"
            kinds = () if has_noted else fields_of(game).get("actions.kind")
            if isinstance(kinds, list) and any(k in ("fold", "forfeit", "leave") for k in kinds):
                has_noted = True
                note = "someone folded; all hands are judged, so the best may not have won the pot"
                options.notify(f"line {run.lines[row]}: {note}")
        yield run
