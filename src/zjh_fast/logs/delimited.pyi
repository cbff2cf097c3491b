from typing import final

from zjh_fast.logs.notation import Notation
from zjh_fast.logs.parser import Parser

@final
class DelimitedParser(Parser):
    def __new__(
        cls,
        notation: Notation,
        delimiters: str,
        quotes: bool | None,
        trim: bool = False,
        *,
        first_line: int = 1,
    ) -> DelimitedParser: ...
