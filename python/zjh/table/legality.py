"""What a player may do, and at what price.

`legal_actions` alone decides. Wherever it leaves an action out it notes why, and an action that is
not on its list is refused with that note, so the two can't disagree. No card is in reach, so
neither can give one away.
"""

from functools import lru_cache
from typing import Any

from zjh.errors import IllegalActionError, quote
from zjh.table.actions import PLAYER_KINDS, LegalAction, StepKind
from zjh.table.betting import Betting
from zjh.table.checks import LARGEST_NUMBER, whole_number
from zjh.table.refusals import refusal

# A cause from `refusals.WORDS`, with the values that it names besides the seat.
_Note = tuple[str, dict[str, Any]]
# By kind of action, or by the target of a comparison.
_WhyNot = dict[str | int, _Note]

# Listing actions is the busiest job here, and the same few immutable values come up all the time.
_action = lru_cache(maxsize=4096)(LegalAction)
_LOOK, _FOLD, _SHOW = LegalAction("look"), LegalAction("fold"), LegalAction("show")
_UNLIMITED = LARGEST_NUMBER + 1


def legal_actions(
    betting: Betting, seat: int, why_not: _WhyNot | None = None
) -> tuple[LegalAction, ...]:
    """All that `seat` may do now, in turn or out of it."""
    if why_not is None:
        why_not = {}
    if seat != betting.actor:
        return _out_of_turn(betting, seat, why_not)
    if betting.shove_price is None:
        paying = _paying_actions(betting, seat, why_not)
    else:
        paying = [_action("shove", betting.shove_price)]
        why_not |= dict.fromkeys(PLAYER_KINDS, ("shove_pending", {"cost": betting.shove_price}))
    return (_LOOK, *paying, _FOLD) if _may_look(betting, seat, why_not) else (*paying, _FOLD)


def _out_of_turn(betting: Betting, seat: int, why_not: _WhyNot) -> tuple[LegalAction, ...]:
    absence = _absence(betting, seat)
    why_not |= dict.fromkeys(PLAYER_KINDS, absence or ("not_your_turn", {"actor": betting.actor}))
    if absence:
        return (_SHOW,) if _may_show(betting, seat, why_not) else ()
    may_look = betting.rules.look_out_of_turn and _may_look(betting, seat, why_not)
    return (_LOOK,) * may_look + (_FOLD,) * betting.rules.fold_out_of_turn


def _absence(betting: Betting, seat: int) -> _Note | None:
    if betting.actor is None:
        return "game_over", {}
    return None if seat in betting.seats_in else ("player_out", {})


def _may_look(betting: Betting, seat: int, why_not: _WhyNot) -> bool:
    if betting.looked[seat]:
        why_not["look"] = "already_looked", {}
    elif betting.round <= betting.rules.blind_rounds:
        why_not["look"] = "early_look", {"round": betting.rules.blind_rounds + 1}
    else:
        return True
    return False


def _may_show(betting: Betting, seat: int, why_not: _WhyNot) -> bool:
    if not betting.rules.allow_show:
        why_not["show"] = "no_showing", {}
    elif betting.actor is not None:
        why_not["show"] = "early_show", {}
    elif seat in betting.left:
        why_not["show"] = "player_left", {}
    elif seat in betting.shown:
        why_not["show"] = "already_shown", {}
    else:
        return True
    return False


