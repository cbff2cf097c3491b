# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""What players decided in replayed games, and what they could know at the time."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from zjh_fast.equity.splitmix cimport splitmix_next
from zjh_fast.lookup cimport MAX_CARDS, MAX_SEATS, Lookup, entry_of, strength_of


cdef enum:
    FOLD, CALL, RAISE, COMPARE, LOOK, FORFEIT, OTHER

# What a player's actions have told the table about their hand, in three bits.
cdef enum:
    BLIND, LOOKED, CALLED, CALLED_AGAIN, RAISED, RAISED_AND_BET, COMPARED, OUT

cdef enum:
    DEALS = 64  # the real one, and then the redeals

# Sets of seats are bit masks.
cdef struct Decision:
    uint64_t told  # by seat, from the lowest bits
    int32_t deal
    uint32_t playing
    uint32_t seen  # hands that anyone has looked at or compared
    uint8_t seat, action, target, has_looked, rivals, round
    uint8_t pressure  # 1 if a rival who has looked has called, and 2 if one has done more
    uint16_t stake  # in antes

DECISION = np.dtype([
    ("told", "u8"), ("deal", "i4"), ("playing", "u4"), ("seen", "u4"),
    *[(name, "u1") for name in ("seat", "action", "target", "has_looked", "rivals", "round")],
    ("pressure", "u1"), ("stake", "u2"),
], align=True)
ACTIONS = ("fold", "call", "raise", "compare")
TOLD_BLIND, TOLD_CALLED, TOLD_RAISED = BLIND, CALLED, RAISED
TOLD_COMPARED = COMPARED

cdef dict KINDS = {
    "fold": FOLD, "call": CALL, "raise_to": RAISE, "shove": RAISE, "all_in": RAISE,
    "compare": COMPARE, "look": LOOK, "forfeit": FORFEIT, "timeout": FORFEIT, "leave": FORFEIT,
}
# These are by what a player has told so far.
cdef uint8_t[8] PRESSURE = [0, 0, 1, 1, 2, 2, 2, 0]
cdef uint8_t[8] AFTER_CALL = [
    BLIND, CALLED, CALLED_AGAIN, CALLED_AGAIN, RAISED_AND_BET, RAISED_AND_BET, COMPARED, OUT
]
cdef uint8_t[8] AFTER_RAISE = [
    BLIND, RAISED, RAISED_AND_BET, RAISED_AND_BET, RAISED_AND_BET, RAISED_AND_BET, COMPARED, OUT
]


