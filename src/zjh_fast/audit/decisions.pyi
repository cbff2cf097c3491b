from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh_fast.lookup import Lookup

DECISION: np.dtype[np.void]
ACTIONS: tuple[str, ...]
TOLD_BITS: int
TOLD_BLIND: int
TOLD_CALLED: int
TOLD_RAISED: int
TOLD_COMPARED: int
TOLD_OUT: int

def decisions_in(games: list[tuple[int, int, int, Sequence[Any]]]) -> NDArray[np.void]: ...
def redeal(
    decisions: NDArray[np.void],
    cards: NDArray[np.uint8],
    bounds: NDArray[np.int64],
    lookup: Lookup,
    seed: int,
) -> NDArray[np.float64]: ...
