from collections.abc import Iterable
from typing import final

from zjh_fast.logs.batch import Batch
from zjh_fast.logs.notation import Notation

@final
class Flattener:
    def __new__(
        cls,
        nodes: Iterable[tuple[str, str, int, int, int, bool]],
        roots: int,
        notation: Notation,
        watches: bool,
    ) -> Flattener: ...
    @property
    def left_out(self) -> list[tuple[int, str]]: ...
    def flatten(self, nested: Batch) -> Batch: ...
