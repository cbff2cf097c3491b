from collections.abc import Sequence
from typing import final

@final
class Notation:
    def __new__(
        cls, numbers: Sequence[int] | None = None, codec_name: str = "", hexadecimal: bool = False
    ) -> Notation: ...
    @property
    def numbered(self) -> bool: ...
    def count_cards(self, text: bytes) -> int: ...
