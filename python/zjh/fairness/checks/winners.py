"""Recorded winners against the showdown.

Logs record a winner in several ways. Each is a reading, and a file is read in the way that names
somebody in the most deals of its first chunk.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.fairness.checks.outcomes import (
    Flag,
    amount_of,
    column_key,
    flag_of,
    is_draw,
    name_key,
    seat_key,
)
from zjh.fairness.deals import Deals, Texts, split_list
from zjh.fairness.results import Winners, WrongWinner
from zjh_fast.hand import Hand
from zjh_fast.options import option
from zjh_fast.text.nulls import is_null

# In order of preference, where several fit a file equally well.
READINGS = {
    "flag": "a win or a loss for each hand",
    "player": "players' names",
    "column": "the names of hand columns",
    "seat": "seats",
    "seat-from-1": "seats counted from 1",
    "amount": "what each hand won or lost",
}

_UNCHECKED, _AGREES, _DIFFERS, _NAMES_NOBODY = range(4)


@dataclass(frozen=True)
class _Judged:
    """A chunk under one reading."""

    reading: str
    status: NDArray[np.int64]  # by deal
    wins: NDArray[np.bool_]  # by hand
    labels: Texts | None  # by hand: what the log would call it, if it names winners

    def count(self, *statuses: int) -> int:
        return int(np.isin(self.status, statuses).sum())


class WinnerCheck:
    """Checks the chunks of a log, file by file, and gathers the result."""

    def __init__(self, column: str, reading: str | None, limit: int, *, shown_only: bool) -> None:
        self.result = Winners(column)
        self._given = self._reading = reading
        self._shown_only = shown_only
        self._limit = limit

    def start_file(self) -> None:
        self._reading = self._given

    def add(self, deals: Deals, seats: Texts | None, players: Texts | None) -> None:
        column = self.result.column
        read = deals.by_hand if len(deals.columns_in(column)) > 1 else deals.column
        recorded = read(column, "winner_column")
        candidates = list(self._judge(deals, recorded, seats, players))
        if not candidates:
            given = option("winner_as", self._reading)
            raise FileFormatError(f"{deals.file}: {given} needs {_needs(str(self._reading))}")
        judged = candidates[0] if self._reading else _best_fit(candidates, deals, recorded)
        if self._shown_only:  # whoever wins because the others folded shows no hand
            judged.status[judged.status == _NAMES_NOBODY] = _UNCHECKED
        judged.status[deals.count(deals.winners()) == 0] = _UNCHECKED  # a void game
        unchecked = judged.count(_UNCHECKED)
        if unchecked < len(deals.starts):
            self._reading = judged.reading
            if judged.reading not in self.result.read_as:
                self.result.read_as.append(judged.reading)
        wrong = np.flatnonzero(judged.status >= _DIFFERS)
        found = self.result.deals
        self.result.unchecked += unchecked
        found.count += len(deals.starts) - unchecked
        found.flagged += len(wrong)
        for deal in wrong[: self._limit - len(found.listed)].tolist():
            found.listed.append(_describe(deals, deal, recorded, judged))

    def _judge(
        self, deals: Deals, recorded: Texts, seats: Texts | None, players: Texts | None
    ) -> Iterator[_Judged]:
        """The chunk under the file's reading or, until that is known, under each possible one."""
        readings = [self._reading] if self._reading else list(READINGS)
        by_hand = None
        if "flag" in readings or "amount" in readings:
            try:
                by_hand = deals.by_hand(self.result.column, "winner_column")
            except FileFormatError:  # one value to a deal can't be a result for each hand
                if self._reading:
                    raise
        for reading in readings:
            if reading == "flag" and by_hand is not None:
                yield _judge_flags(deals, by_hand)
            elif reading == "amount" and by_hand is not None:
                yield _judge_amounts(deals, by_hand, must_be_signed=not self._reading)
            elif (labels := _labels(reading, deals, seats, players)) is not None:
                status = _judge_names(deals, recorded, labels, _key(reading, deals))
                yield _Judged(reading, status, deals.winners(), labels)


def _needs(reading: str) -> str:
    return {
        "player": option("player_column"),
        "column": "a deal to a row, and a header that names each hand's column",
        "seat-from-1": f"seats by position, without {option('seat_column')}",
    }[reading]


def _key(reading: str, deals: Deals) -> Callable[[str], str]:
    """Gives one text for all the ways to write a name."""
    if reading == "player":
        return name_key
    return cache(partial(column_key, _hand_names(deals)) if reading == "column" else seat_key)


def _hand_names(deals: Deals) -> list[str]:
    # In JSON, hands by name are the columns hands.ann and hands.bo.
    return [name.removeprefix("hands.") for name in deals.chunk.hand_columns]


def _labels(reading: str, deals: Deals, seats: Texts | None, players: Texts | None) -> Texts | None:
    """What each hand is called under a reading; None if the log can't be read that way."""
    if reading == "player":
        return players
    if reading == "seat" and seats is not None:
        return seats
    names: list[str] = []
    if reading == "column" and not deals.row_per_hand:
        names = _hand_names(deals)
    elif reading in ("seat", "seat-from-1") and seats is None:
        first = int(reading == "seat-from-1")
        names = [str(first + seat) for seat in range(deals.chunk.seat.max() + 1)]
    if len(names) <= deals.chunk.seat.max():
        return None
    return np.asarray(np.array(names, dtype=object)[deals.chunk.seat])


