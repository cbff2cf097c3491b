# cython: boundscheck=False, wraparound=False
"""Scans a grid of delimited cells, where a deal is one row or a run of rows with the same id."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free

from zjh_fast.scan.buffer cimport Buffer, append, reserve
from zjh_fast.scan.cells cimport (
    BAD_QUOTE, COLUMN_LIMIT, SWALLOWS_ROWS, TOO_LONG, UNFINISHED, WHOLE, Cell, Record, Splitter
)
from zjh_fast.scan.handrows cimport BAD_ROW, EMPTY_ROW, SHIFTED_ROW, HandRow
from zjh_fast.scan.hiddenrows cimport HiddenRows
from zjh_fast.scan.lines cimport (
    LINE_LIMIT, Scanner, describe_long_line, describe_repeat, is_full, remark, take_cards
)
from zjh_fast.text.nulls cimport means_nothing
from zjh_fast.text.spans cimport Span, same, size_of, text_of, trimmed
from zjh_fast.scan.gridrow cimport STRAY_CELL, RowReader, RowReading

from zjh_fast.errors import quote
from zjh_fast.options import option

cdef enum:
    PREFIX_CELLS = 2
    ROOM = COLUMN_LIMIT + PREFIX_CELLS
    DEAL_LIMIT = 20 * LINE_LIMIT

cdef struct Row:
    Record record
    const Cell* cells
    Py_ssize_t count
    int64_t line
    Span complaint  # from whoever converted the row

# The deal being read. If the text stops inside it, it is taken back and read again later.
cdef struct Deal:
    bint open
    bint spoiled
    const uint8_t* start
    int64_t start_line  # of the text
    int64_t line  # as reported
    Py_ssize_t hands_size, text_size, bounds_size
    uint64_t cards
    Py_ssize_t seats
    Py_ssize_t rows_without_hands
    Py_ssize_t short_rows


@cython.final
cdef class GridScanner(Scanner):
    """With `converted`, each row opens with two more cells: its line, and any complaint.

    `quotes` says whether quotation marks enclose cells; with None they do, unless that hides rows.
    """

    cdef Splitter splitter
    cdef RowReader reader
    cdef HiddenRows hidden
    cdef bint converted
    cdef bint keep_rows
    cdef Cell cells[ROOM]
    cdef Deal current
    cdef Buffer deal_id
    cdef int64_t orphan_line  # of a bad row whose deal is unknown, or 0
    cdef readonly int64_t rows_without_hands
    cdef readonly int64_t short_rows  # that end before a hand column of the header
    cdef readonly int64_t commented_rows, first_commented_line
    cdef int64_t last_commented_line

    def __init__(
        self, RowReader reader not None, delimiters, *, quotes=None, converted=False,
        keep_rows=False, **options
    ):
        Scanner.__init__(self, reader.notation, **options)
        self.reader, self.converted = reader, converted
        self.hidden = HiddenRows(reader, delimiters, True if converted else quotes)
        self.keep_rows = keep_rows
        self.skip_bad |= self.keep_rows
        self.splitter = self.hidden.splitter
        self.width = reader.carried_count
        reserve(&self.deal_id, 0)

    def __dealloc__(self):
        free(self.deal_id.data)

    def notes(self):
        notes = []
        if count := self.rows_without_hands:
            notes.append(f"rows with no hand were taken for empty seats: {count:,}")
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
        cdef Row row
        while text.start < text.end and not (self.stopped or self.discarding):
            row.record = self.splitter.split(text, self.ended, self.cells, ROOM)
            if row.record.outcome == UNFINISHED:
                break
            if self.line >= self.first_line and row.record.count + row.record.outcome:
                self.take_prefix(&row)
                if row.record.lines > 1:
                    if self.hidden.in_quotes(row.record.text, row.cells, row.count):
                        row.record.outcome = SWALLOWS_ROWS
                if not self.take_row(&row):
                    return text.start
            elif self.line >= self.first_line:
                self.pass_comment(row.record.text)
            if row.record.outcome == TOO_LONG:
                self.discarding = True
                text.start = self.discard(Span(row.record.text.end, text.end))
            else:
                self.line += row.record.lines
                text.start = row.record.following
        return self.pause(text)

    cdef const uint8_t* pause(self, Span rest) except NULL nogil:
        if self.ended or self.stopped:
            self.close()
        if not self.current.open or self.current.spoiled:
            return rest.start
        if rest.start - self.current.start > DEAL_LIMIT:
            with gil:
                self.spoil(self.current.line, f"the deal spans over {DEAL_LIMIT >> 20} MiB")
            return rest.start
        self.take_back()
        self.current.open = False
        self.deal -= 1
        self.line = self.current.start_line
        return self.current.start

    cdef void pass_comment(self, Span line) noexcept nogil:
        """A deal that is taken back is read twice, and its comments must count once."""
        if self.line > self.last_commented_line and self.hidden.in_comment(line):
            self.commented_rows += 1
            self.first_commented_line = self.first_commented_line or self.line
            self.last_commented_line = self.line

    cdef inline void take_prefix(self, Row* row) noexcept nogil:
        cdef const uint8_t* digit
        row.cells, row.count, row.line = self.cells, min(row.record.count, ROOM), self.line
        row.complaint = Span(row.record.text.start, row.record.text.start)
        if self.converted and row.count > PREFIX_CELLS:
            row.line, digit = 0, self.cells[0].text.start
            while digit < self.cells[0].text.end and row.line < <int64_t>1 << 56:
                row.line = 10 * row.line + (digit[0] & 15)
                digit += 1
            row.complaint = self.cells[1].text
            row.cells += PREFIX_CELLS
            row.count -= PREFIX_CELLS

    cdef inline bint take_row(self, const Row* row) except -1 nogil:
        """Add a row to its deal. False if it opens a new one, and the batch is full."""
        cdef RowReading reading
        cdef bint whole = is_whole(row)
        cdef bint sound = whole and self.reader.read(row.cells, row.count, &reading)
        if whole and not (sound and reading.seating.count):
            with gil:
                if self.reader.is_no_deal(row.cells, row.count):
                    return True
        if sound and reading.seating.count and not self.converted:
            remark(self, &reading.seating, row.record.text.end == row.record.following)
        if self.reader.deal_column >= 0 and not self.keep_rows:
            return self.take_grouped_row(row, &reading, sound)
        if is_full(self):
            return False
        self.begin(row)
        if sound and reading.seating.count:
            self.add_hands(row, &reading)
        elif not (sound and self.keep_rows):
            with gil:
                self.spoil_by(row, &reading)
        if self.keep_rows and self.rows.hands.size == self.current.hands_size:
            self.stand_in(row, &reading)
            self.current.open = False
        self.close()
        return True

    cdef int stand_in(self, const Row* row, const RowReading* reading) except -1 nogil:
        """Keep the place and the cells of a row that has no hand, or is bad."""
        cdef HandRow added
        cdef uint8_t mark = BAD_ROW if self.current.spoiled else EMPTY_ROW
        if not is_whole(row) or (reading.trouble == STRAY_CELL and self.reader.deal_column != 0):
            mark = SHIFTED_ROW
        added.hand.cards[0], added.hand.cards[1], added.hand.cards[2] = mark, mark, mark
        added.hand.seat, added.deal, added.line = 0, self.deal, row.line
        added.first_cell = <uint32_t>(<size_t>self.rows.bounds.size // sizeof(uint32_t) - 1)
        append(&self.rows.hands, &added, sizeof(added))
        return self.reader.carry(row.cells, row.count if is_whole(row) else 0, self.rows)

    cdef bint take_grouped_row(
        self, const Row* row, const RowReading* reading, bint sound
    ) except -1 nogil:
        cdef Py_ssize_t column = self.reader.deal_column
        cdef Span known = Span(self.deal_id.data, self.deal_id.data + self.deal_id.size)
        cdef Span name = Span(known.start, known.start)
        if column < row.count:
            name = trimmed(row.cells[column].text)
        if means_nothing(name):
            name.end = name.start
        cdef bint continues = self.current.open and same(name, known)
        cdef bint shifted = not is_whole(row) or (reading.trouble == STRAY_CELL and column > 0)
        if size_of(name) == 0 or (shifted and not continues):
            return self.take_orphan(row, reading, sound)
        if not continues:
            self.close()
            if self.stopped or is_full(self):
                return False
            self.begin(row)
            self.deal_id.size = 0
            append(&self.deal_id, name.start, size_of(name))
            if self.orphan_line:
                with gil:
                    self.spoil(row.line, f"the bad row on line {self.orphan_line} may be its own")
        self.orphan_line = 0
        if self.current.spoiled:
            return True
        if sound:
            self.add_hands(row, reading)
        else:
            with gil:
                self.spoil_by(row, reading)
        return True

    cdef bint take_orphan(
        self, const Row* row, const RowReading* reading, bint sound
    ) except -1 nogil:
        """A row with no readable id spoils the deals on both sides: either may lack its hand."""
        if not self.current.open:
            self.begin(row)
            self.deal_id.size = 0
        self.orphan_line = row.line
        if self.current.spoiled:
            return True
        with gil:
            if sound:
                name = quote(self.reader.names[self.reader.deal_column])
                self.spoil(row.line, f"the deal column {name} is empty; each row needs its id")
            else:
                self.spoil_by(row, reading)
        return True

    cdef inline void begin(self, const Row* row) noexcept nogil:
        self.deal += 1
        self.current = Deal(
            open=True,
            spoiled=False,
            start=row.record.text.start,
            start_line=self.line,
            line=row.line,
            hands_size=self.rows.hands.size,
            text_size=self.rows.text.size,
            bounds_size=self.rows.bounds.size,
            cards=0,
            seats=0,
            rows_without_hands=0,
            short_rows=0,
        )

    cdef inline int add_hands(self, const Row* row, const RowReading* reading) except -1 nogil:
        cdef HandRow added
        cdef int index
        cdef Py_ssize_t seat = 0
        added.first_cell = <uint32_t>(<size_t>self.rows.bounds.size // sizeof(uint32_t) - 1)
        added.deal, added.line = self.deal, row.line
        for index in range(reading.seating.count):
            added.hand = reading.seating.hands[index]
            seat = self.current.seats + added.hand.seat
            added.hand.seat = <uint8_t>seat
            append(&self.rows.hands, &added, sizeof(added))
            if seat >= self.notation.max_seats or not take_cards(&self.current.cards, added.hand.cards):
                with gil:
                    return self.spoil(row.line, self.describe_last_hand(seat))
        self.current.seats = max(self.current.seats + self.reader.seat_count, seat + 1)
        if reading.seating.count == 0:
            self.current.rows_without_hands += 1
            return 0
        self.current.short_rows += row.count < self.reader.cells_expected
        return self.reader.carry(row.cells, row.count, self.rows)

    cdef str describe_last_hand(self, Py_ssize_t seat):
        if seat >= self.notation.max_seats:
            return f"the deal has more than the {self.notation.max_seats} seats that one deck can serve"
        cdef const HandRow* first = <const HandRow*>(self.rows.hands.data + self.current.hands_size)
        cdef size_t size = self.rows.hands.size - self.current.hands_size
        return describe_repeat(&first.hand, size // sizeof(HandRow), sizeof(HandRow))

    cdef inline int close(self) except -1 nogil:
        if self.current.open and not self.current.spoiled:
            if self.current.cards:
                self.rows_without_hands += self.current.rows_without_hands
                self.short_rows += self.current.short_rows
            else:
                with gil:
                    self.spoil(self.current.line, "the deal has no hand")
        self.current.open = False
        return 0

    cdef inline void take_back(self) noexcept nogil:
        self.rows.hands.size = self.current.hands_size
        self.rows.text.size = self.current.text_size
        self.rows.bounds.size = self.current.bounds_size

    cdef int spoil(self, int64_t line, str message) except -1:
        self.take_back()
        self.current.spoiled = True
        return self.refuse(line, message, Span(NULL, NULL))

    cdef int spoil_by(self, const Row* row, const RowReading* reading) except -1:
        if row.record.outcome == TOO_LONG:
            return self.spoil(row.line, describe_long_line())
        if row.record.outcome == BAD_QUOTE:
            text = quote(text_of(row.record.text))
            message = f"a quote in {text} is not closed where its cell ends; {no_quotes()}"
            return self.spoil(row.line, message)
        if row.record.outcome == SWALLOWS_ROWS:
            quotes = option("quotes", True)
            message = f"a quoted cell runs on to line {row.line + row.record.lines - 1}"
            return self.spoil(row.line, f"{message}, over other hands; {no_quotes()}, else {quotes}")
        if row.record.count > ROOM:
            return self.spoil(row.line, f"the row has more than {<int>COLUMN_LIMIT:,} columns")
        if size_of(row.complaint):
            return self.spoil(row.line, text_of(row.complaint).replace('""', '"'))
        self.take_back()
        self.current.spoiled = True
        message = self.reader.describe(row.cells, row.count, reading)
        if reading.trouble and reading.column < row.count:
            if row.cells[reading.column].quoted:
                message = message.replace('""', '"')
            return self.refuse(row.line, message, row.cells[reading.column].text)
        return self.refuse(row.line, message, Span(NULL, NULL))


cdef str no_quotes():
    return f"if quotes are plain text in this file, give {option('quotes', False)}"


cdef inline bint is_whole(const Row* row) noexcept nogil:
    return row.record.outcome == WHOLE and row.record.count <= ROOM and not size_of(row.complaint)
