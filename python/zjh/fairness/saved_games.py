"""Saved games as a log: each is replayed under its own rules, with its own players."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from zjh.errors import FileFormatError, quote
from zjh.fairness.deals import Cells, Deals
from zjh.fairness.tallies import Booleans, Hashes
from zjh.logs.sinks.chunks import BadDeal
from zjh.table.game import Game
from zjh_fast.options import option
from zjh_fast.ranking import Ranking

PLAYERS = "players"

_GAMES_IN_A_BATCH = 1000


class SavedGame(NamedTuple):
    deal: int
    line: int
    game: Game
    added: Mapping[str, Any]  # the keys that a server put beside the game's own


class PlayedDeals(Deals):
    """Finished `games` of one ranking, a deal for each. Their columns are their keys."""

    def __init__(
        self, games: list[SavedGame], file: str, ranking: Ranking, player_column: str | None
    ) -> None:
        self.games, self.file, self.player_column = games, file, player_column or PLAYERS
        seats = [range(len(entry.game.stacks)) for entry in games]
        super().__init__(
            ranking,
            np.array([h.cards for e in games for h in e.game.all_hands()], dtype=np.uint8),
            np.repeat([entry.deal for entry in games], list(map(len, seats))),
            np.concatenate(seats).astype(np.uint8),
        )
        self.payoffs = [payoff for entry in games for payoff in entry.game.payoffs]
        played = zip(games, seats, strict=True)
        self._won = np.array([seat in entry.game.winners for entry, of in played for seat in of])

    def line(self, hand: int) -> int:
        return self.games[int(self.starts.searchsorted(hand, "right")) - 1].line

    def has_column(self, name: str) -> bool:
        return True  # a game that lacks the key has an empty text

    def cells(self, name: str, argument: str, *, whole: bool = False) -> Cells:
        texts = [text.strip() for entry in self.games for text in _by_seat(entry, name)]
        return Cells(np.arange(len(texts), dtype=np.int32), texts)

    def record_hashes(self) -> Hashes:
        return np.frombuffer(b"".join(map(_hash_of, self.games)), dtype=np.uint64)

    def winners(self, folded: Booleans) -> Booleans:
        return self._won


def batches_of(
    games: Iterable[SavedGame | BadDeal], file: str, columns: Mapping[str, str], tally: Counter[str]
) -> Iterator[PlayedDeals | BadDeal]:
    """The finished games, by ranking. `tally` counts those that are "unfinished".

    A server may save a running game after every action, so only the finished one is its deal. A
    void game stays in: leaving it out would let whoever voids games choose the deals.
    """
    missing, entries = dict(columns), iter(games)
    first: SavedGame | None = None
    while some := list(islice(entries, _GAMES_IN_A_BATCH)):
        by_ranking = defaultdict(list)
        for entry in some:
            if isinstance(entry, BadDeal):
                yield entry
            elif not entry.game.is_over:
                tally["unfinished"] += 1
            else:
                by_ranking[entry.game.rules.ranking].append(entry)
                first = first or entry
                missing = {of: key for of, key in missing.items() if key not in _keys(entry)}
        for ranking, played in by_ranking.items():
            yield PlayedDeals(played, file, ranking, columns.get("player_column"))
    if first and missing:
        argument, key = missing.popitem()
        others = ", ".join(quote(name) for name in _keys(first) if not name.startswith("meta."))
        raise FileFormatError(
            f"{file}: {option(argument)}: no game has the key {quote(key)}; the first has {others}"
        )


def _hash_of(entry: SavedGame) -> bytes:
    """A game may be saved again when a hand is shown, with another time among its added keys."""
    game = entry.game
    play = game.players, game.starting_stacks, game.dealer, game.turn, game.payoffs
    keys = game.meta, None if game.rules.allow_show else entry.added
    return blake2b(ascii((play, game.view(None).game, keys)).encode(), digest_size=8).digest()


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
