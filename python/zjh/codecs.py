"""Finds the codec that a caller names: a built-in one, or one in a file.

Stored pickles look for `Codec` in this module.
"""

from __future__ import annotations

import os
from pathlib import Path

from zjh.documents import read_settings
from zjh.errors import FileFormatError, ZjhError, quote
from zjh_fast.codec import Codec
from zjh_fast.codec_entries import PRESETS, read_entries
from zjh_fast.hand import card_name
from zjh_fast.ranking import preset_name

__all__ = ["Codec", "load_codec"]


def load_codec(source: Codec | str | os.PathLike[str]) -> Codec:
    """A built-in codec, or the one in a JSON file that maps the cards to numbers."""
    if isinstance(source, Codec):
        return source
    if isinstance(source, str) and preset_name(source) in PRESETS:
        return Codec.preset(source)
    path = Path(source)
    if isinstance(source, str) and (not source or not os.path.exists(source)):
        raise ZjhError(
            f"unknown codec {quote(source)}: choose from {', '.join(PRESETS)}, "
            "or name a JSON file that maps the 52 cards to numbers"
        )
    entries = read_settings(path, is_json=True)
    try:
        numbers = read_entries(entries.items())
    except (ZjhError, TypeError) as error:
        raise FileFormatError(f"{path}: {error}") from None
    return Codec({card_name(card): number for card, number in enumerate(numbers)}, path.name)
