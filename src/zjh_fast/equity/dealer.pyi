from typing import final

import numpy as np
from numpy.typing import NDArray

from zjh_fast.equity.counter import Opposition

@final
class Pool:
    def __new__(cls, cards: NDArray[np.uint8], weights: NDArray[np.float64]) -> Pool: ...

def sample_ranges(
    opposition: Opposition,
    pools: tuple[Pool, ...],
    own: int,
    seed: int,
    block: int,
    deals: int,
    tries: int,
) -> tuple[int, list[float], list[float], list[float]]: ...
