from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from zjh_fast.logs.hands import Hands

@final
class Labels:
    def __len__(self) -> int: ...
    def texts(self) -> list[str]: ...
    def number(self, text: str) -> int: ...
    def numbers(
        self, hands: Hands, columns: Sequence[int], whole: bool = False
    ) -> NDArray[np.int32]: ...
