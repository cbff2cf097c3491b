"""Works out the delimiter and the header of a text file from its first rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from zjh.logs.layout.cells import Classifier, Kind, Row
from zjh.logs.layout.kinds import column_kinds, thinned
from zjh.logs.layout.seats import seats_by_rank_and_suit
from zjh.logs.options import MAX_TITLE_ROWS, SAMPLE_ROWS, Options
from zjh.logs.sources.header import Parts, divide
from zjh.logs.sources.source import Source, source_of
from zjh_fast.logs.delimited import DelimitedParser
from zjh_fast.logs.parser import MAX_LINE_BYTES, LineParser
from zjh_fast.logs.shown import cell_texts

# Someone who switches keyboards mixes a mark with its full-width form, so pairs are tried too.
_DELIMITERS = (",", "\t", ";", "|", "，", "；", "｜", ",，", ";；", "|｜")
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?:[\r\n]|$)', re.I)
_UNSPLIT = "As Kh\n"  # stands for a row that can't be split: damaged, and no plain line
_SAMPLE_BYTES = 2 * MAX_LINE_BYTES


class _Sample:
    """The start of a text."""

    def __init__(self, blocks: Iterator[bytes], options: Options) -> None:
        self.text, self._is_whole, self._options = b"", True, options
        head = b""
        for block in blocks:
            head += block
            text = head.lstrip()  # blank lines show nothing, and formats.py has bounded them
            enough = max(map(text.count, b"\r\n")) > 2 * SAMPLE_ROWS + (options.header or 0)
            # A quote that is still open may be a stray one, which only more text can show.
            if (enough and text.count(b'"') % 2 == 0) or len(text) > _SAMPLE_BYTES:
                self._is_whole = False
                break
        self.text = head[: len(head) - len(head.lstrip()) + _SAMPLE_BYTES]
        self._is_whole &= self.text == head
        self.blocks = chain([head], blocks)  # the whole text

    def rows(self, delimiters: str, first_line: int, limit: int) -> list[Row]:
        """Return the first rows that have any text."""
        notation, quotes = self._options.notation, self._options.quotes is not False
        parser = DelimitedParser(notation, delimiters, quotes, first_line=first_line)
        rows: list[Row] = []
        for batch in parser.batches([self.text], self._is_whole):
            taken = range(min(len(batch), 2 * limit))
            columns = [cell_texts(batch, column, taken, notation) for column in range(batch.width)]
            for at, cells in enumerate(map(list, zip(*columns, strict=True))):
                while cells and not cells[-1]:
                    cells.pop()
                if at in batch.complaints or "".join(cells).strip():
                    rows.append(Row(batch.line(at), cells or [_UNSPLIT]))
            if len(rows) >= limit:
                break
        return rows[:limit]


def open_delimited(blocks: Iterator[bytes], options: Options) -> Source:
    sample, classify = _Sample(blocks, options), Classifier(options.notation)
    declared = _SEP_LINE.match(sample.text[:200].decode("utf-8", "replace"))
    delimiters = options.delimiter or (declared and declared[1])
    delimiters = delimiters or _choose_delimiters(sample, classify, options)
    rows = sample.rows(delimiters, 1 + bool(declared), SAMPLE_ROWS + (options.header or 0))
    parts = divide(rows, options, classify, "line")
    # Whatever follows the last row left out is read, even if the sample stopped short of it.
    first_line = max(parts.first_line, 1 + bool(declared))
    if not options.names_columns and _is_plain(parts, delimiters, classify):
        lines = LineParser(first_line=first_line)
        return source_of("lines", (), lines.batches(sample.blocks), options)
    cards = [c for row in parts.body[:20] for c in row.cells if classify.count_cards(c) > 0]
    is_padded = any(cell != cell.strip() for cell in cards)  # then so are the other cells
    parser = DelimitedParser(
        options.notation, delimiters, options.quotes, is_padded, first_line=first_line
    )
    header = parts.header.cells if parts.header else ()
    return source_of("grid", header, parser.batches(sample.blocks), options)


def _choose_delimiters(sample: _Sample, classify: Classifier, options: Options) -> str:
    def score(delimiters: str) -> tuple[int, ...]:
        rows = sample.rows(delimiters, options.header or 1, MAX_TITLE_ROWS + 20)
        cards = hands = damaged = 0
        for row in rows:
            kinds = [classify(cell) for cell in row.cells]
            sure = [cell for cell in row.cells if classify(cell) in (Kind.HAND, Kind.VAGUE)]
            cards += sum(max(classify.count_cards(cell), 0) for cell in sure)
            cards += kinds.count(Kind.CARD) // 3 * 3
            hands += kinds.count(Kind.HAND)
            damaged += kinds.count(Kind.DAMAGED)
        return cards, hands, damaged, sum(len(row.cells) > 1 for row in rows)

    present = [marks for marks in _DELIMITERS if all(m.encode() in sample.text for m in marks)]
    return max(present, key=score) if len(present) > 1 else (present or [","])[0]


def _is_plain(parts: Parts, delimiters: str, classify: Classifier) -> bool:
    """Say whether the rows are better read as lines of hands, with no columns."""
    if not all(mark in "".join(_DELIMITERS) for mark in delimiters):
        return False
    if any("\n" in cell or "\r" in cell for row in parts.body for cell in row.cells):
        return False
    header = parts.header.cells if parts.header else []
    rows = [_without_end_comment(row) for row in thinned(parts.body, classify)]
    kinds = column_kinds(rows, classify)
    if not header and {Kind.HAND, Kind.CARD, Kind.LABELLED}.isdisjoint(kinds):
        return True  # and each line is told what is wrong with it
    if Kind.TEXT in kinds or Kind.LABELLED in kinds or seats_by_rank_and_suit(header):
        return False
    if classify.numbered and Kind.HAND in kinds and Kind.CARD in kinds:
        return False  # the lone numbers may be ids
    named = [column for column, cell in enumerate(header) if cell.strip()]
    has_deals = any(classify.count_cards(cell) > 3 for row in rows for cell in row.cells)
    is_all_filled = all(kind is not Kind.BLANK for kind in kinds) and len(kinds) >= len(header)
    return len(named) < 2 or (has_deals and is_all_filled)


def _without_end_comment(row: Row) -> Row:
    for column, cell in enumerate(row.cells):
        if comment := re.search(r"\S\s+[#＃]", cell):
            return Row(row.line, [*row.cells[:column], cell[: comment.start() + 1]])
    return row
