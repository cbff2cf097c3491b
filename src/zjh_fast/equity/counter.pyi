from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from zjh_fast.hand import Hand
from zjh_fast.lookup import Lookup

MOST_EXACT_OPPONENTS: int
MOST_EXACT_WITH_WILD_CARDS: int
DEALS_PER_BLOCK: int

@final
class Opposition:
    def __new__(
        cls, lookup: Lookup, known: Sequence[Hand], dead: int, random_hands: int
    ) -> Opposition: ...
    def count(self, hand: int) -> list[int]: ...
    def count_each(self, hands: NDArray[np.uint64], figures: NDArray[np.float64]) -> None: ...
    def sample(
        self, kernel: str, hand: int, seed: int, first_block: int, deals: int
    ) -> list[int]: ...
    def standardize(self, hands: NDArray[np.uint64]) -> None: ...

def figures_of(deals: Sequence[int], exact: bool) -> list[float]: ...
def percentile(lookup: Lookup, hand: Hand) -> float: ...
