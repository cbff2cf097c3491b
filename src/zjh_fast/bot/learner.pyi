from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from zjh_fast.play.dealing import Deck

@final
class Learner:
    def __new__(
        cls,
        weights: NDArray[np.float32],
        gradients: NDArray[np.float32],
        groups: list[tuple[list[Any], NDArray[np.float32]]],
        seed: int,
    ) -> Learner: ...
    def iterate(self, count: int, settings: dict[str, float]) -> None: ...

def level_shares(deck: Deck) -> list[float]: ...
