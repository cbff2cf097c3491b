# cython: boundscheck=False, wraparound=False, cdivision=True
"""Inspects the values beside the hands, so that no hand is passed over and no secret is carried."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from zjh_fast.columns.values cimport BYTES, INTEGER, LIST, OBJECT, TEXT, span_in
from zjh_fast.logs.face_down cimport FACE_DOWN
from zjh_fast.numbering cimport card_numbered
from zjh_fast.text.cards cimport NO_CARD, NO_FAULT, Reading
from zjh_fast.text.names cimport LONG, SUIT_LETTER, SUIT_SIGN, Cursor, next_token
from zjh_fast.text.spans cimport Span, is_utf8, size_of, starts_with


cdef enum:
    A_SUIT = 1
    NOT_ASCII = 2
    LETTER_Z = 4  # which opens the name of a saved game's format

cdef uint8_t CLASSES[256]


cdef void define_classes():
    cdef uint8_t byte
    for byte in b"shdcSHDC":
        CLASSES[byte] = A_SUIT
    CLASSES[ord("z")] = LETTER_Z
    memset(CLASSES + 0x80, NOT_ASCII, 0x80)


define_classes()


@cython.final
cdef class Inspector:
    """Sets its `met_` flags as it goes, and the caller clears them."""

    def __cinit__(self, Notation notation not None):
        self.notation, self.objects = notation, CardObjects(True)

    cdef int cards_in(self, const Value* value, Search search) except -1 nogil:
        if value.kind == TEXT:
            return cards_in_text(self, span_in(value), search)
        if value.kind == LIST:
            return cards_in_list(self, value, search)
        if value.kind == OBJECT:
            return cards_in_object(self, value, search)
        if value.kind != BYTES or search == NO_SEARCH:
            return 0
        if self.notation.numbered and value.size == 3 and are_cards(self, span_in(value)):
            return 3
        return cards_in_text(self, span_in(value), search) if is_utf8(span_in(value)) else 0


cdef inline int cards_in_text(Inspector inspector, Span text, Search search) noexcept nogil:
    cdef uint8_t classes = 0, card
    cdef Py_ssize_t at
    cdef Reading reading
    for at in range(size_of(text)):
        classes |= CLASSES[text.start[at]]
    if classes & NOT_ASCII and not is_utf8(text):
        inspector.met_undecodable = True
    if classes & LETTER_Z and names_saved_game(text):
        inspector.met_saved_game = True
    if search == NO_SEARCH or not (classes & ~LETTER_Z or inspector.notation.numbered):
        return 0
    if inspector.notation.holds_hand(text, search != FOR_HANDS_BUT_IDS):
        return 3
    if search != FOR_CARDS or inspector.notation.numbered:
        return 0
    reading = inspector.notation.read(text, &card, 1)
    return reading.fault == NO_FAULT and reading.count == 1 and card != FACE_DOWN


cdef int cards_in_list(Inspector inspector, const Value* items, Search search) except -1 nogil:
    """A list has a hand if one of its items has, or if it is all cards and they come in threes."""
    cdef const Value* item
    cdef uint32_t at, cards = 0
    cdef int most = 0
    for at in range(items.size):
        item = items.content.items + at
        most = max(most, inspector.cards_in(item, search))
        if search != NO_SEARCH and cards == at:
            cards += is_card(inspector, item)
    return 3 if cards and cards == items.size and cards % 3 == 0 else most if most >= 3 else 0


cdef int cards_in_object(Inspector inspector, const Value* fields, Search search) except -1 nogil:
    cdef uint32_t at
    cdef int cards = 0
    if search == FOR_CARDS and inspector.objects.read(fields) >= 0:
        return 1
    for at in range(1, fields.size, 2):
        inspector.cards_in(fields.content.items + at - 1, NO_SEARCH)
        cards += inspector.cards_in(fields.content.items + at, FOR_CARDS if search else NO_SEARCH)
    return min(cards, 3)


cdef int is_card(Inspector inspector, const Value* value) except -1 nogil:
    cdef uint8_t card
    cdef Reading reading
    if value.kind == INTEGER and inspector.notation.numbered:
        return card_numbered(&inspector.notation.numbering, value.content.integer) != NO_CARD
    if value.kind == LIST and value.size == 2 and not inspector.notation.numbered:
        return is_suit(value.content.items) or is_suit(value.content.items + 1)
    if value.kind != TEXT:
        return inspector.objects.read(value) >= 0
    reading = inspector.notation.read(span_in(value), &card, 1)
    return reading.fault == NO_FAULT and reading.count == 1 and card != FACE_DOWN


cdef inline bint is_suit(const Value* part) noexcept nogil:
    """Whether this half of a pair, as in ["K", "S"], names a suit."""
    if part.kind != TEXT:
        return False
    cdef Cursor cursor = Cursor(part.content.text, part.content.text + part.size, LONG, 0)
    return SUIT_LETTER <= next_token(&cursor).kind <= SUIT_SIGN and cursor.at == cursor.end


cdef inline bint are_cards(Inspector inspector, Span data) noexcept nogil:
    while data.start < data.end:
        if card_numbered(&inspector.notation.numbering, data.start[0]) == NO_CARD:
            return False
        data.start += 1
    return True


cdef bint names_saved_game(Span text) noexcept nogil:
    """Whether the text is the name of a save's format, or has that name in quotes."""
    cdef bint may_open = size_of(text) <= 9
    while size_of(text):
        if may_open and (starts_with(text, b"zjh-game") or starts_with(text, b"zjh-table")):
            return True
        may_open, text.start = text.start[0] in b"\"'", text.start + 1
    return False


cpdef str describe_save():
    return (
        "this is a saved game or table, whose result is known only from a replay, and which may "
        "hold a secret; give the saves in a JSON file of their own, as `to_json` wrote them"
    )
