# cython: boundscheck=False, wraparound=False
"""Joins rows into deals by their keys, and seats them: one stage, for every kind of source."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.scan.buffer cimport Buffer, append, reserve
from zjh_fast.scan.handrows cimport (
    BAD_ROW, EMPTY_ROW, SHIFTED_ROW, HandRow, HandRows, cell_at, count_hands, is_stand_in
)
from zjh_fast.scan.keys cimport RecentKeys, comes_back, read_key, seat_named
from zjh_fast.scan.lines cimport BATCH_BYTES, BATCH_FAULTS, LINE_LIMIT, describe_repeat, take_cards
from zjh_fast.scan.notation cimport Held
from zjh_fast.scan.textset cimport TextSet, bytes_held, free_texts, number_of
from zjh_fast.text.spans cimport Span, same, span_of, text_of

from zjh_fast.errors import quote
from zjh_fast.options import option


cdef enum:
    DEAL_LIMIT = 20 * LINE_LIMIT

# A deal's rows are a chain: `steps` has the distance from each to the next.
cdef struct Deal:
    uint64_t cards
    uint32_t first, last
    uint32_t seats_taken
    uint32_t next_seat
    uint32_t source
    bint spoiled


@cython.final
cdef class Grouper:
    """Takes the rows of scanners that keep every row, and gives whole deals.

    Rows with one key are a deal while they are adjacent, or with `gather`, wherever they lie; then
    nothing comes out until the end. With `mark`, a bad deal's rows come out as stand-ins.
    """

    cdef bint skip_bad, gather, mark, ended, stopped
    cdef HandRows held
    cdef Buffer steps  # of uint32_t
    cdef Buffer deals  # of Deal
    cdef Py_ssize_t deal_count, given  # of those held
    cdef int64_t deals_before, hands_before
    cdef dict faults  # by deal held: its line and message
    cdef Py_ssize_t current  # the deal of the last row with a key, or -1
    cdef Buffer key, current_key
    cdef TextSet keys
    cdef Buffer deal_by_key  # of uint32_t
    cdef RecentKeys recent
    cdef int64_t orphan_line  # of a bad row whose deal is unknown, or -1
    cdef list sources
    cdef Buffer key_cells  # of Py_ssize_t
    cdef Py_ssize_t key_count, seat_cell
    cdef int seats_to_a_row, most_seats
    cdef dict row_faults
    cdef int64_t rows_without_hands
    cdef str comeback  # a note on the first deal that came back

    def __cinit__(self, Py_ssize_t width, *, bint skip_bad, bint gather, bint mark):
        self.skip_bad, self.gather, self.mark = skip_bad or mark, gather, mark
        self.held, self.faults, self.sources = HandRows(width), {}, []
        self.current = self.orphan_line = -1
        reserve(&self.key, 0)
        reserve(&self.current_key, 0)

    def __dealloc__(self):
        free(self.steps.data)
        free(self.deals.data)
        free(self.key.data)
        free(self.current_key.data)
        free(self.deal_by_key.data)
        free(self.key_cells.data)
        free_texts(&self.keys)

    @property
    def size(self):
        """The bytes that it holds."""
        cdef Py_ssize_t rows = self.held.hands.size + self.held.text.size + self.held.bounds.size
        cdef Py_ssize_t deals = self.deals.size + self.deal_by_key.size + bytes_held(&self.keys)
        return rows + self.steps.size + deals

    def push(self, HandRows rows not None, source, key_cells, Py_ssize_t seat_cell, int seats):
        """Take rows of `seats` seats each. With no key, a row is a deal; -1 is no seat cell.

        `source` has `name`, `ranking`, `where(line)`, `key_name` and `seat_name`.
        """
        cdef Py_ssize_t cell, start, end, count = count_hands(rows)
        if rows.width != self.held.width or not -1 <= seat_cell < rows.width:
            raise ValueError("the rows don't carry the columns expected")
        if self.held.text.size + rows.text.size + self.held.bounds.size >= 0xFFFF0000:
            raise OverflowError("the rows held are too many to number")
        self.key_cells.size = self.key_count = 0
        for cell in key_cells:
            if not 0 <= cell < rows.width:
                raise ValueError(f"the rows carry no cell {cell}")
            append(&self.key_cells, &cell, sizeof(cell))
            self.key_count += 1
        if not self.sources or self.sources[len(self.sources) - 1] is not source:
            self.sources.append(source)
        self.seat_cell, self.seats_to_a_row = seat_cell, seats
        self.most_seats = MAX_SEATS
        if seat_cell < 0:
            self.most_seats = min(max(len(source.ranking.deck), 52) // 3, MAX_SEATS)
        self.row_faults = {deal: message for deal, _, message in rows.faults}
        cdef uint32_t number = len(self.sources) - 1
        cdef const HandRow* hands
        self.drop_given()
        start = count_hands(self.held)
        with nogil:
            self.held.extend(rows, 0)
            reserve(&self.steps, count * sizeof(uint32_t))
            self.steps.size += count * sizeof(uint32_t)
            hands, count = <const HandRow*>self.held.hands.data, start + count
            while start < count and not self.stopped:
                end = start + 1
                while end < count and hands[end].deal == hands[start].deal:
                    end += 1
                self.take_row(start, end, number)
                start = end

    def finish(self):
        """No more rows will come."""
        self.ended = True

    def notes(self):
        """What the user should know, once all has been pulled."""
        notes = [] if self.comeback is None else [self.comeback]
        if self.rows_without_hands:
            name = f"{self.source().name}: " if len(self.sources) == 1 else ""
            count = self.rows_without_hands
            notes.append(f"{name}rows with no hand were taken for empty seats: {count:,}")
        return notes

    def pull(self):
        """The next batch of whole deals and the source in which they begin, or None for now."""
        cdef Py_ssize_t whole = self.deal_count
        cdef HandRows rows = HandRows(self.held.width)
        if self.gather and self.stopped and self.faults:  # no deal is known to be whole
            self.given = min(self.faults)
            whole = self.given + 1
        elif self.gather and self.key_count and not self.ended:
            return None
        elif not (self.ended or self.stopped) and self.current >= 0:
            whole = self.current
        if self.given >= whole:
            return None
        cdef uint32_t source = self.deal(self.given).source
        cdef Py_ssize_t fault_count = 0
        with nogil:
            while self.given < whole and self.deal(self.given).source == source:
                fault_count += self.give(self.given, rows)
                self.given += 1
                if fault_count and not self.skip_bad:
                    self.stopped, self.given = True, self.deal_count
                if fault_count == BATCH_FAULTS or is_large(rows):
                    break
        return rows, self.sources[source]

    cdef inline Deal* deal(self, Py_ssize_t number) noexcept nogil:
        return <Deal*>self.deals.data + number

    cdef inline HandRow* hand(self, Py_ssize_t index) noexcept nogil:
        return <HandRow*>self.held.hands.data + index

    cdef inline uint32_t* step(self, Py_ssize_t index) noexcept nogil:
        return <uint32_t*>self.steps.data + index

    cdef int take_row(self, Py_ssize_t start, Py_ssize_t end, uint32_t source) except -1 nogil:
        """Add the hands of one row of the input to their deal."""
        cdef const HandRow* row = self.hand(start)
        cdef bint shifted = row.hand.cards[0] == SHIFTED_ROW
        cdef Py_ssize_t number
        if self.key_count == 0:
            number = self.begin(start, source)
        elif not read_key(self.held, row, &self.key_cells, &self.key):
            return self.take_orphan(start, end, source)
        elif self.current >= 0 and same(contents(&self.key), contents(&self.current_key)):
            number = self.current
        elif shifted and not self.gather:
            return self.take_orphan(start, end, source)
        else:
            number = self.current = self.find(start, source)
            self.key, self.current_key = self.current_key, self.key
            if self.orphan_line >= 0:
                with gil:
                    self.spoil(number, row.line, self.describe_orphan())
        self.orphan_line = -1
        self.link(number, start, end)
        if self.deal(number).spoiled:
            return 0
        if row.hand.cards[0] > EMPTY_ROW:
            with gil:
                return self.spoil_by(number, row)
        return self.seat(number, start, end)

    cdef inline Py_ssize_t find(self, Py_ssize_t start, uint32_t source) except -1 nogil:
        """The deal of a key that differs from the last row's."""
        cdef Span key = contents(&self.key)
        cdef uint32_t number = self.keys.count
        cdef Py_ssize_t known
        if self.gather:
            known = number_of(&self.keys, key)
            if known == number:
                number = <uint32_t>self.begin(start, source)
                append(&self.deal_by_key, &number, sizeof(number))
            return (<const uint32_t*>self.deal_by_key.data)[known]
        if comes_back(&self.recent, key) and self.comeback is None:
            with gil:
                self.note_comeback(self.hand(start).line)
        return self.begin(start, source)

    cdef inline Py_ssize_t begin(self, Py_ssize_t start, uint32_t source) except -1 nogil:
        cdef Deal deal = Deal(0, <uint32_t>start, <uint32_t>start, 0, 0, source, False)
        append(&self.deals, &deal, sizeof(deal))
        self.deal_count += 1
        return self.deal_count - 1

    cdef inline void link(self, Py_ssize_t number, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        cdef Deal* deal = self.deal(number)
        cdef Py_ssize_t index
        self.step(deal.last)[0] = <uint32_t>(start - deal.last)
        for index in range(start, end):
            self.step(index)[0] = index + 1 < end
        deal.last = <uint32_t>(end - 1)

    cdef int take_orphan(self, Py_ssize_t start, Py_ssize_t end, uint32_t source) except -1 nogil:
        """A row with no readable id spoils the deals on both sides: either may lack its hand.

        Gathered rows have no sides, so there it is a bad deal by itself.
        """
        cdef const HandRow* row = self.hand(start)
        cdef Py_ssize_t number = self.current
        if self.gather or number < 0:
            number = self.begin(start, source)
        if not self.gather:
            self.current, self.orphan_line = number, row.line
        self.link(number, start, end)
        with gil:
            if row.hand.cards[0] > EMPTY_ROW:
                return self.spoil_by(number, row)
            return self.spoil(number, row.line, self.describe_no_key())

    cdef inline int seat(self, Py_ssize_t number, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
        cdef Deal* deal = self.deal(number)
        cdef HandRow* row = self.hand(start)
        cdef int64_t seat = 0
        cdef Py_ssize_t index
        for index in range(start, start if is_stand_in(row) else end):
            row = self.hand(index)
            seat = deal.next_seat + row.hand.seat
            if self.seat_cell >= 0:
                seat = seat_named(cell_at(self.held, row.first_cell + self.seat_cell))
            if not 0 <= seat < self.most_seats or deal.seats_taken >> seat & 1:
                with gil:
                    return self.spoil(number, row.line, self.describe_seat(row, seat))
            row.hand.seat = <uint8_t>seat
            deal.seats_taken |= 1 << seat
            if not take_cards(&deal.cards, row.hand.cards):
                with gil:
                    return self.spoil(number, row.line, self.describe_last(deal, index))
        deal.next_seat = min(max(deal.next_seat + self.seats_to_a_row, seat + 1), MAX_SEATS)
        return 0

    cdef int give(self, Py_ssize_t number, HandRows rows) except -1 nogil:
        """Add a deal to `rows`, by seat, and say whether it is a bad one."""
        cdef Deal* deal = self.deal(number)
        cdef Py_ssize_t index = deal.first
        cdef uint32_t by_seat[MAX_SEATS]
        cdef int seat
        if not (deal.spoiled or deal.cards):
            with gil:
                self.spoil_as_empty(number)
        if deal.spoiled:
            with gil:
                rows.faults.append((self.deals_before + number + 1, *self.faults.pop(number)))
            if not self.mark:
                return True
        while True:
            if deal.spoiled:
                self.give_hand(index, number, rows).hand.cards[0] = BAD_ROW
            elif is_stand_in(self.hand(index)):
                self.rows_without_hands += 1
            else:
                by_seat[self.hand(index).hand.seat] = <uint32_t>index
            if self.step(index)[0] == 0:
                break
            index += self.step(index)[0]
        seat = 0
        while not deal.spoiled and deal.seats_taken >> seat:
            if deal.seats_taken >> seat & 1:
                self.give_hand(by_seat[seat], number, rows)
            seat += 1
        return deal.spoiled

    cdef inline HandRow* give_hand(
        self, Py_ssize_t index, Py_ssize_t number, HandRows rows
    ) except NULL nogil:
        cdef int64_t arrival = self.hands_before + index
        cdef HandRow* row = <HandRow*>reserve(&rows.hands, sizeof(HandRow))
        row[0] = self.hand(index)[0]
        row.first_cell = <uint32_t>rows.copy_cells(self.held, row.first_cell)
        row.deal = self.deals_before + number + 1
        rows.hands.size += sizeof(HandRow)
        append(&rows.arrivals, &arrival, sizeof(arrival))
        return row

    cdef int drop_given(self) except -1:
        """Keep only the deal that is still open, if all before it have been given."""
        cdef bint is_open = self.current >= 0
        if (self.gather and self.key_count) or self.given + is_open != self.deal_count:
            return 0
        cdef Deal* deal = self.deal(self.current) if is_open else NULL
        cdef Py_ssize_t count = count_hands(self.held), first = deal.first if is_open else count
        held, self.held = self.held, HandRows(self.held.width)
        if is_open and deal.spoiled and not self.mark:  # it may go on for ever
            first = deal.first = deal.last
        self.held.extend(held, first)
        if self.held.hands.size + self.held.text.size > DEAL_LIMIT:
            cause = f"the deal spans over {DEAL_LIMIT >> 20} MiB"
            self.spoil(self.current, self.hand(0).line, cause)
        self.faults = {0: fault for fault in self.faults.values()}
        self.steps.size = (count - first) * sizeof(uint32_t)
        self.hands_before += first
        self.deals_before += self.given
        self.given, self.deal_count, self.deals.size = 0, is_open, is_open * sizeof(Deal)
        if is_open:
            memmove(self.steps.data, self.step(first), self.steps.size)
            deal.first, deal.last = 0, <uint32_t>(deal.last - first)
            self.current, self.deal(0)[0] = 0, deal[0]
        return 0

    cdef source(self):
        return self.sources[len(self.sources) - 1]

    cdef int spoil_by(self, Py_ssize_t number, const HandRow* row) except -1:
        return self.spoil(number, row.line, self.row_faults[row.deal])

    cdef int spoil(self, Py_ssize_t number, int64_t line, str cause) except -1:
        if not self.deal(number).spoiled:
            self.deal(number).spoiled = True
            self.faults[number] = (line, f"{self.source().where(line)}: {cause}")
            self.stopped = not self.skip_bad
        return 0

    cdef int spoil_as_empty(self, Py_ssize_t number) except -1:
        cdef Deal* deal = self.deal(number)
        line, deal.spoiled = self.hand(deal.first).line, True
        where = self.sources[deal.source].where(line)
        self.faults[number] = (line, f"{where}: the deal has no hand")
        return 0

    cdef str describe_no_key(self):
        return (
            f"the deal column {self.source().key_name} is empty; each row needs its id, "
            "and a word such as NULL or NA is none"
        )

    cdef int note_comeback(self, int64_t line) except -1:
        key = (<const char*>self.key.data)[:self.key.size].replace(b"\xff", b"+")
        shown = quote(text_of(span_of(key)))
        self.comeback = (
            f"{self.source().where(line)}: {self.source().key_name} {shown} comes back after other "
            "deals, and was read as a new one; if its rows are one deal, the results are wrong "
            f"without {option('gather', True)}"
        )
        return 0

    cdef str describe_orphan(self):
        return f"the bad row on {self.source().place} {self.orphan_line} may be its own"

    cdef str describe_seat(self, const HandRow* row, int64_t seat):
        if self.seat_cell < 0:
            return f"the deal has more than the {self.most_seats} seats that one deck can serve"
        place = f"the seat column {self.source().seat_name}"
        if 0 <= seat < MAX_SEATS:
            return f"{place} gives seat {seat} to two hands"
        text = text_of(cell_at(self.held, row.first_cell + self.seat_cell))
        return f"{place} holds {quote(text)}, and a seat is a number from 0 to {MAX_SEATS - 1}"

    cdef str describe_last(self, const Deal* deal, Py_ssize_t last):
        cdef Held hands[MAX_SEATS]
        cdef Py_ssize_t index = deal.first, count = 0
        while True:
            if not is_stand_in(self.hand(index)):
                hands[count] = self.hand(index).hand
                count += 1
            if index == last:
                return describe_repeat(hands, count, sizeof(Held))
            index += self.step(index)[0]


cdef inline bint is_large(HandRows rows) noexcept nogil:
    return rows.hands.size + rows.bounds.size + rows.text.size >= 2 * BATCH_BYTES


cdef inline Span contents(const Buffer* buffer) noexcept nogil:
    return Span(buffer.data, buffer.data + buffer.size)
