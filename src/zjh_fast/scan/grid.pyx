# cython: boundscheck=False, wraparound=False
"""Scans a grid of delimited cells, a deal to a row. The grouper may then join rows into deals."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from zjh_fast.scan.buffer cimport append
from zjh_fast.scan.cells cimport (
    BAD_QUOTE, COLUMN_LIMIT, SWALLOWS_ROWS, TOO_LONG, UNFINISHED, WHOLE, Cell, Record, Splitter
)
from zjh_fast.scan.gridrow cimport STRAY_CELL, RowReader, RowReading
from zjh_fast.scan.handrows cimport BAD_ROW, EMPTY_ROW, SHIFTED_ROW, HandRow
from zjh_fast.scan.hiddenrows cimport HiddenRows
from zjh_fast.scan.lines cimport Scanner, describe_long_line, is_full, remark, take_cards
from zjh_fast.scan.notation cimport Held
from zjh_fast.text.spans cimport Span, text_of

from zjh_fast.errors import quote
from zjh_fast.options import option


@cython.final
cdef class GridScanner(Scanner):
    """`quotes` says whether they enclose cells; with None they do, unless that hides rows.

    With `keep_rows` nothing stops the scan, and a row that is bad or has no hand leaves a stand-in.
    """

    cdef Splitter splitter
    cdef RowReader reader
    cdef HiddenRows hidden
    cdef bint keep_rows
    cdef Cell cells[COLUMN_LIMIT]
    cdef int64_t short_rows  # that end before a hand column of the header
    cdef int64_t commented_rows, first_commented_line

    def __init__(
        self, RowReader reader not None, delimiters, *, quotes=None, keep_rows=False, **options
    ):
        Scanner.__init__(self, reader.notation, **options)
        self.reader = reader
        self.hidden = HiddenRows(reader, delimiters, quotes)
        self.splitter = self.hidden.splitter
        self.keep_rows = keep_rows
        self.skip_bad |= self.keep_rows
        self.width = reader.carried_count

    def notes(self):
        notes = []
        if count := self.short_rows:
            notes.append(f"rows that stop short were taken to have empty seats: {count:,}")
        if line := self.first_commented_line:
            notes.append(
                f"line {line}: skipped as a comment, like any line that opens with '# ', though it "
                "holds cards; if it is a row, put its first cell in quotes. "
                f"Such lines: {self.commented_rows:,}"
            )
        return notes + Scanner.notes(self)

    cdef const uint8_t* scan(self, Span text) except NULL nogil:
        cdef Record row
        while text.start < text.end and not (self.stopped or self.discarding or is_full(self)):
            row = self.splitter.split(text, self.ended, self.cells, COLUMN_LIMIT)
            if row.outcome == UNFINISHED:
                break
            if self.line >= self.first_line and (row.count or row.outcome != WHOLE):
                self.take_row(&row)
            elif self.line >= self.first_line and self.hidden.in_comment(row.text):
                self.commented_rows += 1
                self.first_commented_line = self.first_commented_line or self.line
            if row.outcome == TOO_LONG:
                self.discarding = True
                text.start = self.discard(Span(row.text.end, text.end))
            else:
                self.line += row.lines
                text.start = row.following
        return text.start

    cdef inline int take_row(self, Record* row) except -1 nogil:
        cdef RowReading reading
        cdef Py_ssize_t count = min(row.count, COLUMN_LIMIT)
        if row.lines > 1 and self.hidden.in_quotes(row.text, self.cells, count):
            row.outcome = SWALLOWS_ROWS
        if row.outcome != WHOLE or row.count > COLUMN_LIMIT:
            self.deal += 1
            with gil:
                self.refuse(self.line, describe_broken(row, self.line), Span(NULL, NULL))
            return self.stand_in(SHIFTED_ROW, 0)
        if self.reader.read(self.cells, count, &reading) and reading.seating.count:
            self.deal += 1
            remark(self, &reading.seating, row.text.end == row.following)
            return self.take_hands(&reading, count)
        with gil:
            return self.take_odd_row(&reading, count)

    cdef inline int take_hands(self, const RowReading* reading, Py_ssize_t count) except -1 nogil:
        cdef uint64_t dealt = 0
        cdef int hand
        for hand in range(reading.seating.count):
            if not take_cards(&dealt, reading.seating.hands[hand].cards):
                with gil:
                    self.refuse_repeat(reading.seating.hands, hand + 1)
                return self.stand_in(BAD_ROW, count)
        self.short_rows += count < self.reader.cells_expected
        return self.add(reading.seating.hands, reading.seating.count, count)

    cdef int take_odd_row(self, const RowReading* reading, Py_ssize_t count) except -1:
        """A row with no sound hand: one that is no deal at all, an empty seat, or a bad row."""
        cdef Span culprit = Span(NULL, NULL)
        if self.reader.is_no_deal(self.cells, count):
            return 0
        self.deal += 1
        if self.keep_rows and not reading.trouble:
            return self.stand_in(EMPTY_ROW, count)
        message = self.reader.describe(self.cells, count, reading)
        if reading.trouble and reading.column < count:
            culprit = self.cells[reading.column].text
            if self.cells[reading.column].quoted:
                message = message.replace('""', '"')
        self.refuse(self.line, message, culprit)
        shifted = reading.trouble == STRAY_CELL and self.reader.last_key_column > 0
        return self.stand_in(SHIFTED_ROW if shifted else BAD_ROW, count)

    cdef int stand_in(self, uint8_t mark, Py_ssize_t count) except -1 nogil:
        cdef Held hand
        hand.cards[0], hand.cards[1], hand.cards[2], hand.seat = mark, mark, mark, 0
        return self.add(&hand, 1, count) if self.keep_rows else 0

    cdef inline int add(self, const Held* hands, int hand_count, Py_ssize_t count) except -1 nogil:
        """Add the hands of the current row, which carry the first `count` of its cells."""
        cdef HandRow added
        cdef int hand
        added.first_cell = <uint32_t>(<size_t>self.rows.bounds.size // sizeof(uint32_t) - 1)
        added.deal, added.line = self.deal, self.line
        for hand in range(hand_count):
            added.hand = hands[hand]
            append(&self.rows.hands, &added, sizeof(added))
        return self.reader.carry(self.cells, count, self.rows)


cdef str describe_broken(const Record* row, int64_t line):
    advice = f"if quotes are plain text in this file, give {option('quotes', False)}"
    if row.outcome == TOO_LONG:
        return describe_long_line()
    if row.outcome == BAD_QUOTE:
        return f"a quote in {quote(text_of(row.text))} is not closed where its cell ends; {advice}"
    if row.outcome == SWALLOWS_ROWS:
        return (
            f"a quoted cell runs on to line {line + row.lines - 1}, over other hands; "
            f"{advice}, else {option('quotes', True)}"
        )
    return f"the row has more than {<int>COLUMN_LIMIT:,} columns"