def decisions_in(list games):
    """Return a `DECISION` for each fold, bet and comparison, in the order of play.

    A game is its number in the batch, its number of seats, its ante and its steps. Leaving and
    timing out are no decisions.
    """
    found = np.zeros(sum([len(game[3]) for game in games]), DECISION)
    cdef uint8_t[::1] memory = found.view(np.uint8)
    cdef Decision now
    cdef Py_ssize_t count = 0
    cdef int seats, seat, action, other, loser
    cdef uint32_t looked
    cdef uint8_t told[MAX_SEATS]
    cdef tuple step
    for now.deal, seats, ante, steps in games:
        if not 0 < seats <= MAX_SEATS:
            raise ValueError(f"a game can't have {seats} seats")
        now.playing, now.seen, now.stake, looked = (1 << seats) - 1, 0, 1, 0
        for seat in range(seats):
            told[seat] = BLIND
        for step in steps:
            seat, kind, number, _, _, round_, duels = step
            seat, action = seat_among(seat, seats), KINDS.get(kind, OTHER)
            if action <= COMPARE:
                now.seat, now.action, now.round = seat, action, min(round_, 255)
                now.target = seat_among(number, seats) if action == COMPARE else seat
                now.has_looked, now.rivals, now.told = looked >> seat & 1, 0, 0
                now.pressure = 0
                for other in range(seats):
                    if other != seat and told[other] != OUT:
                        now.rivals += 1
                        now.pressure = max(now.pressure, PRESSURE[told[other]])
                    now.told |= <uint64_t>told[other] << 3 * other
                (<Decision*>&memory[0])[count] = now
                count += 1
            if action == LOOK:
                looked, now.seen = looked | 1 << seat, now.seen | 1 << seat
                told[seat] = max(told[seat], <uint8_t>LOOKED)
            elif action == FOLD or action == FORFEIT:
                told[seat], now.playing = OUT, now.playing & ~(1 << seat)
            elif action <= RAISE:
                told[seat] = AFTER_CALL[told[seat]] if action == CALL else AFTER_RAISE[told[seat]]
            if action == RAISE and number:
                now.stake = min(number // ante, 65535)
            for other, loser in duels:
                told[seat] = told[seat_among(other, seats)] = COMPARED
                told[seat_among(loser, seats)] = OUT
                now.seen |= 1 << seat | 1 << other
                now.playing &= ~(1 << loser)
    return found[:count]


cdef inline int seat_among(int seat, int seats) except -1:
    if not 0 <= seat < seats:
        raise ValueError(f"a game of {seats} has no seat {seat}")
    return seat


def meetings_in(const uint64_t[::1] told, const int64_t[::1] own_seats, const int64_t[::1] sizes):
    """Pair each of some decisions with each rival who was still in.

    Returns:
        By meeting: the decision, the rival's seat, what the rival had told, and the places of the
        two among all who were in, as one number.
    """
    found = np.empty((4, int(np.sum(sizes))), dtype=np.int64)
    cdef int64_t[:, ::1] out = found
    cdef Py_ssize_t at, count = 0, first, meeting
    cdef int seat, said, place, own_place = 0
    for at in range(told.shape[0]):
        first, place = count, 0
        for seat in range(min(sizes[at], <int>MAX_SEATS)):
            said = told[at] >> 3 * seat & 7
            if seat == own_seats[at]:
                own_place = place
            elif said != OUT:
                out[0, count], out[1, count], out[2, count], out[3, count] = at, seat, said, place
                count += 1
            place += said != OUT
        for meeting in range(first, count):
            out[3, meeting] += (place * MAX_SEATS + own_place) * MAX_SEATS
    return found[:, :count]


def redeal(decisions, cards, const int64_t[::1] bounds, Lookup lookup not None, uint64_t seed):
    """Deal again the hands that nobody had seen, at each player's first decision of each kind.

    Later decisions of a kind would count the same luck twice. `cards` is by hand, and `bounds` has
    each deal's first hand and the last deal's end.

    Returns:
        By decision: whether the player was ahead; the share of deals in which they are; and that
        share among the deals in which each earlier bettor is ahead or behind as they really were.
        The real deal is one of them, which makes the shares exact chances however few there are.
        All are NaN for a decision that is not tested.
    """
    cdef const uint8_t[::1] memory = np.ascontiguousarray(decisions, DECISION).view(np.uint8)
    cdef const uint8_t[:, ::1] hands = cards
    result = np.full((3, len(decisions)), np.nan)
    cdef double[:, ::1] out = result
    cdef Dealer dealer = Dealer(lookup, seed)
    cdef const Decision* now
    cdef uint16_t strengths[MAX_SEATS][DEALS]
    cdef uint32_t faced[MAX_SEATS]  # by seat: who was in when that player last decided
    cdef uint8_t made[MAX_SEATS]
    cdef uint8_t ahead[DEALS]
    cdef uint8_t led[DEALS]
    cdef uint8_t alike[DEALS]
    cdef int seats = 0, deal = -1, other, n, times, kept, kept_times
    cdef int64_t dealt_for = -1
    cdef uint32_t rivals
    cdef Py_ssize_t at
    for at in range(out.shape[1]):
        now = <const Decision*>&memory[0] + at
        if now.deal != deal:
            deal, dealt_for = now.deal, -1
            seats = bounds[deal + 1] - bounds[deal]
            for other in range(seats):
                faced[other] = made[other] = 0
        rivals = 1 << now.seat | 1 << now.target if now.action == COMPARE else now.playing
        if rivals & ~now.seen and not made[now.seat] >> now.action & 1:
            made[now.seat] |= 1 << now.action
            if dealt_for != now.seen:
                dealt_for = now.seen
                dealer.deal_again(&hands[bounds[deal], 0], seats, now.seen, strengths)
            for n in range(DEALS):
                alike[n] = True
            for other in range(seats):
                if other != now.seat and faced[other]:
                    is_ahead(strengths, seats, other, faced[other], led)
                    for n in range(DEALS):
                        alike[n] &= led[n] == led[0]
            is_ahead(strengths, seats, now.seat, rivals, ahead)
            times = kept = kept_times = 0
            for n in range(DEALS):
                times += ahead[n]
                kept += alike[n]
                kept_times += ahead[n] & alike[n]
            out[0, at], out[1, at] = ahead[0], times / <double>DEALS
            out[2, at] = kept_times / <double>kept
        faced[now.seat] = now.playing
    return result


@cython.final
cdef class Dealer:
    """Deals from one shuffle in many orders, which costs far less than many shuffles."""

    cdef Lookup lookup
    cdef uint64_t random
    cdef uint8_t orders[MAX_SEATS + 1][DEALS][MAX_CARDS]  # by the number of hands that were seen
    cdef bint has_orders[MAX_SEATS + 1]

    def __cinit__(self, Lookup lookup not None, uint64_t seed):
        self.lookup, self.random = lookup, seed

    cdef void deal_again(
        self, const uint8_t* cards, int seats, uint32_t seen, uint16_t[DEALS]* strengths
    ) noexcept:
        cdef uint8_t pool[MAX_CARDS + 1]
        cdef uint64_t unseen = self.lookup.ranked.deck
        cdef const uint8_t* order
        cdef int size = 0, kept = 0, dealt = 0, at, seat, n
        for at in range(3 * seats):
            if seen >> at // 3 & 1:
                unseen, kept = unseen & ~(<uint64_t>1 << cards[at]), kept + 1
        for at in range(MAX_CARDS):
            pool[size] = at
            size += unseen >> at & 1
        kept //= 3
        self.shuffle(pool, size)
        for n in range(0 if self.has_orders[kept] else DEALS):
            for at in range(size):
                self.orders[kept][n][at] = at
            self.shuffle(self.orders[kept][n], size)
        self.has_orders[kept] = True
        for seat in range(seats):
            at = 3 * seat
            strengths[seat][0] = strength(self.lookup, cards[at], cards[at + 1], cards[at + 2])
            if seen >> seat & 1:
                for n in range(1, DEALS):
                    strengths[seat][n] = strengths[seat][0]
                continue
            for n in range(1, DEALS):
                order = self.orders[kept][n] + dealt
                strengths[seat][n] = strength(
                    self.lookup, pool[order[0]], pool[order[1]], pool[order[2]]
                )
            dealt += 3

    cdef void shuffle(self, uint8_t* cards, int size) noexcept:
        cdef int place, other
        for place in range(1, size):
            other = (splitmix_next(&self.random) >> 32) * (place + 1) >> 32
            cards[place], cards[other] = cards[other], cards[place]


cdef inline uint16_t strength(Lookup lookup, int one, int two, int three) noexcept nogil:
    return strength_of(entry_of(lookup.ranked, one, two, three))


cdef inline void is_ahead(
    uint16_t[DEALS]* strengths, int seats, int seat, uint32_t rivals, uint8_t* ahead
) noexcept nogil:
    cdef int n, rival
    for n in range(DEALS):
        ahead[n] = True
    for rival in range(seats):
        if rivals >> rival & 1:
            for n in range(DEALS):
                ahead[n] &= strengths[seat][n] >= strengths[rival][n]
