# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
# cython: cpow=True
"""Teaches networks by playing games in which no cards are dealt.

Each seat holds a range: the chance of each level of hand, given its actions so far. A game samples
only what is public. Walking back from its end then gives every decision a result for all 32 levels
at once. The network's values (the critic) stand in for the choices that were not sampled, and the
chances (the actor) move towards the better choices.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from zjh_fast.bot.kernels cimport LEVELS, WIDTH, adam, backward, dot, forward, softmax
from zjh_fast.bot.network cimport (
    BLIND_HEAD,
    FIRST_LAYER,
    SECOND_LAYER,
    WEIGHTS,
    Thought,
    head_of,
    level_of,
    prune,
    think,
)
from zjh_fast.bot.situation cimport CALL, CHOICES, FOLD, LOOK, SMALL_RAISE, TOP_RAISE, Menu
from zjh_fast.equity.splitmix cimport splitmix_next
from zjh_fast.lookup cimport MAX_SEATS, MAX_STRENGTH
from zjh_fast.play cimport betting, settlement
from zjh_fast.play.betting cimport Betting, Chips
from zjh_fast.play.dealing cimport Deck, Move, copy_of, overwrite

cdef enum:
    BOT, PARTNER

# The rows of a network's memory.
cdef enum:
    CURRENT, AVERAGE, GRADIENT, MEAN, SQUARE, ROWS

cdef enum:
    MOST_STEPS = 400  # a longer game is scored as a showdown

ctypedef float ByLevel[LEVELS]

cdef int[5] HABITS = [CALL, CALL, CALL, SMALL_RAISE, TOP_RAISE]


cdef struct Settings:
    float bot_rate  # 0 for a bot that only plays, as it does at a table
    float partner_rate
    float averaging  # how far the averaged weights move towards the current ones
    float sparring  # the share of the games that have the partner in one seat
    float entropy, partner_entropy  # the bonus for mixing, in pots
    float revival  # a pull towards even chances, so that a dropped choice can return
    float exploring  # the chance of a random choice
    float least_chance  # for a bot that only plays
    float habits  # the share of the partner's games that it opens by habit
    float tremble
    float critic, trace, correct, tilt, power, floor, blind, epow, beta, lift


# A decision, or else a comparison that leaves the game running.
cdef struct Step:
    int seat, network
    int loser  # of a comparison, which `seat` won; or else -1
    int picked  # in the menu
    bint is_blind
    float sampled, likelihood  # the chance that it had here, and its true chance
    float paid, scale  # a value is the gain over folding, in units of `scale` chips
    float importance, temperature
    ByLevel weights  # how much each level counts
    ByLevel chances[<int>CHOICES]  # of a comparison: its chance by the winner's and loser's level
    ByLevel logs[<int>CHOICES]
    ByLevel values[<int>CHOICES]
    Thought thought


@cython.final
cdef class Learner:
    """Plays games like `games`, each with its deck, and changes `memory` in place.

    `memory` has five rows for the bot and five for its sparring partner: the weights, their running
    average, and three that start as zeros.
    """

    cdef float[:, :, ::1] memory
    cdef list games
    cdef float[:, ::1] priors
    cdef Betting scratch
    cdef Settings settings
    cdef uint64_t random
    cdef int length
    cdef int habit  # the choice that the partner keeps making whatever its hand, or else -1
    cdef float curiosity  # its chance of a look meanwhile
    cdef Step steps[MOST_STEPS + MAX_SEATS]
    cdef ByLevel ranges[MAX_SEATS]
    # While walking back: each seat's result by level, and how much that sample counts.
    cdef ByLevel results[MAX_SEATS]
    cdef ByLevel odds[MAX_SEATS]
    cdef float common_odds[MAX_SEATS]
    cdef float reach[MAX_SEATS]

    def __cinit__(
        self,
        float[:, :, ::1] memory not None,
        list games not None,
        float[:, ::1] priors not None,
        uint64_t seed,
    ):
        if (memory.shape[0], memory.shape[1], memory.shape[2]) != (2, ROWS, WEIGHTS):
            raise ValueError("the memory has the wrong shape")
        if not games or (priors.shape[0], priors.shape[1]) != (len(games), LEVELS):
            raise ValueError("each game needs the share of each level")
        self.memory, self.priors, self.random = memory, priors, seed
        self.games = [copy_of(game) for game in games]
        self.scratch = copy_of(games[0])

    def iterate(self, int games, Settings settings):
        """Play some games, and then change the weights once."""
        cdef Betting game
        cdef int room, network
        cdef float rate
        self.settings = settings
        for _ in range(games):
            room = self.below(len(self.games))
            game = self.games[room]
            self.scratch.room = game.room
            with nogil:
                self.play(game, &self.priors[room, 0])
                self.score(game)
                self.walk_back(game.seats)
        for network in range(2):
            rate = settings.bot_rate if network == BOT else settings.partner_rate
            if rate:
                adam(
                    WEIGHTS,
                    self.row(network, CURRENT),
                    self.row(network, GRADIENT),
                    self.row(network, MEAN),
                    self.row(network, SQUARE),
                    self.row(network, AVERAGE),
                    rate,
                    settings.averaging,
                )

    cdef inline float* row(self, int network, int row) noexcept nogil:
        return &self.memory[network, row, 0]

    cdef inline int below(self, uint64_t count) noexcept nogil:
        return (splitmix_next(&self.random) >> 32) * count >> 32

    cdef inline float uniform(self) noexcept nogil:
        return self.below(1 << 24) / 16777216.0

    cdef inline bint learns(self, int network) noexcept nogil:
        return network == PARTNER or self.settings.bot_rate > 0

    cdef void play(self, Betting game, const float* prior) noexcept nogil:
        """Play until the game's end, or until its last comparison, which `score` takes exactly."""
        cdef int seat, partner = -1
        cdef Move move
        betting.start(game, self.below(game.seats))
        if self.uniform() < self.settings.sparring:
            partner = self.below(game.seats) if self.learns(BOT) else 0
        self.habit = HABITS[self.below(5)] if self.uniform() < self.settings.habits else -1
        self.curiosity = self.uniform() ** 3
        for seat in range(game.seats):
            memcpy(self.ranges[seat], prior, sizeof(ByLevel))
            self.reach[seat] = 1
        self.length = 0
        while game.actor >= 0 and self.length < MOST_STEPS:
            seat = game.actor
            move = self.decide(game, PARTNER if seat == partner else BOT, prior)
            betting.play(
                game, seat, move.kind, move.number, betting.price(game, seat, move.kind, move.number)
            )
            while game.target >= 0 and game.players_in > 2:
                self.compare(game)
            if game.target >= 0 or not (self.learns(BOT) or game.is_in[0]):
                break

    cdef Move decide(self, Betting game, int network, const float* prior) noexcept nogil:
        cdef Step* step = &self.steps[self.length]
        cdef float* held = self.ranges[game.actor]
        cdef float likelihoods[<int>CHOICES]
        cdef float rest = self.uniform(), exploring = 0, tilt = 0, chance, tremble
        cdef int item, level, count
        self.length += 1
        step.seat, step.network, step.loser = game.actor, network, -1
        step.is_blind, step.paid = not game.looked[game.actor], game.paid[game.actor]
        step.scale = game.pot + (game.shove_price or betting.bet_cost(game, game.actor, game.stake))
        step.importance = (step.scale / (game.ante * (game.seats + 1))) ** self.settings.power
        step.importance *= min(max(self.reach[game.actor], 1e-4), 4) ** self.settings.beta
        step.temperature = (3 * (step.scale - game.pot + 1e-3) / step.scale) ** self.settings.epow
        if step.is_blind:
            step.temperature *= self.settings.blind
        evaluate(self.row(network, CURRENT), game, step)
        count = step.thought.menu.count
        if self.learns(network):
            exploring, tilt = self.settings.exploring, self.settings.tilt
            # The levels of a player who has looked count alike, however few hands they hold.
            for level in range(LEVELS):
                step.weights[level] = held[level] / (1 if step.is_blind else prior[level])
            normalize(step.weights)
        else:
            for level in range(LEVELS):
                prune(
                    &step.thought.menu,
                    -1 if step.is_blind else level,
                    self.settings.least_chance,
                    &step.chances[0][level],
                    LEVELS,
                )
        if network == PARTNER and (item := self.by_habit(&step.thought.menu)) >= 0:
            step.picked, step.sampled, step.likelihood = item, 1, 1
            return step.thought.menu.moves[item]
        tremble = self.settings.tremble if self.learns(network) else 0
        for item in range(count):
            likelihoods[item] = dot(held, step.chances[item])
            chance = (1 - tilt) * likelihoods[item]
            if tilt:
                chance += tilt * dot(step.weights, step.chances[item])
            chance = (1 - exploring) * chance + exploring / count
            if rest >= 0 and chance > 0:
                step.picked, step.sampled = item, chance
            rest -= chance
        step.likelihood = (likelihoods[step.picked] + tremble) / (1 + count * tremble)
        for item in range(game.seats):
            if item != step.seat:
                self.reach[item] *= step.likelihood / step.sampled
        narrow(held, step.chances[step.picked], tremble)
        return step.thought.menu.moves[step.picked]

    cdef int by_habit(self, const Menu* menu) noexcept nogil:
        """Return the item that the partner's habit takes, or -1 once it has dropped the habit.

        Habits lead into the long games and large pots that good play seldom reaches.
        """
        cdef int item, found = -1
        if self.habit < 0:
            return -1
        if menu.choices[0] == LOOK and self.uniform() < self.curiosity:
            return 0
        for item in range(menu.count):
            if menu.choices[item] == self.habit or menu.choices[item] == CALL:
                found = item
        if found < 0 or self.uniform() < 0.2:
            self.habit = -1
        return found

    cdef void compare(self, Betting game) noexcept nogil:
        """Draw the winner of a comparison. Upsets come too often, and so count for less."""
        cdef Step* step = &self.steps[self.length]
        cdef int level
        self.length += 1
        step.seat, step.loser = game.actor, game.target
        beating(self.ranges[step.loser], step.chances[0])
        step.sampled = min(max(dot(self.ranges[step.seat], step.chances[0]), 0.25), 0.75)
        if self.uniform() >= step.sampled:
            step.seat, step.loser, step.sampled = game.target, game.actor, 1 - step.sampled
            beating(self.ranges[step.loser], step.chances[0])
        step.likelihood = dot(self.ranges[step.seat], step.chances[0])
        beating(self.ranges[step.seat], step.chances[1])
        for level in range(LEVELS):
            step.chances[1][level] = 1 - step.chances[1][level]
        narrow(self.ranges[step.seat], step.chances[0], 0)
        betting.decide(game, 1 if step.seat == game.actor else -1)

    cdef void score(self, Betting game) noexcept nogil:
        """Give each seat its mean result for each level, against the ranges of those who are in."""
        cdef ByLevel beats[MAX_SEATS]
        cdef float won[MAX_SEATS]
        cdef float lost[MAX_SEATS]
        cdef float* result
        cdef int seat, other, level
        for seat in range(game.seats):
            won[seat] = lost[seat] = -game.paid[seat]
        for seat in range(game.seats):
            if game.is_in[seat]:
                beating(self.ranges[seat], beats[seat])
                overwrite(self.scratch, game)
                if game.target >= 0:
                    betting.decide(self.scratch, 1 if seat == game.actor else -1)
                settlement.pay_pot(self.scratch, 1 << seat)
                won[seat] += self.scratch.prizes[seat]
                for other in range(game.seats):
                    lost[other] += self.scratch.refunds[other] * (game.players_in <= 2)
        for seat in range(game.seats):
            result = self.results[seat]
            self.common_odds[seat] = 1
            for level in range(LEVELS):
                result[level], self.odds[seat][level] = game.is_in[seat], 1
            for other in range(game.seats if game.is_in[seat] else 0):
                if other != seat and game.is_in[other]:
                    for level in range(LEVELS):
                        result[level] *= beats[other][level]
            for level in range(LEVELS):
                result[level] = lost[seat] + result[level] * (won[seat] - lost[seat])

    cdef void walk_back(self, int seats) noexcept nogil:
        cdef Step* step
        cdef int index, seat, level
        for index in range(self.length - 1, -1, -1):
            step = &self.steps[index]
            for seat in range(seats):
                if seat != step.seat:
                    self.common_odds[seat] *= step.likelihood / step.sampled
            if step.loser >= 0:
                self.common_odds[step.loser] = 1
                for level in range(LEVELS):
                    self.odds[step.seat][level] *= step.chances[0][level] / step.sampled
                    self.odds[step.loser][level] = step.chances[1][level] / step.sampled
            elif self.learns(step.network):
                self.learn(step)

    cdef void learn(self, Step* step) noexcept nogil:
        """Add a decision's gradient, and make the seat's results those from before it."""
        cdef ByLevel errors, means, weights, surprises, lifts
        cdef float slopes[<int>CHOICES][WIDTH]
        cdef float* results = self.results[step.seat]
        cdef float* odds = self.odds[step.seat]
        cdef int item, level, picked = step.picked, count = step.thought.menu.count
        cdef Settings s = self.settings
        cdef float entropy = s.entropy if step.network == BOT else s.partner_entropy
        entropy *= step.temperature
        s.revival *= step.temperature
        cdef float common = self.common_odds[step.seat], even = 1.0 / count, ratio, error
        cdef float per_scale = 1 / step.scale, per_sample = 1 / step.sampled
        cdef float scale = step.scale, paid = step.paid, importance = step.importance
        cdef float floor = 0 if step.is_blind else s.floor / LEVELS, most = 8
        if step.thought.menu.choices[picked] == FOLD:
            common = 0  # its value is known
        memset(means, 0, sizeof(means))
        for item in range(count):
            for level in range(LEVELS):
                means[level] += step.chances[item][level] * step.values[item][level]
        for level in range(LEVELS):
            error = (results[level] + paid) * per_scale - step.values[picked][level]
            errors[level] = error = error * min(odds[level] * common, most)
            ratio = step.chances[picked][level] * per_sample
            surprises[level] = s.correct * min(ratio, most) * error
            results[level] = (means[level] + min(ratio, s.trace) * error) * scale - paid
            odds[level] = 1
            weights[level] = importance * (step.weights[level] + floor)
            means[level] += surprises[level]
        self.common_odds[step.seat] = 1
        for item in range(count):
            for level in range(LEVELS):
                means[level] -= entropy * step.chances[item][level] * step.logs[item][level]
        memset(lifts, 0, sizeof(lifts))
        for item in range(count):
            for level in range(LEVELS):
                ratio = step.values[item][level] - entropy * step.logs[item][level] - means[level]
                error = s.lift * max(ratio + surprises[level], <float>0) + s.revival * even
                lifts[level] += error
                slopes[item][level] = step.chances[item][level] * ratio + error
        for item in range(count):
            for level in range(LEVELS):
                ratio = slopes[item][level] - step.chances[item][level] * lifts[level]
                slopes[item][level], slopes[item][LEVELS + level] = weights[level] * ratio, 0
        for level in range(LEVELS):
            slopes[picked][level] += weights[level] * surprises[level]
            slopes[picked][LEVELS + level] = s.critic * weights[level] * errors[level]
        propagate(self.row(step.network, CURRENT), self.row(step.network, GRADIENT), step, slopes)


