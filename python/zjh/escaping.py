"""Spells out the characters of outside text that a terminal would obey, or that nobody can see."""

import re

# Control codes, line breaks, invisible marks, those that turn text round, and lone surrogates.
_HIDDEN = (
    "[\0-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)


def printable(text: str) -> str:
    """Return `text` as one line, with Python's escapes."""
    return re.sub(_HIDDEN, lambda found: escaped(found[0]), text)


def printable_lines(text: str) -> str:
    """Return `text` with its line breaks and tabs, and with escapes that keep JSON valid."""
    return re.sub(f"(?![\n\t]){_HIDDEN}", lambda found: f"\\u{ord(found[0]):04x}", text)


def escaped(character: str) -> str:
    return ascii(character)[1:-1]
