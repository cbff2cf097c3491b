"""What a player may do, and at what price.

`legal_actions` alone decides. Wherever it leaves an action out it notes why, and an action that is
not on its list is refused with that note, so the two can't disagree. No card is in reach, so
neither can give one away.
"""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any

from zjh.errors import IllegalActionError, whole_number
from zjh.table.betting import Betting
from zjh.table.checks import LARGEST_NUMBER
from zjh.table.moves import PLAYER_KINDS, LegalAction, StepKind
from zjh.table.refusals import refusal

# A cause from `refusals.WORDS`, with the values that it names besides the seat.
_Note = tuple[str, dict[str, Any]]
# By kind of action; or for a comparison, by whether its target is "seen" or "blind".
_WhyNot = dict[str, _Note]
_Actions = tuple[LegalAction, ...]

# Listing actions is the busiest job here, and the same few immutable values come up all the time.
_remember = lru_cache(maxsize=1024)
_LOOK, _FOLD, _SHOW = (LegalAction("look"),), (LegalAction("fold"),), (LegalAction("show"),)
_UNLIMITED = LARGEST_NUMBER + 1


def legal_actions(betting: Betting, seat: int, why_not: _WhyNot | None = None) -> _Actions:
    """All that `seat` may do now, in turn or out of it."""
    listing = actors_actions if seat == betting.actor else _out_of_turn
    return listing(betting, seat, {} if why_not is None else why_not)


def _out_of_turn(betting: Betting, seat: int, why_not: _WhyNot) -> _Actions:
    absence = _absence(betting, seat)
    why_not |= dict.fromkeys(PLAYER_KINDS, absence or ("not_your_turn", {"actor": betting.actor}))
    if absence:
        return _show(betting, seat, why_not)
    look = _look(betting, seat, why_not) if betting.rules.look_out_of_turn else ()
    return look + _FOLD if betting.rules.fold_out_of_turn else look


def any_out_of_turn(betting: Betting) -> bool:
    """Whether these rules could now let a player act without the turn."""
    rules = betting.rules
    return (
        rules.allow_show
        if betting.actor is None
        else rules.look_out_of_turn or rules.fold_out_of_turn
    )


def _absence(betting: Betting, seat: int) -> _Note | None:
    if betting.actor is None:
        return "game_over", {}
    return None if seat in betting.seats_in else ("player_out", {})


def _look(betting: Betting, seat: int, why_not: _WhyNot) -> _Actions:
    if betting.looked[seat]:
        why_not["look"] = "already_looked", {}
    elif betting.round <= betting.rules.blind_rounds:
        why_not["look"] = "early_look", {"round": betting.rules.blind_rounds + 1}
    else:
        return _LOOK
    return ()


def _show(betting: Betting, seat: int, why_not: _WhyNot) -> _Actions:
    if not betting.rules.allow_show:
        why_not["show"] = "no_showing", {}
    elif betting.actor is not None:
        why_not["show"] = "early_show", {}
    elif seat in betting.left:
        why_not["show"] = "player_left", {}
    elif seat in betting.shown:
        why_not["show"] = "already_shown", {}
    else:
        return _SHOW
    return ()


