"""The files of a folder of Parquet parts, as Spark, Hive, Dask and pyarrow write one."""

from __future__ import annotations

import os
import re
from typing import Any

_NOT_PARTS = ("_", ".")  # names such as _SUCCESS and .part-0.crc are the writer's own notes


def files_in(source: Any) -> list[Any]:
    """The sources of a list, with each folder's parts in its place."""
    if isinstance(source, (list, tuple)):
        return [file for item in source for file in files_in(item)]
    if not (isinstance(source, (str, os.PathLike)) and os.path.isdir(source)):
        return [source]
    names = [name for name in os.listdir(source) if not name.startswith(_NOT_PARTS)]
    return files_in([os.path.join(source, name) for name in sorted(names, key=_in_number_order)])


def would_be_part(path: str, source: Any) -> bool:
    """Whether a file written at `path` would be read with this folder from then on."""
    if not (isinstance(source, (str, os.PathLike)) and os.path.isdir(source)):
        return False
    folder, target = os.path.join(os.path.realpath(source), ""), os.path.realpath(path)
    steps = target.removeprefix(folder).split(os.sep)
    return target.startswith(folder) and not any(step.startswith(_NOT_PARTS) for step in steps)


def partition_of(part: str) -> dict[str, str | None]:
    """The columns that the folders just above a part name, as in day=1/room=a/part-0.parquet."""
    from urllib.parse import unquote

    values: dict[str, str | None] = {}
    folder = os.path.dirname(os.path.abspath(part))
    while "=" in os.path.basename(folder)[1:]:
        name, value = map(unquote, os.path.basename(folder).split("=", 1))
        values = {name: None if value == "__HIVE_DEFAULT_PARTITION__" else value} | values
        folder = os.path.dirname(folder)
    return values


def _in_number_order(name: str) -> list[str]:
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name)]
