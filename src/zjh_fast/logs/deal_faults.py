"""The words for what the grouper finds wrong with a deal."""

from __future__ import annotations

from typing import Any

from zjh_fast.errors import quote
from zjh_fast.options import option


class DealFaults:
    """Words the faults of one input. The methods that return no text give a refusal of the log."""

    def __init__(self, layout: Any, error: type[Exception]) -> None:
        self._layout, self._error = layout, error

    def empty_id(self) -> str:
        return (
            f"the deal column {self._key_name()} is empty; each row needs its id, and a word such "
            "as NULL, NA or #REF! is none"
        )

    def after_lost_id(self, place: str, line: int) -> str:
        return f"the bad row on {place} {line} may belong to this deal"

    def too_many_seats(self, most: int) -> str:
        return f"the deal has more than the {most} seats that one deck can serve"

    def seat_taken(self, seat: int) -> str:
        return f"{self._seat_column()} gives seat {seat} to two hands"

    def not_a_seat(self, value: object, last: int) -> str:
        holds = f"{self._seat_column()} holds {quote(value)}"
        return f"{holds}, and a seat is a number from 0 to {last}"

    def lost_id(self, fault: str) -> Exception:
        return self._error(
            f"{fault}. Any deal may have lost this row's hand, so none can be judged; mend the row "
            f"or, if each deal's rows are adjacent, give {option('gather', False)}"
        )

    def reused_ids(self, fault: str) -> Exception:
        return self._error(
            f"{fault}, in a deal whose rows lie apart. If the ids in {self._key_name()} are used "
            f"again, name more columns, as in {option('deal_column', 'room+game')}; or if each "
            f"deal's rows are adjacent, give {option('gather', False)}"
        )

    def unusable_id(self, where: str, column: int, value: object) -> Exception:
        """The id is a list or an object, or else a long number that has been rounded."""
        holds = f"the deal column {quote(self._layout.names[column])} holds {quote(value)}"
        if isinstance(value, (list, dict)):
            return self._error(f"{where}: {holds}, and not one id; write a record for each row")
        return self._error(
            f"{where}: {holds}, a long id that a spreadsheet or a float has rounded, so different "
            "deals may share it; export the log again with the ids as text"
        )

    def _key_name(self) -> str:
        return quote("+".join(self._layout.names[column] for column in self._layout.deal_columns))

    def _seat_column(self) -> str:
        return f"the seat column {quote(self._layout.names[self._layout.seat_column])}"
