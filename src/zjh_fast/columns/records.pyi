from typing import Any

from zjh_fast.errors import ZjhError

def flatten(record: dict[Any, Any]) -> dict[Any, Any]: ...
def to_columns(
    records: list[Any], names: tuple[str, ...]
) -> tuple[list[list[Any]], dict[int, dict[str, Any] | ZjhError]]: ...
