"""Checks of values that come from outside."""

import json
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeVar, cast

import msgspec

from zjh.errors import (
    FileFormatError,
    RulesError,
    ZjhError,
    is_whole_number,
    quote,
    refuse_columns,
    whole_number,
)

PlayerId = str | int

# Python neither writes nor reads a longer integer as JSON, so no save could hold one.
_MOST_DIGITS = 4300
LARGEST_NUMBER: int = 10**_MOST_DIGITS - 1
# What may enter a table. It leaves room for any winnings.
MOST_CHIPS: int = 10**4000
_DEEPEST_META = 32
_LONGEST_MESSAGE = 160

_Shape = TypeVar("_Shape")


def converted(data: Any, shape: type[_Shape], **options: Any) -> _Shape:
    """Check decoded JSON against a type. The error names the wrong value and its place."""
    try:
        return cast(_Shape, msgspec.convert(data, shape, **options))
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, path = str(error).rpartition(" - at `$")
        if not re.fullmatch(r"(\.\w+|\[\d+\])+`", path):
            problem, path = str(error), ""
    problem = "".join(it if it.isprintable() else "?" for it in problem[:_LONGEST_MESSAGE])
    # The other messages quote the value or the field already.
    if problem.startswith("Expected") and " - at " not in problem:
        for field, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
            data = data[field or int(index)]
        problem = f"{problem.partition(', got')[0]}, not {quote(data)}"
    place = f"{path[:-1].removeprefix('.')}: " if path else ""
    raise FileFormatError(f"{place}{problem[0].lower()}{problem[1:]}")


def savable_number(name: str, value: object) -> int:
    number = whole_number(name, value)
    if abs(number) > LARGEST_NUMBER:
        raise RulesError(f"{name} has more than {_MOST_DIGITS:,} digits, so it could not be saved")
    return number


def number_within(name: str, value: object, lowest: int, highest: int | None = None) -> int:
    """`value` as a plain int in a range that includes its ends."""
    if type(value) is int and lowest <= value <= (LARGEST_NUMBER if highest is None else highest):
        return value
    return whole_number(name, savable_number(name, value), lowest, highest, RulesError)


def checked_switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be True or False, not {quote(value)}")
    return value


def listed(name: str, values: Iterable[Any]) -> list[Any]:
    """One value to a seat, from anything that has an order of its own and is not text."""
    if type(values) is not list and type(values) is not tuple:
        if not isinstance(values, Iterable) or isinstance(values, (str, bytes, Mapping, Set)):
            raise TypeError(f"{name} must list one value for each seat, not {quote(values)}")
        refuse_columns(name, values)
    return list(values)


def checked_player(player: object) -> PlayerId:
    if type(player) is str or (type(player) is int and 0 <= player <= LARGEST_NUMBER):
        return player
    if isinstance(player, str):
        return str.__str__(player)  # a plain str, even for a str Enum or NumPy's
    try:
        return savable_number("player", player)
    except TypeError:
        raise TypeError(f"a player is named by a str or an int, not {quote(player)}") from None


def checked_players(players: Iterable[Any], seats: int) -> tuple[PlayerId | None, ...]:
    """By seat, a different player or else None."""
    checked = tuple(listed("players", players))
    if not {str}.issuperset(map(type, checked)):
        checked = tuple([None if player is None else checked_player(player) for player in checked])
    if len(checked) != seats or len(set(checked) - {None}) != seats - checked.count(None):
        raise RulesError(f"{seats} seats need {seats} different players, not {quote(checked)}")
    return checked


def meta_text(meta: object) -> str:
    """A server's notes on a game as JSON, which nobody can change afterwards."""
    if meta is None or (type(meta) is dict and not meta):
        return "{}"
    if not isinstance(meta, dict):
        raise TypeError(f"meta must be a dict, not {quote(meta)}")
    _check_keys_and_depth(meta, _DEEPEST_META)
    try:
        return _encode_meta(meta)
    except TypeError as error:
        raise TypeError(f"meta must hold only JSON values: {error}") from None
    except ValueError as error:
        raise ZjhError(f"meta can't be saved as JSON: {error}") from None


def _plain_integer(value: object) -> int:
    if not is_whole_number(value):
        raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
    return whole_number("a number in meta", value)


_encode_meta = json.JSONEncoder(allow_nan=False, default=_plain_integer).encode


def _check_keys_and_depth(value: object, levels_left: int) -> None:
    """Refuse what JSON would write, but then change or fail to read."""
    if isinstance(value, dict):
        for key in value:
            if not isinstance(key, str):
                raise TypeError(f"a key in meta must be a string, not {quote(key)}")
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        if not levels_left:
            raise ZjhError(f"meta is nested more than {_DEEPEST_META} deep")
        for inner in value:
            _check_keys_and_depth(inner, levels_left - 1)
