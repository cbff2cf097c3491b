"""Tells a file's format by its content, never by its name.

Each format's module is imported only when it is met, so that plain text starts quickly.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain

from zjh.errors import FileFormatError
from zjh.extras import require
from zjh.files.decoding import utf8_blocks
from zjh.files.options import Options
from zjh.files.plan import AnyPlan, Plan
from zjh.files.streams import Stream, unpacked
from zjh_fast.options import option
from zjh_fast.scan.lines import MAX_LINE_BYTES

_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old (.xls) or encrypted workbook; save it as a plain .xlsx or .csv",
    b"7z\xbc\xaf": "a 7z archive; unpack it",
    b"Rar!": "a RAR archive; unpack it",
}
_NOTHING = re.compile(rb"\s+|\xef\xbb\xbf|(?:# |#(?=[\r\n])|//)[^\r\n]*")
_LINE = re.compile(rb"([^\r\n]*)([\r\n]?)")
_JSON = re.compile(rb'\{|\[\s*([\[{\]]|null|$|["\d][^\]]*(\]\s*)?$)')
# An id such as H123 and a heading such as c1 read as cards, and an empty cell may be a note's.
_DOUBTFUL = re.compile(
    rb'(^|[,;|\t])[ "]*[cdhs]([01]|\d{2,3})[ "]*($|[,;|\t\xef])|(^|[,;\t])[ "]*($|[,;\t])', re.I
)


def plan_for(stream: Stream, options: Options, stack: ExitStack) -> AnyPlan:
    stream = unpacked(stream)
    magic = stream.peek(4)
    if magic in _UNSUPPORTED:
        raise FileFormatError(f"the file is {_UNSUPPORTED[magic]}")
    if magic == b"PK\x03\x04":
        from zjh.files.sources.workbook import plan_workbook

        return plan_workbook(stack.enter_context(stream.seekable()), options)
    if magic == b"PAR1":
        require("pyarrow.parquet", "parquet")
        from zjh.files.sources.parquet import plan_parquet

        return plan_parquet(stack.enter_context(stream.seekable()), options)
    return _plan_text(utf8_blocks(stream, options.encoding, options.notify), options)


def _plan_text(blocks: Iterator[bytes], options: Options) -> AnyPlan:
    head, line = _first_line(blocks)
    blocks = chain([head] if head else [], blocks)
    if b"\0" in line:
        raise FileFormatError(
            "line 1: the file is not text; if it is, name its " + option("encoding")
        )
    if _JSON.match(line) and options.delimiter is None:
        from zjh.files.sources.jsonfile import plan_json

        return plan_json(blocks, options)
    if not line or _is_plain(line, options):
        return Plan(blocks)
    from zjh.files.sources.delimited import plan_delimited

    return plan_delimited(blocks, options)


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


def _is_plain(line: bytes, options: Options) -> bool:
    if options.names_columns or options.header or options.delimiter or _DOUBTFUL.search(line):
        return False
    if options.notation.numbered and re.search(rb"(?:^|[,;|\t]) *\w+ *(?:$|[,;|\t])", line):
        return False  # a lone number may be an id
    count = options.notation.count_cards(line)
    return count > 0 and count % 3 == 0 and line.count(b'"') % 2 == 0
