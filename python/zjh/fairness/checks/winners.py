"""Recorded winners against the showdown.

Logs record a winner in several ways. Each is a reading, and a file is read in the way that names
somebody in the most deals at its start.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.fairness.checks.folds import Folds, Naming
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
from zjh.fairness.results import Listing, Winners, WrongWinner
from zjh.fairness.settings import READINGS, Settings
from zjh.fairness.tallies import Booleans
from zjh_fast.options import option
from zjh_fast.text.nulls import is_null

_UNCHECKED, _AGREES, _DIFFERS, _NAMES_NOBODY = range(4)
# So many right winners, and no plainly wrong one, speak for those that a comparison could explain.
_ENOUGH_DEALS = 10


@dataclass(frozen=True)
class _Judged:
    """Some deals under one reading. The arrays after `status`, which is by deal, are by hand."""

    reading: str
    status: NDArray[np.int64]
    wins: Booleans  # it should have won
    won: Booleans  # the log says that it did
    folded: Booleans
    labels: Texts | None = None  # what the log would call it, if it names winners

    def count(self, *statuses: int) -> int:
        return int(np.isin(self.status, statuses).sum())


class WinnerCheck:
    """Checks the deals of a log, file by file, and gathers the result."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._reading = settings, settings.winner_as
        self._result = Winners(str(settings.winner_column))
        self._folds = None if settings.folded_column is None else Folds(settings.folded_column)

    def start_file(self) -> None:
        self._reading = self._settings.winner_as

    def add(self, deals: Deals) -> Booleans:
        """Return the hands that the log records as winners."""
        result, found = self._result, self._result.deals
        read = deals.by_hand if len(deals.columns_in(result.column)) > 1 else deals.column
        recorded = read(result.column, "winner_column")
        judged = self._judge_fairly(deals, recorded)
        is_new = deals.says_more(recorded)
        checked = int(np.count_nonzero(is_new & (judged.status != _UNCHECKED)))
        if checked:
            self._reading = judged.reading
            if judged.reading not in result.read_as:
                result.read_as.append(judged.reading)
        is_wrong = is_new & (judged.status >= _DIFFERS)
        result.knows_folds |= bool(self._folds or deals.payoffs is not None or judged.folded.any())
        result.unchecked += int(is_new.sum()) - checked
        result.beaten_by_a_fold += int((is_wrong & _could_be_knockouts(deals, judged)).sum())
        found.count += checked
        found.flagged += int(is_wrong.sum())
        for deal in np.flatnonzero(is_wrong)[: self._settings.limit - len(found.listed)].tolist():
            found.listed.append(_describe(deals, deal, recorded, judged))
        return judged.won

    def judge(self) -> Winners:
        result, found = self._result, self._result.deals
        if (
            found.flagged == result.beaten_by_a_fold
            and found.count >= _ENOUGH_DEALS + found.flagged
        ):
            result.unchecked += found.flagged
            result.deals = Listing(found.count - found.flagged)
        return result

    def _judge_fairly(self, deals: Deals, recorded: Texts) -> _Judged:
        """A winner whose hand was not shown may have had the best, so that deal is not checked."""
        readings = [self._reading] if self._reading else list(READINGS)
        candidates = list(self._judge(deals, recorded, readings, ~deals.shown))
        if not candidates:
            given = option("winner_as", self._reading)
            raise FileFormatError(f"{deals.file}: {given} needs {_needs(str(self._reading))}")
        judged = candidates[0] if self._reading else _best_fit(candidates, deals, recorded)
        if not deals.shown.all():
            (strict,) = self._judge(deals, recorded, [judged.reading], np.zeros_like(deals.shown))
            is_unknown = (strict.status != _AGREES) | (deals.count(deals.shown) < 2)
            strict.status[is_unknown & (judged.status == _AGREES)] = _UNCHECKED
            judged = strict
        if self._settings.shown_only:  # whoever wins because the others folded shows no hand
            judged.status[judged.status == _NAMES_NOBODY] = _UNCHECKED
        judged.status[deals.count(judged.wins) == 0] = _UNCHECKED  # a void game
        return judged

    def _judge(
        self, deals: Deals, recorded: Texts, readings: list[str], may_win: Booleans
    ) -> Iterator[_Judged]:
        """The deals under each of the readings that can be tried."""
        by_hand, column = None, self._settings.seat_column
        seats = None if column is None else deals.by_hand(column, "seat_column")
        if "flag" in readings or "amount" in readings:
            try:
                by_hand = deals.by_hand(self._result.column, "winner_column")
            except FileFormatError:  # one value to a deal can't be a result for each hand
                if self._reading:
                    raise
        folds = cache(partial(self._folded, deals, seats))

        def winners(folded: Booleans) -> Booleans:
            return deals.winners(folded) | (may_win & ~folded)

        for reading in readings:
            folded = folds(reading == "seat-from-1")
            if reading == "flag" and by_hand is not None:
                yield _judge_flags(deals, by_hand, folded, winners)
            elif reading == "amount" and by_hand is not None:
                is_guessed = not self._reading
                yield _judge_amounts(deals, by_hand, folded, winners(folded), is_guessed)
            elif naming := _naming(reading, deals, seats):
                wins = winners(folded)
                status, won = _judge_names(deals, recorded, naming, wins)
                yield _Judged(reading, status, wins, won, folded, naming.labels)

    def _folded(self, deals: Deals, seats: Texts | None, from_one: bool) -> Booleans:
        """Seats that folded are counted as those that won are, unless they don't fit that."""
        if self._folds is None or deals.payoffs is not None:
            return np.zeros_like(deals.shown)
        by_seat = ["seat", "seat-from-1"][:: -1 if from_one else 1]
        namings = (_naming(reading, deals, seats) for reading in ["player", *by_seat, "column"])
        return self._folds.read(deals, list(filter(None, namings)))


