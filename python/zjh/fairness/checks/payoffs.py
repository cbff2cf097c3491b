"""What was paid: against the replay of a saved game, and otherwise that no deal makes chips."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from zjh.errors import FileFormatError, quote
from zjh.fairness.checks.outcomes import amount_of
from zjh.fairness.deals import Deals, json_object, split_list
from zjh.fairness.results import Payoffs, WrongPayoff
from zjh.fairness.tallies import Booleans, Floats
from zjh_fast.options import option
from zjh_fast.text.nulls import is_null

_ARGUMENT = "payoff_column"
# Amounts may have come through floats of 32 bits, but rounding never excuses a whole cent.
_ROUNDING, _MOST_ROUNDING = 2e-7, 0.004


class PayoffCheck:
    def __init__(self, column: str, limit: int, *, shown_only: bool) -> None:
        self._result, self._limit = Payoffs(column), limit
        self._has_every_row = not shown_only
        self._has_losses = False
        self._unreadable, self._first_unreadable = 0, ""
        self._most_rows = 0
        # The log's first deal and its latest, if they make chips: each one's rows, and its entry.
        self._ends: dict[str, tuple[int, WrongPayoff]] = {}

    def add(self, deals: Deals) -> None:
        judge = self._against_replay if deals.payoffs is not None else self._by_total
        excess, is_checked, is_wrong, is_unreadable = judge(deals)
        is_new = deals.says_more(np.nan_to_num(excess).repeat(deals.sizes))
        is_checked &= is_new & ~is_unreadable
        if is_unreadable.any() and not self._first_unreadable:
            deal = int(is_unreadable.argmax())
            recorded = quote(self._recorded(deals, deal))
            self._first_unreadable = f"{deals.where(deals.starts[deal])}: {recorded}"
        self._unreadable += int((is_new & is_unreadable).sum())
        found, wrong = self._result.deals, np.flatnonzero(is_checked & is_wrong)
        if deals.row_per_hand and deals.payoffs is None:
            self._note_ends(deals, is_checked & is_wrong, excess)
        self._result.unchecked += int((is_new & ~is_checked).sum())
        found.count += int(is_checked.sum())
        found.flagged += len(wrong)
        for deal in wrong[: self._limit - len(found.listed)].tolist():
            found.listed.append(self._describe(deals, deal, float(excess[deal])))

    def judge(self) -> Payoffs:
        """A column that holds something else would accuse every deal, so it is refused."""
        needs = f"{option(_ARGUMENT)} needs what each player won or lost, such as 20 and -10"
        found = self._result.deals
        if self._unreadable > found.count:
            raise FileFormatError(
                f"{self._first_unreadable} is not an amount for each hand, nor are most; {needs}"
            )
        if found.flagged and not self._has_losses:
            raise FileFormatError(
                f"nobody ever loses in the column {quote(self._result.column)}; {needs}, with the "
                "bets taken off"
            )
        # An export that was cut inside a deal may have lost a loser's row.
        for rows, deal in self._ends.values():
            if rows < self._most_rows:
                found.count, found.flagged = found.count - 1, found.flagged - 1
                found.listed[:] = [other for other in found.listed if other != deal]
                self._result.unchecked += 1
        return self._result

    def _note_ends(self, deals: Deals, is_wrong: Booleans, excess: Floats) -> None:
        rows = deals.count(deals.opens_row)
        ends = {len(rows) - 1: "last"} | ({} if self._most_rows else {0: "first"})
        self._most_rows = max(self._most_rows, int(rows.max()))
        self._ends.pop("last", None)
        for deal, end in ends.items():
            if is_wrong[deal]:
                self._ends[end] = int(rows[deal]), self._describe(deals, deal, float(excess[deal]))

    def _against_replay(self, deals: Deals) -> tuple[Floats, Booleans, Booleans, Booleans]:
        cells = deals.cells(self._result.column, _ARGUMENT)
        amounts, is_given = cells.map(amount_of, np.float64), ~cells.map(is_null, np.bool_)
        replayed = np.array([amount_of(str(payoff)) for payoff in deals.payoffs or ()])
        self._has_losses |= bool((amounts < 0).any())
        excess = np.add.reduceat(np.where(is_given, amounts - replayed, 0), deals.starts)
        is_wrong = deals.count(is_given & (amounts != replayed)) > 0
        return excess, deals.count(is_given) > 0, is_wrong, np.isnan(excess)

    def _by_total(self, deals: Deals) -> tuple[Floats, Booleans, Booleans, Booleans]:
        """Every amount of a deal's records counts, whether or not it has a hand beside it."""
        columns = self._columns(deals)
        is_list = not deals.row_per_hand and len(deals.columns_in(self._result.column)) == 1
        sums = np.zeros((len(deals.starts), 3))
        for column in columns:
            cells = deals.cells(column, _ARGUMENT, whole=True)
            by_hand = cells.map(partial(_totals, is_list=is_list), np.float64)
            sums += np.add.reduceat(by_hand * deals.opens_row[:, np.newaxis], deals.starts)
        total, size, given = sums.T
        self._has_losses |= bool((total < size).any())
        is_dealt = deals.shown | deals.face_down
        # A log of shown hands has every row only if it has some for hands that were not shown.
        self._has_every_row |= not (deals.row_per_hand and deals.shown.all())
        is_whole = given >= deals.count(is_dealt)
        is_wrong = total > np.minimum(size * _ROUNDING, _MOST_ROUNDING)
        is_unreadable = np.isnan(total) | (is_list & (given == 1) & ~is_whole)
        return total, is_whole & (given > 1) & self._has_every_row, is_wrong, is_unreadable

    def _columns(self, deals: Deals) -> list[str]:
        return list(filter(str.strip, deals.columns_in(self._result.column)))

    def _recorded(self, deals: Deals, deal: int) -> str:
        hands = np.arange(len(deals.deal))[deals.hands_of(deal)]
        hands = hands if deals.payoffs is not None else hands[deals.opens_row[hands]]
        columns = [deals.cells(name, _ARGUMENT, whole=True) for name in self._columns(deals)]
        texts = (cells.texts[cells.places[hand]] for hand in hands for cells in columns)
        return ", ".join(filter(None, texts))

    def _describe(self, deals: Deals, deal: int, excess: float) -> WrongPayoff:
        hands = deals.hands_of(deal)
        return WrongPayoff(
            file=deals.file,
            line=deals.line(hands.start),
            deal=int(deals.deal[hands.start]),
            recorded=self._recorded(deals, deal),
            replay=None if deals.payoffs is None else list(deals.payoffs[hands]),
            excess=int(excess) if excess.is_integer() else float(f"{excess:.9g}"),
            place=deals.place,
        )


def _totals(text: str, *, is_list: bool) -> tuple[float, float, int]:
    """The sum of a cell's amounts, the sum of their sizes, and their number."""
    items = [text]
    if (by_player := json_object(text)) is not None:
        items = list(by_player.values())
    elif is_list or text.startswith("["):
        items = split_list(text)
        items = items[0].split() if len(items) == 1 else items
    amounts = [amount_of(item) for item in items if not is_null(item)]
    return math.fsum(amounts), math.fsum(map(abs, amounts)), len(amounts)
