# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Discounted counterfactual regret minimization, and the best response, over a flat tree.

A pass finds one player's values, the hero's. It carries the rival's range down the tree, and
leaves a list of steps that carry the hero's values back up. The steps wait until a batch of
ranges is ready, since one sweep serves a whole batch.
"""

from math import comb

import numpy as np

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport pow
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset


cdef extern from "solve/rows.h" nogil:
    enum:
        ROW_UNIT "ZJH_ROW_UNIT"
        OUTCOMES "ZJH_OUTCOMES"
        PARTS "ZJH_PARTS"
        BATCH "ZJH_BATCH"

    ctypedef struct HandClass "zjh_class":
        float size
        float shares[6]
        uint16_t parts[6]

    ctypedef struct Deck "zjh_deck":
        const HandClass* classes
        const int32_t* tie_ends
        const int32_t* specials
        const int32_t* prey
        size_t count, special_count, prey_count, part_count, width
        float* scratch

    void sweep "zjh_sweep"(const Deck* deck, const float* ranges, size_t count, float* outcomes)
    void split "zjh_split"(
        const float* weights, size_t actions, size_t width, const float* reach,
        float* parts, size_t stride, float* sums, float importance)
    void mix "zjh_mix"(
        float* weights, size_t actions, size_t width, const float* values, size_t stride,
        float* out, bint adds, float discount)
    void best "zjh_best"(
        size_t actions, size_t width, const float* values, size_t stride, float* out, bint adds)
    void price "zjh_price"(
        const float* outcomes, size_t stride, const float* prices, float scale,
        size_t start, size_t stop, float* out, bint adds)
    double total "zjh_total"(const float* a, const float* b, const float* c, size_t width)
    bint is_empty "zjh_is_empty"(const float* reach, size_t width)


# After iteration t, positive regrets shrink by t^ALPHA / (t^ALPHA + 1) and negative ones to zero.
# Its strategy counts t^GAMMA times in the average.
cdef double ALPHA = 1.5, GAMMA = 4
cdef double TRACE = 0.01  # of an iteration

cdef enum Mode:
    LEARN  # both play by their regrets, and the hero updates them
    FOLLOW  # both play their average strategies
    RESPOND  # the hero plays the best response to the rival's average

cdef enum:
    MOST_STEPS = 256
    NODES_BETWEEN_SIGNALS = 1 << 11  # a pass over the largest tree takes too long for Ctrl-C

cdef struct Node:
    int64_t offset  # of its rows among the regrets and the sums
    double kept  # the product of all discounts when its regrets last changed
    int32_t size  # of its subtree
    int32_t actions
    int32_t ending
    int8_t actor
    uint8_t looked[2]

cdef struct Range:
    const float* reach  # by class, the chance of the rival's actions since looking
    float scale  # the chance of those before
    int64_t name  # tells one range from another at the same address

# Where a value goes. A blind hero has one value, which fills the first unit of the row.
cdef struct Target:
    float* row
    bint adds
    bint blind

cdef struct Step:
    Node* node
    Target target
    float* values  # of a decision's actions, or the outcomes that an ending prices
    float scale  # the range's, or for a blind hero's ending its value


cdef size_t padded(size_t classes) noexcept:
    return (classes + ROW_UNIT - 1) // ROW_UNIT * ROW_UNIT


def bytes_per_action(size_t classes):
    """The memory for the regrets and sums of one action. A blind player has one class."""
    return 2 * sizeof(float) * padded(classes)


@cython.final
cdef class Solver:
    """The regrets and average strategies of one game. One thread may use it at a time.

    The tree is in preorder, and `nodes` has four columns: the actor (0, 1, or -1 at an ending),
    the size of the subtree, a bit for each player who has looked, and the ending's index in
    `payoffs`. A look leads straight to a decision of the same player.

    `tiers` holds the first class of each run of classes that is paid alike. `payoffs[e, a, b]`
    is what player 0 gets in ending e, holding tier a against tier b, for a win, a tie and a loss.
    """

    cdef readonly int64_t iterations
    cdef list arrays  # own the memory below
    cdef Deck deck
    cdef Node* nodes
    cdef size_t node_count, width, tier_count
    cdef const int32_t* tiers
    cdef const float[:, :, :, :, ::1] prices  # by player, ending, own tier, rival's tier, outcome
    cdef object sums_array
    cdef float* regrets
    cdef float* sums
    cdef float* ones
    cdef float* shares  # of the deck's hands, by class
    cdef float* blind_outcomes  # against each tier of a rival who has not looked
    cdef float* spare
    cdef float* reach_stack
    cdef float* value_stack
    cdef double kept

    # The pass under way
    cdef int hero
    cdef Mode mode
    cdef int64_t ranges_made, last_batched
    cdef float* batch
    cdef float* outcomes
    cdef size_t batched, step_count, visits
    cdef Step steps[MOST_STEPS]

    def __cinit__(self, classes, tiers, nodes, payoffs):
        self.arrays = []
        self.width = padded(len(classes))
        self.kept = 1
        self.take_deck(classes)
        self.take_payoffs(classes, tiers, payoffs)
        self.take_tree(nodes)

    cdef void* keep(self, values, dtype) except NULL:
        """The address of a copy of `values`, which lasts as long as the solver."""
        values = np.asarray(values, dtype)
        copy = self.zeros(values.nbytes)
        copy.view(dtype)[:] = values.ravel()
        return <void*><size_t>copy.ctypes.data

    cdef float* floats(self, size_t count) except NULL:
        return <float*><size_t>self.zeros(count * sizeof(float)).ctypes.data

    cdef object zeros(self, size_t size):
        """Bytes that start on a cache line."""
        block = np.zeros(size + 64, np.uint8)
        self.arrays.append(block)
        return block[-block.ctypes.data % 64:][:size]

    cdef take_deck(self, classes):
        count = len(classes)
        layout = np.dtype([("size", "f4"), ("shares", "f4", PARTS), ("parts", "u2", PARTS)])
        records = np.zeros(self.width, layout)
        records["size"][:count] = classes.sizes
        records["shares"][:count] = classes.shares * [-1, -1, -1, 1, 1, 1]
        records["parts"][:count] = classes.parts * ROW_UNIT
        self.deck.classes = <HandClass*>self.keep(records, layout)
        tie_ends = np.cumsum(np.unique(classes.strengths, return_counts=True)[1])
        self.deck.tie_ends = <int32_t*>self.keep(tie_ends, np.int32)
        self.deck.specials = <int32_t*>self.keep(classes.specials, np.int32)
        self.deck.prey = <int32_t*>self.keep(classes.prey, np.int32)
        self.deck.count, self.deck.width = count, self.width
        self.deck.special_count, self.deck.prey_count = len(classes.specials), len(classes.prey)
        self.deck.part_count = classes.parts.max() + 1
        self.deck.scratch = self.floats(ROW_UNIT * (3 * self.width + self.deck.part_count))
        self.ones = <float*>self.keep(records["size"] > 0, np.float32)
        self.shares = <float*>self.keep(records["size"] / classes.sizes.sum(), np.float32)
        self.spare = self.floats(self.width)
        self.batch = self.floats(BATCH * self.width)
        self.outcomes = self.floats(BATCH * OUTCOMES * self.width)

    cdef take_payoffs(self, classes, tiers, payoffs):
        if len(tiers) > BATCH:
            raise ValueError(f"there may be at most {BATCH} tiers")
        self.tier_count = len(tiers)
        self.tiers = <int32_t*>self.keep([*tiers, len(classes)], np.int32)
        by_player = np.stack([payoffs, -payoffs.swapaxes(1, 2)[..., ::-1]])
        # Outcomes include one another, so each is priced at what it adds to the next.
        prices = -np.diff(by_player, append=0) / comb(len(classes.deck) - 3, 3)
        self.prices = np.ascontiguousarray(prices, np.float32)
        self.blind_outcomes = self.floats(BATCH * OUTCOMES * self.width)
        self.add_to_batch(self.ones)
        sweep(&self.deck, self.batch, self.batched, self.blind_outcomes)

    cdef take_tree(self, const int32_t[:, ::1] tree):
        cdef int32_t index, child
        cdef int64_t offset = 0
        cdef Node* node
        cdef int64_t[::1] rows_above = np.zeros(len(tree), np.int64)
        self.node_count = len(tree)
        self.nodes = <Node*><size_t>self.zeros(self.node_count * sizeof(Node)).ctypes.data
        for index in range(<int32_t>self.node_count):
            node = &self.nodes[index]
            node.actor, node.size, node.ending = tree[index, 0], tree[index, 1], tree[index, 3]
            node.looked[0], node.looked[1] = tree[index, 2] & 1, tree[index, 2] >> 1
            node.offset, node.kept = offset, 1
            child = index + 1
            while child < index + node.size:
                node.actions += 1
                child += tree[child, 1]
            child = index + 1
            while child < index + node.size:
                rows_above[child] = rows_above[index] + node.actions
                child += tree[child, 1]
            if node.actions:
                offset += node.actions * self.width_at(node)
        self.regrets = self.floats(offset)
        self.sums_array = self.zeros(offset * sizeof(float)).view(np.float32)
        self.sums = <float*><size_t>self.sums_array.ctypes.data
        stack_size = (np.max(rows_above) + 1) * self.width
        self.reach_stack, self.value_stack = self.floats(stack_size), self.floats(stack_size)

    def iterate(self):
        """Let each player in turn learn from the other's present strategy."""
        cdef double power = pow(self.iterations, ALPHA)
        if self.iterations:
            self.kept *= power / (power + 1)
        self.iterations += 1
        with nogil:
            self.run(0, LEARN)
            self.run(1, LEARN)

    def fill_in(self):
        """Add a trace of the present strategy to the average, for every hand at every node.

        Where a hand has stopped coming, the average would else keep the first iterations' guesses.
        """
        cdef float importance = TRACE * pow(self.iterations, GAMMA)
        cdef size_t index
        cdef Node* node
        with nogil:
            for index in range(self.node_count):
                node = &self.nodes[index]
                if node.actions:
                    split(
                        self.regrets + node.offset, node.actions, self.width_at(node), self.ones,
                        self.reach_stack, self.width, self.sums + node.offset, importance)

    def value(self):
        """What player 0 gets when both play their average strategies."""
        with nogil:
            self.run(0, FOLLOW)
        return self.value_stack[0]

    def best_response(self, bint player):
        """The most that the player can get against the other's average strategy."""
        with nogil:
            self.run(player, RESPOND)
        return self.value_stack[0]

    def averages(self):
        """By node, the weights of the average strategy as (actions, classes). Endings have none.

        A blind player has one class. These are views of the solver's own memory.
        """
        cdef Node* node
        weights = {}
        for index in range(self.node_count):
            node = &self.nodes[index]
            if node.actions:
                rows = self.sums_array[node.offset:node.offset + node.actions * self.width_at(node)]
                classes = self.deck.count if node.looked[node.actor] else 1
                weights[index] = rows.reshape(node.actions, -1)[:, :classes]
        return weights

    cdef inline size_t width_at(self, const Node* node) noexcept nogil:
        return self.width if node.looked[node.actor] else ROW_UNIT

    cdef int run(self, int hero, Mode mode) except -1 nogil:
        self.hero, self.mode = hero, mode
        self.batched = self.step_count = self.ranges_made = 0
        self.descend(
            self.nodes, Range(self.ones, 1, 0), Target(self.value_stack, False, True),
            self.reach_stack, self.value_stack + self.width)
        self.take_steps()

    # Down the tree. `reaches` and `values` are the first free rows of the two stacks.

    cdef int descend(
        self, Node* node, Range rival, Target target, float* reaches, float* values
    ) except -1 nogil:
        self.visits += 1
        if self.visits % NODES_BETWEEN_SIGNALS == 0:
            with gil:
                PyErr_CheckSignals()
        if not node.actions:
            self.reach_ending(node, rival, target)
        elif node.actor == self.hero:
            self.try_each_action(node, rival, target, reaches, values)
        else:
            self.follow_rival(node, rival, target, reaches, values)

    cdef int try_each_action(
        self, Node* node, Range rival, Target target, float* reaches, float* values
    ) except -1 nogil:
        cdef float* free = values + node.actions * self.width
        cdef Target each = Target(values, False, not node.looked[self.hero])
        cdef Node* child
        cdef int endings
        for endings in range(2):  # Endings come last and together, to share one sweep.
            child, each.row = node + 1, values
            while each.row < free:
                if (child.actions == 0) == endings:
                    self.descend(child, rival, each, reaches, free)
                child, each.row = child + child.size, each.row + self.width
        self.add_step(Step(node, target, values, 0))

    cdef int follow_rival(
        self, Node* node, Range rival, Target target, float* reaches, float* values
    ) except -1 nogil:
        cdef float* free = reaches + node.actions * self.width
        cdef bint learns = self.mode == LEARN, looked = node.looked[node.actor]
        cdef Node* child = node + 1
        cdef Range part = rival
        split(
            (self.regrets if learns else self.sums) + node.offset, node.actions,
            self.width_at(node), rival.reach, reaches, self.width,
            self.sums + node.offset if learns else NULL, rival.scale * pow(self.iterations, GAMMA))
        while reaches < free:
            if looked:
                self.ranges_made += 1
                part.reach, part.name = reaches, self.ranges_made
            else:
                part.scale = rival.scale * reaches[0]
            # Nothing below an action that the rival never takes has a value or a regret.
            if not is_empty(reaches, self.width_at(node)):
                self.descend(child, part, target, free, values)
                target.adds = True
            child, reaches = child + child.size, reaches + self.width

    cdef void reach_ending(self, Node* node, Range rival, Target target) noexcept nogil:
        cdef Step step = Step(node, target, self.blind_outcomes, rival.scale)
        if target.blind:  # The hero gets what the rival's hands lose to a blind player.
            self.price_ending(node, 1 - self.hero, self.blind_outcomes, -1, self.spare, False)
            step.scale *= total(self.spare, rival.reach, self.shares, self.width)
        elif node.looked[1 - self.hero]:
            if not self.batched or rival.name != self.last_batched:
                if self.batched + self.tier_count > BATCH:
                    self.take_steps()
                self.add_to_batch(rival.reach)
                self.last_batched = rival.name
            step.values = self.outcomes + (self.batched - self.tier_count) * OUTCOMES * self.width
        self.add_step(step)

    cdef void add_to_batch(self, const float* reach) noexcept nogil:
        """Each tier of a range goes through the sweep apart."""
        cdef size_t tier, start, stop
        cdef float* row
        for tier in range(self.tier_count):
            start, stop = self.tiers[tier], self.tiers[tier + 1]
            row = self.batch + self.batched * self.width
            memset(row, 0, start * sizeof(float))
            memcpy(row + start, reach + start, (stop - start) * sizeof(float))
            memset(row + stop, 0, (self.width - stop) * sizeof(float))
            self.batched += 1

    cdef void add_step(self, Step step) noexcept nogil:
        self.steps[self.step_count] = step
        self.step_count += 1
        if self.step_count == MOST_STEPS:
            self.take_steps()

    # Back up the tree

    cdef void take_steps(self) noexcept nogil:
        cdef size_t index
        cdef Step* step
        sweep(&self.deck, self.batch, self.batched, self.outcomes)
        for index in range(self.step_count):
            step = &self.steps[index]
            if not step.node.actions and step.target.blind:
                put_one_value(step.target, step.scale)
            elif not step.node.actions:
                self.price_ending(
                    step.node, self.hero, step.values, step.scale, step.target.row,
                    step.target.adds)
            elif step.target.blind and step.node.looked[self.hero]:
                self.decide(step.node, step.values, self.spare, False)
                put_one_value(step.target, total(self.spare, self.ones, self.shares, self.width))
            else:
                self.decide(step.node, step.values, step.target.row, step.target.adds)
        self.batched = self.step_count = 0

    cdef void price_ending(
        self, const Node* node, int player, const float* outcomes, float scale, float* out,
        bint adds
    ) noexcept nogil:
        cdef size_t own, other
        for other in range(self.tier_count):
            for own in range(self.tier_count):
                price(
                    outcomes + other * OUTCOMES * self.width, self.width,
                    &self.prices[player, node.ending, own, other, 0], scale,
                    self.tiers[own], self.tiers[own + 1], out, adds or other > 0)

    cdef void decide(self, Node* node, const float* values, float* out, bint adds) noexcept nogil:
        cdef size_t width = self.width_at(node)
        if self.mode == RESPOND:
            best(node.actions, width, values, self.width, out, adds)
        elif self.mode == FOLLOW:
            mix(self.sums + node.offset, node.actions, width, values, self.width, out, adds, 0)
        else:  # The discount makes up for the iterations in which the rival never came here.
            mix(
                self.regrets + node.offset, node.actions, width, values, self.width, out, adds,
                self.kept / node.kept)
            node.kept = self.kept


cdef inline void put_one_value(Target target, float value) noexcept nogil:
    cdef int lane
    if target.adds:
        value += target.row[0]
    for lane in range(ROW_UNIT):
        target.row[lane] = value
