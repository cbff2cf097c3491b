# cython: boundscheck=False, wraparound=False, cdivision=True
"""Parses delimited text, such as CSV."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy

from zjh_fast.columns.values cimport TEXT, Value, set_text
from zjh_fast.logs.batch cimport BATCH_ROWS, BATCH_VALUES, MOST_COLUMNS, Batch
from zjh_fast.logs.notation cimport Notation
from zjh_fast.logs.parser cimport LINE_LIMIT, Parser, describe_long_line
from zjh_fast.text.spans cimport (
    Span, hash_at, line_end, next_line, size_of, space_at, starts_with, text_of, trimmed
)

from zjh_fast.errors import quote
from zjh_fast.options import option


cdef enum Outcome:
    WHOLE
    UNFINISHED  # more text is needed to tell
    LONG_LINE
    BAD_QUOTE
    SWALLOWS_ROWS  # quoted text runs on over what look like other rows
    MAY_BE_COMMENT
    TOO_WIDE

cdef struct Cell:
    Span text  # inside any quotes, with doubled quotes still doubled
    bint quoted

cdef struct Record:
    Outcome outcome
    Py_ssize_t count  # every cell, even those that there was no room to store
    Py_ssize_t lines
    Span text
    const uint8_t* following  # after a bad record, its second line


@cython.final
cdef class DelimitedParser(Parser):
    """Gives a column for each cell of a batch's widest row. Comments are left out.

    `delimiters` has one ASCII character, or one other character, or one of each. `quotes` says
    whether they enclose cells; with None they do, unless that would hide rows. With `trim`, the
    spaces around cells are padding.
    """

    cdef Notation notation
    cdef uint8_t narrow  # a one-byte delimiter, or a line feed if there is none
    cdef uint8_t wide[4]  # a longer delimiter, in UTF-8
    cdef Py_ssize_t wide_size
    cdef bint quotes, doubts_quotes, trim
    cdef Cell cells[MOST_COLUMNS]

    def __cinit__(
        self, Notation notation not None, str delimiters not None, quotes, bint trim=False, **lines
    ):
        cdef bytes encoded
        self.notation, self.trim, self.narrow = notation, trim, b"\n"
        self.quotes, self.doubts_quotes = quotes is not False, quotes is None
        for delimiter in delimiters:
            encoded = delimiter.encode()
            if len(encoded) == 1:
                self.narrow = encoded[0]
            else:
                self.wide_size = len(encoded)
                memcpy(self.wide, <const char*>encoded, self.wide_size)

    cdef const uint8_t* fill(self, Batch batch, Span text) except NULL nogil:
        cdef Record row
        cdef Py_ssize_t room = 0
        while text.start < text.end and not self.discarding:
            row = self.split(text)
            if row.outcome == UNFINISHED:
                break
            if self.line >= self.first_line and (row.outcome != WHOLE or row.count):
                if room == 0:
                    room = min(BATCH_ROWS, BATCH_VALUES // (row.count + 1) + 1)
                    self.begin(batch, room)
                elif batch.length == room or row.count * room > 4 * BATCH_VALUES:
                    break
                if row.outcome == WHOLE:
                    self.add(batch, &row, room)
                else:
                    with gil:
                        self.refuse(batch, describe(&row, self.line))
            if row.outcome == LONG_LINE:
                self.discarding = True
                text.start = self.discard(Span(row.text.end, text.end))
            else:
                self.line += row.lines
                text.start = row.following
        return text.start

    cdef inline int add(self, Batch batch, const Record* row, Py_ssize_t room) except -1 nogil:
        cdef Py_ssize_t column, width = batch.width
        cdef Span text
        if row.count > width:
            batch.resize(row.count)
            for column in range(width, row.count):
                batch.columns[column] = <Value*>batch.store.take_zeros(room * sizeof(Value))
        for column in range(row.count):
            text = self.cells[column].text
            if self.cells[column].quoted and memchr(text.start, b'"', size_of(text)):
                text = unquoted(text, <uint8_t*>batch.store.take(size_of(text)))
            elif self.trim and not self.cells[column].quoted:
                text = trimmed(text)
            set_text(batch.columns[column] + batch.length, TEXT, text.start, size_of(text))
        batch.lines[batch.length] = self.line
        batch.length += 1
        batch.is_unended = row.text.end == row.following and not self.cells[row.count - 1].quoted
        return 0

    cdef inline Record split(self, Span text) noexcept nogil:
        """Split the row that opens `text` into `cells`. An empty line or a comment has none."""
        cdef Record record
        cdef Span rest = text
        cdef Cell cell
        cdef Py_ssize_t delimiter = 1
        cdef bint is_cut = size_of(text) > LINE_LIMIT + 2
        record.outcome, record.count, record.lines, record.following = WHOLE, 0, 1, NULL
        record.text = text
        if is_cut:
            rest.end = text.start + LINE_LIMIT + 2
        if starts_with(rest, b"\xef\xbb\xbf"):  # where two files were joined
            rest.start += 3
        if is_remark(rest) or starts_with(rest, b"\n") or starts_with(rest, b"\r"):
            rest.end = line_end(rest.start, rest.end)
            record.outcome = MAY_BE_COMMENT if self.hides_a_row(rest) else WHOLE
            rest.start, delimiter = rest.end, 0
        while delimiter:
            record.outcome = take_cell(self, &rest, &cell, &record.lines)
            if record.outcome != WHOLE:
                return unclosed(record, text, self.ended, not (self.ended or is_cut))
            if record.count < MOST_COLUMNS:
                self.cells[record.count] = cell
            elif record.lines > 1:  # stray quotes that pair up from line to line
                return unclosed(record, text, self.ended, False)
            record.count += 1
            delimiter = delimiter_at(self, rest)
            rest.start += delimiter
        record.text.end = rest.start
        record.following = next_line(rest.start, text.end, self.ended)
        if size_of(record.text) > LINE_LIMIT:
            return unclosed(record, text, self.ended, False)
        if record.following == NULL:
            record.outcome = UNFINISHED
        elif record.count > MOST_COLUMNS:
            record.outcome = TOO_WIDE
        elif record.lines > 1 and self.doubts_quotes and self.swallows_rows(record.count):
            record.outcome = SWALLOWS_ROWS
        return record

    cdef bint hides_a_row(self, Span remark) noexcept nogil:
        """`# 1,As Kh Qd` may be a row whose id opens like a comment. `# As Kh Qd,...` can't be."""
        cdef Span first = Span(remark.start, cell_end(self, remark))
        return not self.notation.holds_hand(first) and self.has_cells_of_cards(remark)

    cdef bint swallows_rows(self, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t column
        cdef Span text
        for column in range(count):
            text = self.cells[column].text
            if line_end(text.start, text.end) < text.end and self.notation.count(text) < 0:
                if self.has_cells_of_cards(text):
                    return True
        return False

    cdef bint has_cells_of_cards(self, Span text) noexcept nogil:
        cdef int cards = 0
        cdef Span cell
        while text.start < text.end and cards < 3:
            cell = Span(text.start, cell_end(self, text))
            cards += max(self.notation.count(cell), 0)
            text.start = cell.end
            if text.start < text.end:
                text.start += max(delimiter_at(self, text), 1)
        return cards >= 3


cdef str describe(const Record* row, line):
    advice = f"if quotes are plain text in this file, give {option('quotes', False)}"
    cdef str shown = quote(text_of(row.text))
    if row.outcome == LONG_LINE:
        return describe_long_line()
    if row.outcome == BAD_QUOTE:
        return f"a quote in {shown} is not closed where its cell ends; {advice}"
    if row.outcome == SWALLOWS_ROWS:
        return (
            f"a quoted cell runs on to line {line + row.lines - 1}, over other hands; "
            f"{advice}, else {option('quotes', True)}"
        )
    if row.outcome == MAY_BE_COMMENT:
        return (
            f"{shown} may be a comment or a row of hands; delete the line if it is a comment, "
            "or else put its first cell in quotes"
        )
    return f"the row has more than {<int>MOST_COLUMNS:,} columns, which is the limit"


cdef inline Span unquoted(Span text, uint8_t* start) noexcept nogil:
    cdef uint8_t* out = start
    while text.start < text.end:
        out[0] = text.start[0]
        text.start += 2 if out[0] == b'"' else 1
        out += 1
    return Span(start, out)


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
    record.outcome = LONG_LINE if size_of(record.text) > LINE_LIMIT else BAD_QUOTE
    record.lines = 1
    if record.outcome == BAD_QUOTE and record.following == NULL:
        record.outcome = UNFINISHED
    return record


cdef inline Outcome take_cell(
    DelimitedParser parser, Span* rest, Cell* cell, Py_ssize_t* lines
) noexcept nogil:
    """Take one cell, and leave `rest` at the delimiter or line end after it."""
    cdef const uint8_t* at = past_spaces(parser, rest[0])
    cdef Py_ssize_t breaks = 0
    cdef Span after
    if at < rest.end and at[0] == b'"' and parser.quotes:
        cell.text = Span(at + 1, closing_quote(Span(at + 1, rest.end), &breaks))
        cell.quoted = True
        if cell.text.end == rest.end:
            return UNFINISHED
        after = Span(past_spaces(parser, Span(cell.text.end + 1, rest.end)), rest.end)
        at = cell_end(parser, after)
        if size_of(trimmed(Span(after.start, at))) == 0:
            rest.start = at
            lines[0] += breaks
            return WHOLE
        if breaks:  # the text may stop in the first bytes of a wide delimiter or space
            return UNFINISHED if at == rest.end else BAD_QUOTE
        # The quotes were part of the text, as in: "Big" Joe
    cell.text = Span(rest.start, cell_end(parser, rest[0]))
    cell.quoted = False
    rest.start = cell.text.end
    return WHOLE


cdef inline const uint8_t* past_spaces(DelimitedParser parser, Span text) noexcept nogil:
    while text.start < text.end and text.start[0] == b" " and parser.narrow != b" ":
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


cdef inline const uint8_t* cell_end(DelimitedParser parser, Span text) noexcept nogil:
    cdef uint8_t narrow = parser.narrow
    cdef uint64_t word
    while size_of(text) >= 8 and not parser.wide_size:
        memcpy(&word, text.start, 8)
        if may_end_cell(word, narrow):
            break
        text.start += 8
    while text.start < text.end:
        if text.start[0] == narrow or text.start[0] in b"\r\n":
            break
        if text.start[0] == parser.wide[0] and delimiter_at(parser, text):
            break
        text.start += 1
    return text.start


cdef inline bint may_end_cell(uint64_t word, uint8_t narrow) noexcept nogil:
    """Whether one of eight bytes is the delimiter, or as low as a line end."""
    cdef uint64_t ones = 0x0101010101010101, other = word ^ ones * narrow
    return ((other - ones) & ~other | (word - ones * 14) & ~word) & ones << 7 != 0


cdef inline Py_ssize_t delimiter_at(DelimitedParser parser, Span text) noexcept nogil:
    cdef Py_ssize_t size = parser.wide_size
    if text.start == text.end or text.start[0] in b"\r\n":
        return 0
    if text.start[0] == parser.narrow:
        return 1
    return size if size_of(text) >= size and memcmp(text.start, parser.wide, size) == 0 else 0
