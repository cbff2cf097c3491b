from typing import final

from zjh_fast.tablerow import RowReader

@final
class HiddenRows:
    def __new__(cls, reader: RowReader, delimiters: str, quotes: bool | None) -> HiddenRows: ...
