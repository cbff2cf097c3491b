"""Saved games as a log: each is replayed under its own rules, with its own players."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.fairness.deals import Cells, Deals
from zjh.fairness.replayed import Entry, Played
from zjh.fairness.tallies import Booleans, Groups, Hashes
from zjh.logs.sinks.chunks import BadDeal
from zjh.table.checks import PlayerId
from zjh_fast.audit.decisions import decisions_in
from zjh_fast.audit.labels import Labels
from zjh_fast.options import option
from zjh_fast.ranking import Ranking

PLAYERS = "players"

_GAMES_IN_A_BATCH = 2000


class PlayedDeals(Deals):
    """Finished `games` of one ranking, a deal for each. Their columns are their keys."""

    payoffs: list[int]

    def __init__(
        self, games: list[Played], file: str, ranking: Ranking, player_column: str | None
    ) -> None:
        self.games, self.file, self.player_column = games, file, player_column or PLAYERS
        sizes = np.array([len(game.payoffs) for game in games])
        seats = np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
        super().__init__(
            ranking,
            np.frombuffer(bytearray().join([g.cards for g in games]), np.uint8).reshape(-1, 3),
            np.repeat([game.deal for game in games], sizes),
            seats.astype(np.uint8),
        )
        self.payoffs = list(chain.from_iterable([game.payoffs for game in games]))
        self._won: Booleans = np.repeat([g.winners for g in games], sizes) >> seats & 1 == 1
        self.is_void = self.count(self._won) == 0

    def decisions(self, counted: Booleans) -> NDArray[np.void]:
        """Return those of the games that are `counted`, in the order of play."""
        games = [(deal, self.games[deal]) for deal in np.flatnonzero(counted).tolist()]
        return decisions_in([(deal, len(g.payoffs), g.ante, g.steps) for deal, g in games])

    def line(self, hand: int) -> int:
        return self.games[int(self.starts.searchsorted(hand, "right")) - 1].line

    def has_column(self, name: str) -> bool:
        return True  # a game that lacks the key has an empty text

    def cells(self, name: str, argument: str, *, whole: bool = False) -> Cells:
        known: dict[Any, int] = defaultdict(lambda: len(known))
        texts = chain.from_iterable([_by_seat(game, name) for game in self.games])
        places = np.fromiter(map(known.__getitem__, texts), np.int32, len(self.seat))
        return Cells(places, [_text(text).strip() for text in known])

    def groups(self, labels: Labels, names: str, argument: str, one_for_all: bool) -> Groups:
        return self.cells(names, argument).map(labels.number, np.int32)

    def record_hashes(self) -> Hashes:
        return np.array(list(map(_hash_of, self.games))).view(np.uint64)

    def winners(self, folded: Booleans) -> Booleans:
        return self._won


def batches_of(
    games: Iterable[Entry], file: str, columns: Mapping[str, str], tally: Counter[str]
) -> Iterator[PlayedDeals | BadDeal]:
    """The finished games, by ranking. `tally` counts those that are "unfinished".

    A server may save a running game after every action, so only the finished one is its deal. A
    void game stays in: leaving it out would let whoever voids games choose the deals.
    """
    missing, entries = dict(columns), iter(games)
    first: Played | None = None
    while some := list(islice(entries, _GAMES_IN_A_BATCH)):
        by_ranking: dict[Ranking, list[Played]] = defaultdict(list)
        by_rules: dict[int, list[Played]] = {}  # the same lists, since a ranking is slow to hash
        for entry in some:
            if entry is None:
                tally["unfinished"] += 1
            elif isinstance(entry, BadDeal):
                yield entry
            else:
                if (alike := by_rules.get(id(entry.rules))) is None:
                    alike = by_rules[id(entry.rules)] = by_ranking[entry.rules.ranking]
                alike.append(entry)
                if missing:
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


def _hash_of(game: Played) -> int:
    """A game may be saved again when a hand is shown, with another time among its added keys."""
    added = {} if game.rules.allow_show else game.added
    keys = repr((game.meta, added)) if game.meta or added else ""
    return hash((game.players, game.marks, game.payoffs, keys))


def _keys(game: Played) -> dict[str, Any]:
    """What can be named as a column: a key of `meta`, alone or as meta.key, or an added one."""
    in_meta = {f"meta.{key}": value for key, value in game.meta.items()}
    return {**game.meta, **in_meta, PLAYERS: game.players, **game.added}


def _by_seat(game: Played, key: str) -> Iterable[PlayerId | None]:
    """A key holds a list by seat, an object by player, or one value for the whole game."""
    if key == PLAYERS and game.players and key not in game.added:
        return game.players
    keys, seats = _keys(game), len(game.payoffs)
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
