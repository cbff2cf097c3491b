from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh_fast.logs.hands import Hands

SUMS: np.dtype[np.void]
ODDS: np.dtype[np.void]

def unpack(hands: Hands) -> tuple[NDArray[Any], ...]: ...
def count_hands(
    sums: NDArray[np.uint8],
    hands: NDArray[np.int64],
    odds: NDArray[np.uint8],
    groups: NDArray[np.int32],
    starts: NDArray[np.int64],
    counted: NDArray[np.uint8],
    cards: NDArray[np.uint8],
    categories: NDArray[np.uint8],
    best: NDArray[np.uint8],
) -> None: ...
