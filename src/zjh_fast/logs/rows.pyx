# cython: boundscheck=False, wraparound=False, cdivision=True
"""The row kernel: reads the hands in each row of a batch, by a layout, whatever the source."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from zjh_fast.columns.values cimport LIST, NOTHING, TEXT, Value, span_in
from zjh_fast.logs.batch cimport Batch, line_of, value_at
from zjh_fast.logs.buffer cimport Buffer, append, reserve
from zjh_fast.logs.hands cimport (
    BAD_ROW, EMPTY_ROW, NO_ITEM, SHIFTED_ROW, Hand, Hands, describe_repeat, take_cards
)
from zjh_fast.logs.notation cimport Notation, Seating
from zjh_fast.logs.seats cimport A_HAND, NO_HAND, NOT_A_HAND, PART_OF_A_HAND, HandReader
from zjh_fast.logs.strays cimport (
    FOR_CARDS, FOR_HANDS, FOR_HANDS_BUT_IDS, NO_SEARCH, Inspector, Search
)
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.text.cards cimport read_usual_hand
from zjh_fast.text.characters cimport is_digit, is_letter
from zjh_fast.text.spans cimport Span, hash_at, opens_comment, size_of, starts_with, trimmed


cdef enum Trouble:
    NO_TROUBLE
    BAD_HAND
    MISSING_CARD
    TOO_MANY_SEATS
    IMPOSSIBLE_CARD
    STRAY_CELL
    STRAY_HAND
    UNDECODABLE
    SAVED_GAME
    MISFIT_LIST

cdef struct Seat:
    int width  # a cell for the hand, for each card, or for each rank and suit; 0 if it has none
    int columns[6]
    bint is_listed  # each of its cells is a list with an item for each player

# A column beside the hands.
cdef struct Other:
    Py_ssize_t column
    Search search
    bint by_item, is_unused

cdef struct Row:
    Py_ssize_t number
    Hand* hands  # with room for MAX_SEATS and one more
    int count, seats
    int first_listed, listed  # the seats that the last list of hands filled
    Trouble trouble
    Py_ssize_t column  # where the trouble is

# As `Trouble` has them.
TROUBLES = (
    "no_hand", "bad_hand", "missing_card", "too_many_seats", "impossible_card", "stray_cell",
    "stray_hand", "undecodable", "saved_game", "misfit_list",
)
cdef dict SEARCHES = {
    "carried": NO_SEARCH, "unused": NO_SEARCH, "ids": FOR_HANDS_BUT_IDS, "watched": FOR_HANDS,
    "items": FOR_HANDS_BUT_IDS, "unseen": FOR_CARDS,
}


@cython.final
cdef class RowKernel:
    """Makes a deal of each row. A row with no sound hand gets a stand-in.

    `explain(batch, row, trouble, column, detail)` returns the message for such a row, or None if
    it is no deal at all, as a ruled line is not. If the layout has a deal column, a row that is
    only empty is no fault. One thread at a time may use the kernel.
    """

    cdef Notation notation
    cdef HandReader reader
    cdef Inspector inspector
    cdef object explain
    cdef Seat seats[MAX_SEATS]
    cdef int seat_count
    cdef Buffer others, split  # of Other, and of Py_ssize_t
    cdef Py_ssize_t width, last_key_column
    cdef bint is_lines
    cdef public int64_t deal  # the number of the last one

    def __cinit__(self, Notation notation not None, layout, explain):
        cdef Other other
        cdef Py_ssize_t column
        self.notation, self.explain = notation, explain
        self.reader, self.inspector = HandReader(notation), Inspector(notation)
        self.width, self.is_lines = len(layout.names), layout.is_lines
        self.last_key_column = max(layout.deal_columns, default=-1)
        reserve(&self.others, 0)
        for columns in layout.seats:
            self.add_seat(tuple(columns), layout.listed)
        for column, role in layout.roles.items():
            other = Other(self.checked(column), SEARCHES[role], role == "items", role == "unused")
            append(&self.others, &other, sizeof(other))
        for column in sorted(layout.split):
            self.checked(column)
            append(&self.split, &column, sizeof(column))

    def __dealloc__(self):
        free(self.others.data)
        free(self.split.data)

    cdef int add_seat(self, tuple columns, listed) except -1:
        cdef Seat* seat = &self.seats[self.seat_count]
        if len(columns) not in (0, 1, 3, 6) or self.seat_count == MAX_SEATS:
            raise ValueError(f"a layout has at most {MAX_SEATS} seats, of 1, 3 or 6 columns")
        for at, column in enumerate(columns):
            seat.columns[at] = self.checked(column)
        seat.width, seat.is_listed = len(columns), bool(columns) and columns[0] in listed
        self.seat_count += 1
        return 0

    cdef Py_ssize_t checked(self, Py_ssize_t column) except -1:
        if not 0 <= column < self.width:
            raise ValueError(f"the layout has no column {column}")
        return column

    def read(self, Batch batch not None):
        """Return the batch's hands, which are not yet judged."""
        cdef Hands hands = Hands((batch,))
        cdef Row row
        cdef Py_ssize_t at
        cdef list complaints = sorted(batch.complaints, reverse=True)
        cdef Py_ssize_t next_complaint = complaints.pop() if complaints else -1
        row.number = 0
        with nogil:
            reserve(&hands.buffer, (batch.length * self.seat_count + 2 * MAX_SEATS) * sizeof(Hand))
            while row.number < batch.length:
                if self.is_lines and not self.notation.numbered:
                    row.number = self.read_tidy_lines(batch, row.number, &hands.buffer)
                    if row.number == batch.length:
                        break
                row.hands = <Hand*>reserve(&hands.buffer, (MAX_SEATS + 1) * sizeof(Hand))
                self.deal += 1
                if row.number == next_complaint:
                    with gil:
                        next_complaint = complaints.pop() if complaints else -1
                        self.refuse(hands, &row, batch.complaints[row.number])
                elif not (self.read_row(batch, &row) and row.count):
                    self.pass_over(hands, batch, &row)
                for at in range(row.count):
                    row.hands[at].batch, row.hands[at].row = 0, row.number
                    row.hands[at].deal, row.hands[at].entry = self.deal, 0
                hands.buffer.size += row.count * sizeof(Hand)
                row.number += 1
        return hands

    cdef Py_ssize_t read_tidy_lines(self, Batch batch, Py_ssize_t row, Buffer* out) except -1 nogil:
        """Take lines like "As Kh Qd, 2c 3d 5h" while they last, and return the first other row."""
        cdef const Value* line
        cdef const uint8_t* at
        cdef const uint8_t* end
        cdef Hand* hand
        cdef uint64_t dealt, absent = ~self.notation.deck
        cdef uint8_t cards[3]
        cdef uint8_t seat
        while row < batch.length - batch.is_unended:  # such a line may have a complaint
            line = value_at(batch, 0, row)
            if line.kind != TEXT:
                break
            at, end, dealt, seat = line.content.text, line.content.text + line.size, absent, 0
            hand = <Hand*>reserve(out, MAX_SEATS * sizeof(Hand))
            # No card repeats, so there are at most MAX_SEATS hands.
            while end - at >= 8 and read_usual_hand(at, 8, cards) and take_cards(&dealt, cards):
                hand[seat] = Hand(
                    [cards[0], cards[1], cards[2]], seat, seat, 0, 0, 0, row, self.deal + 1
                )
                seat, at = seat + 1, at + 8
                if end - at < 9 or at[0] not in b",;|\t ":
                    break
                at += 1 + (at[1] == b" ")
            if at != end or seat == 0:
                break
            out.size += seat * sizeof(Hand)
            self.deal += 1
            row += 1
        return row

    cdef inline int read_row(self, Batch batch, Row* row) except -1 nogil:
        """Fill in the row, and say whether it is sound. It may hold no hands at all."""
        cdef uint64_t dealt = ~self.notation.deck
        cdef Py_ssize_t column
        cdef int at
        row.count = row.seats = row.first_listed = row.listed = 0
        row.trouble = NO_TROUBLE
        for column in range(self.width, batch.width):
            if is_filled(value_at(batch, column, row.number)):
                return fail(row, STRAY_CELL, column)
        for at in range(self.seat_count):
            if not self.read_seat(batch, &self.seats[at], row):
                return False
        if not self.check_others(batch, row):
            return False
        for at in range(row.count):
            if not take_cards(&dealt, row.hands[at].cards):
                row.count = at + 1
                return fail(row, IMPOSSIBLE_CARD, 0)
        return self.split.size == 0 or row.count == 0 or self.find_items(batch, row)

    cdef inline int read_seat(self, Batch batch, const Seat* seat, Row* row) except -1 nogil:
        cdef const Value* cells[6]
        cdef uint8_t* cards = row.hands[row.count].cards
        cdef int at, found
        if seat.width == 0:
            return self.take_seat(row, NO_HAND)
        row.column = seat.columns[0]
        cells[0] = value_at(batch, row.column, row.number)
        if self.is_lines:
            return self.read_line(cells[0], row)
        if seat.width == 1 and not (seat.is_listed and cells[0].kind == LIST):
            if cells[0].kind == TEXT and cells[0].size == 8 and not self.notation.numbered:
                if read_usual_hand(cells[0].content.text, 8, cards):
                    return self.take_seat(row, A_HAND)
            found = self.reader.read_quickly(cells[0], cards)
            if found == NOT_A_HAND:
                return self.read_odd(cells[0], row)
            return self.take_seat(row, found)
        for at in range(1, seat.width):
            cells[at] = value_at(batch, seat.columns[at], row.number)
        if seat.is_listed and cells[0].kind == LIST:
            found = self.read_listed(cells, seat.width, &batch.nothing, row)
        else:
            found = self.take_seat(row, self.reader.read_cells(cells, seat.width, cards))
        if not found and seat.width > 1:
            row.column = seat.columns[self.reader.part]
        return found

    cdef int read_odd(self, const Value* value, Row* row) except -1 nogil:
        """Read a cell that is not plainly one hand. It may be a list of hands, or a whole deal."""
        cdef Row before = row[0]
        cdef bint is_list_text = value.kind == TEXT and starts_with(trimmed(span_in(value)), b"[")
        if value.kind == LIST:
            if self.read_listed(&value, 1, NULL, row) or row.trouble == TOO_MANY_SEATS:
                return row.trouble == NO_TROUBLE
            row[0] = before
        elif self.seat_count == 1 or is_list_text or value.kind != TEXT:
            return self.read_several(value, row)
        return self.take_seat(row, self.reader.read_one(value, row.hands[row.count].cards))

    cdef int read_listed(
        self, const Value** lists, int width, const Value* nothing, Row* row
    ) except -1 nogil:
        """Read a hand for each item, from one list of hands or from a list for each card."""
        cdef const Value* cells[6]
        cdef uint8_t* cards
        cdef Py_ssize_t item
        cdef int at, found
        row.first_listed, row.listed = row.seats, min(lists[0].size, MAX_SEATS + 1)
        for item in range(row.listed):
            cards = row.hands[row.count].cards
            for at in range(width):
                cells[at] = nothing
                if lists[at].kind == LIST and item < lists[at].size:
                    cells[at] = lists[at].content.items + item
            if width == 1:
                found = self.reader.read_one(cells[0], cards)
            else:
                found = self.reader.read_cells(cells, width, cards)
            if not self.take_seat(row, found):
                return False
        return lists[0].size <= MAX_SEATS or fail(row, TOO_MANY_SEATS, row.column)

    cdef int read_line(self, const Value* line, Row* row) except -1 nogil:
        cdef Value cards = line[0]
        if line.kind == TEXT:
            cards.size = size_of(without_comment(span_in(line), self.notation))
        return self.read_several(&cards, row)

    cdef int read_several(self, const Value* value, Row* row) except -1 nogil:
        cdef const Seating* seating = &self.reader.seating
        cdef int at
        if not self.reader.read_several(value):
            return fail(row, BAD_HAND, row.column)
        row.first_listed = row.seats
        for at in range(seating.count):
            row.seats = row.first_listed + seating.hands[at].seat
            memcpy(row.hands[row.count].cards, seating.hands[at].cards, 3)
            if not self.take_seat(row, A_HAND):
                return False
        row.seats += seating.count == 0
        row.listed = row.seats - row.first_listed
        return True

    cdef inline bint take_seat(self, Row* row, int found) noexcept nogil:
        """Give the next seat to the hand that has just been read, or leave it empty."""
        if found == A_HAND:
            if row.seats >= self.notation.max_seats:
                return fail(row, TOO_MANY_SEATS, row.column)
            row.hands[row.count].seat = row.hands[row.count].item = row.seats
            row.count += 1
        elif found != NO_HAND:
            return fail(row, MISSING_CARD if found == PART_OF_A_HAND else BAD_HAND, row.column)
        row.seats += 1
        return True

    cdef inline int check_others(self, Batch batch, Row* row) except -1 nogil:
        cdef const Other* other = <const Other*>self.others.data
        cdef const Value* value
        cdef Py_ssize_t at
        cdef int cards, found, loose_cards = 0
        while <const uint8_t*>other < self.others.data + self.others.size:
            value, cards = value_at(batch, other.column, row.number), 0
            if other.is_unused and is_filled(value):
                return fail(row, STRAY_CELL, other.column)
            if other.by_item and value.kind == LIST:
                for at in range(value.size):
                    found = self.inspector.cards_in(value.content.items + at, other.search)
                    cards = max(cards, found)
            elif value.size:
                cards = self.inspector.cards_in(value, other.search)
            loose_cards += cards if cards >= 3 or other.search == FOR_CARDS else 0
            if self.inspector.met_saved_game:
                self.inspector.met_saved_game = self.inspector.met_undecodable = False
                return fail(row, SAVED_GAME, other.column)
            if self.inspector.met_undecodable:
                self.inspector.met_undecodable = False
                return fail(row, UNDECODABLE, other.column)
            if loose_cards >= 3:
                return fail(row, STRAY_HAND, other.column)
            other += 1
        return True

    cdef bint find_items(self, Batch batch, Row* row) noexcept nogil:
        """The lists to split have an item for each listed seat, each seat or each hand."""
        cdef const Py_ssize_t* column = <const Py_ssize_t*>self.split.data
        cdef const Value* value
        cdef int64_t size = -1
        cdef int at, item
        while <const uint8_t*>column < self.split.data + self.split.size:
            value = value_at(batch, column[0], row.number)
            if value.kind == LIST and value.size and value.size != size:
                if size >= 0 or <int>value.size not in (row.listed, row.seats, row.count):
                    return fail(row, MISFIT_LIST, column[0])
                size = value.size
            column += 1
        for at in range(row.count):
            item = row.hands[at].seat - row.first_listed
            if size == row.listed:
                row.hands[at].item = item if 0 <= item < size else NO_ITEM
            elif size != row.seats:
                row.hands[at].item = at
        return True

    cdef int pass_over(self, Hands hands, Batch batch, Row* row) except -1 nogil:
        """Deal with a row that has a fault, or no hand."""
        if row.trouble == NO_TROUBLE and self.last_key_column >= 0 and is_ordinary(batch, row):
            return stand_in(row, EMPTY_ROW)
        cdef Row rest = row[0]  # a marked row is carried too, so it must hold no save
        if not self.check_others(batch, &rest) and rest.trouble == SAVED_GAME:
            row[0] = rest
        with gil:
            return self.report(hands, batch, row)

    cdef int report(self, Hands hands, Batch batch, Row* row) except -1:
        detail = None
        cdef const uint8_t* last = row.hands[max(row.count - 1, 0)].cards
        cdef uint64_t deck = self.notation.deck
        if row.trouble == BAD_HAND:
            detail = self.notation.describe(&self.reader.seating)
        elif row.trouble == MISFIT_LIST:
            detail = row.seats
        elif row.trouble == IMPOSSIBLE_CARD:
            if deck >> last[0] & deck >> last[1] & deck >> last[2] & 1:
                detail = describe_repeat(row.hands, row.count)
            else:
                detail = self.notation.describe_outsider(last)
        column = row.column if row.trouble else 0
        message = self.explain(batch, row.number, TROUBLES[row.trouble], column, detail)
        if message is None:
            self.deal, row.count = self.deal - 1, 0
        elif row.trouble == NO_TROUBLE and self.last_key_column >= 0:
            stand_in(row, EMPTY_ROW)
        else:
            self.refuse(hands, row, message)
            is_short = value_at(batch, self.width - 1, row.number).kind == NOTHING
            if (row.trouble == STRAY_CELL and self.last_key_column > 0) or (
                row.trouble == STRAY_HAND and is_short and batch.origin.kind == "grid"
            ):
                stand_in(row, SHIFTED_ROW)
        return 0

    cdef int refuse(self, Hands hands, Row* row, str message) except -1:
        cdef Batch batch = hands.batches[0]
        line = line_of(batch, row.number)
        hands.faults.append((self.deal, line, f"{batch.origin.where(line)}: {message}"))
        return stand_in(row, BAD_ROW)


