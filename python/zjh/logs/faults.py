"""The words for what the row kernel finds wrong with a row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from zjh.errors import FileFormatError, quote
from zjh.logs.layout.labels import undecodable
from zjh.logs.layout.layout import Layout
from zjh.logs.options import Options
from zjh.logs.sources.source import Source
from zjh_fast.logs.batch import Batch
from zjh_fast.logs.shown import cell_texts
from zjh_fast.logs.strays import describe_save
from zjh_fast.options import option

_SECRET = re.compile(r"secret\W{1,8}[0-9a-f]{64}")


class RowFaults:
    """Explains the rows of one input."""

    def __init__(self, source: Source, layout: Layout, options: Options) -> None:
        self._layout, self._options = layout, options
        self._is_text = source.kind in ("lines", "grid") and not options.pattern
        self._header = _trimmed(source.header)
        self._previous_id = ""
        # The lines that could be read in several ways, as against those that are damaged.
        self.doubtful_lines: set[int] = set()
        self._has_noted_empty_rows = False

    def explain(self, batch: Batch, row: int, trouble: str, column: int, detail: Any) -> str | None:
        """Return the message for a row, or None if the row is no deal and is to be skipped."""
        layout, options = self._layout, self._options
        if self._is_text and self._is_no_deal(self._cells(batch, row), trouble):
            return None
        text = self._cell(batch, row, column).strip()
        if trouble == "saved_game":
            raise FileFormatError(f"{batch.origin.place} {batch.line(row)}: {describe_save()}")
        if _SECRET.search("".join(self._cells(batch, row))):  # a piece of a save, never quoted
            return describe_save()
        if options.is_audit and self._is_doubtful(trouble, text):
            self.doubtful_lines.add(batch.line(row))
        if damage := undecodable(text):
            return damage
        if trouble == "no_hand" and options.is_audit and not layout.deal_columns:
            self._pass_over(batch, row)
            return None
        if trouble == "no_hand":
            shown = ", ".join(filter(None, _trimmed(self._cells(batch, row))))
            return f"the row {quote(shown)} has no hand" if shown else "the record has no hand"
        if trouble == "impossible_card":
            is_guessed = len(layout.seats) > 1 and layout.has_header and not options.hands
            hint = f"; if a column repeats a hand, name those to seat with {option('hands')}"
            return str(detail) + hint * (is_guessed and "(seat" in detail)
        if trouble == "stray_cell":
            if column < len(layout.names):
                return f"column {column + 1} holds {quote(text)}, but has no name and was empty"
            return (
                f"{quote(text)} is in cell {column + 1}, past the table's {len(layout.names)} "
                "columns; a cell that holds the delimiter needs quotes"
            )
        place = f"column {quote(layout.names[column]) if layout.has_header else column + 1}"
        causes = {
            "bad_hand": f"{detail}",
            "missing_card": f"expected one of a hand's three cards, found {quote(text)}",
            "too_many_seats": f"the deal has more than the {options.notation.max_seats} seats "
            "that one deck can serve",
            "stray_hand": f"{quote(text)} has cards that would not be seated; name the hands to "
            f"seat with {option('hands')}, or carry this column with {option('keep')}",
            "misfit_list": f"{quote(text)} does not have an item for each of {detail} seats; give "
            f"{option('split_lists', False)} to carry lists whole",
        }
        return causes[trouble] if layout.is_lines else f"{place}: {causes[trouble]}"

    def check_ending(self, batch: Batch) -> None:
        """Refuse a last line with no ending, if a cut could have changed its last card or id."""
        layout, row = self._layout, len(batch) - 1
        earlier = self._previous_id
        if layout.deal_columns and self._is_text:
            last_id = max(layout.deal_columns)
            earlier = self._cell(batch, row - 1, last_id) if row else earlier
            self._previous_id = self._cell(batch, row, last_id)
        if not batch.is_unended or not (cells := _trimmed(self._cells(batch, row))):
            return
        column, text = len(cells) - 1, cells[-1]
        if column in layout.deal_columns:
            may_be_cut = earlier.strip().startswith(text) and earlier.strip() != text
        else:
            seat = next((seat for seat in layout.seats if column in seat), ())
            may_be_cut = bool(seat) and (self._could_go_on(text) or (len(seat), text) == (6, "1"))
        if may_be_cut and self._cell(batch, row, column).endswith(text):
            self.doubtful_lines.add(batch.line(row))
            batch.complaints[row] = (
                f"the last line has no ending, and {quote(text)} may be the start of something "
                "longer; if the file is whole, end it with a line break"
            )

    def _is_doubtful(self, trouble: str, text: str) -> bool:
        if trouble != "bad_hand":
            return trouble in ("stray_hand", "stray_cell", "misfit_list")
        from zjh.logs.layout.cells import Classifier, Kind

        notation = self._options.notation
        is_labelled = Classifier(notation)(text) is Kind.LABELLED
        return is_labelled or notation.has_two_readings(text)

    def _pass_over(self, batch: Batch, row: int) -> None:
        """A game in which nobody showed a hand is no fault of the dealer's."""
        if not self._has_noted_empty_rows:
            place = f"{batch.origin.place} {batch.line(row)}"
            self._options.note(f"{place} has no hand, so it and any others like it are left out")
        self._has_noted_empty_rows = True

    def _could_go_on(self, cards: str) -> bool:
        """Say whether one more digit would only change the last card, as from 方块1 to 方块10."""
        notation = self._options.notation
        count, digits = notation.count_cards(cards), "0123456789" + "abcdef" * notation.numbered
        is_open = count > 0 and cards[-1].isalnum() and not cards.endswith(".0")
        return is_open and any(notation.count_cards(cards + digit) == count for digit in digits)

    def _is_no_deal(self, cells: list[str], trouble: str) -> bool:
        if self._layout.is_lines and trouble == "no_hand":
            return True
        from zjh.logs.layout.cells import Classifier, is_remark

        return (
            is_remark(cells, Classifier(self._options.notation)) or _trimmed(cells) == self._header
        )

    def _cell(self, batch: Batch, row: int, column: int) -> str:
        return cell_texts(batch, column, [row], self._options.notation)[0]

    def _cells(self, batch: Batch, row: int) -> list[str]:
        return [self._cell(batch, row, column) for column in range(batch.width)]


def _trimmed(cells: Sequence[str]) -> list[str]:
    texts = [cell.strip() for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts
