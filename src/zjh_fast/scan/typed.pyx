# cython: boundscheck=False, wraparound=False
"""Scans typed columns, a deal to a row, into the same rows of hands as the scanners of text."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free

from zjh_fast.columns.values cimport LIST, Column, Value
from zjh_fast.scan.buffer cimport Buffer, append, reserve
from zjh_fast.scan.gridrow cimport NO_TROUBLE
from zjh_fast.scan.handrows cimport (
    AS_JSON, BAD_ROW, EMPTY_ROW, SHIFTED_ROW, HandRow, HandRows, count_cells, end_cell
)
from zjh_fast.scan.lines cimport BATCH_BYTES, BATCH_FAULTS, LINE_LIMIT, describe_repeat, take_cards
from zjh_fast.scan.notation cimport Held, Notation, Seating
from zjh_fast.scan.shown cimport show, show_json
from zjh_fast.scan.typedrow cimport Row, TypedReader, value_in
from zjh_fast.text.spans cimport Span, is_utf8, text_of

from zjh_fast.errors import quote
from zjh_fast.options import option
from zjh_fast.scan.lines import describe_undecodable


cdef enum:
    VALUES_AT_ONCE = 1 << 14
    WHOLE = 0xFF  # in an origin: the value is not split
    NO_ENTRY = 0xFE

cdef enum Form:
    IN_TEXT, IN_JSON, BY_ORIGIN

cdef struct Carried:
    Py_ssize_t column
    Form form
    bint split
    int64_t fits, misfits

cdef dict FORMS = {"text": IN_TEXT, "json": IN_JSON, "origin": BY_ORIGIN}
TOO_LONG = f"the record is longer than the limit of {LINE_LIMIT >> 20} MiB"


@cython.final
cdef class ColumnScanner:
    """Takes columns with `push`, and gives batches with `pull`. One thread at a time may use it.

    `carried` has, for each cell to carry, its column, its form, and whether a list is split among
    the seats. An "origin" is an int64: 256 times the row's number, plus the entry of a split list.
    `checks` has the columns beside the hands read too. `is_sheet` skips rules and headers.
    """

    cdef TypedReader reader
    cdef bint skip_bad, keep_rows, is_limited, is_sheet, splits, stopped
    cdef Buffer carried  # of Carried
    cdef Py_ssize_t carried_count
    cdef readonly int64_t deal

    cdef list columns
    cdef dict complaints
    cdef Py_ssize_t length, position, loaded_from, loaded_to, next_complaint
    cdef list complaint_rows
    cdef object lines
    cdef int64_t first_row
    cdef Buffer loaded_lines
    cdef HandRows rows
    cdef Py_ssize_t fault_count

    def __init__(
        self, Notation notation not None, layout, carried, *, bint skip_bad=False,
        bint keep_rows=False, bint checks=True, bint is_limited=True, bint is_sheet=False,
        int64_t deals_before=0,
    ):
        self.reader = TypedReader(notation, layout, checks)
        self.skip_bad, self.keep_rows = skip_bad or keep_rows, keep_rows
        self.is_limited, self.is_sheet, self.deal = is_limited, is_sheet, deals_before
        cdef Carried cell
        for column, form, split in carried:
            if not 0 <= column < self.reader.width:
                raise ValueError(f"the layout has no column {column}")
            cell = Carried(column, FORMS[form], split, 0, 0)
            append(&self.carried, &cell, sizeof(cell))
            self.carried_count += 1
            self.splits |= cell.split

    def __dealloc__(self):
        free(self.carried.data)
        free(self.loaded_lines.data)

    def push(self, list columns not None, lines, dict complaints not None, int64_t first_row=0):
        """Take a `Column` or None for each column, and each row's line.

        `complaints` has, by row, what is already known to be wrong with it.
        """
        for column in columns:
            if column is not None and (<Column?>column).length != len(lines):
                raise ValueError("the columns are not all of one length")
        self.reader.widen(len(columns))
        self.columns = columns + [None] * (self.reader.width - len(columns))
        self.lines, self.length, self.first_row = lines, len(lines), first_row
        self.position = self.loaded_to = 0
        self.complaints, self.complaint_rows = complaints, sorted(complaints, reverse=True)
        self.next_complaint = self.complaint_rows.pop() if complaints else -1

    def pull(self):
        """The next batch, or None if the columns are used up."""
        if self.reader is None or self.stopped or self.position == self.length:
            return None
        cdef HandRows rows = HandRows(self.carried_count)
        cdef Row row
        self.rows, self.fault_count = rows, 0
        if self.position == self.loaded_to:
            self.load()
        with nogil:
            while self.position < self.loaded_to and not (self.stopped or self.is_full()):
                row.at = self.position - self.loaded_from
                self.scan_row(&row)
                self.position += 1
        self.rows = None
        return rows

    def fits(self):
        """For each carried cell, how often it was a list with an entry for each seat, and not."""
        cdef const Carried* cells = <const Carried*>self.carried.data
        return [(cells[at].fits, cells[at].misfits) for at in range(self.carried_count)]

    cdef int load(self) except -1:
        cdef Py_ssize_t given = len(self.columns) - self.columns.count(None)
        cdef Py_ssize_t start = self.position, at
        cdef Py_ssize_t count = min(self.length - start, VALUES_AT_ONCE // (given + 1) + 16)
        cdef int64_t* lines = <int64_t*>reserve(&self.loaded_lines, count * sizeof(int64_t))
        self.reader.load(self.columns, start, count)
        cdef bint is_range = isinstance(self.lines, range)
        lines[0] = self.lines[start]
        for at in range(1, count):
            if is_range:
                lines[at] = lines[0] + at
            else:
                lines[at] = self.lines[start + at]
        self.loaded_from, self.loaded_to = start, start + count
        return 0

    cdef inline bint is_full(self) noexcept nogil:
        cdef Py_ssize_t size = self.rows.hands.size + self.rows.bounds.size + self.rows.text.size
        return size >= 2 * BATCH_BYTES or self.fault_count >= BATCH_FAULTS

    cdef inline int scan_row(self, Row* row) except -1 nogil:
        cdef Seating* seating = &row.reading.seating
        cdef uint64_t dealt = 0
        cdef int index
        self.deal += 1
        if self.position == self.next_complaint:
            with gil:
                self.next_complaint = self.complaint_rows.pop() if self.complaint_rows else -1
                return self.refuse(row, self.complaints[self.position], SHIFTED_ROW)
        if self.is_limited and self.reader.weight(row) > LINE_LIMIT:
            with gil:
                return self.refuse(row, TOO_LONG, SHIFTED_ROW)
        if not self.reader.read(row):
            with gil:
                return self.pass_over(row)
        for index in range(seating.count):
            if not take_cards(&dealt, seating.hands[index].cards):
                with gil:
                    return self.refuse(
                        row, describe_repeat(seating.hands, index + 1, sizeof(Held)), BAD_ROW
                    )
        if self.splits and not self.lists_fit(row):
            return 0
        return self.add_hands(row)

    cdef int pass_over(self, Row* row) except -1:
        """A row in which the grid's reader found a fault, or no hand."""
        cdef TypedReader reader = self.reader
        if self.is_sheet and reader.grid.is_no_deal(reader.cells, reader.width):
            self.deal -= 1
            return 0
        if self.keep_rows and row.reading.trouble == NO_TROUBLE:
            return self.add_stand_in(row, EMPTY_ROW)
        if row.reading.trouble == NO_TROUBLE and self.reader.weight(row) == 0:
            return self.refuse(row, "the record has no hand", BAD_ROW)
        cdef Py_ssize_t column = row.reading.column if row.reading.trouble else 0
        cdef Span culprit = reader.cells[min(column, reader.width - 1)].text
        if not is_utf8(culprit):
            return self.refuse(row, describe_undecodable(text_of(culprit)), SHIFTED_ROW)
        cause = reader.grid.describe(reader.cells, reader.width, &row.reading)
        return self.refuse(row, cause, BAD_ROW)

    cdef int refuse(self, Row* row, str message, uint8_t stand_in) except -1:
        self.rows.faults.append((self.deal, self.line(row), message))
        self.fault_count += 1
        self.stopped = not self.skip_bad
        return self.add_stand_in(row, stand_in) if self.keep_rows else 0

    cdef inline int64_t line(self, const Row* row) noexcept nogil:
        return (<const int64_t*>self.loaded_lines.data)[row.at]

    cdef int add_stand_in(self, Row* row, uint8_t kind) except -1:
        row.reading.seating.count = 1
        row.reading.seating.hands[0] = Held([kind, kind, kind], 0)
        return self.add_hands(row)

    cdef int lists_fit(self, Row* row) except -1 nogil:
        """Whether every list that is to be split can be. If not, the row is refused."""
        cdef Carried* cells = <Carried*>self.carried.data
        cdef const Value* value
        cdef Py_ssize_t at, misfit = -1
        for at in range(self.carried_count):
            value = value_in(self.reader, row, cells[at].column)
            if cells[at].split and value.kind == LIST:
                if entry_for(row, value, 0) < 0:
                    cells[at].misfits += 1
                    misfit = cells[at].column
                else:
                    cells[at].fits += row.seats > 1 or row.first_listed >= 0
        if misfit < 0:
            return True
        with gil:
            self.refuse(
                row,
                f"column {quote(self.reader.grid.names[misfit])} lists "
                f"{value_in(self.reader, row, misfit).size} for "
                f"{row.seats} seats, though the first rows list one for each; "
                f"turn {option('split_lists')} off to carry lists whole",
                BAD_ROW,
            )
        return False

    cdef inline int add_hands(self, const Row* row) except -1 nogil:
        cdef int index, count = row.reading.seating.count
        cdef HandRow* added = <HandRow*>reserve(&self.rows.hands, count * sizeof(HandRow))
        for index in range(count):
            added[index].hand = row.reading.seating.hands[index]
            added[index].deal, added[index].line = self.deal, self.line(row)
            if index == 0 or self.splits:
                added[index].first_cell = count_cells(self.rows)
                self.carry(row, index)
            else:
                added[index].first_cell = added[0].first_cell
        self.rows.hands.size += count * sizeof(HandRow)
        return 0

    cdef inline int carry(self, const Row* row, int hand) except -1 nogil:
        cdef const Carried* cell = <const Carried*>self.carried.data
        cdef uint8_t kind = row.reading.seating.hands[hand].cards[0], mark = AS_JSON
        cdef Buffer* text = &self.rows.text
        cdef const Value* value
        cdef int64_t entry, origin
        cdef Py_ssize_t _
        for _ in range(self.carried_count):
            value, entry = value_in(self.reader, row, cell.column), WHOLE
            if cell.split and value.kind == LIST:
                entry = NO_ENTRY if kind >= EMPTY_ROW else entry_for(row, value, hand)
                if entry == NO_ENTRY:
                    value = &self.reader.nothing
                else:
                    value = value.content.items + entry
            if cell.form == BY_ORIGIN:
                origin = (self.first_row + self.position) << 8 | entry
                append(text, &origin, sizeof(origin))
            elif cell.form == IN_JSON:
                append(text, &mark, 1)
                show_json(text, value, True)
            else:
                show(text, value)
            end_cell(self.rows)
            cell += 1
        return 0


cdef inline int entry_for(const Row* row, const Value* entries, int hand) noexcept nogil:
    """A hand's entry, if they are one to a seat, to a listed seat or to a hand; else -1."""
    cdef int seat = row.reading.seating.hands[hand].seat
    cdef int64_t size = entries.size
    if size == row.seats:
        return seat
    if row.first_listed > 0 and size == row.seats - row.first_listed:
        return seat - row.first_listed if seat >= row.first_listed else NO_ENTRY
    return hand if size == row.reading.seating.count else -1
