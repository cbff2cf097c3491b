from libc.stdint cimport uint8_t, uint64_t

from zjh_fast.text.spans cimport Span


cdef enum:
    NO_CARD = 0xFF
    JACK_OF_SPADES = 39

# Many servers write the small joker as `SJ`. So in a deck with jokers, `SJ` is the jack of spades
# only if the cards beside it also start with a suit's letter.
cdef enum Style:
    HAS_SJ = 1
    HAS_OTHER_STYLE = 2
    MIXED_STYLES = 3

cdef enum Fault:
    NO_FAULT
    NOT_A_CARD
    MISSING_SUIT
    MISSING_RANK
    UNWANTED_JOKER
    JACK_OR_JOKER

cdef struct Reading:
    Py_ssize_t count  # every card read, even those that there was no room to store
    uint64_t word_starts  # bit i is set where card i opens the text or follows a gap
    Fault fault
    bint jokers  # whether they were wanted
    Py_ssize_t fault_at  # in bytes from the start of the text
    Py_ssize_t fault_size  # to be quoted at the least, where a card takes several words


cdef uint8_t CARD_BY_PAIR[65536]  # by the two bytes of "As" or "SA", but not "SJ"; else NO_CARD


# Reads cards in any notation from UTF-8, and stores the first `room` ids. Commas and the like
# are gaps, as spaces are, so a caller splits a line into hands first. Repeats are not checked.
# The long spelling is tried where the short one fails, or gives more cards than there is room
# for: `S13 H5` is a hand, A-3-5, and so is `S13 H5 D9`, K-5-9.
cdef Reading read_cards(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, Py_ssize_t room, bint jokers=*
) noexcept nogil

# The same, with 11 to 14 always read as one rank.
cdef Reading read_long_spelling(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, Py_ssize_t room, bint jokers
) noexcept nogil

# The bits of Style for a text that is one of several, such as a card in a list.
cdef int styles_in(const uint8_t* text, Py_ssize_t size) noexcept nogil

# The other forms that programs write: `黑桃A 红桃10 方块Q` and `A♠ 10♥ Q♦`, spaced or not.
cdef bint read_printed_hand(Span text, uint8_t* ids, uint64_t* word_starts) noexcept nogil

# Says what is wrong with a text whose reading has a fault, and quotes it.
cdef str describe_fault(const uint8_t* text, Py_ssize_t size, Reading reading)

# The message for JACK_OR_JOKER, in a text or a list.
cdef str describe_jack_or_joker(object cards)


cdef inline bint read_hand_text(
    const uint8_t* text, Py_ssize_t size, uint8_t* ids, bint jokers
) noexcept nogil:
    """Whether `text` is three cards, which may repeat."""
    cdef Reading reading
    cdef uint64_t starts = 0
    if read_usual_hand(text, size, ids) or read_printed_hand(Span(text, text + size), ids, &starts):
        return True
    reading = read_cards(text, size, ids, 3, jokers)
    return reading.fault == NO_FAULT and reading.count == 3


cdef inline bint read_usual_hand(const uint8_t* text, Py_ssize_t size, uint8_t* ids) noexcept nogil:
    """`As Kh Qd` and `AsKhQd`, which programs write, need no tokens."""
    if size == 8:
        return text[2] == b" " and text[5] == b" " and read_pairs(text, 3, ids)
    # A leading suit would cover the next card's rank.
    return size == 6 and (diamond_of(text[0]) | diamond_of(text[2])) != NO_CARD and (
        read_pairs(text, 2, ids)
    )


cdef inline bint read_pairs(const uint8_t* text, int step, uint8_t* ids) noexcept nogil:
    cdef uint8_t a = CARD_BY_PAIR[text[0] | text[1] << 8]
    cdef uint8_t b = CARD_BY_PAIR[text[step] | text[step + 1] << 8]
    cdef uint8_t c = CARD_BY_PAIR[text[2 * step] | text[2 * step + 1] << 8]
    ids[0], ids[1], ids[2] = a, b, c
    return (a | b | c) != NO_CARD


cdef inline uint8_t diamond_of(uint8_t rank) noexcept nogil:
    """The lowest id of the rank that one byte names, or NO_CARD."""
    return CARD_BY_PAIR[rank | ord("d") << 8]
