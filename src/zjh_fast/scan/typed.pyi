from collections.abc import Iterable, Sequence
from typing import Any, final

from zjh_fast.columns.values import Column
from zjh_fast.scan.handrows import HandRows
from zjh_fast.scan.notation import Notation

TOO_LONG: str

@final
class ColumnScanner:
    def __init__(
        self,
        notation: Notation,
        layout: Any,
        carried: Iterable[tuple[int, str, bool]],
        *,
        skip_bad: bool = False,
        keep_rows: bool = False,
        checks: bool = True,
        is_limited: bool = True,
        is_sheet: bool = False,
        deals_before: int = 0,
    ) -> None: ...
    @property
    def deal(self) -> int: ...
    def push(
        self,
        columns: list[Column | None],
        lines: Sequence[int],
        complaints: dict[int, str],
        first_row: int = 0,
    ) -> None: ...
    def pull(self) -> HandRows | None: ...
    def fits(self) -> list[tuple[int, int]]: ...
