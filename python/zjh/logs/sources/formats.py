"""Tells a file's format by its content, never by its name.

Each format's module is imported only when it is met, so that plain text starts quickly.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from zjh.errors import FileFormatError, quote
from zjh.extras import require
from zjh.logs.options import Options
from zjh.logs.sources.decoding import utf8_blocks
from zjh.logs.sources.source import Source, source_of
from zjh.logs.sources.streams import Stream, unpacked
from zjh_fast.logs.parser import MAX_LINE_BYTES, LineParser
from zjh_fast.options import option

_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old (.xls) or encrypted workbook; save it as a plain .xlsx or .csv",
    b"7z\xbc\xaf": "a 7z archive; unpack it",
    b"Rar!": "a RAR archive; unpack it",
}
_NOTHING = re.compile(rb"\s+|\xef\xbb\xbf|(?:# |#(?=[\r\n])|//)[^\r\n]*")
_LINE = re.compile(rb"([^\r\n]*)([\r\n]?)")
_JSON = re.compile(rb'\{|\[\s*([\[{\]]|null|$|["\d][^\]]*(\]\s*)?$)')
_JSON_RECORD = re.compile(rb'^\{"[^"\n]+": ?[^\n]*\}\r?$', re.M)
# An id such as H123 and a heading such as c1 read as cards, and an empty cell may be a note's.
_DOUBTFUL = re.compile(
    rb'(^|[,;|\t])[ "]*[cdhs]([01]|\d{2,3})[ "]*($|[,;|\t\xef])|(^|[,;\t])[ "]*($|[,;\t])', re.I
)


def open_source(stream: Stream, options: Options, partition: Mapping[str, Any]) -> Source:
    """`partition` has the columns that the folders above a part of a Parquet log name."""
    stream = unpacked(stream)
    magic = stream.peek(4)
    if magic in _UNSUPPORTED:
        raise FileFormatError(f"the file is {_UNSUPPORTED[magic]}")
    if magic in (b"PK\x03\x04", b"PAR1") and options.pattern:
        raise FileFormatError(f"{option('pattern')} reads lines of text, and this file has none")
    if magic == b"PK\x03\x04":
        from zjh.logs.sources.workbook import open_workbook

        return open_workbook(stream.stack.enter_context(stream.seekable()), options)
    if magic == b"PAR1":
        require("pyarrow.parquet", "parquet")
        from zjh.logs.sources.parquet import open_parquet

        return open_parquet(stream.stack.enter_context(stream.seekable()), partition)
    return _open_text(utf8_blocks(stream, options), options)


def _open_text(blocks: Iterator[bytes], options: Options) -> Source:
    head, line = _first_line(blocks)
    blocks = chain([head], blocks)
    if b"\0" in line:
        raise FileFormatError(
            "line 1: the file is not text; if it is, name its " + option("encoding")
        )
    if options.pattern:
        from zjh.logs.sources.pattern import open_matches

        return open_matches(blocks, options.pattern, options)
    if not line:
        _check_comments(head, options)
    is_plain = not line or _is_plain(line, options)
    # Whatever stands above JSON records is reported as damage.
    is_json = _JSON.match(line) or (not is_plain and _JSON_RECORD.search(head, 0, 4096))
    if is_json and options.delimiter is None:
        from zjh.logs.sources.records import open_records

        return open_records(blocks, options)
    if is_plain:
        return source_of("lines", (), LineParser().batches(blocks), options)
    from zjh.logs.sources.delimited import open_delimited

    return open_delimited(blocks, options)


def _first_line(blocks: Iterator[bytes]) -> tuple[bytes, bytes]:
    """Read no further than the first line that says anything: a pipe may be slow to give more."""
    head = line = b""
    for block in blocks:
        head, at = head + block, 0
        while skipped := _NOTHING.match(head, at):
            at = skipped.end()
        line, ending = _LINE.match(head, at).groups()  # type: ignore[union-attr]
        if ending or len(line) > 2 * MAX_LINE_BYTES or len(head) > 8 * MAX_LINE_BYTES:
            break
    return head, line


def _check_comments(head: bytes, options: Options) -> None:
    """A log whose every line opens with `# 1` would otherwise pass for one with no deals."""
    lines = head.decode(errors="replace").splitlines()
    if line := next(filter(options.notation.has_hand, lines), None):
        raise FileFormatError(
            f"every line is a comment, though {quote(line)} has a hand in it; if the lines are "
            f"deals, read them with {option('pattern')}"
        )


def _is_plain(line: bytes, options: Options) -> bool:
    if options.names_columns or options.header or options.delimiter or _DOUBTFUL.search(line):
        return False
    if options.notation.numbered and re.search(rb"(?:^|[,;|\t]) *\w+ *(?:$|[,;|\t])", line):
        return False  # a lone number may be an id
    count = options.notation.count_cards(line.decode(errors="replace"))
    return count > 0 and count % 3 == 0 and line.count(b'"') % 2 == 0
