from collections.abc import Iterable
from typing import final

def is_card_object(names: Iterable[object]) -> bool: ...

@final
class CardObjects:
    def __new__(cls, jokers: bool) -> CardObjects: ...
