# cython: boundscheck=False, wraparound=False
"""Cards and hands: from Python values to checked ids, and back to text."""

import re
from collections.abc import Mapping
from itertools import islice

cimport cython
from cpython.exc cimport PyErr_Clear
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.object cimport PyObject_TypeCheck, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Check
from cpython.tuple cimport PyTuple_SET_ITEM

from zjh_fast.text.cards cimport (
    HAS_OTHER_STYLE,
    JACK_OF_SPADES,
    MIXED_STYLES,
    Reading,
    describe_fault,
    describe_jack_or_joker,
    read_cards,
    read_long_spelling,
    styles_in,
)
from zjh_fast.lookup cimport LEOPARD, MAX_CARDS, SUITED_CARDS, classify, hand_index
from zjh_fast.numbering cimport Numbering, number_cards, plain_card, plain_cards, tuple_cards

from zjh_fast import ids as marks
from zjh_fast.category import Category
from zjh_fast.errors import CardError, CardTypeError, DuplicateCardError, ZjhError, quote
from zjh_fast.text.pairs import card_of

# Declared not to raise, which keeps a `try` off the hot path.
cdef extern from "Python.h":
    const char* utf8_or_null "PyUnicode_AsUTF8AndSize"(object text, Py_ssize_t* size) noexcept
    object PyType_GenericAlloc(PyTypeObject* kind, Py_ssize_t items)

