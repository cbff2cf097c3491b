from collections.abc import Iterable
from typing import Any, final

from numpy.typing import NDArray

from zjh_fast.evaluator import Evaluator
from zjh_fast.scan.handrows import HandRows

@final
class Numbers:
    @property
    def nulls(self) -> int: ...
    @property
    def values(self) -> NDArray[Any]: ...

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
    def __new__(cls, forms: Iterable[str], expected: int = 0) -> Results: ...
    def add(self, evaluator: Evaluator, rows: HandRows) -> None: ...

def hand_texts(cards: Iterable[str]) -> list[str]: ...
