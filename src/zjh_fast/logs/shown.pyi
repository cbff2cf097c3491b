from collections.abc import Iterable

from zjh_fast.logs.batch import Batch
from zjh_fast.logs.notation import Notation

def cell_texts(
    batch: Batch, column: int, rows: Iterable[int], notation: Notation, first_item: bool = False
) -> list[str]: ...
