"""Who folded, as a log's own column says it: for each hand, or as a list for the deal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from zjh.errors import FileFormatError, quote
from zjh.fairness.checks.outcomes import Flag, flag_of, fold_of
from zjh.fairness.deals import Deals, Texts, items_for, json_object, split_list
from zjh.fairness.tallies import Booleans
from zjh_fast.options import option
from zjh_fast.text.nulls import is_null

_ARGUMENT = "folded_column"


class Naming(NamedTuple):
    """One way in which a log may name the hands of a deal."""

    labels: Texts  # by hand
    key: Callable[[str], str]  # gives one text for all the ways to write a name


class Folds:
    def __init__(self, column: str) -> None:
        self._column = column
        self._says_fold = False  # then any other word in the column is one for staying in

    def read(self, deals: Deals, namings: Sequence[Naming]) -> Booleans:
        """Return whether each hand folded. A list is read by the first naming that fits best."""
        if deals.has_own_cells(self._column):
            texts = deals.by_hand(self._column, _ARGUMENT)
            self._says_fold |= Flag.FOLDED in map(flag_of, set(texts))
            flags = np.fromiter(map(cache(fold_of), texts), dtype=np.int8, count=len(texts))
            if self._says_fold or not (flags == Flag.UNKNOWN).any():
                return np.asarray(flags == Flag.FOLDED)
        else:
            texts = deals.column(self._column, _ARGUMENT)
        folded, lists = self._flags_and_lists(deals, texts)
        named = [_named(deals, lists, naming) for naming in namings]
        hands, missing = min(named, key=lambda found: len(found[1]))
        # One who folded may have no hand in the log, but then some others are found.
        if missing and not hands.any():
            raise FileFormatError(
                f"{deals.where(deals.starts[missing[0]])}: {option(_ARGUMENT)}: "
                f"{quote(', '.join(lists[missing[0]]))} does not say who folded; write true or "
                "false for each hand, or list the seats or the players who folded"
            )
        return folded | hands

    def _flags_and_lists(self, deals: Deals, texts: Texts) -> tuple[Booleans, dict[int, list[str]]]:
        """Read the cells that have a flag for each hand. Return the others' items, by deal."""
        folded, lists, seats = np.zeros_like(deals.shown), {}, deals.seat.tolist()
        for deal in range(len(deals.starts)):
            hands = deals.hands_of(deal)
            cells = [text for text in dict.fromkeys(texts[hands]) if not is_null(text)]
            if cells and (by_player := json_object(cells[0])) is not None:
                lists[deal] = [name for name, of in by_player.items() if fold_of(of) == Flag.FOLDED]
                continue
            items = [item for text in cells for item in split_list(text)]
            # Somebody stays in, so a list of those who folded is shorter than one of flags.
            flags = list(map(fold_of, items_for(items, seats[hands]) or ["?"]))
            self._says_fold |= Flag.FOLDED in map(flag_of, items)
            if len(items) > 1 and len(flags) > 1 and (self._says_fold or Flag.UNKNOWN not in flags):
                folded[hands] = [flag == Flag.FOLDED for flag in flags]
            elif items := [item for item in items if not is_null(item)]:
                lists[deal] = items
        return folded, lists


def _named(deals: Deals, lists: dict[int, list[str]], naming: Naming) -> tuple[Booleans, list[int]]:
    """Return the hands that the lists name, and the deal of each item that names none."""
    named, missing = np.zeros_like(deals.shown), []
    for deal, items in lists.items():
        hands = deals.hands_of(deal)
        present = list(map(naming.key, naming.labels[hands]))
        keys = {
            naming.key(word)
            for item in items
            for word in ([item] if naming.key(item) in present else item.split())
        }
        named[hands] = [key in keys for key in present]
        missing += [deal] * len(keys.difference(present))
    return named, missing
