# cython: boundscheck=False, wraparound=False, cdivision=True
"""Exact odds against four or five random hands, by one sweep through the deck.

Each card in turn goes to an opponent or to nobody. A part-dealt hand matters only by its
*prospect*: which kind of hand each choice of the remaining cards would make it. There are a few
dozen prospects at a time, so an array can count the ways to reach each *state*: the opponents'
prospects, in ascending order.

Opponents are not told apart. In order, five hands can be dealt from 49 cards in 2.7e20 ways, which
overflows 64 bits; without order there are 2.2e18.
"""

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free

from zjh_fast.equity.spot cimport KINDS, MAX_LIVE, Spot, Tally, winners_with
from zjh_fast.lookup cimport hand_index

cdef enum:
    LOST = 0  # the prospect of a hand that can't be completed, or only so that the player loses
    COMPLETE = 1  # plus a hand's kind: the other prospects once every card has been dealt

    # Room for every hand of under three cards to differ, so that no ranking can overflow it.
    MAX_PROSPECTS = COMPLETE + KINDS + 1 + MAX_LIVE * (MAX_LIVE + 1) // 2


cdef struct Step:
    # What each prospect before a card becomes after it. `passed` ascends, so a state whose
    # hands all pass the card stays in order.
    uint16_t passed[MAX_PROSPECTS]
    uint16_t taken[MAX_PROSPECTS]
    int prospects
    int empty  # the prospect of a hand with no cards yet


cdef struct Plan:
    Step steps[MAX_LIVE]
    # A state's index is the sum of its seats' offsets: the combinatorial number system.
    uint64_t offsets[MOST_BY_SWEEP][MAX_PROSPECTS + 1]


cdef struct Prospects:
    # Of every hand, at one point of the sweep.
    uint16_t empty
    uint16_t one[MAX_LIVE]
    uint16_t two[MAX_LIVE][MAX_LIVE]
    uint16_t complete[KINDS]


cdef bint count_by_sweep(const Spot* spot, Tally* tally) noexcept nogil:
    """Add every deal to `tally`, once. Return false if memory runs out."""
    cdef Plan* plan = <Plan*>calloc(1, sizeof(Plan))
    cdef uint64_t* ways = NULL
    cdef uint64_t states
    cdef bint done = False

    if plan != NULL:
        plan_steps(spot, plan)
        plan_offsets(plan)
        states = most_states(spot, plan)
        ways = <uint64_t*>calloc(states, 2 * sizeof(uint64_t))
    if ways != NULL:
        tally_states(spot, sweep(spot, plan, ways, ways + states), tally)
        done = True
    free(ways)
    free(plan)
    return done


# The prospects


cdef void plan_steps(const Spot* spot, Plan* plan) noexcept nogil:
    """Number the prospects, from the last card dealt (0, the lowest) back to the first."""
    cdef Prospects hands, trial
    cdef int card

    settle_prospects(spot, &hands)
    for card in range(spot.live):
        # A new prospect shifts the numbers of those after it, so a trial run finds them all.
        trial = hands
        step_back(spot, card, &trial, &plan.steps[card])
        step_back(spot, card, &hands, &plan.steps[card])


cdef void settle_prospects(const Spot* spot, Prospects* hands) noexcept nogil:
    """The prospects when no cards remain."""
    cdef int kind, a, b

    for kind in range(KINDS):
        hands.complete[kind] = COMPLETE + kind if spot.hopeful[kind] else LOST
    hands.empty = LOST
    for a in range(spot.live):
        hands.one[a] = LOST
        for b in range(a):
            hands.two[a][b] = LOST


cdef void step_back(const Spot* spot, int card, Prospects* hands, Step* step) noexcept nogil:
    """Take `hands` from just after this card to just before it.

    Two hands have the same prospect before a card if they have the same one after passing it, and
    the same one after taking it.
    """
    cdef int kind, a, b

    prospect_of(step, LOST, LOST)
    hands.empty = step.empty = prospect_of(step, hands.empty, hands.one[card])
    for a in range(card + 1, spot.live):
        hands.one[a] = prospect_of(step, hands.one[a], hands.two[a][card])
        for b in range(card + 1, a):
            kind = spot.kinds[hand_index(spot.ids[a], spot.ids[b], spot.ids[card])]
            hands.two[a][b] = prospect_of(step, hands.two[a][b], hands.complete[kind])
    for kind in range(KINDS):
        hands.complete[kind] = prospect_of(step, hands.complete[kind], LOST)


cdef int prospect_of(Step* step, uint16_t passed, uint16_t taken) noexcept nogil:
    """Find a prospect in the step's list, or insert it in order."""
    cdef int later, place = 0

    while place < step.prospects and step.passed[place] <= passed:
        if step.passed[place] == passed and step.taken[place] == taken:
            return place
        place += 1
    for later in range(step.prospects, place, -1):
        step.passed[later], step.taken[later] = step.passed[later - 1], step.taken[later - 1]
    step.passed[place], step.taken[place] = passed, taken
    step.prospects += 1
    return place


# The states


