# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Teaches networks by playing games in which no cards are dealt.

Each seat holds a range: the chance of each level of hand, given its actions so far. A game samples
only what is public. Walking back from its end then gives every decision a result for all 32 levels
at once. The network's values (the critic) stand in for the choices that were not sampled, and the
chances (the actor) move towards the better choices.

Self-play alone leaves holes in the games that good play avoids, and three things close them. A
partner with a network of its own learns to attack the bot. Some games have a forced opening, in
which one seat calls and raises whatever it holds, and the others learn from where that ends. And a
few games have a stubborn player, who stays blind and calls to the end. A learner seldom finds that
line, since it pays only if it is followed for many turns.
"""

cimport cython
from libc.math cimport powf, sqrtf
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from zjh_fast.bot.kernels cimport LEVELS, WIDTH, Active, backward, dot, forward, softmax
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
from zjh_fast.bot.situation cimport (
    CALL,
    CHALLENGE_WEAKEST,
    CHOICES,
    FOLD,
    LOOK,
    SHOVE,
    SMALL_RAISE,
    Menu,
)
from zjh_fast.equity.splitmix cimport splitmix_next
from zjh_fast.lookup cimport MAX_SEATS, MAX_STRENGTH
from zjh_fast.play cimport betting, settlement
from zjh_fast.play.betting cimport Betting
from zjh_fast.play.dealing cimport Deck, Move, copy_of, overwrite

cdef enum:
    BOT, PARTNER

cdef enum:
    MOST_STEPS = 400  # a longer game is scored as a showdown
    LONGEST_OPENING = 20  # in turns of the seat that it forces
    PERSISTENCE = 5  # how much more often an opening samples a choice that keeps the game going
    MOST_ODDS = 8  # no sample counts for more, however unlikely it was
    CRITIC_WEIGHT = 2  # against the actor, in the layers that they share

ctypedef float ByLevel[LEVELS]

cdef float TREMBLE = 1e-4  # a choice that is rarer than this tells little about the hand


cdef struct Settings:
    float bot_rate  # 0 for a bot that only plays, as it does at a table
    float least_chance  # for such a bot
    float partner_rate
    float sparring  # the share of the games that have the partner in one seat
    float openings  # the share of the games that have a forced opening
    float stubborn  # the share of the games of two seats that have a stubborn player
    float exploring  # the chance of a random choice
    float tilt  # how far sampling leans towards the choices of the rare, strong hands
    float entropy  # the bonus for mixing, in pots
    float revival  # a pull towards even chances, so that no choice is lost for good
    float lift  # a further pull, only on the choices that the critic likes
    float floor  # the weight of the levels that seldom come to a decision, against those that do
    float pot_power  # a decision's weight grows with this power of the pot


# The forced start of a game.
cdef struct Opening:
    int seat  # it keeps betting, whatever its hand
    int turns  # that are left
    bint is_shared  # whether the others call along
    bint is_stubborn  # it lasts the whole game, so the others learn to play against it
    float curiosity, boldness  # the chance of a look, and that of a raise in place of a call


# A decision, or else a comparison that leaves the game running.
cdef struct Step:
    int seat, network
    int loser  # of a comparison, which `seat` won; or else -1
    int picked  # in the menu
    bint is_blind, is_learned
    float sampled, likelihood  # the chance that it had here, and its true chance
    float paid, scale  # a value is the gain over folding, in units of `scale` chips
    float units[<int>CHOICES]  # the network gives the value of a costly choice in larger units
    float importance
    float temperature  # multiplies the bonus for mixing
    ByLevel weights  # how much each level counts
    ByLevel chances[<int>CHOICES]  # of a comparison: its chance by the winner's and loser's level
    ByLevel logs[<int>CHOICES]
    ByLevel values[<int>CHOICES]
    Thought thought


@cython.final
cdef class Learner:
    """Plays games, and adds what they teach to `gradients`.

    That and `weights` have a row for the bot, and then one for each of its sparring partners. Each
    partner has a group: a list of games to start from, and each one's shares of the levels.
    """

    cdef float[:, ::1] weights, gradients
    cdef list groups
    cdef int rows[2]  # of the bot, and of the partner whose games are being played
    cdef Betting scratch
    cdef Settings settings
    cdef uint64_t random
    cdef int length
    cdef Opening opening
    cdef Step steps[MOST_STEPS + MAX_SEATS]
    cdef ByLevel ranges[MAX_SEATS]
    cdef float reach[MAX_SEATS]  # the true chance of the others' choices, over the sampled chance
    # While walking back: each seat's result by level, and how much that sample counts.
    cdef ByLevel results[MAX_SEATS]
    cdef ByLevel odds[MAX_SEATS]
    cdef float common_odds[MAX_SEATS]
    cdef int firings[2][2][WIDTH]  # by network, hidden layer and unit, in this iteration

    def __cinit__(
        self,
        float[:, ::1] weights not None,
        float[:, ::1] gradients not None,
        list groups not None,
        uint64_t seed,
    ):
        if not (
            weights.shape[0] == gradients.shape[0] == 1 + len(groups)
            and weights.shape[1] == gradients.shape[1] == WEIGHTS
        ):
            raise ValueError("the weights or the gradients have the wrong shape")
        for games, priors in groups:
            if not games or priors.shape != (len(games), LEVELS):
                raise ValueError("each game needs the share of each level")
        self.weights, self.gradients, self.random = weights, gradients, seed
        self.groups = [([copy_of(game) for game in games], priors) for games, priors in groups]
        self.scratch = copy_of(groups[0][0][0])

    def iterate(self, int count, Settings settings):
        """Play `count` games in each group. Of the weights, only hidden biases change here."""
        cdef const float[:, ::1] priors
        cdef Betting game
        cdef list games
        cdef int room
        self.settings = settings
        for row, (games, priors) in enumerate(self.groups, 1):
            self.rows[<int>PARTNER] = row
            for _ in range(count):
                room = self.below(len(games))
                game = games[room]
                self.scratch.room = game.room
                with nogil:
                    self.play(game, &priors[room, 0])
                    self.score(game)
                    self.walk_back(game.seats)
            self.balance_units(PARTNER, settings.partner_rate)
        self.balance_units(BOT, settings.bot_rate)

    cdef void balance_units(self, int network, float rate) noexcept nogil:
        cdef float* weights = &self.weights[self.rows[network], 0]
        balance(weights + <int>FIRST_LAYER, self.firings[network][0], rate)
        balance(weights + <int>SECOND_LAYER, self.firings[network][1], rate)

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
        seat = partner if partner >= 0 else self.below(game.seats)
        # At a larger table that line loses anyway, and to expect it there opens other holes.
        self.draw_opening(seat, self.settings.stubborn if game.seats == 2 else 0)
        for seat in range(game.seats):
            memcpy(self.ranges[seat], prior, sizeof(ByLevel))
            self.reach[seat] = 1
        self.length = 0
        while game.actor >= 0 and self.length < MOST_STEPS:
            seat = game.actor
            move = self.decide(game, PARTNER if seat == partner else BOT, prior)
            cost = betting.price(game, seat, move.kind, move.number)
            betting.play(game, seat, move.kind, move.number, cost)
            while game.target >= 0 and game.players_in > 2:
                self.compare(game)
            if game.target >= 0 or not (self.learns(BOT) or game.is_in[0]):
                break
            if not game.is_in[self.opening.seat]:
                self.opening.turns = 0

    cdef void draw_opening(self, int seat, float stubborn) noexcept nogil:
        cdef float length = self.uniform()
        self.opening.seat, self.opening.boldness = seat, self.uniform() ** 2
        self.opening.is_shared = self.learns(BOT) and self.uniform() < 0.15
        self.opening.curiosity = self.uniform() if self.uniform() < 0.3 else 0
        self.opening.turns = 1 + <int>(<int>LONGEST_OPENING * length * length * length)
        if self.uniform() >= self.settings.openings:
            self.opening.turns = 0
        self.opening.is_stubborn = stubborn > 0 and self.uniform() < stubborn
        if self.opening.is_stubborn:
            self.opening.turns, self.opening.is_shared = MOST_STEPS, False
            self.opening.curiosity = self.opening.boldness = 0

    cdef Move decide(self, Betting game, int network, const float* prior) noexcept nogil:
        cdef Step* step = &self.steps[self.length]
        cdef float* held = self.ranges[game.actor]
        cdef float tremble = TREMBLE * self.learns(network)
        cdef int seat, level
        step.seat, step.network, step.loser = game.actor, network, -1
        step.is_blind, step.paid = not game.looked[game.actor], game.paid[game.actor]
        evaluate(&self.weights[self.rows[network], 0], game, step)
        if self.learns(network):
            self.weigh(game, step, prior)
        else:
            for level in range(LEVELS):
                prune(
                    &step.thought.menu,
                    -1 if step.is_blind else level,
                    self.settings.least_chance,
                    &step.chances[0][level],
                    LEVELS,
                )
        self.length += 1
        cdef bint is_free = self.opening.is_stubborn and step.seat != self.opening.seat
        if is_free or not (self.opening.turns and self.force(game, step)):
            step.is_learned = self.learns(network)
            self.sample(step, 1)
            for seat in range(game.seats):
                if seat != step.seat:
                    self.reach[seat] *= step.likelihood / step.sampled
        narrow(held, step.chances[step.picked], tremble)
        return step.thought.menu.moves[step.picked]

    cdef void weigh(self, Betting game, Step* step, const float* prior) noexcept nogil:
        """Say how much a decision counts, and how freely it should mix."""
        cdef const float* held = self.ranges[step.seat]
        cdef float reach = min(max(self.reach[step.seat], 1e-4), 4)
        cdef float growth = step.scale / (game.ante * (game.seats + 1))
        cdef int level
        step.importance = powf(growth, self.settings.pot_power) * powf(reach, 0.6)
        step.importance *= sqrtf(25 / max(depth_of(game), 10))  # or deep rooms drown the others
        # Where a turn is cheap there are many turns, and their small errors add up.
        step.temperature = sqrtf(3 * max(1 - game.pot / step.scale, 1e-4))
        step.temperature *= 0.7 if step.is_blind else 1
        # The levels of a player who has looked count alike, however few hands they hold.
        for level in range(LEVELS):
            step.weights[level] = held[level] / (1 if step.is_blind else prior[level])
        normalize(step.weights)

    cdef void sample(self, Step* step, float persistence) noexcept nogil:
        cdef const Menu* menu = &step.thought.menu
        cdef float likelihoods[<int>CHOICES]
        cdef float chances[<int>CHOICES]
        cdef float chance, total = 0
        cdef int item
        for item in range(menu.count):
            chance = likelihoods[item] = dot(self.ranges[step.seat], step.chances[item])
            if step.is_learned:
                chance += self.settings.tilt * (dot(step.weights, step.chances[item]) - chance)
                chance += self.settings.exploring * (<float>1 / menu.count - chance)
            chances[item] = chance * (persistence if goes_on(menu.choices[item]) else 1)
            total += chances[item]
        cdef float rest = self.uniform() * total
        step.picked = 0  # in case that no chance is a number
        for item in range(menu.count):
            if rest >= 0 and chances[item] > 0:
                step.picked = item
            rest -= chances[item]
        step.sampled, step.likelihood = chances[step.picked] / total, likelihoods[step.picked]

    cdef bint force(self, Betting game, Step* step) noexcept nogil:
        """Pick the opening's choice. Where that is impossible, end the opening and return false.

        Only the forced seat learns here. The others would learn of a player who is not real.
        """
        cdef const Menu* menu = &step.thought.menu
        cdef bint is_forced = step.seat == self.opening.seat
        cdef int choice = CALL
        step.is_learned = is_forced and not self.opening.is_shared
        if not (is_forced or self.opening.is_shared):
            self.sample(step, <int>PERSISTENCE if game.players_in == 2 else 1)
            return True
        if is_forced and menu.choices[0] == LOOK and self.uniform() < self.opening.curiosity:
            choice = LOOK
        elif is_forced:
            self.opening.turns -= 1
            if self.uniform() < self.opening.boldness:
                choice = SMALL_RAISE + self.below(3)
        step.picked = 0 if choice == LOOK else item_of(menu, choice)
        step.sampled = step.likelihood = 1
        if step.picked < 0:
            self.opening.turns = 0
        return step.picked >= 0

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
            elif step.is_learned:
                self.learn(step)

    cdef void learn(self, Step* step) noexcept nogil:
        """Add a decision's gradient, and make the seat's results those from before it."""
        cdef ByLevel errors, surprises, means, weights
        cdef float slopes[<int>CHOICES][WIDTH]
        cdef float* results = self.results[step.seat]
        cdef float* odds = self.odds[step.seat]
        cdef int item, level, picked = step.picked, row = self.rows[step.network]
        cdef float common = self.common_odds[step.seat], ratio, most = <int>MOST_ODDS
        cdef float scale = step.scale, paid = step.paid, importance = step.importance
        cdef float per_scale = 1 / scale, per_sample = 1 / step.sampled
        cdef float critic = <int>CRITIC_WEIGHT / step.units[picked]
        cdef float floor = 0 if step.is_blind else self.settings.floor / LEVELS
        if step.thought.menu.choices[picked] == FOLD:
            common = 0  # its value is known
        memset(means, 0, sizeof(means))
        for item in range(step.thought.menu.count):
            for level in range(LEVELS):
                means[level] += step.chances[item][level] * step.values[item][level]
        for level in range(LEVELS):
            errors[level] = (results[level] + paid) * per_scale - step.values[picked][level]
            errors[level] *= min(odds[level] * common, most)
            ratio = step.chances[picked][level] * per_sample
            surprises[level] = min(ratio, most) * errors[level]
            results[level] = (means[level] + min(ratio, <float>1) * errors[level]) * scale - paid
            odds[level] = 1
            weights[level] = importance * (step.weights[level] + floor)
        self.common_odds[step.seat] = 1
        actor_slopes(step, &self.settings, means, surprises, weights, slopes)
        for level in range(LEVELS):
            slopes[picked][LEVELS + level] = critic * weights[level] * errors[level]
        propagate(&self.weights[row, 0], &self.gradients[row, 0], step, slopes)
        count_firings(&step.thought.first, self.firings[step.network][0])
        count_firings(&step.thought.second, self.firings[step.network][1])


cdef void actor_slopes(
    const Step* step,
    const Settings* settings,
    const float* means,
    const float* surprises,
    const float* weights,
    float[WIDTH]* slopes,
) noexcept nogil:
    """Write the slopes of the logits, and zeros for the values.

    Each choice is pushed by its advantage. What one choice gains, all give up by their chances.
    """
    cdef ByLevel baselines, totals
    cdef int item, level, count = step.thought.menu.count
    cdef float entropy = settings.entropy * step.temperature, lift = settings.lift
    cdef float revival = settings.revival * step.temperature / count, advantage, push
    memcpy(baselines, means, sizeof(ByLevel))
    memcpy(totals, surprises, sizeof(ByLevel))
    for item in range(count):
        for level in range(LEVELS):
            baselines[level] -= entropy * step.chances[item][level] * step.logs[item][level]
    for item in range(count):
        for level in range(LEVELS):
            advantage = step.values[item][level] - entropy * step.logs[item][level]
            advantage -= baselines[level]
            push = step.chances[item][level] * advantage + lift * max(advantage, <float>0) + revival
            slopes[item][level] = push
            totals[level] += push
    for level in range(LEVELS):
        slopes[step.picked][level] += surprises[level]
    for item in range(count):
        for level in range(LEVELS):
            push = slopes[item][level] - step.chances[item][level] * totals[level]
            slopes[item][level], slopes[item][LEVELS + level] = weights[level] * push, 0


cdef inline void count_firings(const Active* units, int* firings) noexcept nogil:
    cdef int i
    for i in range(units.count):
        firings[units.rows[i]] += 1


cdef void balance(float* biases, int* firings, float rate) noexcept nogil:
    """Nudge the units that fire seldom or nearly always. A third of them would otherwise die."""
    cdef float seldom = 0.05 * firings[0], often = 0.7 * firings[0]  # the first always fires
    cdef int unit
    for unit in range(1, WIDTH):
        biases[unit] += rate * ((firings[unit] < seldom) - (firings[unit] > often))
    memset(firings, 0, WIDTH * sizeof(int))


cdef float depth_of(Betting game) noexcept nogil:
    """Return roughly how many antes the actor can lose."""
    cdef float chips = 1000.0 * game.ante if game.room.credit else game.starting_stacks[game.actor]
    if game.cap:
        chips = min(chips, <float>game.cap)
    if game.max_stake:
        chips = min(chips, <float>20 * game.max_stake)
    return chips / game.ante


cdef inline bint goes_on(int choice) noexcept nogil:
    return choice == CALL or (choice > CHALLENGE_WEAKEST and choice != SHOVE)


cdef int item_of(const Menu* menu, int choice) noexcept nogil:
    """Return the place of a choice in the menu, or else that of a call, or else -1."""
    cdef int item, found = -1
    for item in range(menu.count):
        if menu.choices[item] == choice or menu.choices[item] == CALL:
            found = item  # the raises come after the call
    return found


cdef void evaluate(const float* weights, Betting game, Step* step) noexcept nogil:
    """Write the network's chances and values. A blind player's are the same for every level."""
    cdef float outputs[WIDTH]
    cdef float unit
    cdef int item, choice, level, seat = game.actor
    cdef Move move
    think(weights, game, &step.thought)
    step.scale = game.pot + (game.shove_price or betting.bet_cost(game, seat, game.stake))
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
    for item in range(step.thought.menu.count):
        move = step.thought.menu.moves[item]
        unit = (game.pot + betting.price(game, seat, move.kind, move.number)) / step.scale
        unit = step.units[item] = max(unit, 1)
        for level in range(LEVELS):
            step.values[item][level] *= unit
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
