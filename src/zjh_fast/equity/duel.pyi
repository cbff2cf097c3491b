import numpy as np
from numpy.typing import NDArray

from zjh_fast.equity.counter import Opposition

def weigh_duels(
    opposition: Opposition, own: NDArray[np.float64], rival: NDArray[np.float64] | None = None
) -> list[float]: ...
