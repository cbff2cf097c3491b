# cython: boundscheck=False, wraparound=False
"""Parses JSON records straight into values.

A library's parser builds Python objects while it holds the GIL, which alone takes longer than the
rest of a run. It would also lose a number's digits, and one of two keys that are the same.
"""

cimport cython
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, strlen

from zjh_fast.columns.values cimport (
    INTEGER, LIST, LITERAL, NOTHING, OBJECT, REAL, TEXT, Kind, Store, Value, set_items, set_text
)
from zjh_fast.logs.batch cimport Batch
from zjh_fast.logs.buffer cimport Buffer, append
from zjh_fast.logs.parser cimport LINE_LIMIT, Parser
from zjh_fast.text.characters cimport is_digit, write_utf8
from zjh_fast.text.spans cimport Span, line_end, size_of, starts_with, text_of, trimmed

from zjh_fast.errors import quote


cdef enum:
    RECORDS_AT_ONCE = 1024
    DEEPEST = 64
    LONGEST_WORD = 9  # -Infinity
    REPLACEMENT = 0xFFFD

cdef struct Cursor:
    const uint8_t* at
    const uint8_t* end
    int64_t line
    bint is_too_deep


@cython.final
cdef class JsonParser(Parser):
    """Gives one column, with an object for each record. A bare value is its own `hands`.

    With `in_array`, the records are the rest of an array whose `[` has been read. The parser is
    done at the `]`, or at damage that it can't step over, which `damage` then describes.
    """

    cdef bint in_array, owes_comma
    cdef Py_ssize_t limit
    cdef Buffer items  # of the lists and objects that are open
    cdef Store store
    cdef readonly str damage

    def __cinit__(self, bint in_array, Py_ssize_t limit=LINE_LIMIT, **lines):
        self.in_array, self.limit = in_array, limit

    def __dealloc__(self):
        free(self.items.data)

    cdef const uint8_t* fill(self, Batch batch, Span text) except NULL nogil:
        cdef Cursor cursor
        cdef Value* record
        cdef bint is_sound
        self.begin(batch, RECORDS_AT_ONCE)
        with gil:
            self.store = batch.store
        while batch.length < RECORDS_AT_ONCE and self.reach_record(&text):
            cursor = Cursor(text.start, text.start + min(size_of(text), self.limit), self.line, 0)
            record, self.items.size = batch.columns[0] + batch.length, 0
            is_sound = self.parse(&cursor, record, 0)
            if not self.ended and cursor.end == text.end and may_go_on(&cursor, is_sound, record):
                break
            if is_sound:
                if record.kind != OBJECT:
                    self.wrap(record)
                batch.lines[batch.length] = self.line
                batch.length += 1
                text.start, self.line, self.owes_comma = cursor.at, cursor.line, self.in_array
            else:
                with gil:
                    self.give_up(batch, text, &cursor)
                text.start = self.discard(text)
        return text.start

    cdef inline int reach_record(self, Span* text) except -1 nogil:
        """Step over what lies between records, and say whether one begins there."""
        cdef Cursor cursor
        while not (self.is_done or self.discarding):
            cursor = Cursor(text.start, text.end, self.line, False)
            if not self.ended and size_of(text[0]) and (text.end - 1)[0] == b"\r":
                cursor.end -= 1  # a line feed may follow
            skip_spaces(&cursor)
            text.start, self.line = cursor.at, cursor.line
            if cursor.at == cursor.end:
                return False
            if text.start[0] == b"{" and not self.owes_comma:
                return True
            if text.start[0] in (0xEF, 0x2F) and size_of(text[0]) < 3 and not self.ended:
                return False
            if starts_with(text[0], b"\xef\xbb\xbf"):
                text.start += 3
            elif text.start[0] in b",\x1a":
                text.start, self.owes_comma = text.start + 1, False
            elif text.start[0] == b"#" or starts_with(text[0], b"//"):
                self.discarding = True
                text.start = self.discard(text[0])
            elif self.in_array and text.start[0] == b"]":
                self.is_done = True
            elif self.owes_comma:
                self.is_done = True
                with gil:
                    self.damage = f"not valid JSON near {shown(text[0])}: a comma is missing"
            else:
                return True
        return False

    cdef int give_up(self, Batch batch, Span text, const Cursor* cursor) except -1:
        """A damaged record can be stepped over if it has a line to itself."""
        cdef bint is_cut = cursor.end < text.end
        text.end = cursor.end  # how much more than the limit has come depends on the blocks
        cdef const uint8_t* end = line_end(text.start, text.end)
        cdef const uint8_t* following = past_line_ends(end, text.end)
        cdef bint has_lines = following < text.end and following[0] in b' \t"]}'
        if cursor.is_too_deep:
            cause = f"the JSON is nested deeper than the limit of {<int>DEEPEST}"
        elif is_cut and cursor.end - cursor.at < LONGEST_WORD:
            cause = f"the record is longer than the limit of {self.limit >> 20} MiB"
        elif cursor.line > self.line and (has_lines or self.in_array):
            self.line = cursor.line
            cause = f"not valid JSON near {shown(Span(cursor.at, text.end))}"
        else:
            text.start += max(min(cursor.at, end) - text.start - 40, 0)
            cause = f"not valid JSON near {shown(text)}"
        if has_lines or self.in_array:
            self.damage, self.is_done = cause, True
            return 0
        self.discarding = True
        return self.refuse(batch, cause)

    cdef int wrap(self, Value* record) except -1 nogil:
        cdef Value* pair = <Value*>self.store.take(2 * sizeof(Value))
        set_text(pair, TEXT, <const char*>b"hands", 5)
        pair[1] = record[0]
        set_items(record, OBJECT, pair, 2)
        return 0

    cdef inline int parse(self, Cursor* cursor, Value* value, int depth) except -1 nogil:
        """Read one value, and say whether it was sound. If not, the cursor is at the fault."""
        skip_spaces(cursor)
        if cursor.at == cursor.end:
            return False
        if cursor.at[0] == b'"':
            return parse_string(cursor, value, self.store)
        if cursor.at[0] in b"[{":
            return self.parse_items(cursor, value, depth)
        return parse_number(cursor, value) or parse_word(cursor, value)

    cdef int parse_items(self, Cursor* cursor, Value* value, int depth) except -1 nogil:
        cdef Kind kind = LIST if cursor.at[0] == b"[" else OBJECT
        cdef uint8_t closing = c"]" if kind == LIST else c"}"
        cdef Py_ssize_t first = self.items.size, size
        cdef Value item
        if depth == DEEPEST:
            cursor.is_too_deep = True
            return False
        cursor.at += 1
        cdef bint has_more = not take_mark(cursor, closing)
        while has_more:
            if kind == OBJECT:
                skip_spaces(cursor)
                if not (parse_string(cursor, &item, self.store) and take_mark(cursor, b":")):
                    return False
                append(&self.items, &item, sizeof(item))
            if not self.parse(cursor, &item, depth + 1):
                return False
            append(&self.items, &item, sizeof(item))
            has_more = take_mark(cursor, b",")
            if not (has_more or take_mark(cursor, closing)):
                return False
        size, self.items.size = self.items.size - first, first
        cdef Value* items = <Value*>self.store.take(size)
        if size:
            memcpy(items, self.items.data + first, size)
        set_items(value, kind, items, <size_t>size // sizeof(Value))
        return True


cdef inline bint may_go_on(const Cursor* cursor, bint is_sound, const Value* value) noexcept nogil:
    """Whether more text could change the outcome, as it could for `12`, `tru` or `"ab`.

    Damage also waits for the start of the next line, which shows whether the record goes on there.
    """
    if is_sound and value.kind in (OBJECT, LIST):
        return False
    cdef const uint8_t* end = line_end(cursor.at, cursor.end)
    return (end if is_sound else past_line_ends(end, cursor.end)) == cursor.end


cdef inline const uint8_t* past_line_ends(const uint8_t* at, const uint8_t* end) noexcept nogil:
    while at < end and at[0] in b"\r\n":
        at += 1
    return at


cdef str shown(Span text):
    text.end = line_end(text.start, text.start + min(size_of(text), 60))
    return quote(text_of(trimmed(text)))


cdef inline void skip_spaces(Cursor* cursor) noexcept nogil:
    while cursor.at < cursor.end and cursor.at[0] <= 0x20 and cursor.at[0] in b" \t\r\n":
        if cursor.at[0] == b"\r":
            cursor.line += cursor.at + 1 == cursor.end or cursor.at[1] != b"\n"
        cursor.line += cursor.at[0] == b"\n"
        cursor.at += 1


cdef inline bint take_mark(Cursor* cursor, uint8_t mark) noexcept nogil:
    skip_spaces(cursor)
    cdef bint is_there = cursor.at < cursor.end and cursor.at[0] == mark
    cursor.at += is_there
    return is_there


cdef inline int parse_string(Cursor* cursor, Value* value, Store store) except -1 nogil:
    if cursor.at == cursor.end or cursor.at[0] != b'"':
        return False
    cdef const uint8_t* start = cursor.at + 1
    cdef const uint8_t* at = start
    cdef bint has_escapes = False
    while at < cursor.end and at[0] != b'"':
        if at[0] == b"\\" and at + 1 < cursor.end and at[1] >= 0x20:
            at, has_escapes = at + 1, True
        elif at[0] < 0x20 and at[0] in b"\r\n":
            break
        at += 1
    cursor.at = at
    if at == cursor.end or at[0] != b'"':
        return False
    cursor.at += 1
    set_text(value, TEXT, start, at - start)
    return not has_escapes or unescape(value, <uint8_t*>store.take(value.size))


cdef bint unescape(Value* value, uint8_t* start) noexcept nogil:
    """Half of a surrogate pair, as in a name that was cut short, becomes U+FFFD."""
    cdef Span text = Span(value.content.text, value.content.text + value.size)
    cdef uint8_t* out = start
    cdef int code, low
    while text.start < text.end:
        if text.start[0] != b"\\":
            out[0] = text.start[0]
            out, text.start = out + 1, text.start + 1
            continue
        code = escaped_code(text)
        if code < 0:
            return False
        text.start += 6 if text.start[1] == b"u" else 2
        low = escaped_code(text) if 0xD800 <= code <= 0xDBFF else 0
        if 0xDC00 <= low <= 0xDFFF:
            code, text.start = 0x10000 + ((code & 0x3FF) << 10 | low & 0x3FF), text.start + 6
        out += write_utf8(REPLACEMENT if 0xD800 <= code <= 0xDFFF else code, out)
    set_text(value, TEXT, start, out - start)
    return True


cdef int escaped_code(Span text) noexcept nogil:
    """The character that the escape at the start of `text` stands for, or -1."""
    cdef const char* letters = b'"\\/bfnrt'
    cdef const char* meanings = b'"\\/\b\f\n\r\t'
    cdef int at, code = 0
    cdef uint8_t digit
    if size_of(text) < 2 or text.start[0] != b"\\":
        return -1
    for at in range(8):
        if text.start[1] == letters[at]:
            return meanings[at]
    if size_of(text) < 6 or text.start[1] != b"u":
        return -1
    for at in range(2, 6):
        digit = text.start[at]
        if not (is_digit(digit) or 0x61 <= digit | 0x20 <= 0x66):
            return -1
        code = 16 * code + (digit & 15) + 9 * (digit >> 6)
    return code


cdef inline bint parse_number(Cursor* cursor, Value* value) noexcept nogil:
    """Any number but a plain integer is kept as it is written, so that it loses no digit."""
    cdef const uint8_t* start = cursor.at
    cdef bint is_negative = start[0] == b"-"
    cdef const uint8_t* at = start + is_negative
    cdef uint64_t whole = 0
    while at < cursor.end and is_digit(at[0]):
        whole, at = 10 * whole + at[0] - 0x30, at + 1
    cdef Py_ssize_t digits = at - start - is_negative
    cdef const uint8_t* whole_end = at
    if digits == 0 or (digits > 1 and start[is_negative] == b"0"):
        return False
    if at < cursor.end and at[0] == b".":
        at = past_digits(at, at + 1, cursor.end)
    if at + 1 < cursor.end and at[0] in b"eE":
        at = past_digits(at, at + 1 + (at[1] in b"+-"), cursor.end)
    cursor.at = at
    if at > whole_end or digits > 18 or (is_negative and whole == 0):
        set_text(value, LITERAL, start, at - start)
    else:
        value.kind, value.size = INTEGER, 0
        value.content.integer = -<int64_t>whole if is_negative else <int64_t>whole
    return True


cdef inline const uint8_t* past_digits(
    const uint8_t* otherwise, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    while at < end and is_digit(at[0]):
        at += 1
        otherwise = at
    return otherwise


cdef bint parse_word(Cursor* cursor, Value* value) noexcept nogil:
    """NaN and Infinity are not JSON, but Python's own logs hold them."""
    cdef const uint8_t* start = cursor.at
    if take_word(cursor, b"null"):
        set_text(value, NOTHING, NULL, 0)
    elif take_word(cursor, b"true") or take_word(cursor, b"false"):
        set_text(value, LITERAL, start, cursor.at - start)
    elif take_word(cursor, b"NaN") or take_word(cursor, b"Infinity"):
        value.kind, value.size, value.content.real = REAL, 0, NAN if start[0] == b"N" else INFINITY
    elif take_word(cursor, b"-Infinity"):
        value.kind, value.size, value.content.real = REAL, 0, -INFINITY
    return cursor.at > start


cdef inline bint take_word(Cursor* cursor, const char* word) noexcept nogil:
    cdef bint is_there = starts_with(Span(cursor.at, cursor.end), word)
    cursor.at += is_there * strlen(word)
    return is_there
