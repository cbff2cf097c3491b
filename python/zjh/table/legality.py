"""What a player may do, and at what price.

Each kind of action has one rule here, which gives its price or the reason why not. `legal_actions`
lists what the rules price, and `price_of` raises what they refuse, so the two can't disagree. No
card is in reach, so neither can give one away.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from zjh.errors import quote
from zjh.table.actions import ActionKind, LegalAction, StepKind
from zjh.table.betting import Betting
from zjh.table.checks import whole_number
from zjh.table.refusals import refusal

# A price, or else a cause from `refusals.WORDS` with the values that it names besides the seat.
_Verdict = int | tuple[str, dict[str, Any]]

# Listing actions is the busiest job here, and the same few immutable values come up all the time.
_action = lru_cache(maxsize=4096)(LegalAction)
_LOOK, _FOLD = LegalAction("look"), LegalAction("fold")
_BETS = ("call", "raise_to", "compare", "all_in")  # these need the turn, and end with a shove
_NOT_BETS: tuple[ActionKind, ...] = ("look", "shove", "fold", "show")


def legal_actions(betting: Betting, seat: int) -> tuple[LegalAction, ...]:
    """All that `seat` may do now, in turn or out of it."""
    if seat != betting.actor or betting.shoved:
        verdicts = ((kind, _verdict(betting, seat, kind, 0)) for kind in _NOT_BETS)
        return tuple(_action(kind, price) for kind, price in verdicts if isinstance(price, int))
    actions = _bets_and_comparisons(betting, seat)
    if not actions and isinstance(price := _all_in(betting, seat), int):
        actions.append(_action("all_in", price))
    if betting.rules.shove_from_round and isinstance(price := _shove(betting, seat), int):
        actions.append(_action("shove", price))
    return (_LOOK, *actions, _FOLD) if _look(betting, seat) == 0 else (*actions, _FOLD)


def price_of(betting: Betting, seat: int, kind: StepKind, number: int = 0) -> int:
    """What an action costs, if it is legal. `number` is a raise's stake, or the target."""
    verdict = _verdict(betting, seat, kind, number)
    if isinstance(verdict, int):
        return verdict
    cause, values = verdict
    raise refusal(cause) if cause == "game_over" else refusal(cause, seat=seat, **values)


def checked_seat(betting: Betting, seat: int) -> int:
    seat = whole_number("the seat", seat)
    if not 0 <= seat < len(betting.stacks):
        raise refusal("no_such_seat", seat=seat, last=len(betting.stacks) - 1)
    return seat


def check_running(betting: Betting) -> None:
    if betting.actor is None:
        raise refusal("game_over")


def _verdict(betting: Betting, seat: int, kind: StepKind, number: int) -> _Verdict:
    if seat != betting.actor and kind != "show":
        if betting.actor is None:
            return "game_over", {}
        if seat not in betting.seats_in and kind != "leave":
            return "player_out", {}
        if not _needs_no_turn(betting, kind):
            return "not_your_turn", {"actor": betting.actor}
    if betting.shoved and kind in _BETS:
        return "shove_pending", {"cost": betting.shove_price}
    return _RULES[kind](betting, seat, number)


def _needs_no_turn(betting: Betting, kind: StepKind) -> bool:
    if kind == "look":
        return betting.rules.look_out_of_turn
    if kind == "fold":
        return betting.rules.fold_out_of_turn
    return kind in ("forfeit", "leave")


def _bets_and_comparisons(betting: Betting, seat: int) -> list[LegalAction]:
    actions = []
    if isinstance(price := _bet(betting, seat, betting.stake), int):  # if not, no raise either
        actions.append(_action("call", price))
        for stake in betting.ladder or (betting.stake + 1,):
            if isinstance(price := _raise(betting, seat, stake), int):
                highest = stake if betting.ladder else _highest_stake(betting, seat)
                actions.append(_action("raise_to", price, None, stake, highest))
    looked = betting.looked
    verdicts: list[_Verdict | None] = [None, None]  # against a blind target, and a seen one
    for target in sorted(betting.seats_in):
        if target != seat:
            seen = looked[target]
            if (verdict := verdicts[seen]) is None:
                verdict = verdicts[seen] = _challenge(betting, seat, seen)
            if isinstance(verdict, int):
                actions.append(_action("compare", verdict, target))
    return actions


def _highest_stake(betting: Betting, seat: int) -> int:
    """The limit, or else the last stake before `_price` passes the stack."""
    limit = betting.max_stake
    if limit is not None and isinstance(_price(betting, seat, limit), int):
        return limit
    return betting.stacks[seat] // (betting.rules.seen_factor if betting.looked[seat] else 1)


# Prices


