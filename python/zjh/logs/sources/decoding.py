"""Text in any encoding, as blocks of UTF-8.

Bytes that cannot be decoded come out as invalid UTF-8, so that the row that has them is refused.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from zjh.errors import FileFormatError
from zjh.logs.options import BLOCK_BYTES, Options
from zjh.logs.sources.streams import Stream
from zjh_fast.options import option

# UTF-32's mark begins with UTF-16's, so it comes first.
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "gb18030")
_WIDE = ["utf-16-le", "utf-16-be"]
_CHINESE = ["gb18030", "big5"]
_GBK_MARK = re.compile(rb"\xa3[\xa8\xa9\xac\xba\xbb\xfc]|\xa1\xa2")  # such as ，, or £¬ in cp1252
_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*(?:[\x80-\xff]\d[\x81-\xff]\d|[\x80-\xff][@-~]*)+")
_COMMON_GBK = re.compile(rb"(?:[\0-\x7f]|[\xc2-\xd7][\xa1-\xbf])+")
# Two bytes of UTF-8 that are no everyday letter of a European language, Vietnamese or Hebrew.
_RARE_LETTER = re.compile(
    "[\u01b1-\u0217\u021c-\u02ff\u0324-\u0385\u03cf-\u03ff\u0460-\u05cf\u05eb-\u05ff]"
)
_TELLING_LINES = 20  # later damage then costs one row, and not the right encoding
_MARK_UNDECODABLE = "zjh.mark"


def _stand_in(error: Any) -> tuple[str, int]:
    is_euro = error.encoding == "gb18030" and error.object[error.start] == 0x80  # as Windows has it
    return ("€", error.start + 1) if is_euro else ("\udcff", error.end)


codecs.register_error(_MARK_UNDECODABLE, _stand_in)


def utf8_blocks(stream: Stream, options: Options) -> Iterator[bytes]:
    """Yield the text of `stream`. A byte-order mark overrides the `encoding` option."""
    encoding = options.encoding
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
    blocks = stream.blocks()
    if encoding in (None, "utf-16"):
        sample = _sample(stream)
        encoding = _detect(sample, is_wide=encoding is not None or _is_wide(sample))
        if encoding != "utf-8":
            options.note(f"read as {encoding}; if that is wrong, give {option('encoding')}")
            blocks = blocks if encoding in _WIDE else _unless_utf8(blocks)
    yield from _transcode(blocks, str(encoding))


def _sample(stream: Stream) -> bytes:
    block = stream.peek_block()
    is_whole = block.endswith((b"\n", b"\r", b"\n\0"))  # a pipe's whole line is answered at once
    return block if is_whole else stream.peek(len(block) + BLOCK_BYTES)


def _is_wide(sample: bytes) -> bool:
    """In UTF-16, every rank and separator has a zero byte. A stray one is only damage."""
    return 10 * sample.count(b"\0", 0, 200) >= len(sample[:200])


def _detect(sample: bytes, *, is_wide: bool) -> str:
    """chardet is given each word that is not ASCII, once. Cards and repeats only mislead it."""
    sample = sample[:200] if is_wide else b" ".join(_words(sample)) + b"\n"
    if not is_wide and _is_mostly_utf8(sample):
        return "utf-8"
    import chardet

    candidates = _WIDE if is_wide else _CHINESE + ["cp1252"] * (not _GBK_MARK.search(sample))
    found = chardet.detect(sample, include_encodings=candidates, no_match_encoding=candidates[0])
    return codecs.lookup(found["encoding"] or "utf-8").name


def _words(text: bytes) -> list[bytes]:
    """The first different words that are not ASCII. The last may be cut inside a character."""
    lines = islice((line for line in text.splitlines() if not line.isascii()), _TELLING_LINES)
    words = list(dict.fromkeys(word for line in lines for word in _WORD.findall(line[:4096])))
    return words[:-1] if len(words) > 1 and text.endswith(words[-1]) else words


def _is_mostly_utf8(data: bytes) -> bool:
    """One damaged byte makes chardet take UTF-8 for cp1252, which would garble every other name.

    Two bytes of Chinese in another encoding can pass for a letter of Greek or Hebrew, so those
    count for half.
    """
    text = data.decode(errors="replace")
    if _RARE_LETTER.search(text) and _COMMON_GBK.fullmatch(data):
        return False  # as 状态 passes for a Hebrew quote and an accent
    sound = len(re.findall("[^\0-\x7f\ufffd]", text))
    doubtful = len(re.findall("[\u0180-\u07ff]", text))
    return 2 * sound - doubtful >= 2 * len(re.findall("\ufffd+", text))


def _unless_utf8(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The first bytes that were not ASCII may have been the damage in a file of UTF-8."""
    words: set[bytes] = set()
    for block in blocks:
        if len(words) < _TELLING_LINES and not block.isascii():
            words.update(_words(block))
            if _is_mostly_utf8(b" ".join(words)):
                raise FileFormatError(
                    f"the file seems to be UTF-8 with a damaged character early on; "
                    f"give {option('encoding', 'utf-8')}, which names the line"
                )
        yield block


def _transcode(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if encoding in ("utf-8", "utf-8-sig"):
        return blocks
    if encoding in ("gbk", "gb2312"):  # files so labelled often hold more
        encoding = "gb18030"
    decoder = codecs.getincrementaldecoder(encoding)(_MARK_UNDECODABLE)
    texts = (decoder.decode(block, final=not block) for block in chain(blocks, [b""]))
    return (text.encode("utf-8", "surrogatepass") for text in texts if text)
