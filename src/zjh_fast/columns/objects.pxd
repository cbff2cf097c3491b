from libc.stdint cimport uint8_t


cdef enum:
    MARK = 255  # what all three cards of a row hold when it is not a hand


# Stores the three different cards that a UTF-8 text holds, in its order, or else marks the row.
cdef void parse_row(const uint8_t* text, Py_ssize_t size, uint8_t* row) noexcept nogil


cdef inline void mark_row(uint8_t* row) noexcept nogil:
    row[0] = row[1] = row[2] = MARK
