# cython: boundscheck=False, wraparound=False, cdivision=True
"""Evaluates scanned hands and writes them as CSV or JSON Lines, from ready-made fragments."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from zjh_fast.buffer cimport Buffer, append, reserve
from zjh_fast.evaluator cimport Evaluator
from zjh_fast.handrows cimport HandRow, HandRows, cell_at, count_hands
from zjh_fast.lookup cimport (
    DECK_SIZE, MAX_SEATS, MAX_STRENGTH, Entry, Table, category_of, hand_index, showdown_entries,
    strength_of
)
from zjh_fast.spans cimport Span, size_of, span_of, starts_with, trimmed


cdef enum:
    ALONE, WIN, TIE, LOSE

cdef enum:
    ROW_ROOM = 512  # more than all the fragments of a row, with what is copied past their ends

# A fragment is copied whole, which is quicker than copying its exact size.
cdef struct Short:
    uint8_t text[7]
    uint8_t size

cdef struct Medium:
    uint8_t text[31]
    uint8_t size

cdef struct Long:
    uint8_t text[63]
    uint8_t size

ctypedef fused Fragment:
    Short
    Medium
    Long

cdef struct Fragments:
    Medium opening
    Medium seats[MAX_SEATS]
    Medium cards[DECK_SIZE]
    Long categories[6]
    Short strengths[MAX_STRENGTH + 1]
    Medium results[4]
    Short closing
    uint8_t two_digits[100][2]


@cython.final
cdef class Renderer:
    """Writes a row for each hand. One thread at a time may use it.

    `results` are the words for a win, a tie and a loss. `columns` has the name of each further
    column to write, and its place among the carried ones, or -1 to leave it empty.
    """

    cdef Evaluator evaluator
    cdef bint json
    cdef Fragments fragments
    cdef Buffer places  # of Py_ssize_t
    cdef Buffer keys  # what precedes each further column, end to end
    cdef Buffer key_sizes  # of Py_ssize_t
    cdef Py_ssize_t column_count
    cdef Py_ssize_t width_needed
    cdef Buffer carried  # the further columns of the latest row, as written
    cdef Buffer out

    def __cinit__(
        self, Evaluator evaluator not None, cards, categories, results, columns, bint json=False
    ):
        cdef Py_ssize_t place, size
        self.evaluator, self.json = evaluator, json
        fill_fragments(&self.fragments, cards, categories, results, json)
        if not columns:
            for result in range(4):
                extend(&self.fragments.results[result], &self.fragments.closing)
        for name, place in columns:
            size = self.keys.size
            append(&self.keys, b",", 1)
            if json:
                encoded = name.encode()  # a span doesn't keep its bytes alive
                append_json(&self.keys, span_of(encoded))
                append(&self.keys, b":", 1)
            size = self.keys.size - size
            append(&self.key_sizes, &size, sizeof(size))
            append(&self.places, &place, sizeof(place))
            self.column_count += 1
            self.width_needed = max(self.width_needed, place + 1)

    def __dealloc__(self):
        free(self.places.data)
        free(self.keys.data)
        free(self.key_sizes.data)
        free(self.carried.data)
        free(self.out.data)

    def render(self, HandRows rows not None):
        if rows.width < self.width_needed:
            raise ValueError(f"the rows carry {rows.width} columns, not {self.width_needed}")
        with nogil:
            self.out.size = 0
            reserve(&self.out, 0)
            self.write_rows(rows)
        return (<const char*>self.out.data)[:self.out.size]

    cdef int write_rows(self, HandRows rows) except -1 nogil:
        cdef const Table* table = self.evaluator.table
        cdef const Fragments* fragments = &self.fragments
        cdef const HandRow* row = <const HandRow*>rows.hands.data
        cdef const HandRow* end = row + count_hands(rows)
        cdef uint8_t results[MAX_SEATS]
        cdef Py_ssize_t count, index
        cdef int64_t carried_from = -1
        cdef Counter counter
        cdef uint8_t* out
        counter.hundreds = -1
        while row < end:
            count = 1
            while row + count < end and count < MAX_SEATS and row[count].deal == row.deal:
                count += 1
            judge(table, row, count, results)
            for index in range(count):
                out = reserve(&self.out, ROW_ROOM)
                out = put_deal(out, fragments, &counter, row.deal)
                out = put_hand(out, fragments, table, row)
                self.out.size = put(out, &fragments.results[results[index]]) - self.out.data
                if self.column_count:
                    if row.first_cell != carried_from:
                        carried_from = row.first_cell
                        self.write_carried(rows, carried_from)
                    append(&self.out, self.carried.data, self.carried.size)
                row += 1
        return 0

    cdef int write_carried(self, HandRows rows, Py_ssize_t first_cell) except -1 nogil:
        cdef const uint8_t* key = self.keys.data
        cdef Py_ssize_t column, place, size
        self.carried.size = 0
        for column in range(self.column_count):
            place = (<Py_ssize_t*>self.places.data)[column]
            size = (<Py_ssize_t*>self.key_sizes.data)[column]
            append(&self.carried, key, size)
            key += size
            if place < 0:
                append(&self.carried, b"null", 4 if self.json else 0)
            elif self.json:
                append_json(&self.carried, cell_at(rows, first_cell + place))
            else:
                append_csv(&self.carried, cell_at(rows, first_cell + place))
        return append(&self.carried, self.fragments.closing.text, self.fragments.closing.size)


def csv_cell(str text not None):
    """`text` as a carried cell is written in CSV."""
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef bytes encoded = text.encode()
    try:
        append_csv(&out, span_of(encoded))
        return (<const char*>out.data)[:out.size]
    finally:
        free(out.data)


cdef int fill_fragments(Fragments* to, cards, categories, results, bint json) except -1:
    cdef int index
    fill(&to.opening, '{"deal":' if json else "")
    fill(&to.closing, "}\n" if json else "\n")
    for index in range(MAX_SEATS):
        fill(&to.seats[index], f',"seat":{index},"hand":"' if json else f",{index},")
    for index in range(DECK_SIZE):
        fill(&to.cards[index], f"{cards[index]} ")
    for index in range(6):
        name = categories[index]
        fill(&to.categories[index], f'","category":"{name}","strength":' if json else f",{name},")
    for index in range(MAX_STRENGTH + 1):
        to.strengths[index].size = put_number(to.strengths[index].text, index)
    fill(&to.results[ALONE], ',"result":null' if json else ",")
    for index in range(3):
        word = results[index]
        fill(&to.results[WIN + index], f',"result":"{word}"' if json else f",{word}")
    for index in range(100):
        to.two_digits[index][0], to.two_digits[index][1] = 0x30 + index // 10, 0x30 + index % 10
    return 0


cdef int fill(Fragment* fragment, str text) except -1:
    cdef bytes encoded = text.encode()
    if len(encoded) > <Py_ssize_t>sizeof(fragment.text):
        raise ValueError(f"{text!r} is too long a word")
    memcpy(fragment.text, <const char*>encoded, len(encoded))
    fragment.size = len(encoded)
    return 0


cdef int extend(Medium* fragment, const Short* more) except -1:
    cdef bytes text = fragment.text[:fragment.size] + more.text[:more.size]
    return fill(fragment, text.decode())


cdef inline uint8_t* put(uint8_t* out, const Fragment* fragment) noexcept nogil:
    cdef uint8_t size = fragment.size
    memcpy(out, fragment, sizeof(Fragment))
    return out + size


cdef int put_number(uint8_t* out, uint64_t number) noexcept nogil:
    cdef int size = 1, at
    cdef uint64_t rest = number
    while rest >= 10:
        rest //= 10
        size += 1
    for at in range(size - 1, -1, -1):
        out[at] = 0x30 + number % 10
        number //= 10
    return size


# A row's opening, up to the last two digits of its deal: these change once in a hundred deals.
cdef struct Counter:
    int64_t hundreds
    Medium prefix


cdef inline uint8_t* put_deal(
    uint8_t* out, const Fragments* fragments, Counter* counter, int64_t deal
) noexcept nogil:
    if deal < 100:
        out = put(out, &fragments.opening)
        return out + put_number(out, deal)
    if <uint64_t>(deal - counter.hundreds) >= 100 or counter.hundreds < 0:
        counter.hundreds = deal - deal % 100
        counter.prefix = fragments.opening
        counter.prefix.size += put_number(counter.prefix.text + counter.prefix.size, deal // 100)
    out = put(out, &counter.prefix)
    memcpy(out, fragments.two_digits[deal - counter.hundreds], 2)
    return out + 2


cdef inline uint8_t* put_hand(
    uint8_t* out, const Fragments* fragments, const Table* table, const HandRow* row
) noexcept nogil:
    cdef unsigned ids[3]
    cdef Entry entry = look_up(table, row, ids)
    out = put(out, &fragments.seats[row.hand.seat])
    out = put(out, &fragments.cards[ids[0]])
    out = put(out, &fragments.cards[ids[1]])
    out = put(out, &fragments.cards[ids[2]]) - 1  # without its space
    out = put(out, &fragments.categories[category_of(entry)])
    return put(out, &fragments.strengths[strength_of(entry)])


cdef inline Entry look_up(const Table* table, const HandRow* row, unsigned* ids) noexcept nogil:
    """The hand's entry. `ids` gets its cards, highest first."""
    cdef unsigned a = row.hand.cards[0], b = row.hand.cards[1], c = row.hand.cards[2]
    ids[0], ids[2] = max(a, b, c), min(a, b, c)
    ids[1] = a + b + c - ids[0] - ids[2]
    return table.by_hand[hand_index(ids[0], ids[1], ids[2])]


