# cython: boundscheck=False, wraparound=False, cdivision=True
"""What the network is told of a game, and what it may choose.

Amounts are ratios, so that one network fits every room. A change here changes the meaning of
every stored network, and so needs a new version of the bot's file.
"""

from libc.string cimport memset

from zjh_fast.bot.kernels cimport WIDTH, compress
from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.play cimport betting
from zjh_fast.play.betting cimport Chips, Room

cdef enum:
    PATIENT_ROUNDS = 30  # later it looks and compares, since some rules never end a game
    ROOM_INPUTS = 14
    TURN_INPUTS = 23
    SEAT_INPUTS = 8


cdef struct Rivals:
    int count
    int seats[MAX_SEATS]  # from the one that has shown the most strength
    int seen, behind  # how many have looked, and how many act later in this round
    int wins[MAX_SEATS]  # by seat, the comparisons won
    Chips beaten[MAX_SEATS]  # by seat, the most that a player whom it beat paid after looking


cdef void describe(Betting game, Menu* menu, float* inputs) noexcept nogil:
    cdef Rivals rivals
    cdef int place
    rank_rivals(game, &rivals)
    fill_menu(game, &rivals, menu)
    memset(inputs, 0, WIDTH * sizeof(float))
    describe_room(game, game.room, inputs)
    describe_turn(game, &rivals, menu, inputs + <int>ROOM_INPUTS)
    cdef float* seats = inputs + <int>ROOM_INPUTS + <int>TURN_INPUTS
    describe_seat(game, &rivals, game.actor, seats)
    for place in range(min(2, rivals.count)):
        describe_seat(game, &rivals, rivals.seats[place], seats + SEAT_INPUTS * (place + 1))
    seats += 3 * SEAT_INPUTS
    if rivals.count > 2:
        seats[0] = 8.0 * game.paid_seen[rivals.seats[2]] / game.pot
        seats[1] = 8.0 * game.paid_seen[rivals.seats[rivals.count - 1]] / game.pot
    seats[2] = rivals.count > 1 and rivals.seats[0] == betting.next_in(game, game.actor)
    compress(inputs)


cdef void rank_rivals(Betting game, Rivals* rivals) noexcept nogil:
    cdef double shown[MAX_SEATS]
    cdef double strength
    cdef int seat, winner, place, step
    cdef bint is_behind = game.actor != game.dealer
    rivals.count = rivals.seen = rivals.behind = 0
    memset(rivals.wins, 0, sizeof(rivals.wins))
    memset(rivals.beaten, 0, sizeof(rivals.beaten))
    for seat in range(game.seats):
        winner = game.beaten_by[seat]
        if winner >= 0:
            rivals.wins[winner] += 1
            rivals.beaten[winner] = max(rivals.beaten[winner], game.paid_seen[seat])
    step = 1 if game.room.clockwise else game.seats - 1
    seat = game.actor
    for _ in range(game.seats - 1):
        seat += step - (game.seats if seat + step >= game.seats else 0)
        if game.is_in[seat]:
            strength = game.paid_seen[seat] + rivals.beaten[seat] + 0.5 * game.looked[seat]
            strength += rivals.wins[seat] * game.ante
            place = rivals.count
            while place and shown[place - 1] < strength:
                shown[place], rivals.seats[place] = shown[place - 1], rivals.seats[place - 1]
                place -= 1
            shown[place], rivals.seats[place] = strength, seat
            rivals.count += 1
            rivals.seen += game.looked[seat]
            rivals.behind += is_behind
        is_behind = is_behind and seat != game.dealer


cdef void fill_menu(Betting game, const Rivals* rivals, Menu* menu) noexcept nogil:
    cdef int seat = game.actor, first = 0, last = rivals.count - 1
    cdef bint may_look = betting.look_price(game, seat) >= 0
    cdef bint is_late = game.round > PATIENT_ROUNDS
    menu.count = 0
    if may_look:  # a look is free, so nobody folds without one
        add(menu, LOOK, betting.LOOK, 0)
        if is_late:
            return
    else:
        add(menu, FOLD, betting.FOLD, 0)
    if game.shove_price:
        add(menu, CHALLENGE_STRONGEST, betting.SHOVE, 0)
        return
    while first <= last and betting.compare_price(game, seat, rivals.seats[first]) < 0:
        first += 1
    while first < last and betting.compare_price(game, seat, rivals.seats[last]) < 0:
        last -= 1
    if first <= last:
        add(menu, CHALLENGE_STRONGEST, betting.COMPARE, rivals.seats[first])
        if first < last:
            add(menu, CHALLENGE_WEAKEST, betting.COMPARE, rivals.seats[last])
        if is_late:
            return
    if betting.call_price(game, seat) >= 0:
        add(menu, CALL, betting.CALL, 0)
        add_raises(game, menu)
    elif first > last:
        add(menu, CHALLENGE_STRONGEST, betting.ALL_IN, 0)
    if game.room.shove_from_round and betting.first_shove_price(game, seat) >= 0:
        add(menu, SHOVE, betting.SHOVE, 0)


