from typing import Any, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from zjh_fast.hand import Hand
from zjh_fast.lookup import Lookup

@disjoint_base
class Policy: ...

@final
class Deck:
    def __new__(cls, lookup: Lookup) -> Deck: ...
    def hands(self, seed: int, number: int, seats: int) -> list[list[int]]: ...

@final
class Simulator:
    def __new__(
        cls, deck: Deck, game: Any, policies: tuple[Policy, ...], seed: int, most_turns: int
    ) -> Simulator: ...
    def run(self, first: int, rows: NDArray[np.float64]) -> int: ...
    def moves(self, number: int) -> list[tuple[int, int]]: ...

def copy_of(game: Any) -> Any: ...
def replay(
    game: Any, lookup: Lookup, hands: tuple[Hand, ...], saved: list[Any], codes: dict[Any, int]
) -> list[Any]: ...
