# cython: boundscheck=False, wraparound=False
"""Some rows of a log, as columns of values. Every source gives these, whatever its format."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from zjh_fast.columns.values cimport (
    BYTES, LIST, LITERAL, OBJECT, TEXT, Column, Store, Value, as_python
)
from zjh_fast.evaluator cimport Evaluator

MAX_COLUMNS = MOST_COLUMNS


@cython.final
cdef class Batch:
    """Some rows of a log.

    `complaints` says, by row, what is already known to be wrong. `is_unended` says that the last
    row has no line ending. `origin` describes the input, and `native` holds the same rows in the
    types of the library that read them, if one did.
    """

    def __cinit__(self):
        self.store, self.complaints = Store(), {}

    def __len__(self):
        return self.length

    @staticmethod
    def load(list columns not None, Py_ssize_t start, lines):
        """Load a row for each of `lines`, from row `start` of each `Column` that is not None."""
        cdef Batch batch = Batch()
        cdef Column column
        cdef Py_ssize_t at
        batch.length, batch.owners = len(lines), columns
        batch.first_line = lines[0] if batch.length else 0
        if not isinstance(lines, range):
            batch.lines = <int64_t*>batch.store.take(batch.length * sizeof(int64_t))
            for at, line in zip(range(batch.length), lines):
                batch.lines[at] = line
        batch.resize(len(columns))
        for at in range(batch.width):
            if (column := columns[at]) is None:
                continue
            if not 0 <= start <= column.length - batch.length:
                raise ValueError(f"a column has only {column.length} rows")
            with nogil:
                batch.columns[at] = <Value*>column.load(start, batch.length, batch.store)
        return batch

    @property
    def size(self):
        """The bytes that the batch holds, apart from the text or the arrays that it points into."""
        return self.store.size

    @property
    def text(self):
        """The text that the rows were parsed from, or None."""
        return self.owners if isinstance(self.owners, memoryview) else None

    def line(self, Py_ssize_t row):
        if not 0 <= row < self.length:
            raise IndexError(f"there is no row {row}")
        return line_of(self, row)

    def values(self, Py_ssize_t column, rows):
        """Return some rows of a column as Python's values."""
        cdef Py_ssize_t row
        cdef list values = []
        for row in rows:
            if column < 0 or not 0 <= row < self.length:
                raise IndexError(f"there is no row {row} in column {column}")
            values.append(as_python(value_at(self, column, row)))
        return values

    def is_nested(self, Py_ssize_t column):
        """Say whether a column holds any object, alone or as the item of a list."""
        cdef const Value* value
        cdef Py_ssize_t row, at
        for row in range(self.length if column >= 0 else 0):
            value = value_at(self, column, row)
            if value.kind == OBJECT:
                return True
            for at in range(value.size if value.kind == LIST else 0):
                if value.content.items[at].kind == OBJECT:
                    return True
        return False

    def rank_by(self, Evaluator evaluator not None, winners=None):
        """Say how the hands are ranked. For games that were played, give each row's winners."""
        self.evaluator, self.ranked = evaluator, evaluator.ranked
        if winners is not None:
            self.winners = <uint32_t*>self.store.take_zeros(self.length * sizeof(uint32_t))
            for row, seats in zip(range(self.length), winners):
                self.winners[row] = sum([1 << seat for seat in seats])

    def arrange(self, places, split, bint compact):
        """Keep only the columns at `places`, in that order. A place of -1 is an absent column.

        The lists of the columns in `split` have an entry for each hand. With `compact`, the
        values are copied, so that the memory of all the others can be freed.
        """
        cdef Value** before = self.columns
        cdef Py_ssize_t at, place, width = self.width
        cdef Store old = self.store
        places = list(places)
        if compact:
            self.store = Store()
            self.lines = <int64_t*>copied(self.lines, self.length * sizeof(int64_t), self.store)
            self.winners = <uint32_t*>copied(self.winners, self.length * 4, self.store)
        self.width = 0
        self.resize(len(places))
        for at, place in enumerate(places):
            self.is_split[at] = place in split
            self.has_split |= self.is_split[at]
            if 0 <= place < width and before[place] != NULL:
                self.columns[at] = before[place]
                if compact:
                    with nogil:
                        self.columns[at] = deep_copy(before[place], self.length, self.store)
        if compact:
            self.owners = None
        del old

    cdef int resize(self, Py_ssize_t width) except -1 nogil:
        """Make room for `width` columns, and keep those that are there."""
        cdef Value** columns = <Value**>self.store.take_zeros(width * sizeof(Value*))
        if self.width:
            memcpy(columns, self.columns, min(width, self.width) * sizeof(Value*))
        self.is_split = <uint8_t*>self.store.take_zeros(width)
        self.columns, self.width = columns, width
        return 0


cdef void* copied(const void* data, Py_ssize_t size, Store store) except? NULL nogil:
    return NULL if data == NULL else memcpy(store.take(size), data, size)


cdef Value* deep_copy(const Value* values, Py_ssize_t count, Store store) except? NULL nogil:
    cdef Value* copy = <Value*>copied(values, count * sizeof(Value), store)
    cdef Py_ssize_t at, size = 0
    for at in range(count):
        size += copy[at].size if copy[at].kind in (TEXT, BYTES, LITERAL) else 0
    cdef uint8_t* text = <uint8_t*>store.take(size)
    for at in range(count):
        if copy[at].kind in (TEXT, BYTES, LITERAL):
            copy[at].content.text = <uint8_t*>memcpy(text, copy[at].content.text, copy[at].size)
            text += copy[at].size
        elif copy[at].kind in (LIST, OBJECT):
            copy[at].content.items = deep_copy(copy[at].content.items, copy[at].size, store)
    return copy
