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
        keep_rows: bool = False,
        **options: int,
    ) -> None: ...
