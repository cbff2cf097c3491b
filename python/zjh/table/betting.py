# cython: annotation_typing=False, infer_types=True, cdivision=True
"""The betting rules: what a seat may do, at what price, and whose turn comes next.

This file runs as it is, on chips of any size. The build also compiles it, with the C types of
`src/zjh_fast/play/betting.pxd`, for 64-bit chips and without the GIL. So it imports nothing of
ours, and only its last two functions make objects. No card is within its reach.
"""

MOST_SEATS = 18  # the length of every list by seat
NOBODY = -1

# The kinds of step. Players take those up to SHOW, and the server takes the others.
FOLD = 0
LOOK = 1
CALL = 2
ALL_IN = 3
SHOVE = 4
COMPARE = 5
RAISE_TO = 6
SHOW = 7
FORFEIT = 8
LEAVE = 9
VOID = 10

# How a game ended.
RUNNING = 0
BY_FOLD = 1
BY_COMPARE = 2
BY_ALL_IN = 3
BY_CAP = 4
BY_MAX_ROUNDS = 5
BY_SHOVE = 6
BY_VOID = 7

# Why a step is refused. `refusals.WORDS` has the words for each, under the same name.
GAME_OVER = -1
PLAYER_OUT = -2
PLAYER_LEFT = -3
NOT_YOUR_TURN = -4
ALREADY_LOOKED = -5
EARLY_LOOK = -6
NO_BETS_LEFT = -7
LOW_STAKE = -8
HIGH_STAKE = -9
OFF_THE_LADDER = -10
SKIPPED_RUNG = -11
BAD_TARGET = -12
EARLY_COMPARE = -13
BLIND_CHALLENGER = -14
BLIND_UNTIL_LAST_TWO = -15
SEEN_AGAINST_BLIND = -16
NOT_ENOUGH_CHIPS = -17
ALL_IN_NOT_NEEDED = -18
NO_SHOVING = -19
EARLY_SHOVE = -20
SHOVE_UNTIL_LAST_TWO = -21
SHOVE_TOO_SMALL = -22
SHOVE_PENDING = -23
NO_SHOWING = -24
EARLY_SHOW = -25
ALREADY_SHOWN = -26


class Room:
    """A `Rules` as numbers and switches, which `forms` fills in. A limit of 0 is no limit."""

    ante: int
    ante_percent: int
    cap: int
    max_stake_antes: int
    largest_number: int
    stakes: list[int]
    rungs: int
    max_bets: int
    max_rounds: int
    blind_rounds: int
    compare_from_round: int
    shove_from_round: int
    seen_factor: int
    compare_factor: int
    final_compare_factor: int
    blind_target_factor: int
    rake_hundredths: int  # of a percent
    rake_cap: int
    bonus: list[int]  # by category
    clockwise: bool
    credit: bool
    cap_is_shortest: bool
    limit_prices: bool
    raise_by_one_rung: bool
    blind_may_compare: bool
    last_two_compare_early: bool
    blind_are_shielded: bool
    shield_ends_at_last_two: bool
    shield_admits_blind: bool
    shove_needs_last_two: bool
    look_out_of_turn: bool
    fold_out_of_turn: bool
    allow_show: bool
    all_in_wins_pot: bool
    rake_on_winnings: bool
    bonus_in_antes: bool
    bonus_to_holders: bool
    bonus_matches_start: bool
    bonus_matches_rest: bool


class Betting:
    """All that is public in one game. Set the first three fields, and `start` sets the others."""

    room: Room
    seats: int
    starting_stacks: list[int]
    dealer: int
    order: list[int]  # the seats in the order of play, with the dealer last
    ante: int
    cap: int
    max_stake: int
    stake: int
    pot: int  # all that was paid, even after the payout
    turn: int
    round: int
    actor: int
    players_in: int
    target: int  # whom the actor has challenged, until `decide` is told who lost
    is_all_in: bool  # whether that challenge is an all-in that has not lost yet
    shove_price: int
    reason: int
    stacks: list[int]
    paid: list[int]
    paid_seen: list[int]  # since looking
    bets: list[int]
    beaten_by: list[int]
    is_in: list[bool]
    looked: list[bool]
    shoved: list[bool]
    has_left: list[bool]
    has_shown: list[bool]
    # `settlement` sets these.
    winners: int  # a bit for each seat
    rake: int
    refunds: list[int]
    prizes: list[int]


