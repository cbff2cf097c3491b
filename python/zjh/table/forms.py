"""The two forms of the betting rules: compiled where the amounts fit, and otherwise plain."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter
from types import ModuleType
from typing import Any

from zjh.errors import RulesError, quote
from zjh.table import betting, settlement
from zjh.table.betting import MOST_SEATS, Betting
from zjh.table.checks import LARGEST_NUMBER, listed, number_within, savable_number
from zjh.table.rules import Rules
from zjh_fast.category import Category
from zjh_fast.lookup import lookup_for
from zjh_fast.play import betting as compiled_betting
from zjh_fast.play import settlement as compiled_settlement
from zjh_fast.play.dealing import copy_of

# An amount times all the factors stays under 2**63, and so does any sum over the seats.
MOST_COMPILED = 10**12
_MOST_FACTORS = 10**6
_MOST_RUNGS = 128  # as in betting.pxd
_ENDLESS = 10**12  # rounds, which is more than anyone will play in one game

_FIELDS = tuple(name for name in Betting.__annotations__ if name != "room")
_LISTS = tuple(name for name in _FIELDS if Betting.__annotations__[name] not in (int, bool))
_values_of = attrgetter(*_FIELDS)


class RulesForm:
    """One room's rules in one form. `betting` and `settlement` are the modules of that form."""

    def __init__(self, rules: Rules, *, compiled: bool) -> None:
        self.rules, self.is_compiled = rules, compiled
        self.largest_stack = _largest_stack(rules)  # for the compiled form
        self.lookup = lookup_for(rules.ranking)
        self.has_bonus = bool(rules.bonus)
        self.betting: ModuleType = compiled_betting if compiled else betting
        self.settlement: ModuleType = compiled_settlement if compiled else settlement
        self._room = self.betting.Room()
        for name, value in _room_fields(rules, compiled).items():
            setattr(self._room, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return _form, (self.rules, self.is_compiled)

    def start(self, stacks: Sequence[int], dealer: int) -> Betting:
        """Return a new game with the antes paid. `checked_stacks` must have passed the stacks."""
        game = self._blank()
        game.seats = seats = len(stacks)
        game.starting_stacks = [*stacks, *[0] * (MOST_SEATS - seats)]
        self.betting.start(game, number_within("the dealer's seat", dealer, 0, seats - 1))
        return game

    def copy(self, game: Betting) -> Betting:
        """Return in this form a copy of a game that is in either form."""
        if self.is_compiled and game.room is self._room:
            twin: Betting = copy_of(game)
            return twin
        return self.restored(values_of(game))

    def restored(self, values: Iterable[Any]) -> Betting:
        game = self._blank()
        for name, value in zip(_FIELDS, values, strict=True):
            setattr(game, name, value[:] if type(value) is list else value)
        return game

    def _blank(self) -> Betting:
        game: Betting = self.betting.Betting()
        game.room = self._room
        if not self.is_compiled:
            for name in _LISTS:
                setattr(game, name, [0] * MOST_SEATS)
        return game


def values_of(game: Betting) -> tuple[Any, ...]:
    """Return all that `RulesForm.restored` needs."""
    return _values_of(game)


def form_for(rules: Rules, stacks: Sequence[int]) -> RulesForm:
    """Return the compiled form if no amount of such a game can overflow, or else the plain one."""
    form = vars(rules).get("_plain") or _form(rules, False)
    if -form.largest_stack <= min(stacks) and max(stacks) <= form.largest_stack:
        return vars(rules).get("_compiled") or _form(rules, True)
    return form


def plain_form(rules: Rules) -> RulesForm:
    return _form(rules, False)


def compiled_form(rules: Rules, stacks: Sequence[int]) -> RulesForm:
    """Return the compiled form, for work that has no other."""
    form = form_for(rules, stacks)
    if form.is_compiled:
        return form
    if form.largest_stack < 0:
        raise RulesError(
            "the amounts of these rules could overflow the core's 64-bit chips; use smaller "
            f"amounts and factors, at most {_MOST_RUNGS} stakes, and under credit a max_rounds"
        )
    raise RulesError(
        f"a stack of {quote(max(stacks, key=abs))} could overflow the core's 64-bit chips; "
        f"under these rules a stack may be at most {form.largest_stack:,}"
    )


def nearest_room(rules: Rules) -> Any:
    """Return a compiled `Room` of any rules, with each amount that is too large cut down."""
    room = compiled_betting.Room()  # type: ignore[attr-defined]
    for name, value in _room_fields(rules, True).items():
        if isinstance(value, list):
            setattr(room, name, [min(it, MOST_COMPILED) for it in value[:_MOST_RUNGS]])
        else:
            setattr(room, name, min(value, _MOST_RUNGS if name == "rungs" else MOST_COMPILED))
    return room


def checked_stacks(rules: Rules, stacks: Iterable[int]) -> tuple[int, ...]:
    checked = listed("stacks", stacks)
    if not 2 <= len(checked) <= rules.max_players:
        raise RulesError(
            f"these rules are for 2 to {rules.max_players} players, not {len(checked)}"
        )
    least = rules.ante or 1
    for seat, stack in enumerate(checked):
        if type(stack) is not int or stack < least or stack > LARGEST_NUMBER:
            stack = checked[seat] = savable_number(f"the stack of seat {seat}", stack)
            if stack < least and not rules.credit:
                raise RulesError(
                    f"seat {seat} has {quote(stack)} chips, and the ante takes {quote(least)}"
                )
    return tuple(checked)


def _form(rules: Rules, compiled: bool) -> RulesForm:
    """A frozen dataclass can keep what follows from it, as it does for a cached property."""
    kept, name = vars(rules), "_compiled" if compiled else "_plain"
    form: RulesForm = kept.get(name) or kept.setdefault(name, RulesForm(rules, compiled=compiled))
    return form


def _largest_stack(rules: Rules) -> int:
    """Return the largest stack that the compiled form can take under these rules, or else -1."""
    stakes = rules.stakes or ()
    comparing = max(rules.compare_factor, rules.final_compare_factor)
    factors = rules.seen_factor * comparing * rules.blind_target_factor
    in_antes = max(1, rules.max_stake_antes or 0, *stakes)
    bonuses = [0, *rules.bonus.values()]
    most_antes = max(in_antes, *bonuses) if rules.bonus_unit == "antes" else in_antes
    numbers = [value for value in _room_fields(rules, True).values() if isinstance(value, int)]
    largest = max((rules.ante or 1) * most_antes, *bonuses, *numbers)
    if largest > MOST_COMPILED or factors > _MOST_FACTORS or len(stakes) > _MOST_RUNGS:
        return -1
    if rules.credit and rules.cap is None:  # then only the number of turns bounds the pot
        bets = rules.max_bets + MOST_SEATS if rules.max_bets else _ENDLESS
        turns = min(rules.max_rounds or _ENDLESS, bets) * MOST_SEATS
        if math.prod((rules.ante or 1, in_antes, factors, turns)) > 2**62:
            return -1
    if rules.ante is None:
        return min(MOST_COMPILED, MOST_COMPILED // most_antes * 100 // rules.ante_percent)
    return MOST_COMPILED


def _room_fields(rules: Rules, compiled: bool) -> dict[str, Any]:
    stakes = rules.stakes or ()
    worked_out = {
        "cap": 0 if rules.cap == "shortest" else rules.cap or 0,
        "largest_number": MOST_COMPILED if compiled else LARGEST_NUMBER,
        "stakes": [*stakes, *[0] * (_MOST_RUNGS - len(stakes))],
        "rungs": len(stakes),
        "rake_hundredths": round(rules.rake_percent * 100),
        "bonus": [rules.bonus.get(category, 0) for category in Category],
        "clockwise": rules.direction == "clockwise",
        "cap_is_shortest": rules.cap == "shortest",
        "raise_by_one_rung": rules.raise_by == "one_rung",
        "blind_are_shielded": rules.blind_targets != "always",
        "shield_ends_at_last_two": rules.blind_targets in ("last_two", "blind_or_last_two"),
        "shield_admits_blind": rules.blind_targets in ("blind_only", "blind_or_last_two"),
        "shove_needs_last_two": rules.shove_with == "last_two",
        "all_in_wins_pot": rules.all_in_wins == "pot",
        "rake_on_winnings": rules.rake_on == "winnings",
        "bonus_in_antes": rules.bonus_unit == "antes",
        "bonus_to_holders": rules.bonus_to == "holders",
        "bonus_matches_start": rules.bonus_matched == "start",
        "bonus_matches_rest": rules.bonus_matched is True,
    }
    same = (name for name in betting.Room.__annotations__ if name not in worked_out)
    return {name: getattr(rules, name) or 0 for name in same} | worked_out
