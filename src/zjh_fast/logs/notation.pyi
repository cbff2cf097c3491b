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
    @property
    def hexadecimal(self) -> bool: ...
    def count_cards(self, text: str) -> int: ...
    def has_hand(self, text: str, ids_count: bool = True) -> bool: ...
