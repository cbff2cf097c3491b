from typing import final

from zjh_fast.scan.gridrow import RowReader
from zjh_fast.scan.lines import Scanner

@final
class GridScanner(Scanner):
    def __init__(
        self,
        reader: RowReader,
        delimiters: str,
        *,
        quotes: bool | None = None,
        converted: bool = False,
        keep_rows: bool = False,
        **options: int,
    ) -> None: ...
    @property
    def rows_without_hands(self) -> int: ...
    @property
    def short_rows(self) -> int: ...
    @property
    def commented_rows(self) -> int: ...
    @property
    def first_commented_line(self) -> int: ...
