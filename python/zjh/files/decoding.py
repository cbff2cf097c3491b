"""Text in any encoding, as blocks of UTF-8.

Bytes that cannot be decoded come out as invalid UTF-8, so that the scanner reports their line.
"""

from __future__ import annotations

import codecs
import math
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from zjh.errors import ZjhError, quote
from zjh.files.options import BLOCK_BYTES
from zjh.files.streams import Stream
from zjh_fast.options import option

# UTF-32's mark begins with UTF-16's, so it comes first.
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "gb18030")
_CANDIDATES = {
    None: ["utf_8", "gb18030", "utf_16_le", "utf_16_be"],
    "utf-16": ["utf_16_le", "utf_16_be"],
    "utf-32": ["utf_32_le", "utf_32_be"],
}
# Up to 64 bytes that are not plain ASCII, and the rest of that word. Later damage costs one row.
_EVIDENCE = re.compile(rb"(?:[\x01-\x7f]*[\0\x80-\xff]){0,64}[0-\xff]*")
_MARK_UNDECODABLE = "zjh.mark"


def _stand_in(error: Any) -> tuple[str, int]:
    is_euro = error.encoding == "gb18030" and error.object[error.start] == 0x80  # as Windows has it
    return ("€", error.start + 1) if is_euro else ("\udcff", error.end)


codecs.register_error(_MARK_UNDECODABLE, _stand_in)


def check_encoding(name: str) -> str:
    """The standard name of a text encoding."""
    try:
        "".encode(name)
        codecs.getincrementaldecoder(name)(_MARK_UNDECODABLE).decode(b"")
        return codecs.lookup(name).name
    except (LookupError, UnicodeError):
        raise ZjhError(f"unknown encoding {name!r}; try utf-8, gb18030, big5 or cp1252") from None


def utf8_blocks(
    stream: Stream, encoding: str | None, notify: Callable[[str], None] = lambda _: None
) -> Iterator[bytes]:
    """The text of `stream`. A byte-order mark settles the encoding, even against `encoding`."""
    for marked in _MARKED:
        if stream.peek(4).startswith(mark := "\ufeff".encode(marked)):
            stream.read(len(mark))
            encoding = marked
            break
    if stream.was_text:
        encoding = "utf-8"
    while not encoding and (block := stream.peek_block()).isascii() and b"\0" not in block:
        if not block:
            return
        yield stream.read()
    if encoding is None or encoding in _CANDIDATES:
        encoding = _recognise(stream, _CANDIDATES[encoding], notify)
    yield from _transcode(stream.blocks(), encoding)


def _recognise(stream: Stream, candidates: list[str], notify: Callable[[str], None]) -> str:
    """If none fits it is the first, and the scanner names the line that fails."""
    from charset_normalizer import from_bytes

    block = stream.peek_block()
    if not block.endswith((b"\n", b"\r", b"\n\0")):  # a pipe's whole line is answered at once
        block = stream.peek(len(block) + BLOCK_BYTES)
    evidence = next(_EVIDENCE.finditer(block))[0]
    # Suit symbols and nicknames look like noise to the library, so no reading is dropped as such.
    matches = from_bytes(
        evidence + b"\n" * (len(evidence) % 2), cp_isolation=candidates, threshold=math.inf
    )
    fit = {name: _fit(str(match)) for match in matches for name in match.could_be_from_charset}
    encoding = max(candidates, key=lambda name: fit.get(name, 0))
    # Nearly any bytes are valid GB18030, so that reading is not taken on trust.
    if encoding == "gb18030" and (word := _rare_word(evidence.decode(encoding, "ignore"))):
        notify(
            f"read as GB18030; if {quote(word)} is garbled, name the file's encoding with "
            f"{option('encoding')} (such as utf-8, big5 or cp1252)"
        )
    return encoding


def _rare_word(text: str) -> str | None:
    """The first with a character that is neither a suit nor in GB2312, the everyday set."""
    words = re.findall(r"[^\0-@|♠-♧\ufe0f]+", text)
    return next((w for w in words if b"?" in w.encode("gb2312", "replace")), None)


def _fit(text: str) -> int:
    """A log has ranks and separators, which are ASCII, and hardly a zero."""
    return len(text.encode("ascii", "ignore")) - 5 * text.count("\0")


def _transcode(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if encoding in ("utf_8", "utf-8", "utf-8-sig"):
        return blocks
    if encoding in ("gbk", "gb2312"):  # files so labelled often hold more
        encoding = "gb18030"
    decoder = codecs.getincrementaldecoder(encoding)(_MARK_UNDECODABLE)
    texts = (decoder.decode(block, final=not block) for block in chain(blocks, [b""]))
    return (text.encode("utf-8", "surrogatepass") for text in texts if text)
