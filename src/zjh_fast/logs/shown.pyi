from zjh_fast.columns.values import Column
from zjh_fast.logs.notation import Notation

def sample_texts(column: Column, count: int, notation: Notation) -> list[str]: ...
