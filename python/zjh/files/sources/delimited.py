"""Works out the delimiter and the layout of a text file from its first rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from zjh.errors import FileFormatError, quote
from zjh.files.header import Parts, divide, has_heading_word, report, without_remarks
from zjh.files.options import MAX_TITLE_ROWS, SAMPLE_ROWS, Options
from zjh.files.plan import AnyPlan, Plan
from zjh.frames.layout.cells import Classifier, Kind, Row
from zjh.frames.layout.columns import Layout, check_decoded, column_kinds, lay_out, no_hands_message
from zjh_fast.options import option
from zjh_fast.scan.cells import Splitter
from zjh_fast.scan.lines import MAX_LINE_BYTES

# Someone who switches keyboards mixes a mark with its full-width form, so pairs are tried too.
_DELIMITERS = (",", "\t", ";", "|", "，", "；", "｜", ",，", ";；", "|｜")
# These also stand inside cells, so they are only ever suggested.
_LOOSE_DELIMITERS = (":", "：", " ")
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?:[\r\n]|$)', re.I)
_JSON_RECORD = re.compile(rb'^\{"[^"\n]+": ?[^\n]*\}\r?$', re.M)
_SAMPLE_BYTES = 2 * MAX_LINE_BYTES


def plan_delimited(blocks: Iterator[bytes], options: Options) -> AnyPlan:
    sample, final, blocks = _take_sample(blocks, options.header or 0)
    if _JSON_RECORD.search(sample, 0, 4096) and options.delimiter is None:
        from zjh.files.sources.jsonfile import plan_json

        return plan_json(blocks, options)  # which reports whatever stands above the records
    classify = Classifier(options.notation)
    declared = _SEP_LINE.match(sample[:200].decode("utf-8", "replace"))
    delimiters = options.delimiter or (declared and declared[1])
    delimiters = delimiters or _choose_delimiters(sample, final, classify, options)
    rows = _rows(sample, final, delimiters, options, SAMPLE_ROWS + (options.header or 0))
    rows = without_remarks([row for row in rows if row.line > bool(declared)], classify)
    if not rows:
        return Plan(blocks, first_line=1 + bool(declared))
    if not (options.delimiter or options.names_columns):
        _check_not_loose(rows, classify)
    parts = divide(rows, options)
    if parts is None:
        return _plan_without_hands(rows, blocks, options)
    # Whatever follows the last row left out is scanned, even if the sample stopped short of it.
    left_out = parts.header or (parts.titles[-1] if parts.titles else None)
    first_line = left_out.line + 1 if left_out else 1 + bool(declared)
    layout = _layout(parts, delimiters, classify, options)
    report(parts, layout, options)
    if layout is None:
        first_line += sum(cell.count("\n") for cell in left_out.cells) if left_out else 0
        return Plan(blocks, first_line=first_line)
    return Plan(blocks, layout, first_line, delimiters, trim=_is_padded(parts.body, layout))


def _take_sample(blocks: Iterator[bytes], header: int) -> tuple[bytes, bool, Iterator[bytes]]:
    """The start of the text, whether that is all of it, and the whole text again."""
    head = b""
    for block in blocks:
        head += block
        text = head.lstrip()  # blank lines show nothing, and formats.py has bounded them
        enough = max(map(text.count, b"\r\n")) > 2 * SAMPLE_ROWS + header
        # A quote that is still open may be a stray one, which only more text can show.
        if (enough and text.count(b'"') % 2 == 0) or len(text) > _SAMPLE_BYTES:
            return head[: len(head) - len(text) + _SAMPLE_BYTES], False, chain([head], blocks)
    return head, True, iter([head])


def _rows(sample: bytes, final: bool, delimiters: str, options: Options, limit: int) -> list[Row]:
    splitter = Splitter(delimiters, quotes=options.quotes is not False)
    return [Row(*row) for row in splitter.rows(sample, final, limit)]


def _choose_delimiters(sample: bytes, final: bool, classify: Classifier, options: Options) -> str:
    def score(delimiters: str) -> tuple[int, ...]:
        header = options.header or 0
        rows = _rows(sample, final, delimiters, options, 2 * MAX_TITLE_ROWS + header)
        rows = [row for row in rows if row.line >= header]
        cards = hands = damaged = 0
        for row in rows:
            kinds = [classify(cell) for cell in row.cells]
            sure = [cell for cell in row.cells if classify(cell) in (Kind.HAND, Kind.VAGUE)]
            cards += sum(max(classify.count_cards(cell), 0) for cell in sure)
            cards += kinds.count(Kind.CARD) // 3 * 3
            hands += kinds.count(Kind.HAND)
            damaged += kinds.count(Kind.DAMAGED)
        return cards, hands, damaged, sum(len(row.cells) > 1 for row in rows)

    present = [marks for marks in _DELIMITERS if all(mark.encode() in sample for mark in marks)]
    return max(present or [","], key=score)


def _check_not_loose(rows: Sequence[Row], classify: Classifier) -> None:
    """Refuse lines such as "Player 1: Kh Kc 3s" or "0 Qd 8c 3h", and say how to read them."""
    if len(rows) < 2 or any(classify(c) in (Kind.HAND, Kind.CARD) for r in rows for c in r.cells):
        return
    rows = rows[: 2 * MAX_TITLE_ROWS]
    for mark in _LOOSE_DELIMITERS:
        kinds = column_kinds([Row(row.line, row.cells[0].split(mark)) for row in rows], classify)
        cards = kinds.count(Kind.CARD)
        if Kind.TEXT in kinds and (Kind.HAND in kinds or (cards and cards % 3 == 0)):
            raise FileFormatError(
                f"line {rows[0].line}: {quote(rows[0].cells[0])} is not cards alone; "
                f"if {mark!r} divides the cells, give {option('delimiter', mark)}"
            )


def _plan_without_hands(rows: Sequence[Row], blocks: Iterator[bytes], options: Options) -> Plan:
    """Nothing in the sample is like a hand. Only a lone header is no mistake."""
    first = rows[0]
    for row in rows:
        check_decoded(row.cells, f"line {row.line}")
    if not has_heading_word(first):
        if not options.names_columns:
            return Plan(blocks)  # whose scanner says what is wrong with each line
        return Plan(blocks, lay_out((), rows, options), first.line)
    if len(rows) > 1:
        labels = [cell.strip() for cell in first.cells]
        raise FileFormatError(f"line {rows[1].line}: {no_hands_message(labels, options)}")
    options.notify(f"line {first.line}: taken as the header, with no deals below it")
    return Plan(blocks, first_line=first.line + 1)


def _layout(parts: Parts, delimiters: str, classify: Classifier, options: Options) -> Layout | None:
    """The grid's layout, or None if its lines are better read as plain deals."""
    header = parts.header.cells if parts.header else []
    if parts.header:
        check_decoded(header, f"line {parts.header.line}")
    if options.names_columns or not _has_only_cards(parts, delimiters, classify):
        return lay_out(header, parts.body, options)
    if sum(bool(cell.strip()) for cell in header) < 2 or not parts.body:
        return None
    layout = lay_out(header, parts.body, options)
    freely_separated = any(
        classify.count_cards(cell) > 3 for row in parts.body for cell in row.cells
    )
    return None if freely_separated and not layout.carried else layout


def _has_only_cards(parts: Parts, delimiters: str, classify: Classifier) -> bool:
    """Whether the scanner of plain lines can read these rows, with nothing to carry."""
    if not all(mark in "".join(_DELIMITERS) for mark in delimiters):
        return False
    if any("\n" in cell or "\r" in cell for row in parts.body for cell in row.cells):
        return False
    rows = [_without_end_comment(row) for row in parts.body]
    kinds = column_kinds(rows, classify)
    numbers_beside_hands = classify.numbered and Kind.HAND in kinds and Kind.CARD in kinds
    return Kind.TEXT not in kinds and not numbers_beside_hands


def _without_end_comment(row: Row) -> Row:
    for column, cell in enumerate(row.cells):
        if comment := re.search(r"\S\s+[#＃]", cell):
            return Row(row.line, [*row.cells[:column], cell[: comment.start() + 1]])
    return row


def _is_padded(body: Sequence[Row], layout: Layout) -> bool:
    """Spaces around the hands show that those around other cells are no part of their text."""
    cells = [row.cell(seat[0]) for row in body[:20] for seat in layout.seats]
    return any(cell != cell.strip() for cell in cells)
