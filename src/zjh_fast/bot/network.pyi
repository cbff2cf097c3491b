from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from zjh_fast.hand import Hand
from zjh_fast.play.dealing import Deck, Policy

SHAPE: tuple[int, int, int]

@final
class Network(Policy):
    def __new__(cls, weights: NDArray[np.float32], least_chance: float) -> Network: ...
    def chances(self, game: Any, deck: Deck, hand: Hand | None) -> list[tuple[float, int, int]]: ...
