"""Lines of any shape, read by a regular expression whose named groups are the columns."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from zjh.errors import FileFormatError, quote
from zjh.logs.layout.cells import Classifier, Kind, Row, holds_a_save, packed_seats
from zjh.logs.options import Options
from zjh.logs.sources.header import has_heading_word
from zjh.logs.sources.source import Source, source_of
from zjh_fast.columns.values import ObjectColumn
from zjh_fast.logs.batch import Batch
from zjh_fast.logs.parser import LineParser
from zjh_fast.logs.shown import cell_texts
from zjh_fast.logs.strays import describe_save
from zjh_fast.options import option

_ESCAPES = re.compile(r"(?<!\\)(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")


def as_searched(line: str) -> str:
    """A JSON logger writes 黑 as \\u9ed1, where neither a pattern nor we would see a card."""
    if not line.startswith("{") or "\\u" not in line:
        return line
    line = _ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), line)
    return re.sub("[\ud800-\udbff]", "\ufffd", line)  # half of an emoji that was cut


def open_matches(blocks: Iterator[bytes], pattern: re.Pattern[str], options: Options) -> Source:
    names = sorted(pattern.groupindex, key=pattern.groupindex.__getitem__)
    lines = LineParser(first_line=(options.header or 0) + 1)
    batches = _matches(lines.batches(blocks), pattern, names, options)
    return source_of("grid", names, batches, options)


def _matches(
    batches: Iterator[Batch], pattern: re.Pattern[str], names: list[str], options: Options
) -> Iterator[Batch]:
    notation = options.notation
    has_hand, search = notation.has_hand, pattern.search
    matched, skipped, first_skipped = 0, 0, ""
    nothing = (None,) * (len(names) + 1)
    for batch in batches:
        texts = cell_texts(batch, 0, range(len(batch)), notation)
        rows, lines, complaints = list[Any](), [], {}
        for at, text in enumerate(map(as_searched, texts)):
            if "zjh-" in text and holds_a_save(text):
                raise FileFormatError(f"line {batch.line(at)}: {describe_save()}")
            found = search(text)
            if found and (matched or skipped or not _is_header(found, names, options)):
                matched += 1
                if not options.hands and has_hand(rest := _rest_of(found, names), False):
                    complaints[len(rows)] = _left_out(rest)
            elif at in batch.complaints or has_hand(text, False) or packed_seats(text, notation):
                unmatched = f"{quote(text)} has a hand, but does not match {option('pattern')}"
                complaints[len(rows)] = batch.complaints.get(at, unmatched)
            else:
                skipped, first_skipped = skipped + 1, first_skipped or text
                continue
            rows.append(found.group(0, *names) if found else nothing)
            lines.append(batch.line(at))
        if rows:
            columns = [ObjectColumn(list(cells)) for cells in zip(*rows, strict=True)]
            taken = Batch.load(list(columns[1:]), 0, lines)
            taken.complaints.update(complaints)
            taken.is_unended = batch.is_unended and _ends_the_line(found, names)
            yield taken
    if skipped and not matched:
        raise FileFormatError(
            f"no line matches {option('pattern')}; the first is {quote(first_skipped)}"
        )
    if skipped:
        options.note(f"lines skipped, since they do not match {option('pattern')}: {skipped:,}")


def _is_header(found: re.Match[str], names: list[str], options: Options) -> bool:
    """A pattern for the rows of a table may match its header too."""
    cells, classify = [found[name] or "" for name in names], Classifier(options.notation)
    is_words = all(classify(cell) is Kind.TEXT and not cell.isdigit() for cell in cells)
    return options.header is None and is_words and has_heading_word(Row(1, cells))


def _rest_of(found: re.Match[str], names: list[str]) -> str:
    """The line without its columns, with a mark that keeps the pieces apart."""
    text, at, pieces = found.string, 0, []
    for start, end in map(found.span, names):
        pieces.append(text[at : max(start, 0)])
        at = max(at, end)
    return "…".join([*pieces, text[at:]])


def _left_out(rest: str) -> str:
    return (
        f"{option('pattern')} leaves out a hand, in {quote(rest)}; give it a group, or if it is "
        f"no hand of the deal, name the hands with {option('hands')}"
    )


def _ends_the_line(found: re.Match[str] | None, names: list[str]) -> bool:
    return found is not None and len(found.string) in map(found.end, names)
