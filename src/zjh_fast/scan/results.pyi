import sys
from collections.abc import Iterable
from typing import final

from zjh_fast.evaluator import Evaluator
from zjh_fast.scan.handrows import HandRows

@final
class Numbers:
    @property
    def nulls(self) -> int: ...
    if sys.version_info >= (3, 12):
        def __buffer__(self, flags: int, /) -> memoryview: ...

@final
class CarriedTexts:
    @property
    def codes(self) -> Numbers: ...
    def texts(self) -> tuple[int, bytes, bytes]: ...

@final
class Origins:
    @property
    def rows(self) -> Numbers: ...
    @property
    def entries(self) -> Numbers: ...

@final
class Results:
    deal: Numbers
    seat: Numbers
    hand: Numbers
    category: Numbers
    strength: Numbers
    result: Numbers
    arrival: Numbers
    carried: tuple[CarriedTexts | Origins, ...]
    count: int
    size: int
    def __new__(cls, carried: Iterable[CarriedTexts | Origins]) -> Results: ...
    def add(self, evaluator: Evaluator, rows: HandRows) -> None: ...

def hand_texts(cards: Iterable[str]) -> list[str]: ...
