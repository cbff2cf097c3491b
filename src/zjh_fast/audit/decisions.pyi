from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from zjh_fast.lookup import Lookup

DECISION: np.dtype[np.void]
ACTIONS: tuple[str, ...]
TOLD_BLIND: int
TOLD_CALLED: int
TOLD_RAISED: int
TOLD_COMPARED: int

@final
class Dealer:
    def __new__(cls, lookup: Lookup, seed: int) -> Dealer: ...

def decisions_in(games: list[tuple[int, int, int, Sequence[Any]]]) -> NDArray[np.void]: ...
def meetings_in(
    told: NDArray[np.uint64], own_seats: NDArray[np.int64], sizes: NDArray[np.int64]
) -> NDArray[np.int64]: ...
def redeal(
    decisions: NDArray[np.void],
    cards: NDArray[np.uint8],
    bounds: NDArray[np.int64],
    lookup: Lookup,
    seed: int,
) -> NDArray[np.float64]: ...