def actors_actions(betting: Betting, seat: int, why_not: _WhyNot) -> _Actions:
    """`legal_actions` for the seat whose turn it is."""
    # Every turn of every game comes here, so the usual case makes few calls.
    look = _look(betting, seat, why_not)
    if betting.shove_price is not None:
        for kind in ("call", "raise_to", "compare", "all_in"):
            why_not[kind] = "shove_pending", {"cost": betting.shove_price}
        return (*look, LegalAction("shove", betting.shove_price), *_FOLD)

    rules = betting.rules
    factor, dearest_call, room = _price_terms(betting, seat)
    stack = _UNLIMITED if rules.credit else betting.stacks[seat]
    call = betting.stake * factor
    has_bets = betting.bets[seat] != rules.max_bets
    actions: _Actions = ()
    if call > dearest_call:
        call = dearest_call

    if not has_bets:
        why_not["call"] = why_not["raise_to"] = "no_bets_left", {"max_bets": rules.max_bets}
    elif call > stack:
        why_not["call"] = _too_dear(call, stack)
    else:
        highest = betting.max_stake
        if highest is None and rules.credit:  # then the rules have a ladder
            highest = betting.ladder[-1]
        elif highest is None or (dearest_call > stack and highest * factor > stack):
            highest = stack // factor
        if rules.raise_by == "one_rung":
            highest = min(highest, _next_rung(betting))
        actions = _bets(betting.stake, highest, betting.ladder, factor, dearest_call)

    last_two = len(betting.seats_in) == 2
    early = betting.round < rules.compare_from_round
    if early and has_bets and not (last_two and rules.last_two_compare_early):
        why_not["seen"] = why_not["blind"] = "early_compare", {"round": rules.compare_from_round}
    elif not rules.blind_may_compare and has_bets and not betting.looked[seat]:
        why_not["seen"] = why_not["blind"] = "blind_challenger", {}
    else:
        others = betting.in_mask ^ (1 << seat)
        seen = others & betting.looked_mask
        blind = others ^ seen
        seen_price = call * (rules.final_compare_factor if last_two else rules.compare_factor)
        blind_price = seen_price * rules.blind_target_factor
        if blind_price > room:
            seen_price, blind_price = min(seen_price, room), room
        if seen_price > stack:
            seen, why_not["seen"] = 0, _too_dear(seen_price, stack)
        if blind_price > stack:
            blind, why_not["blind"] = 0, _too_dear(blind_price, stack)
        if rules.blind_targets != "always" and has_bets and (note := _shield(betting, seat)):
            blind, why_not["blind"] = 0, note
        actions += _picker(seen, blind)(_comparisons(len(betting.order), seen_price, blind_price))

    if not actions:
        actions = (LegalAction("all_in", stack),)
    if rules.shove_from_round:
        actions += _first_shove(betting, rules.shove_from_round, call, why_not)
    return look + actions + _FOLD


@_remember
def _bets(
    stake: int, highest: int, ladder: tuple[int, ...], factor: int, dearest_call: int
) -> _Actions:
    """A call, and the raises up to `highest`: one for each rung, or else one for them all."""
    spans = [(rung, rung) for rung in ladder] or [(stake + 1, highest)]
    raises = [
        LegalAction("raise_to", min(lowest * factor, dearest_call), None, lowest, top)
        for lowest, top in spans
        if stake < lowest <= highest
    ]
    return (LegalAction("call", min(stake * factor, dearest_call)), *raises)


@_remember
def _comparisons(players: int, seen_price: int, blind_price: int) -> _Actions:
    """Two for each seat: the one for when it has looked, then the one for when it has not."""
    actions: list[LegalAction] = []
    for seat in range(players):
        seen = LegalAction("compare", seen_price, seat)
        actions += (
            seen,
            seen if blind_price == seen_price else LegalAction("compare", blind_price, seat),
        )
    return tuple(actions)


@_remember
def _picker(seen: int, blind: int) -> Callable[[_Actions], _Actions]:
    """Picks from `_comparisons` those against the seats in the two masks."""
    targets = seen | blind
    places = [2 * s + (blind >> s & 1) for s in range(targets.bit_length()) if targets >> s & 1]
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))  # still a tuple


def _next_rung(betting: Betting) -> int:
    return next((rung for rung in betting.ladder if rung > betting.stake), betting.stake)


def _too_dear(price: int, stack: int) -> _Note:
    return "not_enough_chips", {"cost": price, "stack": stack}


def _price_terms(betting: Betting, seat: int) -> tuple[int, int, int]:
    """The stakes in one call, the most that a call can cost, and what is left below the cap."""
    factor = betting.rules.seen_factor if betting.looked[seat] else 1
    room = _UNLIMITED if betting.cap is None else betting.cap - betting.paid[seat]
    if betting.rules.limit_prices and betting.max_stake is not None:
        return factor, min(betting.max_stake, room), room
    return factor, room, room


