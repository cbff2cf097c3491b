# cython: boundscheck=False, wraparound=False
"""Rebuilds the public state of a game from a player's view and events."""

from zjh_fast.lookup cimport MAX_SEATS
from zjh_fast.play.betting cimport Betting, Chips, Room

from zjh_fast.errors import ZjhError

cdef Chips MOST_CHIPS = 2**52


def state_of(Room room not None, view, events, unit):
    """Return the running game that a view shows, with its amounts counted in `unit` chips."""
    cdef Betting game = Betting.__new__(Betting)
    cdef int seat
    cdef tuple seats = tuple(view.seats)
    if not 2 <= len(seats) <= MAX_SEATS:
        raise ZjhError(f"a game has 2 to {<int>MAX_SEATS} seats, not {len(seats)}")
    game.room, game.seats, game.round = room, len(seats), min(view.round, MOST_CHIPS)
    game.actor, game.dealer = seat_in(game, view.actor), seat_in(game, view.dealer)
    game.ante, game.stake = max(1, chips(view.ante, unit)), max(1, chips(view.stake, unit))
    game.pot, game.shove_price = max(1, chips(view.pot, unit)), chips(view.shove_price, unit)
    game.cap, game.max_stake = chips(view.cap, unit), chips(view.max_stake, unit)
    for seat in range(game.seats):
        shown = seats[seat]
        game.stacks[seat], game.paid[seat] = chips(shown.stack, unit), chips(shown.paid, unit)
        game.is_in[seat], game.beaten_by[seat] = shown.is_in, -1
        game.players_in += game.is_in[seat]
    if game.players_in < 2 or not game.is_in[game.actor]:
        raise ZjhError("in this view the actor is out, or has no rival")
    follow(game, events, unit)
    return game


cdef follow(Betting game, events, unit):
    """Add what only the events tell: who looked when, who bet how often, and who beat whom."""
    cdef int seat, loser
    cdef str kind
    for event in events:
        kind = event.kind
        if kind == "look":
            game.looked[seat_in(game, event.seat)] = True
        elif kind in ("call", "raise_to", "compare", "all_in", "shove"):
            seat = seat_in(game, event.seat)
            game.bets[seat] += kind in ("call", "raise_to")
            if game.looked[seat]:
                game.paid_seen[seat] += chips(event.amount, unit)
            if event.loser is not None:
                loser = seat_in(game, event.loser)
                game.beaten_by[loser] = seat_in(game, event.target) if loser == seat else seat


def are_all(events, count):
    """Return whether these are the first `count` events of a game, in their order."""
    cdef Py_ssize_t index = 0
    for event in events:
        if event.index != index:
            return False
        index += 1
    return index == count


cdef int seat_in(Betting game, seat) except -1:
    if seat is None or not 0 <= seat < game.seats:
        raise ZjhError(f"a game of {game.seats} players has no seat {seat}")
    return seat


cdef Chips chips(amount, unit) except -1:
    """None is 0, and so is a score below zero: under credit, stacks limit nothing."""
    if amount is None or amount < 0:
        return 0
    if unit != 1:
        amount //= unit
    return amount if amount < MOST_CHIPS else MOST_CHIPS
