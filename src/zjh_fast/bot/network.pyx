# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The bot's network as a player."""

cimport cython
from libc.math cimport expf, sqrt
from libc.stdint cimport uint64_t

from zjh_fast.bot.kernels cimport LEVELS, WIDTH, activate, forward
from zjh_fast.bot.situation cimport CHOICES, FOLD, describe
from zjh_fast.equity.splitmix cimport splitmix_next
from zjh_fast.hand cimport Hand
from zjh_fast.play.dealing cimport Deck, Holding, Move

from zjh_fast.errors import ZjhError

SHAPE = (WEIGHTS // MATRIX, WIDTH, WIDTH)

cdef enum:
    BLIND = -1  # in place of a level


@cython.final
cdef class Network(Policy):
    """Plays by `weights`, and leaves out the choices that have less than `least_chance`."""

    def __cinit__(self, const float[::1] weights not None, float least_chance):
        if weights.shape[0] != WEIGHTS:
            raise ValueError(f"a network has {<int>WEIGHTS} weights, not {weights.shape[0]}")
        self.weights, self.least_chance = weights, least_chance

    def chances(self, Betting game not None, Deck deck not None, Hand hand):
        """Return the chance, the kind and the number of each move that the actor may make."""
        cdef Menu menu
        cdef float chances[<int>CHOICES]
        cdef int item, level = BLIND
        if game.actor < 0:
            raise ValueError("the game is over")
        if hand is not None:
            own = deck.holding(hand.ids)
            if not own.entry:
                raise ZjhError(f"{hand} is not of this bot's deck; give it the room's rules")
            level = level_of(own.stronger)
        self.weigh(game, level, &menu, chances)
        return [
            (chances[item], menu.moves[item].kind, menu.moves[item].number)
            for item in range(menu.count)
            if chances[item] > 0
        ]

    cdef Move choose(self, Betting game, const Holding* own, uint64_t* random) noexcept nogil:
        cdef Menu menu
        cdef float chances[<int>CHOICES]
        cdef float rest = <int>(splitmix_next(random) >> 40) / 16777216.0  # 2**24
        cdef int item, picked = 0
        self.weigh(game, level_of(own.stronger) if own.cards else BLIND, &menu, chances)
        for item in range(menu.count):
            if chances[item] > 0 and rest >= 0:
                picked = item
            rest -= chances[item]
        return menu.moves[picked]

    cdef void weigh(self, Betting game, int level, Menu* menu, float* chances) noexcept nogil:
        """Work out only the outputs of one level."""
        cdef Thought thought
        cdef const float* weights = &self.weights[0]
        cdef const float* column
        cdef float logit, top = -1e30, total = 0
        cdef int item, choice
        think(weights, game, &thought)
        menu[0] = thought.menu
        for item in range(menu.count):
            choice = menu.choices[item]
            column = weights + (BLIND_HEAD + choice if level == BLIND else head_of(choice) + level)
            chances[item] = logit = 0 if choice == FOLD else output(column, &thought.second)
            top = max(top, logit)
        for item in range(menu.count):
            chances[item] = expf(chances[item] - top) if chances[item] - top > -20 else 1e-9
            total += chances[item]
        for item in range(menu.count):
            chances[item] /= total
        prune(menu, level, self.least_chance, chances, 1)


cdef inline float output(const float* column, const Active* inputs) noexcept nogil:
    cdef float even = 0, odd = 0  # two sums, so that neither waits for the other
    cdef size_t i, pairs = inputs.count // 2 * 2
    for i in range(0, pairs, 2):
        even += inputs.values[i] * column[<size_t>inputs.rows[i] * WIDTH]
        odd += inputs.values[i + 1] * column[<size_t>inputs.rows[i + 1] * WIDTH]
    if inputs.count % 2:
        even += inputs.values[pairs] * column[<size_t>inputs.rows[pairs] * WIDTH]
    return even + odd


cdef void think(const float* weights, Betting game, Thought* thought) noexcept nogil:
    cdef float values[WIDTH]
    describe(game, &thought.menu, values)
    activate(values, &thought.inputs)
    forward(weights + <int>FIRST_LAYER, &thought.inputs, values)
    values[0] = 1  # the next layer's bias
    activate(values, &thought.first)
    forward(weights + <int>SECOND_LAYER, &thought.first, values)
    values[0] = 1
    activate(values, &thought.second)


cdef int level_of(double stronger) noexcept nogil:
    # The levels are finest at the top, where the large pots are played.
    return min(<int>(LEVELS * sqrt(stronger)), LEVELS - 1)


cdef void prune(
    const Menu* menu, int level, float least, float* chances, int stride
) noexcept nogil:
    cdef float top = 0, total = 0
    cdef int item
    if level == 0 and menu.choices[0] == FOLD and menu.count > 1:
        chances[0] = 0  # the very best hands never fold, however strange the game
    for item in range(menu.count):
        top = max(top, chances[item * stride])
    least = min(least, top)
    for item in range(menu.count):
        chances[item * stride] *= chances[item * stride] >= least
        total += chances[item * stride]
    for item in range(menu.count):
        chances[item * stride] /= total
