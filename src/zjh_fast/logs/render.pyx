# cython: boundscheck=False, wraparound=False, cdivision=True
"""Writes judged hands as CSV or JSON Lines, from ready-made fragments."""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.ref cimport Py_DECREF
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove

from zjh_fast.columns.values cimport INTEGER, NOTHING, TEXT, Value, span_in
from zjh_fast.logs.batch cimport Batch
from zjh_fast.logs.buffer cimport Buffer, append, reserve
from zjh_fast.logs.escaping cimport append_csv, append_json
from zjh_fast.logs.hands cimport (
    NO_RESULT, WIN, Hand, Hands, batch_of, carried, count_of, hands_in, sort_cards
)
from zjh_fast.logs.shown cimport show, show_json
from zjh_fast.lookup cimport MAX_CARDS, MAX_SEATS, MAX_STRENGTH, category_of, strength_of
from zjh_fast.text.spans cimport Span, span_of


# A fragment is copied with its padding, which is quicker than copying its exact size.
cdef enum:
    NARROW = 16  # enough for CSV
    WIDE = 64
    FRAGMENTS_IN_A_ROW = 9

cdef struct Fragment:
    uint8_t text[WIDE]
    Py_ssize_t size

cdef struct Fragments:
    Fragment opening
    Fragment seats[MAX_SEATS]
    Fragment cards[MAX_CARDS]
    Fragment categories[6]
    Fragment results[4]
    Fragment closing
    uint8_t two_digits[100][2]
    uint8_t strengths[MAX_STRENGTH + 1][4]

# A row's opening, up to the last two digits of its deal: it changes once in a hundred deals.
cdef struct Counter:
    int64_t hundreds
    Fragment prefix


@cython.final
cdef class Text:
    """UTF-8 that can be read as a buffer."""

    cdef Buffer buffer

    def __dealloc__(self):
        free(self.buffer.data)

    def is_ascii(self):
        cdef uint8_t bits = 0
        cdef Py_ssize_t at
        with nogil:
            for at in range(self.buffer.size):
                bits |= self.buffer.data[at]
        return bits < 0x80

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.buffer.data, self.buffer.size, True, flags)
        Py_DECREF(None)  # which Cython had put in `view.obj`


