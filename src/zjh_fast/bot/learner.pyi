from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from zjh_fast.play.dealing import Deck

@final
class Learner:
    def __new__(
        cls, memory: NDArray[np.float32], games: list[Any], priors: NDArray[np.float32], seed: int
    ) -> Learner: ...
    def iterate(self, games: int, settings: dict[str, float]) -> None: ...

def level_shares(deck: Deck) -> list[float]: ...
