"""Finds saved games in a log. Only those that are asked for are replayed."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Any

from zjh.errors import FileFormatError
from zjh.logs.options import Options
from zjh.logs.sources.folders import parts_of
from zjh.logs.sources.formats import open_source
from zjh.logs.sources.saved import Replayed, replay_row, take_save
from zjh.logs.sources.source import Needs
from zjh.logs.sources.streams import File, name_of, open_stream
from zjh.table import saved
from zjh.table.game import Game
from zjh_fast.logs.batch import Batch

_NOT_SAVES = "this is not a saved game or a log of them, as Game.to_json() writes"


class Record:
    """One record of a log of saves. It becomes Python values only when something is asked of it.

    Attributes:
        number: Its place among all the records of the log, from 1. Damaged ones count too.
    """

    def __init__(self, number: int, file: str, batch: Batch, row: int, options: Options) -> None:
        self.number, self._file = number, file
        self._batch, self._row, self._options = batch, row, options

    @property
    def place(self) -> str:
        return f"{self._file}: line {self._batch.line(self._row)}"

    @property
    def damage(self) -> str | None:
        """What is wrong with the record, as far as can be told without replaying it."""
        return self._replay().complaint if self._parts is None else None

    @property
    def players(self) -> list[Any]:
        players = self._parts and self._parts[0].get("players")
        return players if isinstance(players, list) else []

    @cached_property
    def labels(self) -> dict[str, Any]:
        """The keys of `meta`, and those that the server added beside it. Nested keys have dots."""
        if self._parts is None:
            return {}
        game, added = self._parts
        meta = game.get("meta")
        own = dict(_flattened(meta)) if isinstance(meta, dict) else {}
        return own | {key: value for key, value in _flattened(added) if key not in own}

    @property
    def actions(self) -> list[Any]:
        actions = self._parts and self._parts[0].get("actions")
        return actions if isinstance(actions, list) else []

    def digest(self, actions: Sequence[Any] = ()) -> bytes:
        """Return a few bytes that only saves of this deal share, if given the same `actions`.

        The keys beside a save are left out, since a second save may have another time among them.
        """
        game = self._parts[0] if self._parts else {"meta": self.number}  # damaged, so like no other
        own = [game.get(key) for key in saved.SavedGame.__struct_fields__ if key != "actions"]
        text = json.dumps([own, actions], sort_keys=True)
        return hashlib.blake2b(text.encode(), digest_size=16).digest()

    def continues(self, other: Record) -> bool:
        """Say whether this is a copy of the other's game, or a later save of it."""
        return self.digest(self.actions[: len(other.actions)]) == other.digest(other.actions)

    def game(self) -> Game:
        """Replay the game. Any damage is a `FileFormatError` that names the record's place."""
        row = self._replay()
        if row.game is None:
            raise FileFormatError(f"{self.place}: {row.complaint}")
        return row.game

    def _replay(self) -> Replayed:
        try:
            row = replay_row(self._batch, self._row, self._values(), self._options)
        except FileFormatError as error:
            raise FileFormatError(f"{self._file}: {error}") from None
        return row or Replayed(0, None, {}, "this table has not dealt a game yet")

    def _values(self) -> Any:
        return self._batch.values(0, [self._row])[0]

    @cached_property
    def _parts(self) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """The saved game and the keys beside it, or None if the record holds no save."""
        added = None if self._row in self._batch.complaints else self._values()
        if not isinstance(added, dict) or (save := take_save(added)) is None:
            return None
        is_table = save["format"] == saved.TABLE_FORMAT
        own = (saved.SavedTable if is_table else saved.SavedGame).__struct_fields__
        added |= {key: value for key, value in save.items() if key not in own}
        while take_save(added) is not None:
            pass  # a second save holds cards, and is no label
        game = save.get("game") if is_table else save
        return (game if isinstance(game, dict) else {}), added


def records_in(sources: Sequence[File], options: Options) -> Iterator[Record]:
    """Yield the records of files, folders or pipes, in any compression and encoding."""
    number = 0
    unplayed = replace(options, replay=False, header=0)  # No header is sought in another format.
    for file, partition in parts_of(sources):
        name = name_of(file)
        try:
            with ExitStack() as stack:
                source = open_source(open_stream(file, stack), unplayed, partition)
                for batch in source.read(Needs((), (), ())):
                    if source.kind != "games" and len(batch):
                        raise FileFormatError(_NOT_SAVES)
                    for row in range(len(batch)):
                        number += 1
                        yield Record(number, name, batch, row, options)
        except FileFormatError as error:
            raise FileFormatError(f"{name}: {error}") from None


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
