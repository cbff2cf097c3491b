# cython: boundscheck=False, wraparound=False
"""Scans typed columns, a deal to a row, into the same rows of hands as the scanners of text.

The usual shapes are read from the values. Any other row is shown to the reader of a grid's rows,
so that every source is held to the same rules, in the same words.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from zjh_fast.columns.cardobjects cimport CardObjects
from zjh_fast.columns.values cimport (
    BYTES, LIST, OBJECT, TEXT, Column, Store, Value, span_in
)
from zjh_fast.scan.buffer cimport Buffer, append, reserve
from zjh_fast.scan.cells cimport COLUMN_LIMIT, Cell
from zjh_fast.scan.gridrow cimport NO_TROUBLE, RowReader, RowReading
from zjh_fast.scan.handrows cimport (
    AS_JSON, BAD_ROW, EMPTY_ROW, SHIFTED_ROW, HandRow, HandRows, count_cells, end_cell
)
from zjh_fast.scan.lines cimport BATCH_BYTES, BATCH_FAULTS, LINE_LIMIT, describe_repeat, take_cards
from zjh_fast.scan.notation cimport Held, Notation, Seating
from zjh_fast.scan.shown cimport show, show_cards, show_json
from zjh_fast.scan.textset cimport hash_of
from zjh_fast.scan.typedhands cimport A_HAND, UNUSUAL, read_card, read_hand
from zjh_fast.text.cards cimport NO_CARD
from zjh_fast.text.spans cimport Span, is_utf8, text_of

from zjh_fast.errors import quote
from zjh_fast.options import option
from zjh_fast.scan.lines import describe_undecodable


cdef enum:
    VALUES_AT_ONCE = 1 << 14
    REMEMBERED = 1 << 12
    LONGEST_REMEMBERED = 32
    WHOLE = 0xFF  # in an origin: the value is not split
    NO_ENTRY = 0xFE

cdef enum Form:
    IN_TEXT, IN_JSON, BY_ORIGIN

cdef struct Carried:
    Py_ssize_t column
    Form form
    bint split
    int64_t fits, misfits

# What the row in hand holds.
cdef struct Row:
    Py_ssize_t at  # among the values that are loaded
    RowReading reading
    int seats  # with the empty ones
    int first_listed  # the seat at which a list of hands begins, or -1

cdef dict FORMS = {"text": IN_TEXT, "json": IN_JSON, "origin": BY_ORIGIN}
cdef Value NO_VALUE  # all zeros: a null
TOO_LONG = f"the record is longer than the limit of {LINE_LIMIT >> 20} MiB"


@cython.final
cdef class ColumnScanner:
    """Takes columns with `push`, and gives batches with `pull`. One thread at a time may use it.

    `carried` has, for each cell to carry, its column, its form, and whether a list is split among
    the seats. An "origin" is an int64: 256 times the row's number, plus the entry of a split list.
    `checks` has the columns beside the hands read too. `is_sheet` skips rules and headers.
    """

    cdef Notation notation
    cdef RowReader reader
    cdef CardObjects objects
    cdef bint skip_bad, keep_rows, checks, is_limited, is_sheet, splits, may_list, stopped
    cdef int seat_count
    cdef Buffer carried  # of Carried
    cdef Py_ssize_t carried_count
    cdef uint8_t has_cards[COLUMN_LIMIT]
    cdef uint64_t passed[REMEMBERED]  # hashes of texts
    cdef readonly int64_t deal

    cdef list columns
    cdef dict complaints
    cdef Py_ssize_t width, length, position, loaded_from, loaded_to, next_complaint
    cdef list complaint_rows
    cdef object lines
    cdef int64_t first_row
    cdef Store store
    cdef const Value** values  # by column; NULL where one is not given
    cdef Cell* cells
    cdef Buffer loaded_lines, scratch
    cdef HandRows rows
    cdef Py_ssize_t fault_count

    def __init__(
        self, Notation notation not None, layout, carried, *, bint skip_bad=False,
        bint keep_rows=False, bint checks=True, bint is_limited=True, bint is_sheet=False,
        int64_t deals_before=0,
    ):
        self.notation, self.reader = notation, RowReader(notation, layout)
        self.objects, self.store = CardObjects(True), Store()
        self.skip_bad, self.keep_rows, self.checks = skip_bad or keep_rows, keep_rows, checks
        self.is_limited, self.is_sheet, self.deal = is_limited, is_sheet, deals_before
        self.seat_count = self.reader.seat_count
        self.may_list = self.seat_count == 1 or not layout.by_content
        self.widen(len(self.reader.names))
        for place in range(self.reader.width):
            self.has_cards[place] = self.reader.holds_cards(place)
        cdef Carried cell
        for column, form, split in carried:
            if not 0 <= column < self.width:
                raise ValueError(f"the layout has no column {column}")
            cell = Carried(column, FORMS[form], split, 0, 0)
            append(&self.carried, &cell, sizeof(cell))
            self.carried_count += 1
            self.splits |= cell.split
        reserve(&self.scratch, 0)

    def __dealloc__(self):
        free(self.carried.data)
        free(self.loaded_lines.data)
        free(self.scratch.data)
        free(self.values)
        free(self.cells)

    def push(self, list columns not None, lines, dict complaints not None, int64_t first_row=0):
        """Take a `Column` or None for each column, and each row's line.

        `complaints` has, by row, what is already known to be wrong with it.
        """
        for column in columns:
            if column is not None and (<Column?>column).length != len(lines):
                raise ValueError("the columns are not all of one length")
        self.widen(len(columns))
        self.columns = columns + [None] * (self.width - len(columns))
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

    cdef int widen(self, Py_ssize_t width) except -1:
        if width <= self.width and self.values != NULL:
            return 0
        free(self.values)
        free(self.cells)
        self.values = <const Value**>calloc(width + 1, sizeof(Value*))
        self.cells = <Cell*>calloc(width + 1, sizeof(Cell))
        if self.values == NULL or self.cells == NULL:
            self.reader = None
            raise MemoryError
        self.width = width
        return 0

    cdef int load(self) except -1:
        cdef Py_ssize_t given = self.width - self.columns.count(None), start = self.position, at
        cdef Py_ssize_t count = min(self.length - start, VALUES_AT_ONCE // (given + 1) + 16)
        cdef int64_t* lines = <int64_t*>reserve(&self.loaded_lines, count * sizeof(int64_t))
        cdef Column column
        self.store.clear()
        for at in range(self.width):
            column, self.values[at] = self.columns[at], NULL
            if column is not None:
                self.values[at] = column.load(start, count, self.store)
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

    cdef inline const Value* value(self, const Row* row, Py_ssize_t column) noexcept nogil:
        if self.values[column] == NULL:
            return &NO_VALUE
        return self.values[column] + row.at

    cdef inline int scan_row(self, Row* row) except -1 nogil:
        cdef Seating* seating = &row.reading.seating
        cdef uint64_t dealt = 0
        cdef int index
        self.deal += 1
        if self.position == self.next_complaint:
            with gil:
                self.next_complaint = self.complaint_rows.pop() if self.complaint_rows else -1
                return self.refuse(row, self.complaints[self.position], SHIFTED_ROW)
        if self.is_limited and self.weight(row) > LINE_LIMIT:
            with gil:
                return self.refuse(row, TOO_LONG, SHIFTED_ROW)
        cdef bint sound = self.read_usual(row) and seating.count and self.is_sound(row)
        if not (sound or self.read_as_cells(row)):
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

    cdef inline int read_usual(self, Row* row) except -1 nogil:
        """Fill in the row's hands, and say whether each had a usual shape."""
        cdef Seating* seating = &row.reading.seating
        cdef const int* columns
        cdef const Value* value
        cdef uint8_t* cards
        cdef int seat, at, found
        seating.count, row.seats, row.first_listed = 0, self.seat_count, -1
        for seat in range(self.seat_count):
            columns, cards = self.reader.seat_columns[seat], seating.hands[seating.count].cards
            value = self.value(row, columns[0])
            if self.reader.seat_widths[seat] == 1:
                found = read_hand(value, self.notation, self.objects, cards)
            elif self.reader.seat_widths[seat] == 3:
                found = A_HAND
                for at in range(3):
                    value = self.value(row, columns[at])
                    cards[at] = read_card(value, self.notation, self.objects)
                    if cards[at] == NO_CARD:
                        return False
            else:
                return False
            if found == UNUSUAL:
                if seat < self.seat_count - 1 or not self.may_list:
                    return False
                return self.read_listed(row, value, seat)
            seating.hands[seating.count].seat = seat
            seating.count += found
        return True

    cdef inline int read_listed(self, Row* row, const Value* hands, int first) except -1 nogil:
        cdef Seating* seating = &row.reading.seating
        cdef Held* hand
        cdef int at, found
        if hands.kind != LIST or first + <int64_t>hands.size > self.notation.max_seats:
            return False
        for at in range(<int>hands.size):
            hand = &seating.hands[seating.count]
            found = read_hand(hands.content.items + at, self.notation, self.objects, hand.cards)
            if found == UNUSUAL:
                return False
            hand.seat = first + at
            seating.count += found
        row.seats, row.first_listed = first + hands.size, first
        return True

    cdef inline int is_sound(self, Row* row) except -1 nogil:
        """Whether its cards are all in the deck, and its other cells are as they should be."""
        cdef RowReading reading
        if self.reader.odd_deck and not self.notation.check_deck(&row.reading.seating, 0):
            return False
        if not self.checks or self.has_passed(row, False):
            return True
        self.fill_cells(row, False)
        return self.reader.read(self.cells, self.width, &reading) and self.has_passed(row, True)

    cdef inline bint has_passed(self, const Row* row, bint just_now) noexcept nogil:
        """Whether every text beside the hands has been found sound before. Most are repeats."""
        cdef const Value* value
        cdef uint64_t hashed
        cdef Py_ssize_t column
        for column in range(self.width):
            value = self.value(row, column)
            if value.kind not in (TEXT, BYTES, LIST, OBJECT):
                continue
            if column < COLUMN_LIMIT and self.has_cards[column]:
                continue
            if value.kind != TEXT or value.size > LONGEST_REMEMBERED:
                if not just_now:
                    return False
                continue
            hashed = hash_of(span_in(value)) + column + 1
            if just_now:
                self.passed[hashed % REMEMBERED] = hashed
            elif self.passed[hashed % REMEMBERED] != hashed:
                return False
        return True

    cdef int read_as_cells(self, Row* row) except -1 nogil:
        cdef const Seating* seating = &row.reading.seating
        cdef const Value* last = self.value(row, self.reader.seat_columns[self.seat_count - 1][0])
        self.fill_cells(row, True)
        if not (self.reader.read(self.cells, self.width, &row.reading) and seating.count):
            return False
        row.seats = max(self.seat_count, seating.hands[seating.count - 1].seat + 1)
        row.first_listed = -1
        if last.kind == LIST and self.may_list and lists_hands(last, self.notation, self.objects):
            row.first_listed = self.seat_count - 1
            row.seats = max(row.seats, row.first_listed + <int>last.size)
        return True

    cdef int fill_cells(self, const Row* row, bint whole) except -1 nogil:
        """Unless `whole`, only the cells beside the hands in which a fault could lie."""
        cdef Py_ssize_t column
        cdef const Value* value
        cdef uint8_t* text
        for column in range(self.width):
            value, text = self.value(row, column), <uint8_t*>self.cells
            self.cells[column] = Cell(Span(text, text), True)
            if not (whole if self.reader.holds_cards(column) else self.checks):
                continue
            if value.kind == TEXT:
                self.cells[column].text = span_in(value)
            elif whole or value.kind in (LIST, OBJECT, BYTES):
                self.scratch.size = 0
                show_cards(&self.scratch, value, self.notation, self.objects)
                text = <uint8_t*>self.store.take(self.scratch.size)
                memcpy(text, self.scratch.data, self.scratch.size)
                self.cells[column].text = Span(text, text + self.scratch.size)
        return 0

    cdef inline Py_ssize_t weight(self, const Row* row) noexcept nogil:
        cdef Py_ssize_t column, total = 0
        for column in range(self.width):
            total += weight_of(self.value(row, column))
        return total

    cdef int pass_over(self, Row* row) except -1:
        """A row in which the grid's reader found a fault, or no hand."""
        if self.is_sheet and self.reader.is_no_deal(self.cells, self.width):
            self.deal -= 1
            return 0
        if self.keep_rows and row.reading.trouble == NO_TROUBLE:
            return self.add_stand_in(row, EMPTY_ROW)
        if row.reading.trouble == NO_TROUBLE and self.weight(row) == 0:
            return self.refuse(row, "the record has no hand", BAD_ROW)
        cdef Py_ssize_t column = row.reading.column if row.reading.trouble else 0
        cdef Span culprit = self.cells[min(column, self.width - 1)].text
        if not is_utf8(culprit):
            return self.refuse(row, describe_undecodable(text_of(culprit)), SHIFTED_ROW)
        return self.refuse(row, self.reader.describe(self.cells, self.width, &row.reading), BAD_ROW)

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
            value = self.value(row, cells[at].column)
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
                f"column {quote(self.reader.names[misfit])} lists "
                f"{self.value(row, misfit).size} for "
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
            value, entry = self.value(row, cell.column), WHOLE
            if cell.split and value.kind == LIST:
                entry = NO_ENTRY if kind >= EMPTY_ROW else entry_for(row, value, hand)
                if entry == NO_ENTRY:
                    value = &NO_VALUE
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


cdef int lists_hands(const Value* value, Notation notation, CardObjects objects) except -1 nogil:
    """Rather than the cards of one."""
    cdef uint8_t cards[3]
    return value.size != 3 or read_hand(value, notation, objects, cards) != A_HAND


cdef Py_ssize_t weight_of(const Value* value) noexcept nogil:
    """The bytes of its texts, and one for each item."""
    cdef Py_ssize_t index, total = value.size
    if value.kind in (LIST, OBJECT):
        for index in range(value.size):
            total += weight_of(value.content.items + index)
    return total