cdef object MadeIds = marks.MadeIds, CardIds = marks.CardIds
cdef tuple CATEGORIES = tuple(Category)
cdef tuple RANK_NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
cdef tuple CHINESE_SUITS = ("方块", "梅花", "红桃", "黑桃")
cdef dict CARD_NAMES = {
    "ascii": [rank + suit for rank in "23456789TJQKA" for suit in "dchs"] + ["BJ", "RJ"],
    "symbols": [rank + suit for rank in RANK_NAMES for suit in "♦♣♥♠"] + ["BJ", "RJ"],
    "chinese": [suit + rank for rank in RANK_NAMES for suit in CHINESE_SUITS] + ["小王", "大王"],
}
cdef list CARDS_BY_INDEX = [None] * (MAX_CARDS * (MAX_CARDS - 1) * (MAX_CARDS - 2) // 6)
cdef Numbering SUITED_IDS
number_cards(&SUITED_IDS, range(SUITED_CARDS))


@cython.final
cdef class Hand:
    """Hand(cards, /, *, jokers=False)\n--\n
    A hand is three different cards: `Hand("As Kh Qd")` or `Hand([51, 46, 40])`.

    A hand is immutable and hashable. It has no `<`, because order needs a ranking. It may hold
    a joker only with `jokers=True`.
    """

    def __cinit__(self, cards, /, *more, bint jokers=False):
        cdef unsigned ids[3]
        if more:
            raise TypeError(f"Hand takes one text or list, as in Hand({quote([cards, *more])})")
        read_hand(cards, ids, jokers)
        cdef unsigned high = max(ids[0], ids[1], ids[2]), low = min(ids[0], ids[1], ids[2])
        cdef unsigned middle = ids[0] + ids[1] + ids[2] - high - low
        self.ids[0], self.ids[1], self.ids[2] = high, middle, low
        self.index = hand_index(high, middle, low)
        self.bits = bits_of(ids)

    @property
    def cards(self):
        """These are the three card ids, highest first. No codec takes them for its numbers."""
        cards = CARDS_BY_INDEX[self.index]
        if cards is None:  # a marked tuple takes longer to make than a plain one, so it is kept
            cards = CARDS_BY_INDEX[self.index] = marked(plain_ids(self))
        return cards

    @property
    def category(self):
        """This is the kind of hand in the classic order, with jokers wild.

        For the kind under another ranking, use `Evaluator.category`.
        """
        if self.ids[0] < SUITED_CARDS:
            return CATEGORIES[classify(self.ids[0], self.ids[1], self.ids[2])]
        return CATEGORIES[category_with_joker(self.ids[1], self.ids[2])]

    def format(self, style="ascii"):
        """Return the hand as "ascii" (`As`), "symbols" (`A♠`) or "chinese" (`黑桃A`) text."""
        cdef list names = card_names(style)
        return f"{names[self.ids[0]]} {names[self.ids[1]]} {names[self.ids[2]]}"

    def __str__(self):
        return self.format()

    def __repr__(self):
        return f"Hand('{self}'{', jokers=True' if self.ids[0] >= SUITED_CARDS else ''})"

    def __iter__(self):
        return iter(plain_ids(self))

    def __contains__(self, card):
        return self.bits >> read_card(card, True) & 1

    def __len__(self):
        return 3

    def __eq__(self, other):
        if not isinstance(other, Hand):
            return NotImplemented
        return self.index == (<Hand>other).index

    def __hash__(self):
        return self.index

    def __reduce__(self):
        return Hand if self.ids[0] < SUITED_CARDS else hand_with_jokers, (plain_ids(self),)


cdef inline tuple plain_ids(Hand hand):
    return hand.ids[0], hand.ids[1], hand.ids[2]


cdef object marked(tuple ids):
    """Return `CardIds(ids)`, without the cost of calling a class."""
    cdef Py_ssize_t position
    cards = PyType_GenericAlloc(<PyTypeObject*>CardIds, len(ids))
    for position in range(len(ids)):
        card = ids[position]
        Py_INCREF(card)
        PyTuple_SET_ITEM(cards, position, card)
    return cards


def hand_with_jokers(cards):
    """Pickles name this function."""
    return Hand(cards, jokers=True)


def parse_card(card, /, *, bint jokers=False):
    """Return the id of one card.

    Args:
        card: The card, as text in any notation, as a rank and a suit, or as an id.
        jokers: Whether the card may be a joker.

    Raises:
        CardError: The value is not exactly one card.
    """
    return read_card(card, jokers)


def parse_cards(cards, /, *, bint jokers=False):
    """Return the ids of any number of different cards, in the order given.

    Args:
        cards: One text with all the cards, or an iterable of what `parse_card` takes.
        jokers: Whether a card may be a joker.

    Raises:
        CardError: Something is not a card, a card repeats, or the text has two readings. For
            example, `黑桃13` could be a king, or an ace and a three.
    """
    cdef tuple ids = read_many(cards, jokers)
    refuse_repeats(ids, cards)
    return marked(ids)


def format_card(card, /, style="ascii", *, bint jokers=False):
    """Return one card as "ascii" (`As`), "symbols" (`A♠`) or "chinese" (`黑桃A`) text."""
    return card_names(style)[read_card(card, jokers)]


def check_written_alike(*groups):
    """Raises CardError for `SJ` beside `9h`, among texts and lists that have been read."""
    lists = [group if isinstance(group, (list, tuple)) else [group] for group in groups]
    check_styles([card for cards in lists for card in cards])


def card_name(card):
    """Any deck's card as a message names it."""
    return format_card(card, jokers=True)


def check_in_deck(cards, ranking, describe=card_name):
    """Raises CardError for the first of these ids that the ranking's deck lacks."""
    deck = ranking.deck
    for card in cards:
        if card in deck:
            continue
        if card < SUITED_CARDS:
            cause = f"is not in this deck, which runs from {ranking.lowest_rank} to A"
        elif ranking.jokers:
            cause = "is not in this deck, whose only joker is BJ"
        else:
            cause = "is a joker, and this game has none"
        raise CardError(f"{describe(card)} {cause}")


cdef int category_with_joker(int middle, int low) noexcept:
    if middle >= SUITED_CARDS:
        return LEOPARD
    cdef int card, between, best = 0
    for card in range(SUITED_CARDS):
        if card != middle and card != low:
            between = max(low, min(card, middle))
            best = max(best, classify(max(card, middle), between, min(card, low)))
    return best


cdef list card_names(style):
    if style not in CARD_NAMES:
        raise ZjhError(f"style must be one of {', '.join(CARD_NAMES)}, not {quote(style)}")
    return CARD_NAMES[style]


cdef int read_hand(object value, unsigned* ids, bint jokers) except -1:
    cdef uint8_t found[3]
    cdef tuple cards
    if type(value) is Hand:
        found = (<Hand>value).ids
        if found[0] >= SUITED_CARDS and not jokers:
            raise CardError(f"{quote(value)} holds a joker, and this game has none")
        ids[0], ids[1], ids[2] = found[0], found[1], found[2]
    elif isinstance(value, str):
        check_count(read_text(value, found, 3, jokers), value)
        ids[0], ids[1], ids[2] = found[0], found[1], found[2]
    elif not (
        plain_cards(&SUITED_IDS, value, ids)
        or (type(value) is CardIds and tuple_cards(&SUITED_IDS, value, ids))
    ):
        cards = read_many(value, jokers)
        check_count(len(cards), value)
        ids[0], ids[1], ids[2] = cards
    if ids[0] == ids[1] or ids[0] == ids[2] or ids[1] == ids[2]:
        refuse_repeats((ids[0], ids[1], ids[2]), value)
    return 0


cdef int check_count(Py_ssize_t count, value) except -1:
    if count != 3:
        raise CardError(f"a hand has 3 cards, but {quote(value)} has {count}")
    return 0


cdef int refuse_repeats(tuple ids, value) except -1:
    cdef uint64_t held = 0
    cdef int card
    for card in ids:
        if held >> card & 1:
            raise DuplicateCardError(f"{card_name(card)} is held twice in {quote(value)}")
        held |= <uint64_t>1 << card
    return 0


cdef tuple read_many(value, bint jokers):
    cdef uint8_t found[MAX_CARDS]
    cdef Py_ssize_t count, position
    if not isinstance(value, str):
        cards = list_cards(value)
        ids = tuple([read_card(card, jokers) for card in cards])
        if jokers and JACK_OF_SPADES in ids:
            check_styles(cards)
        return ids
    count = read_text(value, found, MAX_CARDS, jokers)
    check_fits_a_deck(count, value)
    ids = tuple([found[position] for position in range(count)])
    if "1" in value or "１" in value:
        refuse_second_reading(value, ids, jokers)
    return ids


cdef int refuse_second_reading(text, tuple ids, bint jokers) except -1:
    """Where any number of cards will do, nothing tells whether `黑桃13` is one card or two."""
    cdef uint8_t found[MAX_CARDS]
    cdef Py_ssize_t position
    # The long spelling wants a gap after each such number, which `黑桃13红桃12` lacks.
    cdef bytes spaced = re.sub(r"1[1-4](?!\d)", r"\g<0> ", text).encode()
    cdef Reading reading = read_long_spelling(spaced, len(spaced), found, MAX_CARDS, jokers)
    if reading.fault or reading.count >= len(ids):
        return 0
    others = [found[position] for position in range(reading.count)]
    if len(set(others)) < len(others):
        return 0
    whole, apart = [" ".join(map(card_name, cards)) for cards in (others, ids)]
    raise CardError(
        f"{quote(text)} could be {quote(whole)} or {quote(apart)}; "
        "write the one that you mean, with J, Q, K and A in place of numbers"
    )


cdef int check_styles(list cards) except -1:
    """In a deck with jokers, refuses `SJ` in one item beside `9h`, an id or a pair in another."""
    cdef Py_ssize_t size
    cdef const uint8_t* utf8
    cdef int styles = 0
    for card in cards:
        if isinstance(card, str):  # which has been read, so it is valid
            utf8 = <const uint8_t*>utf8_or_null(card, &size)
            styles |= styles_in(utf8, size)
        else:
            styles |= HAS_OTHER_STYLE
    if styles == MIXED_STYLES:
        raise CardError(describe_jack_or_joker(cards))
    return 0


cdef list list_cards(value):
    # Stopping past a whole deck keeps an endless iterator from hanging the caller.
    cdef list cards = list(islice(iterate_cards(value), MAX_CARDS + 1))
    check_fits_a_deck(len(cards), value)
    return cards


cdef int check_fits_a_deck(Py_ssize_t count, value) except -1:
    if count > MAX_CARDS:
        raise CardError(f"{quote(value)} has more cards than a deck")
    return 0


cdef object iterate_cards(value):
    if type(value) is list or type(value) is tuple or type(value) is CardIds:
        return iter(value)
    if PyObject_TypeCheck(value, <PyTypeObject*>MadeIds) and value.ndim == 1:
        return iter(value.tolist())
    # Bytes could be meant as text or as ids, and b"235" would pass for either. A mapping or a
    # dataframe would yield its labels, and 0, 1, 2 is a leopard.
    if isinstance(value, (bytes, bytearray)):
        raise CardTypeError(
            f"expected cards as text or as a list, not {quote(value)}; "
            "an Evaluator with a codec reads bytes as its numbers"
        )
    if not isinstance(value, Mapping) and getattr(value, "ndim", 1) == 1:
        try:
            return iter(value)
        except TypeError:
            pass
    raise CardTypeError(f"expected cards as text or as a list, not {quote(value)}")


cdef int read_card(value, bint jokers) except -1:
    cdef uint8_t card = plain_card(&SUITED_IDS, value)
    if card < SUITED_CARDS:
        return card
    if isinstance(value, str):
        if read_text(value, &card, 1, jokers) != 1:
            raise CardError(f"{quote(value)} is not one card")
        return card
    if isinstance(value, bool) or not PyIndex_Check(value):
        paired = card_of(value, jokers)
        if paired is None:
            raise CardTypeError(f"a card is text or an integer id, not {quote(value)}")
        return paired
    refuse_masked(value)
    number = PyNumber_Index(value)
    cdef int last = (<int>MAX_CARDS if jokers else <int>SUITED_CARDS) - 1
    if not 0 <= number <= last:
        raise CardError(f"card id {quote(number)} is not from 0 to {last}")
    return number


cdef int refuse_masked(number) except -1:
    """A masked array of no dimensions would pass for the integer under its mask."""
    if PySequence_Check(number) and getattr(number, "ndim", 1) == 0:
        if getattr(number, "mask", False):
            raise CardError("a card is masked")
    return 0


cdef inline Py_ssize_t read_text(text, uint8_t* ids, Py_ssize_t room, bint jokers) except -1:
    """Stores the first `room` cards of the text, and returns how many it has."""
    cdef Py_ssize_t size
    cdef const uint8_t* utf8 = <const uint8_t*>utf8_or_null(text, &size)
    if utf8 == NULL:
        PyErr_Clear()
        raise CardError(f"{quote(text)} is not valid Unicode text")
    cdef Reading reading = read_cards(utf8, size, ids, room, jokers)
    if reading.fault:
        raise CardError(describe_fault(utf8, size, reading))
    return reading.count