def _bet_price(betting: Betting, seat: int, stake: int) -> int:
    factor, dearest_call, _ = _price_terms(betting, seat)
    return min(stake * factor, dearest_call)


def _shield(betting: Betting, seat: int) -> _Note | None:
    """Why `seat` may not challenge a blind player, where `blind_targets` protects them."""
    rule, last_two = betting.rules.blind_targets, len(betting.seats_in) == 2
    if (last_two and rule != "blind_only") or (not betting.looked[seat] and rule != "last_two"):
        return None
    return "seen_against_blind" if rule == "blind_only" else "blind_until_last_two", {}


def _first_shove(betting: Betting, first_round: int, call: int, why_not: _WhyNot) -> _Actions:
    price = min(betting.stacks[seat] for seat in betting.seats_in)
    if betting.cap is not None:
        price = min(price, betting.cap - max(betting.paid[seat] for seat in betting.seats_in))
    if betting.round < first_round:
        why_not["shove"] = "early_shove", {"round": first_round}
    elif betting.rules.shove_with == "last_two" and len(betting.seats_in) > 2:
        why_not["shove"] = "shove_until_last_two", {}
    elif price < call:
        why_not["shove"] = "shove_too_small", {"cost": price, "call": call}
    else:
        return (LegalAction("shove", price),)
    return ()


# Refusing


def price_of(betting: Betting, legal: _Actions, seat: int, kind: StepKind, number: int) -> int:
    """What a step costs, given the seat's `legal` actions. `number` is a stake or a target."""
    for action in legal:
        if action.kind == kind:
            lowest = action.min_stake or action.target or 0
            if number == lowest:
                return action.cost
            if action.max_stake and lowest < number <= action.max_stake:
                return _bet_price(betting, seat, number)
    if kind in PLAYER_KINDS:
        raise _refusal(seat, _why_not(betting, seat, kind, number))
    # The server's acts need no turn, and a player who is out can still leave.
    absence = _absence(betting, seat)
    if absence and (kind != "leave" or betting.actor is None or seat in betting.left):
        raise _refusal(seat, absence)
    return 0


def _why_not(betting: Betting, seat: int, kind: StepKind, number: int) -> _Note:
    """The words for an action that is not on the list."""
    why_not: _WhyNot = {}
    paying = [a.kind for a in legal_actions(betting, seat, why_not) if a.kind != "look"]
    _show(betting, seat, why_not)  # the list doesn't ask while the seat is playing
    if kind in why_not:
        return why_not[kind]
    if kind == "all_in":
        return "all_in_not_needed", {"action": paying[0]}
    if kind == "shove":
        return "no_shoving", {}
    if kind == "raise_to":
        return _why_not_stake(betting, seat, number)
    if number == seat or number not in betting.seats_in:
        return "bad_target", {"target": number}
    return why_not["seen" if betting.looked[number] else "blind"]


def _why_not_stake(betting: Betting, seat: int, stake: int) -> _Note:
    if stake <= betting.stake:
        return "low_stake", {"stake": stake, "present": betting.stake}
    if betting.max_stake is not None and stake > betting.max_stake:
        return "high_stake", {"stake": stake, "limit": betting.max_stake}
    if betting.ladder and stake not in betting.ladder:
        return "off_the_ladder", {"stake": stake, "stakes": betting.ladder}
    if betting.rules.raise_by == "one_rung" and stake != _next_rung(betting):
        return "skipped_rung", {"stake": stake, "rung": _next_rung(betting)}
    return _too_dear(_bet_price(betting, seat, stake), betting.stacks[seat])


def _refusal(seat: int, note: _Note) -> IllegalActionError:
    cause, values = note
    return refusal(cause, seat=seat, **values)


def checked_seat(betting: Betting, seat: int) -> int:
    seat = whole_number("the seat", seat)
    if not 0 <= seat < len(betting.stacks):
        raise refusal("no_such_seat", seat=seat, last=len(betting.stacks) - 1)
    return seat


def check_running(betting: Betting) -> None:
    if betting.actor is None:
        raise refusal("game_over")
