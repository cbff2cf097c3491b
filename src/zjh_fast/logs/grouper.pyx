# cython: boundscheck=False, wraparound=False, cdivision=True
"""Joins rows into deals by their ids, and gives the hands their seats."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from zjh_fast.columns.values cimport LIST, NOTHING, Value, as_python
from zjh_fast.logs.batch cimport BATCH_ROWS, Batch, line_of, value_at
from zjh_fast.logs.buffer cimport Buffer, append, reserve
from zjh_fast.logs.copies cimport RowCopies
from zjh_fast.logs.hands cimport (
    BAD_ROW, EMPTY_ROW, SHIFTED_ROW, Hand, Hands, count_of, describe_repeat, hands_in, is_stand_in,
    item_for, take_cards,
)
from zjh_fast.logs.keys cimport MISSING, SOUND, add_to_key, seat_in
from zjh_fast.logs.textset cimport TextSet, bytes_held, free_texts, number_of
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.text.spans cimport Span, same

from zjh_fast.logs.deal_faults import DealFaults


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
    `error` is raised for a fault that leaves every deal in doubt. An audit gives `copies`: then a
    row that comes again is dropped, and a deal's empty rows follow its hands, as stand-ins.
    """

    cdef bint gather, mark
    cdef object error
    cdef RowCopies copies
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
    cdef Buffer places  # of uint32_t: where each hand that is being given is held

    # These describe the batch in hand.
    cdef Batch batch
    cdef object words
    cdef dict row_faults
    cdef Buffer key_columns  # of Py_ssize_t
    cdef Py_ssize_t seat_column, seats_to_a_row, most_seats
    cdef Py_ssize_t unended_row  # the last, if the text stops at the end of its id; else -1

    def __cinit__(self, *, bint gather, bint mark, error, RowCopies copies=None):
        self.copies = copies
        self.gather, self.mark, self.error = gather, mark, error
        self.batches, self.faults = [], {}
        self.current = self.orphan_line = -1
        reserve(&self.held, 0)
        reserve(&self.deals, 0)
        reserve(&self.key, 0)
        reserve(&self.current_key, 0)
        reserve(&self.key_columns, 0)

    def __dealloc__(self):
        free(self.held.data)
        free(self.deals.data)
        free(self.key.data)
        free(self.current_key.data)
        free(self.deal_by_key.data)
        free(self.key_columns.data)
        free(self.places.data)
        free_texts(&self.keys)

    @property
    def size(self):
        """The bytes that it holds, without those of the batches."""
        return self.held.size + self.deals.size + self.deal_by_key.size + bytes_held(&self.keys)

    def push(self, Hands hands not None, layout, Py_ssize_t most_seats):
        """Take the hands of one batch, which still has the columns of `layout`."""
        cdef const Hand* rows = hands_in(hands)
        cdef Py_ssize_t start = 0, end, count = count_of(hands), held_before = self.held_count
        cdef uint32_t batch = len(self.batches)
        (self.batch,) = hands.batches
        if self.batch.ranked == NULL or self.held_count + count >= 1 << 32:
            raise ValueError("the batch has no ranking, or too many hands are held")
        self.batches.append(self.batch)
        self.row_faults = {deal: message for deal, _, message in hands.faults}
        self.follow(layout, most_seats)
        with nogil:
            while start < count:
                end = start + 1
                while end < count and rows[end].row == rows[start].row:
                    end += 1
                self.take_row(rows + start, end - start, batch)
                start = end
        if self.held_count == held_before:  # no hand names it
            self.batches.pop()

    def release(self, bint is_last, bint in_input_order=False):
        """Yield the deals that are known to be whole, and forget them.

        With `in_input_order`, all the faults come first, and then the hands as their rows lay.
        """
        cdef Py_ssize_t whole = self.deal_count if is_last or self.current < 0 else self.current
        cdef bint may_grow = self.gather and (self.keys.count or self.current >= 0) and not is_last
        if whole == 0 or may_grow:
            return
        cdef Py_ssize_t count = self.held_count
        if whole < self.deal_count:
            count = self.deal(whole).first
        batches = tuple(self.batches)
        order = self.order_by_deal(whole, count)
        cdef Py_ssize_t deal = 0, at = 0
        cdef Hands hands
        while deal < whole:
            hands = Hands(batches)
            self.collect(hands, <const uint32_t*><char*>order, &deal, &at, whole)
            if in_input_order:
                self.take_back(hands)
            yield hands  # even with nothing in it, so that Ctrl-C is heard
        at = 0
        while in_input_order and at < count:
            hands = Hands(batches)
            at = self.copy_judged(hands, at, count)
            yield hands
        self.forget(whole, count)

    cdef int follow(self, layout, Py_ssize_t most_seats) except -1:
        """Note the columns of the batch in hand."""
        cdef Py_ssize_t column, last_row = self.batch.length - 1
        self.words = DealFaults(layout, self.error)
        self.key_columns.size, self.seats_to_a_row = 0, len(layout.seats)
        for column in layout.deal_columns:
            append(&self.key_columns, &column, sizeof(column))
        self.seat_column = -1 if layout.seat_column is None else layout.seat_column
        self.most_seats = MAX_SEATS if self.seat_column >= 0 else min(most_seats, MAX_SEATS)
        self.unended_row, column = -1, max(layout.deal_columns, default=0) + 1
        if self.batch.is_unended and value_at(self.batch, column, max(last_row, 0)).kind == NOTHING:
            self.unended_row = last_row
        return 0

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
        cdef bint is_audited = self.copies is not None and has_key and hands.cards[0] <= EMPTY_ROW
        if is_audited and self.orphan_line < 0 and self.copies.is_copy(
            hands, count, number, deal.cards, deal.lay_apart, &self.held
        ):
            return 0
        # One row is enough to name a deal that has no hand.
        if self.mark or is_audited or deal.size == 0 or not (deal.is_spoiled or is_stand_in(hands)):
            append(&self.held, hands, count * sizeof(Hand))
            for at in range(first, first + count):
                self.hand(at).deal, self.hand(at).batch = number, batch
            deal.size, self.held_count = deal.size + count, first + count
            if is_audited and is_stand_in(hands):
                self.hand(first).seat = deal.next_seat
        cdef bint is_bad = hands.cards[0] > EMPTY_ROW or not has_key or self.orphan_line >= 0
        if is_bad and not deal.is_spoiled:
            with gil:
                self.spoil(number, hands, self.cause(hands, has_key))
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
                    self.refuse_key(row, column[0])
            column += 1
        # The id of such a row may be some other cell, or the start of a longer id.
        if row.cards[0] == SHIFTED_ROW or (row.cards[0] == BAD_ROW and row.row == self.unended_row):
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
                raise self.words.lost_id(self.cause(row, False))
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
                    return self.refuse_seat(number, hands + at, seat)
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
        Py_ssize_t whole,
    ) except -1:
        """Add and judge the next deals that begin in one input. `number` and `at` move on."""
        cdef Py_ssize_t batch = self.hand(order[at[0]]).batch
        origin = self.batches[batch].origin
        self.places.size = 0
        while number[0] < whole and count_of(hands) < HANDS_AT_ONCE:
            batch = self.hand(order[at[0]]).batch
            if self.batches[batch].origin is not origin:
                break
            with nogil:
                while number[0] < whole and self.hand(order[at[0]]).batch == batch:
                    self.give(hands, number[0], order + at[0])
                    at[0] += self.deal(number[0]).size
                    number[0] += 1
        with nogil:
            hands.judge()
        return 0

    cdef inline int give(
        self, Hands hands, Py_ssize_t number, const uint32_t* order
    ) except -1 nogil:
        """Add one deal's hands, by seat."""
        cdef Deal* deal = self.deal(number)
        cdef uint32_t by_seat[MAX_SEATS]
        cdef Py_ssize_t at
        cdef int seat = 0
        if deal.is_spoiled or not (deal.cards or self.copies is not None):
            with gil:
                self.report(hands, number, self.hand(order[0]))
            for at in range(deal.size if self.mark else 0):
                self.give_hand(hands, order[at]).cards[0] = BAD_ROW
            return 0
        for at in range(deal.size):
            if not is_stand_in(self.hand(order[at])):
                by_seat[self.hand(order[at]).seat] = order[at]
        while deal.seats_taken >> seat:
            if deal.seats_taken >> seat & 1:
                self.give_hand(hands, by_seat[seat])
            seat += 1
        for at in range(deal.size if self.copies is not None else 0):
            if is_stand_in(self.hand(order[at])):
                self.give_hand(hands, order[at])
        return 0

    cdef inline Hand* give_hand(self, Hands hands, uint32_t place) except NULL nogil:
        cdef Hand* hand = <Hand*>reserve(&hands.buffer, sizeof(Hand))
        hand[0] = self.hand(place)[0]
        hand.deal += self.deals_before + 1
        hands.buffer.size += sizeof(Hand)
        append(&self.places, &place, sizeof(place))
        return hand

    cdef void take_back(self, Hands hands) noexcept:
        """Move judged hands back to their places, where a negative deal marks them."""
        cdef const uint32_t* places = <const uint32_t*>self.places.data
        cdef Py_ssize_t at
        with nogil:
            for at in range(count_of(hands)):
                self.hand(places[at])[0] = hands_in(hands)[at]
                self.hand(places[at]).deal *= -1
        hands.buffer.size = 0

    cdef Py_ssize_t copy_judged(self, Hands hands, Py_ssize_t at, Py_ssize_t count) except -1:
        """Add the next hands that `take_back` has marked."""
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
        if self.copies is not None:
            self.copies.forget()
        self.faults = {0: fault for fault in self.faults.values()}
        self.deals_before, self.current = self.deals_before + whole, self.deal_count - 1
        return 0

    cdef int report(self, Hands hands, Py_ssize_t number, const Hand* first) except -1:
        cdef Batch batch = self.batches[first.batch]
        line = line_of(batch, first.row)
        empty = line, f"{batch.origin.where(line)}: the deal has no hand"
        hands.faults.append((self.deals_before + number + 1, *self.faults.pop(number, empty)))
        return 0

    cdef str cause(self, const Hand* row, bint has_key):
        if row.cards[0] > EMPTY_ROW:
            return self.row_faults[row.deal]
        if not has_key:
            return f"{self.where(row)}: {self.words.empty_id()}"
        cause = self.words.after_lost_id(self.batch.origin.place, self.orphan_line)
        return f"{self.where(row)}: {cause}"

    cdef int spoil(self, Py_ssize_t number, const Hand* hand, str message) except -1:
        self.deal(number).is_spoiled = True
        self.faults[number] = (line_of(self.batch, hand.row), message)
        return 0

    cdef int clash(self, Py_ssize_t number, const Hand* hand, str cause) except -1:
        """A card or a seat that repeats far apart is more likely to be an id that is used again."""
        if self.deal(number).lay_apart:
            raise self.words.reused_ids(f"{self.where(hand)}: {cause}")
        return self.spoil(number, hand, f"{self.where(hand)}: {cause}")

    cdef int refuse_key(self, const Hand* row, Py_ssize_t column) except -1:
        value = as_python(value_at(self.batch, column, row.row))
        raise self.words.unusable_id(self.where(row), column, value)

    cdef int refuse_seat(self, Py_ssize_t number, const Hand* hand, int64_t seat) except -1:
        if self.seat_column < 0:
            return self.clash(number, hand, self.words.too_many_seats(self.most_seats))
        if 0 <= seat < MAX_SEATS:
            return self.clash(number, hand, self.words.seat_taken(seat))
        cause = self.words.not_a_seat(as_python(self.seat_value(hand)), MAX_SEATS - 1)
        return self.spoil(number, hand, f"{self.where(hand)}: {cause}")

    cdef str describe_last(self, Py_ssize_t number, const Hand* last):
        """Name the card that the last hand repeats. Those before it have a seat each."""
        cdef Hand hands[MAX_SEATS]
        cdef const Hand* hand = self.hand(self.deal(number).first)
        cdef Py_ssize_t count = 0
        while hand <= last:
            if hand.deal == number and not is_stand_in(hand):
                hands[count] = hand[0]
                count += 1
            hand += 1
        return describe_repeat(hands, count)

    cdef str where(self, const Hand* hand):
        return self.batch.origin.where(line_of(self.batch, hand.row))


cdef inline Span contents(const Buffer* buffer) noexcept nogil:
    return Span(buffer.data, buffer.data + buffer.size)
