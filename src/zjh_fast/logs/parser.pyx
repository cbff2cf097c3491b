# cython: boundscheck=False, wraparound=False
"""What all parsers of text share, and the simplest of them, which makes a row of each line."""

cimport cython
from libc.stdint cimport int64_t, uint8_t

from zjh_fast.columns.values cimport NOTHING, TEXT, Value, set_text
from zjh_fast.logs.batch cimport BATCH_ROWS, Batch
from zjh_fast.text.spans cimport Span, line_end, next_line, span_of

MAX_LINE_BYTES = LINE_LIMIT


cdef str describe_long_line():
    return f"the line is longer than the limit of {LINE_LIMIT >> 20} MiB"


cdef class Parser:
    """Turns blocks of UTF-8 into batches, in constant memory. One thread at a time may use it."""

    def __cinit__(self, *arguments, int64_t line=1, int64_t first_line=1, **options):
        self.text, self.line, self.first_line = b"", line, first_line

    def batches(self, blocks, bint is_whole=True):
        """Yield the rows of `blocks`, which may end anywhere, and are the whole text or a start."""
        cdef Batch batch
        blocks = iter(blocks)
        while not (self.ended or self.is_done):
            block = next(blocks, None)
            if block is None and not is_whole:
                return
            self.text, self.position = self.rest() + (block or b""), 0
            self.ended = block is None
            while (batch := self.take()) is not None:
                if batch.length:
                    yield batch

    def rest(self):
        """Return the text that has been read, but not parsed."""
        return self.text[self.position:]

    def take(self):
        cdef Span text = span_of(self.text)
        cdef const uint8_t* reached
        cdef Batch batch = Batch()
        cdef Py_ssize_t start = self.position
        if self.is_done or start == len(self.text):
            return None
        batch.first_line = self.line
        with nogil:
            reached = self.discard(Span(text.start + start, text.end))
            reached = self.fill(batch, Span(reached, text.end))
        self.position = reached - text.start
        batch.owners = memoryview(self.text)[start:self.position]
        return batch if self.position > start or batch.length else None

    cdef const uint8_t* fill(self, Batch batch, Span text) except NULL nogil:
        with gil:
            raise NotImplementedError

    cdef int begin(self, Batch batch, Py_ssize_t rows) except -1 nogil:
        """Make room for `rows` rows of one column."""
        batch.resize(1)
        batch.lines = <int64_t*>batch.store.take(rows * sizeof(int64_t))
        batch.columns[0] = <Value*>batch.store.take(rows * sizeof(Value))
        return 0

    cdef int refuse(self, Batch batch, str complaint) except -1:
        """Add a row with no values, for the current line."""
        set_text(batch.columns[0] + batch.length, NOTHING, NULL, 0)
        batch.complaints[batch.length] = complaint
        batch.lines[batch.length] = self.line
        batch.length += 1
        return 0

    cdef const uint8_t* discard(self, Span text) noexcept nogil:
        """Step over as much of a refused line as has come."""
        if not self.discarding:
            return text.start
        cdef const uint8_t* end = line_end(text.start, text.end)
        cdef const uint8_t* following = next_line(end, text.end, self.ended)
        if following == NULL:
            return end
        self.discarding = False
        self.line += 1
        return following


@cython.final
cdef class LineParser(Parser):
    """Gives one column, with a row for each line that is not empty."""

    cdef const uint8_t* fill(self, Batch batch, Span text) except NULL nogil:
        cdef const uint8_t* end
        cdef const uint8_t* following
        self.begin(batch, BATCH_ROWS)
        while text.start < text.end and batch.length < BATCH_ROWS and not self.discarding:
            text.start = take_plain_lines(self, batch, text)
            if text.start == text.end or batch.length == BATCH_ROWS:
                break
            end = line_end(text.start, text.end)
            following = next_line(end, text.end, self.ended)
            if end - text.start > LINE_LIMIT:
                with gil:
                    self.refuse(batch, describe_long_line())
                self.discarding = True
                text.start = self.discard(Span(end, text.end))
                continue
            if following == NULL:
                break
            if end > text.start and self.line >= self.first_line:
                set_text(batch.columns[0] + batch.length, TEXT, text.start, end - text.start)
                batch.lines[batch.length] = self.line
                batch.length += 1
                batch.is_unended = end == text.end
            self.line += 1
            text.start = following
        return text.start


cdef inline const uint8_t* take_plain_lines(Parser parser, Batch batch, Span text) noexcept nogil:
    """Take lines that end in a line feed while they last, with every count in a register."""
    cdef Value* values = batch.columns[0]
    cdef int64_t* lines = batch.lines
    cdef Py_ssize_t row = batch.length
    cdef int64_t line = parser.line
    cdef const uint8_t* end
    if line < parser.first_line or text.end - text.start > LINE_LIMIT:
        return text.start
    while row < BATCH_ROWS:
        end = line_end(text.start, text.end)
        if end == text.end or end == text.start or end[0] != b"\n":
            break
        set_text(values + row, TEXT, text.start, end - text.start)
        lines[row] = line
        row, line, text.start = row + 1, line + 1, end + 1
    batch.length, parser.line = row, line
    return text.start
