"""Saved games and tables. Each game is replayed, so that its result is what happened."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from zjh.errors import FileFormatError, ZjhError
from zjh.logs.options import Options
from zjh.logs.sources.source import Source, source_of
from zjh.table import saved
from zjh.table.game import Game
from zjh_fast.columns.values import ObjectColumn
from zjh_fast.hand import card_name
from zjh_fast.logs.batch import Batch
from zjh_fast.options import option
from zjh_fast.ranking import Ranking

_FORMATS = (saved.GAME_FORMAT, saved.TABLE_FORMAT)
_ANY_DECK = Ranking(jokers=2)
_NUMBER = re.compile(r"(0x[0-9a-f]{1,9})|[0-9]{1,9}", re.I)
_CARDS = [card_name(card) for card in _ANY_DECK.deck]


class Replayed(NamedTuple):
    """A row of a log of saves. It has a game, or else a complaint."""

    line: int
    game: Game | None
    added: Mapping[str, Any]  # the keys that a server put beside the save's own
    complaint: str = ""


def open_saved_games(batches: Iterator[Batch], options: Options) -> Source:
    """The source's batches each have one ranking, and the `Replayed` rows as `native`."""
    if not options.replay:
        return Source("games", [""], (), lambda _: batches)
    settled = replace(
        options,
        hands=("hands",),
        deal_column=None,
        seat_column=None,
        codec=None,
        ranking=_ANY_DECK,
        split_lists=options.split_lists and ("players",),
    )
    return replace(source_of("games", [""], _replayed(batches, options), options), options=settled)


def _replayed(batches: Iterator[Batch], options: Options) -> Iterator[Batch]:
    for batch in batches:
        records = enumerate(batch.values(0, range(len(batch))))
        rows = [replay_row(batch, at, record, options) for at, record in records]
        for _, alike in groupby(
            filter(None, rows), lambda row: row.game and row.game.rules.ranking
        ):
            run = list(alike)
            played = Batch.load([ObjectColumn(list(map(_record, run)))], 0, [r.line for r in run])
            played.complaints.update(
                (at, row.complaint) for at, row in enumerate(run) if not row.game
            )
            played.native = run
            yield played


def replay_row(batch: Batch, row: int, record: Any, options: Options) -> Replayed | None:
    """Return None for a table that has dealt no game."""
    line = batch.line(row)
    if row in batch.complaints:
        return Replayed(line, None, {}, batch.complaints[row])
    added = dict(record)
    save = take_save(added)
    if save is None:
        return Replayed(line, None, {}, "the record is not a saved game, as the others are")
    if isinstance(save.get("version"), int) and save["version"] > saved.FORMAT_VERSION:
        raise FileFormatError(f"line {line}: the save is from a newer zjh; upgrade zjh to read it")
    is_table = save["format"] == saved.TABLE_FORMAT
    own = saved.SavedTable.__struct_fields__ if is_table else saved.game_fields(save.get("version"))
    added |= {key: save.pop(key) for key in list(save) if key not in own and key != "seal"}
    while take_save(added) is not None:
        pass  # a second save is never carried either
    if is_table and (save := save.get("game")) is None:
        return None
    if options.codec is None and _has_numbers(save):
        raise FileFormatError(
            f"line {line}: the save's cards are numbers, which zjh never writes; name their codec "
            f"with {option('codec')}, which is 'id' for zjh's own card ids"
        )
    try:
        return Replayed(line, Game.from_dict(_decoded(save, options)), added)
    except ZjhError as error:
        return Replayed(line, None, {}, str(error))


def take_save(record: dict[str, Any]) -> dict[str, Any] | None:
    """Take the save out of a record, which is one, or has one somewhere under a key."""
    if record.get("format") in _FORMATS:
        save = dict(record)
        record.clear()
        return save
    inner = (take_save(value) for value in record.values() if isinstance(value, dict))
    found = next((save for save in inner if save), None)
    for key in [key for key, value in record.items() if found and value == {}]:
        del record[key]
    return found


def _hands_of(save: Any) -> list[list[Any]]:
    hands = save.get("hands") if isinstance(save, dict) else None
    return hands if type(hands) is list and all(type(hand) is list for hand in hands) else []


def _has_numbers(save: Any) -> bool:
    return any(type(card) is int for hand in _hands_of(save) for card in hand)


def _decoded(save: Any, options: Options) -> Any:
    """A server that writes its own saves may number their cards. zjh's own cards stay as text."""
    codec, hands = options.codec, _hands_of(save)
    if codec is None or not hands:
        return save

    def named(card: Any) -> Any:
        if type(card) is str and (number := _NUMBER.fullmatch(card)):
            card = int(card, 16 if number[1] or options.hexadecimal else 10)
        return _CARDS[codec.decode(card, jokers=True)] if type(card) is int else card

    return save | {"hands": [list(map(named, hand)) for hand in hands]}


def _record(row: Replayed) -> dict[str, Any]:
    """The columns of a game: its hands, its players, its `meta` and the added keys."""
    if row.game is None:
        return {"hands": None, "players": None}
    hands = [[_CARDS[card] for card in hand.cards] for hand in row.game.all_hands()]
    meta = {"meta": _plain(row.game.meta)} if row.game.meta else {}
    return {"players": row.game.players, **meta, **row.added, "hands": hands}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, (list, tuple)) else value
