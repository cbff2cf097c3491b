from collections.abc import Callable
from typing import Any, final

from zjh_fast.logs.batch import Batch

@final
class Room: ...

@final
class Replayer:
    def __new__(
        cls, batch: Batch, read_form: Callable[[Any, int], Any], codes: dict[Any, int]
    ) -> Replayer: ...
    def replay(self, row: int) -> tuple[Any, ...] | None: ...
