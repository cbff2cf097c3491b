# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Games as arrays for an agent: numbered actions, observations, and many games in one step."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memset

from zjh_fast.equity.splitmix cimport splitmix_next
from zjh_fast.lookup cimport MAX_CARDS
from zjh_fast.play cimport betting
from zjh_fast.play.dealing cimport Cards, Deck, Policy, copy_of, sequence


cdef extern from "include/bits.h" nogil:
    int lowest_bit "zjh_lowest_bit"(uint64_t bits)


cdef enum:
    PLAIN_ACTIONS = 5  # the kinds up to SHOVE, each under its own number
    MOST_STAKES = 128
    GAME_FEATURES = MAX_CARDS + 3
    SEAT_FEATURES = 7


@cython.final
cdef class Encoding:
    """`docs/simulation.md` lists the actions and the features."""

    def __cinit__(self, int seats, list stakes not None):
        cdef int rung
        if len(stakes) > MOST_STAKES:
            raise ValueError(f"there may be at most {<int>MOST_STAKES} stakes")
        for rung in range(len(stakes)):
            self.stakes[rung] = stakes[rung]
        self.seats, self.first_raise = seats, PLAIN_ACTIONS + seats - 1
        self.actions = self.first_raise + len(stakes)
        self.features = GAME_FEATURES + seats * (SEAT_FEATURES + 1 + seats)

    def decode(self, Betting game not None, int action):
        """Return the kind and the number of the actor's action."""
        if game.actor < 0 or not 0 <= action < self.actions:
            raise ValueError(f"there is no action {action} now")
        cdef Move move = self.move(game, action)
        return move.kind, move.number

    def observe(
        self, Betting game not None, int seat, cards, float[::1] row not None, int8_t[::1] mask
    ):
        """Fill one seat's observation, given the card ids that it sees, and a zeroed mask."""
        cdef uint64_t bits = 0
        if (row.shape[0], mask.shape[0], game.seats) != (self.features, self.actions, self.seats):
            raise ValueError("the arrays or the game have the wrong size")
        for card in cards:
            bits |= 1 << card
        self.fill_observation(game, seat, bits, &row[0])
        if seat == game.actor:
            self.fill_mask(game, &mask[0])

    cdef Move move(self, Betting game, int action) noexcept nogil:
        cdef int target = game.actor
        if action < PLAIN_ACTIONS:
            return Move(action, 0)
        if action >= self.first_raise:
            return Move(betting.RAISE_TO, self.stakes[action - self.first_raise])
        target += (action - PLAIN_ACTIONS + 1) * (1 if game.room.clockwise else -1)
        return Move(betting.COMPARE, wrapped(target, self.seats))

    cdef int action(self, Betting game, Move move) noexcept nogil:
        """Return the number of a move, or -1 if it has none."""
        cdef int action, step = 1 if game.room.clockwise else -1
        if move.kind == betting.COMPARE:
            return PLAIN_ACTIONS - 1 + wrapped((<int>move.number - game.actor) * step, self.seats)
        for action in range(self.first_raise, self.actions if move.kind == betting.RAISE_TO else 0):
            if self.stakes[action - self.first_raise] == move.number:
                return action
        return move.kind if move.kind < PLAIN_ACTIONS else -1

    cdef void fill_mask(self, Betting game, int8_t* mask) noexcept nogil:
        cdef int action, seat = game.actor, target = seat, step = 1 if game.room.clockwise else -1
        cdef Chips stake
        cdef bint is_allowed = False
        for action in range(PLAIN_ACTIONS):
            mask[action] = betting.price(game, seat, action, 0) >= 0
        for action in range(PLAIN_ACTIONS, self.first_raise):
            target = wrapped(target + step, self.seats)
            mask[action] = betting.price(game, seat, betting.COMPARE, target) >= 0
        # From the top down: a seat that may raise to one stake may raise to the lower ones.
        for action in range(self.actions - 1, self.first_raise - 1, -1):
            stake = self.stakes[action - self.first_raise]
            is_allowed = stake > game.stake and (
                is_allowed or betting.price(game, seat, betting.RAISE_TO, stake) >= 0
            )
            mask[action] = is_allowed

    cdef void fill_observation(
        self, Betting game, int seat, uint64_t cards, float* row
    ) noexcept nogil:
        cdef int seats = self.seats, step = 1 if game.room.clockwise else -1
        cdef int place, other = seat, winner
        cdef double per_ante = 1.0 / game.ante
        cdef float* by_seat = row + <int>GAME_FEATURES
        cdef float* paid_seen = by_seat + seats * SEAT_FEATURES
        cdef float* beaten = paid_seen + seats
        memset(row, 0, self.features * sizeof(float))
        while cards:
            row[lowest_bit(cards)] = 1
            cards &= cards - 1
        row += <int>MAX_CARDS
        row[0], row[1] = game.round, game.stake * per_ante
        row[2] = game.pot * per_ante if game.actor >= 0 else 0
        for place in range(seats):
            by_seat[0], by_seat[1] = game.is_in[other], game.looked[other]
            by_seat[2], by_seat[3] = other == game.dealer, other == game.actor
            by_seat[4], by_seat[5] = game.paid[other] * per_ante, game.stacks[other] * per_ante
            by_seat[6] = game.room.max_bets - game.bets[other] if game.room.max_bets else -1
            by_seat += <int>SEAT_FEATURES
            paid_seen[place] = game.paid_seen[other] * per_ante
            winner = game.beaten_by[other]
            if winner >= 0:
                beaten[wrapped((winner - seat) * step, seats) * seats + place] = 1
            other = wrapped(other + step, seats)


cdef inline int wrapped(int seat, int seats) noexcept nogil:
    return seat + (seats if seat < 0 else 0) - (seats if seat >= seats else 0)


