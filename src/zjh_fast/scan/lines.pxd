from libc.stdint cimport int64_t, uint8_t, uint64_t

from zjh_fast.scan.buffer cimport Buffer
from zjh_fast.scan.handrows cimport HandRows
from zjh_fast.scan.notation cimport READ_APART, READ_WHOLE, Held, Notation, Seating
from zjh_fast.text.spans cimport Span


cdef enum:
    LINE_LIMIT = 1 << 20
    # A batch ends at about this size, to stay in the cache and to bound memory.
    BATCH_BYTES = 192 * 1024
    BATCH_FAULTS = 1024


cdef class Scanner:
    cdef Notation notation
    cdef bint skip_bad
    cdef int64_t first_line
    cdef Py_ssize_t width
    cdef Buffer pending
    cdef Py_ssize_t position  # in `pending`, of the first byte not yet scanned
    cdef bint ended  # no more text will come
    cdef bint stopped  # by a bad deal
    cdef bint discarding  # the rest of a line that is too long
    cdef int64_t line  # the number of the line at `position`
    cdef readonly int64_t deal  # the last one begun
    cdef HandRows rows
    cdef Py_ssize_t fault_count  # in `rows`
    cdef int64_t unended_line  # the last, if it holds hands and has no line end
    cdef bint has_high_ranks  # some line made hands only with 11 to 14 as ranks
    cdef int64_t doubtful_line  # the first that made hands either way

    cdef const uint8_t* scan(self, Span text) except NULL nogil
    cdef const uint8_t* discard(self, Span text) noexcept nogil
    cdef int refuse(self, int64_t line, str message, Span text) except -1
    cdef int refuse_repeat(self, const Held* hands, Py_ssize_t count) except -1


cdef str describe_long_line()
cdef str describe_repeat(const Held* hands, Py_ssize_t count, Py_ssize_t stride)


cdef inline bint is_full(Scanner scanner) noexcept nogil:
    return (
        scanner.rows.hands.size + scanner.rows.bounds.size >= BATCH_BYTES
        or scanner.fault_count >= BATCH_FAULTS
    )


cdef inline void remark(Scanner scanner, const Seating* seating, bint unended) noexcept nogil:
    """Keep what `notes` needs to know of the current line's hands."""
    if unended:
        scanner.unended_line = scanner.line
    if seating.high_ranks == READ_WHOLE:
        scanner.has_high_ranks = True
    elif seating.high_ranks == READ_APART and not scanner.doubtful_line:
        scanner.doubtful_line = scanner.line


cdef inline bint take_cards(uint64_t* dealt, const uint8_t* cards) noexcept nogil:
    """Add three ids to the set `dealt`, and say whether all were new."""
    cdef uint64_t one = 1, before = dealt[0]
    cdef uint64_t a = one << cards[0], b = one << cards[1], c = one << cards[2]
    dealt[0] = before | a | b | c
    return (before & (a | b | c) | a & (b | c) | b & c) == 0
