# cython: boundscheck=False, wraparound=False
"""Reads the cells of one row of a grid: its hands, and the text that is carried with them."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from zjh_fast.scan.buffer cimport Buffer, append, reserve
from zjh_fast.text.cards cimport NO_FAULT, Reading, read_usual_hand
from zjh_fast.scan.cells cimport COLUMN_LIMIT, Cell
from zjh_fast.scan.handrows cimport HandRows
from zjh_fast.lookup cimport MAX_SEATS, SUITED_CARDS
from zjh_fast.scan.notation cimport (
    NOT_MET, OUTSIDE_DECK, UNREADABLE, WRONG_COUNT, Held, Notation, Seating
)
from zjh_fast.text.nulls cimport means_nothing
from zjh_fast.text.spans cimport (
    Span,
    is_utf8,
    opens_comment,
    size_of,
    starts_with,
    text_of,
    trimmed,
)

from zjh_fast.errors import quote
from zjh_fast.scan.footers import is_row_count
from zjh_fast.options import option


cdef enum Role:
    UNUSED  # has no name, and must stay empty
    CARDS
    CARRIED
    WATCHED  # carried on a guess, so a hand in it is reported
    UNSEEN  # carried for lack of evidence, so any card in it is reported


@cython.final
cdef class RowReader:
    """Reads rows by a layout, whose columns count from 0."""

    def __cinit__(self, Notation notation not None, layout, bint trim=False):
        self.notation = notation
        self.names = tuple(layout.names)
        self.header = tuple([name.strip() for name in layout.header])
        self.by_content = layout.by_content
        self.trim = trim
        self.odd_deck = notation.deck != ((<uint64_t>1) << SUITED_CARDS) - 1
        self.width, self.seat_count = len(self.names), len(layout.seats)
        self.carried_count = len(layout.carried)
        if max(self.width, self.carried_count) > COLUMN_LIMIT or self.seat_count > MAX_SEATS:
            raise ValueError("the layout has too many columns or seats")
        self.last_key_column = max(layout.deal_columns, default=0)
        for position, column in enumerate(tuple(layout.carried)[:self.carried_count]):
            self.carried[position] = checked(self, column)
            self.roles[column] = CARRIED
            if self.by_content and column not in layout.not_hands:
                self.roles[column] = UNSEEN if column in layout.never_filled else WATCHED
            elif column in layout.never_filled and column not in layout.not_hands:
                self.roles[column] = WATCHED
        for seat, columns in enumerate(tuple(layout.seats)[:self.seat_count]):
            if len(columns) not in (1, 3, 6):
                raise ValueError("a seat has 1, 3 or 6 columns")
            self.seat_widths[seat] = len(columns)
            for position, column in enumerate(tuple(columns)[:6]):
                self.seat_columns[seat][position] = checked(self, column)
                self.roles[column] = CARDS
                if column < len(self.header):
                    self.cells_expected = max(self.cells_expected, column + 1)

    cdef bint holds_cards(self, Py_ssize_t column) noexcept nogil:
        return column < self.width and self.roles[column] == CARDS

    cdef bint read(self, const Cell* cells, Py_ssize_t count, RowReading* row) noexcept nogil:
        """Fill in `row`, and say whether it was sound. It may hold no hands at all."""
        cdef int seat, before
        cdef Py_ssize_t column
        row.seating.count, row.seating.high_ranks, row.trouble = 0, NOT_MET, NO_TROUBLE
        for column in range(self.width, count):
            if size_of(trimmed(cells[column].text)):
                row.trouble, row.column = STRAY_CELL, column
                return False
        for seat in range(self.seat_count):
            before = row.seating.count
            if self.seat_widths[seat] == 1:
                read_hand_cell(self, cells, count, seat, row)
            else:
                read_card_cells(self, cells, count, seat, row)
            if row.trouble != NO_TROUBLE:
                return False
            if self.odd_deck and not self.notation.check_deck(&row.seating, before):
                row.trouble, row.column = BAD_HAND, self.seat_columns[seat][0]
                return False
        for column in range(min(count, self.width)):
            if self.roles[column] != CARDS:
                row.trouble, row.column = check_other(self, column, cells[column].text), column
                if row.trouble != NO_TROUBLE:
                    return False
        return True

    cdef int carry(self, const Cell* cells, Py_ssize_t count, HandRows rows) except -1 nogil:
        cdef Py_ssize_t position
        cdef const Cell* cell
        cdef Span text
        cdef uint32_t end
        for position in range(self.carried_count):
            if self.carried[position] < count:
                cell = &cells[self.carried[position]]
                if cell.quoted:
                    append_unquoted(&rows.text, cell.text)
                else:
                    text = trimmed(cell.text) if self.trim else cell.text
                    append(&rows.text, text.start, size_of(text))
            end = <uint32_t>rows.text.size
            append(&rows.bounds, &end, sizeof(end))
        return 0

    cdef bint is_no_deal(self, const Cell* cells, Py_ssize_t count) except -1:
        """Whether a row with no sound hands is empty, a rule, a footer, a comment or the header."""
        cdef list texts = [text_of(trimmed(cells[column].text)) for column in range(count)]
        if not "".join(texts).strip("-=+:| ") or is_row_count(", ".join(texts)):
            return True
        if not cells[0].quoted and opens_comment(trimmed(cells[0].text)):
            # "#1001" may be an id, but not where a hand should be, nor with none after it.
            if self.holds_cards(0) or count <= min(
                [self.seat_columns[seat][0] for seat in range(self.seat_count)]
            ):
                return True
        return tuple([text.replace('""', '"') for text in texts]) == self.header

    cdef str describe(self, const Cell* cells, Py_ssize_t count, const RowReading* row):
        if row.trouble == NO_TROUBLE:
            texts = [text_of(trimmed(cells[column].text)) for column in range(count)]
            return f"the row {quote(', '.join(filter(None, texts)))} has no hand"
        cdef str text = quote(text_of(trimmed(cell_or_blank(cells, count, row.column))))
        if row.column >= self.width:
            return (
                f"{text} is in cell {row.column + 1}, past the table's {self.width} columns; "
                "a cell that holds the delimiter needs quotes"
            )
        cdef str place = f"column {quote(self.names[row.column])}"
        if not self.header:
            place = f"column {row.column + 1}"
        if row.trouble == BAD_HAND:
            hint = ""
            if self.by_content and self.carried_count and has_no_card(&row.seating):
                hint = f" (if this is no column of hands, name those with {option('hands')})"
            elif self.seat_count > 1 and lists_hands(self, &row.seating):
                hint = f" (beside other hands, a list of hands must be last in {option('hands')})"
            return f"{place}: {self.notation.describe(&row.seating)}{hint}"
        if row.trouble == PART_OF_A_HAND:
            return f"{place}: expected one of a hand's three cards, found {text}"
        if row.trouble == STRAY_HAND:
            return (
                f"{place} was not taken for a column of hands, but holds {text}; "
                f"name the hand columns with {option('hands')}"
            )
        return f"column {row.column + 1} holds {text}, but has no name and was empty at first"


cdef inline bint has_no_card(const Seating* seating) noexcept:
    return seating.flaw != OUTSIDE_DECK and not seating.reading.count


cdef bint lists_hands(RowReader reader, const Seating* seating) noexcept:
    """Whether the cell that is no hand would have been read as several."""
    cdef Seating listed
    if seating.flaw != WRONG_COUNT or not starts_with(trimmed(seating.culprit), b"["):
        return False
    return reader.notation.read_hands(seating.culprit, &listed)


cdef int checked(RowReader reader, Py_ssize_t column) except -1:
    if not 0 <= column < reader.width:
        raise ValueError(f"the layout has no column {column}")
    return column


cdef inline Span cell_or_blank(
    const Cell* cells, Py_ssize_t count, Py_ssize_t column
) noexcept nogil:
    """A row may stop short of its last columns."""
    return cells[column].text if column < count else Span(cells[0].text.end, cells[0].text.end)


cdef inline void read_hand_cell(
    RowReader reader, const Cell* cells, Py_ssize_t count, int seat, RowReading* row
) noexcept nogil:
    cdef Span text = cell_or_blank(cells, count, reader.seat_columns[seat][0])
    cdef Held* hand = &row.seating.hands[row.seating.count]
    cdef Reading reading
    if text.start == text.end:
        return
    row.column = reader.seat_columns[seat][0]
    if reader.notation.numbered or not read_usual_hand(text.start, size_of(text), hand.cards):
        reading = reader.notation.read(text, hand.cards, 3)
        if reader.seat_count == 1 and not (is_sound(reading, 3) and opens_with_card(text)):
            # A grid's only column of hands may hold a whole deal in each cell.
            if not reader.notation.read_hands(text, &row.seating):
                row.trouble = BAD_HAND
            return
        if not is_sound(reading, 3):
            if seat == reader.seat_count - 1 and read_further_seats(reader, text, seat, row):
                return
            if not is_sound(reading, 0):
                blame(row, text, reading)
            return
    hand.seat = seat
    row.seating.count += 1


cdef bint read_further_seats(
    RowReader reader, Span text, int first_seat, RowReading* row
) noexcept nogil:
    """The last of the columns named may hold a list of hands, as after a banker's own."""
    cdef Seating listed
    cdef int index
    if reader.by_content or not starts_with(trimmed(text), b"["):
        return False
    if not reader.notation.read_hands(text, &listed) and listed.flaw != OUTSIDE_DECK:
        return False  # the deck is checked again later
    cdef int seats_left = reader.notation.max_seats - first_seat
    if listed.count and listed.hands[listed.count - 1].seat >= seats_left:
        return False
    for index in range(listed.count):
        listed.hands[index].seat += first_seat
        row.seating.hands[row.seating.count] = listed.hands[index]
        row.seating.count += 1
    return True


