from collections.abc import Sequence
from typing import final

from zjh_fast.evaluator import Evaluator
from zjh_fast.logs.handrows import HandRows

@final
class Renderer:
    def __new__(
        cls,
        evaluator: Evaluator,
        cards: Sequence[str],
        categories: Sequence[str],
        results: Sequence[str],
        columns: Sequence[str],
        json: bool = False,
    ) -> Renderer: ...
    def render(self, rows: HandRows) -> memoryview: ...

def csv_cell(text: str) -> bytes: ...
