# cython: boundscheck=False, wraparound=False, cdivision=True
"""Games with their cards, and the loop that plays policies against each other."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from zjh_fast.equity.splitmix cimport scramble, splitmix_next, splitmix_place
from zjh_fast.hand cimport Hand
from zjh_fast.lookup cimport (
    MAX_HANDS,
    category_of,
    compare_entries,
    entry_of,
    showdown_entries,
    strength_of,
)
from zjh_fast.play cimport betting, settlement

# A game's row has the payoffs by seat, the payoffs by place, and then these columns.
cdef enum:
    RAKE, POT, TURNS, ENDINGS
    CATEGORIES = ENDINGS + 6
    COLUMNS = CATEGORIES + 6


cdef class Policy:
    """A player that needs no GIL. This one always folds."""

    cdef Move choose(self, Betting game, const Holding* own, uint64_t* random) noexcept nogil:
        return Move(betting.FOLD, 0)


@cython.final
cdef class Deck:
    """The cards of a ranking, which it deals and judges."""

    def __cinit__(self, Lookup lookup not None):
        cdef int card, hand, strength, hands = 0, above = 0
        cdef int counts[MAX_STRENGTH + 1]
        self.lookup = lookup
        for card in range(MAX_CARDS):
            if lookup.ranked.deck >> card & 1:
                self.ids[self.size] = card
                self.size += 1
        memset(counts, 0, sizeof(counts))
        for hand in range(MAX_HANDS):
            counts[strength_of(lookup.ranked.by_hand[hand])] += 1
        hands = MAX_HANDS - counts[0]
        for strength in range(MAX_STRENGTH, 0, -1):
            self.stronger[strength] = <double>above / hands
            above += counts[strength]

    def hands(self, uint64_t seed, uint64_t number, int seats):
        """Return by seat the card ids of the game that `Simulator` plays under this number."""
        cdef uint64_t random = sequence(seed, number)
        cdef Cards cards
        cdef int seat
        if not 0 <= 3 * seats <= self.size:
            raise ValueError(f"this deck can't deal {seats} hands")
        self.deal(seats, &random, &cards)
        return [list(<bytes>cards.ids[seat][:3]) for seat in range(seats)]

    cdef void deal(self, int seats, uint64_t* random, Cards* cards) noexcept nogil:
        cdef uint8_t left[MAX_CARDS]
        cdef uint8_t* hand
        cdef uint64_t fraction, count = self.size
        cdef int seat, card
        memcpy(left, self.ids, MAX_CARDS)
        for seat in range(seats):
            hand = cards.ids[seat]
            # Three digits of a 58-bit fraction pick the cards, evenly to within one in 2**40.
            fraction = splitmix_next(random) >> 6
            for card in range(3):
                fraction *= count
                count -= 1
                hand[card] = left[fraction >> 58]
                left[fraction >> 58] = left[count]
                fraction = fraction << 6 >> 6
            cards.entries[seat] = entry_of(self.lookup.ranked, hand[0], hand[1], hand[2])

    cdef Holding holding(self, const uint8_t* ids) noexcept nogil:
        cdef uint64_t one = 1, cards = one << ids[0] | one << ids[1] | one << ids[2]
        cdef Entry entry = entry_of(self.lookup.ranked, ids[0], ids[1], ids[2])
        return Holding(cards, entry, self.stronger[strength_of(entry)])

    cdef Move ask(
        self, Policy policy, Betting game, const Cards* cards, uint64_t* random
    ) noexcept nogil:
        cdef Holding own = Holding(0, 0, 0)
        if game.looked[game.actor]:
            own = self.holding(cards.ids[game.actor])
        return policy.choose(game, &own, random)

    cdef bint play(self, Betting game, const Cards* cards, Move move) noexcept nogil:
        cdef int seat = game.actor
        cdef Chips cost = betting.price(game, seat, move.kind, move.number)
        if cost < 0:
            return False
        betting.play(game, seat, move.kind, move.number, cost)
        while game.target >= 0:
            betting.decide(game, compare_entries(cards.entries[seat], cards.entries[game.target]))
        return True

    cdef int settle(self, Betting game, const Cards* cards) noexcept nogil:
        cdef Entry entries[MAX_SEATS]
        cdef int seats[MAX_SEATS]
        cdef int seat, place, count = 0, winners = 0, winner = 0
        cdef uint32_t best = 1
        for seat in range(game.seats):
            entries[count], seats[count] = cards.entries[seat], seat
            count += game.is_in[seat]
        if count > 1:
            best = showdown_entries(entries, count, self.lookup.ranked.cycle)
        for place in range(count):
            if best >> place & 1:
                winner = seats[place]
                winners |= 1 << winner
        settlement.pay_pot(game, winners)
        for place in range(game.seats):
            seat = game.order[place]
            if game.room.bonus[category_of(cards.entries[seat])]:
                settlement.collect_bonus(game, seat, category_of(cards.entries[seat]))
        return category_of(cards.entries[winner])


@cython.final
cdef class Simulator:
    """Plays numbered games like `game`. Each depends only on the seed and on its number."""

    cdef Deck deck
    cdef Betting model
    cdef tuple policies  # keeps `seated` alive
    cdef PyObject* seated[MAX_SEATS]
    cdef uint64_t seed
    cdef long long most_turns

    def __cinit__(
        self,
        Deck deck not None,
        Betting game not None,
        tuple policies not None,
        uint64_t seed,
        long long most_turns,
    ):
        cdef Policy policy
        cdef int seat
        self.deck, self.model, self.policies = deck, game, policies
        self.seed, self.most_turns = seed, most_turns
        for seat in range(game.seats):
            policy = <Policy?>policies.__getitem__(seat)
            self.seated[seat] = <PyObject*>policy

    def run(self, uint64_t first, double[:, ::1] rows not None):
        """Fill a zeroed row for each game from `first`, and return how many were played.

        It stops at a game that has an illegal move or too many turns.
        """
        cdef Betting game = copy_of(self.model)
        cdef Py_ssize_t row = 0
        cdef Cards cards
        cdef uint64_t random
        if rows.shape[1] != 2 * game.seats + COLUMNS:
            raise ValueError("the rows have the wrong width")
        with nogil:
            while row < rows.shape[0]:
                random = self.begin(game, first + row, &cards)
                while game.actor >= 0 and game.turn < self.most_turns:
                    if not self.deck.play(game, &cards, self.next_move(game, &cards, &random)):
                        break
                if game.actor >= 0:
                    break
                record(game, self.deck.settle(game, &cards), &rows[row, 0])
                row += 1
        return row

    def moves(self, uint64_t number):
        """Return the kind and the number of each move of one game, an illegal last one too."""
        cdef Betting game = copy_of(self.model)
        cdef Cards cards
        cdef uint64_t random = self.begin(game, number, &cards)
        cdef Move move
        moves = []
        while game.actor >= 0 and game.turn < self.most_turns:
            move = self.next_move(game, &cards, &random)
            moves.append((move.kind, move.number))
            if not self.deck.play(game, &cards, move):
                break
        return moves

    cdef uint64_t begin(self, Betting game, uint64_t number, Cards* cards) noexcept nogil:
        cdef uint64_t random = sequence(self.seed, number)
        self.deck.deal(game.seats, &random, cards)
        betting.start(game, number % game.seats)
        return random

    cdef Move next_move(self, Betting game, const Cards* cards, uint64_t* random) noexcept nogil:
        return self.deck.ask(<Policy>self.seated[game.actor], game, cards, random)


def replay(Betting game not None, Lookup lookup not None, tuple hands, list saved, dict codes):
    """Play saved steps to the game's end, and return them as `zjh.table.moves.Step` describes.

    It stops before a void and before any step that is wrong, and leaves the rest to its caller.
    """
    cdef Entry entries[MAX_SEATS]
    cdef int seat, kind, target
    cdef Chips number, cost
    cdef long long turn, round_
    cdef list steps = []
    for seat in range(game.seats):
        entries[seat] = lookup.ranked.by_hand[(<Hand?>hands.__getitem__(seat)).index]
    for step in saved:
        name, stake, opponent = step.kind, step.stake, step.target
        mover, kind, number = step.seat, codes[name], 0
        if game.actor < 0 or kind == betting.VOID or mover is None or not 0 <= mover < game.seats:
            break
        seat = mover
        if (stake is None) == (kind == betting.RAISE_TO):
            break
        if (opponent is None) == (kind == betting.COMPARE):
            break
        if given := stake or opponent:
            if not 0 < given <= game.room.largest_number:
                break
            number = given
        if (cost := betting.price(game, seat, kind, number)) < 0:
            break
        turn, round_, duels = game.turn, game.round, ()
        betting.play(game, seat, kind, number, cost)
        while (target := game.target) >= 0:
            loser = betting.decide(game, compare_entries(entries[seat], entries[target]))
            duels += ((target, loser),)
        steps.append((seat, name, number, cost, turn, round_, duels))
    return steps


cdef void record(Betting game, int category, double* row) noexcept nogil:
    cdef int place, seat
    for place in range(game.seats):
        seat = game.order[place]
        row[seat] = row[game.seats + place] = game.stacks[seat] - game.starting_stacks[seat]
    row += 2 * game.seats
    row[<int>RAKE], row[<int>POT], row[<int>TURNS] = game.rake, game.pot, game.turn
    row[ENDINGS + game.reason - betting.BY_FOLD] = row[CATEGORIES + category] = 1


cpdef Betting copy_of(Betting game):
    """Return a game of its own in the same state."""
    cdef Betting twin = Betting.__new__(Betting)
    if game is None:
        raise TypeError("there is no game to copy")
    twin.room = game.room
    overwrite(twin, game)
    return twin


cdef void overwrite(Betting game, Betting source) noexcept nogil:
    cdef size_t size = <char*>(game.prizes + <int>MAX_SEATS) - <char*>&game.seats
    memcpy(&game.seats, &source.seats, size)


cdef uint64_t sequence(uint64_t seed, uint64_t number) noexcept nogil:
    return scramble(splitmix_place(seed, number))
