from typing import final

from zjh_fast.logs.parser import Parser

@final
class JsonParser(Parser):
    def __new__(cls, in_array: bool, limit: int = ..., *, line: int = 1) -> JsonParser: ...
    @property
    def damage(self) -> str | None: ...
