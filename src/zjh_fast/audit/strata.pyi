import numpy as np
from numpy.typing import NDArray

def sums_by_group(
    count: int,
    groups: NDArray[np.int64],
    situations: NDArray[np.int64],
    actions: NDArray[np.int64],
    is_suspect: NDArray[np.float64],
    usual: NDArray[np.float64],
    sizes: NDArray[np.int64],
) -> NDArray[np.float64]: ...
def dispersion(
    games: NDArray[np.int64], rows: NDArray[np.int64], surprises: NDArray[np.float64]
) -> NDArray[np.float64]: ...
