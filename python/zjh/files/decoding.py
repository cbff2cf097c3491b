"""Text in any encoding, as blocks of UTF-8.

Bytes that cannot be decoded come out as invalid UTF-8, so that the scanner reports their line.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from zjh.errors import ZjhError
from zjh.files.streams import Stream

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16's, with which it begins
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
_EVIDENCE_BYTES = 16 * 1024
_MARK_UNDECODABLE = "zjh.mark"

codecs.register_error(_MARK_UNDECODABLE, lambda error: ("\udcff", error.end))


def check_encoding(name: str) -> str:
    """The standard name of a text encoding."""
    try:
        "".encode(name)
        codecs.getincrementaldecoder(name)(_MARK_UNDECODABLE).decode(b"")
        return codecs.lookup(name).name
    except (LookupError, UnicodeError):
        raise ZjhError(f"unknown encoding {name!r}; try utf-8, gb18030, big5 or cp1252") from None


def utf8_blocks(stream: Stream, encoding: str | None) -> Iterator[bytes]:
    """The text of `stream`. A byte-order mark settles the encoding, even against `encoding`."""
    start = stream.peek(4)
    for mark, marked_encoding in _BOMS:
        if start.startswith(mark):
            stream.read(len(mark))
            return _transcode(stream.blocks(), marked_encoding)
    if stream.was_text:
        return stream.blocks()
    if encoding in (None, "utf-16"):
        encoding = _unmarked_utf16(stream) or (encoding and "utf-16-le")
    if encoding == "utf-32":
        encoding = "utf-32-le" if start[:1] != b"\0" else "utf-32-be"
    return _transcode(stream.blocks(), encoding) if encoding else _detect(stream.blocks())


def _unmarked_utf16(stream: Stream) -> str | None:
    """UTF-16 shows by the zero byte that each ASCII character has on one side."""
    first_block = stream.peek_block()[:4096]
    even, odd = first_block[0::2].count(0), first_block[1::2].count(0)
    if max(even, odd) <= max(len(first_block) // 20, 4 * min(even, odd)):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _detect(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Pass ASCII through, and choose an encoding at the first byte that is not."""
    for block in blocks:
        if block.isascii():
            yield block
            continue
        if not block.endswith((b"\n", b"\r")):
            block += next(blocks, b"")
        yield from _transcode(chain([block], blocks), _choose_encoding(block))


def _choose_encoding(block: bytes) -> str:
    first = len(block) - len(block.lstrip(bytes(range(128))))
    evidence = block[first : first + _EVIDENCE_BYTES]
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(evidence)
    damaged = as_utf8.count("\ufffd")
    if len(re.findall("[^\0-\u07ff\ufffd]", as_utf8)) > 2 * damaged:
        return "utf-8"
    as_gb = codecs.getincrementaldecoder("gb18030")("replace").decode(evidence)
    if not damaged and _reads_as_words(as_utf8):
        return "utf-8"
    # If it is neither, the scanner will name the first line that is not UTF-8.
    return "gb18030" if _reads_as_chinese(as_gb) else "utf-8"


def _reads_as_words(text: str) -> bool:
    """A few GBK characters can be valid UTF-8 by chance, but then they spell no word."""
    words = r"(?<=[A-Za-z])[\xa0-\u036f]+|[\xa0-\u024f]+(?=[A-Za-z])"
    signs = r"\xa0|(?<![\xa1-\u024f])[\xa1-\xff](?![\xa1-\u024f])"  # such as £, on its own
    scripts = r"[\u0370-\u03ff]{3,}|[\u0400-\u04ff]{3,}|[\u0590-\u05ff]{3,}|[\u0600-\u06ff]{3,}"
    return re.sub(f"{words}|{signs}|{scripts}", "", text).isascii()


def _reads_as_chinese(text: str) -> bool:
    """Nearly any bytes decode as GB18030; those of other encodings give rare characters."""
    characters = re.findall("[^\0-\x7f]", text)
    everyday = {character for character in set(characters) if _is_everyday(character)}
    inside_words = len(re.findall("[A-Za-z][^\0-\x7f][a-z]", text))  # as Müller is, in cp1252
    return sum(c in everyday for c in characters) - inside_words >= 0.75 * len(characters)


def _is_everyday(character: str) -> bool:
    if "\u4e00" <= character <= "\u9fff":
        common_traditional = b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"
        return common_traditional or bool(character.encode("gb2312", "ignore"))
    symbols = "[\xa0-\xfc\u2000-\u27bf\u3000-\u303f\ufe0f\uff00-\uffe5\U0001f000-\U0001faff]"
    return re.match(symbols, character) is not None


def _transcode(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if encoding in ("utf-8", "utf-8-sig"):
        return blocks
    if encoding in ("gb18030", "gbk", "gb2312"):  # each a subset of the one before
        from zjh_fast.scan.gb18030 import Transcoder

        transcoder = Transcoder()
        return filter(None, (transcoder.feed(block) for block in chain(blocks, [b""])))
    decoder = codecs.getincrementaldecoder(encoding)(_MARK_UNDECODABLE)
    texts = (decoder.decode(block, final=not block) for block in chain(blocks, [b""]))
    return (text.encode("utf-8", "surrogatepass") for text in texts if text)
