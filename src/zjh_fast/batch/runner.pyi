from typing import Any, final

from numpy.typing import NDArray

from zjh_fast.codec import Codec
from zjh_fast.lookup import Lookup

FEW_HANDS: int
RESULT_TYPES: tuple[str, ...]

def usable_kernels() -> tuple[str, ...]: ...
def kernel() -> str: ...

@final
class Batch:
    def __new__(
        cls,
        lookup: Lookup,
        kernel: str,
        operation: int,
        cards: NDArray[Any],
        rivals: NDArray[Any] | None,
        results: NDArray[Any] | None,
        shared_cards: bool,
        codec: Codec | None = None,
    ) -> Batch: ...
    def run(self, start: int, stop: int) -> int: ...
