# cython: boundscheck=False, wraparound=False
"""The calls that rank hands. Each reads its hands, looks them up and returns a ready-made value."""

from collections.abc import Iterable, Mapping, Set

cimport cython
from cpython.object cimport PyObject, PyTypeObject
from libc.stdint cimport uint32_t, uint64_t

from zjh_fast.hand cimport Hand, bits_of, find_small_ints, plain_id, plain_ids, read_hand
from zjh_fast.lookup cimport (
    MAX_SEATS,
    MAX_STRENGTH,
    Entry,
    compare_entries,
    contenders_among,
    entry_of,
    showdown_entries,
    standing_of,
    strength_of,
)

from zjh_fast.errors import CardError, DuplicateCardError, quote
from zjh_fast.explain import explain_comparison
from zjh_fast.hand import format_card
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
cdef tuple NOT_LISTS = (str, bytes, Set, Mapping, Hand)
cdef tuple OUTCOMES = (-1, 0, 1)
cdef tuple SOLE_WINNERS = tuple([(seat,) for seat in range(MAX_SEATS)])

find_small_ints()


@cython.final
cdef class Evaluator:
    """Evaluator(ranking='classic')\n--\n
    Ranks hands under one Ranking or preset. Immutable, picklable and safe to share.

    Wherever a method takes a hand, it takes anything that `Hand()` does.
    """

    def __cinit__(self, ranking="classic"):
        self.lookup = lookup_for(ranking)
        self.ranked = self.lookup.ranked

    @property
    def ranking(self):
        """The Ranking in force."""
        return self.lookup.ranking

    # `strength` is added below the class.

    def compare(self, a, b, *, bint shared_cards=False):
        """1 if `a` wins, 0 for a tie, -1 if `b` wins.

        A card in both hands is an error, unless `shared_cards` says they are from two deals.
        """
        cdef uint64_t a_bits, b_bits
        cdef Entry a_entry = look_up_seat(self.ranked, a, &a_bits, 0)
        cdef Entry b_entry = look_up_seat(self.ranked, b, &b_bits, 1)
        if a_bits & b_bits and not shared_cards:
            refuse_shared_card(&a_bits, 1, b_bits)
        return OUTCOMES[compare_entries(a_entry, b_entry) + 1]

    def showdown(self, hands, *, bint shared_cards=False):
        """The positions of the winning hands, ascending: more than one where they tie.

        A card in two hands is an error, unless `shared_cards` allows it.
        """
        cdef Entry entries[MAX_SEATS]
        cdef uint64_t held[MAX_SEATS]
        cdef uint64_t bits, dealt = 0
        cdef Py_ssize_t count = 0
        cdef list seats = hands if type(hands) is list else list_hands(hands)

        for hand in seats:
            if count == MAX_SEATS:
                return crowded_showdown(self.ranked, seats, shared_cards)
            entries[count] = look_up_seat(self.ranked, hand, &bits, count)
            if bits & dealt and not shared_cards:
                refuse_shared_card(held, count, bits)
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
        """Which rule decides between two hands, in English ("en") or Chinese ("zh")."""
        cdef Hand first = hand_at_seat(a, 0), second = hand_at_seat(b, 1)
        outcome = self.compare(first, second, shared_cards=shared_cards)
        return explain_comparison(first, second, outcome, self.ranking, lang)

    def strength_batch(self, cards, *, out=None, threads=None, errors="raise"):
        """The uint16 strengths of (..., 3) ids. With `errors="mark"`, a bad row gets 0."""
        return arrays().evaluate(self.lookup, "strength", (cards,), out, threads, errors, False)

    def category_batch(self, cards, *, out=None, threads=None, errors="raise"):
        """The uint8 Category values of (..., 3) ids. With `errors="mark"`, a bad row gets 255."""
        return arrays().evaluate(self.lookup, "category", (cards,), out, threads, errors, False)

    def compare_batch(self, a, b, *, out=None, threads=None, errors="raise", shared_cards=False):
        """`compare` for two (N, 3) arrays, as int8. With `errors="mark"`, a bad row gets -128."""
        return arrays().evaluate(self.lookup, "compare", (a, b), out, threads, errors, shared_cards)

    def showdown_batch(self, deals, *, out=None, threads=None, errors="raise", shared_cards=False):
        """The winners of (N, P, 3) deals, as uint32 with bit p set where hand p wins.

        With `errors="mark"`, a bad row gets 0.
        """
        return arrays().evaluate(
            self.lookup, "showdown", (deals,), out, threads, errors, shared_cards
        )

    def __repr__(self):
        return f"Evaluator({self.ranking!r})"

    def __eq__(self, other):
        if not isinstance(other, Evaluator):
            return NotImplemented
        return self.ranking == other.ranking

    def __hash__(self):
        return hash(self.ranking)

    def __reduce__(self):
        return Evaluator, (self.ranking,)


