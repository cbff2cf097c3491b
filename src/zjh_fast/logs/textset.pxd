# Numbers distinct texts from 0, in the order in which they are met.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from zjh_fast.logs.buffer cimport Buffer, append
from zjh_fast.text.spans cimport Span, same, size_of


cdef struct Slot:
    uint32_t hashed
    uint32_t number_from_one

# All zeros is an empty set. Its texts must take less than 4 GiB.
cdef struct TextSet:
    Buffer ends  # of uint32_t: text i is texts[ends[i]:ends[i + 1]]
    Buffer texts
    Slot* slots
    size_t slot_count  # a power of two
    uint32_t count


cdef inline uint64_t hash_of(Span text) noexcept nogil:
    cdef uint64_t mixed = size_of(text), word = 0
    cdef uint64_t odd = 0x9E3779B97F4A7C15ULL
    while size_of(text) >= 8:
        memcpy(&word, text.start, 8)
        mixed = (mixed ^ word) * odd
        mixed ^= mixed >> 32
        text.start += 8
    word = 0
    while text.start < text.end:
        word = word << 8 | text.start[0]
        text.start += 1
    mixed = (mixed * odd ^ word) * odd
    mixed = (mixed ^ mixed >> 32) * odd
    return mixed ^ mixed >> 29


cdef inline Span text_numbered(const TextSet* known, uint32_t number) noexcept nogil:
    cdef const uint32_t* ends = <const uint32_t*>known.ends.data
    cdef const uint8_t* texts = known.texts.data
    return Span(texts + ends[number], texts + ends[number + 1])


cdef inline Py_ssize_t number_of(TextSet* known, Span text) except -1 nogil:
    """The text's number, which for a new one is the count of those before it."""
    if 2 * <size_t>known.count >= known.slot_count:
        grow(known)
    cdef uint32_t hashed = <uint32_t>hash_of(text)
    cdef size_t mask = known.slot_count - 1, at = hashed & mask
    while known.slots[at].number_from_one:
        if known.slots[at].hashed == hashed:
            if same(text, text_numbered(known, known.slots[at].number_from_one - 1)):
                return known.slots[at].number_from_one - 1
        at = (at + 1) & mask
    known.slots[at] = Slot(hashed, known.count + 1)
    append(&known.texts, text.start, size_of(text))
    cdef uint32_t end = <uint32_t>known.texts.size
    append(&known.ends, &end, sizeof(end))
    known.count += 1
    return known.count - 1


cdef inline int grow(TextSet* known) except -1 nogil:
    cdef size_t count = max(2 * known.slot_count, <size_t>64), old, at
    cdef uint32_t start = 0
    if known.ends.size == 0:
        append(&known.ends, &start, sizeof(start))
    cdef Slot* slots = <Slot*>calloc(count, sizeof(Slot))
    if slots == NULL:
        with gil:
            raise MemoryError
    for old in range(known.slot_count):
        if known.slots[old].number_from_one:
            at = known.slots[old].hashed & (count - 1)
            while slots[at].number_from_one:
                at = (at + 1) & (count - 1)
            slots[at] = known.slots[old]
    free(known.slots)
    known.slots, known.slot_count = slots, count
    return 0


cdef inline Py_ssize_t bytes_held(const TextSet* known) noexcept nogil:
    return known.ends.size + known.texts.size + known.slot_count * sizeof(Slot)


cdef inline void free_texts(TextSet* known) noexcept nogil:
    free(known.ends.data)
    free(known.texts.data)
    free(known.slots)
