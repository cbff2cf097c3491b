"""Recorded winners against the showdown.

Logs record a winner in several ways. Each is a reading, and a file is read in the way that names
somebody in the most deals of its first chunk.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.fairness.deals import BLANKS, Deals, Texts, split_list
from zjh.fairness.report import Winners, WrongWinner
from zjh.files.layout.columns import fold
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand

# In order of preference, where several fit a file equally well.
READINGS = {
    "flag": "a win or a loss for each hand",
    "player": "players' names",
    "column": "the names of hand columns",
    "seat": "seats",
    "seat-from-1": "seats counted from 1",
}
_NEEDS = {
    "player": "--player-column",
    "column": "a deal to a row, and a header that names each hand's column",
    "seat-from-1": "seats by position, without --seat-column",
}

_UNCHECKED, _AGREES, _DIFFERS, _NAMES_NOBODY = range(4)
_BLANK, _WON, _LOST, _FOLDED, _NO_FLAG = range(5)

_DRAWS = ("tie", "draw", "split", "平", "平局", "和", "和局")
_FLAGS = {
    **dict.fromkeys(BLANKS, _BLANK),
    **dict.fromkeys(_DRAWS, _WON),
    **dict.fromkeys(("1", "true", "t", "yes", "y", "w", "win", "won", "winner"), _WON),
    **dict.fromkeys(("赢", "贏", "赢家", "胜", "勝", "胜利", "是", "√", "✓"), _WON),
    **dict.fromkeys(
        ("0", "-1", "-1.0", "false", "f", "no", "n", "l", "lose", "lost", "loss"), _LOST
    ),
    **dict.fromkeys(("loser", "输", "輸", "输家", "负", "負", "败", "失败", "否", "×"), _LOST),
    **dict.fromkeys(("fold", "folded", "弃", "弃牌", "棄", "棄牌"), _FOLDED),
}
_SEAT_NUMBER = re.compile(r"(?:seat|座位)?[ _#]?0*([0-9]+)(?:[号號]位?)?")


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

    def __init__(self, column: str, reading: str | None, evaluator: Evaluator, limit: int) -> None:
        self.result = Winners(column)
        self._given = self._reading = reading
        self._evaluator = evaluator
        self._limit = limit

    def start_file(self) -> None:
        self._reading = self._given

    def add(self, deals: Deals, seats: Texts | None, players: Texts | None) -> None:
        recorded = deals.column(self.result.column, "--winner-column")
        candidates = list(self._judge(deals, recorded, seats, players))
        if not candidates:
            needs = _NEEDS[str(self._reading)]
            raise FileFormatError(f"{deals.file}: --winner-as {self._reading} needs {needs}")
        judged = candidates[0] if self._reading else _best_fit(candidates, deals, recorded)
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
        if "flag" in readings:
            try:
                flags = deals.by_hand(self.result.column, "--winner-column")
            except FileFormatError:  # one value to a deal can't be a flag for each hand
                if self._reading:
                    raise
            else:
                yield _judge_flags(deals, flags, self._evaluator)
        for reading in readings:
            labels = _labels(reading, deals, seats, players)
            if labels is not None:
                wins = deals.showdown(self._evaluator, None)
                key = _name_key if reading == "player" else cache(_seat_key)
                status = _judge_names(deals, recorded, labels, wins, key)
                yield _Judged(reading, status, wins, labels)


def _labels(reading: str, deals: Deals, seats: Texts | None, players: Texts | None) -> Texts | None:
    """What each hand is called under a reading; None if the log can't be read that way."""
    if reading == "player":
        return players
    if reading == "seat" and seats is not None:
        return seats
    names: list[str] = []
    if reading == "column" and not deals.row_per_hand:
        # In JSON, hands by name are the columns hands.ann and hands.bo.
        names = [name.removeprefix("hands.") for name in deals.chunk.hand_columns]
    elif reading in ("seat", "seat-from-1") and seats is None:
        first = int(reading == "seat-from-1")
        names = [str(first + seat) for seat in range(deals.chunk.seat.max() + 1)]
    if len(names) <= deals.chunk.seat.max():
        return None
    return np.array(names, dtype=object)[deals.chunk.seat]


