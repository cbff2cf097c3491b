# cython: boundscheck=False, wraparound=False, cdivision=True
"""Evaluates scanned hands and writes them as CSV or JSON Lines, from ready-made fragments.

Judging and writing are separate passes. Where a row goes then waits on no table lookup, and the
processor can work on many rows at once.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from zjh_fast.scan.buffer cimport Buffer, append, reserve
from zjh_fast.scan.escaping cimport append_csv, append_json
from zjh_fast.evaluator cimport Evaluator
from zjh_fast.scan.handrows cimport (
    ABSENT, AS_JSON, HandRow, HandRows, cell_at, count_hands, opens_with
)
from zjh_fast.scan.verdicts cimport ALONE, WIN, Verdict, judge
from zjh_fast.lookup cimport MAX_CARDS, MAX_SEATS, MAX_STRENGTH, category_of, strength_of
from zjh_fast.text.spans cimport Span, size_of, span_of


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
cdef class Renderer:
    """Writes a row for each hand. One thread at a time may use it.

    `results` are the words for a win, a tie and a loss. `cards` has a text for each of the 54 ids,
    and `columns` a name for each of the carried cells that are to be written.
    """

    cdef Evaluator evaluator
    cdef bint json
    cdef Py_ssize_t padding  # NARROW or WIDE
    cdef Fragments fragments
    cdef Buffer key_sizes  # of Py_ssize_t
    cdef Buffer keys  # what precedes each further column, end to end
    cdef Py_ssize_t width
    cdef Buffer verdicts
    cdef Buffer carried  # the further columns of each row of the batch, as written
    cdef bytearray out

    def __cinit__(
        self, Evaluator evaluator not None, cards, categories, results, columns, bint json=False
    ):
        self.evaluator, self.json, self.out = evaluator, json, bytearray()
        for name in columns:
            self.add_column(name)
        self.fill_fragments(results)
        self.fill_hands(cards, categories)
        self.padding = NARROW if self.is_narrow() else WIDE

    def __dealloc__(self):
        free(self.key_sizes.data)
        free(self.keys.data)
        free(self.verdicts.data)
        free(self.carried.data)

    def render(self, HandRows rows not None):
        """The rows as UTF-8, in memory that the next call will use again."""
        if rows.width < self.width:
            raise ValueError(f"the rows carry {rows.width} columns, not {self.width}")
        cdef Py_ssize_t size = 2 * WIDE
        with nogil:
            if judge(self.evaluator, rows, &self.verdicts):
                with gil:
                    raise ValueError("a row holds no hand of this ranking")
            size += count_hands(rows) * FRAGMENTS_IN_A_ROW * self.padding
            if self.width:
                size += self.write_carried(rows)
        if len(self.out) < size:
            self.out = bytearray(2 * size)
        view = memoryview(self.out)  # which also keeps it from being resized
        cdef uint8_t* out = <uint8_t*><char*>self.out
        with nogil:
            if self.padding == NARROW:
                size = write_rows(self, rows, out, NARROW)
            else:
                size = write_rows(self, rows, out, WIDE)
        return view[:size]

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
        fill(&to.results[ALONE], (',"result":null' if self.json else ",") + ending)
        for index in range(3):
            word = f'"result":"{results[index]}"' if self.json else results[index]
            fill(&to.results[WIN + index], f",{word}{ending}")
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

    cdef Py_ssize_t write_carried(self, HandRows rows) except -1 nogil:
        """Fill in `carried`, once for each row of the input, and return what its hands take."""
        cdef const HandRow* hands = <const HandRow*>rows.hands.data
        cdef Verdict* verdicts = <Verdict*>self.verdicts.data
        cdef Py_ssize_t index, start = 0, total = 0
        self.carried.size = 0
        for index in range(count_hands(rows)):
            if index == 0 or hands[index].first_cell != hands[index - 1].first_cell:
                start = self.carried.size
                self.write_cells(rows, hands[index].first_cell)
            verdicts[index].carried_size = <uint32_t>(self.carried.size - start)
            total += verdicts[index].carried_size
        memset(reserve(&self.carried, WIDE), 0, WIDE)
        return total

    cdef inline int write_cells(self, HandRows rows, Py_ssize_t first_cell) except -1 nogil:
        cdef const Py_ssize_t* key_sizes = <const Py_ssize_t*>self.key_sizes.data
        cdef const uint8_t* key = self.keys.data
        cdef Py_ssize_t column
        cdef Span cell
        for column in range(self.width):
            cell = cell_at(rows, first_cell + column)
            if self.json:
                append(&self.carried, key, key_sizes[column])
                key += key_sizes[column]
            else:
                append(&self.carried, b",", 1)
            if opens_with(cell, ABSENT):
                append(&self.carried, b"null", 4 if self.json else 0)
            elif not self.json:
                append_csv(&self.carried, cell)
            elif opens_with(cell, AS_JSON):
                append(&self.carried, cell.start + 1, size_of(cell) - 1)
            else:
                append_json(&self.carried, cell)
        memcpy(reserve(&self.carried, 2), self.fragments.closing.text, 2)
        self.carried.size += self.fragments.closing.size
        return 0


def csv_cell(str text not None):
    """`text` as a carried cell is written in CSV."""
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef bytes encoded = text.encode()
    try:
        append_csv(&out, span_of(encoded))
        return (<const char*>out.data)[:out.size]
    finally:
        free(out.data)


cdef inline Py_ssize_t write_rows(
    Renderer renderer, HandRows rows, uint8_t* start, Py_ssize_t padding
) noexcept nogil:
    """Inlined once for each `padding`, so that every copy has a constant size."""
    cdef const Fragments* fragments = &renderer.fragments
    cdef const HandRow* hands = <const HandRow*>rows.hands.data
    cdef const Verdict* verdicts = <const Verdict*>renderer.verdicts.data
    cdef const uint8_t* carried = renderer.carried.data
    cdef Counter counter
    cdef Verdict verdict
    cdef uint8_t* out = start
    cdef Py_ssize_t index, count = count_hands(rows)
    counter.hundreds = -100
    for index in range(count):
        verdict = verdicts[index]
        out = put_results(out, fragments, &counter, hands + index, verdict, padding)
        if verdict.carried_size:
            if index and hands[index].first_cell != hands[index - 1].first_cell:
                carried += verdicts[index - 1].carried_size
            memcpy(out, carried, NARROW)
            if verdict.carried_size > NARROW:
                memcpy(out, carried, verdict.carried_size)
            out += verdict.carried_size
    return out - start


cdef inline uint8_t* put_results(
    uint8_t* out,
    const Fragments* fragments,
    Counter* counter,
    const HandRow* row,
    Verdict verdict,
    Py_ssize_t padding,
) noexcept nogil:
    """Every size is loaded before the first store, which later loads might have to wait for."""
    cdef unsigned strength = strength_of(verdict.entry)
    cdef const Fragment* seat = &fragments.seats[row.hand.seat]
    cdef const Fragment* high = &fragments.cards[verdict.high]
    cdef const Fragment* middle = &fragments.cards[verdict.middle]
    cdef const Fragment* low = &fragments.cards[verdict.low]
    cdef const Fragment* category = &fragments.categories[category_of(verdict.entry)]
    cdef const Fragment* result = &fragments.results[verdict.result]
    cdef Py_ssize_t high_at = seat.size, middle_at = high_at + high.size
    cdef Py_ssize_t low_at = middle_at + middle.size, category_at = low_at + low.size - 1
    cdef Py_ssize_t strength_at = category_at + category.size
    cdef Py_ssize_t digits = 1 + (strength > 9) + (strength > 99) + (strength > 999)
    cdef Py_ssize_t size = strength_at + digits + result.size
    out = put_deal(out, fragments, counter, row.deal, padding)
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
