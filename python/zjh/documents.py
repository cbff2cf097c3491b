"""Reads one JSON or TOML document: a save, a receipt, a room's rules or a codec."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from zjh.errors import FileFormatError, quote, whole_number

_LARGEST_SETTINGS = 1 << 16


def decode_json(text: str | bytes, max_size: int) -> Any:
    """Decode JSON as editors and shells save it: UTF-8, -16 or -32, with or without a BOM."""
    if not isinstance(text, (str, bytes, bytearray)):
        raise TypeError(f"saved JSON must be str or bytes, not {type(text).__name__}")
    if len(text) > whole_number("max_size", max_size):
        raise FileFormatError(f"the input is larger than the limit of {max_size:,} bytes")
    if not text.strip():
        raise FileFormatError("the input is empty")
    if isinstance(text, str):
        text = text.removeprefix("\ufeff")
    try:
        return json.loads(text, object_pairs_hook=_object_without_repeats)
    except RecursionError:
        raise FileFormatError("not valid JSON: it is nested too deeply") from None
    except UnicodeDecodeError:
        raise FileFormatError("not valid JSON: it is not UTF-8; save it in that encoding") from None
    except ValueError as error:
        raise FileFormatError(f"not valid JSON: {error}") from None


def read_settings(path: str | os.PathLike[str], *, is_json: bool = False) -> dict[str, Any]:
    """Return the object in a small file, which is TOML unless `is_json` or its name says JSON."""
    with open(path, "rb") as file:
        data = file.read(_LARGEST_SETTINGS + 1)
    try:
        if len(data) > _LARGEST_SETTINGS:
            raise FileFormatError(f"the file is over {_LARGEST_SETTINGS >> 10} KB")
        is_json = is_json or os.fspath(path).lower().endswith(".json")
        settings = decode_json(data, _LARGEST_SETTINGS) if is_json else _decode_toml(data)
        if not isinstance(settings, dict):
            raise FileFormatError(f"the file must hold one JSON object, not {quote(settings)}")
    except FileFormatError as error:
        raise FileFormatError(f"{os.fspath(path)}: {error}") from None
    return settings


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for name, value in pairs:
        if name in record:
            raise ValueError(f"the field {quote(name)} is given twice")
        record[name] = value
    return record


def _decode_toml(data: bytes) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise FileFormatError("not valid TOML: it is not UTF-8; save it in that encoding") from None
    except (ValueError, RecursionError) as error:
        hint = "" if data.isascii() else '; Chinese names need plain quotes, as in "豹子" = 10'
        raise FileFormatError(f"not valid TOML: {error}{hint}") from None
