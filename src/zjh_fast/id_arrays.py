"""Arrays of card ids that zjh made. `ids.view(CardIdArray)` marks one, without a copy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from zjh_fast.ids import MadeIds

if TYPE_CHECKING:
    _Array = np.ndarray[tuple[Any, ...], np.dtype[np.uint8]]
else:
    _Array = np.ndarray


class CardIdArray(MadeIds, _Array):
    """An array of card ids. Its slices and copies are ids too, but what is computed is plain."""

    __slots__ = ()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain if plain.ndim else plain[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))
