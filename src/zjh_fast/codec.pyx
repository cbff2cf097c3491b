# cython: boundscheck=False, wraparound=False
"""A server's own card numbers."""

from functools import partial

cimport cython
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.object cimport PyObject_TypeCheck, PyTypeObject

from zjh_fast.hand cimport (
    Hand, check_count, check_styles, list_cards, read_card, read_hand, refuse_masked
)
from zjh_fast.lookup cimport MAX_CARDS, SUITED_CARDS
from zjh_fast.numbering cimport (
    NO_CARD,
    card_numbered,
    find_small_ints,
    number_cards,
    plain_card,
)

from zjh_fast import codec_entries
from zjh_fast import ids as marks
from zjh_fast.errors import CardError, CardTypeError, DuplicateCardError, quote
from zjh_fast.hand import card_name, parse_cards
from zjh_fast.ranking import preset_name

cdef dict BUILT_PRESETS = {}
cdef object MadeIds = marks.MadeIds, CardIds = marks.CardIds

find_small_ints()


cdef class Codec:
    """Codec(mapping, name='custom')\n--\n
    A codec is a server's own numbering of the 52 cards, and perhaps of the jokers.

    It is immutable and picklable.

    `mapping` pairs each card with its number, either way round: `{"As": 1, ...}` or
    `{1: "As", ...}`. A number may be written as text, decimal or `"0x31"`.
    """

    @cython.embedsignature(False)
    def __init__(self, mapping, name="custom"):
        self._numbers = codec_entries.numbers_by_card(mapping, name)
        self._name = name
        number_cards(&self.numbering, self._numbers)

    @classmethod
    def preset(cls, name):
        """Return the built-in codec `id`, `wanghu`, `hex14`, `hundreds` or `phevaluator`."""
        name = preset_name(name)
        if cls is not Codec or type(name) is not str:
            return cls(codec_entries.preset_mapping(name), name)
        if name not in BUILT_PRESETS:
            BUILT_PRESETS[name] = Codec(codec_entries.preset_mapping(name), name)
        return BUILT_PRESETS[name]

    @property
    def name(self):
        """This is the name that error messages use for the codec."""
        return self._name

    @property
    def numbers(self):
        """These are the server's 52 numbers, in the order of the card ids."""
        return self._numbers[:SUITED_CARDS]

    @property
    def jokers(self):
        """These are the numbers of the black joker and the red joker, if the codec has them."""
        return self._numbers[SUITED_CARDS:]

    def decode(self, number, *, bint jokers=False):
        """Return the card id for one of the server's numbers. A joker needs `jokers=True`."""
        cdef unsigned card = plain_card(&self.numbering, number)
        return card if card < SUITED_CARDS else self.card_for(number, jokers)

    def encode(self, card, *, bint jokers=False):
        """Return the server's number for a card, which may be anything that `parse_card` takes."""
        if type(card) is not int:
            card = integer(card) if PyIndex_Check(card) else read_card(card, jokers)
        cdef Py_ssize_t count = len(self._numbers)
        if not 0 <= card < (count if jokers else <Py_ssize_t>SUITED_CARDS):
            raise self._not_an_id(card, jokers)
        return self._numbers[card]

    def decode_batch(self, numbers, *, errors="raise", bint jokers=False):
        """Return the card ids for an array of the server's numbers, as `uint8` in the same shape.

        An unknown or masked number raises `CardError`. With `errors="mark"` it becomes 255, which
        the batch calls mark in turn.
        """
        known = self._known(jokers)
        return arrays().decode(numbers, known, errors, self._not_a_card, self._refuse_ids)

    def encode_batch(self, cards, *, bint jokers=False):
        """Return the server's numbers for an array of card ids, in the same shape.

        The result has the smallest unsigned type that holds all of the codec's numbers.
        """
        known = self._known(jokers)
        return arrays().encode(cards, known, partial(self._not_an_id, jokers=jokers))

    cdef int card_for(self, number, bint jokers) except -1:
        value = integer(number)
        cdef unsigned card = NO_CARD
        if 0 <= value <= self.numbering.largest:
            card = card_numbered(&self.numbering, value)
        if card >= (<unsigned>MAX_CARDS if jokers else <unsigned>SUITED_CARDS):
            raise self._not_a_card(value)
        return card

    cdef int read_ids(self, value, unsigned* ids, bint jokers) except -1:
        """As `Hand()` reads it, but every integer and every byte is one of these numbers."""
        if isinstance(value, (str, Hand)) or type(value) is CardIds:
            return read_hand(value, ids, jokers)
        cdef list cards = self.list_numbers(value)
        check_count(len(cards), value)
        cdef int place
        cdef unsigned card
        for place in range(3):
            item = cards[place]
            card = plain_card(&self.numbering, item)
            if card >= SUITED_CARDS and PyIndex_Check(item):
                card = self.card_for(item, jokers)
            elif card >= SUITED_CARDS:
                card = read_card(item, jokers)
            if place and (card == ids[0] or card == ids[place - 1]):
                raise DuplicateCardError(f"{self._describe(card)} is held twice in {quote(value)}")
            ids[place] = card
        if jokers:
            check_styles(cards)
        return 0

    cdef list list_numbers(self, value):
        if PyObject_TypeCheck(value, <PyTypeObject*>MadeIds):
            self._refuse_ids()
        return list_cards(iter(value) if isinstance(value, (bytes, bytearray)) else value)

    def _hand(self, cards, bint jokers):
        """Return the `Hand` of three of these numbers, or of anything else that names a hand."""
        cdef unsigned ids[3]
        self.read_ids(cards, ids, jokers)
        return Hand((ids[0], ids[1], ids[2]), jokers=True)

    def _cards(self, cards, bint jokers):
        """Return the ids of any number of cards, as `parse_cards` does, but by these numbers."""
        if not isinstance(cards, (str, Hand)) and type(cards) is not CardIds:
            cards = [
                self.card_for(card, jokers) if PyIndex_Check(card) else card
                for card in self.list_numbers(cards)
            ]
        return parse_cards(cards, jokers=jokers)

    def _refuse_ids(self):
        if self._numbers != tuple(range(len(self._numbers))):
            raise CardError(
                f"these are zjh's card ids, not numbers of the {self._name} codec; "
                "make this call without a codec, or convert the ids with Codec.encode_batch"
            )

    def _known(self, bint jokers):
        return self._numbers if jokers else self.numbers

    def _describe(self, card):
        """A card as an error names it."""
        if card >= len(self._numbers):
            return card_name(card)
        number = self._numbers[card]
        return f"{card_name(card)} ({number}, or {number:#04x}, in the {self._name} codec)"

    def _not_a_card(self, number):
        in_hex = f" ({number:#04x})" if 0 <= number <= codec_entries.LARGEST_NUMBER else ""
        cause = ", but a joker, and this game has none" if number in self.jokers else ""
        return CardError(f"{quote(number)}{in_hex} is not a card in the {self._name} codec{cause}")

    def _not_an_id(self, card, bint jokers):
        if jokers and SUITED_CARDS <= card < MAX_CARDS:
            return CardError(f"the {self._name} codec has no number for {card_name(card)}")
        return CardError(f"{quote(card)} is not a card id (0 to {53 if jokers else 51})")

    def _mapping(self):
        return {card_name(card): number for card, number in enumerate(self._numbers)}

    def __eq__(self, other):
        if not isinstance(other, Codec):
            return NotImplemented
        return self._numbers == (<Codec>other)._numbers

    def __hash__(self):
        return hash(self._numbers)

    def __reduce__(self):
        return type(self), (self._mapping(), self._name)

    def __repr__(self):
        if self._name in codec_entries.PRESETS and self == Codec.preset(self._name):
            return f"Codec.preset({self._name!r})"
        return f"Codec({self._mapping()!r}, name={self._name!r})"


def codec_for(codec):
    """A Codec as it is, or the preset of that name."""
    if not isinstance(codec, (Codec, str)):
        raise TypeError(f"expected a Codec or a preset's name, not {quote(codec)}")
    return Codec.preset(codec) if isinstance(codec, str) else codec


cdef object integer(value):
    if isinstance(value, bool) or not PyIndex_Check(value):
        raise CardTypeError(f"a card's number is an integer, not {quote(value)}")
    refuse_masked(value)
    return PyNumber_Index(value)


cdef object arrays():
    """Imported late, because it loads NumPy."""
    import zjh_fast.codec_arrays as module
    return module
