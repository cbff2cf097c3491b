# cython: boundscheck=False, wraparound=False
"""The calls that rank hands. Each reads its hands, looks them up and returns a ready-made value.

`Evaluator` is the Cython class itself, because CPython's fastest way to call a method needs the
exact type. It recognises a small int by its address, and finds the card in a 256-byte table of the
codec. Larger numbers go through a perfect hash.
"""

from collections.abc import Iterable, Set
from functools import partial

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject, PyTypeObject
from libc.stdint cimport uint32_t, uint64_t

from zjh_fast.batch.runner cimport CATEGORY, COMPARE, SHOWDOWN, STRENGTH, run_few
from zjh_fast.hand cimport Hand, bits_of, read_hand
from zjh_fast.lookup cimport (
    MAX_CARDS,
    MAX_SEATS,
    MAX_STRENGTH,
    Entry,
    category_of,
    compare_entries,
    contenders_among,
    entry_of,
    showdown_entries,
    standing_of,
    strength_of,
)
from zjh_fast.numbering cimport (
    find_small_ints,
    number_cards,
    packed_cards,
    plain_card,
    plain_cards,
    tuple_cards,
)

from zjh_fast import ids as marks
from zjh_fast.category import Category
from zjh_fast.codec import codec_for
from zjh_fast.errors import (
    CardError, CardTypeError, DuplicateCardError, RulesError, quote, refuse_columns
)
from zjh_fast.explain import explain_comparison, holding_order
from zjh_fast.hand import card_name, check_in_deck
from zjh_fast.lookup import lookup_for

cdef extern from "include/bits.h" nogil:
    int lowest_bit "zjh_lowest_bit"(uint64_t bits)

cdef extern from "include/fast_method.h":
    ctypedef struct PyMethodDef:
        pass

    ctypedef object (*FastFunction "zjh_fast_function")(PyObject*, PyObject**, Py_ssize_t)
    int add_fast_method "zjh_add_fast_method"(
        PyTypeObject*, PyMethodDef*, const char* name, FastFunction, const char* doc
    ) except -1

cdef tuple STRENGTHS = tuple(range(MAX_STRENGTH + 1))
cdef tuple CATEGORIES = tuple(Category)
cdef tuple NOT_LISTS = (str, bytes, bytearray, Set, Hand)
cdef tuple OUTCOMES = (-1, 0, 1)
cdef tuple SOLE_WINNERS = tuple([(seat,) for seat in range(MAX_SEATS)])
cdef object CardIds = marks.CardIds
cdef Numbering IDS

number_cards(&IDS, range(MAX_CARDS))
find_small_ints()


