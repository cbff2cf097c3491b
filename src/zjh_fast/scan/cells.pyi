from typing import final

MAX_COLUMNS: int

@final
class Splitter:
    def __new__(cls, delimiters: str, quotes: bool = True) -> Splitter: ...
    def rows(self, data: bytes, final: bool, limit: int) -> list[tuple[int, list[str]]]: ...

def may_be_comment(cell: str) -> bool: ...