def _price(betting: Betting, seat: int, stake: int, calls: int = 1) -> _Verdict:
    """So many calls at `stake`, cut to what is left below the cap, if the player can pay."""
    rules = betting.rules
    price = stake * rules.seen_factor if betting.looked[seat] else stake
    if rules.limit_prices and betting.max_stake is not None:
        price = min(price, betting.max_stake)
    price *= calls
    if betting.cap is not None and betting.paid[seat] + price > betting.cap:
        price = betting.cap - betting.paid[seat]
    if price > betting.stacks[seat] and not rules.credit:
        return "not_enough_chips", {"cost": price, "stack": betting.stacks[seat]}
    return price


def _bet(betting: Betting, seat: int, stake: int) -> _Verdict:
    if betting.bets[seat] == betting.rules.max_bets:
        return "no_bets_left", {"max_bets": betting.rules.max_bets}
    return _price(betting, seat, stake)


def _challenge(betting: Betting, seat: int, target_has_looked: bool) -> _Verdict:
    rules = betting.rules
    last_two = len(betting.seats_in) == 2
    if betting.bets[seat] != rules.max_bets:  # with none left, anyone may be challenged
        early = betting.round < rules.compare_from_round
        if early and not (last_two and rules.last_two_compare_early):
            return "early_compare", {"round": rules.compare_from_round}
        if rules.blind_targets != "always" and not target_has_looked:
            as_last_two = last_two and rules.blind_targets != "blind_only"
            as_blind = not betting.looked[seat] and rules.blind_targets != "last_two"
            if not (as_last_two or as_blind):
                never = rules.blind_targets == "blind_only"
                return "seen_against_blind" if never else "blind_until_last_two", {}
    calls = rules.final_compare_factor if last_two else rules.compare_factor
    if not target_has_looked:
        calls *= rules.blind_target_factor
    return _price(betting, seat, betting.stake, calls)


# One rule for each kind of action, for a player who has the turn or needs none


def _look(betting: Betting, seat: int, _: int = 0) -> _Verdict:
    if betting.looked[seat]:
        return "already_looked", {}
    if betting.round <= betting.rules.blind_rounds:
        return "early_look", {"round": betting.rules.blind_rounds + 1}
    return 0


def _call(betting: Betting, seat: int, _: int = 0) -> _Verdict:
    return _bet(betting, seat, betting.stake)


def _raise(betting: Betting, seat: int, stake: int) -> _Verdict:
    if betting.bets[seat] != betting.rules.max_bets:  # with none left, the stake is no matter
        if stake <= betting.stake:
            return "low_stake", {"stake": stake, "present": betting.stake}
        if betting.max_stake is not None and stake > betting.max_stake:
            return "high_stake", {"stake": stake, "limit": betting.max_stake}
        if betting.ladder and stake not in betting.ladder:
            rungs = ", ".join(map(quote, betting.ladder))
            return "off_the_ladder", {"stake": stake, "stakes": rungs}
    return _bet(betting, seat, stake)


def _compare(betting: Betting, seat: int, target: int) -> _Verdict:
    if target == seat or target not in betting.seats_in:
        return "bad_target", {"target": target}
    return _challenge(betting, seat, betting.looked[target])


def _all_in(betting: Betting, seat: int, _: int = 0) -> _Verdict:
    if actions := _bets_and_comparisons(betting, seat):
        return "all_in_not_needed", {"action": actions[0].kind}
    return betting.stacks[seat]


def _shove(betting: Betting, seat: int, _: int = 0) -> _Verdict:
    first_round = betting.rules.shove_from_round
    if first_round is None:
        return "no_shoving", {}
    if betting.shove_price is not None:
        return betting.shove_price
    if betting.round < first_round:
        return "early_shove", {"round": first_round}
    price = min(betting.stacks[other] for other in betting.seats_in)
    if betting.cap is not None:
        price = min(price, betting.cap - max(betting.paid[other] for other in betting.seats_in))
    call = _price(betting, seat, betting.stake)
    if isinstance(call, int) and price < call:
        return "shove_too_small", {"cost": price, "call": call}
    return price if isinstance(call, int) else call


def _show(betting: Betting, seat: int, _: int = 0) -> _Verdict:
    if not betting.rules.allow_show:
        return "no_showing", {}
    if betting.actor is not None:
        return "early_show", {}
    if seat in betting.left:
        return "player_left", {}
    return ("already_shown", {}) if seat in betting.shown else 0


def _give_up(betting: Betting, seat: int, _: int = 0) -> _Verdict:
    return ("player_left", {}) if seat in betting.left else 0


_RULES: dict[StepKind, Callable[[Betting, int, int], _Verdict]] = {
    "look": _look,
    "call": _call,
    "raise_to": _raise,
    "compare": _compare,
    "all_in": _all_in,
    "shove": _shove,
    "show": _show,
    "fold": _give_up,
    "forfeit": _give_up,
    "leave": _give_up,
}