@cython.final
cdef class Evaluator:
    """Evaluator(ranking='classic', *, codec=None)\n--\n
    An evaluator ranks hands under one `Ranking`, or under the preset of that name.

    It is immutable and picklable, and threads may share it.

    Wherever a method takes a hand, it takes anything that `Hand()` does. With a `codec`, a Codec
    or a preset's name, every integer and every byte is the server's number for a card.
    """

    def __cinit__(self, ranking="classic", *, codec=None):
        self.lookup = lookup_for(ranking)
        self.ranked = self.lookup.ranked
        self.has_jokers = self.ranking.jokers > 0
        self.numbering = IDS
        if codec is not None:
            self._codec = codec_for(codec)
            self.numbering = self._codec.numbering
            if len(self._codec.jokers) < self.ranking.jokers:
                raise RulesError(
                    f"the ranking has jokers={self.ranking.jokers}, but the {self._codec.name} "
                    f"codec numbers {len(self._codec.jokers)}; add BJ and RJ to its mapping"
                )

    @property
    def ranking(self):
        """This is the `Ranking` that orders the hands."""
        return self.lookup.ranking

    @property
    def codec(self):
        """This is the `Codec` that reads integers, or None if they are card ids."""
        return self._codec

    # `strength` is added below the class.

    def category(self, hand, /):
        """Return the hand's `Category` under this ranking."""
        cdef uint64_t bits
        cdef Entry entry = look_up_plain(self, hand, &bits) or look_up_any(self, hand, &bits)
        return CATEGORIES[category_of(entry)]

    def arrange(self, hand, /):
        """Return the hand's three numbers in the order in which a player holds them.

        The highest card comes first, except that a pair comes first and a low ace comes last.
        """
        cards = holding_order(self.lookup, _read_ids(self, hand))
        return tuple([self.numbering.number_by_card[card] for card in cards])

    def compare(self, a, b, *, bint shared_cards=False):
        """Return 1 if hand `a` wins, 0 for a tie, and -1 if hand `b` wins.

        A card in both hands is an error. For hands from two deals, pass `shared_cards=True`.
        """
        cdef uint64_t a_bits, b_bits
        cdef Entry a_entry = look_up_seat(self, a, &a_bits, 0)
        cdef Entry b_entry = look_up_seat(self, b, &b_bits, 1)
        if a_bits & b_bits and not shared_cards:
            refuse_shared_card(self, &a_bits, 1, b_bits)
        return OUTCOMES[compare_entries(a_entry, b_entry) + 1]

    def showdown(self, hands, *, bint shared_cards=False):
        """Return the positions of the winning hands, in ascending order. A tie has several.

        Args:
            hands: A list of hands, or an array with a row for each. A data frame is refused, so
                pass `frame.to_numpy()`.
            shared_cards: Whether two hands may hold the same card.

        Raises:
            CardError: Anything is wrong with the hands, their types included.
        """
        cdef Entry entries[MAX_SEATS]
        cdef uint64_t held[MAX_SEATS]
        cdef uint64_t bits, dealt = 0
        cdef Py_ssize_t count = 0
        cdef list seats = hands if type(hands) is list else list_hands(hands)

        for hand in seats:
            if count == self.ranked.seats:
                return crowded_showdown(self, seats, shared_cards)
            entries[count] = look_up_seat(self, hand, &bits, count)
            if bits & dealt and not shared_cards:
                refuse_shared_card(self, held, count, bits)
            held[count] = bits
            dealt |= bits
            count += 1
        if count == 0:
            raise CardError(f"a showdown needs at least one hand, not {quote(hands)}")

        cdef uint32_t winners = showdown_entries(entries, count, self.ranked.cycle)
        if winners & (winners - 1) == 0:
            return SOLE_WINNERS[lowest_bit(winners)]
        return tied_winners(winners)

    def explain(self, a, b, *, lang="en", bint shared_cards=False):
        """Return a sentence that says which rule decides between two hands.

        The sentence is in English for `lang="en"`, and in Chinese for `lang="zh"`.
        """
        cdef Hand first = hand_at_seat(self, a, 0), second = hand_at_seat(self, b, 1)
        outcome = self.compare(first, second, shared_cards=shared_cards)
        sides = [(hand, self.category(hand)) for hand in (first, second)]
        return explain_comparison(self.lookup, *sides, outcome, lang)

    def strength_batch(self, cards, *, out=None, threads=None, errors="raise"):
        """Return the strengths of many hands, as a `uint16` array.

        Args:
            cards: The integers of the cards, in an array, a data frame or nested lists of the
                shape `(..., 3)`. A masked value is not a card.
            out: An array of the result's shape and type, to write the result to.
            threads: The most threads to use. The default is one for each CPU.
            errors: With "raise", the first bad row raises `CardError`. With "mark", it gets 0.
        """
        return run_batch(self, STRENGTH, cards, None, out, threads, errors, False)

    def category_batch(self, cards, *, out=None, threads=None, errors="raise"):
        """Return the `Category` values of many hands, as a `uint8` array.

        The arguments are those of `strength_batch`. With `errors="mark"`, a bad row gets 255.
        """
        return run_batch(self, CATEGORY, cards, None, out, threads, errors, False)

    def compare_batch(self, a, b, *, out=None, threads=None, errors="raise", shared_cards=False):
        """Compare two `(..., 3)` arrays of hands row by row, and return 1, 0 or -1 as `int8`.

        The options are those of `strength_batch` and `compare`. With `errors="mark"`, a bad row
        gets -128.
        """
        return run_batch(self, COMPARE, a, b, out, threads, errors, shared_cards)

    def showdown_batch(self, deals, *, out=None, threads=None, errors="raise", shared_cards=False):
        """Return the winners of many deals, as `uint32` values with bit p set if hand p wins.

        `deals` has the shape `(..., players, 3)`, with up to 32 players. The options are those of
        `strength_batch` and `showdown`. With `errors="mark"`, a bad row gets 0.
        """
        return run_batch(self, SHOWDOWN, deals, None, out, threads, errors, shared_cards)

    def __repr__(self):
        codec = "" if self._codec is None else f", codec={self._codec!r}"
        return f"Evaluator({self.ranking!r}{codec})"

    def __eq__(self, other):
        if not isinstance(other, Evaluator):
            return NotImplemented
        return identity(self) == identity(other)

    def __hash__(self):
        return hash(identity(self))

    def __reduce__(self):
        if self._codec is None:
            return Evaluator, (self.ranking,)
        return evaluator_with_codec, (self.ranking, self._codec)


