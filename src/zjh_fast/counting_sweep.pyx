# cython: boundscheck=False, wraparound=False, cdivision=True
"""Exact odds against four or five random hands, by one sweep through the deck.

Each card in turn goes to an opponent or to nobody. A part-dealt hand matters only by its
*prospect*: which kind of hand each choice of the remaining cards would make it. There are a few
dozen prospects at a time, so all the part-dealt tables fall into few enough *states* to count.

Opponents are not told apart. In order, five hands can be dealt in 2.7e20 ways, which overflows 64
bits; without order there are 2.2e18.
"""

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free

from zjh_fast.equity_spot cimport KINDS, MAX_LIVE, Spot, Tally, hands_among, winners_with

cdef enum:
    SEATS = MOST_BY_SWEEP

    # Prospects that no card changes. The others are numbered afresh at each card.
    LOST = 0  # can't be completed, or only so that the player loses
    VACANT = 1  # a seat that is not dealt to
    COMPLETE = 2  # plus the hand's kind
    FIRST_OPEN = COMPLETE + KINDS

    # Room for every hand of under three cards to differ, so that no ranking can overflow it.
    MAX_PROSPECTS = FIRST_OPEN + 1 + MAX_LIVE * (MAX_LIVE + 1) // 2
    PROSPECT_BITS = 12


cdef struct Step:
    # What one card does to each prospect.
    uint16_t passed[MAX_PROSPECTS]
    uint16_t taken[MAX_PROSPECTS]
    int prospects
    uint16_t empty  # the prospect of a hand with no cards yet


cdef struct Prospects:
    # Of every part-dealt hand, at one point of the sweep.
    uint16_t empty
    uint16_t one[MAX_LIVE]
    uint16_t two[MAX_LIVE][MAX_LIVE]


cdef struct Slot:
    uint64_t state  # the seats' prospects, sorted and packed; 0 in an unused slot
    uint64_t ways


cdef struct States:
    # A hash table with linear probing.
    Slot* slots
    int bits
    size_t used


cdef bint count_by_sweep(const Spot* spot, Tally* tally) noexcept nogil:
    """Add every deal to `tally`, once. Return false if memory runs out."""
    cdef Step* steps = <Step*>calloc(MAX_LIVE, sizeof(Step))
    cdef States states = States(NULL, 0, 0)
    cdef bint done = False

    if steps != NULL:
        plan_steps(spot, steps)
        done = sweep(spot, steps, &states)
    if done:
        tally_states(spot, &states, tally)
    free(states.slots)
    free(steps)
    return done


# The prospects


cdef void plan_steps(const Spot* spot, Step* steps) noexcept nogil:
    """Number the prospects, from the last card dealt (0, the lowest) back to the first.

    Two hands have the same prospect before a card if they have the same one after passing it, and
    the same one after taking it.
    """
    cdef Prospects hands
    cdef int card, a, b

    hands.empty = LOST
    for a in range(spot.live):
        hands.one[a] = LOST
        for b in range(a):
            hands.two[a][b] = LOST
    for card in range(spot.live):
        plan_step(spot, card, &hands, &steps[card])


cdef void plan_step(const Spot* spot, int card, Prospects* hands, Step* step) noexcept nogil:
    """Take `hands` from just after this card to just before it."""
    cdef int a, b
    cdef uint8_t kind

    for a in range(FIRST_OPEN):
        step.passed[a], step.taken[a] = a, LOST
    step.prospects = FIRST_OPEN

    hands.empty = step.empty = prospect_of(step, hands.empty, hands.one[card])
    for a in range(card + 1, spot.live):
        hands.one[a] = prospect_of(step, hands.one[a], hands.two[a][card])
        for b in range(card + 1, a):
            kind = spot.kind[a][b][card]
            hands.two[a][b] = prospect_of(
                step, hands.two[a][b], COMPLETE + kind if spot.hopeful[kind] else LOST
            )


cdef uint16_t prospect_of(Step* step, uint16_t passed, uint16_t taken) noexcept nogil:
    cdef int prospect

    for prospect in range(step.prospects):
        if step.passed[prospect] == passed and step.taken[prospect] == taken:
            return prospect
    step.passed[step.prospects], step.taken[step.prospects] = passed, taken
    step.prospects += 1
    return step.prospects - 1


# The sweep


cdef bint sweep(const Spot* spot, const Step* steps, States* states) noexcept nogil:
    """Deal from the highest card down, which settles soonest how a hand compares."""
    cdef uint16_t seats[SEATS]
    cdef int seat, card

    for seat in range(SEATS):
        seats[seat] = steps[spot.live - 1].empty if seat < spot.opponents else VACANT
    if not allocate(states, 1):
        return False
    add_ways(states, seats, 1)
    for card in reversed(range(spot.live)):
        if not deal_card(&steps[card], states):
            return False
    return True