cdef struct Slot:
    PyObject* game
    uint64_t random
    int waiting  # the action that `accept` took and `step` has not played yet, or -1
    Cards cards


@cython.final
cdef class Games:
    """Games like `game`, which it shows in the arrays of a `VectorEnv`, and never reads back.

    Threads may work on different rows at once.
    """

    cdef Deck deck
    cdef Encoding encoding
    cdef list games  # keeps the slots' games alive
    cdef Slot* slots
    cdef int8_t* masks
    cdef int64_t[::1] actor, dealer
    cdef float[:, ::1] observation
    cdef int8_t[:, ::1] action_mask
    cdef uint8_t[::1] done
    cdef int64_t[:, ::1] payoffs
    cdef uint8_t[:, :, ::1] hands

    def __cinit__(self, Deck deck not None, Encoding encoding not None, Betting game not None, env):
        self.deck, self.encoding = deck, encoding
        self.actor, self.dealer, self.done = env.actor, env.dealer, env.done.view("u1")
        self.observation, self.action_mask = env.observation, env.action_mask
        self.payoffs, self.hands = env.payoffs, env.hands
        cdef Py_ssize_t row, count = self.actor.shape[0]
        self.games = [copy_of(game) for _ in range(count)]
        self.slots = <Slot*>PyMem_Malloc(count * sizeof(Slot))
        self.masks = <int8_t*>PyMem_Malloc(count * encoding.actions)
        if not self.slots or not self.masks:
            raise MemoryError
        for row in range(count):
            self.slots[row].game = <PyObject*>self.games[row]
        self.reseed(0)
        self.restart()

    def __dealloc__(self):
        PyMem_Free(self.slots)
        PyMem_Free(self.masks)

    def reseed(self, uint64_t seed):
        """Draw each row's later deals from this seed."""
        cdef Py_ssize_t row
        for row in range(self.actor.shape[0]):
            self.slots[row].random = sequence(seed, row)

    def restart(self):
        """Deal every game anew."""
        cdef Py_ssize_t row
        for row in range(self.actor.shape[0]):
            self.slots[row].waiting, self.done[row] = -1, False
            memset(&self.payoffs[row, 0], 0, self.encoding.seats * sizeof(int64_t))
            self.deal(row, <Betting>self.slots[row].game)
            self.show(row, <Betting>self.slots[row].game)

    def accept(self, const int64_t[::1] actions not None):
        """Keep an action for each game and return -1, or return the first row that is refused."""
        cdef Py_ssize_t row, earlier, width = self.encoding.actions
        cdef int64_t action
        if actions.shape[0] != self.actor.shape[0]:
            raise ValueError("there must be an action for each game")
        for row in range(actions.shape[0]):
            action = actions[row]
            if not 0 <= action < width or not self.masks[row * width + action]:
                for earlier in range(row):
                    self.slots[earlier].waiting = -1
                return row
            self.slots[row].waiting = <int>action
        return -1

    def step(self, Py_ssize_t first, Py_ssize_t end):
        """Play the waiting actions of these rows."""
        cdef Py_ssize_t row
        with nogil:
            for row in range(max(first, 0), min(end, self.actor.shape[0])):
                if self.slots[row].waiting >= 0:
                    self.advance(row, <Betting>self.slots[row].game)

    def choose(
        self,
        Policy policy not None,
        uint64_t seed,
        int64_t[::1] actions not None,
        Py_ssize_t first,
        Py_ssize_t end,
    ):
        """Write a policy's action for each of these rows."""
        cdef Py_ssize_t row
        cdef uint64_t random
        cdef Slot* slot
        cdef Move move
        with nogil:
            for row in range(max(first, 0), min(end, self.actor.shape[0], actions.shape[0])):
                slot, random = &self.slots[row], sequence(seed, row)
                move = self.deck.ask(policy, <Betting>slot.game, &slot.cards, &random)
                actions[row] = self.encoding.action(<Betting>slot.game, move)

    def state(self, row):
        """Return the public state of one game."""
        return self.games.__getitem__(row)

    cdef void advance(self, Py_ssize_t row, Betting game) noexcept nogil:
        cdef Slot* slot = &self.slots[row]
        cdef int seat
        self.deck.play(game, &slot.cards, self.encoding.move(game, slot.waiting))
        slot.waiting, self.done[row] = -1, game.actor < 0
        if game.actor >= 0:
            memset(&self.payoffs[row, 0], 0, game.seats * sizeof(int64_t))
        else:
            self.deck.settle(game, &slot.cards)
            for seat in range(game.seats):
                self.payoffs[row, seat] = game.stacks[seat] - game.starting_stacks[seat]
            self.deal(row, game)
        self.show(row, game)

    cdef void deal(self, Py_ssize_t row, Betting game) noexcept nogil:
        cdef Slot* slot = &self.slots[row]
        betting.start(game, (splitmix_next(&slot.random) >> 32) * game.seats >> 32)
        self.deck.deal(game.seats, &slot.random, &slot.cards)
        self.dealer[row] = game.dealer
        memcpy(&self.hands[row, 0, 0], slot.cards.ids, 3 * game.seats)

    cdef void show(self, Py_ssize_t row, Betting game) noexcept nogil:
        cdef int8_t* mask = self.masks + row * self.encoding.actions
        cdef const uint8_t* ids = self.slots[row].cards.ids[game.actor]
        cdef uint64_t seen = game.looked[game.actor]
        seen = seen << ids[0] | seen << ids[1] | seen << ids[2]
        self.actor[row] = game.actor
        self.encoding.fill_observation(game, game.actor, seen, &self.observation[row, 0])
        self.encoding.fill_mask(game, mask)
        memcpy(&self.action_mask[row, 0], mask, self.encoding.actions)
