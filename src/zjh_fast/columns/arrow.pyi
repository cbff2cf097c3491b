from typing import final

from zjh_fast.columns.values import Column

@final
class ArrowColumn(Column):
    def __new__(cls, column: object) -> ArrowColumn: ...
    @property
    def formats(self) -> list[str]: ...
    @property
    def is_all_null(self) -> bool: ...