cdef inline bint fail(Row* row, Trouble trouble, Py_ssize_t column) noexcept nogil:
    row.trouble, row.column = trouble, column
    return False


cdef inline int stand_in(Row* row, uint8_t kind) noexcept nogil:
    row.hands[0] = Hand([kind, kind, kind], 0, NO_ITEM, 0, 0, 0, 0, 0)
    row.count = 1
    return 0


cdef inline bint is_filled(const Value* value) noexcept nogil:
    return value.kind != NOTHING and (value.kind != TEXT or size_of(trimmed(span_in(value))))


cdef inline bint is_ordinary(Batch batch, const Row* row) noexcept nogil:
    """Whether a row is plainly no ruled line, comment or footer, which saves asking Python."""
    cdef const Value* first = value_at(batch, 0, row.number)
    if first.kind != TEXT:
        return first.kind != NOTHING
    if first.size == 0 or value_at(batch, 1, row.number).size == 0:
        return False
    cdef uint8_t byte = first.content.text[0]
    return is_digit(byte) or is_letter(byte) or 0xE4 <= byte <= 0xE9


cdef Span without_comment(Span line, Notation notation) noexcept nogil:
    """A comment opens the line or follows a space. `#12 As Kh Qd` has a label, and no comment."""
    cdef Span rest = line
    while rest.start < rest.end and not (rest.start[0] in (0x23, 0xEF) and hash_at(rest)):
        rest.start += 1
    cdef Span before = Span(line.start, rest.start)
    if not opens_comment(rest) or (size_of(trimmed(before)) and trimmed(before).end == before.end):
        return line
    rest.start += hash_at(rest)
    if size_of(trimmed(before)) == 0 and size_of(rest) and is_digit(rest.start[0]):
        if notation.count(rest) < 0 and notation.holds_hand(rest):
            return line
    return before