cdef inline void judge(
    const Table* table, const HandRow* rows, Py_ssize_t count, uint8_t* results
) noexcept nogil:
    cdef Entry entries[MAX_SEATS]
    cdef unsigned ids[3]
    cdef Py_ssize_t index
    if count == 1:
        results[0] = ALONE
        return
    for index in range(count):
        entries[index] = look_up(table, rows + index, ids)
    cdef uint32_t winners = showdown_entries(entries, count, table.cycle)
    cdef int won = TIE if winners & (winners - 1) else WIN
    for index in range(count):
        results[index] = LOSE - (winners >> index & 1) * (LOSE - won)


cdef inline int append_csv(Buffer* buffer, Span text) except -1 nogil:
    cdef uint8_t* out = reserve(buffer, 2 * size_of(text) + 3)
    cdef const uint8_t* at = text.start
    while at < text.end and (at[0] > b"," or at[0] not in b',"\r\n'):
        at += 1
    cdef bint quoted = at < text.end
    out[0] = b'"'
    out += quoted
    out[0] = b"'"
    out += is_formula(text)
    while text.start < text.end:
        out[0] = out[1] = text.start[0]
        out += 2 if text.start[0] == b'"' else 1
        text.start += 1
    out[0] = b'"'
    buffer.size = out + quoted - buffer.data
    return 0