def evaluator_with_codec(ranking, codec):
    """Pickles name this function."""
    return Evaluator(ranking, codec=codec)


cdef object identity(Evaluator self):
    return self.ranking, self._codec


cdef object strength(PyObject* evaluator, PyObject** args, Py_ssize_t count):
    cdef const Numbering* numbering = &(<Evaluator>evaluator).numbering
    cdef uint64_t bits
    cdef unsigned ids[3]
    cdef Entry entry = 0
    if count == 1 and (<Evaluator>evaluator)._codec is None and plain_cards(
        NULL, <object>args[0], ids
    ):
        entry = entry_of((<Evaluator>evaluator).ranked, ids[0], ids[1], ids[2])
    elif count == 1 and type(<object>args[0]) is CardIds:
        if tuple_cards(NULL, <object>args[0], ids):
            entry = entry_of((<Evaluator>evaluator).ranked, ids[0], ids[1], ids[2])
    elif count == 1:
        entry = look_up_plain(<Evaluator>evaluator, <object>args[0], &bits)
    elif count == 3:
        entry = entry_of(
            (<Evaluator>evaluator).ranked,
            plain_card(numbering, <object>args[0]),
            plain_card(numbering, <object>args[1]),
            plain_card(numbering, <object>args[2]),
        )
    return STRENGTHS[strength_of(entry or look_up_arguments(<Evaluator>evaluator, args, count))]


cdef Entry look_up_arguments(Evaluator self, PyObject** args, Py_ssize_t count) except 0:
    cdef uint64_t bits
    cdef Py_ssize_t position
    if count == 1:
        return look_up_any(self, <object>args[0], &bits)
    if count == 0:
        raise TypeError("strength() takes a hand or three cards, and got nothing")
    return look_up_any(self, [<object>args[position] for position in range(count)], &bits)


cdef PyMethodDef strength_definition
add_fast_method(
    <PyTypeObject*>Evaluator,
    &strength_definition,
    "strength",
    strength,
    "strength($self, hand, /, *more_cards)\n--\n\n"
    "Return the strength of a hand, or of three cards, as a number from 1.\n\n"
    "A higher number is a stronger hand, and equal numbers tie. "
    "No single number can hold the 2-3-5 exception; `compare` and `showdown` apply it.",
)


cdef object run_batch(
    Evaluator self, int operation, cards, rivals, out, threads, errors, bint shared_cards
):
    cdef const Numbering* numbering = NULL if self._codec is None else &self.numbering
    if out is None and (threads is None or type(threads) is int and threads > 0):
        if errors == "raise" or errors == "mark":
            results = run_few(self.ranked, numbering, operation, cards, rivals, shared_cards)
            if results is not None:
                return results
    inputs = (cards, rivals) if operation == COMPARE else (cards,)
    return run_checked_batch(self, operation, inputs, out, threads, errors, shared_cards)


cdef object run_checked_batch(
    Evaluator self, int operation, tuple inputs, out, threads, errors, bint shared_cards
):
    from zjh_fast.batch import arrays  # late, because it loads NumPy

    # A lambda in Cython leaves a reference to its type behind each time that it is made.
    reading = arrays.Reading(self.lookup, self._codec, partial(_read_ids, self))
    return arrays.evaluate(reading, operation, inputs, out, threads, errors, shared_cards)