cdef void evaluate(const float* weights, Betting game, Step* step) noexcept nogil:
    """Write the network's chances and values. A blind player's are the same for every level."""
    cdef float outputs[WIDTH]
    cdef int item, choice, level
    think(weights, game, &step.thought)
    if step.is_blind:
        forward(weights + <int>BLIND_HEAD, &step.thought.second, outputs)
        outputs[<int>FOLD] = outputs[LEVELS + FOLD] = 0
    for item in range(step.thought.menu.count):
        choice = step.thought.menu.choices[item]
        if step.is_blind:
            for level in range(LEVELS):
                step.logs[item][level] = outputs[choice]
                step.values[item][level] = outputs[LEVELS + choice]
            continue
        if choice == FOLD:
            memset(outputs, 0, sizeof(outputs))
        else:
            forward(weights + head_of(choice), &step.thought.second, outputs)
        memcpy(step.logs[item], outputs, sizeof(ByLevel))
        memcpy(step.values[item], outputs + <int>LEVELS, sizeof(ByLevel))
    softmax(step.thought.menu.count, step.logs[0], step.chances[0])


cdef void propagate(
    const float* weights, float* gradient, const Step* step, float[WIDTH]* slopes
) noexcept nogil:
    """Add to the gradient, from the slopes of each choice's logits and values."""
    cdef const Thought* thought = &step.thought
    cdef float blind[WIDTH]
    cdef float second[WIDTH]
    cdef float first[WIDTH]
    cdef int item, choice, at
    memset(blind, 0, sizeof(blind))
    memset(second, 0, sizeof(second))
    memset(first, 0, sizeof(first))
    for item in range(thought.menu.choices[0] == FOLD, thought.menu.count):
        choice = thought.menu.choices[item]
        if step.is_blind:
            blind[choice] = dot(slopes[item], ONES)
            blind[LEVELS + choice] = dot(slopes[item] + <int>LEVELS, ONES)
        else:
            at = head_of(choice)
            backward(weights + at, gradient + at, &thought.second, slopes[item], second)
    if step.is_blind:
        at = BLIND_HEAD
        backward(weights + at, gradient + at, &thought.second, blind, second)
    at, second[0] = SECOND_LAYER, 0  # a bias has no weights before it
    backward(weights + at, gradient + at, &thought.first, second, first)
    at, first[0] = FIRST_LAYER, 0
    backward(weights + at, gradient + at, &thought.inputs, first, NULL)


