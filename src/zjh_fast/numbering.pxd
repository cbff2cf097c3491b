from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset


cdef extern from "numbering.h" nogil:
    enum:
        NO_CARD "ZJH_NO_CARD"

    ctypedef struct Numbering "zjh_numbering":
        uint8_t card_by_byte[256]
        uint8_t card_by_slot[1024]
        uint32_t number_by_card[256]
        uint64_t multiplier
        uint32_t largest

    void split_by_digit "zjh_split_by_digit"(Numbering* numbering)
    unsigned slot_of "zjh_slot_of"(const Numbering* numbering, uint64_t number)
    unsigned card_numbered "zjh_card_of"(const Numbering* numbering, uint64_t number)


cdef extern from "include/plain_cards.h":
    void find_small_ints "zjh_find_small_ints"() noexcept  # speeds up the calling module only
    unsigned plain_card "zjh_plain_card"(const Numbering*, object number) noexcept
    bint plain_cards "zjh_plain_cards"(const Numbering*, object hand, unsigned* ids) noexcept
    bint tuple_cards "zjh_tuple_cards"(const Numbering*, object hand, unsigned* ids) noexcept
    bint packed_cards "zjh_packed_cards"(const Numbering*, object hand, unsigned* ids) noexcept


cdef inline int number_cards(Numbering* numbering, numbers) except -1:
    """`numbers` are by card id, and all different."""
    cdef uint32_t number
    memset(numbering, 0, sizeof(Numbering))
    memset(numbering.card_by_byte, NO_CARD, sizeof(numbering.card_by_byte))
    for card, number in enumerate(numbers):
        numbering.number_by_card[card] = number
        numbering.largest = max(numbering.largest, number)
        if number < 256:
            numbering.card_by_byte[number] = card
    split_by_digit(numbering)
    # About one multiplier in four will do. These are the steps of Knuth's MMIX generator.
    while True:
        numbering.multiplier = numbering.multiplier * 6364136223846793005U + 1442695040888963407U
        if fill_slots(numbering, len(numbers)):
            return 0


cdef inline bint fill_slots(Numbering* numbering, int cards) noexcept:
    """False if two cards would share a slot."""
    cdef unsigned slot
    cdef int card
    memset(numbering.card_by_slot, NO_CARD, sizeof(numbering.card_by_slot))
    for card in range(cards):
        slot = slot_of(numbering, numbering.number_by_card[card])
        if numbering.card_by_slot[slot] != NO_CARD:
            return False
        numbering.card_by_slot[slot] = card
    return True
