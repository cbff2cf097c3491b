import numpy as np
from numpy.typing import NDArray

from zjh_fast.equity.counter import Opposition

MOST_EXACT_RANGES: int

def weigh_deals(
    opposition: Opposition, hand: int, ranges: tuple[NDArray[np.float64], ...]
) -> list[float]: ...
