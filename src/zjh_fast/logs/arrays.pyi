from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zjh_fast.logs.hands import Hands

RESULT_TYPES: tuple[type[np.integer[Any]], ...]

def fill_results(
    judged: Hands,
    deal: NDArray[Any],
    seat: NDArray[Any],
    hand: NDArray[Any],
    category: NDArray[Any],
    strength: NDArray[Any],
    result: NDArray[Any],
) -> None: ...
def fill_places(judged: Hands, line: NDArray[Any], item: NDArray[Any]) -> None: ...
def hand_texts(cards: Iterable[str]) -> list[str]: ...
def kinds_in(hands: Hands, column: int) -> set[str]: ...
def carried_integers(hands: Hands, column: int) -> tuple[NDArray[np.int64], NDArray[np.uint8]]: ...
def packed_texts(
    hands: Hands, column: int, keeps_nulls: bool
) -> tuple[NDArray[np.int32], bytes, NDArray[np.uint8]]: ...
def carried_texts(hands: Hands, column: int) -> list[str]: ...
def carried_values(hands: Hands, column: int) -> list[Any]: ...
