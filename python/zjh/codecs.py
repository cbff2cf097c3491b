"""Finds the codec that a caller names: a built-in one, or one in a file.

Stored pickles look for `Codec` in this module.
"""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from zjh.errors import FileFormatError, ZjhError, quote
from zjh_fast.codec import Codec
from zjh_fast.codec_entries import PRESETS, read_entries
from zjh_fast.hand import card_name

__all__ = ["Codec", "load_codec"]

_LARGEST_FILE = 1 << 16


def load_codec(source: Codec | str | os.PathLike[str]) -> Codec:
    """A built-in codec, or the one in a JSON file that maps the cards to numbers."""
    if isinstance(source, Codec):
        return source
    if isinstance(source, str) and source in PRESETS:
        return Codec.preset(source)
    path = Path(source)
    if isinstance(source, str) and (not source or not os.path.exists(source)):
        raise ZjhError(
            f"unknown codec {quote(source)}: choose from {', '.join(PRESETS)}, "
            "or name a JSON file that maps the 52 cards to numbers"
        )
    try:
        numbers = read_entries(_pairs_in(path))
    except (ZjhError, TypeError) as error:
        raise FileFormatError(f"{path}: {error}") from None
    return Codec({card_name(card): number for card, number in enumerate(numbers)}, path.name)


def _pairs_in(path: Path) -> tuple[tuple[str, Any], ...]:
    """A JSON object's entries as pairs, since a dict would hide a key that is there twice."""
    with path.open("rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise FileFormatError(f"a codec's file is at most {_LARGEST_FILE // 1024} KB")
    try:
        try:
            entries = json.loads(data, object_pairs_hook=tuple)
        except UnicodeDecodeError:
            entries = json.loads(data.decode("gb18030"), object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise FileFormatError(f"not valid JSON: {error}") from None
    if not isinstance(entries, tuple):
        raise FileFormatError('a codec\'s file holds one JSON object, such as {"As": 1, ...}')
    return entries
