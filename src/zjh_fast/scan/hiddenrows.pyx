# cython: boundscheck=False, wraparound=False
"""Notices rows that a grid's own syntax would hide: in a comment, or between two stray quotes."""

cimport cython
from libc.stdint cimport uint8_t

from zjh_fast.text.cards cimport NO_FAULT, Reading
from zjh_fast.scan.cells cimport WHOLE, Record
from zjh_fast.text.spans cimport hash_at, line_end, next_line, trimmed
from zjh_fast.scan.gridrow cimport RowReading


@cython.final
cdef class HiddenRows:
    """`quotes` is None unless the user has said whether they enclose cells."""

    def __cinit__(self, RowReader reader not None, str delimiters not None, quotes):
        self.reader = reader
        self.splitter = Splitter(delimiters, quotes is not False)
        self.without_quotes = Splitter(delimiters, False)
        self.doubts_quotes = quotes is None

    cdef bint in_comment(self, Span line) noexcept nogil:
        """`# 1,As Kh Qd` may be a row whose id opens like a comment. `# As Kh Qd` can't be."""
        line = trimmed(line)
        if not hash_at(line) or self.reader.holds_cards(0):
            return False
        return is_row(self, self.splitter, Span(line.start + hash_at(line), line.end))

    cdef bint in_quotes(self, Span record, const Cell* cells, Py_ssize_t count) noexcept nogil:
        """Whether carried text has cells of cards in it, and two of the lines look like rows."""
        cdef Py_ssize_t column, cards = 0, rows = 0
        if not self.doubts_quotes:
            return False
        for column in range(count):
            if cells[column].quoted and not self.reader.holds_cards(column):
                cards += cards_in_cells(self, cells[column].text)
        while cards >= 3 and record.start < record.end:
            rows += is_row(self, self.without_quotes, take_line(&record))
        return rows > 1


cdef Span take_line(Span* text) noexcept nogil:
    cdef Span line = Span(text.start, line_end(text.start, text.end))
    text.start = next_line(line.end, text.end, True)
    return line


cdef Py_ssize_t split_line(HiddenRows finder, Splitter splitter, Span line) noexcept nogil:
    """Fill `finder.cells`, and return how many they are."""
    cdef Record record = splitter.split(line, True, finder.cells, COLUMN_LIMIT)
    return min(record.count, COLUMN_LIMIT) if record.outcome == WHOLE else 0


cdef bint is_row(HiddenRows finder, Splitter splitter, Span line) noexcept nogil:
    cdef RowReading reading
    cdef Py_ssize_t count = split_line(finder, splitter, line)
    if count:
        finder.reader.read(finder.cells, count, &reading)
    return count and reading.seating.count


cdef Py_ssize_t cards_in_cells(HiddenRows finder, Span text) noexcept nogil:
    cdef uint8_t ids[3]
    cdef Reading reading
    cdef Py_ssize_t column, cards = 0
    while text.start < text.end:
        for column in range(split_line(finder, finder.without_quotes, take_line(&text))):
            reading = finder.reader.notation.read(finder.cells[column].text, ids, 3)
            cards += reading.count if reading.fault == NO_FAULT else 0
    return cards
