"""The deals that the log reader has judged, read in place."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from zjh.errors import FileFormatError, quote
from zjh.fairness.deals import Cells, Deals, split_list
from zjh.fairness.tallies import Booleans, Groups, Hashes
from zjh.logs.layout.labels import fold
from zjh.logs.pipeline import Log
from zjh_fast.audit.counting import unpack
from zjh_fast.audit.labels import Labels
from zjh_fast.logs.copies import row_hashes
from zjh_fast.logs.hands import RECORD, Hands
from zjh_fast.options import option
from zjh_fast.text.nulls import is_null


class LoggedDeals(Deals):
    def __init__(self, hands: Hands, log: Log, player_column: str | None) -> None:
        origin = hands.first_batch().origin
        layout, self._hands = origin.layout, hands
        cards, deal, seat, self.categories, best, shown, face_down = unpack(hands)
        super().__init__(origin.ranking, cards, deal, seat)
        self.shown, self.face_down = shown, face_down
        if shown.all():  # or else the reader's showdown is not one of the shown hands
            self.best = best
        self.file, self.place, self.hand_columns = origin.name, origin.place, layout.hand_columns
        self.row_per_hand = log.options.deal_column is not None
        self._is_gathered = self.row_per_hand and log.options.gather
        # Each column's place in the batches, and in its own file.
        places = enumerate(zip(log.columns, log.places_in(layout), strict=True))
        self._columns = {name: (at, place) for at, (name, place) in places if place >= 0}
        self._split = layout.split
        keyed = (name for name, of in self._columns.items() if of[1] == layout.player_column)
        self.player_column = player_column or next(keyed, None)

    @cached_property
    def _records(self) -> NDArray[np.void]:
        return np.frombuffer(self._hands.records(), RECORD)

    @cached_property
    def opens_row(self) -> Booleans:
        rows = self._records["batch"].astype(np.int64) << 32 | self._records["row"]
        return np.asarray(np.diff(rows, prepend=-1) != 0)

    def line(self, hand: int) -> int:
        record = self._records[hand]
        return int(self._hands.batches[record["batch"]].line(record["row"]))

    def has_column(self, name: str) -> bool:
        return self._find(name) is not None

    def has_own_cells(self, names: str) -> bool:
        found = self._find(names)
        return super().has_own_cells(names) or (found is not None and found[1] in self._split)

    def cells(self, name: str, argument: str, *, whole: bool = False) -> Cells:
        labels = Labels()
        places = labels.numbers(self._hands, [self._place_of(name, argument)], whole)
        return Cells(places, [*labels.texts(), ""])

    def groups(self, labels: Labels, names: str, argument: str, one_for_all: bool) -> Groups:
        if len(self.columns_in(names)) > 1:
            columns = self._by_seat(names, argument)
        elif self.has_own_cells(names) or self._has_no_lists(names, argument, one_for_all):
            columns = [names]
        else:
            return super().groups(labels, names, argument, one_for_all)
        places = [self._place_of(name, argument) if name.strip() else -1 for name in columns]
        return labels.numbers(self._hands, places)

    def record_hashes(self) -> Hashes:
        if self._is_gathered:  # no two deals have one id
            return self.deal[self.starts].astype(np.uint64)
        hashes = row_hashes(self._hands, [at for at, _ in self._columns.values()])
        return np.add.reduceat(hashes, self.starts)

    def _has_no_lists(self, name: str, argument: str, one_for_all: bool) -> bool:
        if not (one_for_all or len(self.starts) == len(self.deal)):
            return False
        texts = self.cells(name, argument).texts
        return all(split_list(text) == [text] and not is_null(text) for text in filter(None, texts))

    def _place_of(self, name: str, argument: str) -> int:
        if (found := self._find(name)) is None:
            others = ", ".join(map(quote, list(self._columns)[:20])) or "none"
            raise FileFormatError(
                f"{self.file}: {option(argument)}: there is no column {quote(name)}; "
                f"the columns beside the hands are: {others}"
            )
        return found[0]

    def _find(self, name: str) -> tuple[int, int] | None:
        """The column with this name, or else with this number."""
        columns, wanted = self._columns, fold(name)
        if name in columns:
            return columns[name]
        matches = [found for column, found in columns.items() if fold(column) == wanted]
        matches = matches or [found for found in columns.values() if str(found[1] + 1) == wanted]
        return matches[0] if len(matches) == 1 else None
