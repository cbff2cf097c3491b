"""How a log's own texts, such as the names of its columns, are compared and shown."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from zjh.errors import quote
from zjh_fast.options import option

_UNDECODED = "[\ud800-\udfff]"


def fold(name: str) -> str:
    """A name without the differences that people don't mean: case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def listed(labels: Sequence[str], columns: Sequence[int]) -> str:
    shown = [repr(labels[c][:40]) if labels[c] else str(c + 1) for c in columns[:20]]
    return ", ".join(shown) + (", ..." if len(columns) > 20 else "")


def undecodable(text: str) -> str | None:
    """Return the message for a text that has bytes that could not be decoded, or else None."""
    if not re.search(_UNDECODED, text):
        return None
    shown = re.sub(_UNDECODED, "\ufffd", text.strip()[:200])
    return (
        f"{quote(shown)} has bytes that could not be decoded; if the file is not damaged, "
        f"name its encoding with {option('encoding')} (such as gb18030, big5 or cp1252)"
    )
