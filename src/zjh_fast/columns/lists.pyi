from collections.abc import Callable
from typing import Any

from numpy import dtype, int64
from numpy.ma import MaskedArray
from numpy.typing import NDArray

def map_nested(
    value: object,
    convert: Callable[[Any, list[int]], Any],
    place: list[int],
    on_ids: Callable[[], None] | None = None,
) -> Any: ...
def array_of(values: object) -> NDArray[Any]: ...
def numbers_in(source: object) -> MaskedArray[Any, dtype[int64]] | None: ...