@cython.final
cdef class Renderer:
    """Writes a row for each hand. One thread at a time may use it.

    `results` are the words for a win, a tie and a loss. `cards` has a text for each of the 54 ids,
    and `columns` a name for each carried column. In JSON, the values are texts unless `typed`.
    """

    cdef bint json, typed
    cdef bint is_wide  # some fragment is longer than NARROW
    cdef Fragments fragments
    cdef Buffer key_sizes  # of Py_ssize_t
    cdef Buffer keys  # what precedes each further column, end to end
    cdef Py_ssize_t width
    cdef Buffer shown

    def __cinit__(self, cards, categories, results, columns, bint json=False, bint typed=False):
        self.json, self.typed = json, typed
        for name in columns:
            self.add_column(name)
        self.fill_fragments(results)
        self.fill_hands(cards, categories)
        self.is_wide = not self.is_narrow()
        reserve(&self.shown, 0)

    def __dealloc__(self):
        free(self.key_sizes.data)
        free(self.keys.data)
        free(self.shown.data)

    def render(self, Hands hands not None):
        """Return the hands' rows as UTF-8."""
        cdef Text text = Text()
        with nogil:
            if self.width or self.is_wide:
                write_rows(self, hands, &text.buffer, self.is_wide)
            else:
                write_bare_rows(&self.fragments, hands, &text.buffer)
        return text

    cdef int add_column(self, str name) except -1:
        cdef Py_ssize_t size = -self.keys.size
        cdef bytes encoded = name.encode()
        append(&self.keys, b",", 1)
        if self.json:
            append_json(&self.keys, span_of(encoded))
            append(&self.keys, b":", 1)
        size += self.keys.size
        self.width += 1
        return append(&self.key_sizes, &size, sizeof(size))

    cdef int fill_fragments(self, results) except -1:
        cdef Fragments* to = &self.fragments
        cdef int index
        closing = "}\n" if self.json else "\n"
        ending = "" if self.width else closing
        fill(&to.opening, '{"deal":' if self.json else "")
        fill(&to.closing, closing)
        for index in range(MAX_SEATS):
            fill(&to.seats[index], f',"seat":{index},"hand":"' if self.json else f",{index},")
        fill(&to.results[<int>NO_RESULT], (',"result":null' if self.json else ",") + ending)
        for index in range(3):
            word = f'"result":"{results[index]}"' if self.json else results[index]
            fill(&to.results[<int>WIN + index], f",{word}{ending}")
        for index in range(100):
            to.two_digits[index][0] = 0x30 + index // 10
            to.two_digits[index][1] = 0x30 + index % 10
        return 0

    cdef int fill_hands(self, cards, categories) except -1:
        cdef Fragments* to = &self.fragments
        cdef int index
        for index in range(MAX_CARDS):
            fill(&to.cards[index], f"{cards[index]} ")
        for index in range(6):
            kind = categories[index]
            text = f'","category":"{kind}","strength":' if self.json else f",{kind},"
            fill(&to.categories[index], text)
        for index in range(MAX_STRENGTH + 1):
            put_number(to.strengths[index], index)
        return 0

    cdef bint is_narrow(self):
        cdef Fragments* made = &self.fragments
        sizes = [made.cards[card].size for card in range(MAX_CARDS)]
        sizes += [made.categories[category].size for category in range(6)]
        sizes += [made.results[result].size for result in range(4)]
        return not self.json and max(sizes) <= NARROW

    cdef int write_carried(self, Buffer* out, Batch batch, const Hand* hand) except -1 nogil:
        cdef const Py_ssize_t* key_sizes = <const Py_ssize_t*>self.key_sizes.data
        cdef const uint8_t* key = self.keys.data
        cdef Py_ssize_t column
        cdef const Value* value
        for column in range(self.width):
            value = carried(batch, hand, column)
            if not self.json:
                append(out, b",", 1)
                if value.kind == INTEGER:
                    show(out, value)
                elif value.kind != NOTHING:
                    self.write_as_text(out, value)
                continue
            append(out, key, key_sizes[column])
            key += key_sizes[column]
            if self.typed or column >= batch.width or batch.columns[column] == NULL:
                show_json(out, value, True)
            else:
                self.write_as_text(out, value)
        memcpy(reserve(out, 2), self.fragments.closing.text, 2)
        out.size += self.fragments.closing.size
        return 0

    cdef inline int write_as_text(self, Buffer* out, const Value* value) except -1 nogil:
        cdef Span text
        if value.kind == TEXT:
            text = span_in(value)
        else:
            self.shown.size = 0
            show(&self.shown, value)
            text = Span(self.shown.data, self.shown.data + self.shown.size)
        return append_json(out, text) if self.json else append_csv(out, text)


def csv_cell(str text not None):
    """`text` as a carried cell is written in CSV."""
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef bytes encoded = text.encode()
    try:
        append_csv(&out, span_of(encoded))
        return (<const char*>out.data)[:out.size]
    finally:
        free(out.data)


cdef int write_bare_rows(const Fragments* fragments, Hands judged, Buffer* out) except -1 nogil:
    """Narrow rows that carry nothing, in a loop whose every value stays in a register."""
    cdef const Hand* hand = hands_in(judged)
    cdef const Hand* last = hand + count_of(judged)
    cdef Counter counter
    cdef uint8_t* end = reserve(out, count_of(judged) * FRAGMENTS_IN_A_ROW * NARROW + 2 * WIDE)
    counter.hundreds = -100
    while hand < last:
        end = put_results(end, fragments, &counter, hand, False)
        hand += 1
    out.size = end - out.data
    return 0


cdef int write_rows(
    Renderer renderer, Hands judged, Buffer* out, bint is_wide
) except -1 nogil:
    cdef const Fragments* fragments = &renderer.fragments
    cdef const Hand* hands = hands_in(judged)
    cdef Py_ssize_t at, count = count_of(judged), room = (FRAGMENTS_IN_A_ROW + 2) * WIDE
    cdef Py_ssize_t carried_at = 0, carried_size = 0
    cdef Counter counter
    cdef uint8_t* end = reserve(out, count * (48 + 80 * is_wide + 8 * renderer.width) + room)
    counter.hundreds = -100
    for at in range(count):
        if end + room + carried_size > out.data + out.capacity:
            out.size = end - out.data
            end = reserve(out, room + carried_size)
        end = put_results(end, fragments, &counter, hands + at, is_wide)
        if renderer.width == 0 or hands[at].entry == 0:
            continue
        if carried_size and is_like_the_last(hands + at, <Batch>batch_of(judged, hands + at)):
            memmove(end, out.data + carried_at, NARROW)
            if carried_size > NARROW:
                memcpy(end, out.data + carried_at, carried_size)
            end += carried_size
        else:
            carried_at = out.size = end - out.data
            renderer.write_carried(out, <Batch>batch_of(judged, hands + at), hands + at)
            carried_size, end = out.size - carried_at, out.data + out.size
    out.size = end - out.data
    return 0