cdef inline Entry look_up_plain(Evaluator self, hand, uint64_t* bits) noexcept:
    """The entry of a sound Hand or three sound numbers, and its cards; zero for anything else."""
    cdef unsigned ids[3]
    if type(hand) is Hand:
        bits[0] = (<Hand>hand).bits
        return self.ranked.by_hand[(<Hand>hand).index]
    if (
        plain_cards(&self.numbering, hand, ids)
        or (type(hand) is CardIds and tuple_cards(NULL, hand, ids))
        or (self._codec is not None and packed_cards(&self.numbering, hand, ids))
    ):
        bits[0] = bits_of(ids)
        return entry_of(self.ranked, ids[0], ids[1], ids[2])
    return 0


cdef Entry look_up_any(Evaluator self, hand, uint64_t* bits) except 0:
    cdef unsigned ids[3]
    cdef Entry entry = read_entry(self, hand, ids)
    bits[0] = bits_of(ids)
    return entry


cdef inline Entry read_entry(Evaluator self, hand, unsigned* ids) except 0:
    if self._codec is None:
        read_hand(hand, ids, self.has_jokers)
    else:
        self._codec.read_ids(hand, ids, self.has_jokers)
    cdef Entry entry = entry_of(self.ranked, ids[0], ids[1], ids[2])
    if not entry:
        check_in_deck((ids[0], ids[1], ids[2]), self.ranking, describer(self))
    return entry


cpdef tuple _read_ids(Evaluator self, hand):
    cdef unsigned ids[3]
    read_entry(self, hand, ids)
    return ids[0], ids[1], ids[2]


cdef object describer(Evaluator self):
    return card_name if self._codec is None else self._codec._describe


cdef inline Entry look_up_seat(Evaluator self, hand, uint64_t* bits, Py_ssize_t seat) except 0:
    return look_up_plain(self, hand, bits) or look_up_any_seat(self, hand, bits, seat)


cdef Entry look_up_any_seat(Evaluator self, hand, uint64_t* bits, Py_ssize_t seat) except 0:
    try:
        return look_up_any(self, hand, bits)
    except (CardError, TypeError) as error:
        error.args = (f"hand {seat}: {error}",)
        raise


cdef Hand hand_at_seat(Evaluator self, hand, Py_ssize_t seat):
    cdef uint64_t bits
    cdef int card
    look_up_seat(self, hand, &bits, seat)
    return Hand([card for card in range(MAX_CARDS) if bits >> card & 1], jokers=True)


cdef int refuse_shared_card(
    Evaluator self, const uint64_t* held, Py_ssize_t seat, uint64_t bits
) except -1:
    """`bits`, the cards at `seat`, overlap those `held` at an earlier seat."""
    cdef Py_ssize_t owner = 0
    while not held[owner] & bits:
        owner += 1
    card = describer(self)(lowest_bit(held[owner] & bits))
    raise DuplicateCardError(f"{card} is in both hand {owner} and hand {seat}")


cdef list list_hands(hands):
    if type(hands) is tuple:
        return list(hands)
    try:
        refuse_columns("the hands of a showdown", hands)
    except TypeError as error:
        raise CardTypeError(*error.args) from None
    # Winners are positions, so the hands need an order; and one hand is not a list of them.
    if isinstance(hands, NOT_LISTS) or not isinstance(hands, Iterable):
        raise CardTypeError(f"a showdown takes a list of hands, not {quote(hands)}")
    return list(hands)


cdef tuple tied_winners(uint32_t winners):
    cdef int seat
    return tuple([seat for seat in range(MAX_SEATS) if winners >> seat & 1])


cdef tuple crowded_showdown(Evaluator self, list hands, bint shared_cards):
    """More hands than one deck can deal, which only `shared_cards` allows."""
    if not shared_cards:
        most = self.ranked.seats
        raise DuplicateCardError(f"one deck holds {most} hands at most, not {len(hands)}")
    cdef tuple seats = tuple(hands)
    cdef Py_ssize_t seat, count = len(seats)
    cdef bytearray storage = bytearray(count * sizeof(Entry))
    cdef Entry* entries = <Entry*><char*>storage
    cdef uint64_t bits
    for seat in range(count):
        PyErr_CheckSignals()
        entries[seat] = look_up_seat(self, seats[seat], &bits, seat)
    cdef int contenders = contenders_among(entries, count, self.ranked.cycle)
    standings = [standing_of(entries[seat], contenders) for seat in range(count)]
    best = max(standings)
    return tuple([seat for seat in range(count) if standings[seat] == best])