def _judge_flags(deals: Deals, recorded: Texts) -> _Judged:
    flags = np.fromiter(map(cache(flag_of), recorded), dtype=np.int8, count=len(recorded))
    wins, won = deals.winners(flags == Flag.FOLDED), flags == Flag.WON
    # Of hands that tie, a comparison leaves only one, so a winner need not be every winner.
    cases = {
        _UNCHECKED: (deals.count(flags != Flag.BLANK) == 0) | (deals.sizes == 1),
        _NAMES_NOBODY: (deals.count(flags == Flag.UNKNOWN) > 0) | (deals.count(won) == 0),
        _DIFFERS: deals.count(won & ~wins) > 0,
    }
    return _Judged("flag", np.select(list(cases.values()), list(cases), _AGREES), wins, None)


def _judge_amounts(deals: Deals, recorded: Texts, *, must_be_signed: bool) -> _Judged:
    """Only the largest gain need be a winner's: a bonus or a refund can leave a loser ahead."""
    amounts = np.fromiter(map(cache(amount_of), recorded), dtype=np.float64, count=len(recorded))
    most = np.maximum.reduceat(amounts, deals.starts)
    won = amounts == most.repeat(deals.sizes)
    unreadable = np.isnan(most)
    # Numbers that are all above zero could as well be places, where the least is the best.
    if must_be_signed and not (amounts < 0).any():
        unreadable |= (deals.count(~won & (amounts > 0)) > 0) | (deals.count(~won) == 0)
    cases = {
        _UNCHECKED: (most <= 0) | (deals.sizes == 1),
        _NAMES_NOBODY: unreadable,
        _AGREES: deals.count(won & deals.winners()) > 0,
    }
    status = np.select(list(cases.values()), list(cases), _DIFFERS)
    return _Judged("amount", status, deals.winners(), None)


def _judge_names(
    deals: Deals, recorded: Texts, labels: Texts, key: Callable[[str], str]
) -> NDArray[np.int64]:
    """Most deals name one hand, and are settled together. The rest are read one by one."""
    wins, keys_of = deals.winners(), np.frompyfunc(key, 1, 1)
    label_keys, filled = np.asarray(keys_of(labels)), recorded != ""
    named = (np.repeat(keys_of(recorded[deals.starts]), deals.sizes) == label_keys) & filled
    cases = {
        _UNCHECKED: (deals.count(filled) == 0) | (deals.sizes == 1),
        _NAMES_NOBODY: ~deals.alike(recorded) | (deals.count(named) == 0),
        _AGREES: deals.count(named & wins) > 0,
    }
    status = np.select(list(cases.values()), list(cases), _DIFFERS)
    for deal in np.flatnonzero(status == _NAMES_NOBODY).tolist():
        hands = deals.hands_of(deal)
        present, texts = label_keys[hands], recorded[hands]
        written = [
            (text, own) for text, own in zip(texts, present, strict=True) if not is_null(text)
        ]
        # Rows that differ must each name their own hand, or flags of 0 and 1 would pass for seats.
        if len(dict(written)) < 2 or all(key(text) == own for text, own in written):
            status[deal] = _judge_deal(set(texts), set(present), present[wins[hands]], key)
    return status


def _judge_deal(
    texts: set[str], present: set[str], winners: Texts, key: Callable[[str], str]
) -> int:
    present.discard("")
    named: set[str] = set()
    for text in texts:
        if key(text) in present:
            named.add(key(text))
        elif is_draw(text):
            return _AGREES if len(winners) > 1 else _DIFFERS
        elif not is_null(text):
            for item in split_list(text):
                named.update(map(key, [item] if key(item) in present else item.split()))
    if not named:
        return _UNCHECKED
    if not named <= present:
        return _NAMES_NOBODY
    return _AGREES if named <= set(winners) else _DIFFERS


def _best_fit(candidates: list[_Judged], deals: Deals, recorded: Texts) -> _Judged:
    """The reading that names somebody most often. Being right is never what selects it."""
    best = max(candidates, key=lambda of: (of.count(_AGREES, _DIFFERS), -of.count(_NAMES_NOBODY)))
    fits = best.count(_AGREES, _DIFFERS)
    if fits < best.count(_NAMES_NOBODY):
        hands = deals.hands_of(int((best.status == _NAMES_NOBODY).argmax()))
        raise FileFormatError(
            f"{deals.place(hands.start)}: the winner {quote(_joined(recorded[hands]))} is not a "
            "seat, a hand column or a player of this deal, nor are most others; names need "
            f"{option('player_column')}, seat numbers of the log's own {option('seat_column')}, "
            f"and a win or loss on each row {option('deal_column')}"
        )
    for rival in candidates:
        if rival.count(_AGREES, _DIFFERS) == fits and rival.count(_AGREES) > best.count(_AGREES):
            raise FileFormatError(
                f"{deals.file}: the winners could be {READINGS[best.reading]} or "
                f"{READINGS[rival.reading]}; say which with {option('winner_as', best.reading)} "
                f"or {option('winner_as', rival.reading)}"
            )
    return best


def _describe(deals: Deals, deal: int, recorded: Texts, judged: _Judged) -> WrongWinner:
    hands = deals.hands_of(deal)
    wins = judged.wins[hands]
    if judged.labels is None:
        one_cell = not deals.row_per_hand and len(set(recorded[hands])) == 1
        written = recorded[hands.start] if one_cell else ", ".join(recorded[hands])
        showdown = ", ".join("win" if won else "lose" for won in wins)
    else:
        written, showdown = _joined(recorded[hands]), ", ".join(judged.labels[hands][wins])
    return WrongWinner(
        file=deals.file,
        line=int(deals.chunk.line[hands.start]),
        deal=int(deals.chunk.deal[hands.start]),
        recorded=written,
        showdown=showdown,
        hands=[str(Hand(cards, jokers=True)) for cards in deals.chunk.cards[hands].tolist()],
        winners=np.flatnonzero(wins).tolist(),
        place=deals.chunk.place,
    )


def _joined(texts: Texts) -> str:
    return ", ".join(filter(None, dict.fromkeys(texts)))