def _paying_actions(betting: Betting, seat: int, why_not: _WhyNot) -> list[LegalAction]:
    """The actor's calls, raises and comparisons, or else an all-in; and a shove."""
    rules, stake, looked = betting.rules, betting.stake, betting.looked
    factor, dearest_call, room = _price_terms(betting, seat)
    stack = _UNLIMITED if rules.credit else betting.stacks[seat]
    call = stake * factor if stake * factor < dearest_call else dearest_call
    has_bets = betting.bets[seat] != rules.max_bets
    actions = []

    if not has_bets:
        why_not["call"] = why_not["raise_to"] = "no_bets_left", {"max_bets": rules.max_bets}
    elif call > stack:
        why_not["call"] = "not_enough_chips", {"cost": call, "stack": stack}
    else:
        actions.append(_action("call", call))
        highest = betting.max_stake or _UNLIMITED
        if dearest_call > stack and highest * factor > stack:
            highest = stack // factor
        for lowest in betting.ladder or (stake + 1,):
            if stake < lowest <= highest:
                price = lowest * factor if lowest * factor < dearest_call else dearest_call
                top = lowest if betting.ladder else highest
                actions.append(_action("raise_to", price, None, lowest, top))

    last_two = len(betting.seats_in) == 2
    early = betting.round < rules.compare_from_round
    if has_bets and early and not (last_two and rules.last_two_compare_early):
        why_not["early"] = "early_compare", {"round": rules.compare_from_round}
    else:
        shield = has_bets and rules.blind_targets != "always" and _shield(betting, seat, last_two)
        seen_price = call * (rules.final_compare_factor if last_two else rules.compare_factor)
        for target in sorted(betting.seats_in):
            if target == seat:
                continue
            price = seen_price if looked[target] else seen_price * rules.blind_target_factor
            if price > room:
                price = room
            if shield and not looked[target]:
                why_not[target] = shield
            elif price > stack:
                why_not[target] = "not_enough_chips", {"cost": price, "stack": stack}
            else:
                actions.append(_action("compare", price, target))

    if actions:
        why_not["all_in"] = "all_in_not_needed", {"action": actions[0].kind}
    else:
        actions.append(_action("all_in", stack))
    if rules.shove_from_round:
        actions += _first_shove(betting, rules.shove_from_round, call, why_not)
    return actions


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


def _shield(betting: Betting, seat: int, last_two: bool) -> _Note | None:
    """Why `seat` may not challenge a blind player, where `blind_targets` protects them."""
    rule = betting.rules.blind_targets
    if (last_two and rule != "blind_only") or (not betting.looked[seat] and rule != "last_two"):
        return None
    return "seen_against_blind" if rule == "blind_only" else "blind_until_last_two", {}


def _first_shove(
    betting: Betting, first_round: int, call: int, why_not: _WhyNot
) -> list[LegalAction]:
    price = min(betting.stacks[seat] for seat in betting.seats_in)
    if betting.cap is not None:
        price = min(price, betting.cap - max(betting.paid[seat] for seat in betting.seats_in))
    if betting.round < first_round:
        why_not["shove"] = "early_shove", {"round": first_round}
    elif price < call:
        why_not["shove"] = "shove_too_small", {"cost": price, "call": call}
    else:
        return [_action("shove", price)]
    return []


# Refusing


def price_of(
    betting: Betting, legal: tuple[LegalAction, ...], seat: int, kind: StepKind, number: int
) -> int:
    """What a step costs, given the seat's `legal` actions. `number` is a stake or a target."""
    for action in legal:
        if action.kind == kind:
            if action.min_stake is None or action.max_stake is None:
                if action.target is None or action.target == number:
                    return action.cost
            elif action.min_stake <= number <= action.max_stake:
                return (
                    action.cost if number == action.min_stake else _bet_price(betting, seat, number)
                )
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
    legal_actions(betting, seat, why_not)
    _may_show(betting, seat, why_not)  # the list doesn't ask while the seat is playing
    if kind in why_not:
        return why_not[kind]
    if kind == "shove":
        return "no_shoving", {}
    if kind == "raise_to":
        return _why_not_stake(betting, seat, number)
    if number == seat or number not in betting.seats_in:
        return "bad_target", {"target": number}
    return why_not.get(number) or why_not["early"]


def _why_not_stake(betting: Betting, seat: int, stake: int) -> _Note:
    if stake <= betting.stake:
        return "low_stake", {"stake": stake, "present": betting.stake}
    if betting.max_stake is not None and stake > betting.max_stake:
        return "high_stake", {"stake": stake, "limit": betting.max_stake}
    if betting.ladder and stake not in betting.ladder:
        return "off_the_ladder", {"stake": stake, "stakes": ", ".join(map(quote, betting.ladder))}
    price = _bet_price(betting, seat, stake)
    return "not_enough_chips", {"cost": price, "stack": betting.stacks[seat]}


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