cdef ByLevel ONES
ONES[:] = [1] * 32


cdef inline void normalize(float* shares) noexcept nogil:
    cdef float per_total = 1 / dot(shares, ONES)
    cdef int level
    for level in range(LEVELS):
        shares[level] = shares[level] * per_total + <float>1e-12  # so that none vanishes


cdef inline void narrow(float* held, const float* chances, float tremble) noexcept nogil:
    """Update a range by Bayes' rule, for something that has these chances."""
    cdef int level
    for level in range(LEVELS):
        held[level] *= chances[level] + (tremble + <float>1e-12)
    normalize(held)


cdef inline void beating(const float* held, float* chances) noexcept nogil:
    """Write each level's chance of beating a range. Within a level it is an even chance."""
    cdef float weaker = 0
    cdef int level
    for level in range(LEVELS - 1, -1, -1):
        chances[level] = weaker + <float>0.5 * held[level]
        weaker += held[level]


def level_shares(Deck deck not None):
    """Return the share of the deck's hands in each level. An empty level gets a trace."""
    cdef int strength
    cdef double above, through
    shares = [1e-5] * LEVELS
    for strength in range(1, MAX_STRENGTH + 1):
        above = deck.stronger[strength]
        through = deck.stronger[strength - 1] if strength > 1 else 1
        shares[level_of(above)] += through - above
    return shares
