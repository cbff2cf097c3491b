# cython: boundscheck=False, wraparound=False
"""Cards that are written as objects, with a field for the suit and one for the rank."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcmp, memcpy, memset

from zjh_fast.columns.values cimport INTEGER, OBJECT, TEXT, Value, span_in
from zjh_fast.text.spans cimport text_of

from zjh_fast.errors import CardError
from zjh_fast.text.pairs import card_of


def is_card_object(names):
    """Whether fields of these names make a card, and none of them is the whole card already."""
    found = {str(name).lower() for name in names}
    has_both = "suit" in found and ("rank" in found or "value" in found)
    return has_both and found.isdisjoint(("code", "card", "cards", "hand"))


@cython.final
cdef class CardObjects:
    """Asks the parser once about each suit and rank. One thread at a time may use it."""

    def __cinit__(self, bint jokers):
        self.jokers = jokers

    cdef int read(self, const Value* value) except -2 nogil:
        if value.kind != OBJECT:
            return -1
        cdef const Value* suit = field(value, "suit", 4)
        cdef const Value* rank = field(value, "rank", 4)
        if rank == NULL:
            rank = field(value, "value", 5)
        if suit == NULL or rank == NULL or suit.kind != TEXT or rank.kind not in (TEXT, INTEGER):
            return -1
        cdef uint32_t rank_size = rank.size if rank.kind == TEXT else 8, mixed = 0, at
        if suit.size + rank_size + 2 > NAMES_SIZE:
            with gil:
                return parse(suit, rank, self.jokers)
        cdef uint8_t names[NAMES_SIZE]
        memset(names, 0, NAMES_SIZE)
        names[0], names[1] = suit.size, rank_size if rank.kind == TEXT else 0xFF
        memcpy(names + 2, suit.content.text, suit.size)
        if rank.kind == TEXT:
            memcpy(names + 2 + suit.size, rank.content.text, rank_size)
        else:
            memcpy(names + 2 + suit.size, &rank.content.integer, rank_size)
        for at in range(suit.size + rank_size + 2):
            mixed = 33 * mixed + names[at]
        at = mixed % REMEMBERED
        while self.remembered[at].card_from_one:
            if memcmp(self.remembered[at].names, names, NAMES_SIZE) == 0:
                return self.remembered[at].card_from_one - 1
            if at == (mixed + 8) % REMEMBERED:  # crowded, so this one is forgotten
                break
            at = (at + 1) % REMEMBERED
        with gil:
            self.remembered[at].card_from_one = parse(suit, rank, self.jokers) + 1
        memcpy(self.remembered[at].names, names, NAMES_SIZE)
        return self.remembered[at].card_from_one - 1


cdef const Value* field(const Value* value, const char* name, uint32_t size) noexcept nogil:
    """The field with this name, in either case."""
    cdef const Value* key = value.content.items
    cdef uint32_t at
    while key < value.content.items + value.size:
        at = 0
        while key.size == size and at < size and key.content.text[at] | 0x20 == name[at]:
            at += 1
        if at == size:
            return key + 1
        key += 2
    return NULL


cdef int parse(const Value* suit, const Value* rank, bint jokers) except -2:
    named = rank.content.integer if rank.kind == INTEGER else text_of(span_in(rank))
    try:
        card = card_of({"suit": text_of(span_in(suit)), "rank": named}, jokers)
    except CardError:
        return -1
    return -1 if card is None else card
