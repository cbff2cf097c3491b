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
    cdef Py_ssize_t padding  # NARROW or WIDE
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
        self.padding = NARROW if self.is_narrow() else WIDE
        reserve(&self.shown, 0)

    def __dealloc__(self):
        free(self.key_sizes.data)
        free(self.keys.data)
        free(self.shown.data)

    def render(self, Hands hands not None):
        """Return the hands' rows as a memoryview of UTF-8."""
        cdef Text text = Text()
        cdef Py_ssize_t at
        with nogil:
            for at in range(count_of(hands)):
                if hands_in(hands)[at].entry == 0:
                    with gil:
                        raise ValueError("a row holds no hand that has been judged")
            if self.padding == NARROW:
                write_rows(self, hands, &text.buffer, NARROW)
            else:
                write_rows(self, hands, &text.buffer, WIDE)
        return memoryview(text)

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


cdef inline int write_rows(
    Renderer renderer, Hands judged, Buffer* out, Py_ssize_t padding
) except -1 nogil:
    """Inlined once for each `padding`, so that every copy has a constant size."""
    cdef const Fragments* fragments = &renderer.fragments
    cdef const Hand* hands = hands_in(judged)
    cdef Py_ssize_t at, count = count_of(judged), room = (FRAGMENTS_IN_A_ROW + 2) * WIDE
    cdef Py_ssize_t carried_at = 0, carried_size = 0
    cdef Counter counter
    cdef uint8_t* end = reserve(out, count * (3 * padding + 8 * renderer.width) + room)
    counter.hundreds = -100
    for at in range(count):
        if end + room + carried_size > out.data + out.capacity:
            out.size = end - out.data
            end = reserve(out, room + carried_size)
        end = put_results(end, fragments, &counter, hands + at, padding)
        if renderer.width == 0:
            continue
        if at and is_like_the_last(hands + at, <Batch>batch_of(judged, hands + at)):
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
    uint8_t* out, const Fragments* fragments, Counter* counter, const Hand* hand, Py_ssize_t padding
) noexcept nogil:
    """Every size is loaded before the first store, which later loads might have to wait for."""
    cdef unsigned cards[3]
    sort_cards(hand, cards)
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
    out = put_deal(out, fragments, counter, hand.deal, padding)
    memcpy(out, seat.text, padding)
    memcpy(out + high_at, high.text, padding)
    memcpy(out + middle_at, middle.text, padding)
    memcpy(out + low_at, low.text, padding)
    memcpy(out + category_at, category.text, padding)
    memcpy(out + strength_at, fragments.strengths[strength], 4)
    memcpy(out + strength_at + digits, result.text, padding)
    return out + size


cdef inline uint8_t* put_deal(
    uint8_t* out, const Fragments* fragments, Counter* counter, int64_t deal, Py_ssize_t padding
) noexcept nogil:
    cdef Fragment* prefix = &counter.prefix
    if <uint64_t>(deal - counter.hundreds) >= 100:
        if not 100 <= deal < <int64_t>10_000_000_000_000_000:
            return put_number(put(out, &fragments.opening), deal)
        counter.hundreds, counter.prefix = deal - deal % 100, fragments.opening
        prefix.size = put_number(prefix.text + prefix.size, deal // 100) - prefix.text
    cdef const uint8_t* last_digits = fragments.two_digits[deal - counter.hundreds]
    cdef Py_ssize_t size = prefix.size
    memcpy(out, prefix.text, padding)
    memcpy(out + size, last_digits, 2)
    return out + size + 2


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
