"""Fonts for a chart: matplotlib's own has the suits, but no Chinese."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_FONT = "DejaVu Sans"
_CHINESE_FONTS = (
    "Sans CJK SC",
    "YaHei",
    "PingFang",
    "Source Han",
    "WenQuanYi",
    "SimHei",
    "Sans CJK",
    "CJK",
)


class Fonts(NamedTuple):
    """Installed fonts that between them have some characters, and those that none has."""

    families: list[str]
    missing: set[str]


def fonts_for(text: str) -> Fonts:
    fonts = [_FONT]
    missing = _lacking(font_manager.findfont(_FONT), text)
    for font in sorted(font_manager.fontManager.ttflist, key=_preference):
        if not missing:
            break
        # Last Resort has a placeholder for every character.
        if font.name not in fonts and not font.name.replace(" ", "").startswith(("Last", ".Last")):
            still_missing = _lacking(font.fname, missing)
            if still_missing != missing:
                fonts.append(font.name)
                missing = still_missing
    return Fonts(fonts, missing)


def _preference(font: font_manager.FontEntry) -> list[bool]:
    return [name not in font.name for name in _CHINESE_FONTS]


def _lacking(font_file: str, characters: Iterable[str]) -> set[str]:
    try:
        font = FT2Font(font_file)
    except (OSError, RuntimeError):  # matplotlib's list of fonts outlives the files
        return set(characters)
    return {character for character in characters if not font.get_char_index(ord(character))}