cdef inline bint is_like_the_last(const Hand* hand, Batch batch) noexcept nogil:
    """Whether the hand carries the same values as the one before it."""
    return hand.row == (hand - 1).row and hand.batch == (hand - 1).batch and not batch.has_split


cdef inline uint8_t* put_results(
    uint8_t* out, const Fragments* fragments, Counter* counter, const Hand* hand, bint is_wide
) noexcept nogil:
    """Every size is loaded before the first store, which later loads might have to wait for."""
    cdef unsigned cards[3]
    sort_cards(hand, cards)
    if hand.entry == 0:  # a stand-in has no row
        return out
    cdef unsigned strength = strength_of(hand.entry)
    cdef const Fragment* seat = &fragments.seats[hand.seat]
    cdef const Fragment* high = &fragments.cards[cards[0]]
    cdef const Fragment* middle = &fragments.cards[cards[1]]
    cdef const Fragment* low = &fragments.cards[cards[2]]
    cdef const Fragment* category = &fragments.categories[category_of(hand.entry)]
    cdef const Fragment* result = &fragments.results[hand.result]
    cdef Py_ssize_t high_at = seat.size, middle_at = high_at + high.size
    cdef Py_ssize_t low_at = middle_at + middle.size, category_at = low_at + low.size - 1
    cdef Py_ssize_t strength_at = category_at + category.size
    cdef Py_ssize_t digits = 1 + (strength > 9) + (strength > 99) + (strength > 999)
    cdef Py_ssize_t size = strength_at + digits + result.size
    out = put_deal(out, fragments, counter, hand.deal, is_wide)
    copy_padded(out, seat, is_wide)
    copy_padded(out + high_at, high, is_wide)
    copy_padded(out + middle_at, middle, is_wide)
    copy_padded(out + low_at, low, is_wide)
    copy_padded(out + category_at, category, is_wide)
    memcpy(out + strength_at, fragments.strengths[strength], 4)
    copy_padded(out + strength_at + digits, result, is_wide)
    return out + size


cdef inline uint8_t* put_deal(
    uint8_t* out, const Fragments* fragments, Counter* counter, int64_t deal, bint is_wide
) noexcept nogil:
    cdef Fragment* prefix = &counter.prefix
    if <uint64_t>(deal - counter.hundreds) >= 100:
        if not 100 <= deal < <int64_t>10_000_000_000_000_000:
            return put_number(put(out, &fragments.opening), deal)
        counter.hundreds, counter.prefix = deal - deal % 100, fragments.opening
        prefix.size = put_number(prefix.text + prefix.size, deal // 100) - prefix.text
    cdef const uint8_t* last_digits = fragments.two_digits[deal - counter.hundreds]
    cdef Py_ssize_t size = prefix.size
    copy_padded(out, prefix, is_wide)
    memcpy(out + size, last_digits, 2)
    return out + size + 2


cdef inline void copy_padded(uint8_t* out, const Fragment* fragment, bint is_wide) noexcept nogil:
    memcpy(out, fragment.text, NARROW)
    if is_wide:
        memcpy(out + NARROW, fragment.text + NARROW, WIDE - NARROW)


cdef int fill(Fragment* fragment, str text) except -1:
    cdef bytes encoded = text.encode()
    if len(encoded) > WIDE:
        raise ValueError(f"{text!r} is too long a word")
    memcpy(fragment.text, <const char*>encoded, len(encoded))
    fragment.size = len(encoded)
    return 0


cdef inline uint8_t* put(uint8_t* out, const Fragment* fragment) noexcept nogil:
    memcpy(out, fragment.text, WIDE)
    return out + fragment.size


cdef uint8_t* put_number(uint8_t* out, uint64_t number) noexcept nogil:
    cdef int size = 1, at
    cdef uint64_t rest = number
    while rest >= 10:
        rest //= 10
        size += 1
    for at in range(size - 1, -1, -1):
        out[at] = 0x30 + number % 10
        number //= 10
    return out + size