cdef inline bint is_formula(Span text) noexcept nogil:
    """Whether a spreadsheet would run `text`. A signed number it would only read."""
    if size_of(text) == 0 or 0x41 <= text.start[0] < 0x80 or 0x30 <= text.start[0] <= 0x39:
        return False
    text = trimmed(text)
    if starts_with(text, b"+") or starts_with(text, b"-"):
        return not is_amount(Span(text.start + 1, text.end))
    return (
        starts_with(text, b"=") or starts_with(text, b"@")
        or starts_with(text, b"\xef\xbc\x9d") or starts_with(text, b"\xef\xbc\xa0")  # full-width
        or starts_with(text, b"\xef\xbc\x8b") or starts_with(text, b"\xef\xbc\x8d")
    )


cdef inline bint is_amount(Span text) noexcept nogil:
    """Such as 5, 1,200.50, 3% or 1e-05."""
    cdef const uint8_t* at = text.start
    while at < text.end and at[0] in b"0123456789.,%":
        at += 1
    if at > text.start and text.end - at >= 2 and at[0] in b"eE":
        at += 2 if text.end - at > 2 and at[1] in b"+-" else 1
        while at < text.end and at[0] in b"0123456789":
            at += 1
    return at == text.end


cdef int append_json(Buffer* buffer, Span text) except -1 nogil:
    cdef const char* digits = b"0123456789abcdef"
    cdef uint8_t* out = reserve(buffer, 6 * size_of(text) + 2)
    cdef uint8_t byte
    out[0] = b'"'
    out += 1
    while text.start < text.end:
        byte = text.start[0]
        text.start += 1
        if byte < 0x20:
            memcpy(out, b"\\u00", 4)
            out[4], out[5] = digits[byte >> 4], digits[byte & 15]
            out += 6
            continue
        out[0] = b"\\"
        out += byte in b'"\\'
        out[0] = byte
        out += 1
    out[0] = b'"'
    buffer.size = out + 1 - buffer.data
    return 0
