from collections.abc import Callable
from typing import Any, final

from zjh_fast.logs.batch import Batch
from zjh_fast.logs.hands import Hands
from zjh_fast.logs.notation import Notation

TROUBLES: tuple[str, ...]

@final
class RowKernel:
    deal: int
    def __new__(
        cls,
        notation: Notation,
        layout: Any,
        explain: Callable[[Batch, int, str, int, Any], str | None],
    ) -> RowKernel: ...
    def read(self, batch: Batch) -> Hands: ...
