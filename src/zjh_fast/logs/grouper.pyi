from collections.abc import Iterator
from typing import Any, final

from zjh_fast.logs.copies import RowCopies
from zjh_fast.logs.hands import Hands

@final
class Grouper:
    def __new__(
        cls, *, gather: bool, mark: bool, error: type[Exception], copies: RowCopies | None = None
    ) -> Grouper: ...
    @property
    def size(self) -> int: ...
    @property
    def faults(self) -> dict[int, tuple[int, str]]: ...
    def push(self, hands: Hands, layout: Any, most_seats: int) -> None: ...
    def release(self, is_last: bool, in_input_order: bool = False) -> Iterator[Hands]: ...