cdef void add_raises(Betting game, Menu* menu) noexcept nogil:
    """Offer about double the stake, about four times the stake, and the highest stake."""
    cdef Chips small = 0, large = 0, top = 0, stake
    cdef int rung
    if game.stake == game.max_stake:
        return
    if not game.room.rungs:
        top = betting.highest_stake(game, game.actor) // game.ante * game.ante
        small = min(2 * game.stake // game.ante * game.ante, top)
        large = min(2 * small, top)
    for rung in range(game.room.rungs):
        stake = game.room.stakes[rung] * game.ante
        if stake > game.stake:
            if betting.raise_price(game, game.actor, stake) < 0:
                break
            top = stake
            small = stake if not small or stake <= 2 * game.stake else small
            large = stake if not large or stake <= 5 * game.stake else large
    if top > game.stake:
        add(menu, TOP_RAISE, betting.RAISE_TO, top)
        if small < top:
            add(menu, SMALL_RAISE, betting.RAISE_TO, small)
        if small < large < top:
            add(menu, LARGE_RAISE, betting.RAISE_TO, large)


cdef inline void add(Menu* menu, int choice, int kind, Chips number) noexcept nogil:
    menu.choices[menu.count], menu.moves[menu.count] = choice, Move(kind, number)
    menu.count += 1


cdef void describe_room(Betting game, Room room, float* inputs) noexcept nogil:
    inputs[0] = 3
    inputs[1] = game.seats - 2
    inputs[2] = min(room.seen_factor - 1, 4)
    inputs[3] = min(room.compare_factor - 1, 4) if game.players_in > 2 else 0
    inputs[4] = min(room.final_compare_factor - 1, 4)
    inputs[5] = min(room.blind_target_factor - 1, 4)
    inputs[6] = room.blind_are_shielded and not (
        room.shield_ends_at_last_two and game.players_in == 2
    )
    inputs[7] = not room.blind_may_compare
    inputs[8] = room.limit_prices
    inputs[9] = min(room.rake_hundredths, 3000) * 0.001
    inputs[10] = game.cap > 0
    inputs[11] = min(max(room.blind_rounds + 1 - game.round, 0), 6)
    if game.players_in > 2 or not room.last_two_compare_early:
        inputs[12] = min(max(room.compare_from_round - game.round, 0), 6)
    if room.shove_from_round:
        inputs[13] = nearness(room.shove_from_round - game.round)


cdef void describe_turn(
    Betting game, const Rivals* rivals, const Menu* menu, float* inputs
) noexcept nogil:
    cdef int seat = game.actor, item
    cdef float per_pot = 1.0 / game.pot
    cdef Chips call = max(1, betting.bet_cost(game, seat, game.stake)), stake = game.stake
    cdef Chips highest = game.max_stake or 64 * stake
    if game.room.rungs:
        highest = min(highest, game.room.stakes[game.room.rungs - 1] * game.ante)
    for item in range(menu.count):
        if menu.choices[item] == TOP_RAISE:
            stake = menu.moves[item].number
        inputs[0] += menu.moves[item].kind == betting.COMPARE
        inputs[1] += menu.moves[item].kind == betting.ALL_IN
    inputs[2] = min(0.25 * game.pot / game.ante, 250)
    inputs[3] = min(<float>game.stake / game.ante - 1, 100)
    inputs[4] = min(8 * per_pot * (game.shove_price or call), 500)
    inputs[5] = min(4 * per_pot * betting.compare_cost(game, seat, rivals.seats[0]), 100)
    inputs[6] = min(<float>stake / game.stake - 1, 100)
    inputs[7] = min(max(<float>highest / game.stake - 1, 0), 63)
    inputs[8] = min(per_pot * chips_left(game, seat), 64)
    inputs[9] = min(per_pot * chips_left(game, rivals.seats[0]), 64)
    inputs[10] = min(game.round - 1, PATIENT_ROUNDS)
    inputs[11] = game.round == 1
    if game.room.max_rounds:
        inputs[12] = nearness(game.room.max_rounds - game.round)
        inputs[13] = game.room.max_rounds == game.round
    if game.room.max_bets:
        inputs[14] = nearness(game.room.max_bets - game.bets[seat])
    inputs[15] = 2 * (game.shove_price > 0)
    inputs[16] = 2 * (rivals.count == 1)
    inputs[17] = rivals.seen
    inputs[18] = rivals.count - rivals.seen
    inputs[19] = rivals.behind
    if game.room.shove_from_round and not game.shove_price:
        inputs[20] = min(per_pot * betting.shove_cost(game), 64)
    # A cap ends the game with nothing matched, so it matters who has paid more.
    cdef float lag = <float>(game.paid[rivals.seats[0]] - game.paid[seat]) / call
    inputs[21] = min(max(3 * lag, 0), 12)
    inputs[22] = min(max(3 - 3 * lag, 0), 12)


cdef void describe_seat(Betting game, const Rivals* rivals, int seat, float* inputs) noexcept nogil:
    cdef float paid_seen = game.paid_seen[seat], per_pot = 1.0 / game.pot
    cdef float call = game.stake * (game.room.seen_factor if game.looked[seat] else 1)
    inputs[0] = 2 * game.looked[seat]
    inputs[1] = min(0.5 * paid_seen / game.ante, 250)
    inputs[2] = 8 * per_pot * paid_seen
    inputs[3] = min(2 * paid_seen / call, 60)
    inputs[4] = 8 * per_pot * (game.paid[seat] - paid_seen)
    inputs[5] = 2 * rivals.wins[seat]
    inputs[6] = min(0.5 * rivals.beaten[seat] / game.ante, 250)
    inputs[7] = 6 / (0.5 + chips_left(game, seat) / call)


cdef inline float nearness(long long steps) noexcept nogil:
    return 4.0 / (1 + max(steps, 0))


cdef inline float chips_left(Betting game, int seat) noexcept nogil:
    """Return the most that a seat can still pay."""
    cdef float left = 1e18 if game.room.credit else max(game.stacks[seat], 0)
    return min(left, <float>max(game.cap - game.paid[seat], 0)) if game.cap else left
