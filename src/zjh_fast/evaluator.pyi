from collections.abc import Iterable
from typing import Literal, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zjh_fast.category import Category
from zjh_fast.codec import Codec
from zjh_fast.hand import _Card, _Cards
from zjh_fast.ranking import Ranking

_Errors: TypeAlias = Literal["raise", "mark"]

@final
class Evaluator:
    def __new__(
        cls, ranking: Ranking | str = "classic", *, codec: Codec | str | None = None
    ) -> Evaluator: ...
    @property
    def ranking(self) -> Ranking: ...
    @property
    def codec(self) -> Codec | None: ...
    def category(self, hand: _Cards, /) -> Category: ...
    def arrange(self, hand: _Cards, /) -> tuple[int, int, int]: ...
    @overload
    def strength(self, hand: _Cards, /) -> int: ...
    @overload
    def strength(self, hand: _Card, second: _Card, third: _Card, /) -> int: ...
    def compare(self, a: _Cards, b: _Cards, *, shared_cards: bool = False) -> int: ...
    def showdown(
        self, hands: Iterable[_Cards], *, shared_cards: bool = False
    ) -> tuple[int, ...]: ...
    def explain(
        self, a: _Cards, b: _Cards, *, lang: str = "en", shared_cards: bool = False
    ) -> str: ...
    def strength_batch(
        self,
        cards: ArrayLike,
        *,
        out: NDArray[np.uint16] | None = None,
        threads: int | None = None,
        errors: _Errors = "raise",
    ) -> NDArray[np.uint16]: ...
    def category_batch(
        self,
        cards: ArrayLike,
        *,
        out: NDArray[np.uint8] | None = None,
        threads: int | None = None,
        errors: _Errors = "raise",
    ) -> NDArray[np.uint8]: ...
    def compare_batch(
        self,
        a: ArrayLike,
        b: ArrayLike,
        *,
        out: NDArray[np.int8] | None = None,
        threads: int | None = None,
        errors: _Errors = "raise",
        shared_cards: bool = False,
    ) -> NDArray[np.int8]: ...
    def showdown_batch(
        self,
        deals: ArrayLike,
        *,
        out: NDArray[np.uint32] | None = None,
        threads: int | None = None,
        errors: _Errors = "raise",
        shared_cards: bool = False,
    ) -> NDArray[np.uint32]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

def evaluator_with_codec(ranking: Ranking, codec: Codec) -> Evaluator: ...
