from typing import final

from zjh_fast.cellsplit import Splitter
from zjh_fast.scanner import Scanner
from zjh_fast.tablerow import RowReader

@final
class TableScanner(Scanner):
    def __init__(
        self, splitter: Splitter, reader: RowReader, *, converted: bool = False, **options: int
    ) -> None: ...
    @property
    def rows_without_hands(self) -> int: ...
    @property
    def short_rows(self) -> int: ...