cdef object strength(PyObject* self, PyObject** args, Py_ssize_t count):
    cdef const RankedHands* ranked = (<Evaluator>self).ranked
    cdef uint64_t bits
    cdef Entry entry = 0
    if count == 1:
        entry = look_up_plain(ranked, <object>args[0], &bits)
    elif count == 3:
        entry = entry_of(
            ranked, plain_id(<object>args[0]), plain_id(<object>args[1]), plain_id(<object>args[2])
        )
    return STRENGTHS[strength_of(entry or look_up_arguments(ranked, args, count))]


cdef Entry look_up_arguments(const RankedHands* ranked, PyObject** args, Py_ssize_t count) except 0:
    cdef uint64_t bits
    cdef Py_ssize_t position
    if count == 1:
        return look_up_any(ranked, <object>args[0], &bits)
    if count == 0:
        raise TypeError("strength() takes a hand or three cards, and got nothing")
    return look_up_any(ranked, [<object>args[position] for position in range(count)], &bits)


cdef PyMethodDef strength_definition
add_fast_method(
    <PyTypeObject*>Evaluator,
    &strength_definition,
    "strength",
    strength,
    "strength($self, hand, /, *more_cards)\n--\n\n"
    "The rank from 1 of a hand, or of three cards: higher is stronger, equal is a tie.\n\n"
    "No single number can hold the 2-3-5 exception; `compare` and `showdown` apply it.",
)


cdef object arrays():
    """The module behind the batch calls, imported late because it loads NumPy."""
    import zjh_fast.batch.arrays as module
    return module


cdef inline Entry look_up_plain(const RankedHands* ranked, hand, uint64_t* bits) noexcept:
    """The entry of a Hand or of three different ids, and its cards; zero for anything else."""
    cdef unsigned ids[3]
    if type(hand) is Hand:
        bits[0] = (<Hand>hand).bits
        return ranked.by_hand[(<Hand>hand).index]
    if plain_ids(hand, ids):
        bits[0] = bits_of(ids)
        return entry_of(ranked, ids[0], ids[1], ids[2])
    return 0


cdef Entry look_up_any(const RankedHands* ranked, hand, uint64_t* bits) except 0:
    cdef unsigned ids[3]
    read_hand(hand, ids)
    bits[0] = bits_of(ids)
    return entry_of(ranked, ids[0], ids[1], ids[2])


cdef inline Entry look_up_seat(
    const RankedHands* ranked, hand, uint64_t* bits, Py_ssize_t seat
) except 0:
    return look_up_plain(ranked, hand, bits) or look_up_any_seat(ranked, hand, bits, seat)


cdef Entry look_up_any_seat(
    const RankedHands* ranked, hand, uint64_t* bits, Py_ssize_t seat
) except 0:
    try:
        return look_up_any(ranked, hand, bits)
    except (CardError, TypeError) as error:
        error.args = (f"hand {seat}: {error}",)
        raise


cdef Hand hand_at_seat(hand, Py_ssize_t seat):
    try:
        return Hand(hand)
    except (CardError, TypeError) as error:
        error.args = (f"hand {seat}: {error}",)
        raise


cdef int refuse_shared_card(const uint64_t* held, Py_ssize_t seat, uint64_t bits) except -1:
    """`bits`, the cards at `seat`, overlap those `held` at an earlier seat."""
    cdef Py_ssize_t owner = 0
    while not held[owner] & bits:
        owner += 1
    card = format_card(lowest_bit(held[owner] & bits))
    raise DuplicateCardError(f"{card} is in both hand {owner} and hand {seat}")


cdef list list_hands(hands):
    if type(hands) is tuple:
        return list(hands)
    # Winners are positions, so the hands need an order; and one hand is not a list of them.
    if isinstance(hands, NOT_LISTS) or not isinstance(hands, Iterable):
        raise TypeError(f"a showdown takes a list of hands, not {quote(hands)}")
    return list(hands)


cdef tuple tied_winners(uint32_t winners):
    cdef int seat
    return tuple([seat for seat in range(MAX_SEATS) if winners >> seat & 1])


cdef tuple crowded_showdown(const RankedHands* ranked, list hands, bint shared_cards):
    """More hands than one deck can deal, which only `shared_cards` allows."""
    if not shared_cards:
        raise DuplicateCardError(f"one deck holds 17 hands at most, not {len(hands)}")
    cdef tuple seats = tuple(hands)
    cdef Py_ssize_t seat, count = len(seats)
    cdef bytearray storage = bytearray(count * sizeof(Entry))
    cdef Entry* entries = <Entry*><char*>storage
    cdef uint64_t bits
    for seat in range(count):
        entries[seat] = look_up_seat(ranked, seats[seat], &bits, seat)
    cdef int contenders = contenders_among(entries, count, ranked.cycle)
    standings = [standing_of(entries[seat], contenders) for seat in range(count)]
    best = max(standings)
    return tuple([seat for seat in range(count) if standings[seat] == best])