cdef inline void read_card_cells(
    RowReader reader, const Cell* cells, Py_ssize_t count, int seat, RowReading* row
) noexcept nogil:
    cdef Held* hand = &row.seating.hands[row.seating.count]
    cdef int position, found = 0, step = reader.seat_widths[seat] // 3
    cdef Py_ssize_t column
    cdef Span text, other
    cdef Reading reading
    for position in range(3):
        column = reader.seat_columns[seat][position * step]
        text = cell_or_blank(cells, count, column)
        if step == 2:
            other = cell_or_blank(cells, count, reader.seat_columns[seat][2 * position + 1])
            text = joined(text, other, row.joined)
        reading = reader.notation.read(text, &hand.cards[position], 1)
        if is_sound(reading, 1):
            found += 1
            continue
        row.column = column
        if reading.fault != NO_FAULT:
            blame(row, text, reading)
            return
        if reading.count:
            row.trouble = PART_OF_A_HAND
            return
    if found == 3:
        hand.seat = seat
        row.seating.count += 1
    elif found:
        row.trouble = PART_OF_A_HAND


cdef Span joined(Span first, Span second, uint8_t* room) noexcept nogil:
    """A rank and a suit from two cells, as one text. One that is too long is left to fail alone."""
    first, second = trimmed(first), trimmed(second)
    if size_of(first) > 2 and starts_with(Span(first.end - 2, first.end), b".0"):  # from a float
        first.end -= 2
    if means_nothing(second) or size_of(first) + size_of(second) >= JOINED_ROOM:
        return first
    memcpy(room, first.start, size_of(first))
    room[size_of(first)] = b" "
    memcpy(room + size_of(first) + 1, second.start, size_of(second))
    return Span(room, room + size_of(first) + 1 + size_of(second))


