# cython: boundscheck=False, wraparound=False, cdivision=True
"""Joins rows into deals by their ids, and gives the hands their seats."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from zjh_fast.columns.values cimport LIST, Value, as_python
from zjh_fast.logs.batch cimport BATCH_ROWS, Batch, line_of, value_at
from zjh_fast.logs.buffer cimport Buffer, append, reserve
from zjh_fast.logs.hands cimport (
    BAD_ROW, EMPTY_ROW, SHIFTED_ROW, Hand, Hands, count_of, describe_repeat, hands_in, is_stand_in,
    item_for, take_cards,
)
from zjh_fast.logs.keys cimport MISSING, NESTED, SOUND, add_to_key, seat_in
from zjh_fast.logs.textset cimport TextSet, bytes_held, free_texts, number_of
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.text.spans cimport Span, same

from zjh_fast.errors import quote
from zjh_fast.options import option


cdef enum:
    HANDS_AT_ONCE = 4 * BATCH_ROWS

cdef struct Deal:
    uint64_t cards
    uint32_t seats_taken
    uint32_t first, size  # of the hands that are held for it; they need not be adjacent
    uint8_t next_seat
    uint8_t is_spoiled
    uint8_t lay_apart


@cython.final
cdef class Grouper:
    """Takes the row kernel's hands, and gives whole deals that are judged.

    Rows with one id are a deal while they are adjacent or, with `gather`, wherever they lie; then
    nothing comes out before the end. With `mark`, the rows of a bad deal come out as stand-ins.
    `error` is raised for a fault that leaves every deal in doubt.
    """

    cdef bint gather, mark
    cdef object error
    cdef Buffer held, deals  # of Hand, whose `deal` counts among those held, and of Deal
    cdef Py_ssize_t held_count, deal_count
    cdef int64_t deals_before
    cdef list batches
    cdef readonly dict faults  # by deal held: the line and the message
    cdef Py_ssize_t current  # the deal of the last row with an id, or -1
    cdef Buffer key, current_key
    cdef TextSet keys
    cdef Buffer deal_by_key  # of uint32_t
    cdef int64_t orphan_line  # of the row before, if its deal is unknown; else -1

    # These describe the batch in hand.
    cdef Batch batch
    cdef object layout
    cdef dict row_faults
    cdef Buffer key_columns  # of Py_ssize_t
    cdef Py_ssize_t seat_column, seats_to_a_row, most_seats

    def __cinit__(self, *, bint gather, bint mark, error):
        self.gather, self.mark, self.error = gather, mark, error
        self.batches, self.faults = [], {}
        self.current = self.orphan_line = -1
        reserve(&self.held, 0)
        reserve(&self.deals, 0)
        reserve(&self.key, 0)
        reserve(&self.current_key, 0)

    def __dealloc__(self):
        free(self.held.data)
        free(self.deals.data)
        free(self.key.data)
        free(self.current_key.data)
        free(self.deal_by_key.data)
        free(self.key_columns.data)
        free_texts(&self.keys)

    @property
    def size(self):
        """The bytes that it holds, without those of the batches."""
        return self.held.size + self.deals.size + self.deal_by_key.size + bytes_held(&self.keys)

    def push(self, Hands hands not None, layout, Py_ssize_t most_seats):
        """Take the hands of one batch, which still has the columns of `layout`."""
        cdef const Hand* rows = hands_in(hands)
        cdef Py_ssize_t column, start = 0, end, count = count_of(hands)
        (self.batch,), self.layout = hands.batches, layout
        if self.batch.ranked == NULL or self.held_count + count >= 1 << 32:
            raise ValueError("the batch has no ranking, or too many hands are held")
        self.batches.append(self.batch)
        self.row_faults = {deal: message for deal, _, message in hands.faults}
        self.key_columns.size, self.seats_to_a_row = 0, len(layout.seats)
        for column in layout.deal_columns:
            append(&self.key_columns, &column, sizeof(column))
        self.seat_column = -1 if layout.seat_column is None else layout.seat_column
        self.most_seats = MAX_SEATS if self.seat_column >= 0 else min(most_seats, MAX_SEATS)
        cdef uint32_t batch = len(self.batches) - 1
        with nogil:
            while start < count:
                end = start + 1
                while end < count and rows[end].row == rows[start].row:
                    end += 1
                self.take_row(rows + start, end - start, batch)
                start = end

    def release(self, bint is_last, bint in_input_order=False):
        """Yield the deals that are known to be whole, and forget them."""
        cdef Py_ssize_t whole = self.deal_count if is_last or self.current < 0 else self.current
        cdef Py_ssize_t count = self.held_count
        if whole < self.deal_count:
            count = self.deal(whole).first
        if self.gather and (self.keys.count or self.current >= 0) and not is_last:
            return
        batches = tuple(self.batches)
        order = self.order_by_deal(whole, count)
        cdef Py_ssize_t deal = 0, at = 0
        cdef Hands hands
        cdef list faults = []
        while deal < whole:
            hands = Hands(batches)
            self.collect(hands, <const uint32_t*><char*>order, &deal, &at, whole, in_input_order)
            if in_input_order:
                faults += hands.faults
            else:
                yield hands
        at = 0
        while in_input_order and (faults or at < count):
            hands = Hands(batches)
            hands.faults, faults = faults, []
            at = self.copy_judged(hands, at, count)
            yield hands
        self.forget(whole, count)

    cdef inline Deal* deal(self, Py_ssize_t number) noexcept nogil:
        return <Deal*>self.deals.data + number

    cdef inline Hand* hand(self, Py_ssize_t index) noexcept nogil:
        return <Hand*>self.held.data + index

    cdef int take_row(self, const Hand* hands, Py_ssize_t count, uint32_t batch) except -1 nogil:
        cdef Py_ssize_t number, at, first = self.held_count
        cdef bint has_key = self.key_columns.size == 0 or self.read_key(hands)
        if self.key_columns.size == 0:
            number, self.current = self.begin(), -1
        elif not has_key:
            number = self.adopt(hands)
        elif self.current >= 0 and same(contents(&self.key), contents(&self.current_key)):
            number = self.current
        else:
            number = self.current = self.find()
            self.key, self.current_key = self.current_key, self.key
        cdef Deal* deal = self.deal(number)
        # One row is enough to name a deal that has no hand.
        if self.mark or deal.size == 0 or not (deal.is_spoiled or is_stand_in(hands)):
            append(&self.held, hands, count * sizeof(Hand))
            for at in range(first, first + count):
                self.hand(at).deal, self.hand(at).batch = number, batch
            deal.size, self.held_count = deal.size + count, first + count
        cdef bint is_bad = hands.cards[0] > EMPTY_ROW or not has_key or self.orphan_line >= 0
        if is_bad and not deal.is_spoiled:
            with gil:
                self.spoil_by(number, hands, has_key)
        self.orphan_line = -1 if has_key or self.gather else line_of(self.batch, hands.row)
        if deal.is_spoiled:
            return 0
        return self.seat(number, self.hand(first), 0 if is_stand_in(hands) else count)

    cdef inline int read_key(self, const Hand* row) except -1 nogil:
        """Fill in `key`, and say whether the row's id is known."""
        cdef const Py_ssize_t* column = <const Py_ssize_t*>self.key_columns.data
        cdef int outcome
        self.key.size = 0
        while <const uint8_t*>column < self.key_columns.data + self.key_columns.size:
            outcome = add_to_key(&self.key, value_at(self.batch, column[0], row.row))
            if outcome == MISSING:
                return False
            if outcome != SOUND:
                with gil:
                    self.refuse_key(row, column[0], outcome)
            column += 1
        if row.cards[0] == SHIFTED_ROW:  # its id may be some other cell
            return same(contents(&self.key), contents(&self.current_key))
        return True

    cdef inline Py_ssize_t find(self) except -1 nogil:
        """The deal of an id that differs from the last row's."""
        cdef uint32_t number, known = self.keys.count
        if not self.gather:
            return self.begin()
        number = number_of(&self.keys, contents(&self.key))
        if number == known:
            number = self.begin()
            append(&self.deal_by_key, &number, sizeof(number))
            return number
        number = (<const uint32_t*>self.deal_by_key.data)[number]
        self.deal(number).lay_apart = True
        return number

    cdef inline Py_ssize_t begin(self) except -1 nogil:
        cdef Deal deal = Deal(0, 0, self.held_count, 0, 0, False, False)
        append(&self.deals, &deal, sizeof(deal))
        self.deal_count += 1
        return self.deal_count - 1

    cdef Py_ssize_t adopt(self, const Hand* row) except -1 nogil:
        """The deal that a row with no id spoils. Any gathered deal might have lost its hand."""
        if self.gather and row.cards[0] != EMPTY_ROW:
            with gil:
                raise self.error(
                    f"{self.cause(row, False)}. Any deal may have lost this row's hand, so none "
                    f"can be judged; mend the row or, if each deal's rows are adjacent, give "
                    f"{option('gather', False)}"
                )
        if self.gather or self.current < 0:
            self.current_key.size = 0
            self.current = self.begin()
        return self.current

    cdef inline int seat(self, Py_ssize_t number, Hand* hands, Py_ssize_t count) except -1 nogil:
        cdef Deal* deal = self.deal(number)
        cdef int64_t seat = 0
        cdef Py_ssize_t at
        for at in range(count):
            seat = deal.next_seat + hands[at].seat
            if self.seat_column >= 0:
                seat = seat_in(self.seat_value(hands + at))
            if not 0 <= seat < self.most_seats or deal.seats_taken >> seat & 1:
                with gil:
                    return self.clash(number, hands + at, self.describe_seat(hands + at, seat))
            hands[at].seat = seat
            deal.seats_taken |= 1 << seat
            if not take_cards(&deal.cards, hands[at].cards):
                with gil:
                    return self.clash(number, hands + at, self.describe_last(number, hands + at))
        deal.next_seat = min(max(deal.next_seat + self.seats_to_a_row, seat + 1), MAX_SEATS)
        return 0

    cdef inline const Value* seat_value(self, const Hand* hand) noexcept nogil:
        cdef const Value* value = value_at(self.batch, self.seat_column, hand.row)
        return item_for(hand, value, &self.batch.nothing) if value.kind == LIST else value

    cdef bytearray order_by_deal(self, Py_ssize_t whole, Py_ssize_t count):
        """The places of the first `count` hands as uint32, in the order of their deals."""
        cdef bytearray places = bytearray(count * sizeof(uint32_t))
        cdef uint32_t* order = <uint32_t*><char*>places
        cdef Py_ssize_t at, start = 0
        cdef Deal* deal
        with nogil:
            for at in range(whole):
                self.deal(at).first = start
                start += self.deal(at).size
            for at in range(count):
                deal = self.deal(self.hand(at).deal)
                order[deal.first] = at
                deal.first += 1
        return places

    cdef int collect(
        self, Hands hands, const uint32_t* order, Py_ssize_t* number, Py_ssize_t* at,
        Py_ssize_t whole, bint is_kept,
    ) except -1:
        """Add and judge the next deals that begin in one input. `is_kept` notes the results."""
        cdef Buffer places = Buffer(NULL, 0, 0)
        cdef Py_ssize_t index, batch = self.hand(order[at[0]]).batch
        origin = self.batches[batch].origin
        try:
            while number[0] < whole and count_of(hands) < HANDS_AT_ONCE:
                batch = self.hand(order[at[0]]).batch
                if self.batches[batch].origin is not origin:
                    break
                with nogil:
                    while number[0] < whole and self.hand(order[at[0]]).batch == batch:
                        self.give(hands, number[0], order + at[0], &places)
                        at[0] += self.deal(number[0]).size
                        number[0] += 1
            with nogil:
                hands.judge()
                for index in range(count_of(hands) if is_kept else 0):
                    self.hand((<uint32_t*>places.data)[index])[0] = hands_in(hands)[index]
                    self.hand((<uint32_t*>places.data)[index]).deal *= -1
        finally:
            free(places.data)
        return 0

    cdef inline int give(
        self, Hands hands, Py_ssize_t number, const uint32_t* order, Buffer* places
    ) except -1 nogil:
        """Add one deal's hands, by seat, and note the place at which each is held."""
        cdef Deal* deal = self.deal(number)
        cdef uint32_t by_seat[MAX_SEATS]
        cdef Py_ssize_t at
        cdef int seat = 0
        if deal.is_spoiled or not deal.cards:
            with gil:
                self.report(hands, number, self.hand(order[0]))
            for at in range(deal.size if self.mark else 0):
                self.give_hand(hands, order[at], places).cards[0] = BAD_ROW
            return 0
        for at in range(deal.size):
            if not is_stand_in(self.hand(order[at])):
                by_seat[self.hand(order[at]).seat] = order[at]
        while deal.seats_taken >> seat:
            if deal.seats_taken >> seat & 1:
                self.give_hand(hands, by_seat[seat], places)
            seat += 1
        return 0

    cdef inline Hand* give_hand(
        self, Hands hands, uint32_t place, Buffer* places
    ) except NULL nogil:
        cdef Hand* hand = <Hand*>reserve(&hands.buffer, sizeof(Hand))
        hand[0] = self.hand(place)[0]
        hand.deal += self.deals_before + 1
        hands.buffer.size += sizeof(Hand)
        append(places, &place, sizeof(place))
        return hand

    cdef Py_ssize_t copy_judged(self, Hands hands, Py_ssize_t at, Py_ssize_t count) except -1:
        """Add the next hands that `collect` has judged, which it marks by a negative deal."""
        with nogil:
            while at < count and count_of(hands) < HANDS_AT_ONCE:
                if self.hand(at).deal < 0:
                    append(&hands.buffer, self.hand(at), sizeof(Hand))
                    hands_in(hands)[count_of(hands) - 1].deal *= -1
                at += 1
        return at

    cdef int forget(self, Py_ssize_t whole, Py_ssize_t count) except -1:
        """Keep only the deal that is still open, if there is one, and the batches that it needs."""
        cdef Py_ssize_t at
        cdef dict needed = {}
        self.held_count, self.deal_count = self.held_count - count, self.deal_count - whole
        self.held.size = self.held_count * sizeof(Hand)
        self.deals.size = self.deal_count * sizeof(Deal)
        memmove(self.held.data, self.hand(count), self.held.size)
        memmove(self.deals.data, self.deal(whole), self.deals.size)
        for at in range(self.held_count):
            self.hand(at).deal = self.deal(0).first = 0
            self.hand(at).batch = needed.setdefault(self.hand(at).batch, len(needed))
        self.batches = [self.batches[number] for number in needed]
        self.faults = {0: fault for fault in self.faults.values()}
        self.deals_before, self.current = self.deals_before + whole, self.deal_count - 1
        return 0

    cdef int report(self, Hands hands, Py_ssize_t number, const Hand* first) except -1:
        cdef Batch batch = self.batches[first.batch]
        line = line_of(batch, first.row)
        empty = line, f"{batch.origin.where(line)}: the deal has no hand"
        hands.faults.append((self.deals_before + number + 1, *self.faults.pop(number, empty)))
        return 0

    cdef int spoil_by(self, Py_ssize_t number, const Hand* row, bint has_key) except -1:
        self.deal(number).is_spoiled = True
        self.faults[number] = (line_of(self.batch, row.row), self.cause(row, has_key))
        return 0

    cdef str cause(self, const Hand* row, bint has_key):
        if row.cards[0] > EMPTY_ROW:
            return self.row_faults[row.deal]
        if has_key:
            before = f"{self.batch.origin.place} {self.orphan_line}"
            return f"{self.where(row)}: the bad row on {before} may belong to this deal"
        return (
            f"{self.where(row)}: the deal column {self.key_name()} is empty; each row needs its "
            "id, and a word such as NULL or NA is none"
        )

    cdef int clash(self, Py_ssize_t number, const Hand* hand, tuple fault) except -1:
        """A card or a seat that repeats far apart is more likely to be an id that is used again."""
        cause, is_repeat = fault
        if is_repeat and self.deal(number).lay_apart:
            raise self.error(
                f"{self.where(hand)}: {cause}, in a deal whose rows lie apart. If the ids in "
                f"{self.key_name()} are used again, name more columns, as in "
                f"{option('deal_column', 'room+game')}; or if each deal's rows are adjacent, give "
                f"{option('gather', False)}"
            )
        self.deal(number).is_spoiled = True
        self.faults[number] = (line_of(self.batch, hand.row), f"{self.where(hand)}: {cause}")
        return 0

    cdef int refuse_key(self, const Hand* row, Py_ssize_t column, int outcome) except -1:
        shown = quote(as_python(value_at(self.batch, column, row.row)))
        opening = f"{self.where(row)}: the deal column {quote(self.layout.names[column])} holds"
        if outcome == NESTED:
            raise self.error(f"{opening} {shown}, and not one id; write a record for each row")
        raise self.error(
            f"{opening} {shown}, a long id that a spreadsheet or a float has rounded, so different "
            "deals may share it; export the log again with the ids as text"
        )

    cdef tuple describe_seat(self, const Hand* hand, int64_t seat):
        if self.seat_column < 0:
            return f"the deal has more than the {self.most_seats} seats that one deck can serve", 1
        place = f"the seat column {quote(self.layout.names[self.seat_column])}"
        if 0 <= seat < MAX_SEATS:
            return f"{place} gives seat {seat} to two hands", True
        shown = quote(as_python(self.seat_value(hand)))
        return f"{place} holds {shown}, and a seat is a number from 0 to {MAX_SEATS - 1}", False

    cdef tuple describe_last(self, Py_ssize_t number, const Hand* last):
        cdef Hand hands[MAX_SEATS]
        cdef const Hand* hand = self.hand(self.deal(number).first)
        cdef Py_ssize_t count = 0
        while hand <= last:
            if hand.deal == number and not is_stand_in(hand):
                hands[count] = hand[0]
                count += 1
            hand += 1
        return describe_repeat(hands, count), True

    cdef str where(self, const Hand* hand):
        return self.batch.origin.where(line_of(self.batch, hand.row))

    cdef str key_name(self):
        return quote("+".join([self.layout.names[column] for column in self.layout.deal_columns]))


cdef inline Span contents(const Buffer* buffer) noexcept nogil:
    return Span(buffer.data, buffer.data + buffer.size)
