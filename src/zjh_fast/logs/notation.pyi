from collections.abc import Sequence
from typing import final

@final
class Notation:
    def __new__(
        cls,
        numbers: Sequence[int] | None = None,
        codec_name: str = "",
        hexadecimal: bool = False,
        deck: Sequence[int] | None = None,
    ) -> Notation: ...
    @property
    def numbered(self) -> bool: ...
    @property
    def max_seats(self) -> int: ...
    def count_cards(self, text: bytes) -> int: ...