def _judge_flags(deals: Deals, recorded: Texts, evaluator: Evaluator) -> _Judged:
    flag_of = cache(lambda text: _FLAGS.get(fold(_name_key(text)), _NO_FLAG))
    flags = np.fromiter(map(flag_of, recorded), dtype=np.int8, count=len(recorded))
    wins = deals.showdown(evaluator, flags == _FOLDED)
    # Of hands that tie, a comparison leaves only one, so a winner need not be every winner.
    cases = {
        _UNCHECKED: (deals.count(flags != _BLANK) == 0) | (deals.sizes == 1),
        _NAMES_NOBODY: (deals.count(flags == _NO_FLAG) > 0) | (deals.count(flags == _WON) == 0),
        _DIFFERS: deals.count((flags == _WON) & ~wins) > 0,
    }
    return _Judged("flag", np.select(list(cases.values()), list(cases), _AGREES), wins, None)


def _judge_names(
    deals: Deals, recorded: Texts, labels: Texts, wins: NDArray[np.bool_], key: Callable[[str], str]
) -> NDArray[np.int64]:
    """Most deals name one hand, and are settled together. The rest are read one by one."""
    keys_of = np.frompyfunc(key, 1, 1)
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
        present = label_keys[hands]
        status[deal] = _judge_deal(set(recorded[hands]), set(present), present[wins[hands]], key)
    return status


def _judge_deal(
    texts: set[str], present: set[str], winners: Texts, key: Callable[[str], str]
) -> int:
    present.discard("")
    named: set[str] = set()
    for text in texts:
        if key(text) in present:
            named.add(key(text))
        elif fold(text) in _DRAWS:
            return _AGREES if len(winners) > 1 else _DIFFERS
        elif fold(text) not in BLANKS:
            for item in split_list(text):
                named.update(map(key, [item] if key(item) in present else item.split()))
    if not named:
        return _UNCHECKED
    if not named <= present:
        return _NAMES_NOBODY
    return _AGREES if named <= set(winners) else _DIFFERS


def _name_key(text: str) -> str:
    """A column of whole numbers with an empty cell comes out of pandas as 1.0, 2.0."""
    return text.removesuffix(".0") if text[-2:] == ".0" and text[:-2].isdigit() else text


def _seat_key(text: str) -> str:
    name = fold(_name_key(text))
    number = _SEAT_NUMBER.fullmatch(name)
    return number[1] if number else name


def _best_fit(candidates: list[_Judged], deals: Deals, recorded: Texts) -> _Judged:
    """The reading that names somebody most often. Being right is never what selects it."""
    best = max(candidates, key=lambda judged: judged.count(_AGREES, _DIFFERS))
    fits = best.count(_AGREES, _DIFFERS)
    if fits < best.count(_NAMES_NOBODY):
        hands = deals.hands_of(int((best.status == _NAMES_NOBODY).argmax()))
        raise FileFormatError(
            f"{deals.place(hands.start)}: the winner {quote(_joined(recorded[hands]))} is not a "
            "seat, a hand column or a player of this deal, nor are most others; names need "
            "--player-column, seat numbers of the log's own --seat-column, and a win or loss on "
            "each row --deal-column"
        )
    for rival in candidates:
        if rival.count(_AGREES, _DIFFERS) == fits and rival.count(_AGREES) > best.count(_AGREES):
            raise FileFormatError(
                f"{deals.file}: the winners could be {READINGS[best.reading]} or "
                f"{READINGS[rival.reading]}; say which with --winner-as {best.reading} or "
                f"--winner-as {rival.reading}"
            )
    return best


def _describe(deals: Deals, deal: int, recorded: Texts, judged: _Judged) -> WrongWinner:
    hands = deals.hands_of(deal)
    wins = judged.wins[hands]
    if judged.labels is None:
        written = ", ".join(recorded[hands]) if deals.row_per_hand else recorded[hands.start]
        showdown = ", ".join("win" if won else "lose" for won in wins)
    else:
        written, showdown = _joined(recorded[hands]), ", ".join(judged.labels[hands][wins])
    return WrongWinner(
        file=deals.file,
        line=int(deals.chunk.line[hands.start]),
        deal=int(deals.chunk.deal[hands.start]),
        recorded=written,
        showdown=showdown,
        hands=[str(Hand(cards)) for cards in deals.chunk.cards[hands].tolist()],
        winners=np.flatnonzero(wins).tolist(),
    )


def _joined(texts: Texts) -> str:
    return ", ".join(filter(None, dict.fromkeys(texts)))