cdef void plan_offsets(Plan* plan) noexcept nogil:
    """An offset counts the states of this seat and those before it that stay below a prospect."""
    cdef int seat, prospect

    for seat in range(MOST_BY_SWEEP):
        for prospect in range(LOST + 2, MAX_PROSPECTS + 1):
            plan.offsets[seat][prospect] = plan.offsets[seat][prospect - 1] + (
                plan.offsets[seat - 1][prospect] if seat else 1
            )


cdef uint64_t most_states(const Spot* spot, const Plan* plan) noexcept nogil:
    cdef int card, prospects = COMPLETE + KINDS

    for card in range(spot.live):
        prospects = max(prospects, plan.steps[card].prospects)
    return plan.offsets[spot.opponents - 1][prospects]


cdef inline void first_state(int* state, int seats) noexcept nogil:
    cdef int seat

    for seat in range(seats):
        state[seat] = LOST + 1


cdef inline void next_state(int* state, int seats) noexcept nogil:
    """Step to the state with the next index."""
    cdef int seat = 0

    while seat + 1 < seats and state[seat] == state[seat + 1]:
        state[seat] = LOST + 1
        seat += 1
    state[seat] += 1


cdef inline uint64_t index_of(const Plan* plan, const int* state, int seats) noexcept nogil:
    cdef uint64_t index = 0
    cdef int seat

    for seat in range(seats):
        index += plan.offsets[seat][state[seat]]
    return index


# The sweep


cdef const uint64_t* sweep(
    const Spot* spot, const Plan* plan, uint64_t* before, uint64_t* after
) noexcept nogil:
    """Deal from the highest card down, which settles soonest how a hand compares."""
    cdef int state[MOST_BY_SWEEP]
    cdef int seat, card

    for seat in range(MOST_BY_SWEEP):
        state[seat] = plan.steps[spot.live - 1].empty
    before[index_of(plan, state, spot.opponents)] = state[0] != LOST
    for card in reversed(range(spot.live)):
        # With a constant number of seats, the compiler unrolls the loops over them.
        if spot.opponents == 4:
            deal_card(plan, &plan.steps[card], before, after, 4)
        else:
            deal_card(plan, &plan.steps[card], before, after, 5)
        before, after = after, before
    return before


cdef inline void deal_card(
    const Plan* plan, const Step* step, uint64_t* before, uint64_t* after, int seats
) noexcept nogil:
    """Move all the ways from `before` to `after`."""
    cdef int state[MOST_BY_SWEEP]
    cdef uint64_t index

    first_state(state, seats)
    for index in range(plan.offsets[seats - 1][step.prospects]):
        if before[index]:
            offer_card(plan, step, state, before[index], after, seats)
            before[index] = 0
        next_state(state, seats)


cdef inline void offer_card(
    const Plan* plan, const Step* step, const int* state, uint64_t ways, uint64_t* after, int seats
) noexcept nogil:
    cdef int passed[MOST_BY_SWEEP]
    cdef int taken[MOST_BY_SWEEP]
    cdef int seat

    for seat in range(seats):
        passed[seat] = step.passed[state[seat]]
    if passed[0] != LOST:
        after[index_of(plan, passed, seats)] += ways
    for seat in range(seats):
        # Empty hands are all alike, so only the first of them may take the card.
        if seat > 0 and state[seat] == state[seat - 1] == step.empty:
            continue
        replace_in_order(passed, seat, step.taken[state[seat]], taken, seats)
        if taken[0] != LOST:
            after[index_of(plan, taken, seats)] += ways


cdef inline void replace_in_order(
    const int* state, int replaced, int prospect, int* result, int seats
) noexcept nogil:
    cdef int seat, other

    for seat in range(seats - 1):
        other = state[seat + (seat >= replaced)]
        result[seat] = min(other, prospect)
        prospect = max(other, prospect)
    result[seats - 1] = prospect


cdef void tally_states(const Spot* spot, const uint64_t* ways, Tally* tally) noexcept nogil:
    """After the last card, every state is a table of complete hands. All other deals are lost."""
    cdef int state[MOST_BY_SWEEP]
    cdef uint8_t kinds[MOST_BY_SWEEP]
    cdef int seat, index = 0

    tally.deals[0] = unordered_deals(spot.live, spot.opponents)
    first_state(state, spot.opponents)
    while state[spot.opponents - 1] < COMPLETE + KINDS:
        if ways[index]:
            for seat in range(spot.opponents):
                kinds[seat] = state[seat] - COMPLETE
            tally.deals[0] -= ways[index]
            tally.deals[winners_with(spot, kinds, spot.opponents)] += ways[index]
        next_state(state, spot.opponents)
        index += 1


cdef uint64_t unordered_deals(int cards, int hands) noexcept nogil:
    """Choose the cards, then two to go with the lowest left. No step exceeds the result."""
    cdef uint64_t deals = 1
    cdef int card, others

    for card in range(3 * hands):
        deals = deals * (cards - card) // (card + 1)
    for others in range(2, 3 * hands, 3):
        deals *= others * (others - 1) // 2
    return deals
