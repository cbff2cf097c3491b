"""What a caller can say about a file, and the limits on what is read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from zjh_fast.scan.notation import Notation

BLOCK_BYTES = 256 * 1024  # a block and its hands fit in the processor's cache
SAMPLE_ROWS = 1000
MAX_TITLE_ROWS = 50
MAX_JSON_DEPTH = 64
MAX_WORKBOOK_BYTES = 1 << 30
MAX_WORKBOOK_CELLS = 50_000_000


@dataclass(frozen=True)
class Options:
    """The arguments of `read_deals`, checked."""

    notation: Notation
    notify: Callable[[str], None]
    encoding: str | None = None
    delimiter: str | None = None
    quotes: bool | None = None  # whether they enclose cells; None: unless that hides rows
    header: int | None = None  # its line; 0 if there is none; None to find out
    hands: tuple[str, ...] = ()
    deal_column: str | None = None
    seat_column: str | None = None
    sheet: str | None = None
    skip_bad: bool = False

    @property
    def names_columns(self) -> bool:
        return bool(self.hands) or self.deal_column is not None