def _could_be_knockouts(deals: Deals, judged: _Judged) -> Booleans:
    """By deal, whether a hand that folded could first have beaten all the others in comparisons."""
    could_beat_all = judged.folded & (deals.best | ~deals.shown)
    winner_stayed = deals.count(judged.won & judged.folded) == 0
    return np.asarray(
        (deals.count(could_beat_all) > 0) & winner_stayed & (judged.status == _DIFFERS)
    )


def _needs(reading: str) -> str:
    return {
        "player": option("player_column"),
        "column": "a deal to a row, and a header that names each hand's column",
        "seat-from-1": f"seats by position, without {option('seat_column')}",
    }[reading]


def _hand_names(deals: Deals) -> list[str]:
    # In JSON, hands by name are the columns hands.ann and hands.bo.
    return [name.removeprefix("hands.") for name in deals.hand_columns]


def _naming(reading: str, deals: Deals, seats: Texts | None) -> Naming | None:
    """What each hand is called under a reading; None if the log can't be read that way."""
    if reading == "player":
        return None if deals.players is None else Naming(deals.players, cache(name_key))
    key = cache(partial(column_key, _hand_names(deals)) if reading == "column" else seat_key)
    if reading == "seat" and seats is not None:
        return Naming(seats, key)
    names: list[str] = []
    if reading == "column" and not deals.row_per_hand:
        names = _hand_names(deals)
    elif reading in ("seat", "seat-from-1") and seats is None:
        first = int(reading == "seat-from-1")
        names = [str(first + seat) for seat in range(deals.seat.max() + 1)]
    if len(names) <= deals.seat.max():
        return None
    return Naming(np.array(names, dtype=object)[deals.seat], key)


def _judge_flags(
    deals: Deals, recorded: Texts, folded: Booleans, winners: Callable[[Booleans], Booleans]
) -> _Judged:
    flags = np.fromiter(map(cache(flag_of), recorded), dtype=np.int8, count=len(recorded))
    flags[~deals.shown & (flags == Flag.UNKNOWN)] = Flag.BLANK  # such as "sitting out"
    folded = folded | (flags == Flag.FOLDED)
    wins, won = winners(folded), flags == Flag.WON
    # Of hands that tie, a comparison leaves only one, so a winner need not be every winner.
    cases = {
        _UNCHECKED: (deals.count(flags != Flag.BLANK) == 0) | (deals.sizes == 1),
        _NAMES_NOBODY: (deals.count(flags == Flag.UNKNOWN) > 0) | (deals.count(won) == 0),
        _DIFFERS: deals.count(won & ~wins) > 0,
    }
    return _Judged("flag", np.select(list(cases.values()), list(cases), _AGREES), wins, won, folded)


def _judge_amounts(
    deals: Deals, recorded: Texts, folded: Booleans, wins: Booleans, must_be_signed: bool
) -> _Judged:
    """Only the largest gain need be a winner's: a bonus or a refund can leave a loser ahead."""
    amounts = np.fromiter(map(amount_of, recorded), dtype=np.float64, count=len(recorded))
    most = np.maximum.reduceat(amounts, deals.starts)
    won = amounts == most.repeat(deals.sizes)
    unreadable = np.isnan(most)
    # Numbers that are all above zero could as well be places, where the least is the best.
    if must_be_signed and not (amounts < 0).any():
        unreadable |= (deals.count(~won & (amounts > 0)) > 0) | (deals.count(~won) == 0)
    cases = {
        _UNCHECKED: (most <= 0) | (deals.sizes == 1),
        _NAMES_NOBODY: unreadable,
        _AGREES: deals.count(won & wins) > 0,
    }
    status = np.select(list(cases.values()), list(cases), _DIFFERS)
    return _Judged("amount", status, wins, won, folded)


def _judge_names(
    deals: Deals, recorded: Texts, naming: Naming, wins: Booleans
) -> tuple[NDArray[np.int64], Booleans]:
    """Most deals name one hand, and are settled together. The rest are read one by one."""
    (labels, key), keys_of = naming, np.frompyfunc(naming.key, 1, 1)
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
            named[hands] = [own in map(key, texts) for own in present]
    return status, named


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
            f"{deals.where(hands.start)}: the winner {quote(_joined(recorded[hands]))} is not a "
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
        line=deals.line(hands.start),
        deal=int(deals.deal[hands.start]),
        recorded=written,
        showdown=showdown,
        hands=deals.hand_texts(deal),
        winners=np.flatnonzero(wins).tolist(),
        place=deals.place,
    )


def _joined(texts: Texts) -> str:
    return ", ".join(filter(None, dict.fromkeys(texts)))
