# cython: boundscheck=False, wraparound=False, cdivision=True
"""How a `Style` chooses. It ranks the kinds of action, and takes the first that is legal."""

cimport cython
from libc.stdint cimport uint64_t

from zjh_fast.equity.splitmix cimport scramble, splitmix_next
from zjh_fast.hand cimport Hand
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.play cimport betting
from zjh_fast.play.betting cimport Betting, Chips
from zjh_fast.play.dealing cimport Deck, Holding, Move, Policy


cdef struct Wishes:
    int count
    int kinds[8]


@cython.final
cdef class StylePolicy(Policy):
    """The fields are those of `zjh.Style`."""

    cdef double blind, plays, raises, compares, bluffs, blind_raises, shoves
    cdef long long patience

    def __cinit__(self, style):
        self.blind, self.plays, self.raises = style.blind, style.plays, style.raises
        self.compares, self.bluffs, self.shoves = style.compares, style.bluffs, style.shoves
        self.blind_raises, self.patience = style.blind_raises, style.patience

    def ranked_kinds(self, Deck deck not None, Hand hand, long long round, uint64_t random):
        """Return the kinds of action that it prefers to a fold, best first."""
        cdef Holding own = Holding(0, 0, 0) if hand is None else deck.holding(hand.ids)
        cdef Wishes wishes
        cdef int wish
        self.rank(&own, round, &random, &wishes)
        return [wishes.kinds[wish] for wish in range(wishes.count)]

    cdef void rank(
        self, const Holding* own, long long round, uint64_t* random, Wishes* wishes
    ) noexcept nogil:
        cdef bint is_blind = not own.cards, is_late = round > self.patience, is_strong = False
        wishes.count = 0
        if is_blind:
            add(wishes, betting.LOOK, is_late or not happens(self.blind, splitmix_next(random)))
        elif own.stronger < self.plays:
            is_strong = own.stronger < self.raises
        elif happens(self.bluffs, scramble(own.cards)):  # by its cards, so that a bluff lasts
            is_strong = True
        else:
            return
        add(wishes, betting.COMPARE, is_late or happens(self.compares, splitmix_next(random)))
        if is_strong:
            add(wishes, betting.SHOVE, happens(self.shoves, splitmix_next(random)))
            add(wishes, betting.RAISE_TO, True)
        elif is_blind:
            add(wishes, betting.RAISE_TO, happens(self.blind_raises, splitmix_next(random)))
        add(wishes, betting.CALL, True)
        add(wishes, betting.COMPARE, True)
        add(wishes, betting.ALL_IN, True)
        # If none of those is legal, someone has shoved.
        add(wishes, betting.SHOVE if is_strong else betting.LOOK, True)

    cdef Move choose(self, Betting game, const Holding* own, uint64_t* random) noexcept nogil:
        cdef Wishes wishes
        cdef int wish, kind
        cdef Chips number
        self.rank(own, game.round, random, &wishes)
        for wish in range(wishes.count):
            kind, number = wishes.kinds[wish], 0
            if kind == betting.RAISE_TO:
                number = next_stake(game)
            elif kind == betting.COMPARE:
                number = any_target(game, random)
            if betting.price(game, game.actor, kind, number) >= 0:
                return Move(kind, number)
        return Move(betting.FOLD, 0)


cdef inline void add(Wishes* wishes, int kind, bint is_wanted) noexcept nogil:
    wishes.kinds[wishes.count] = kind
    wishes.count += is_wanted


cdef inline bint happens(double chance, uint64_t word) noexcept nogil:
    return <long long>(word >> 11) < chance * 9007199254740992.0  # 2**53


cdef Chips next_stake(Betting game) noexcept nogil:
    """Return the next rung, or else double the stake, cut to the whole antes that are allowed."""
    if game.room.rungs:
        return betting.rung_above(game, game.stake)
    return min(2 * game.stake, betting.highest_stake(game, game.actor)) // game.ante * game.ante


cdef int any_target(Betting game, uint64_t* random) noexcept nogil:
    """Return one of the legal targets at random, or else the actor."""
    cdef int targets[MAX_SEATS]
    cdef int seat, count = 0
    for seat in range(game.seats):
        targets[count] = seat
        count += betting.compare_price(game, game.actor, seat) >= 0
    return targets[(splitmix_next(random) >> 32) * count >> 32] if count else game.actor