cdef inline bint is_sound(Reading reading, Py_ssize_t count) noexcept nogil:
    return reading.fault == NO_FAULT and reading.count == count


cdef inline bint opens_with_card(Span text) noexcept nogil:
    """Rather than with a separator, which would make the first seat an empty one."""
    cdef uint8_t first = text.start[0]
    return 0x30 <= first <= 0x39 or 0x61 <= first | 0x20 <= 0x7A or 0xE4 <= first <= 0xE9


cdef inline void blame(RowReading* row, Span text, Reading reading) noexcept nogil:
    row.trouble = BAD_HAND
    row.seating.flaw = WRONG_COUNT if reading.fault == NO_FAULT else UNREADABLE
    row.seating.culprit, row.seating.reading = text, reading


cdef inline Trouble check_other(RowReader reader, Py_ssize_t column, Span text) noexcept nogil:
    """Check a cell that is not meant to hold cards."""
    cdef uint8_t role = reader.roles[column]
    cdef uint8_t cards[3]
    cdef Reading reading
    cdef bint is_id = may_be_id(text)
    if role == UNUSED:
        return STRAY_CELL if size_of(trimmed(text)) else NO_TROUBLE
    if not is_id and not is_utf8(text):
        return UNDECODABLE
    if role == CARRIED or (role == WATCHED and is_id):
        return NO_TROUBLE
    if role == WATCHED and not reader.notation.numbered and is_short_name(text):
        return NO_TROUBLE
    reading = reader.notation.read(text, cards, 3)
    if reading.fault != NO_FAULT or reading.count == 0:
        return NO_TROUBLE
    if reading.count % 3 == 0 or (role == UNSEEN and not reader.notation.numbered):
        return STRAY_HAND
    return NO_TROUBLE


cdef inline bint may_be_id(Span text) noexcept nogil:
    """Such as "H123", "2c3d4c" or "1-2-3", which read as hands by chance."""
    cdef const uint8_t* at = text.start
    if at < text.end and 0x61 <= at[0] | 0x20 <= 0x7A:
        at += 1
    while at < text.end and (0x2D <= at[0] <= 0x39 or 0x61 <= at[0] | 0x20 <= 0x66):
        at += 1
    return at == text.end


cdef inline bint is_short_name(Span text) noexcept nogil:
    """Too short for three cards in words, yet with a letter that only words have."""
    if size_of(text) >= 15:
        return False
    while text.start < text.end:
        if text.start[0] in b"efgilmnopuvwxyz":
            return True
        text.start += 1
    return False


cdef inline int append_unquoted(Buffer* buffer, Span text) except -1 nogil:
    cdef uint8_t* out = reserve(buffer, size_of(text))
    while text.start < text.end:
        out[0] = text.start[0]
        text.start += 2 if out[0] == b'"' else 1
        out += 1
    buffer.size = out - buffer.data
    return 0
