from collections.abc import Sequence
from typing import final

from zjh_fast.logs.hands import Hands

@final
class Text:
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def is_ascii(self) -> bool: ...

@final
class Renderer:
    def __new__(
        cls,
        cards: Sequence[str],
        categories: Sequence[str],
        results: Sequence[str],
        columns: Sequence[str],
        json: bool = False,
        typed: bool = False,
    ) -> Renderer: ...
    def render(self, hands: Hands) -> Text: ...

def csv_cell(text: str) -> bytes: ...
