from typing import final

from zjh_fast.scan.gridrow import RowReader

@final
class HiddenRows:
    def __new__(cls, reader: RowReader, delimiters: str, quotes: bool | None) -> HiddenRows: ...
