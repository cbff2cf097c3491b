"""The files of a folder of parts, as Spark, Hive, Dask and pyarrow write one."""

from __future__ import annotations

import os
import re
from typing import Any

from zjh.errors import FileFormatError

_NOT_PARTS = ("_", ".")  # names such as _SUCCESS and .part-0.crc are the writer's own notes
# These formats keep the parts that later writes have superseded, and only their log tells which.
_TABLE_LOGS = {"_delta_log": "a Delta Lake", ".hoodie": "a Hudi"}


def files_in(source: Any) -> list[Any]:
    """Return the sources of a list, with each folder's parts in its place."""
    return [file for file, _ in parts_of(source)]


def parts_of(source: Any) -> list[tuple[Any, dict[str, Any]]]:
    """Return each file with its partition columns, which are integers if that changes no value."""
    if isinstance(source, (list, tuple)):
        return [part for item in source for part in parts_of(item)]
    if not (isinstance(source, (str, os.PathLike)) and os.path.isdir(source)):
        return [(source, {})]
    parts = [(path, _partition_of(path)) for path in _paths_in(os.fsdecode(source))]
    if not parts:
        raise FileFormatError(f"{os.fsdecode(source)}: the folder holds no file of a log")
    texts = {
        name
        for _, partition in parts
        for name, value in partition.items()
        if value is not None and not re.fullmatch("0|-?[1-9][0-9]{0,17}", value)
    }
    for _, partition in parts:
        partition |= {n: int(v) for n, v in partition.items() if v is not None and n not in texts}
    return parts


def _paths_in(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    table = os.path.abspath(path)
    while "=" in os.path.basename(table)[1:]:
        table = os.path.dirname(table)
    for log, kind in _TABLE_LOGS.items():
        if os.path.isdir(os.path.join(table, log)):
            raise FileFormatError(
                f"{path}: this is {kind} table ({log}), whose parts may hold rows that were "
                "replaced or deleted; read it with its own library, and give zjh the frame"
            )
    names = [name for name in os.listdir(path) if not name.startswith(_NOT_PARTS)]
    paths = (os.path.join(path, name) for name in sorted(names, key=_in_number_order))
    return [file for inner in paths for file in _paths_in(inner)]


def would_be_part(path: str, source: Any) -> bool:
    """Say whether a file written at `path` would be read with this folder from then on."""
    if not (isinstance(source, (str, os.PathLike)) and os.path.isdir(source)):
        return False
    folder, target = os.path.join(os.path.realpath(source), ""), os.path.realpath(path)
    steps = target.removeprefix(folder).split(os.sep)
    return target.startswith(folder) and not any(step.startswith(_NOT_PARTS) for step in steps)


def _partition_of(part: str) -> dict[str, Any]:
    """The columns that the folders just above a part name, as in day=1/room=a/part-0.parquet."""
    from urllib.parse import unquote

    values: dict[str, Any] = {}
    folder = os.path.dirname(os.path.abspath(part))
    while "=" in os.path.basename(folder)[1:]:
        name, value = map(unquote, os.path.basename(folder).split("=", 1))
        values = {name: None if value == "__HIVE_DEFAULT_PARTITION__" else value} | values
        folder = os.path.dirname(folder)
    return values


def _in_number_order(name: str) -> list[str]:
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name)]
