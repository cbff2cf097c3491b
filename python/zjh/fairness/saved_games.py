"""Saved games as a log: each is replayed under its own rules, with its own players."""

from __future__ import annotations

import io
import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.fairness.checks.peeking import decisions_in
from zjh.fairness.deals import Deals
from zjh.files.chunks import DealChunk
from zjh.files.decoding import utf8_blocks
from zjh.files.reader import BadDeal
from zjh.files.streams import Stream
from zjh.table import saved
from zjh.table.game import Game
from zjh_fast.options import option
from zjh_fast.ranking import Ranking

PLAYERS = "players"

_GAMES_IN_A_BATCH = 1000
_GAMES_REMEMBERED = 1000
_SNIFFED_BYTES = 1 << 16
_SNIFFED_LINES = 10


class SavedGame(NamedTuple):
    deal: int
    line: int
    game: Game
    added: Mapping[str, Any]  # the keys that a server put beside the game's own


class PlayedDeals(Deals):
    """Finished games of one ranking. Their columns are the players, and the keys asked for."""

    def __init__(self, games: list[SavedGame], file: str, ranking: Ranking, keys: set[str]) -> None:
        seats = [range(len(entry.game.stacks)) for entry in games]
        sizes = list(map(len, seats))
        chunk = DealChunk(
            cards=np.array([h.cards for e in games for h in e.game.all_hands()], dtype=np.uint8),
            deal=np.repeat([entry.deal for entry in games], sizes),
            seat=np.concatenate(seats).astype(np.uint8),
            line=np.repeat([entry.line for entry in games], sizes),
            columns={key: [text for e in games for text in _by_seat(e, key)] for key in keys},
            column_numbers=dict.fromkeys(keys, 0),
            hand_columns=(),
            bad=[],
            source=file,
            ranking=ranking,
        )
        super().__init__(chunk, row_per_hand=True)
        played = [(entry.game, of) for entry, of in zip(games, seats, strict=True)]
        self.decisions = [list(decisions_in(game.events(None), len(of))) for game, of in played]
        self._won = np.array([seat in game.winners for game, of in played for seat in of])

    def winners(self, folded: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        return self._won


def holds_saved_games(stream: Stream, encoding: str | None) -> bool:
    """Whether one of the first lines is a saved game. Nothing is taken from the stream."""
    head = stream.peek(_SNIFFED_BYTES)
    if saved.GAME_FORMAT.encode() not in head.replace(b"\0", b""):
        return False
    for line in islice(
        _lines(Stream(io.BytesIO(head).read, stream.stack), encoding), _SNIFFED_LINES
    ):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(record, dict) and record.get("format") == saved.GAME_FORMAT:
            return True
    return False


def read_games(stream: Stream, file: str, encoding: str | None) -> Iterator[SavedGame | BadDeal]:
    """A game for each line, or what is wrong with it."""
    deal = 0
    for line, text in enumerate(_lines(stream, encoding), 1):
        if not text.strip(b" \t\r\x1a") or text.startswith((b"#", b"//")):
            continue
        deal += 1
        record = None
        try:
            record = saved.decode(text)
            added = _take_added_keys(record)
            yield SavedGame(deal, line, Game.from_dict(record), added)
        except FileFormatError as error:
            if _is_newer(record):  # no fault of the game's
                raise FileFormatError(f"line {line}: {error}") from None
            yield BadDeal(deal, line, f"{file}: line {line}: {error}")


def batches_of(
    games: Iterable[SavedGame | BadDeal], file: str, columns: Mapping[str, str], tally: Counter[str]
) -> Iterator[PlayedDeals | BadDeal]:
    """The finished games, by ranking. `tally` counts those "played", "void" and "unfinished".

    A server may save a running game after every action, so only the finished one is its deal. A
    void game stays in: leaving it out would let whoever voids games choose the deals.
    """
    missing, entries = dict(columns), _without_later_saves(games)
    first: SavedGame | None = None
    while some := list(islice(entries, _GAMES_IN_A_BATCH)):
        by_ranking = defaultdict(list)
        for entry in some:
            if isinstance(entry, BadDeal):
                yield entry
            elif not entry.game.is_over:
                tally["unfinished"] += 1
            else:
                tally["void" if entry.game.reason == "void" else "played"] += 1
                by_ranking[entry.game.rules.ranking].append(entry)
                first = first or entry
                missing = {of: key for of, key in missing.items() if key not in _keys(entry)}
        for ranking, played in by_ranking.items():
            yield PlayedDeals(played, file, ranking, {PLAYERS, *columns.values()})
    if first and missing:
        argument, key = missing.popitem()
        others = ", ".join(quote(name) for name in _keys(first) if not name.startswith("meta."))
        raise FileFormatError(
            f"{file}: {option(argument)}: no game has the key {quote(key)}; the first has {others}"
        )


def _without_later_saves(games: Iterable[SavedGame | BadDeal]) -> Iterator[SavedGame | BadDeal]:
    """A finished game is saved again when a hand is shown, and it is good hands that get shown."""
    recent: deque[int] = deque(maxlen=_GAMES_REMEMBERED)
    for entry in games:
        if isinstance(entry, SavedGame) and (game := entry.game).is_over and game.rules.allow_show:
            deal = hash((game.players, game.starting_stacks, *game.all_hands()))
            if deal in recent and any(event.kind == "show" for event in game.events(None)):
                continue
            recent.append(deal)
        yield entry


def _lines(stream: Stream, encoding: str | None) -> Iterator[bytes]:
    """Of a line past the limit on a saved game, only enough is kept to have it refused."""
    rest = b""
    for block in utf8_blocks(stream, encoding):
        first, *others = block.split(b"\n")
        *lines, rest = [rest + first if len(rest) <= saved.MAX_SIZE else rest, *others]
        yield from lines
    yield rest


def _take_added_keys(record: object) -> dict[str, Any]:
    if not isinstance(record, dict):
        return {}
    fields = saved.game_fields(record.get("version"))
    return {key: record.pop(key) for key in list(record) if key not in fields}


def _is_newer(record: object) -> bool:
    version = record.get("version") if isinstance(record, dict) else None
    return isinstance(version, int) and version > saved.FORMAT_VERSION


def _keys(entry: SavedGame) -> dict[str, Any]:
    """What can be named as a column: a key of `meta`, alone or as meta.key, or an added one."""
    meta = entry.game.meta
    in_meta = {f"meta.{key}": value for key, value in meta.items()}
    return {**meta, **in_meta, PLAYERS: entry.game.players, **entry.added}


def _by_seat(entry: SavedGame, key: str) -> list[str]:
    """A key holds a list by seat, an object by player, or one value for the whole game."""
    keys, seats = _keys(entry), len(entry.game.stacks)
    value = keys.get(key)
    if isinstance(value, Mapping) and isinstance(keys[PLAYERS], (list, tuple)):
        value = [value.get(str(player)) for player in keys[PLAYERS]]
    if isinstance(value, (list, tuple)) and len(value) == seats:
        return list(map(_text, value))
    return [_text(value)] * seats


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=dict)
