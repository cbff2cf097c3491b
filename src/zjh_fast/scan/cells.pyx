# cython: boundscheck=False, wraparound=False
"""Splits delimited text into rows and cells. Sniffing and scanning share it, and so agree."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy

from zjh_fast.scan.lines cimport LINE_LIMIT
from zjh_fast.text.spans cimport (
    Span,
    hash_at,
    line_end,
    next_line,
    opens_comment,
    size_of,
    space_at,
    span_of,
    starts_with,
    trimmed,
)

MAX_COLUMNS = COLUMN_LIMIT


@cython.final
cdef class Splitter:
    """`delimiters` has one ASCII character, or one other character, or one of each.

    Without `quotes`, a quotation mark is text like any other.
    """

    def __cinit__(self, str delimiters not None, bint quotes=True):
        cdef bytes encoded
        self.quotes = quotes
        self.narrow = b"\n"
        for delimiter in delimiters:
            encoded = delimiter.encode()
            if len(encoded) == 1:
                self.narrow = encoded[0]
            else:
                self.wide_size = len(encoded)
                memcpy(self.wide, <const char*>encoded, self.wide_size)

    def rows(self, bytes data not None, bint final, Py_ssize_t limit):
        """The first `limit` rows that have text, as (line, cells). Comments are left out."""
        cdef Span text = span_of(data)
        cdef Cell* cells = <Cell*>malloc((COLUMN_LIMIT + 1) * sizeof(Cell))
        cdef Record record
        cdef list rows = []
        cdef Py_ssize_t line = 1, count, at
        if cells == NULL:
            raise MemoryError
        try:
            while text.start < text.end and len(rows) < limit:
                record = self.split(text, final, cells, COLUMN_LIMIT + 1)
                if record.outcome == UNFINISHED or record.following == NULL:
                    break
                if record.outcome == TOO_LONG:
                    record.count = 0
                if record.outcome == BAD_QUOTE:
                    cells.text = record.text
                    cells.quoted, record.count = False, 1
                if size_of(trimmed(record.text)):
                    count = min(record.count, COLUMN_LIMIT + 1)
                    texts = [cell_text(cells + at) for at in range(count)]
                    if "".join(texts).strip():
                        rows.append((line, texts))
                line += record.lines
                text.start = record.following
        finally:
            free(cells)
        return rows

    cdef Record split(self, Span text, bint final, Cell* cells, Py_ssize_t room) noexcept nogil:
        """Split the row that opens `text`."""
        cdef Record record
        record.outcome, record.count, record.lines = WHOLE, 0, 1
        record.text = text
        record.following = NULL
        cdef Span rest = text
        cdef Cell cell
        cdef Py_ssize_t delimiter = 1
        cdef bint cut = size_of(text) > LINE_LIMIT + 2
        if cut:
            rest.end = text.start + LINE_LIMIT + 2
        if starts_with(rest, b"\xef\xbb\xbf"):  # where two files were joined
            rest.start += 3
        if is_remark(rest):
            rest.start, delimiter = line_end(rest.start, rest.end), 0
        while delimiter:
            record.outcome = take_cell(self, &rest, &cell, &record.lines)
            if record.outcome != WHOLE:
                return unclosed(record, text, final, not (final or cut))
            if record.count < room:
                cells[record.count] = cell
            record.count += 1
            delimiter = delimiter_at(self, rest)
            rest.start += delimiter
        record.text.end = rest.start
        record.following = next_line(rest.start, text.end, final)
        if size_of(record.text) > LINE_LIMIT:
            return unclosed(record, text, final, False)
        if record.following == NULL:
            record.outcome = UNFINISHED
        return record


def may_be_comment(str cell not None):
    cdef bytes text = cell.encode("utf-8", "replace")
    return opens_comment(trimmed(span_of(text)))


cdef inline bint is_remark(Span text) noexcept nogil:
    """A `#` and a space. With no space it may open a header or an id: `#,hand`, `#1001`."""
    while starts_with(text, b" "):
        text.start += 1
    if not hash_at(text):
        return False
    text.start += hash_at(text)
    return starts_with(text, b" ") or space_at(text) > 1


cdef Record unclosed(Record record, Span text, bint final, bint more_may_close) noexcept nogil:
    """Give up on a row, blaming only its first line, so that a stray quote swallows nothing."""
    if record.outcome == UNFINISHED and more_may_close:
        return record
    record.text = Span(text.start, line_end(text.start, text.end))
    record.following = next_line(record.text.end, text.end, final)
    record.outcome = TOO_LONG if size_of(record.text) > LINE_LIMIT else BAD_QUOTE
    record.lines = 1
    if record.outcome == BAD_QUOTE and record.following == NULL:
        record.outcome = UNFINISHED
    return record


cdef inline Outcome take_cell(
    Splitter splitter, Span* rest, Cell* cell, Py_ssize_t* lines
) noexcept nogil:
    """Take one cell, and leave `rest` at the delimiter or line end after it."""
    cdef const uint8_t* at = past_spaces(splitter, rest[0])
    cdef Py_ssize_t breaks = 0
    cdef Span after
    if at < rest.end and at[0] == b'"' and splitter.quotes:
        cell.text = Span(at + 1, closing_quote(Span(at + 1, rest.end), &breaks))
        cell.quoted = True
        if cell.text.end == rest.end:
            return UNFINISHED
        after = Span(past_spaces(splitter, Span(cell.text.end + 1, rest.end)), rest.end)
        at = cell_end(splitter, after)
        if size_of(trimmed(Span(after.start, at))) == 0:
            rest.start = at
            lines[0] += breaks
            return WHOLE
        if at == rest.end and breaks and size_of(after) < 4:
            return UNFINISHED  # it may be the first bytes of a wide delimiter
        if breaks:
            return BAD_QUOTE
        # The quotes were part of the text, as in: "Big" Joe
    cell.text = Span(rest.start, cell_end(splitter, rest[0]))
    cell.quoted = False
    rest.start = cell.text.end
    return WHOLE


cdef inline const uint8_t* past_spaces(Splitter splitter, Span text) noexcept nogil:
    while text.start < text.end and text.start[0] == b" " and splitter.narrow != b" ":
        text.start += 1
    return text.start


cdef inline const uint8_t* closing_quote(Span text, Py_ssize_t* breaks) noexcept nogil:
    cdef const uint8_t* at = text.start
    while at < text.end:
        if at[0] == b'"':
            if at + 1 == text.end or at[1] != b'"':
                break
            at += 1
        elif at[0] == b"\r" or (at[0] == b"\n" and (at - 1)[0] != b"\r"):
            breaks[0] += 1
        at += 1
    return at


cdef inline const uint8_t* cell_end(Splitter splitter, Span text) noexcept nogil:
    cdef uint8_t narrow = splitter.narrow
    cdef uint64_t word
    while size_of(text) >= 8 and not splitter.wide_size:
        memcpy(&word, text.start, 8)
        if may_end_cell(word, narrow):
            break
        text.start += 8
    while text.start < text.end:
        if text.start[0] == narrow or text.start[0] in b"\r\n":
            break
        if text.start[0] == splitter.wide[0] and delimiter_at(splitter, text):
            break
        text.start += 1
    return text.start


cdef inline bint may_end_cell(uint64_t word, uint8_t narrow) noexcept nogil:
    """Whether one of eight bytes is the delimiter, or as low as a line end."""
    cdef uint64_t ones = 0x0101010101010101, other = word ^ ones * narrow
    return ((other - ones) & ~other | (word - ones * 14) & ~word) & ones << 7 != 0


cdef inline Py_ssize_t delimiter_at(Splitter splitter, Span text) noexcept nogil:
    cdef Py_ssize_t size = splitter.wide_size
    if text.start == text.end or text.start[0] in b"\r\n":
        return 0
    if text.start[0] == splitter.narrow:
        return 1
    return size if size_of(text) >= size and memcmp(text.start, splitter.wide, size) == 0 else 0


cdef str cell_text(const Cell* cell):
    text = (<const char*>cell.text.start)[:size_of(cell.text)].decode("utf-8", "surrogateescape")
    return text.replace('""', '"') if cell.quoted else text
