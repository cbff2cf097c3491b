from libc.stdint cimport uint8_t, uint64_t


cdef enum Fault:
    NO_FAULT
    NOT_A_CARD
    MISSING_SUIT
    MISSING_RANK


cdef struct Reading:
    Py_ssize_t count  # every card read, even those that there was no room to store
    uint64_t word_starts  # bit i is set where card i opens the text or follows a gap
    Fault fault
    Py_ssize_t fault_at  # in bytes from the start of the text


# Reads cards in any notation from UTF-8, and stores the first `room` ids. Commas and the like
# are gaps, as spaces are, so a caller splits a line into hands first. Repeats are not checked.
cdef Reading read_cards(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, Py_ssize_t room
) noexcept nogil

# Says what is wrong with a text whose reading has a fault, and quotes it.
cdef str describe_fault(const uint8_t* text, Py_ssize_t size, Reading reading)
