"""Checks of values that come from outside."""

import operator
from collections.abc import Iterable, Mapping, Set
from typing import Any

from zjh.errors import RulesError, quote


def whole_number(name: str, value: Any) -> int:
    """`value` as a plain int. NumPy's integers pass; `True` and `2.0` do not."""
    if type(value) is int:
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {quote(value)}")
    return operator.index(value)


def number_within(name: str, value: object, lowest: int, highest: int | None = None) -> int:
    """`value` as a plain int in a range that includes its ends."""
    number = whole_number(name, value)
    if number < lowest or (highest is not None and number > highest):
        allowed = f"at least {lowest}" if highest is None else f"from {lowest} to {highest}"
        raise RulesError(f"{name} must be {allowed}, not {quote(number)}")
    return number


def checked_switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be True or False, not {quote(value)}")
    return value


def listed(name: str, values: Iterable[Any]) -> list[Any]:
    """One value to a seat, from anything that has an order of its own and is not text."""
    if type(values) is not list and (
        not isinstance(values, Iterable) or isinstance(values, (str, bytes, Mapping, Set))
    ):
        raise TypeError(f"{name} must list one value for each seat, not {quote(values)}")
    return list(values)
