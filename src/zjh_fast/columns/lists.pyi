from typing import Any

from numpy import dtype, int64
from numpy.ma import MaskedArray

def numbers_in(source: object) -> MaskedArray[Any, dtype[int64]] | None: ...
