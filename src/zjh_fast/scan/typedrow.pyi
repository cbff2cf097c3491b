from typing import Any, final

from zjh_fast.scan.notation import Notation

@final
class TypedReader:
    def __new__(cls, notation: Notation, layout: Any, checks: bool) -> TypedReader: ...
