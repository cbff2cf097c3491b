from typing_extensions import disjoint_base

from zjh_fast.scan.handrows import HandRows
from zjh_fast.scan.notation import Notation

MAX_LINE_BYTES: int

@disjoint_base
class Scanner:
    def __init__(
        self,
        notation: Notation,
        *,
        skip_bad: bool = False,
        first_line: int = 1,
        deals_before: int = 0,
    ) -> None: ...
    @property
    def deal(self) -> int: ...
    def push(self, block: bytes) -> None: ...
    def pull(self) -> HandRows | None: ...
    def notes(self) -> list[str]: ...

def describe_undecodable(text: str) -> str: ...