def start(game: Betting, dealer: int) -> None:
    """Begin a game, and take the antes."""
    shortest = game.starting_stacks[0]
    for seat in range(game.seats):
        shortest = min(shortest, game.starting_stacks[seat])
    game.cap = shortest if game.room.cap_is_shortest else game.room.cap
    game.ante = game.room.ante or max(1, shortest * game.room.ante_percent // 100)
    if game.cap:
        game.ante = min(game.ante, game.cap)
    limit = min(game.ante * game.room.max_stake_antes, game.room.largest_number)
    game.max_stake = limit or game.cap

    seat = game.dealer = dealer
    for place in range(game.seats):
        seat = game.order[place] = seat_after(game, seat)
        game.stacks[seat] = game.starting_stacks[seat] - game.ante
        game.paid[seat] = game.ante
        game.paid_seen[seat] = game.bets[seat] = 0
        game.beaten_by[seat] = NOBODY
        game.is_in[seat] = True
        game.looked[seat] = game.shoved[seat] = game.has_left[seat] = game.has_shown[seat] = False
    game.stake, game.pot = game.ante, game.ante * game.seats
    game.turn, game.round, game.actor, game.players_in = 0, 1, game.order[0], game.seats
    game.target, game.is_all_in, game.shove_price = NOBODY, False, 0
    game.reason, game.winners, game.rake = RUNNING, 0, 0
    if game.ante == game.cap:
        end(game, BY_CAP, False)


def seat_after(game: Betting, seat: int) -> int:
    if game.room.clockwise:
        return seat + 1 if seat + 1 < game.seats else 0
    return seat - 1 if seat else game.seats - 1


# Prices. A function named for a price gives a negative code where the step is refused.


def price(game: Betting, seat: int, kind: int, number: int) -> int:
    """Return the price of any step. `number` is the stake of a raise, or a comparison's target."""
    if kind == SHOW:
        return show_price(game, seat)
    if game.reason != RUNNING:
        return GAME_OVER
    if kind == VOID or (kind == LEAVE and not game.has_left[seat]):
        return 0
    if not game.is_in[seat]:
        return PLAYER_OUT
    if kind == FORFEIT or (kind == FOLD and (seat == game.actor or game.room.fold_out_of_turn)):
        return 0
    if kind == LOOK and (seat == game.actor or game.room.look_out_of_turn):
        return look_price(game, seat)
    if seat != game.actor:
        return NOT_YOUR_TURN
    if game.shove_price:
        return game.shove_price if kind == SHOVE else SHOVE_PENDING
    if kind == CALL:
        return call_price(game, seat)
    if kind == RAISE_TO:
        return raise_price(game, seat, number)
    if kind == COMPARE:
        return compare_price(game, seat, number)
    return all_in_price(game, seat) if kind == ALL_IN else first_shove_price(game, seat)


def look_price(game: Betting, seat: int) -> int:
    if game.looked[seat]:
        return ALREADY_LOOKED
    return EARLY_LOOK if game.round <= game.room.blind_rounds else 0


def call_price(game: Betting, seat: int) -> int:
    if not has_bets_left(game, seat):
        return NO_BETS_LEFT
    return if_affordable(game, seat, bet_cost(game, seat, game.stake))


def raise_price(game: Betting, seat: int, stake: int) -> int:
    if not has_bets_left(game, seat):
        return NO_BETS_LEFT
    if stake <= game.stake:
        return LOW_STAKE
    if game.max_stake and stake > game.max_stake:
        return HIGH_STAKE
    if game.room.rungs and stake != rung_above(game, stake - 1):
        return OFF_THE_LADDER
    if game.room.raise_by_one_rung and stake != rung_above(game, game.stake):
        return SKIPPED_RUNG
    return if_affordable(game, seat, bet_cost(game, seat, stake))


def compare_price(game: Betting, seat: int, target: int) -> int:
    if target == seat or not 0 <= target < game.seats or not game.is_in[target]:
        return BAD_TARGET
    if has_bets_left(game, seat):  # a player who has none may challenge anyone
        last_two = game.players_in == 2
        is_early = game.round < game.room.compare_from_round
        if is_early and not (last_two and game.room.last_two_compare_early):
            return EARLY_COMPARE
        if not game.looked[seat] and not game.room.blind_may_compare:
            return BLIND_CHALLENGER
        if is_shielded(game, seat, target):
            return BLIND_UNTIL_LAST_TWO if game.room.shield_ends_at_last_two else SEEN_AGAINST_BLIND
    return if_affordable(game, seat, compare_cost(game, seat, target))


def all_in_price(game: Betting, seat: int) -> int:
    if call_price(game, seat) >= 0:  # a raise never costs less
        return ALL_IN_NOT_NEEDED
    for target in range(game.seats):
        if compare_price(game, seat, target) >= 0:
            return ALL_IN_NOT_NEEDED
    return game.stacks[seat]


def first_shove_price(game: Betting, seat: int) -> int:
    if not game.room.shove_from_round:
        return NO_SHOVING
    if game.round < game.room.shove_from_round:
        return EARLY_SHOVE
    if game.room.shove_needs_last_two and game.players_in > 2:
        return SHOVE_UNTIL_LAST_TWO
    cost = shove_cost(game)
    return cost if cost >= bet_cost(game, seat, game.stake) else SHOVE_TOO_SMALL


def show_price(game: Betting, seat: int) -> int:
    if not game.room.allow_show:
        return NO_SHOWING
    if game.reason == RUNNING:
        return EARLY_SHOW
    if game.has_left[seat]:
        return PLAYER_LEFT
    return ALREADY_SHOWN if game.has_shown[seat] else 0


def bet_cost(game: Betting, seat: int, stake: int) -> int:
    """Return the cost of one call at this stake."""
    cost = stake * game.room.seen_factor if game.looked[seat] else stake
    if game.room.limit_prices and game.max_stake:
        cost = min(cost, game.max_stake)
    return within_cap(game, seat, cost)


def compare_cost(game: Betting, seat: int, target: int) -> int:
    factor = game.room.final_compare_factor if game.players_in == 2 else game.room.compare_factor
    if not game.looked[target]:
        factor *= game.room.blind_target_factor
    return within_cap(game, seat, bet_cost(game, seat, game.stake) * factor)


def shove_cost(game: Betting) -> int:
    """Return the most that everyone who is in can pay."""
    cost = game.stacks[game.actor]
    for seat in range(game.seats):
        if game.is_in[seat]:
            cost = min(cost, within_cap(game, seat, game.stacks[seat]))
    return cost


def within_cap(game: Betting, seat: int, cost: int) -> int:
    return min(cost, game.cap - game.paid[seat]) if game.cap else cost


def if_affordable(game: Betting, seat: int, cost: int) -> int:
    return cost if game.room.credit or cost <= game.stacks[seat] else NOT_ENOUGH_CHIPS


def has_bets_left(game: Betting, seat: int) -> bool:
    return not game.room.max_bets or game.bets[seat] < game.room.max_bets


def is_shielded(game: Betting, seat: int, target: int) -> bool:
    """Return whether `blind_targets` protects the target from this seat."""
    if game.looked[target] or not game.room.blind_are_shielded:
        return False
    if game.room.shield_ends_at_last_two and game.players_in == 2:
        return False
    return game.looked[seat] or not game.room.shield_admits_blind


def rung_above(game: Betting, stake: int) -> int:
    """Return the lowest stake of the ladder above this one, or else 0."""
    for rung in range(game.room.rungs):
        if game.room.stakes[rung] * game.ante > stake:
            return game.room.stakes[rung] * game.ante
    return 0


def highest_stake(game: Betting, seat: int) -> int:
    """Return the highest stake that a seat can pay for, in a room with no ladder."""
    if game.max_stake and if_affordable(game, seat, bet_cost(game, seat, game.max_stake)) >= 0:
        return game.max_stake
    return game.stacks[seat] // (game.room.seen_factor if game.looked[seat] else 1)


# Turns


def play(game: Betting, seat: int, kind: int, number: int, cost: int) -> None:
    """Carry out a step at the cost that `price` gave. Then `decide` while there is a target."""
    game.stacks[seat] -= cost
    game.paid[seat] += cost
    game.pot += cost
    if game.looked[seat]:
        game.paid_seen[seat] += cost
    if kind == LOOK:
        game.looked[seat] = True
    elif kind in (CALL, RAISE_TO):
        game.bets[seat] += 1
        if kind == RAISE_TO:
            game.stake = number
        pass_turn(game)
    elif kind in (FOLD, FORFEIT):
        give_up(game, seat)
    elif kind == COMPARE:
        game.target = number
    elif kind == ALL_IN:
        game.is_all_in, game.target = True, next_in(game, seat)
    elif kind == SHOVE:
        game.shove_price, game.shoved[seat] = cost, True
        pass_turn(game)
    elif kind == SHOW:
        game.has_shown[seat] = True
    elif kind == LEAVE:
        game.has_left[seat] = True
        if game.is_in[seat]:
            give_up(game, seat)
    else:
        end(game, BY_VOID, False)


def decide(game: Betting, outcome: int) -> int:
    """Settle a challenge and return its loser. `outcome` is positive if the actor's hand wins."""
    winner, loser = game.target, game.actor  # in a tie the challenger is out
    if outcome > 0:
        winner, loser = loser, winner
    reason = BY_ALL_IN if game.is_all_in else BY_COMPARE
    game.is_in[loser], game.beaten_by[loser] = False, winner
    game.players_in -= 1
    game.target, game.is_all_in = NOBODY, game.is_all_in and outcome > 0
    if game.players_in == 1:
        end(game, reason, True)
    elif game.is_all_in:
        game.target = next_in(game, game.actor)
    else:
        pass_turn(game)
    return loser


def give_up(game: Betting, seat: int) -> None:
    game.is_in[seat] = False
    game.players_in -= 1
    if game.players_in == 1:
        end(game, BY_FOLD, seat == game.actor)
    elif seat == game.actor:
        pass_turn(game)


def next_in(game: Betting, seat: int) -> int:
    seat = seat_after(game, seat)
    while not game.is_in[seat]:
        seat = seat_after(game, seat)
    return seat


def pass_turn(game: Betting) -> None:
    """End the actor's turn, with two or more players still in."""
    seat, next_round = game.actor, game.round
    while seat == game.actor or not game.is_in[seat]:
        next_round += seat == game.dealer
        seat = seat_after(game, seat)
    if game.shoved[seat]:  # the shove has gone all the way round
        end(game, BY_SHOVE, True)
    elif not game.shove_price and game.paid[game.actor] == game.cap:
        end(game, BY_CAP, True)
    elif not game.shove_price and 0 < game.room.max_rounds < next_round:
        end(game, BY_MAX_ROUNDS, True)
    else:
        game.actor, game.round = seat, next_round
        game.turn += 1


def end(game: Betting, reason: int, ends_turn: bool) -> None:
    """Stop the betting. `settlement` then pays the best of those who are in."""
    game.reason, game.actor = reason, NOBODY
    game.turn += ends_turn


# Listings, whose types the caller brings


def legal_actions(game: Betting, seat: int, offer: type) -> tuple[object, ...]:
    """Return `offer(kind, cost, target, min_stake, max_stake)` for all that a seat may do now."""
    actions = []
    if price(game, seat, LOOK, 0) >= 0:
        actions.append(offer("look"))
    if (cost := price(game, seat, CALL, 0)) >= 0:
        actions.append(offer("call", cost))
    for rung in range(game.room.rungs):
        stake = game.room.stakes[rung] * game.ante
        if (cost := price(game, seat, RAISE_TO, stake)) >= 0:
            actions.append(offer("raise_to", cost, None, stake, stake))
    if not game.room.rungs and (cost := price(game, seat, RAISE_TO, game.stake + 1)) >= 0:
        actions.append(offer("raise_to", cost, None, game.stake + 1, highest_stake(game, seat)))
    for target in range(game.seats):
        if (cost := price(game, seat, COMPARE, target)) >= 0:
            actions.append(offer("compare", cost, target))
    if (cost := price(game, seat, ALL_IN, 0)) >= 0:
        actions.append(offer("all_in", cost))
    if (cost := price(game, seat, SHOVE, 0)) >= 0:
        actions.append(offer("shove", cost))
    if price(game, seat, FOLD, 0) >= 0:
        actions.append(offer("fold"))
    if price(game, seat, SHOW, 0) >= 0:
        actions.append(offer("show"))
    return tuple(actions)


def seat_views(game: Betting, view: type) -> tuple[object, ...]:
    """Return a `zjh.SeatView` with no hand for each seat."""
    views = []
    for seat in range(game.seats):
        bets_left = game.room.max_bets - game.bets[seat] if game.room.max_bets else None
        views.append(
            view(
                seat,
                game.stacks[seat],
                game.paid[seat],
                game.looked[seat],
                game.is_in[seat],
                bets_left,
                None,
                None,
                game.shoved[seat],
                game.has_left[seat],
            )
        )
    return tuple(views)