cdef bint deal_card(const Step* step, States* states) noexcept nogil:
    """Replace the states with those after one more card."""
    cdef States after
    cdef size_t slot
    cdef bint has_room = allocate(&after, states.used)

    for slot in range(capacity(states)):
        if has_room and states.slots[slot].state:
            offer_card(step, states.slots[slot], &after)
            has_room = keep_room(&after)
    free(states.slots)
    states[0] = after
    return has_room


cdef inline void offer_card(const Step* step, Slot before, States* after) noexcept nogil:
    cdef uint16_t seats[SEATS]
    cdef uint16_t passed[SEATS]
    cdef int seat

    unpack(before.state, seats)
    for seat in range(SEATS):
        passed[seat] = step.passed[seats[seat]]
    add_ways(after, passed, before.ways)
    for seat in range(SEATS):
        # Empty hands are all alike, so only the first of them may take the card.
        if seat > 0 and seats[seat] == seats[seat - 1] == step.empty:
            continue
        passed[seat] = step.taken[seats[seat]]
        add_ways(after, passed, before.ways)
        passed[seat] = step.passed[seats[seat]]


cdef void tally_states(const Spot* spot, const States* states, Tally* tally) noexcept nogil:
    """After the last card, every state is a table of complete hands. All other deals are lost."""
    cdef size_t slot

    tally.deals[0] = unordered_deals(spot.live, spot.opponents)
    for slot in range(capacity(states)):
        if states.slots[slot].state:
            tally.deals[0] -= states.slots[slot].ways
            tally.deals[winners_in(spot, states.slots[slot].state)] += states.slots[slot].ways


cdef int winners_in(const Spot* spot, uint64_t state) noexcept nogil:
    cdef uint16_t seats[SEATS]
    cdef uint8_t kinds[SEATS]
    cdef int seat, count = 0

    unpack(state, seats)
    for seat in range(SEATS):
        if seats[seat] != VACANT:
            kinds[count] = seats[seat] - COMPLETE
            count += 1
    return winners_with(spot, kinds, count)


cdef uint64_t unordered_deals(int cards, int hands) noexcept nogil:
    cdef uint64_t deals = 1
    cdef int hand

    for hand in range(hands):
        deals = deals * hands_among(cards - 3 * hand) // (hand + 1)
    return deals


# The table of states


cdef inline void add_ways(States* states, const uint16_t* seats, uint64_t ways) noexcept nogil:
    cdef int seat

    for seat in range(SEATS):
        if seats[seat] == LOST:
            return
    insert(states, Slot(pack(seats), ways))


cdef inline uint64_t pack(const uint16_t* seats) noexcept nogil:
    """Sort by counting the seats that come before each, which needs no branch."""
    cdef uint64_t state = 0
    cdef int seat, other, place

    for seat in range(SEATS):
        place = 0
        for other in range(SEATS):
            place += seats[other] <= seats[seat] if other < seat else seats[other] < seats[seat]
        state |= <uint64_t>seats[seat] << (PROSPECT_BITS * place)
    return state


cdef inline void unpack(uint64_t state, uint16_t* seats) noexcept nogil:
    cdef int seat

    for seat in range(SEATS):
        seats[seat] = (state >> (PROSPECT_BITS * seat)) & ((1 << PROSPECT_BITS) - 1)


cdef inline void insert(States* states, Slot new) noexcept nogil:
    cdef size_t slot = (new.state * 0x9E3779B97F4A7C15ULL) >> (64 - states.bits)

    while states.slots[slot].state != new.state:
        if states.slots[slot].state == 0:
            states.slots[slot].state = new.state
            states.used += 1
            break
        slot = (slot + 1) & (capacity(states) - 1)
    states.slots[slot].ways += new.ways


cdef inline size_t capacity(const States* states) noexcept nogil:
    return <size_t>1 << states.bits


cdef bint allocate(States* states, size_t expected) noexcept nogil:
    states.bits, states.used = 8, 0
    while capacity(states) < 3 * expected:
        states.bits += 1
    states.slots = <Slot*>calloc(capacity(states), sizeof(Slot))
    return states.slots != NULL


cdef inline bint keep_room(States* states) noexcept nogil:
    """Move to a larger table once this one is half full."""
    cdef States larger
    cdef size_t slot

    if 2 * states.used <= capacity(states):
        return True
    if not allocate(&larger, states.used):
        return False
    for slot in range(capacity(states)):
        if states.slots[slot].state:
            insert(&larger, states.slots[slot])
    free(states.slots)
    states[0] = larger
    return True
