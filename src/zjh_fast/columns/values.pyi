from typing import Any, final

from typing_extensions import disjoint_base

@final
class Store: ...

@disjoint_base
class Column:
    @property
    def length(self) -> int: ...
    def item(self, row: int) -> Any: ...

@final
class ObjectColumn(Column):
    def __new__(cls, items: list[Any]) -> ObjectColumn: ...
